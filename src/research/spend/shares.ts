import type { Amount } from '../../config/config.ts'
import type { Slice } from '../../db/tables/slices.ts'
import type { RunError } from '../../i18n/messages.ts'
import { reached } from './budgets.ts'

/** What keeps one researcher, or one section, from using up what the others need. */
export interface Shares extends Pick<Spending, 'refusalOfSection'> {
  /** Whether a slice has spent its share of what was left for its round. */
  isSpent(slice: number): boolean
  /** Counts one part of a document that is read whole. False if the run may read no more. */
  takePart(): boolean
}

export interface Spending {
  /** What the run may spend on research. */
  readonly allowed: Amount
  /** By the researchers of those slices, or by all the run's agents. */
  spent(slices?: number[]): Amount
  /** Why no more sections of a long report may be written or revised, if none may. */
  refusalOfSection(): Promise<RunError | undefined>
}

/** The rest is left for the calls that are under way, and for recording what they found. */
const SHARED_OUT = 0.85

export function sharesIn(slices: readonly Slice[], maxParts: number, spending: Spending): Shares {
  const own = slices.filter(({ round }) => round > 0)
  let parts = own.flatMap(({ steps }) => steps).filter(({ isPart }) => isPart).length
  return {
    refusalOfSection: spending.refusalOfSection,
    takePart() {
      parts += 1
      return parts <= maxParts
    },
    isSpent(number) {
      // What a finished slice has left over goes to those that are still at work.
      const working = slices.filter(({ state }) => state === 'open').map((slice) => slice.number)
      const [all, theirs] = [spending.spent(), spending.spent(working)]
      const shareOf = (measure: keyof Amount): number =>
        (SHARED_OUT * spending.allowed[measure] - all[measure] + theirs[measure]) /
        (working.length || 1)
      const share = { tokens: shareOf('tokens'), usd: shareOf('usd') }
      return reached('run', spending.spent([number]), share, 1) !== undefined
    },
  }
}
