import { yearsIn } from '../../report/tables/period.ts'
import type { TableBlock } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { isUnitLine } from '../tables/unit-notes.ts'
import {
  type Cell,
  centreOf,
  distanceBetween,
  type Extent,
  extentOf,
  type Line,
  lineOf,
  overlapOf,
  wordCount,
} from './pdf-lines.ts'
import {
  type Column,
  columnsOf,
  figureAreaOf,
  isOverFigures,
  withEmptyColumns,
  withFigures,
} from './pdf-table-columns.ts'
import { headingsOf } from './pdf-table-headings.ts'
import { gridOf, groupLines, joinWrapped } from './pdf-table-labels.ts'
import { isAmount, isValue, numbersColumns, type Row, rowsOf } from './pdf-table-rows.ts'

// Finds a page's tables from their figures: first the body, then the headings and the caption above it.

export interface PlacedTable {
  blocks: TableBlock[]
  /** The page's cells that it is made of. */
  cells: Cell[]
  /** Of its top line. */
  y: number
}

/** From its first row of figures to its last, by their positions among the page's rows. */
interface Body {
  first: number
  last: number
  columns: Column[]
}

// In font sizes.
const MAX_ROW_DISTANCE = 4.5
const MAX_TIER_DISTANCE = 2.6
const MAX_LINE_DISTANCE = 2

const MAX_LINES_BETWEEN_ROWS = 8
const MAX_HEADING_LINES = 16
const MAX_CAPTION_LINES = 8
const MAX_WORDS_IN_A_HEADING = 14
/** More is a chart or a map, and would take long. */
const MAX_COLUMNS = 60
/** Rows enough to tell where the columns of words are. */
const SAMPLE_ROWS = 40
const CAPTION_WORD = /^(?:tabel|table|lampiran|appendix|exhibit)$/i

/** `runsOn` tells that the page before ended with a table. */
export function tablesOn(lines: Line[], runsOn: boolean): PlacedTable[] {
  const rows = rowsOf(lines)
  const page = extentOf(rows)
  const bodies = bodiesIn(rows)
  let free = 0
  return bodies.flatMap(({ first, last, columns }, position): PlacedTable[] => {
    const above = rows.slice(free, first)
    const below = rows.slice(last + 1, bodies[position + 1]?.first)
    const labels = labelLinesIn(above.toReversed(), rows[first], columns).reverse()
    const higher = above.slice(0, above.length - labels.length)
    const heading = headingLinesIn(higher, labels[0] ?? rows[first], columns, page)
    const gutter = gutterIn(columns, heading, rows.slice(first, last + 1))
    if (gutter !== undefined) {
      const both = rows.slice(free, last + 1)
      free = last + 1
      return sidesOf(both, gutter).flatMap((side) => tablesOn(side, false))
    }
    const inner = rows.slice(first, last + 1).map((row) => asInBody(row, columns))
    const groups = groupLines(
      [...labels, ...inner, ...labelLinesIn(below, rows[last], columns)],
      columns,
    )
    // With no headings above them, lines before the first row are more likely its title than sections.
    const opensPage = runsOn && labels.length === first
    const start = heading.length > 0 || opensPage ? 0 : groups.findIndex(hasFigures)
    const body = groups.slice(start, groups.findLastIndex(hasFigures) + 1)
    const own = [...heading, ...body.flat()]
    const outside = higher.length - heading.length + groups.slice(0, start).flat().length
    const title = captionIn(above.slice(0, outside), own[0])
    free += outside + own.length
    const used = [...title.rows, ...own]
    const cells = used.flatMap((row) => row.cells.flatMap(({ parts }) => parts))
    const blocks = blocksOf(title.caption, heading, body, columns)
    return blocks.length > 0 ? [{ blocks, cells, y: used[0]?.y ?? 0 }] : []
  })
}

/**
 * Where a second table starts beside the first: it has a heading that the first has too, and a name of its own for
 * each row. A column of words within one table, such as "Location", repeats itself or skips the total.
 */
