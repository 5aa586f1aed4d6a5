import { isFigure, isPlaceholder } from '../../report/tables/figure.ts'
import { type GridRow, gridRow, hasOneCell, isWord, withColumns } from './grid.ts'

// Accounts line their digits up by giving "$", ")" and "%" cells of their own.

const OPENER = /^(?:[A-Z]{0,2}\p{Sc}|Rp\.?)(?: ?\()?$/u
const CLOSER = /^(?:\)|\) ?%|%\)?)$/

/** Joins such a sign to its figure, and its column to the figure's. */
export function withSignsJoined(grid: GridRow[]): GridRow[] {
  if (!grid.some(({ cells }) => cells.some(isSign))) return grid
  /** The left one of each two columns that were one cell in some row. */
  const seams = new Set<number>()
  // "Tahun | Satuan" are two columns, though "2023 | %" stands below them.
  const top = grid.find((row) => !hasOneCell(row))
  const isApart = (left: number): boolean =>
    [top?.cells[left], top?.cells[left + 1]].every((cell) => isWord(cell) && !isSign(cell ?? ''))
  const joined = grid.map((row) => joinedRow(row, seams, isApart))
  return [...seams].sort((one, other) => other - one).reduce(closeSeam, joined)
}

function isSign(cell: string): boolean {
  return cell.length <= 4 && (OPENER.test(cell) || CLOSER.test(cell))
}

function joinedRow(row: GridRow, seams: Set<number>, isApart: (left: number) => boolean): GridRow {
  if (!row.cells.some(isSign)) return row
  const cells = [...row.cells]
  cells.forEach((cell, column) => {
    const after = cells[column + 1] ?? ''
    // A figure with no currency sign often takes that sign's cell too.
    const start = row.spills?.[column - 1] ? column - 2 : column - 1
    const before = cells[start] ?? ''
    if (OPENER.test(cell) && !isApart(column) && (isFigure(after) || isPlaceholder(after))) {
      cells.splice(column, 2, '', cell + after)
      seams.add(column)
    } else if (CLOSER.test(cell) && !isApart(column - 1) && isFigure(before)) {
      cells.fill('', start, column + 1).splice(start, 1, before + cell)
      seams.add(column - 1)
    }
  })
  return { ...row, ...gridRow(cells, row.number) }
}

/** A column of units, such as "%" beside "kg", is full in rows where its neighbour is too, and stays. */
function closeSeam(rows: GridRow[], left: number): GridRow[] {
  if (rows.some(({ cells }) => cells[left] && cells[left + 1])) return rows
  return rows.map((row) => {
    const closed = withColumns(row, (texts) =>
      texts.toSpliced(left, 2, texts[left] || texts[left + 1] || ''),
    )
    if (row.cells[left]) closed.spills?.splice(left, 1, '')
    return closed
  })
}
