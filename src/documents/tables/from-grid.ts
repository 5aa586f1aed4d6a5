import { unique } from '../../lib/text.ts'
import { digitsOf } from '../../report/tables/figure.ts'
import { measureIn, statesMeasure } from '../../report/tables/measure.ts'
import type { Row, Table } from '../../report/tables/table.ts'
import { charactersInRow, type TableBlock } from '../document.ts'
import { headingsOf } from './column-headings.ts'
import { columnsOf, holdsPeriods, withGroupsFilled } from './columns.ts'
import { type GridRow, rowOf, SAMPLE_ROWS } from './grid.ts'
import { bandsUnder, headingRowsOf } from './headings.ts'
import { isFirstSection, rowsInSections } from './sections.ts'
import { withSignsJoined } from './signs.ts'

// Every reader hands its tables over as grids, and this is where one is understood.

export interface GridOptions {
  /** How many rows the markup or the layout gives as headings. More may be found below them. */
  headingRows?: number
  /** No more are looked for, since the layout has shown them all. */
  isExact?: boolean
  /** Whether a first row of words heads a table of words, as it does in a sheet. */
  expectHeadings?: boolean
  /** A CSV file's. */
  delimiter?: string
  /** Lines above it that the reader knows to be its own. */
  caption?: string[]
  /** The lines of a sheet above it, which stay in the document as headings. */
  above?: string[]
}

/** So that no block is too large to hand over or to store in one step. */
const A_BLOCK = { rows: 2000, characters: 1_000_000 }
const RULE = /^[-–=_]+$/

/** The tables in a grid. There are several where new headings follow some rows. */
export function tableBlocks(grid: GridRow[], options: GridOptions = {}): TableBlock[] {
  const rows = withSignsJoined(withoutRules(grid))
  const headingRows = options.isExact
    ? rows.slice(0, options.headingRows)
    : headingRowsOf(rows, options)
  let caption = options.caption ?? []
  return bandsUnder(headingRows, rows.slice(headingRows.length)).flatMap(({ headings, body }) => {
    const table = tableOf(headings, body, { ...options, caption })
    caption = unique([...(options.caption ?? []), ...table.caption.filter(statesMeasure)])
    return rowsByBlock(table).map((part, index) => ({
      kind: 'table' as const,
      table: { ...table, rows: part, ...(index > 0 && { isContinued: true as const }) },
    }))
  })
}

function rowsByBlock({ rows, columns }: Table): Row[][] {
  const parts: Row[][] = []
  let room = 0
  for (const row of rows) {
    if (room <= 0 || parts.at(-1)?.length === A_BLOCK.rows) {
      parts.push([])
      room = A_BLOCK.characters
    }
    parts.at(-1)?.push(row)
    room -= charactersInRow(row, columns)
  }
  return parts
}

export function withoutRules(grid: GridRow[]): GridRow[] {
  return grid.filter(({ cells }) => cells.some((text) => text && !RULE.test(text)))
}

function tableOf(headingRows: GridRow[], body: GridRow[], options: GridOptions): Table {
  const stub = [...headingRows, ...body].reduce(
    (least, row) => Math.min(least, row.filled[0] ?? 0),
    Infinity,
  )
  const headings = headingsOf(headingRows, stub, holdsPeriods(spreadSample(body), stub))
  const caption = unique([...(options.caption ?? []), ...headings.caption])
  const labels = headings.columns
  const corner = labels[stub] ?? ''
  const opening = isFirstSection(corner, body, stub) ? corner : ''
  if (opening) labels[stub] = ''
  const isScaled = [...(options.above ?? []), ...caption, ...labels].some(
    (text) => measureIn(text).scale,
  )
  const whole = body.map((row) => asMeant(row, labels.length, isScaled, options.delimiter))
  const sample = spreadSample(whole)
  const width = whole.reduce((widest, { cells }) => Math.max(widest, cells.length), labels.length)
  if (options.delimiter && labels.length > 0 && width > labels.length)
    labels.push(labels.join(options.delimiter))
  const columns = columnsOf(labels, sample, width)
  const hasFigures = columns.some(({ holds }) => holds === 'figures')
  // On a page, an empty cell is as often a label that wrapped.
  const named = hasFigures && !options.isExact ? withGroupsFilled(whole, columns, stub) : whole
  const rows: Row[] =
    hasFigures && columns[stub]?.holds !== 'figures'
      ? rowsInSections(named, stub, opening)
      : named.map(rowOf)
  return { title: [], caption, measure: {}, columns, rows }
}

function asMeant(row: GridRow, width: number, isScaled: boolean, delimiter?: string): GridRow {
  const { cells, filled, inFull } = row
  // An unquoted 1,250 has become two cells, and nothing tells which. The line stays as written.
  if (delimiter && width > 0 && (filled.at(-1) ?? 0) >= width)
    return {
      ...row,
      cells: [...Array.from({ length: width }, () => ''), cells.join(delimiter)],
      filled: [width],
    }
  if (!inFull || isScaled) return row
  const exact = row.exact?.map((digits, at) => (inFull[at] ? rescaled(digits, inFull[at]) : digits))
  return { ...row, cells: cells.map((text, at) => inFull[at] || text), exact }
}

/** An exact number in thousands or millions, at the size of the text that has it in full. */
function rescaled(exact: string, text: string): string {
  const shown = Number(digitsOf(text))
  const factor = 1000 ** Math.round(Math.log10(shown / Math.abs(Number(exact))) / 3)
  const whole = Number((Number(exact) * factor).toPrecision(15))
  return whole && Math.abs(whole) !== shown ? String(whole) : ''
}

/** Rows from all through a table, since a column may be empty for its first few thousand. */
function spreadSample(body: GridRow[]): GridRow[] {
  const step = Math.ceil(body.length / (SAMPLE_ROWS * 30))
  const counts: number[] = []
  return body.filter(({ filled }, position) => {
    // The even steps would miss a column that few rows use.
    const isTaken = position % step === 0 || filled.some((at) => (counts[at] ?? 0) < SAMPLE_ROWS)
    if (isTaken) for (const at of filled) counts[at] = (counts[at] ?? 0) + 1
    return isTaken
  })
}
