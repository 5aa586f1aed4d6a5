import type { Messages } from '../../../i18n/en.ts'
import { holdsFigures, spansOf, type TablePart, textOf } from '../../../report/document/document.ts'
import { type Grid, type PagePart, type PageSpan, running } from './layout.ts'

/** Widths are in characters of a table's type. */
interface Measured {
  index: number
  least: number
  ideal: number
  isNumeric: boolean
}

const PAGE_CHARACTERS = 94
const PADDING_CHARACTERS = 3
const MAX_WORD_CHARACTERS = 24
const MAX_CELL_CHARACTERS = 60

/** A table too wide for the page is cut into several. Each has its first column. */
export function tableParts(table: TablePart, words: Messages): PagePart[] {
  const rows = [
    table.headings.map((text) => running([{ text }])),
    ...table.rows.map((row) => row.map((values) => running(spansOf(values, '; ')))),
  ]
  const columns = table.headings.map((_, index) => ({
    ...measure(rows, index),
    isNumeric: holdsFigures(table, index),
  }))
  const first = columns.slice(0, 1)
  const groups = inGroupsThatFit(columns.slice(1), PAGE_CHARACTERS - leastOf(first))
  return groups.flatMap((group, index): PagePart[] => {
    const grid = gridOf(rows, [...first, ...group])
    const text = words.exported.tablePart(index + 1, groups.length)
    return groups.length > 1 ? [{ type: 'caption', spans: [{ text }] }, grid] : [grid]
  })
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
  const groups: Measured[][] = [[]]
  for (const column of columns) {
    const group = groups.at(-1) ?? []
    if (group.length === 0 || leastOf([...group, column]) <= room) group.push(column)
    else groups.push([column])
  }
  return groups
}

function gridOf(rows: PageSpan[][][], columns: Measured[]): Grid {
  const spare = Math.max(0, PAGE_CHARACTERS - leastOf(columns))
  const roomFor = ({ ideal, least }: Measured): number => ideal - least + 1
  const allRoom = columns.reduce((sum, column) => sum + roomFor(column), 0)
  return {
    type: 'table',
    columns: columns.map((column) => ({
      share: (column.least + (spare * roomFor(column)) / allRoom) / (leastOf(columns) + spare),
      isFlushRight: column.isNumeric,
    })),
    rows: rows.map((row) => columns.map(({ index }) => [row[index] ?? []])),
  }
}

function leastOf(columns: Measured[]): number {
  return columns.reduce((sum, { least }) => sum + least, 0)
}
