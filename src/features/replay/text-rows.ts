import { plain } from '../../documents/compare/words.ts'
import { linesInBoth } from '../../documents/rewritten.ts'
import { parseRowText, rowText } from '../../documents/tables/text.ts'
import { isSamePosition } from '../../report/source.ts'
import { digitsOf, isFigure, isPlaceholder, readFigure } from '../../report/tables/figure.ts'
import { bracketsIn, measureIn } from '../../report/tables/measure.ts'
import { yearsIn } from '../../report/tables/period.ts'
import type { Column, Measure, Row } from '../../report/tables/table.ts'
import { isUncheckable, type Quote } from './current-source.ts'
import { type Grid, gridsOf, keyOf } from './grids.ts'

// Release 0.1.0 saved a table's rows only as text: "Heading: cell; Heading: cell", or a PDF's line as it is
// printed. Such a line gets its columns from today's table, and keeps its own figures.

/** A line, cut into what names it and its figures. */
interface Written {
  line: string
  labels: string[]
  figures: { heading?: string; text: string }[]
}

const PRINTED_CELL = /(?:\p{Sc} ?)?\(?[-−]?\d[\d.,]*%?\)?(?: ?%)?|[—–]/gu
const PRINTED_CELLS = new RegExp(`(?: (?:\\p{Sc} ?)?(?:${PRINTED_CELL.source}))+$`, 'u')

/** The quote's rows as a table, and its other lines as a quote of their own. */
export function withRowsOfText(quote: Quote): Quote[] {
  const { today } = quote
  if (isUncheckable(today)) return [quote]
  const unmoved = today.unmoved(quote)
  if (unmoved) return [{ ...quote, table: unmoved.table }]
  const lines = quote.text.split('\n')
  const written = lines.map(writtenOf).filter(({ figures }) => figures.length > 0)
  const grids = gridsOf(today.document)
  const [best] = grids
    .map((grid) => {
      const rows = written.flatMap((one) => {
        const row = rowIn(grid, one, quote)
        const isUnlike = row && one.figures.length > 1 && 2 * row.same < one.figures.length
        return row && !(isUnlike && standsIn(grids, one)) ? row : []
      })
      const same = rows.reduce((sum, one) => sum + one.same, 0)
      const isInPlace = grid.blocks.some((block) => isSamePosition(block, quote))
      return { grid, rows, rank: (same + rows.length) * (isInPlace ? 2 : 1) }
    })
    .filter(({ rank }) => rank > 0)
    .sort((one, other) => other.rank - one.rank)
  if (!best) return [quote]

  const { grid, rows } = best
  const rest = lines.filter((line) => !rows.some((one) => one.line === line))
  const { scale = grid.measure.scale } = measureIn(
    rest.filter((line) => !/\d[.,]?\d\d/.test(line.replace(/\b(?:19|20)\d\d\b/g, ''))).join('\n'),
  )
  const { title, caption } = grid
  const columns = grid.columns.map((column, at) =>
    asSaved(column, rows.find(({ headings }) => headings[at])?.headings[at]),
  )
  const stated = measureIn(bracketsIn(rest.filter((line) => !/[.:]$/.test(line)).join('\n')))
  const isHeaded = rows.some(({ headings }) => headings.some(Boolean))
  const measure =
    isHeaded && isOtherUnit(stated, grid.measure)
      ? stated
      : { ...grid.measure, ...(grid.measure.scale && { scale }) }
  const table = { title, caption, columns, measure, rows: rows.map(({ row }) => row) }
  const text = rows.map(({ line }) => line).join('\n')
  return [
    { ...quote, table, text, sheet: grid.sheet },
    { ...quote, id: `${quote.id} text`, text: rest.join('\n') },
  ]
}

/** Today's column, unless the saved heading has another year or unit. */
function asSaved(column: Column, heading: string | undefined): Column {
  if (!heading) return column
  const [years, now] = [heading, column.heading].map((one) => yearsIn(one).join())
  const measure = measureIn(heading)
  const isOther =
    (years && now && years !== now) ||
    isOtherUnit(measure, column.measure ?? measureIn(column.heading))
  return isOther ? { ...column, heading, ...(column.measure && { measure }) } : column
}

