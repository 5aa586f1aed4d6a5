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

/** The slightest first. */
const DOUBTS = [
  'words',
  'period',
  'year',
  'sign',
  'notation',
  'calculation',
  'unit',
  'scale',
  'hearsay',
] as const

/** Why code cannot tell. A figure that only `unit`, `scale` or `hearsay` stands behind needs the editor's word. */
export type Doubt = (typeof DOUBTS)[number]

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
  | {
      status: 'open'
      doubt: Doubt
      /** Further places that have its value, and could be meant. */
      others?: Found[]
      /** Set if the claim names its place and has its very value, and is open only for saying more. */
      onlyAddsWords?: boolean
      /** Set if it repeats a threshold of the request, which no one place is meant to give. */
      isThreshold?: true
    }
  /** `meant` is the figure that the claim's words point at, if it is another. */
  | { status: 'refused'; fault: Fault; meant?: Found }
)

export const ABSENT: Outcome = { status: 'refused', fault: 'value' }

export function isInTable(found: Found | undefined): found is InTable {
  return found !== undefined && 'cell' in found
}

export function worstOf(outcomes: readonly { status: Status }[]): Status {
  return STATUSES.findLast((status) => outcomes.some((one) => one.status === status)) ?? 'matched'
}

/** A figure is as good as the best that any evidence makes of it. */
export function bestOf(outcomes: Outcome[]): Outcome | undefined {
  return outcomes.toSorted((one, other) => rankOf(one) - rankOf(other))[0]
}

export function rankOf(outcome: Outcome): number {
  if (outcome.status === 'matched') return -1
  if (outcome.status === 'open') return DOUBTS.indexOf(outcome.doubt)
  return DOUBTS.length + FAULTS.length - FAULTS.indexOf(outcome.fault)
}
