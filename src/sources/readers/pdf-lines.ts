import type { StructuredTextItem } from 'unpdf'
import { tidy } from '../document.ts'
import { isDivision } from './headings.ts'

/** Text that is set apart from its neighbours on a line, as a table's cells are. */
interface Cell {
  text: string
  left: number
  right: number
}

export interface Line {
  text: string
  cells: Cell[]
  /** Its height above the foot of the page. */
  y: number
  fontSize: number
}

// In font sizes.
const WORD_GAP = 0.15
const CELL_GAP = 1
const SAME_LINE = 0.6

const LETTER_SPACED = /^(?:\p{L} ){3,}\p{L}$/u
const MIN_PAGES_TO_REPEAT = 3

export function linesOf(items: StructuredTextItem[]): Line[] {
  const lines: Line[] = []
  let isAfterSpace = false
  for (const item of items) {
    if (item.str.trim()) addItem(lines, item, isAfterSpace)
    isAfterSpace = item.hasEOL || /\s$/.test(item.str)
  }
  for (const line of lines) {
    for (const cell of line.cells) cell.text = tidy(cell.text)
    line.text = tidy(line.cells.map((cell) => cell.text).join(' '))
  }
  return inReadingOrder(lines.filter((line) => line.text))
}

/** One column is read from the top. For several, the order of drawing is the best guide. */
function inReadingOrder(lines: Line[]): Line[] {
  const sorted = topDown(lines)
  const hasColumns = sorted.some(
    (line, position) => line.y - (sorted[position + 1]?.y ?? -Infinity) < line.fontSize * 0.9,
  )
  return hasColumns ? lines : sorted
}

function topDown(lines: Line[]): Line[] {
  return lines.toSorted((one, other) => other.y - one.y)
}

function addItem(lines: Line[], item: StructuredTextItem, isAfterSpace: boolean): void {
  const text = LETTER_SPACED.test(item.str) ? item.str.replaceAll(' ', '') : item.str
  const cell = { text, left: item.x, right: item.x + item.width }
  const line = lines.at(-1)
  const last = line?.cells.at(-1)
  const fontSize = Math.max(line?.fontSize ?? 0, item.fontSize)
  if (!line || !last || Math.abs(line.y - item.y) > fontSize * SAME_LINE) {
    lines.push({ text: '', cells: [cell], y: item.y, fontSize: item.fontSize })
    return
  }
  const gap = Math.abs(cell.left - last.right) / fontSize
  // A raised footnote number must not become the last digit of a figure.
  const isRaisedDigit =
    item.y - line.y > fontSize * WORD_GAP && /^\d\d/.test(last.text.slice(-1) + text)
  line.fontSize = fontSize
  if (gap >= CELL_GAP) line.cells.push(cell)
  else {
    last.text += (isAfterSpace || gap > WORD_GAP ? ' ' : isRaisedDigit ? '^' : '') + text
    last.right = cell.right
  }
}

/** Drops page numbers, and the headers and footers that most pages repeat. */
export function withoutMargins(pages: Line[][]): Line[][] {
  const edges = pages.map(edgeLinesOf)
  const repeats = new Map<string, number>()
  edges.forEach((lines, page) => {
    for (const key of new Set(lines.flatMap((line) => keysOf(line, page)))) {
      repeats.set(key, (repeats.get(key) ?? 0) + 1)
    }
  })
  const often = Math.max(MIN_PAGES_TO_REPEAT, pages.length / 2)
  const isMargin = (line: Line, page: number) =>
    edges[page]?.includes(line) &&
    (line.text.replace(/^[-– ]+|[-– ]+$/g, '') === String(page + 1) ||
      keysOf(line, page).some((key) => (repeats.get(key) ?? 0) >= often))
  return pages.map((lines, page) => lines.filter((line) => !isMargin(line, page)))
}

function edgeLinesOf(lines: Line[]): Line[] {
  const sorted = topDown(lines)
  // A table's headings also repeat at the top of each page, but its rows need them.
  const head = sorted.slice(0, 1).filter((line) => line.cells.length < 3)
  return [...head, ...sorted.slice(-2)].filter((line) => !isDivision(line.text))
}

/** Two lines share a key if they are the same, or differ by a number that counts the pages. */
function keysOf({ text, y }: Line, page: number): string[] {
  const counted = text.replace(/\d+/, (number) => `#${Number(number) - page}`)
  return [text, counted].map((key) => `${Math.round(y)} ${key}`)
}
