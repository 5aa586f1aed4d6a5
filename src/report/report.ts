import type { Language } from '../i18n/language.ts'
import type { Baseline } from './baseline.ts'
import type { Method } from './calculation/result.ts'
import type { CellValue } from './cells.ts'
import type { CitedFigure } from './cited-amounts.ts'
import type { Outline } from './draft.ts'
import type { Phrase } from './event-card.ts'
import type { Wanted } from './export.ts'
import type { Measurement } from './finding.ts'
import type { Verdict } from './goal.ts'
import type { Query } from './query.ts'
import type { Compared, Place, Position, Source } from './source.ts'
import type { Statement } from './statement.ts'
import type { Cell } from './tables/cell.ts'
import type { CitedTable } from './tables/cited.ts'
import type { Measure, Table } from './tables/table.ts'

/** Of a report as it is stored and as JSON. Version 1, of release 0.1.0, has a table's rows only as text. */
export const FORMAT_VERSION = 2

/** A cell that a figure was taken from, or worked out from. */
export interface CitedCell extends Measure {
  /** Its row's label and its column's heading. */
  row: string
  column: string
  section?: string
  /** As written. */
  text: string
  /** With its sign, and before its scale. */
  value: number
  period?: string
}

export interface Citation extends Position {
  /** The source's number in the report. */
  source: number
  /** The id of the stored passage that is quoted. */
  passage: string
  quote: string
  /** When the passage was read, in ISO form. */
  readAt?: string
  cells?: CitedCell[]
  /** The title and the caption of their table. */
  caption?: string
  /** The claim's amounts that were found here, each with its cell or its clause. Older reports lack them. */
  figures?: CitedFigure[]
  /** Shown in place of the quote. */
  table?: CitedTable
  /** The quote's rows as cells, where its source can be read again. */
  quotedTable?: Table
  /** Where the claim's figures stand in the quote's prose. */
  marks?: [start: number, end: number][]
  /** Set if the quote is a query's result. Each of its tables has its source's number. */
  query?: Query<Position & { source: number }>
  /** Set if the quote is the tally of a comparison. */
  comparison?: Compared
  /** Set if the cited figure is made from just one of those tables, which `source` and the position name. */
  isOfOneTable?: true
}

/** An input with no citations is an assumption. Older reports have only the first three fields. */
export interface WorkingInput {
  figure: string
  label: string
  citations: Citation[]
  /** Its name in a formula. */
  name?: string
  /** Signed and scaled, in its own unit: 8 for 8%. */
  value?: number
  period?: string
  /** The cell that it is, in the table of its one citation. `row` and `column` count from 0. */
  cell?: Pick<Cell, 'text' | 'label' | 'section' | 'heading'> & { row: number; column: number }
  /** Or the sentence that it is from. */
  sentence?: string
}

export interface Working {
  /** Those of all its calculations. */
  sum: string
  inputs: WorkingInput[]
  /** Enough to do each again. `inputs` are places in the list above, and `value` is not rounded. */
  calculations?: (Method & { sum: string; inputs: number[]; value: number })[]
}

/** The amounts of a report's text, by what stands behind them. */
export interface FigureCounts {
  matched: number
  /** Left open by code, and passed by the editor. */
  judged: number
  /** Left open by code, with no verdict. */
  unreviewed: number
}

/** A statement that passed the gate, with the quotes that code supplied for it. */
export interface Line {
  kind: Statement['kind']
  text: string
  citations: Citation[]
  cells?: string[]
  cell?: CellValue
  working?: Working
  /** For a judgement: the texts of the claims that it rests on. Older reports lack them. */
  basis?: string[]
  /** For a diagnosis's judgement: the commit that it blames, as the writer gave it. */
  blames?: string
  /** Its figures that nothing it cites gives: a result, the asker's own, or a checked draft's. Older reports lack it. */
  unsourced?: string[]
  /** In the check of a draft: the draft's words that have a wrong sum, and the result that they state. */
  wrongSum?: { quote: string; stated: string }
  /** For a fact with figures: whether each stands in two sources or more. */
  support?: 'single' | 'confirmed'
  /** Equal for the sides of one disagreement. */
  dispute?: number
  /** Set for the side of one that is from official statistics. */
  isOfficial?: true
  /** The figures that it has replaced since the last report. */
  was?: { text: string; citations: Citation[] }
}

