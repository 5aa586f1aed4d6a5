import { clip, unique } from '../../lib/text.ts'
import { isFigure } from '../../report/tables/figure.ts'
import { bracketsIn, statesMeasure } from '../../report/tables/measure.ts'
import { isPeriod } from '../../report/tables/period.ts'
import { type Block, MAX_HEADING_CHARACTERS } from '../document.ts'
import { MAX_TITLE_CHARACTERS } from './captions.ts'
import { tableBlocks, withoutRules } from './from-grid.ts'
import {
  type GridRow,
  hasOneCell,
  holdsFigures,
  isGapBetween,
  isWord,
  lineOf,
  SAMPLE_ROWS,
  sampleOf,
  textsOf,
} from './grid.ts'
import { hasOnlyLabels, isClearlyHeadings, labelsFigures } from './headings.ts'
import { isTotal } from './sections.ts'
import { dividingColumnOf, sliced } from './side-by-side.ts'
import { isUnitLine } from './unit-notes.ts'

const NOTE = /^(?:[*†]|\d\)|(?:sumber|sources?|catatan|notes?|keterangan|ket|nb)\b.{0,12}:)/i
const WHOLE_TOTAL = /^(grand )?(?:total|jumlah):?$/i
const MAX_PREAMBLE_ROWS = 20
const MAX_CORNER_WORDS = 3

/** The part of a sheet that one table takes up. */
interface Area {
  above: GridRow[]
  /** From its headings to its last row. */
  rows: GridRow[]
  notes: GridRow[]
}

/** A sheet or a CSV file: each table with its title and its notes. */
export function sheetBlocks(grid: GridRow[], delimiter?: string): Block[] {
  return areasOf(withoutRules(grid)).flatMap(({ above, rows, notes }): Block[] => {
    const [first] = above
    // An empty heading keeps a table from taking the title of the one before, and a file from
    // being named after a later table or a line such as "Exported: 2024".
    const blank: Block[] = first && !isDetail(first) ? [] : [{ kind: 'heading', text: '' }]
    const lines = unique(above.map(lineOf))
    return [
      ...blank,
      ...titleBlocks(lines),
      ...tableBlocks(withAggregatesMarked(rows), { delimiter, expectHeadings: true, above: lines }),
      ...notes.map((row): Block => ({ kind: 'item', text: lineOf(row) })),
    ]
  })
}

/** A formula over the rows of another table makes no total of this one. */
function withAggregatesMarked(rows: GridRow[]): GridRow[] {
  const [first, last] = [rows[0]?.number ?? 0, rows.at(-1)?.number ?? 0]
  return rows.map((row) => {
    const summed = row.number + (row.reach ?? 0)
    const isOwn = row.reach && summed >= first && summed <= last
    return isOwn ? { ...row, marks: { ...row.marks, isAggregate: true } } : row
  })
}

/** Lines too long to repeat are given once, and the first of them stands for all. */
function titleBlocks(lines: string[]): Block[] {
  const fits = lines.every((line) => line.length < MAX_HEADING_CHARACTERS)
  if (fits && lines.join('\n').length < MAX_TITLE_CHARACTERS) {
    return lines.map((text) => ({ kind: 'heading', text }))
  }
  const [first = ''] = lines
  const units = lines.map(bracketsIn).findLast((note) => note.length <= 120 && statesMeasure(note))
  const titles = [clip(first, MAX_HEADING_CHARACTERS - 2), ...(units ? [units] : [])]
  return [
    ...lines.map((text): Block => ({ kind: 'paragraph', text })),
    ...titles.map((text): Block => ({ kind: 'heading', text })),
  ]
}

/** Finds the tables on a sheet, below and beside each other. */
function areasOf(rows: GridRow[]): Area[] {
  return bandsOf(rows).flatMap((band) => {
    const table = areaOf(band)
    const column = dividingColumnOf(table.rows)
    if (column === undefined) return [table]
    const right = sliced(band, column)
    return [
      ...areasOf(sliced(band, 0, column)),
      ...areasOf([...titlesOver(right, table), ...right]),
    ]
  })
}

/** Lines above both of two tables, which stand in the columns of the left one. */
function titlesOver([top]: GridRow[], { above }: Area): GridRow[] {
  return above.filter((row) => hasOneCell(row) && row.number < (top?.number ?? 0))
}

