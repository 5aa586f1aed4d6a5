import type { Messages } from '../../i18n/en.ts'
import type { Language } from '../../i18n/language.ts'
import type { Chart, Datum, Line, NumberedSource } from '../report.ts'

// What a reader is shown of an outcome, and in what order. Every format is written from this. All
// its text is plain, and is escaped by whatever writes it.

export interface Span {
  text: string
  isBold?: boolean
  isItalic?: boolean
  url?: string
  /** A citation mark such as `[1, p. 4]`, the words that say what kind of claim follows, or a file's path. */
  role?: 'mark' | 'label' | 'path'
}

/** The least that is kept in one piece: a sentence, an item of a list, or a value in a cell. */
export interface Sentence {
  spans: Span[]
  /** The claim that it shows. */
  line?: Line
  /** Names its workings, where those stand at the end. It is for formats that show them there. */
  reference?: Span
}

export interface TablePart {
  type: 'table'
  headings: string[]
  /** A cell has several values where sources differ. */
  rows: Sentence[][][]
}

/** How a figure was reached. */
export interface WorkingPart {
  type: 'working'
  sentences: Sentence[]
  /** The lines of its query. */
  sql?: string[]
  /** The claims that rest on it. */
  lines: Line[]
  /** Where workings are numbered, every format gives it this number. */
  n?: number
}

export type Part =
  /** A note is said about the table before it. */
  | { type: 'paragraph' | 'note'; sentences: Sentence[] }
  | WorkingPart
  /** A passage, which keeps its line breaks. */
  | { type: 'quote'; sentence: Sentence }
  /** `lead` says once what all its items are. */
  | { type: 'list'; lead?: Span[]; items: Sentence[]; isNumbered: boolean }
  | { type: 'code'; lines: string[] }
  | TablePart
  | { type: 'chart'; chart: Chart }
  | { type: 'sources'; items: { source: NumberedSource; spans: Span[] }[] }

export interface DocumentSection {
  role: 'changes' | 'answer' | 'body' | 'disagreements' | 'gaps' | 'workings' | 'sources' | 'notes'
  heading?: string
  parts: Part[]
}

export interface ReportDocument {
  title: string
  language: Language
  /** When its sources were read, and when it was made. */
  dateline: string
  sections: DocumentSection[]
  sources: NumberedSource[]
  /** The checked figures behind it, also those that no chart shows. */
  data: Datum[]
}

export function textOf(spans: Pick<Span, 'text'>[]): string {
  return spans.map(({ text }) => text).join('')
}

/** Several runs of spans as one, with `separator` between those that have any. */
export function joined(runs: Span[][], separator = ' '): Span[] {
  return runs
    .filter((run) => run.length > 0)
    .flatMap((run, at) => (at > 0 ? [{ text: separator }, ...run] : run))
}

export function spansOf(sentences: Sentence[], separator = ' '): Span[] {
  return joined(
    sentences.map(({ spans }) => spans),
    separator,
  )
}

export function withReference(sentence: Sentence): Sentence {
  const { spans, reference } = sentence
  return reference ? { ...sentence, spans: joined([spans, [reference]]) } : sentence
}

/** In a file, the summary and the notes have headings too. */
export function headingOf(
  { role, heading, parts }: DocumentSection,
  { exported }: Messages,
): string | undefined {
  if (role === 'notes') return exported.notes
  const isSummary = role === 'answer' && parts[0]?.type === 'paragraph'
  return heading ?? (isSummary ? exported.summary : undefined)
}

const MINUS = /(?<=^|[\s([“"=]|\p{Sc}|\bRp)-(?=(\p{Sc})?(?:Rp ?|[A-Z]{1,2}\$|[A-Z]{3} )?\d)/gu

/**
 * A line may end at a hyphen, and its number then reads as positive. It does not end at a minus sign,
 * except before a currency sign, where a non-breaking hyphen holds.
 */
export function withMinusKept({ text, role }: Span): string {
  return role ? text : text.replace(MINUS, (_, currency) => (currency ? '\u2011' : '\u2212'))
}

export function labelSpans(text: string | undefined): Span[] {
  return text ? [{ text, isItalic: true, role: 'label' }] : []
}

export function paragraph(...sentences: Span[][]): Part {
  return { type: 'paragraph', sentences: sentences.map((spans) => ({ spans })) }
}

export function bullets(texts: string[]): Part[] {
  const items = texts.map((text) => ({ spans: [{ text }] }))
  return items.length > 0 ? [{ type: 'list', items, isNumbered: false }] : []
}

export function withoutMarks({ spans, line }: Sentence): Sentence {
  const isMark = (span: Span | undefined): boolean => span?.role === 'mark'
  const kept = spans.filter(
    (span, at) => !isMark(span) && !(span.text === ' ' && isMark(spans[at + 1])),
  )
  return { spans: kept, line }
}

/** Whether a column has nothing but figures, and so is set flush right. The first names its rows. */
export function holdsFigures({ rows }: TablePart, column: number): boolean {
  const values = rows.flatMap((row) => row[column] ?? []).filter(({ line }) => line)
  const isFigure = ({ line }: Sentence): boolean =>
    line?.cell?.value !== undefined || FIGURE.test(line?.cell?.text ?? '')
  return column > 0 && values.length > 0 && values.every(isFigure)
}

const FIGURE = /^(?:Rp|US\$|[$€£])?\s?[-−+~≈]?\d[\d.,]*\s?(?:%|\p{L}+)?$/u
