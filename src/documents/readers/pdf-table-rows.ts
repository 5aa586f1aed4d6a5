import { digitsOf, isFigure, isPlaceholder } from '../../report/tables/figure.ts'
import { isPeriod } from '../../report/tables/period.ts'
import {
  type Cell,
  distanceBetween,
  type Line,
  lineOf,
  overlapOf,
  topDown,
  wordCount,
} from './pdf-lines.ts'

// A page as rows of cells by their height, whatever the order of drawing.

export interface RowCell extends Cell {
  /** The page's cells that it was put together from. */
  parts: Cell[]
}

export interface Row extends Line {
  cells: RowCell[]
  /** It has figures set in columns. */
  hasFigures: boolean
  /** The lines of a label that its figures stand halfway down. */
  beside: Cell[]
}

// In font sizes.
const SAME_ROW = 0.42
const TOUCHING = 0.3
const COLUMN_GAP = 1.5
const MAX_WORD_GAP = 2.5
const TWO_LINES = 1.7

const MIN_LINES_OF_PROSE = 4
const MIN_WORDS_IN_PROSE = 4
const OPENER = /^(?:(?:[A-Z]{0,2}\p{Sc}|Rp\.?)(?: ?\()?|\()$/u
const CLOSER = /^(?:\) ?%?|%\)?|pts?\.?|bps|x)$/
const UNIT_AFTER = /\d.*\p{L}{2}/u

export function rowsOf(lines: Line[]): Row[] {
  const level = lines.filter(({ isTurned }) => !isTurned)
  const beside = proseInColumns(level)
  const cells = level.filter((line) => !beside.has(line)).flatMap((line) => line.cells)
  const rows = byHeight(cells).map((parts): Row => {
    const joined = joinedCells(parts)
    return { ...lineOf(joined), cells: joined, hasFigures: hasFigures(joined), beside: [] }
  })
  rows.forEach((row, position) => {
    row.beside = labelBeside(row, rows[position - 1], rows[position + 1])
    row.hasFigures ||= row.beside.length > 0 && row.cells.every(isAmount)
  })
  return rows
}

/** One number. With no currency sign, "31 Dec" and "5 years" are more often headings. */
export function isAmount({ text }: Pick<Cell, 'text'>): boolean {
  if (!isFigure(text) || isPeriod(text) || digitsOf(text) === undefined) return false
  return !/^[<>≤≥]|\d[+.,]$/.test(text) && (!UNIT_AFTER.test(text) || /^(?:\p{Sc}|Rp)|\d[.,]\d/u.test(text))
}

/** Anything that a column of figures may hold. */
export function isValue({ text }: Cell): boolean {
  return isFigure(text) || isPlaceholder(text)
}

/** Statistical tables number their columns, and go on from "(1) (6) (7)" on a later page. */
export function numbersColumns({ cells }: Pick<Row, 'cells'>): boolean {
  const numbers = cells.map(({ text }) => Number(/^[([](\d+)[)\]]$/.exec(text)?.[1]))
  const counts = (number: number, at: number): boolean =>
    at === 1 ? number > 1 : number === (numbers[at - 1] ?? 0) + 1
  return numbers.length > 1 && numbers.every(counts)
}

function byHeight(cells: Cell[]): Cell[][] {
  const rows: Cell[][] = []
  let anchor: Cell | undefined
  for (const cell of topDown(cells)) {
    const size = Math.max(anchor?.fontSize ?? 0, cell.fontSize)
    const isSame = anchor && anchor.y - cell.y <= size * SAME_ROW
    if (isSame) rows.at(-1)?.push(cell)
    else rows.push([cell])
    // A raised note comes first, and the row's own baseline after it.
    if (!isSame || cell.fontSize > (anchor?.fontSize ?? 0)) anchor = cell
  }
  return rows.map((row) => row.sort((one, other) => one.left - other.left))
}

