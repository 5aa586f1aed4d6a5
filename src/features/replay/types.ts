import type { Source } from '../../report/source.ts'

/** A figure or a quote that is no longer what the report said. */
export interface Change {
  /** What it is: a row and a period, a calculation's result, or a quote's place. */
  label: string
  from: string
  /** Absent if the source no longer has it. */
  to?: string
  /** Absent for a calculation's result. */
  source?: Source
}

/** What has become of one claim of a saved report. `reason` is a sentence in the report's language. */
export type Replayed = { text: string; reason: string } & (
  | { status: 'holds' }
  /** `now` is the claim with today's figures, where code can write it. A judgement changes with its basis. */
  | { status: 'changed'; changes: Change[]; now?: string }
  | { status: 'uncheckable' }
)