function gutterIn(columns: Column[], heading: Row[], body: Row[]): number | undefined {
  const worded = columns.filter(({ hasFigures }) => !hasFigures)
  const [stub, names] = worded
  const before = names && columns[columns.indexOf(names) - 1]
  const isPair = worded.length === 2 && stub === columns[0] && names !== columns.at(-1)
  if (!isPair || !names || !before?.hasFigures) return undefined
  const gutter = (before.right + names.left) / 2
  const textsIn = (row: Row | undefined, isLeft: boolean): string[] =>
    (row?.cells ?? []).filter((cell) => centreOf(cell) < gutter === isLeft).map(({ text }) => text)
  const [left, right] = [textsIn(heading.at(-1), true), textsIn(heading.at(-1), false)]
  const labels = body.flatMap((row) => textsIn(row, false).slice(0, 1))
  const areOwn = new Set(labels.filter((text) => /\p{L}/u.test(text))).size === labels.length
  return areOwn && labels.length > 1 && right.slice(1).some((text) => left.includes(text))
    ? gutter
    : undefined
}

function sidesOf(rows: Row[], gutter: number): Line[][] {
  return [true, false].map((isLeft) =>
    rows.flatMap(({ beside, cells }) => {
      const own = [...beside, ...cells.flatMap(({ parts }) => parts)].filter(
        (cell) => centreOf(cell) < gutter === isLeft,
      )
      return own.length > 0 ? lineOf(own) : []
    }),
  )
}

function blocksOf(title: string[], heading: Row[], body: Row[][], filled: Column[]): TableBlock[] {
  const lowest = heading.findLast(({ cells }) => cells.length > 2 && !numbersColumns({ cells }))
  const columns = withEmptyColumns(filled, lowest?.cells ?? [])
  const { tiers, caption } = headingsOf(heading, columns)
  const units = leadingUnits(body)
  return tableBlocks([...tiers, ...gridOf(body.slice(units.length), columns)], {
    headingRows: tiers.length,
    isExact: true,
    caption: [...title, ...caption, ...units],
  })
}

/** Between rows of figures, one figure in its column is enough to make a row. */
function asInBody(row: Row, columns: Column[]): Row {
  const isFilled =
    row.hasFigures ||
    (row.cells.length > 1 &&
      row.cells.some(
        (cell) => isOverFigures(cell, columns) && cell.left > figureAreaOf(columns).left,
      ))
  return { ...row, hasFigures: isFilled }
}

function hasFigures(group: Row[]): boolean {
  return group.some((line) => line.hasFigures)
}

/** A unit may stand below the headings, where a section would. */
function leadingUnits(body: Row[][]): string[] {
  const texts = body.map((group) =>
    hasFigures(group) ? '' : group.map(({ text }) => text).join(' '),
  )
  const end = texts.findIndex((text) => !/^\(.*\)$/.test(text) && !isUnitLine(text))
  return texts.slice(0, Math.max(end, 0))
}

function bodiesIn(rows: Row[]): Body[] {
  const runs: { first: number; last: number; figures: Row[]; extents: Extent[] }[] = []
  rows.forEach((row, position) => {
    if (!row.hasFigures || row.cells.length > MAX_COLUMNS) return
    const run = runs.at(-1)
    const extents = run && withFigures(run.extents, row)
    if (run && extents && extents.length <= MAX_COLUMNS) {
      const lines = rows.slice(run.last, position + 1)
      const columns = () => columnsOf([...run.figures.slice(-SAMPLE_ROWS), row], extents)
      if (areClose(lines) && (lines.length === 2 || standInBody(lines.slice(1, -1), columns()))) {
        run.figures.push(row)
        Object.assign(run, { last: position, extents })
        return
      }
    }
    runs.push({
      first: position,
      last: position,
      figures: [row],
      extents: withFigures([], row) ?? [],
    })
  })
  return runs
    .filter(({ extents, figures }) => extents.length > 0 && !figures.every(leadsToPage))
    .map(({ first, last, figures, extents }) => ({
      first,
      last,
      columns: columnsOf(figures, extents),
    }))
}

