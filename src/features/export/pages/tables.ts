import type { Messages } from '../../../i18n/en.ts'
import { pack } from '../../../lib/text.ts'
import {
  holdsFigures,
  type Span,
  spansOf,
  type TablePart,
  textOf,
  withoutMarks,
} from '../../../report/document/document.ts'
import { type Column, type Grid, type PagePart, type PageSpan, running } from './layout.ts'

/** Widths are in characters of a table's type. */
interface Measured {
  index: number
  least: number
  ideal: number
  isNumeric: boolean
}

export interface PlacedColumn extends Column {
  /** Its place in the whole table. */
  index: number
}

const PAGE_CHARACTERS = 94
const PADDING_CHARACTERS = 3
const MAX_WORD_CHARACTERS = 24
const MAX_CELL_CHARACTERS = 60

export function tableParts(given: TablePart, { exported }: Messages): PagePart[] {
  const { table, mark } = withMarkOnce(given)
  const rows = spansIn(table)
  const groups = columnGroups(table)
  const grids = groups.flatMap((columns, index): PagePart[] => {
    const cells = rows.map((row) => columns.map((column) => [row[column.index] ?? []]))
    const grid: Grid = { type: 'table', columns, rows: cells }
    const text = exported.tablePart(index + 1, groups.length)
    return groups.length > 1 ? [{ type: 'caption', spans: [{ text }] }, grid] : [grid]
  })
  const source = mark && running([{ text: `${exported.chart.source}: ` }, mark])
  return source ? [...grids, { type: 'note', spans: source }] : grids
}

/** A mark that all the values have is given once, below them. */
function withMarkOnce(table: TablePart): { table: TablePart; mark?: Span } {
  const [mark, ...others] = spansOf(table.rows.flat(2)).filter(({ role }) => role === 'mark')
  if (!mark || others.some(({ text, url }) => text !== mark.text || url !== mark.url))
    return { table }
  const rows = table.rows.map((row) => row.map((values) => values.map(withoutMarks)))
  return { table: { ...table, rows }, mark }
}

/** A table too wide for the page is cut into several. Each has its first column. */
export function columnGroups(table: TablePart): PlacedColumn[][] {
  const rows = spansIn(table)
  const columns = table.headings.map((_, index) => ({
    ...measure(rows, index),
    isNumeric: holdsFigures(table, index),
  }))
  const first = columns.slice(0, 1)
  const groups = inGroupsThatFit(columns.slice(1), PAGE_CHARACTERS - leastOf(first))
  return groups.map((group) => withShares([...first, ...group]))
}

function spansIn(table: TablePart): PageSpan[][][] {
  return [
    table.headings.map((text) => running([{ text }])),
    ...table.rows.map((row) => row.map((values) => running(spansOf(values, '; ')))),
  ]
}

function measure(rows: PageSpan[][][], index: number): Omit<Measured, 'isNumeric'> {
  const texts = rows.map((row) => textOf(row[index] ?? []))
  const longest = (all: string[], limit: number): number =>
    Math.min(limit, Math.max(...all.map(({ length }) => length))) + PADDING_CHARACTERS
  const ideal = longest(texts, MAX_CELL_CHARACTERS)
  const word = longest(
    texts.flatMap((text) => text.split(/ |(?<=\])/)),
    MAX_WORD_CHARACTERS,
  )
  return { index, ideal, least: Math.max(word, ideal / 3) }
}

function inGroupsThatFit(columns: Measured[], room: number): Measured[][] {
  return columns.length > 0 ? pack(columns, (group) => leastOf(group) <= room) : [[]]
}

function withShares(columns: Measured[]): PlacedColumn[] {
  const spare = Math.max(0, PAGE_CHARACTERS - leastOf(columns))
  const roomFor = ({ ideal, least }: Measured): number => ideal - least + 1
  const allRoom = columns.reduce((sum, column) => sum + roomFor(column), 0)
  return columns.map((column) => ({
    index: column.index,
    share: (column.least + (spare * roomFor(column)) / allRoom) / (leastOf(columns) + spare),
    isFlushRight: column.isNumeric,
  }))
}

function leastOf(columns: Measured[]): number {
  return columns.reduce((sum, { least }) => sum + least, 0)
}
