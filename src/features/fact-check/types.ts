import type { RunError } from '../../i18n/messages.ts'
import type { Span } from './arithmetic/terms.ts'

/** A claim in the submission's own words. */
export interface PickedClaim extends Span {
  /** A model's words for what it is about. */
  subject: string
}

/** What `pemeriksa` made of a claim, before the gate. */
export interface Opinion {
  n: number
  verdict: 'supported' | 'contradicted' | 'not-found'
  cites: string[]
  says?: string | null
}

/** Why a claim has no verdict. */
export type Unchecked = RunError | 'beyond' | 'passed-over' | 'unreviewed' | 'withheld' | 'nowhere'

/** What a check reports of a claim, after the gate. */
export type ClaimVerdict = { claim: Span } & (
  | { verdict: 'supported'; cites: string[] }
  /** With `isByCode`, `says` is the figure check's reason. */
  | { verdict: 'contradicted'; cites: string[]; says: string; isByCode?: true }
  | { verdict: 'not-found'; wasNear?: true }
  | { verdict: 'not-checked'; why: Unchecked }
)

export function covers({ start, text }: Span, place: number): boolean {
  return start <= place && place < start + text.length
}

/** What a check adds to its checkpoint: the claims that it picked out, and what `pemeriksa` made of them. */
export interface CheckEntries {
  claims?: PickedClaim[]
  opinions?: Opinion[]
}
