import {
  type CellStyle,
  cellRef,
  type SheetChart,
  type WriteOptions,
  type WriteSheet,
  type Cell as WrittenCell,
  writeXlsx,
} from 'hucre/xlsx'
import { clip, plainLines, sum } from '../../../lib/text.ts'
import type { Quantity } from '../../../report/cited-amounts.ts'
import { isWebAddress } from '../../../report/links.ts'
import { COLOUR } from '../pages/layout.ts'
import { times } from './formulas.ts'
import { cellValueOf, factorBetween, numberFormatOf } from './quantity.ts'

// Sheets as rows of cells, and their way into the file. All text is made harmless here.

export type Look =
  'title' | 'heading' | 'header' | 'note' | 'aside' | 'code' | 'result' | 'assumption'

export interface Location {
  /** Sheets have only Riset's own words and a number for a name. */
  sheet: string
  address: string
}

/** A cell that holds a number, for others to refer to. */
export interface Target extends Location {
  quantity: Quantity
}

export interface Cell {
  text?: string
  quantity?: Quantity
  /** Its result is the quantity. */
  formula?: string
  link?: string | Location
  look?: Look
  isFlushRight?: boolean
}

/** The name of a calculation or a query, which leads to it. */
export interface Mention {
  text: string
  link: Location
}

/** One cell runs across the columns. */
export type Row = (Cell | string)[] | Cell

export interface Sheet {
  name: string
  /** In characters. A column is made wider if its numbers need that. */
  widths: number[]
  rows: Row[]
  /** How many first columns stay in view, with the rows down to the first header. */
  frozenColumns?: number
  charts?: SheetChart[]
}

const FONT = { name: 'Calibri', size: 11 }
/** Excel's limit is 32,767 UTF-16 units, which this keeps even when they are all escaped. */
const MAX_CELL_CHARACTERS = 8000
/** A row is at most 409 points high, which shows 27 lines. */
const MAX_LINES_IN_ROW = 20
const MAX_ROW_POINTS = 409
const LINE_POINTS = 15
const ROW_PADDING_POINTS = 3
const MARGIN_CHARACTERS = 2
const SPACE_CHARACTERS = 0.5
/** Excel offers to repair a file with a longer one. */
const MAX_LINK_CHARACTERS = 2079
/** In characters: what a page takes while its print is still legible, and what a title needs. */
const WIDTH = { page: 170, least: 80 }
const NOT_IN_URI = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/gi

const colour = (hex: string): { rgb: string } => ({ rgb: hex.slice(1).toUpperCase() })
const filled = (hex: string): CellStyle => ({
  fill: { type: 'pattern', pattern: 'solid', fgColor: colour(hex) },
})
const LOOKS: Record<Look, CellStyle> = {
  title: { font: { size: 16, bold: true, color: colour(COLOUR.accent) } },
  heading: { font: { bold: true, color: colour(COLOUR.accent) }, ...filled(COLOUR.shade) },
  header: { font: { bold: true, color: colour('#ffffff') }, ...filled(COLOUR.accent) },
  note: { font: { italic: true, color: colour(COLOUR.muted) } },
  aside: { font: { size: 10, color: colour(COLOUR.muted) } },
  code: { font: { name: 'Consolas', size: 10 } },
  result: { font: { bold: true } },
  assumption: { font: { color: colour('#0000ff') }, ...filled(COLOUR.mark) },
}

/** Where a column's cell will be, in the row that is added next. */
export function nextIn({ name, rows }: Sheet, column = 0): Location {
  return { sheet: name, address: cellRef(rows.length, column) }
}

function referenceTo({ sheet, address }: Location): string {
  return `'${sheet}'!${address}`
}

/** A cell that follows another, in its own sign, unit and scale. */
export function following(target: Target, quantity: Quantity): Cell {
  return { quantity, formula: times(referenceTo(target), factorBetween(target.quantity, quantity)) }
}

/** `figures` are the columns that hold numbers. */
export function headerOf(labels: string[], ...figures: number[]): Cell[] {
  return labels.map((text, at) => ({ text, look: 'header', isFlushRight: figures.includes(at) }))
}

