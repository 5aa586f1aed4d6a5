import { isPeriod } from '../../report/tables/period.ts'
import { type Cell, centreOf, type Extent, extentOf, overlapOf } from './pdf-lines.ts'
import { isValue, type Row } from './pdf-table-rows.ts'

// A table's columns are where its figures stand, and its words fill the room that is left.

export interface Column extends Extent {
  hasFigures: boolean
  /** How far to the left it may reach: its figures seldom fill it. */
  start: number
}

/** Not a year or a serial number that opens the row, nor a dash before its label. */
function figuresOf({ cells, endsLabel }: Row): Cell[] {
  const [first, second] = cells
  const opensLabel = first && (isPeriod(first.text) || /\p{L}{3}/u.test(first.text))
  const isLabel = opensLabel || endsLabel || (second && !isValue(second))
  return cells.slice(isLabel ? 1 : 0).filter(isValue)
}

/** The extents with a row's figures added, or undefined if those stand in other columns. */
export function withFigures(extents: Extent[], row: Row): Extent[] | undefined {
  const figures = figuresOf(row)
  // A bracket or a sign may hang a little into the next column.
  const meetsTwo = (one: Extent, others: Extent[]): boolean =>
    others.filter((other) => overlapOf(one, other) > row.fontSize / 2).length > 1
  if (figures.some((cell) => meetsTwo(cell, extents))) return undefined
  if (extents.some((extent) => meetsTwo(extent, figures))) return undefined
  const isPair = (cell: Cell, extent: Extent): boolean =>
    mostOverlapped(cell, extents) === extent && mostOverlapped(extent, figures) === cell
  const grown = extents.map((extent) =>
    extentOf([extent, ...figures.filter((cell) => isPair(cell, extent))]),
  )
  const added = figures.filter((cell) => !extents.some((extent) => isPair(cell, extent)))
  return [...grown, ...added.map((cell) => extentOf([cell]))]
}

function mostOverlapped<Other extends Extent>(one: Extent, others: Other[]): Other | undefined {
  const overlaps = others.map((other) => overlapOf(one, other))
  const most = Math.max(...overlaps)
  return most > 0 ? others[overlaps.indexOf(most)] : undefined
}

export function columnsOf(rows: Row[], figureExtents: Extent[]): Column[] {
  const words = rows.map((row) => {
    const figures = figuresOf(row)
    return [...row.beside, ...row.cells].filter(
      (cell) => !figures.includes(cell) && !figureExtents.some((extent) => standsIn(cell, extent)),
    )
  })
  const isShared = (one: Extent, other: Extent): boolean =>
    words.some((cells) => [one, other].every((at) => cells.some((cell) => overlapOf(cell, at) > 0)))
  const columns: Omit<Column, 'start'>[] = []
  const all = [
    ...merged(words.flat()).map((extent) => ({ ...extent, hasFigures: false })),
    ...figureExtents.map((extent) => ({ ...extent, hasFigures: true })),
  ]
  for (const column of all.sort((one, other) => one.left - other.left)) {
    const last = columns.at(-1)
    // A label that is centred or set far in is in the column of the others.
    if (last && !last.hasFigures && !column.hasFigures && !isShared(last, column))
      last.right = column.right
    else columns.push(column)
    // A long label may run on where its row has no figure.
    if (last && !last.hasFigures && column.hasFigures)
      last.right = Math.min(last.right, column.left - (rows[0]?.fontSize ?? 0) * 2)
  }
  return columns.map((column, index) => {
    const [before, after] = [columns[index - 1], columns[index + 1]]
    const pitch = after?.hasFigures ? after.right - column.right : 10 * (rows[0]?.fontSize ?? 0)
    const reach = before?.hasFigures ? before.right : column.right - pitch
    const start = Math.min(column.left, Math.max(reach, before?.right ?? reach))
    return { ...column, start: column.hasFigures ? start : column.left }
  })
}

/** A column with no figure in it shows only by its heading, which must not join its neighbour's. */
export function withEmptyColumns(columns: Column[], headings: Cell[]): Column[] {
  const over = headings.filter((cell) => isOverFigures(cell, columns))
  const hasOther = (cell: Cell): boolean => {
    const column = columns[nearestTo(cell, columns)]
    const nearest = column && mostOverlapped(column, over)
    return !!nearest && overlapOf(nearest, cell) < -cell.fontSize / 2
  }
  const empty = over
    .filter((cell) => !mostOverlapped(cell, columns) && hasOther(cell))
    .map(({ left, right }) => ({ left, right, start: left, hasFigures: true }))
  return [...columns, ...empty]
    .sort((one, other) => one.left - other.left)
    .map((column, at, all) => {
      const start = Math.max(column.start, all[at - 1]?.right ?? column.start)
      return { ...column, start: Math.min(start, column.left) }
    })
}

/** The position of the column that a cell of the table's body is in. */
export function columnAt(cell: Cell, columns: Column[]): number {
  const own = mostOverlapped(
    cell,
    columns.filter((one) => one.hasFigures && standsIn(cell, one)),
  )
  if (own) return columns.indexOf(own)
  const worded = columns.findIndex((column) => !column.hasFigures && overlapOf(cell, column) > 0)
  return worded >= 0 ? worded : nearestTo(cell, columns)
}

export function nearestTo(cell: Extent, columns: Column[]): number {
  const overlaps = columns.map(({ start, right }) => overlapOf(cell, { left: start, right }))
  return overlaps.indexOf(Math.max(...overlaps))
}

/** From where the first column of figures may begin to the end of the last. */
export function figureAreaOf(columns: Column[]): Extent {
  const figures = columns.filter(({ hasFigures }) => hasFigures)
  return extentOf(figures.map(({ start, right }) => ({ left: start, right })))
}

/** Whether a cell stands over or among figures, and not in a column of words. */
export function isOverFigures(cell: Cell, columns: Column[]): boolean {
  const column = columns[nearestTo(cell, columns)]
  if (!column?.hasFigures) return false
  return overlapOf(cell, figureAreaOf(columns)) > 0 || cell.left >= column.right
}

function standsIn(cell: Extent, column: Extent): boolean {
  const width = column.right - column.left
  return overlapOf(cell, column) > 0 && centreOf(cell) > column.left - width / 2
}

/** Left to right, with those that overlap made one. */
function merged(extents: Extent[]): Extent[] {
  const result: Extent[] = []
  for (const { left, right } of extents.toSorted((one, other) => one.left - other.left)) {
    const last = result.at(-1)
    if (last && left < last.right) last.right = Math.max(last.right, right)
    else result.push({ left, right })
  }
  return result
}