function isOtherUnit(one: Measure, other: Measure): boolean {
  const [unit, otherUnit] = [one, other].map((measure) => measure.currency ?? measure.unit)
  return unit !== undefined && otherUnit !== undefined && keyOf(unit) !== keyOf(otherUnit)
}

function writtenOf(line: string): Written {
  const entries = parseRowText(line)
  if (entries.length > 1) {
    const isValue = ({ text }: { text: string }): boolean => isFigure(text) || isPlaceholder(text)
    return {
      line,
      labels: entries.map(({ text }) => keyOf(text)),
      figures: entries.filter(isValue),
    }
  }
  const cells = PRINTED_CELLS.exec(line.slice(-400))?.[0] ?? ''
  const figures = (cells.match(PRINTED_CELL) ?? []).map((text) => ({ text }))
  return { line, labels: [keyOf(line.slice(0, line.length - cells.length))], figures }
}

/** Today's row with the line's label, holding the line's figures. `same` counts those that it has today too. */
function rowIn(
  grid: Grid,
  written: Written,
  quote: Quote,
): { line: string; row: Row; same: number; headings: (string | undefined)[] } | undefined {
  const { line, labels } = written
  const named = new Set(labels.flatMap((label) => grid.byLabel.get(label) ?? []))
  const found = [...named].flatMap((at) => {
    const today = grid.rows[at]
    if (!today?.labels.every((label) => labels.includes(label))) return []
    const { cells, section } = today.row
    const figures = written.figures.filter(({ text }) => !today.labels.includes(keyOf(text)))
    const own = cells.flatMap((text, column) =>
      text && grid.columns[column]?.holds === 'figures' ? column : [],
    )
    const byHeading = figures.map(({ heading }) => {
      const [only, another] = own.filter(
        (column) => heading && keyOf(grid.columns[column]?.heading ?? '') === keyOf(heading),
      )
      return another === undefined ? only : undefined
    })
    const isHeaded = byHeading.some((column) => column !== undefined)
    const places = isHeaded ? byHeading : own.length === figures.length ? own : []
    const isSame = (column: number | undefined, n: number): boolean =>
      column !== undefined && isSameText(cells[column] ?? '', figures[n]?.text ?? '')
    const same = places.filter(isSame).length
    // By their order alone, last year's figures would be taken for this year's.
    const years = own.flatMap((column) => yearsIn(grid.columns[column]?.heading ?? ''))
    const isInOrder =
      2 * same >= places.length ||
      (years.length > 0 && years.every((year) => quote.text.includes(year)))
    if (places.length === 0 || (!isHeaded && !isInOrder)) return []
    const then = cells.map((text, column) => {
      const n = places.indexOf(column)
      if (n >= 0) return isSame(column, n) ? text : (figures[n]?.text ?? '')
      return grid.columns[column]?.holds === 'figures' ? '' : text
    })
    const headings = cells.map((_, column) => figures[places.indexOf(column)]?.heading)
    return { line, row: { cells: then, ...(section && { section }) }, same, headings }
  })
  const [first, second] = found.sort((one, other) => other.same - one.same)
  const isTied =
    second?.same === first?.same && second?.row.cells.join() !== first?.row.cells.join()
  return isTied ? undefined : first
}

/** Earlier readers may have put a row of one table under another, or cut it in two. */
function standsIn(grids: Grid[], { line, labels }: Written): boolean {
  const rows = grids.flatMap((grid) =>
    labels.flatMap((label) => grid.byLabel.get(label) ?? []).flatMap((at) => grid.rows[at] ?? []),
  )
  return linesInBoth(
    [line],
    rows.map(({ block, row }) => rowText(block.table, row)),
  ).has(line)
}

function isSameText(one: string, other: string): boolean {
  const isNegative = (text: string): boolean => (readFigure(text)?.value ?? 0) < 0
  const digits = digitsOf(one)
  return digits
    ? digits === digitsOf(other) && isNegative(one) === isNegative(other)
    : plain(one) === plain(other)
}
