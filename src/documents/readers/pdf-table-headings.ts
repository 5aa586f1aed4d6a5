import { statesMeasure } from '../../report/tables/measure.ts'
import { isPeriod, namesMonth, yearsIn } from '../../report/tables/period.ts'
import { groupsOf } from '../tables/column-headings.ts'
import { type GridRow, gridRow } from '../tables/grid.ts'
import { isUnitLine } from '../tables/unit-notes.ts'
import { type Cell, centreOf, distanceBetween, extentOf, overlapOf } from './pdf-lines.ts'
import { type Column, isOverFigures, nearestTo } from './pdf-table-columns.ts'
import { joinWrapped } from './pdf-table-labels.ts'
import { numbersColumns, type Row } from './pdf-table-rows.ts'

// Which columns each heading stands over. They are read from the bottom up.

/** The positions of the first and the last column. */
type Span = [number, number]

interface Stack extends Column {
  /** The lines of its own heading, from the top. */
  lines: Cell[]
  /** The widest heading that it shares with other columns so far. */
  span?: Span
}

// In font sizes.
const OFF_CENTRE = 0.8
const WRAPPED = 1.4
const SAME_HEIGHT = 0.9

export function headingsOf(
  rows: Row[],
  columns: Column[],
): { tiers: GridRow[]; caption: string[] } {
  const stacks: Stack[] = columns.map((column) => ({ ...column, lines: [] }))
  const ofWords = stacks.filter(({ hasFigures }) => !hasFigures)
  const tiers: GridRow[] = []
  const caption: string[] = []
  for (const row of rows.filter((one) => !numbersColumns(one)).toReversed()) {
    const over = row.cells.filter((cell) => isOverFigures(cell, columns))
    const [only, second] = over
    if (only && !second && isOfTable(only, row === rows[0], stacks)) {
      caption.unshift(only.text)
      over.pop()
    }
    for (const cell of row.cells.filter((one) => !isOverFigures(one, columns)).toReversed()) {
      const stack = ofWords[nearestTo(cell, ofWords)]
      if (stack) stack.lines.unshift(cell)
      else caption.unshift(cell.text)
    }
    const tier = place(over, stacks)
    if (tier.filled.length > 0) tiers.unshift(tier)
  }
  const own = stacks.map(({ lines, hasFigures }) => {
    const texts = hasFigures ? lines.map(({ text }) => text) : phrasesOf(lines)
    const notes = hasFigures ? [] : texts.filter(isUnitLine)
    caption.unshift(...notes)
    return texts.filter((text) => !notes.includes(text)).reduce(joinWrapped, '')
  })
  const all = [...tiers, { ...gridRow(own, 0), spills: [] }]
  return { tiers: all.filter(({ filled }) => filled.length > 0), caption }
}

/** A corner may hold a unit in brackets over several lines, and a heading besides. */
function phrasesOf(lines: Cell[]): string[] {
  const text = lines.map((line) => line.text).reduce(joinWrapped, '')
  return text.split(/(?<=^\([^()]{8,}\)) | (?=\([^()]{8,}\)$)/).filter(Boolean)
}

/** A unit is the whole table's, unless it is plainly a line of one column's heading. */
function isOfTable(cell: Cell, isTop: boolean, stacks: Stack[]): boolean {
  if (!/^\(.*\)$/.test(cell.text) && !isUnitLine(cell.text)) return false
  const figures = stacks.filter(({ hasFigures }) => hasFigures)
  const middle = [0, figures.length - 1] satisfies Span
  if (isCentred(cell, middle, figures, 2)) return true
  return statesMeasure(cell.text) && (isTop || coveredBy(cell, stacks).length > 1)
}

/** Gives a row's headings to their columns, and returns those that span several. */
function place(cells: Cell[], stacks: Stack[]): GridRow {
  const texts = stacks.map(() => '')
  const spills = stacks.map(() => '')
  const choices = groupSpans(cells, stacks) ?? cells.map((cell) => spansFor(cell, stacks))
  let free = 0
  cells.forEach((cell, position) => {
    const next = choices[position + 1]
    const fits = ([first, last]: Span): boolean =>
      first >= free && (!next || next.some(([start]) => start > last))
    const [first, last] = choices[position]?.find(fits) ?? narrowestFor(cell, stacks)
    free = last + 1
    const stack = stacks[first]
    if (stack && first === last && !stack.span) {
      const beside = stack.lines.filter(({ y }) => cell.y - y < cell.fontSize / 2).length
      stack.lines.splice(beside, 0, cell)
      return
    }
    texts[first] = joinWrapped(texts[first] ?? '', cell.text)
    spills.fill(cell.text, first + 1, last + 1)
    // What is said of all the columns may stand below what is said of some.
    if (stacks.every(({ hasFigures }, at) => !hasFigures || (at >= first && at <= last))) return
    for (const one of stacks.slice(first, last + 1)) one.span = [first, last]
  })
  return { ...gridRow(texts, 0), spills }
}