/** As a line of a table of contents does. */
function leadsToPage({ cells }: Row): boolean {
  const last = cells.at(-1)
  return last?.isLed
    ? /^\d{1,3}$/.test(last.text)
    : cells.some(({ text }) => CAPTION_WORD.test(text))
}

function areClose(lines: Row[]): boolean {
  return (
    lines.length <= MAX_LINES_BETWEEN_ROWS + 2 &&
    lines.every((line, at) => distanceBetween(lines[at - 1] ?? line, line) <= MAX_ROW_DISTANCE)
  )
}

/** Whether lines between two rows of figures are labels and sections, and not prose or new headings. */
function standInBody(lines: Row[], columns: Column[]): boolean {
  const long = lines.filter(
    (line) => reachesFigures(line, columns) || isCentredSection(line, columns),
  )
  if (long.length > 1 || long.some(({ text }) => text.endsWith('.'))) return false
  return lines.every((line) => long.includes(line) || !mayHead(line, columns))
}

/** Whether text that starts among the labels runs on over the figures. */
function reachesFigures({ cells: [first] }: Row, columns: Column[]): boolean {
  const [stub] = columns
  const figures = columns.find(({ hasFigures }) => hasFigures)
  if (!first || !figures || !stub) return false
  const startsLeft =
    first.left < Math.min(stub.left + first.fontSize * 4, figures.start - first.fontSize)
  return startsLeft && first.right > figures.left + first.fontSize
}

/** As "LIABILITIES AND EQUITY" may be, in the middle of a balance sheet. */
function isCentredSection(line: Row, columns: Column[]): boolean {
  const isCentred = Math.abs(centreOf(line) - centreOf(extentOf(columns))) < line.fontSize * 2
  return line.cells.length === 1 && isCentred && yearsIn(line.text).length === 0
}

/** A row such as "Trademarks | Indefinite" has no figures, and heads nothing. */
function mayHead(line: Row, columns: Column[]): boolean {
  const over = line.cells.filter((cell) => isOverFigures(cell, columns))
  if (over.length === 0) return false
  const isLabelled = over.length < line.cells.length
  const dated = over.filter(({ text }) => yearsIn(text).length > 0)
  if (!isLabelled) return dated.length > 0 || !over.every(isValue) || numbersColumns(line)
  if (dated.length > 0) return over.length > 1 || columns.length <= 2
  const count = columns.filter(({ hasFigures }) => hasFigures).length
  const isVaried = new Set(over.map(({ text }) => text)).size > 1 || count === 1
  return numbersColumns(line) || (!over.every(isValue) && isVaried && over.length > count / 2)
}

/** The lines next to a body, going away from it, that have nothing over its figures. */
function labelLinesIn(lines: Row[], from: Row | undefined, columns: Column[]): Row[] {
  const near = lines.slice(0, MAX_LINES_BETWEEN_ROWS)
  const end = near.findIndex((line, at) => {
    const distance = Math.abs(distanceBetween(near[at - 1] ?? from ?? line, line))
    const isLong = reachesFigures(line, columns)
    const isSection = isLong && at === 0 && !line.text.endsWith('.') && line.cells.length === 1
    if (distance > MAX_ROW_DISTANCE) return true
    return !isSection && (isLong || line.cells.some((cell) => isOverFigures(cell, columns)))
  })
  return end < 0 ? near : near.slice(0, end)
}

/** The last of these lines, as far up as they stand over the figures and are no title or prose. */
function headingLinesIn(
  lines: Row[],
  body: Row | undefined,
  columns: Column[],
  page: Extent,
): Row[] {
  const found: Row[] = []
  let count = 0
  for (const line of lines.slice(-MAX_HEADING_LINES).reverse()) {
    const below = found.at(-1)
    const distance = distanceBetween(line, below ?? body ?? line)
    const isOver = line.cells.some((cell) => isOverFigures(cell, columns))
    const isClose = isOver || !below || numbersColumns(below) || distance < MAX_LINE_DISTANCE
    if (!isClose || distance > (below ? MAX_TIER_DISTANCE : MAX_ROW_DISTANCE)) break
    if (isTitle(line, columns, page, !below) || isOtherText(line, columns)) break
    found.push(line)
    // A corner of two lines reaches above a heading of one.
    if (isOver || (count === found.length - 1 && distance < 1)) count = found.length
  }
  return found.slice(0, count).reverse()
}

