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

/** Why a claim cannot be checked. Only `unreachable` may end while the source stays as it is. */
export type Obstacle =
  /** It did not answer, or could not be read, or not the part that is cited. */
  | 'unreachable'
  /** The file or the page is not there any more. */
  | 'gone'
  /** It cannot be asked for again, as a message cannot. */
  | 'unrepeatable'
  /** It was read, and code cannot tell what has become of the cited place. */
  | 'unclear'
  /** The claim is not the one that was saved. */
  | 'edited'

/** What has become of one claim of a saved report. `reason` is a sentence in the report's language. */
export type Replayed = { text: string; reason: string } & (
  | { status: 'holds' }
  /** `now` is the claim with today's figures, where code can write it. A judgement changes with its basis. */
  | { status: 'changed'; changes: Change[]; now?: string }
  | { status: 'uncheckable'; obstacle: Obstacle }
)