/** Headings that come round again, as in "2024 2023 2024 2023", show the spans above them. */
function groupSpans(cells: Cell[], stacks: Stack[]): Span[][] | undefined {
  const headings = stacks.map(({ lines }) => lines.map(({ text }) => text).join(' '))
  const headed = stacks.flatMap(({ hasFigures }, at) => (hasFigures && headings[at] ? [at] : []))
  const groups = groupsOf(headed, headings)
  const [first, ...others] = groups.map((group) => group.map((at) => headings[at]).join())
  if (!others[0] || others.some((one) => one !== first)) return undefined
  const spans = cells.flatMap((cell): Span[] => {
    const [start, end] = narrowestFor(cell, stacks)
    const group = groups.find((one) => one.includes(start) && one.includes(end))
    return group && !isOwnLine(cell, stacks) ? [[group[0] ?? 0, group.at(-1) ?? 0]] : []
  })
  const isOneEach =
    spans.length === cells.length && new Set(spans.map(String)).size === spans.length
  return isOneEach && spans.length === groups.length ? spans.map((span) => [span]) : undefined
}

/** The spans that a heading is centred over, the widest first. */
function spansFor(cell: Cell, stacks: Stack[]): Span[] {
  const narrowest = narrowestFor(cell, stacks)
  if (isOwnLine(cell, stacks)) return [narrowest]
  const isFree = (stack: Stack | undefined): boolean =>
    !!stack?.hasFigures && stack.lines.every((line) => distanceBetween(cell, line) > SAME_HEIGHT)
  let [least, most] = narrowest
  while (isFree(stacks[least - 1])) least -= 1
  while (isFree(stacks[most + 1])) most += 1
  const spans: Span[] = []
  for (let first = least; first <= narrowest[0]; first++) {
    for (let last = narrowest[1]; last <= most; last++) {
      const [start = first] = stacks[first]?.span ?? []
      const [, end = last] = stacks[last]?.span ?? []
      if (start === first && end === last && isCentred(cell, [first, last], stacks, OFF_CENTRE))
        spans.push([first, last])
    }
  }
  return [...spans.sort((one, other) => other[1] - other[0] - (one[1] - one[0])), narrowest]
}

function narrowestFor(cell: Cell, stacks: Stack[]): Span {
  const covered = coveredBy(cell, stacks)
  const nearest = nearestTo(cell, stacks)
  return [covered[0] ?? nearest, covered.at(-1) ?? nearest]
}

function coveredBy(cell: Cell, stacks: Stack[]): number[] {
  return stacks.flatMap((stack, at) =>
    stack.hasFigures && overlapOf(cell, extentOf([stack, ...stack.lines])) > cell.fontSize / 2
      ? [at]
      : [],
  )
}

/** Whether it heads one column alone. Over the middle one of three, it could head them all. */
function isOwnLine(cell: Cell, stacks: Stack[]): boolean {
  const [first, last] = narrowestFor(cell, stacks)
  const stack = stacks[first]
  if (!stack || first !== last || stack.span) return false
  const [below] = stack.lines
  const endsWithIt = Math.abs(cell.right - stack.right) < cell.fontSize * OFF_CENTRE
  if (!below) return endsWithIt || isCentred(cell, [first, last], stacks, OFF_CENTRE)
  const isDate = yearsIn(cell.text).length > 0 || namesMonth(cell.text)
  if (/\b(?:ended|ending)$/i.test(cell.text)) return false
  const isOverYears = stack.lines.length === 1 && isPeriod(below.text)
  if (isOverYears || (isDate && stack.lines.every(({ text }) => !yearsIn(text)[0]))) return false
  const narrower = Math.min(cell.right - cell.left, below.right - below.left)
  const isAligned = overlapOf(cell, below) > narrower * 0.8
  return isAligned && distanceBetween(cell, below) < WRAPPED
}

/** The columns begin somewhere between their room and their text. */
function isCentred(cell: Cell, [first, last]: Span, stacks: Stack[], tolerance: number): boolean {
  const spanned = stacks.slice(first, last + 1)
  const { left, right } = extentOf(spanned.flatMap((stack) => [stack, ...stack.lines]))
  const start = Math.min(spanned[0]?.start ?? left, left)
  const slack = cell.fontSize * tolerance
  return centreOf(cell) > (start + right) / 2 - slack && centreOf(cell) < (left + right) / 2 + slack
}
