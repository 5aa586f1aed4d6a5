import type { Messages } from '../../../i18n/en.ts'
import { grouped, plainLines, uniqueBy } from '../../../lib/text.ts'
import type { Part, WorkingPart } from '../../../report/document/document.ts'
import { coverageLines } from '../../../report/query.ts'
import type { Citation, NumberedSource } from '../../../report/report.ts'
import { cellAt, type Cell as TableCell } from '../../../report/tables/cell.ts'
import { type Context, opening, sourcesOf } from './figures-sheet.ts'
import { quotedRowsIn } from './quoted-rows.ts'
import {
  type Cell,
  headerOf,
  inRows,
  type Look,
  type Mention,
  nextIn,
  type Row,
  type Sheet,
} from './sheet.ts'

/** A query's text runs across all the columns of the results. */
const QUERY_COLUMNS = { least: 5, first: 32, other: 22 }
const QUERY_WIDTH = 100

export function sourcesSheet(
  items: Extract<Part, { type: 'sources' }>['items'],
  words: Messages,
): Sheet {
  const { sources: name } = words.report
  const { columns } = words.workbook
  const rows = items.map(({ source: { n, title, location }, spans }): Row => {
    const known = (text: string, at: number): boolean =>
      text === ' · ' || text === location || (at === 0 && title !== location)
    const details = spans.map(({ text }) => text).filter((text, at) => !known(text, at))
    return [
      `${n}`,
      title,
      details.join(' · '),
      { text: location, look: 'aside' },
      opening(location, words),
    ]
  })
  return {
    name,
    widths: [7, 45, 36, 55, 9],
    rows: [
      { text: name, look: 'title' },
      headerOf([columns.number, columns.title, columns.details, columns.address, columns.link]),
      ...rows,
    ],
  }
}

/** Each query once, with its sources, what it covered, its SQL and the rows of its result that are cited. */
export function queriesSheet(
  citations: Citation[],
  workings: WorkingPart[],
  sources: NumberedSource[],
  words: Messages,
): { sheet: Sheet; queryOf: Context['queryOf'] } {
  const { sheets, columns, coverage, result, dataHash } = words.workbook
  const rows: Row[] = [{ text: sheets.queries, look: 'title' }]
  const sheet: Sheet = { name: sheets.queries, widths: [], rows }
  const keyOf = ({ query }: Citation): string => (query ? query.dataHash + query.sql : '')
  const across = (text: string, look?: Look): Row[] =>
    inRows(plainLines(text), QUERY_WIDTH).map((piece) => ({ text: piece, look }))
  const numberOf = ({ query }: Citation): number | undefined =>
    workings.find(({ sql }) => sql?.join('\n') === plainLines(query?.sql ?? ''))?.n
  const queried = grouped(
    citations.filter(({ query }) => query),
    keyOf,
  )
  // One that only a chart rests on has no working, and comes after those that have.
  let last = Math.max(0, ...workings.map(({ n = 0 }) => n))
  const numbered = queried
    .map((parts) => ({ parts, n: (parts[0] && numberOf(parts[0])) ?? ++last }))
    .sort((one, other) => one.n - other.n)
  const mentions = new Map<string, Mention>()
  for (const { parts, n } of numbered) {
    const [citation] = parts
    if (!citation?.query) continue
    const { query } = citation
    const mention = { text: `${words.query.title} ${n}`, link: nextIn(sheet) }
    mentions.set(keyOf(citation), mention)
    const results = grouped(parts, ({ quote }) => quote).flatMap((alike, at) => {
      const grid = gridOf(alike.find(({ quotedTable }) => quotedTable) ?? alike[0] ?? citation)
      const isContinued = at > 0 && alike.some(({ quotedTable }) => quotedTable)
      return grid.length > 1 ? grid.slice(isContinued ? 1 : 0) : across(alike[0]?.quote ?? '')
    })
    rows.push(
      { text: mention.text, look: 'heading' },
      ...across(
        `${columns.source}: ${sourcesOf([{ ...citation, isOfOneTable: undefined }], sources)}`,
      ),
      ...across(query.sql, 'code'),
      ...across(`${coverage}: ${coverageLines(query, words).join('\n')}`),
      ...across(`${dataHash}: ${query.dataHash}`, 'aside'),
      { text: result, look: 'result' },
      ...results,
      [],
    )
  }
  const { least, first, other } = QUERY_COLUMNS
  const length = Math.max(least, ...rows.map((row) => (Array.isArray(row) ? row.length : 0)))
  sheet.widths = Array.from({ length }, (_, at) => (at === 0 ? first : other))
  return { sheet, queryOf: (citation) => mentions.get(keyOf(citation)) }
}

/** Its headings, which state the units, and then its rows. */
function gridOf({ quotedTable: table, quote }: Citation): Cell[][] {
  const heading = (text: string, isFlushRight: boolean): Cell => ({
    text,
    isFlushRight,
    look: 'result',
  })
  const numberIn = ({ value, step }: TableCell): Cell => ({
    quantity: { amount: value, step, scale: 1, unit: '' },
  })
  if (table)
    return [
      table.columns.map((one) => heading(one.heading, one.holds === 'figures')),
      ...table.rows.map((row) =>
        row.cells.map((text, at) => {
          const cell = cellAt(table, row, at)
          return cell ? numberIn(cell) : { text }
        }),
      ),
    ]
  // The result of a query on a file that cannot be read again is kept only as text.
  const cells = quotedRowsIn(quote)?.cells ?? []
  const headings = uniqueBy(cells, (cell) => cell.heading).map((cell) => cell.heading)
  const rows = grouped(cells, ({ start }) => `${quote.lastIndexOf('\n', start)}`).map((row) => [
    { text: row[0]?.label },
    ...headings.map((text) => row.filter((cell) => cell.heading === text).map(numberIn)[0] ?? {}),
  ])
  return [[{}, ...headings.map((text) => heading(text, true))], ...rows]
}