/** Cuts a sheet across into bands, each of which starts a table and ends with its notes. */
function bandsOf(rows: GridRow[]): GridRow[][] {
  const bands: GridRow[][] = []
  let start = 0
  let table: GridRow[] = []
  let lastWide = -1
  rows.forEach((row, position) => {
    if (hasOneCell(row)) return
    const isApart = position - lastWide > 1 || isGapBetween(rows[position - 1], row)
    if (isApart && startsTable(rows, position, table)) {
      const between = rows.slice(lastWide + 1, position)
      const end = lastWide + 1 + between.findLastIndex(isNote) + 1
      bands.push(rows.slice(start, end))
      start = end
      table = []
    }
    table.push(row)
    lastWide = position
  })
  return [...bands, rows.slice(start)]
}

/** Empty rows also stand inside tables, so what follows them must look like new headings. */
function startsTable(rows: GridRow[], position: number, table: GridRow[]): boolean {
  const [row, above, headings] = [rows[position], rows[position - 1], table[0]]
  if (!row || !above || !headings || table.length < 2 || !hasOnlyLabels(row)) return false
  const below = sampleOf(rows, position + 1).slice(0, 3)
  if (below.length === 0 || table.slice(-3).every(isDetail)) return false
  if (row.isBold && !below[0]?.isBold) return true
  const mayContinue = !hasOneCell(above) && !isNote(above) && hasSameColumns([row, ...below], table)
  if (labelsFigures(row, below))
    return !mayContinue || isClearlyHeadings(row, table, below) || headsAnew(row, table, below)
  const isWider =
    row.filled.length > Math.max(...table.slice(0, 3).map((each) => each.filled.length))
  const hasPeriod = [row, headings].every((each) => textsOf(each).slice(1).some(isPeriod))
  const isTitled = hasOneCell(above) && isGapBetween(rows[position - 2], above)
  return isTitled && (isWider || hasPeriod || textsOf(row)[0] === textsOf(headings)[0])
}

/** Capitalised words between rows of figures, after a table that has no empty rows of its own. */
function headsAnew(row: GridRow, table: GridRow[], below: GridRow[]): boolean {
  const others = [...table.slice(1).slice(-SAMPLE_ROWS), ...below]
  const over = row.filled.filter((column) => holdsFigures(below, column))
  return (
    table.length > 2 &&
    below.length > 1 &&
    textsOf(row).every((text) => isWord(text) && /^\P{Ll}/u.test(text)) &&
    over.every((column) => !others.some(({ cells }) => isWord(cells[column]))) &&
    new Set(over.map((column) => row.cells[column])).size === over.length &&
    !hasSpacers(table)
  )
}

/** An empty row below the headings or above the last row is no spacer. */
function hasSpacers(table: GridRow[]): boolean {
  return table.slice(1, -1).some((row, at, body) => isGapBetween(body[at - 1], row))
}

function hasSameColumns(block: GridRow[], table: GridRow[]): boolean {
  const columnsOf = (rows: GridRow[]): number[] => rows.flatMap(({ filled }) => filled)
  const [own, others] = [columnsOf(block), columnsOf(sampleOf(table))]
  return Math.min(...own) === Math.min(...others) && Math.max(...own) === Math.max(...others)
}

function areaOf(band: GridRow[]): Area {
  const start = startOf(band)
  let end = band.findLastIndex((row) => !hasOneCell(row) && !isNote(row)) + 1
  if (start < 0 || end <= start) return oneColumnAreaOf(band)
  while (isSparseRow(band[end], band[end - 1])) end += 1
  end = endAtTotal(band, start, end)
  const top = topOf(band, start)
  return { above: band.slice(0, top), rows: band.slice(top, end), notes: band.slice(end) }
}

/** A few names with a value each, set apart below a table's last total, are notes such as "Exchange rate | 15500". */
function endAtTotal(band: GridRow[], start: number, end: number): number {
  const from = Math.max(start, end - MAX_PREAMBLE_ROWS)
  const labelOf = (row: GridRow): string => textsOf(row)[0] ?? ''
  const last = band
    .slice(from, end)
    .findLastIndex((row) => isTotal(labelOf(row)) || WHOLE_TOTAL.test(labelOf(row)))
  const cut = from + last + 1
  const [total, rest] = [band[cut - 1], band.slice(cut, end)]
  if (last < 0 || !total || !isGapBetween(total, rest[0])) return end
  const table = band.slice(start, cut)
  const [, grand] = WHOLE_TOTAL.exec(labelOf(total)) ?? []
  const isOfGroups =
    hasSpacers(table) || table.slice(1, -1).some((row) => hasOneCell(row) || isTotal(labelOf(row)))
  const isPair = ({ filled: [first = 0, ...others] }: GridRow): boolean =>
    others.every((column) => column === first + 1)
  const closes = WHOLE_TOTAL.test(labelOf(total)) && (grand || !isOfGroups)
  return closes && rest.every(isPair) ? cut : end
}