/** A text in as many pieces as it needs rows, in a column of this width. */
export function inRows(text: string, width: number): string[] {
  const most = width * (MAX_LINES_IN_ROW - 2)
  const stretch = new RegExp(`.{1,${most}}(?: |$)|.{1,${most}}`, 'gsu')
  const pieces: string[][] = []
  let room = 0
  for (const line of text.split('\n').flatMap((one) => one.match(stretch) ?? [''])) {
    const height = Math.max(1, Math.ceil(line.length / width))
    if (height > room) {
      pieces.push([])
      room = MAX_LINES_IN_ROW
    }
    pieces.at(-1)?.push(line)
    room -= height
  }
  return pieces.map((lines) => lines.join('\n'))
}

/** Safe for XML, and for a reader that takes `_x0041_` for an A. hucre sees to neither. */
export function harmless(text: string): string {
  return clip(plainLines(text).replace(/[\ufffe\uffff]/g, ''), MAX_CELL_CHARACTERS).replace(
    /_(?=x[\da-f]{1,4}_)/gi,
    '_x005F_',
  )
}

export function writeWorkbook(title: string, sheets: Sheet[]): Promise<Uint8Array> {
  return writeXlsx({
    sheets: sheets.map(worksheetOf),
    namedRanges: sheets.flatMap(printTitlesOf),
    defaultFont: FONT,
    properties: { title: harmless(title), creator: 'Riset' },
  })
}

function headerRowOf({ rows }: Sheet): number {
  const isHeader = (row: Row): boolean =>
    Array.isArray(row) && row.some((cell) => typeof cell !== 'string' && cell.look === 'header')
  return rows.findIndex(isHeader) + 1
}

/** hucre's own `printTitlesRow` leaves a sheet's name unquoted, which Excel refuses if it has a space. */
function printTitlesOf(sheet: Sheet): NonNullable<WriteOptions['namedRanges']> {
  const { name, frozenColumns } = sheet
  const row = headerRowOf(sheet)
  if (row === 0) return []
  const ranges = [...(frozenColumns ? ['$A:$A'] : []), `$${row}:$${row}`]
  const range = ranges.map((address) => referenceTo({ sheet: name, address })).join(',')
  return [{ name: '_xlnm.Print_Titles', scope: name, range }]
}

function worksheetOf(sheet: Sheet): WriteSheet {
  const { name, rows, frozenColumns, charts } = sheet
  const widths = widthsOf(sheet)
  // A sheet runs over several pages only if a first column names its rows on each.
  const pages = frozenColumns ? Math.max(1, Math.round(sum(widths) / WIDTH.page)) : 1
  const across = widths.findLastIndex(
    (_, at) => at === 0 || sum(widths.slice(0, at + 1)) <= sum(widths) / pages,
  )
  const cells = new Map<string, Partial<WrittenCell>>()
  const heights = new Map<number, { height: number }>()
  for (const [at, row] of rows.entries()) {
    const isRuled = Array.isArray(row)
    const own = (isRuled ? row : [row]).map((cell, column) => {
      const given = typeof cell === 'string' ? { text: cell } : cell
      return fitted(given, isRuled ? (widths[column] ?? 0) : sum(widths.slice(0, across + 1)))
    })
    for (const [column, { cell }] of own.entries())
      cells.set(`${at},${column}`, written(cell, isRuled))
    const height = Math.max(LINE_POINTS, ...own.map((one) => one.height)) + ROW_PADDING_POINTS
    heights.set(at, { height: Math.min(height, MAX_ROW_POINTS) })
  }
  const merged = across > 0 ? rows.flatMap((row, at) => (Array.isArray(row) ? [] : at)) : []
  const frozenRows = charts ? 0 : headerRowOf(sheet)
  return {
    name,
    cells,
    charts,
    columns: widths.map((width) => ({ width })),
    rowDefs: heights,
    merges: merged.map((at) => ({ startRow: at, endRow: at, startCol: 0, endCol: across })),
    freezePane: frozenRows > 0 ? { rows: frozenRows, columns: frozenColumns } : undefined,
    view: { showGridLines: false },
    pageSetup: {
      paperSize: 'a4',
      orientation: 'landscape',
      fitToPage: true,
      fitToWidth: pages,
      fitToHeight: 0,
      margins: { left: 0.5, right: 0.5, top: 0.6, bottom: 0.7 },
    },
    headerFooter: { oddFooter: '&L&A&R&P / &N' },
  }
}

