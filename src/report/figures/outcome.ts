import type { InProse, InTable } from './evidence.ts'
import type { Operation } from './operations.ts'

/** Best first. */
export const STATUSES = ['matched', 'open', 'refused'] as const

export type Status = (typeof STATUSES)[number]

export type Found = InProse | InTable

export interface Calculation {
  operation: Operation
  /** In the order in which `calculate` takes them. */
  inputs: InTable[]
  /** In the scale of its inputs, or in percent. */
  value: number
}

/** Why code cannot tell. A figure that only `unit` or `hearsay` stands behind needs the editor's word. */
export type Doubt = 'words' | 'period' | 'unit' | 'sign' | 'notation' | 'calculation' | 'hearsay'

/** What is wrong. The later in this list, the more of the claim was right. */
export const FAULTS = [
  'value',
  'unit',
  'arithmetic',
  'row',
  'period',
  'scale',
  'sign',
  'direction',
] as const

export type Fault = (typeof FAULTS)[number]

/** What code makes of one figure. */
export type Outcome = {
  /** The cell or the clause that has its value. */
  found?: Found
  calculation?: Calculation
} & (
  | { status: 'matched' }
  | { status: 'open'; doubt: Doubt }
  /** `meant` is the figure that the claim's words point at, if it is another. */
  | { status: 'refused'; fault: Fault; meant?: Found }
)

export function isInTable(found: Found | undefined): found is InTable {
  return found !== undefined && 'cell' in found
}

export function worstOf(outcomes: readonly { status: Status }[]): Status {
  return STATUSES.findLast((status) => outcomes.some((one) => one.status === status)) ?? 'matched'
}

/** A figure is as good as the best that any evidence makes of it. */
export function bestOf(outcomes: Outcome[]): Outcome | undefined {
  const rank = (outcome: Outcome): number => {
    if (outcome.status === 'refused') return 10 - FAULTS.indexOf(outcome.fault) + 10
    return outcome.status === 'matched'
      ? 0
      : 1 +
          ['words', 'period', 'sign', 'notation', 'calculation', 'unit', 'hearsay'].indexOf(
            outcome.doubt,
          )
  }
  return outcomes.toSorted((one, other) => rank(one) - rank(other))[0]
}