/**
 * Lines that stand over the figures, and not at the left, are upper tiers of the headings. So is a line
 * at the left above those, if the corner is empty: it is the corner's own text, which was merged down.
 */
function topOf(band: GridRow[], firstWide: number): number {
  const stub = Math.min(...sampleOf(band, firstWide).map(({ filled }) => filled[0] ?? 0))
  // Over one column of figures, the heading is a line too.
  const lone = band.slice(0, firstWide).findLastIndex(({ filled }) => (filled[0] ?? 0) > stub)
  const isUnheaded = band.slice(firstWide, firstWide + 1).some((row) => !hasOnlyLabels(row))
  const start = isUnheaded && lone >= Math.max(firstWide - 3, 0) ? lone : firstWide
  const isJoined = (position: number): boolean =>
    position > 0 && !isGapBetween(band[position - 1], band[position])
  let top = start
  while (isJoined(top) && (band[top - 1]?.filled[0] ?? 0) > stub) top -= 1
  const corner = band[start]?.cells[stub]
  if (corner) return isJoined(start) && band[start - 1]?.cells[stub] === corner ? start - 1 : start
  const isCorner = top < start && isJoined(top) && !isJoined(top - 1)
  const line = band[top - 1]
  const isShort = line && !line.spills && lineOf(line).split(' ').length <= MAX_CORNER_WORDS
  return isCorner && isShort ? top - 1 : top
}

/** With one cell to a row, figures are a column below their heading, and the rest is a text. */
function oneColumnAreaOf(band: GridRow[]): Area {
  const isValue = (row: GridRow): boolean => textsOf(row).every(isFigure)
  const start = band.filter(isValue).length > band.length / 2 ? band.findIndex(isValue) : -1
  if (start < 0) return { above: [], rows: [], notes: band }
  return { above: band.slice(0, start), rows: band.slice(start), notes: [] }
}

/** Where a band's headings are. Details may stand between them and its title. */
function startOf(band: GridRow[]): number {
  const first = band.findIndex((row) => !hasOneCell(row))
  const top = band.slice(0, MAX_PREAMBLE_ROWS)
  const start = top.findIndex((row, position) => {
    const before = top.slice(0, position).filter((each) => !hasOneCell(each))
    const isApart = isGapBetween(top[position - 1], row)
    const below = sampleOf(band, position + 1)
    const isHeadings = hasOnlyLabels(row) && !isDetail(row) && position < band.length - 1
    return (
      before.length > 0 &&
      isHeadings &&
      before.every((each) => isPreamble(each, row, isApart, below))
    )
  })
  return start < 0 ? first : start
}

/** An upper row of headings is narrow too, but it is not a name with its value beside it. */
function isPreamble(row: GridRow, headings: GridRow, isApart: boolean, below: GridRow[]): boolean {
  if (isDetail(row)) return true
  if (row.filled.length >= headings.filled.length) return false
  const [first = 0] = headings.filled
  const isPair = !row.spills && row.filled.join() === [first, first + 1].join()
  return (
    (isApart || isPair) &&
    (labelsFigures(headings, below) || !hasOnlyLabels(row) || !!headings.isBold)
  )
}

/** A line such as "Periode: | 2024" or "# Exported 2024". */
function isDetail(row: GridRow): boolean {
  const [name = '', value = ''] = textsOf(row)
  return (
    row.filled.length <= 3 && (name.endsWith(':') || name.startsWith('# ') || value.startsWith(':'))
  )
}

function isNote(row: GridRow): boolean {
  return row.filled.length <= 2 && NOTE.test(textsOf(row)[0] ?? '')
}

/** A last row with one value, as opposed to a note below the table. */
function isSparseRow(row: GridRow | undefined, above: GridRow | undefined): boolean {
  if (!row || isGapBetween(above, row) || isNote(row) || isUnitLine(lineOf(row))) return false
  return textsOf(row).join(' ').split(' ').length <= 3
}
