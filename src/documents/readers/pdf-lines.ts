import { type TextItem, tidy } from '../document.ts'

export interface Extent {
  left: number
  right: number
}

/** Text that is set apart from its neighbours on a line, as a table's cells are. */
export interface Cell extends Extent {
  text: string
  y: number
  fontSize: number
  /** Left out if its words are in several. */
  font?: string
  /** A row of dots leads to it. */
  isLed?: boolean
}

export interface Line extends Cell {
  cells: Cell[]
  isTurned?: boolean
}

// In font sizes.
const WORD_GAP = 0.15
const FIGURE_GAP = 0.45
const HEADING_GAP = 0.65
const CELL_GAP = 1
const SAME_LINE = 0.6
const OVERPRINT = 0.1
export const LETTER_WIDTH = 0.5

const MAX_ITEMS_ON_A_LINE = 200
const LETTER_SPACED = /^(?:\p{L} ){3,}\p{L}$/u
const LEADER = /(?:[.·…] ?){4,}/
const DOTS = '....'
const FIGURE = /(?:\p{Sc} ?)?\(?[-−]?\d[\d.,]*(?: ?\))?(?: ?%)?|[–—]|\p{Sc}/gu
const GROUPED_BY_SPACES = /^\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*$/

/** The lines of a page, in the order in which they are drawn. */
export function linesOf(items: TextItem[]): Line[] {
  const lines: { cells: Cell[]; isTurned?: boolean }[] = []
  let isAfterSpace = false
  let isLed = false
  for (const item of withoutCopies(items).flatMap(partsOf)) {
    if (item.str === DOTS) isLed = true
    else if (item.str.trim()) {
      const cell = cellOf(item, isLed)
      isLed = false
      const line = lines.at(-1)
      if (line && line.isTurned === item.isTurned && isOnLine(line.cells, cell))
        addCell(line.cells, cell, isAfterSpace)
      else lines.push({ cells: [cell], isTurned: item.isTurned })
    }
    isAfterSpace = Boolean(item.hasEOL) || /\s$/.test(item.str)
  }
  return lines.flatMap(({ cells, isTurned }) => {
    for (const cell of cells) cell.text = tidy(cell.text)
    const kept = cells.filter(({ text }) => text)
    return kept.length > 0 ? [Object.assign(lineOf(kept), { isTurned })] : []
  })
}

export function lineOf(cells: Cell[]): Line {
  const sorted = cells.toSorted((one, other) => one.left - other.left)
  const largest = sorted.reduce((one, other) => (other.fontSize > one.fontSize ? other : one))
  const [font, otherFont] = new Set(sorted.map((cell) => cell.font))
  // Scripts that run from the right are drawn in the order in which they are read.
  const read =
    cells.length > 1 && cells.some(({ text }) => /[\p{sc=Arab}\p{sc=Hebr}]/u.test(text))
      ? cells
      : sorted
  const { left, right } = extentOf(sorted)
  return {
    left,
    right,
    text: read.map(({ text }) => text).join(' '),
    cells: sorted,
    y: largest.y,
    fontSize: largest.fontSize,
    font: otherFont ? undefined : font,
  }
}

export function topDown<Placed extends { y: number }>(lines: Placed[]): Placed[] {
  return lines.toSorted((one, other) => other.y - one.y)
}

/** In font sizes. */
export function distanceBetween(above: Cell, below: Cell): number {
  return (above.y - below.y) / below.fontSize
}

export function extentOf(parts: Extent[]): Extent {
  return {
    left: parts.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: parts.reduce((most, { right }) => Math.max(most, right), -Infinity),
  }
}

/** Negative for the gap between two that are apart. */
export function overlapOf(one: Extent, other: Extent): number {
  return Math.min(one.right, other.right) - Math.max(one.left, other.left)
}

export function centreOf({ left, right }: Extent): number {
  return (left + right) / 2
}

export function wordCount({ text }: Pick<Cell, 'text'>): number {
  return text.split(' ').length
}

/** The size that most letters have. */
export function usualSizeOf(lines: Line[]): number {
  return commonest(lines, ({ fontSize }) => Math.round(fontSize * 2) / 2) ?? 0
}

/** Counted by letters. */
export function commonest<Key>(lines: Cell[], keyOf: (line: Cell) => Key): Key | undefined {
  const counts = new Map<Key, number>()
  for (const line of lines)
    counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + line.text.length)
  return [...counts].sort((one, other) => other[1] - one[1])[0]?.[0]
}

/** Bold type and shadows are often the same text drawn again, a hair to the side. */
function withoutCopies(items: TextItem[]): TextItem[] {
  const drawn = new Map<number, TextItem[]>()
  return items.filter((item) => {
    if (!item.str.trim()) return true
    const row = Math.round(item.y)
    const isCopy = [row - 1, row, row + 1].some((near) =>
      drawn
        .get(near)
        ?.slice(-MAX_ITEMS_ON_A_LINE)
        .some(({ x, str }) => Math.abs(x - item.x) < item.fontSize * OVERPRINT && str === item.str),
    )
    if (!isCopy && !drawn.get(row)?.push(item)) drawn.set(row, [item])
    return !isCopy
  })
}

