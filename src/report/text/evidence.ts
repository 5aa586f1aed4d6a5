import type { Messages } from '../../i18n/en.ts'
import { plainLines } from '../../lib/text.ts'
import { linesOf } from '../draft.ts'
import { coverageLines } from '../query.ts'
import type { Citation, Line, Report } from '../report.ts'
import { isClaim } from '../statement.ts'
import { type QuotedTable, quotedTablesOf } from './quoted-table.ts'
import { highlighted, linkTo, type Stretch } from './quotes.ts'
import { dateTextOf, formatDate, kindOf, placesIn } from './wording.ts'

// A report's claims beside their passages, for any view or format.

export interface Quote {
  /** The title and the caption of its table. */
  caption: string | undefined
  /** The cited cells in their rows and columns. Empty for prose. */
  tables: QuotedTable[]
  /** Its words. Below a table there are only the table's notes, unless a figure stands in a sentence. */
  stretches: Stretch[]
  /** For a query's result: its SQL, and the rows that it covered. */
  query?: { sql: string; coverage: string }
  /** Its source's number and title. */
  source: string
  url: string | undefined
  /** Its publisher, date, page, path, and when it was read. */
  details: string[]
}

export interface Evidenced {
  line: Line
  /** What kind of claim it is, and how many sources give its figures. */
  remarks: string[]
  quotes: Quote[]
}

export function claimsOf(report: Report): Line[] {
  return linesOf(report).filter((line) => isClaim(line) || line.citations.length > 0)
}

/** One for each passage that it rests on. */
export function citationsOf({ citations, was, working }: Line): Citation[] {
  const all = [{ citations }, was ?? [], working?.inputs ?? []]
    .flat()
    .flatMap((one) => one.citations)
  return all.filter(
    (one, index) => all.findIndex(({ passage }) => passage === one.passage) === index,
  )
}

export function evidenceFor(
  line: Line,
  report: Pick<Report, 'sources'>,
  words: Messages,
): Evidenced {
  const { support, working, was } = line
  const remarks = [
    kindOf(line, words),
    working && `${words.report.working}: ${working.sum}`,
    was && `${words.changes.was}: ${was.text}`,
    support && words.evidence.support[support],
  ]
  return {
    line,
    remarks: remarks.flatMap((remark) => remark || []),
    quotes: citationsOf(line).map((citation) => quoteOf(citation, line, report, words)),
  }
}

function quoteOf(
  citation: Citation,
  line: Line,
  { sources }: Pick<Report, 'sources'>,
  words: Messages,
): Quote {
  const {
    title = '',
    location = '',
    publisher,
    asked,
    date,
    isFileDate,
    isSnippet,
    isOfficial,
    readOn,
    isEarlier,
  } = sources.find(({ n }) => n === citation.source) ?? {}
  const url = linkTo(location, citation, line)
  const time = citation.readAt?.slice(11, 16)
  const day = readOn ?? citation.readAt?.slice(0, 10)
  const details = [
    publisher,
    asked && words.report.asked(asked),
    dateTextOf({ date, isFileDate }, words),
    ...placesIn([citation], words),
    !url && location !== title && location,
    isEarlier && words.comparing.earlier,
    isOfficial && words.report.official,
    isSnippet && words.report.snippet,
    day && words.evidence.read(`${formatDate(day, words.locale)}${readOn ? '' : `, ${time} UTC`}`),
  ]
  const { table, caption, marks, query } = citation
  const joined = sources.filter(
    ({ n }) => n !== citation.source && query?.tables.some((one) => one.source === n),
  )
  const notes = table?.notes ? [{ text: table.notes, isMarked: false }] : []
  return {
    caption,
    tables: table ? quotedTablesOf(table) : [],
    stretches: table && !marks?.length ? notes : highlighted(citation, line),
    ...(query && {
      query: { sql: plainLines(query.sql), coverage: coverageLines(query, words).join(' ') },
    }),
    source: `[${citation.source}] ${title}`,
    url,
    details: [
      ...details.flatMap((detail) => detail || []),
      ...joined.map((one) => `[${one.n}] ${one.title}`),
    ],
  }
}
