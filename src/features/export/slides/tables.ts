import { sum, unique } from '../../../lib/text.ts'
import {
  type Sentence,
  type Span,
  spansOf,
  type TablePart,
  withoutMarks,
} from '../../../report/document/document.ts'
import { columnGroups, type PlacedColumn } from '../pages/tables.ts'
import { cutToFit, shown, textHeight } from './measure.ts'
import { BODY, type SlideTable } from './slide.ts'

/** As much of a table as one slide holds. */
export interface TablePage {
  table: SlideTable
  height: number
  /** Its claims, and what else was too long for its cell. */
  sentences: Sentence[]
  isCut: boolean
}

type Row = SlideTable['rows'][number] & Pick<TablePage, 'sentences' | 'isCut'>

const SIZES = [18, 16, 14, 12]
/** For a table that no size gets whole on one slide. */
const LONG_TABLE_SIZE = 14
const MAX_TEXT_HEIGHT = { header: 75, row: 170 }
/** Text that follows a column of figures stands further off. */
const MARGIN = { usual: 7, afterFigures: 24 }
const MIN_COLUMN_WIDTH = 220
/** On the first of several slides, for a sentence or two. */
const ROOM_FOR_TEXT = 70

export function tablePages(table: TablePart): TablePage[] {
  // Its columns are measured as a slide shows them, with short marks or none.
  const spansIn = spansFor(table)
  const rows = table.rows.map((row) =>
    row.map((values) => values.map((one) => ({ ...one, spans: spansIn([one]) }))),
  )
  const groups = columnGroups({ ...table, rows })
  const sizes = SIZES.slice(table.rows.length > 5 || table.headings.length > 4 ? 2 : 0)
  return groups.flatMap((columns, at) => {
    const whole = sizes
      .map((size) => pagesOf(table, columns, size, 0))
      .find(([first, ...more]) => more.length === 0 && !first?.isCut)
    return whole ?? pagesOf(table, columns, LONG_TABLE_SIZE, at === 0 ? ROOM_FOR_TEXT : 0)
  })
}

function pagesOf(
  table: TablePart,
  placed: PlacedColumn[],
  size: number,
  spare: number,
): TablePage[] {
  const widthsAt = (width: number): SlideTable['columns'] =>
    placed.map(({ share, isFlushRight }, at) => {
      const standsOff = !isFlushRight && placed[at - 1]?.isFlushRight && share * width > 120
      const left = standsOff ? MARGIN.afterFigures : MARGIN.usual
      return { width: share * width, left, right: MARGIN.usual, isFlushRight }
    })
  const rowsIn = (columns: SlideTable['columns']): Row[] => rowsOf(table, placed, columns, size)
  // The eye loses its row between few columns far apart, so they are drawn in if nothing wraps.
  const narrow = widthsAt(Math.min(BODY.width, MIN_COLUMN_WIDTH * placed.length))
  const wide = widthsAt(BODY.width)
  const drawnIn = rowsIn(narrow)
  const wraps =
    drawnIn.some(({ isCut }) => isCut) || heightOfRows(drawnIn) > heightOfRows(rowsIn(wide))
  const columns = wraps ? wide : narrow
  const [header, ...body] = rowsIn(columns)
  if (!header) return []
  return evenly(body, BODY.height - header.height, spare).map((some) => {
    const rows = [header, ...some]
    return {
      table: { type: 'table', size, padding: paddingAt(size), columns, rows },
      height: heightOfRows(rows),
      sentences: rows.flatMap(({ sentences }) => sentences),
      isCut: rows.some(({ isCut }) => isCut),
    }
  })
}

function spansFor({ rows }: TablePart): (values: Sentence[]) => Span[] {
  const marks = shown(spansOf(rows.flat(2)).filter(({ role }) => role === 'mark'))
  // The footer names a table's only source, and marks would spoil the line of its figures.
  const hasOneSource = unique(marks.map(({ text }) => text)).length === 1
  return (values) => shown(spansOf(hasOneSource ? values.map(withoutMarks) : values, '; '))
}

function rowsOf(
  table: TablePart,
  placed: PlacedColumn[],
  columns: SlideTable['columns'],
  size: number,
): Row[] {
  const { headings, rows } = table
  const all = [headings.map((text): Sentence[] => [{ spans: [{ text }] }]), ...rows]
  const spansIn = spansFor(table)

  return all.map((row, n) => {
    const font = { size, isBold: n === 0 }
    const cells = placed.map(({ index }, at) => {
      const values = row[index] ?? []
      const whole = spansIn(values)
      const { width: outer = 0, left = 0, right = 0 } = columns[at] ?? {}
      const width = outer - left - right
      const height = MAX_TEXT_HEIGHT[n === 0 ? 'header' : 'row']
      const spans = cutToFit(whole, font, { width, height })
      const isCut = spans !== whole
      const sentences = values.filter(({ line }) => line || isCut)
      return { spans, sentences, isCut, height: textHeight(spans, font, width) }
    })
    return {
      cells: cells.map(({ spans }) => spans),
      height: Math.max(...cells.map(({ height }) => height)) + 2 * paddingAt(size) + 1,
      sentences: cells.flatMap(({ sentences }) => sentences),
      isCut: cells.some(({ isCut }) => isCut),
    }
  })
}

/** On as few slides as hold them, and with no last slide that has only a row or two. */
function evenly(rows: Row[], room: number, spare: number): Row[][] {
  const filled = (limit: number): Row[][] => {
    const pages: Row[][] = [[]]
    for (const row of rows) {
      const page = pages.at(-1) ?? []
      const left = (pages.length === 1 ? Math.min(limit, room - spare) : limit) - heightOfRows(page)
      if (page.length === 0 || row.height <= left) page.push(row)
      else pages.push([row])
    }
    return pages
  }
  let limit = room
  while (limit > 10 && filled(limit - 10).length === filled(room).length) limit -= 10
  return filled(limit)
}

function paddingAt(size: number): number {
  return size - 9
}

function heightOfRows(rows: Row[]): number {
  return sum(rows.map(({ height }) => height))
}