/** PDF.js gives as one item a label with its dot leader, and figures that stand close together. */
function partsOf(item: TextItem): TextItem[] {
  const { str, x, width, fontSize } = item
  const leader = LEADER.exec(str)
  if (leader) {
    const [label, rest] = [str.slice(0, leader.index), str.slice(leader.index + leader[0].length)]
    const widthOf = ({ length }: string): number =>
      Math.min(length * fontSize * LETTER_WIDTH, (width * length * 1.5) / str.length)
    const after = { ...item, str: rest, x: x + width - widthOf(rest), width: widthOf(rest) }
    // A second leader in one item stays as it is written.
    return [{ ...item, str: label, width: widthOf(label) }, { ...item, str: DOTS }, after]
  }
  const isOfFigures = str.includes(' ') && !/\p{L}/u.test(str) && !str.replace(FIGURE, '').trim()
  if (!isOfFigures || GROUPED_BY_SPACES.test(str) || !/\d[.,]\d.* .*\d[.,]\d|\S \p{Sc}/u.test(str))
    return [item]
  if (/^\S+ [–—] \S+$/.test(str)) return [item]
  const step = width / str.length
  return [...str.matchAll(FIGURE)].map(({ 0: text, index }) => ({
    ...item,
    str: text,
    x: x + index * step,
    width: (text.length + 1) * step - fontSize * CELL_GAP * 0.75,
    hasEOL: true,
  }))
}

function cellOf({ str, x, y, width, fontSize, font }: TextItem, isLed: boolean): Cell {
  const text = LETTER_SPACED.test(str) ? str.replaceAll(' ', '') : str
  return { text, left: x, right: x + width, y, fontSize, font, isLed }
}

function isOnLine(cells: Cell[], cell: Cell): boolean {
  const [first = cell, last = cell] = [cells[0], cells.at(-1)]
  const [small = 0, large = 0] = [last.fontSize, cell.fontSize].sort((one, other) => one - other)
  const isStamp = large > small * 2 && Math.abs(cell.left - last.right) > small
  const size = Math.max(first.fontSize, large)
  return !isStamp && Math.abs(first.y - cell.y) <= size * SAME_LINE
}

function addCell(cells: Cell[], cell: Cell, isAfterSpace: boolean): void {
  const last = cells.at(-1) ?? cell
  const size = Math.max(last.fontSize, cell.fontSize)
  const gap = (cell.left - last.right) / size
  const again = gap < -OVERPRINT ? overprinted(last, cell) : 0
  if (
    !again &&
    Math.abs(gap) >= FIGURE_GAP &&
    Math.abs(gap) >= gapBetweenCells(last.text, cell.text)
  ) {
    cells.push(cell)
    return
  }
  // A raised footnote number must not become the last digit of a figure.
  const isRaisedDigit =
    cell.y - last.y > size * WORD_GAP && /^\d\d/.test(last.text.slice(-1) + cell.text)
  const isApart = !again && (isAfterSpace || cell.isLed || Math.abs(gap) > WORD_GAP)
  if (cell.font !== last.font && /\p{L}{2}/u.test(cell.text))
    last.font = /\p{L}/u.test(last.text) ? undefined : cell.font
  if (cell.fontSize > last.fontSize) Object.assign(last, { y: cell.y, fontSize: size })
  last.text += (isApart ? ' ' : isRaisedDigit ? '^' : '') + cell.text.slice(again)
  last.right = cell.right
}

/** Justified prose has wide spaces too, so it takes less to part two figures or two headings. */
function gapBetweenCells(before: string, after: string): number {
  if (before.length > 30 || /^\p{Ll}/u.test(after)) return CELL_GAP
  const areFigures = /^\P{L}*[\d)%–—]$/u.test(before) && /^\P{L}*[\d\p{Sc}–—]\P{L}*$/u.test(after)
  if (areFigures && !GROUPED_BY_SPACES.test(`${before} ${after}`)) return FIGURE_GAP
  return before.split(' ').length <= 3 ? HEADING_GAP : CELL_GAP
}

/** How many of its first letters are drawn over the same ones at the end of the text before. */
function overprinted(last: Cell, { text, left, right, fontSize }: Cell): number {
  const step = (right - left) / text.length
  const expected = Math.min(Math.round((last.right - left) / step), text.length)
  const fits = (count: number): boolean =>
    count > 0 &&
    count <= text.length &&
    last.text.endsWith(text.slice(0, count)) &&
    Math.abs(count * step - (last.right - left)) < fontSize * LETTER_WIDTH
  return [expected, expected + 1, expected - 1].find(fits) ?? 0
}
