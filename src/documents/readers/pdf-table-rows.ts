import { runsOf } from '../../lib/text.ts'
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
  /** Its first cell is the last line of a label, whatever it looks like. */
  endsLabel?: boolean
}

// In font sizes.
const SAME_ROW = 0.42
const TOUCHING = 0.3
const COLUMN_GAP = 1.5
const MAX_WORD_GAP = 2.5
const TWO_LINES = 1.7

const MIN_LINES_OF_PROSE = 4
const MIN_WORDS_IN_PROSE = 4
/** Against the size of the text that it marks. */
const SMALL = 0.85
const MAX_NOTES = 200
const NOTE = /^(?:\(\w{1,2}\)[, ]*)+$|^[*†‡]+$/
const OPENER = /^(?:(?:[A-Z]{0,2}\p{Sc}|Rp\.?)(?: ?\()?|\()$/u
const CLOSER = /^(?:\) ?%?|%\)?|pts?\.?|bps|x)$/
const UNIT_AFTER = /\d.*\p{L}{2}/u

export function rowsOf(lines: Line[]): Row[] {
  const level = lines.filter(({ isTurned }) => !isTurned)
  const beside = proseInColumns(level)
  const cells = level.filter((line) => !beside.has(line)).flatMap((line) => line.cells)
  const rows = byHeight(cells).map((parts): Row => {
    const joined = joinedCells(parts)
    return Object.assign(lineOf(joined), {
      cells: joined,
      hasFigures: hasFigures(joined),
      beside: [],
    })
  })
  rows.forEach((row, position) => {
    row.beside = labelBeside(row, rows[position - 1], rows[position + 1])
    row.endsLabel = endsLabel(row, rows[position - 1])
    // Years head a table once. Row after row of them are its values.
    row.hasFigures ||= hasYears(row) && [rows[position - 1], rows[position + 1]].some(hasYears)
    row.hasFigures ||= row.beside.length > 0 && row.cells.every(isAmount)
  })
  return rows
}

/** One number. With no currency sign, "31 Dec" and "5 years" are more often headings. */
export function isAmount({ text }: Pick<Cell, 'text'>): boolean {
  if (!isFigure(text) || isPeriod(text) || digitsOf(text) === undefined) return false
  return (
    !/^[<>≤≥]|\d[+.,]$/.test(text) &&
    (!UNIT_AFTER.test(text) || /^(?:\p{Sc}|Rp)|\d[.,]\d/u.test(text))
  )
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
  const notes = cells.filter(({ text }) => NOTE.test(text)).slice(0, MAX_NOTES)
  const heights = new Map(
    notes.map((note) => [note, cells.find((cell) => isNoteOn(cell, note))?.y]),
  )
  const rows: Cell[][] = []
  let anchor = { y: Infinity, fontSize: 0 }
  for (const { cell, y } of topDown(
    cells.map((cell) => ({ cell, y: heights.get(cell) ?? cell.y })),
  )) {
    const { fontSize } = cell
    const isSame = anchor.y - y <= Math.max(anchor.fontSize, fontSize) * SAME_ROW
    if (isSame) rows.at(-1)?.push(cell)
    else rows.push([cell])
    if (!isSame || fontSize > anchor.fontSize) anchor = { y, fontSize }
  }
  return rows.map((row) => row.sort((one, other) => one.left - other.left))
}

/** Whether the other is a small raised mark after the cell, as in "1,200 (a)". */
function isNoteOn(cell: Cell, note: Cell): boolean {
  const rise = (note.y - cell.y) / cell.fontSize
  const gap = (note.left - cell.right) / cell.fontSize
  const isNear = rise >= 0 && rise < 1 && gap > -TOUCHING && gap < MAX_WORD_GAP
  return isNear && note.fontSize < cell.fontSize * SMALL && NOTE.test(note.text)
}

