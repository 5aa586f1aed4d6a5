import { ascending, unique } from '../../lib/text.ts'
import { type CitedRow, type CitedTable, nearestFirst } from '../tables/cited.ts'
import type { Stretch } from './quotes.ts'

/** A table narrow enough for a modal, and for the appendix's column of passages. */
export interface QuotedTable {
  /** In characters. A longer text is wrapped, and a cited figure never is. */
  widths: number[]
  /** The first has the headings. All columns but the first hold figures. */
  rows: Stretch[][]
}

const MAX_CHARACTERS = 58
/** Between two columns. It has room for the signs that stand around a cited cell in plain text. */
const GUTTER_CHARACTERS = 2
const MAX_CELL_CHARACTERS = 24
const LEAST_LABEL_CHARACTERS = 18
const LEAST_HEADING_CHARACTERS = 12

/** Uncited columns are kept as far as they fit. If the cited ones do not, there are several tables. */
export function quotedTablesOf(table: CitedTable): QuotedTable[] {
  const rows = [table.headings.map(unmarked), ...table.rows.flatMap(rowsOf)]
  const longest = (column: number, among: Stretch[][]): number =>
    Math.max(1, ...among.map((row) => row[column]?.text.length ?? 0))
  const widthOf = (column: number): number =>
    Math.max(
      longest(
        column,
        rows.filter((row) => row[column]?.isMarked),
      ),
      Math.min(longest(column, rows.slice(1)), MAX_CELL_CHARACTERS),
      Math.min(longest(column, rows), LEAST_HEADING_CHARACTERS),
    )
  const roomBeside = (columns: number[]): number =>
    columns.reduce((room, column) => room - widthOf(column) - GUTTER_CHARACTERS, MAX_CHARACTERS)
  const least = Math.min(longest(0, rows), LEAST_LABEL_CHARACTERS)

  const cited = ascending(table.rows.flatMap(({ marked = [] }) => marked))
  const groups: number[][] = []
  for (const column of unique([...cited, ...nearestFirst([...table.headings.keys()], cited)])) {
    const group = groups.at(-1)
    if (column === 0) continue
    if (group && roomBeside([...group, column]) >= least) group.push(column)
    else if (cited.includes(column)) groups.push([column])
    else break
  }
  return groups.map(ascending).map((columns) => ({
    widths: [
      Math.max(least, Math.min(longest(0, rows), roomBeside(columns))),
      ...columns.map(widthOf),
    ],
    rows: rows.map((row) => [0, ...columns].map((column) => row[column] ?? unmarked(''))),
  }))
}

function rowsOf(row: CitedRow, index: number, all: CitedRow[]): Stretch[][] {
  const { cells, section, marked = [], isAfterGap } = row
  const before = all[index - 1]?.section
  // A row below a section's last would seem to be in it.
  const opening = section === before ? [] : [section ? `${section}:` : '']
  return [
    ...[...(isAfterGap ? ['…'] : []), ...opening].map((text) => [unmarked(text)]),
    cells.map((text, column) => ({ text, isMarked: marked.includes(column) })),
  ]
}

function unmarked(text: string): Stretch {
  return { text, isMarked: false }
}