export interface NumberedSource extends Source {
  n: number
  /** Set if some of what is cited from it was read by OCR. */
  hasOcr?: true
}

export interface Removed {
  text: string
  reason: string
}

/** A finding's measurement that the editor has passed. */
export interface Datum extends Measurement {
  /** Where the true value lies, if its source does not give it exactly. */
  bound?: 'about' | 'above' | 'below'
  citations: Citation[]
}

/** All of its points have one measure, one unit and one length of period. */
export interface Chart {
  /** A line for each subject over its periods, or a bar for each subject in one period. */
  type: 'line' | 'bar'
  /** A line's are in order of time, and bars in order of size. */
  points: Datum[]
  /** Whether a point was left out, because sources disagree on it. */
  omitsDisputed: boolean
  /** How many subjects it has no room for. Of bars, they are those in the middle. */
  omitted?: number
}

export interface Report extends Outline<Line> {
  /** Absent from version 1. */
  version?: number
  data?: Datum[]
  charts?: Chart[]
  mode: 'written' | 'quotes-only'
  sources: NumberedSource[]
  /** Whether it holds written text that the editor did not judge. */
  isUnreviewed: boolean
  /** In place of the usual one. */
  gapsHeading?: string
  /** Counts its changes, in a sentence. */
  tally?: string
  /** In the check of a draft: its contradicted claims and its wrong sums. */
  wrongClaims?: number
  claimsChecked: number
  /** Absent from older reports, and from those that are not a writer's. */
  figures?: FigureCounts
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
  | { type: 'talk'; text: string }
  | { type: 'silence' }
  /** A failure of CI, shown without a diagnosis. Code wrote the text, which says why. */
  | { type: 'undiagnosed'; text: string }
  /** A recurring report found nothing to tell. `missing` is what it did not find again. */
  | { type: 'unchanged'; missing: string[] }
  | { type: 'stopped'; findings: number }
  | {
      type: 'no-report'
      /** Whether all that went wrong is that a folder of the library was absent. */
      isFolderAbsent?: true
      why:
        | 'nothingFound'
        | 'searchUnavailable'
        | 'nowhereToSearch'
        | 'failed'
        | 'noAnswer'
        | 'withheld'
        | 'checkFailed'
        | 'eventGone'
        | 'noHistory'
    }

/** Lines of a log, which code shows as they are. */
export interface ShownLog {
  heading: Phrase
  lines: string[]
  summary: string
}

/** What a run came to, with what the reader should know about how it went. */
export type Conclusion = Result & {
  searched: Place[]
  caveats: string[]
  log?: ShownLog
  /** For a diagnosis: the commit that its claims blame, with its author's GitHub login. */
  likelyCause?: { commit: string; url?: string; login?: string }
  /** What is posted after it unasked. */
  files?: Wanted[]
  /** Set where it differs from what is usual for the kind of run. */
  isHeadline?: boolean
  /** Whether an event woke it, so that it must say what it is about. */
  isUnasked?: boolean
  /** Whether the channel sees it too, and not only its thread. */
  isBroadcast?: boolean
  /** Whether another try could do better. */
  canRetry: boolean
  handover?: Handover
}

/** What a run leaves for the next one of its goal or its schedule. It is no part of the outcome. */
export interface Handover {
  verdict?: Verdict
  baseline?: Baseline
}

/** The one visible end of a run. */
export type Outcome = Conclusion & {
  runId: string
  /** Whether it heads the thread. The thread's current report is one that does. */
  isHeadline: boolean
  topic: string
  /** What people said during the run that it took into account. */
  steers: string[]
  /** All that they said during it. Another try starts from that. */
  heard: string[]
  language: Language
  usage: Usage
  durationMs: number
  /** For its card: how its goal stands. */
  status?: string
  /** For a file that is made after its sources were revised. This is never stored. */
  corrections?: { lead: string; claims: string[] }
}

export function isWritten(result: Result): boolean {
  return result.type === 'report' && result.report.mode === 'written'
}

export function gapLine(text: string): Line {
  return { kind: 'gap', text, citations: [] }
}
