import { ascending, clip, oneLine } from '../../lib/text.ts'
import { labelOf } from './cell.ts'
import type { Table } from './table.ts'

/** The part of a table around some cells, as a citation keeps it. Its first column names the rows. */
export interface CitedTable {
  headings: string[]
  rows: CitedRow[]
  /** What the passage has below its last row. */
  notes?: string
}

export interface CitedRow {
  cells: string[]
  section?: string
  /** The indexes of its cited cells. */
  marked?: number[]
  /** Set if rows were left out between it and the one before. */
  isAfterGap?: true
}

const ROWS_AROUND = 2
/** More are kept only if they are cited. */
const FIGURE_COLUMNS = 4
const MAX_HEADING_CHARACTERS = 120

/** `quote` is the text of the passage that has these rows. */
export function citedTableOf(
  table: Table,
  cited: { row: number; column: number }[],
  quote: string,
): CitedTable {
  const filled = table.columns.flatMap((column, index) =>
    table.rows.some(({ cells }) => cells[index]) ? { ...column, index } : [],
  )
  const own = new Set(cited.map(({ column }) => column))
  const figures = filled.filter(({ holds }) => holds === 'figures').map(({ index }) => index)
  const columns = ascending(
    nearestFirst(figures, [...own]).slice(0, Math.max(own.size, FIGURE_COLUMNS)),
  )
  const isNear = (index: number): boolean =>
    cited.some(({ row }) => Math.abs(row - index) <= ROWS_AROUND)
  const first = table.rows.findIndex((_, index) => isNear(index))
  const rows = table.rows.flatMap((row, index): CitedRow[] => {
    if (!isNear(index)) return []
    const marked = cited.flatMap((one) =>
      one.row === index ? columns.indexOf(one.column) + 1 : [],
    )
    const cells = [labelOf(table, row), ...columns.map((column) => row.cells[column] ?? '')]
    return [
      {
        cells: cells.map(oneLine),
        ...(row.section && { section: shortened(row.section) }),
        ...(marked.length > 0 && { marked }),
        ...(index > first && !isNear(index - 1) && { isAfterGap: true }),
      },
    ]
  })
  const corner = filled.flatMap(({ holds, heading }) => (holds !== 'figures' && heading) || [])
  const headings = [corner.join(', '), ...columns.map((at) => table.columns[at]?.heading ?? '')]
  const notes = notesOf(table, quote)
  return { headings: headings.map(shortened), rows, ...(notes && { notes }) }
}

/** Some columns' indexes, by their distance from the cited ones. */
export function nearestFirst(columns: number[], cited: number[]): number[] {
  const distanceOf = (column: number): number =>
    Math.min(...cited.map((one) => Math.abs(one - column)))
  return columns.toSorted((one, other) => distanceOf(one) - distanceOf(other))
}

function shortened(text: string): string {
  return clip(oneLine(text), MAX_HEADING_CHARACTERS)
}

function notesOf({ rows }: Table, quote: string): string {
  const end = `${rows.at(-1)?.cells.findLast(Boolean) ?? ''}\n`
  const at = `${quote}\n`.lastIndexOf(end)
  return at < 0 ? '' : quote.slice(at + end.length).trim()
}