/** A number that does not fit is shown as ####. A narrow sheet is stretched, for its title. */
function widthsOf({ widths: given, rows }: Sheet): number[] {
  const widths = [...given]
  for (const row of rows.filter((one) => Array.isArray(one))) {
    for (const [at, cell] of row.entries()) {
      if (typeof cell === 'string' || !cell.quantity) continue
      const { quantity } = cell
      const whole = Math.round(Math.abs(cellValueOf(quantity))).toLocaleString('en')
      const [format = ''] = numberFormatOf(quantity).replace('#,##', '').split(';')
      widths[at] = Math.min(Math.max(widths[at] ?? 0, whole.length + format.length + 3), 255)
    }
  }
  const stretch = Math.max(1, WIDTH.least / sum(widths))
  return widths.map((width) => Math.round(width * stretch))
}

/** LibreOffice fits no row of this file to its text, and wraps no link, so a link is kept only on one line. */
function fitted(cell: Cell, width: number): { cell: Cell; height: number } {
  const { text = '', look } = cell
  const { size = FONT.size } = (look && LOOKS[look].font) ?? {}
  const room = ((width - MARGIN_CHARACTERS) * FONT.size) / size / (look === 'code' ? 1.15 : 1)
  const lines = sum(text.split('\n').map((line) => linesFor(line, room)))
  const height = Math.ceil((lines * LINE_POINTS * size) / FONT.size)
  return { cell: lines > 1 ? { ...cell, link: undefined } : cell, height }
}

/** A column is measured in digits. Capitals and the characters of East Asia are wider, and some letters narrower. */
function linesFor(text: string, room: number): number {
  let [lines, used] = [1, 0]
  for (const word of text.split(' ')) {
    const count = (pattern: RegExp): number => word.match(pattern)?.length ?? 0
    const width =
      word.length + count(/\p{Lu}/gu) / 5 - count(/[fijlrt\p{P}]/gu) / 3 + count(/[\u2e80-\ud7ff]/g)
    if (used > 0 && used + width > room) [lines, used] = [lines + 1, 0]
    lines += Math.max(0, Math.ceil(width / room) - 1)
    used += (width > room ? width % room : width) + SPACE_CHARACTERS
  }
  return lines
}

function written(cell: Cell, isRuled: boolean): Partial<WrittenCell> {
  const { quantity, formula, look, link, isFlushRight = Boolean(quantity) } = cell
  const hyperlink = link ? hyperlinkOf(link) : undefined
  const own = look && LOOKS[look]
  const style: CellStyle = {
    ...own,
    font: { ...FONT, ...own?.font, ...(hyperlink && { color: colour(COLOUR.accent) }) },
    alignment: {
      horizontal: isFlushRight ? 'right' : 'left',
      vertical: isRuled ? 'top' : 'center',
      wrapText: !quantity,
      ...(isRuled && !isFlushRight && { indent: 1 }),
    },
    ...(isRuled && { border: { bottom: { style: 'thin', color: colour(COLOUR.rule) } } }),
  }
  if (quantity) {
    const value = cellValueOf(quantity)
    const held = formula ? { formula, formulaResult: value } : { value }
    return { ...held, style: { ...style, numFmt: numberFormatOf(quantity) } }
  }
  const text = harmless(cell.text ?? '')
  // A year or a row's number is no text, which Excel would flag, and is not grouped.
  if (/^[1-9]\d{0,8}$/.test(text))
    return { value: Number(text), hyperlink, style: { ...style, numFmt: '0' } }
  // hucre writes "#N/A" as an error, unless it is rich text.
  if (text.startsWith('#')) return { richText: [{ text, font: style.font }], hyperlink, style }
  // The text format keeps it from becoming a formula when someone edits the cell.
  const numFmt = /^\s*[=+\-@]/.test(text) ? '@' : undefined
  return { value: text || null, hyperlink, style: { ...style, numFmt } }
}

/** Excel refuses a whole file for one address that is no strict URI. */
function hyperlinkOf(link: string | Location): WrittenCell['hyperlink'] {
  if (typeof link !== 'string') return { target: '', location: referenceTo(link) }
  if (!isWebAddress(link)) return undefined
  const { origin, hostname, pathname, search, hash } = new URL(link)
  if (!/^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])$/.test(hostname)) return undefined
  const strict = (part: string): string => part.replace(NOT_IN_URI, encodeURIComponent)
  const page = origin + strict(pathname + search)
  const target = [hash ? `${page}#${strict(hash.slice(1))}` : page, page].find(
    ({ length }) => length <= MAX_LINK_CHARACTERS,
  )
  return target ? { target } : undefined
}