/** Accounts line their digits up by setting "$", ")" and "%" apart. */
function joinedCells(parts: Cell[]): RowCell[] {
  const cells: RowCell[] = []
  for (const part of parts) {
    const last = cells.at(-1)
    const gap = last ? (part.left - last.right) / part.fontSize : Infinity
    const isSigned = last && OPENER.test(last.text) && isValue(part) && !OPENER.test(part.text)
    const isClosed = last && CLOSER.test(part.text) && isValue(last) && !isPeriod(last.text)
    const isNote = last && isNoteOn(last, part)
    const isSign = isSigned || (isClosed && gap < MAX_WORD_GAP)
    if (last && (isSign || isNote || gap < TOUCHING)) {
      last.text += (isSign ? '' : ' ') + part.text
      if (!isNote) last.right = Math.max(last.right, part.right)
      last.parts.push(part)
    } else cells.push({ parts: [part], ...part })
  }
  for (const cell of cells) if (isFigure(cell.text)) cell.text = closedUp(cell.text)
  return cells
}

function closedUp(figure: string): string {
  return figure.replace(/(?<=^[-−]|[(\p{Sc}]) | (?=[)%])/gu, '')
}

function hasFigures(cells: RowCell[]): boolean {
  if (cells.length < 2 || numbersColumns({ cells })) return false
  const amounts = cells.filter(isAmount)
  // Among headings, "(1)" is a note, and a digit is the last line of "Level 2".
  const isOfHeading = (cell: RowCell): boolean =>
    /^\(\d\)$/.test(cell.text) || (/^\d$/.test(cell.text) && cell !== cells.at(-1))
  const words = cells.filter(({ text }) => /\p{L}{3}/u.test(text))
  if (words.length > (cells.length > 3 ? 2 : 1) && amounts.every(isOfHeading)) return false
  const isFigureAt = (cell: RowCell, at: number): boolean =>
    amounts.includes(cell) || (at > 0 && /^\p{Sc}?[-–—]+%?$/u.test(cell.text))
  const places = cells.flatMap((cell, at) => (isFigureAt(cell, at) ? [at] : []))
  const isApart = (at: number): boolean => {
    const [before, cell] = [cells[at - 1], cells[at]]
    return !!before && !!cell && cell.left - before.right >= cell.fontSize * COLUMN_GAP
  }
  const afterFirst = places.filter((at) => at > 0)
  if (afterFirst.some((at) => places.includes(at - 1))) return true
  const last = afterFirst.findLast(isApart)
  if (last === undefined || amounts.length === 0) return false
  // A numbered heading in two languages, side by side.
  if (`${cells[0]?.text} `.startsWith(`${cells[last]?.text} `)) return false
  const rest = cells.slice(last + 1)
  const isPlain = /^[\d.()]+$/.test(cells[last]?.text ?? '')
  return (
    afterFirst.length > 1 ||
    (!isPlain && isApart(last + 1)) ||
    rest.every((cell) => wordCount(cell) <= 3)
  )
}

function hasYears(row: Row | undefined): boolean {
  const [label, ...others] = row?.cells ?? []
  const isYear = ({ text }: Cell): boolean => /^(?:19|20)\d\d(?:$| \(|\/)/.test(text)
  return others.length > 0 && others.every(isYear) && /^\p{L}{3}/u.test(label?.text ?? '')
}

function endsLabel({ cells: [first, second] }: Row, above: Row | undefined): boolean {
  const [label] = above?.cells ?? []
  if (!first || !second || !label || wordCount(label) < MIN_WORDS_IN_PROSE) return false
  const isSetIn = first.left > label.left - 1 && first.left - label.left < first.fontSize * 3
  return isSetIn && second.left > label.right && distanceBetween(label, first) < TWO_LINES
}

function labelBeside(row: Row, above: Row | undefined, below: Row | undefined): Cell[] {
  if (!above || !below || distanceBetween(above, below) > TWO_LINES) return []
  return Math.max(above.right, below.right) < row.left ? [...above.cells, ...below.cells] : []
}

/** The lines of paragraphs that have other text beside them, which belong to no table's rows. */
function proseInColumns(lines: Line[]): Set<Line> {
  const runs = runsOf(lines, (line, run) => followsInParagraph(run.at(-1) ?? run[0], line))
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