/** A title is centred on the page or the table, and a heading on its figures. */
function isTitle(line: Row, columns: Column[], page: Extent, isLowest: boolean): boolean {
  const area = figureAreaOf(columns)
  const isCentredOn = (extent: Extent): boolean =>
    Math.abs(centreOf(line) - centreOf(extent)) < line.fontSize
  if (line.cells.length > 1 || isCentredOn(area) || (isLowest && line.left >= area.left))
    return false
  return isCentredOn(page) || isCentredOn(extentOf(columns))
}

/** Prose, a caption, the scale of a chart, or what stands to one side of the table. */
function isOtherText(line: Row, columns: Column[]): boolean {
  const { cells, fontSize } = line
  const isProse = (cell: Cell): boolean =>
    wordCount(cell) >
    (/[.:]$/.test(cell.text) ? MAX_WORDS_IN_A_HEADING / 2 : MAX_WORDS_IN_A_HEADING)
  const reachesIn = (cell: Cell): boolean =>
    isOverFigures(cell, columns) && cell.left < figureAreaOf(columns).left - fontSize * 4
  return (
    // A corner may be long, if it ends in its unit.
    cells.some((cell) => (isProse(cell) && !cell.text.endsWith(')')) || reachesIn(cell)) ||
    reachesFigures(line, columns) ||
    CAPTION_WORD.test(cells[0]?.text ?? '') ||
    /^\d+\.\d+\W?$/.test(cells[0]?.text ?? '') ||
    (cells.every(isAmount) && !numbersColumns(line)) ||
    overlapOf(line, extentOf(columns)) < -fontSize * 2
  )
}

/** A caption set in columns: "Tabel" above "Table", then its number, then its title in each language. */
function captionIn(lines: Row[], top: Row | undefined): { rows: Row[]; caption: string[] } {
  const near = lines.slice(-MAX_CAPTION_LINES)
  const start = near.findLastIndex(
    (line, at) => distanceBetween(near[at - 1] ?? line, line) > MAX_LINE_DISTANCE,
  )
  const rows = near.slice(Math.max(start, 0))
  const cells = rows.flatMap((row) => row.cells)
  const words = cells.filter(({ text }) => CAPTION_WORD.test(text))
  const number = cells.find(({ text }) => /^[\dA-Z][\d.]*$/.test(text))
  const [word, last] = [words[0], rows.at(-1)]
  const isNear = last && top && distanceBetween(last, top) < MAX_ROW_DISTANCE * 1.5
  const rest = cells.filter((cell) => cell !== number && !words.includes(cell))
  if (!word || !number || !isNear || rest.some(({ left }) => left < number.right))
    return { rows: [], caption: [] }
  const caption = [`${word.text} ${number.text}`]
  rest.forEach((cell, at) => {
    const font = rest[at - 1]?.font
    if (font && cell.font && cell.font !== font) caption.push(cell.text)
    else caption.push(joinWrapped(caption.pop() ?? '', cell.text))
  })
  return { rows, caption }
}

/** The lines without the cells that tables took. */
export function linesOutside(lines: Line[], tables: PlacedTable[]): (Line | PlacedTable)[] {
  const owners = new Map(
    tables.flatMap((table) => table.cells.map((cell) => [cell, table] as const)),
  )
  const parts = lines.flatMap((line): (Line | PlacedTable)[] => {
    const rest = line.cells.filter((cell) => !owners.has(cell))
    if (rest.length === line.cells.length) return [line]
    const own = line.cells.flatMap((cell) => owners.get(cell) ?? [])
    return rest.length > 0 ? [lineOf(rest), ...own] : own
  })
  return [...new Set(parts)]
}
