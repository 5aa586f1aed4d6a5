import { isFigure, isPlaceholder } from '../../report/tables/figure.ts'
import { isPeriod } from '../../report/tables/period.ts'
import type { Row, RowMarks } from '../../report/tables/table.ts'

/** A row as a reader found it, before anything is known of what it means. */
export interface GridRow {
  cells: string[]
  /** The columns of its cells that are not empty. */
  filled: readonly number[]
  /** Counted with the empty rows. */
  number: number
  isBold?: boolean
  /** How far its first cell is set in, in any unit. */
  indent?: number
  /** By column, the text of a merged cell that reaches into it from the left. */
  spills?: string[]
  /** By column, the whole of a number that its format shows in thousands or millions without saying so. */
  inFull?: string[]
  /** As a table's row has it. */
  exact?: string[]
  marks?: RowMarks
  /** How many rows down, or up if negative, the nearest row is that its formulas sum up. */
  reach?: number
}

/** Rows enough to tell what a column holds. */
export const SAMPLE_ROWS = 30
const MAX_SHARED_WIDTH = 200

/** By width. Full rows share one list, since there may be millions of them. */
const allColumns: number[][] = []

export function gridRow(cells: string[], number: number): GridRow {
  const all = allColumns[cells.length] ?? [...cells.keys()]
  if (cells.length <= MAX_SHARED_WIDTH) allColumns[cells.length] = all
  // A filtered list has room to grow, and its copy has none.
  const filled = all.every((column) => cells[column])
    ? all
    : all.filter((column) => cells[column]).slice()
  return { cells, number, filled }
}

/** The row with its columns chosen or moved alike in all that it has by column. */
export function withColumns(row: GridRow, arrange: (texts: string[]) => string[]): GridRow {
  const [spills, inFull, exact] = [row.spills, row.inFull, row.exact].map(
    (texts) => texts && arrange(texts),
  )
  return { ...row, ...gridRow(arrange(row.cells), row.number), spills, inFull, exact }
}

/** What a table keeps of it. */
export function rowOf({ cells, exact, marks }: GridRow): Row {
  const row = exact?.some(Boolean) ? { cells, exact } : { cells }
  return marks ? { ...row, marks } : row
}

export function textsOf({ cells }: GridRow): string[] {
  return cells.filter(Boolean)
}

export function lineOf(row: GridRow): string {
  return textsOf(row).join(' ')
}

export function hasOneCell({ filled }: GridRow): boolean {
  return filled.length === 1
}

export function isGapBetween(above: GridRow | undefined, below: GridRow | undefined): boolean {
  return !!above && !!below && below.number - above.number > 1
}

export function sampleOf(rows: GridRow[], start = 0): GridRow[] {
  return rows.slice(start, start + SAMPLE_ROWS).filter((row) => !hasOneCell(row))
}

export function holdsFigures(rows: Pick<GridRow, 'cells'>[], column: number): boolean {
  const cells = rows.map((row) => row.cells[column] ?? '').filter(hasValue)
  return cells.filter(isFigure).length > cells.length / 2
}

export function hasValue(cell: string): boolean {
  return cell !== '' && !isPlaceholder(cell)
}

/** Whether a cell could head a column. */
export function isLabel(cell: string): boolean {
  return isPeriod(cell) || !isFigure(cell)
}

export function isWord(cell = ''): boolean {
  return hasValue(cell) && !isFigure(cell)
}
