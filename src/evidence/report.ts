import type { Language } from '../i18n/language.ts'
import type { Outline } from './draft.ts'
import type { Place, Source } from './source.ts'
import type { Statement } from './statement.ts'

export interface Citation {
  /** The source's number in the report. */
  source: number
  /** The id of the stored passage that is quoted. */
  passage: string
  quote: string
  page?: number
}

export interface Working {
  sum: string
  /** An input with no citations is an assumption. */
  inputs: { figure: string; label: string; citations: Citation[] }[]
}

/** A statement that passed the gate, with the quotes that code supplied for it. */
export interface Line {
  kind: Statement['kind']
  text: string
  citations: Citation[]
  cells?: string[]
  working?: Working
}

export interface NumberedSource extends Source {
  n: number
}

export interface Removed {
  text: string
  reason: string
}

export interface Report extends Outline<Line> {
  mode: 'written' | 'quotes-only'
  /** In order of first citation. */
  sources: NumberedSource[]
  /** Whether it holds written text that the editor did not judge. */
  isUnreviewed: boolean
  claimsChecked: number
  removed: Removed[]
}

export interface Usage {
  modelCalls: number
  inputTokens: number
  outputTokens: number
  /** Null when a model's price is not known. */
  costUsd: number | null
  /** By agent. */
  calls: Record<string, number>
  delegations: Record<string, number>
}

export type Result =
  | { type: 'report'; report: Report }
  | { type: 'question'; question: string }
  | { type: 'no-report'; why: 'nothingFound' | 'searchUnavailable' | 'nowhereToSearch' | 'failed' }

/** What a run came to, with what the reader should know about how it went. */
export type Conclusion = Result & { searched: Place[]; caveats: string[] }

/** The one visible end of a run. */
export type Outcome = Conclusion & {
  topic: string
  language: Language
  usage: Usage
  durationMs: number
}

export function gapLine(text: string): Line {
  return { kind: 'gap', text, citations: [] }
}
