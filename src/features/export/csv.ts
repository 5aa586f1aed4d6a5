import Papa from 'papaparse'
import { oneLine, plainLines } from '../../lib/text.ts'
import { linesOf, linesOfSection } from '../../report/draft.ts'
import type { Citation, CitedCell, Datum, Line, Outcome, Report } from '../../report/report.ts'
import { summaryOf } from '../../report/text/card.ts'
import { claimsOf } from '../../report/text/evidence.ts'

/** Programs rely on these: add columns at the end, and never change one. */
const COLUMNS = [
  'kind',
  'claim',
  'subject',
  'measure',
  'period',
  'value',
  'unit',
  'source',
  'title',
  'location',
  'date',
  'page',
  'slide',
  'sheet',
  'quote',
  'support',
  'working',
  'section',
  'bound',
  'ocr',
  'cell',
  'cell_row',
  'cell_column',
  'cell_period',
  'caption',
  'query',
] as const

type Row = Partial<Record<(typeof COLUMNS)[number], string | number>>

/** Without it, Excel reads the file in the system's old encoding. */
const BYTE_ORDER_MARK = '\ufeff'
/** Papa's own pattern misses a formula of several lines, and one after a space. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/

export function toCsv(outcome: Outcome): string {
  const corrected = (outcome.corrections?.claims ?? []).map((claim) => ({ kind: 'note', claim }))
  const rows: Row[] =
    outcome.type === 'report'
      ? [...corrected, ...rowsOf(outcome.report)]
      : [{ kind: 'note', claim: summaryOf(outcome) }]
  const data = rows.map((row) =>
    COLUMNS.map((name) => row[name]).map((cell) =>
      typeof cell === 'string' ? plainLines(cell) : cell,
    ),
  )
  const csv = Papa.unparse([[...COLUMNS], ...data], { escapeFormulae: FORMULA })
  return `${BYTE_ORDER_MARK}${csv}\r\n`
}

function rowsOf(report: Report): Row[] {
  const headings = headingsOf(report)
  const rowsFor = (line: Line): Row[] =>
    claimRows(line, report).map((row) => ({ ...row, section: headings.get(line) }))
  return [
    ...listedLines(report).flatMap(rowsFor),
    ...dataOf(report).map((datum) => datumRow(datum, report)),
  ]
}

/** The measurements, and the figures of tables that are not among them. */
function dataOf(report: Report): Datum[] {
  const { data = [] } = report
  const isSame = (one: Datum, other: Datum): boolean =>
    one.value === other.value &&
    one.period === other.period &&
    one.citations.some(({ passage, cells }) =>
      other.citations.some(
        (its) => its.passage === passage && its.cells?.[0]?.row === cells?.[0]?.row,
      ),
    )
  const inTables = linesOf(report).flatMap(({ cell, citations }): Datum[] => {
    if (cell?.value === undefined) return []
    const { subject, measure, value, bound, period = '', unit = '' } = cell
    return [{ subject, measure, period, value, unit, bound, citations }]
  })
  return [...data, ...inTables.filter((one) => !data.some((datum) => isSame(one, datum)))]
}

/** A check lists a claim that no source settled as a gap, and its verdict as the heading. */
function listedLines(report: Report): Line[] {
  const items = report.sections.flatMap(({ form, body }) => (form === 'steps' ? body : []))
  const wanted = new Set([...claimsOf(report), ...items.filter(({ kind }) => kind === 'gap')])
  return linesOf(report).filter((line) => wanted.has(line))
}

function headingsOf({ changes = [], sections }: Report): Map<Line, string | undefined> {
  return new Map(
    [...changes, ...sections].flatMap((section) =>
      linesOfSection(section).map((line) => [line, section.heading?.text] as const),
    ),
  )
}

function claimRows(line: Line, report: Report): Row[] {
  const { kind, text, citations, support, working, was } = line
  const { subject, measure, period, unit } = line.cell ?? {}
  const names = { subject, measure, period, unit }
  const cited = (row: Row, all: Citation[]): Row[] =>
    all.length > 0 ? all.map((citation) => ({ ...row, ...targetOf(citation, report) })) : [row]
  return [
    ...cited({ kind, claim: text, ...names, support, working: working?.sum }, citations),
    ...(working?.inputs ?? []).flatMap(({ figure, label, citations: own }) =>
      cited({ kind: own.length > 0 ? 'input' : 'assumption', claim: `${figure}: ${label}` }, own),
    ),
    ...(was ? cited({ kind: 'was', claim: was.text }, was.citations) : []),
  ]
}

/** One row whatever the number of sources, so that a sum over the column counts it once. */
function datumRow({ citations: [first], ...measurement }: Datum, report: Report): Row {
  return { kind: 'data', ...measurement, ...(first && targetOf(first, report)) }
}

function targetOf(citation: Citation, { sources }: Report): Row {
  const { source, page, slide, sheet, quote, isOcr, query } = citation
  const { title, location, date } = sources.find(({ n }) => n === source) ?? {}
  const ocr = isOcr && 'yes'
  return {
    source,
    title,
    location,
    date,
    page,
    slide,
    sheet,
    quote,
    ocr,
    query: query?.sql,
    ...cellsOf(citation),
  }
}

/** Several cells have a line each, so that a claim and a citation are still one row. */
function cellsOf({ cells = [], caption }: Citation): Row {
  const each = (read: (cell: CitedCell) => string): string =>
    cells.map(read).map(oneLine).join('\n')
  return {
    cell: each(({ text }) => text),
    cell_row: each(({ section, row }) => (section ? `${section}: ${row}` : row)),
    cell_column: each(({ column }) => column),
    cell_period: each(({ period = '' }) => period),
    caption,
  }
}