/** Accounts line their digits up by setting "$", ")" and "%" apart. */
function joinedCells(parts: Cell[]): RowCell[] {
  const cells: RowCell[] = []
  for (const part of parts) {
    const last = cells.at(-1)
    const gap = last ? (part.left - last.right) / part.fontSize : Infinity
    const isSigned = last && OPENER.test(last.text) && isValue(part) && !OPENER.test(part.text)
    const isClosed = last && CLOSER.test(part.text) && isValue(last) && !isPeriod(last.text)
    const isNote = last && part.fontSize < last.fontSize * 0.85 && /^\(\w\)/.test(part.text)
    const isSign = isSigned || (isClosed && gap < MAX_WORD_GAP)
    if (last && (isSign || gap < (isNote ? COLUMN_GAP : TOUCHING))) {
      last.text += (isSign ? '' : ' ') + part.text
      if (!isNote) last.right = Math.max(last.right, part.right)
      last.parts.push(part)
    } else cells.push({ ...part, parts: [part] })
  }
  for (const cell of cells) if (isFigure(cell.text)) cell.text = closedUp(cell.text)
  return cells
}

function closedUp(figure: string): string {
  return figure.replace(/(?<=^[-−]|[(\p{Sc}]) | (?=[)%])/gu, '')
}

function hasFigures(cells: RowCell[]): boolean {
  if (numbersColumns({ cells })) return false
  const isFigureAt = (cell: Cell, at: number): boolean =>
    isAmount(cell) || (at > 0 && /^\p{Sc}?[-–—]+%?$/u.test(cell.text))
  const places = cells.flatMap((cell, at) => (isFigureAt(cell, at) ? [at] : []))
  const isApart = (at: number): boolean => {
    const [before, cell] = [cells[at - 1], cells[at]]
    return !!before && !!cell && cell.left - before.right >= cell.fontSize * COLUMN_GAP
  }
  const afterFirst = places.filter((at) => at > 0)
  if (afterFirst.some((at) => places.includes(at - 1))) return true
  const last = afterFirst.findLast(isApart)
  if (last === undefined || !cells.some(isAmount)) return false
  // A numbered heading in two languages, side by side.
  if (`${cells[0]?.text} `.startsWith(`${cells[last]?.text} `)) return false
  const rest = cells.slice(last + 1)
  return afterFirst.length > 1 || rest.every((cell) => wordCount(cell) <= 3)
}

function labelBeside(row: Row, above: Row | undefined, below: Row | undefined): Cell[] {
  if (!above || !below || distanceBetween(above, below) > TWO_LINES) return []
  return Math.max(above.right, below.right) < row.left ? [...above.cells, ...below.cells] : []
}

/** The lines of paragraphs that have other text beside them, which belong to no table's rows. */
function proseInColumns(lines: Line[]): Set<Line> {
  const runs: Line[][] = []
  for (const line of lines) {
    const above = runs.at(-1)?.at(-1)
    if (above && followsInParagraph(above, line)) runs.at(-1)?.push(line)
    else runs.push([line])
  }
  const worded = new Map<number, Line[]>()
  for (const line of lines.filter(({ text }) => /\p{L}{3}/u.test(text))) {
    const height = Math.round(line.y / 10)
    if (!worded.get(height)?.push(line)) worded.set(height, [line])
  }
  const hasNeighbour = (line: Line): boolean =>
    [-1, 0, 1].some((step) =>
      worded.get(Math.round(line.y / 10) + step)?.some((other) => overlapOf(line, other) < 0),
    )
  const isProse = (run: Line[]): boolean =>
    run.length >= MIN_LINES_OF_PROSE &&
    run.filter(({ text }) => /^\p{Ll}/u.test(text)).length >= run.length / 3 &&
    run.filter(hasNeighbour).length > run.length / 2
  return new Set(runs.filter(isProse).flat())
}

function followsInParagraph(above: Line, line: Line): boolean {
  const distance = distanceBetween(above, line)
  const isSolid = ({ cells, fontSize }: Line): boolean =>
    cells.every((cell, at) => cell.left - (cells[at - 1] ?? cell).right < fontSize * MAX_WORD_GAP)
  const isBelow = distance > 0 && distance < 2.2 && overlapOf(above, line) > 0
  return isBelow && wordCount(above) >= MIN_WORDS_IN_PROSE && isSolid(above) && isSolid(line)
}
