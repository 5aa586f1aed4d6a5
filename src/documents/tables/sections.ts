import type { Row } from '../../report/tables/table.ts'
import { type GridRow, gridRow, hasOneCell, isGapBetween, isWord, lineOf, rowOf } from './grid.ts'

/** A section is repeated in each passage of its rows. A longer line stays a row. */
const MAX_SECTION_CHARACTERS = 120
const TOTAL = /^(?:sub-?)?(?:total|jumlah)\b/i
const SECTION_LETTER = /^(?:[A-Z]|[IVX]+)\.?$/
const LABELLED_FIGURE = /: \p{Sc}?\d[\d.,]{4,}$/u

/**
 * A table's rows, each with the line that it stands under. A line with no figures may also be a row
 * whose figures are missing, so it is a section only if something marks it as one.
 */
export function rowsInSections(grid: GridRow[], stub: number, opening = ''): Row[] {
  const body = grid.map((row, position) => withLetterJoined(row, grid[position + 1], stub))
  const isLine = (row: GridRow | undefined): row is GridRow =>
    row !== undefined && hasOneCell(row) && row.filled[0] === stub
  const isSectioned = opening !== '' || (isLine(body[0]) && body.slice(1, -1).some(isLine))
  const lastWide = body.findLastIndex((row) => !isLine(row))
  const rows: Row[] = []
  let open: { text: string; indent?: number; isIndented?: boolean } = { text: opening }
  let isAfterSection = false
  body.forEach((row, position) => {
    const label = row.cells[stub] ?? ''
    const opens = isLine(row) && position < lastWide && !LABELLED_FIGURE.test(label)
    const isApart = isGapBetween(body[position - 1], row) && !isGapBetween(row, body[position + 1])
    const text = label.replace(/ ?:$/, '')
    const fits = (isAfterSection ? open.text : '').length + text.length <= MAX_SECTION_CHARACTERS
    if (
      opens &&
      fits &&
      (isSectioned || isApart || isMarked(row, body.slice(position + 1, position + 40), stub))
    ) {
      open = { text: isAfterSection ? `${open.text} › ${text}` : text, indent: row.indent }
      isAfterSection = true
      return
    }
    const isSetIn = (row.indent ?? 0) > (open.indent ?? Infinity)
    if (isAfterSection) open.isIndented = isSetIn
    if (opens || (open.isIndented && !isSetIn && !isTotal(label))) open = { text: '' }
    rows.push(open.text ? { ...rowOf(row), section: open.text } : rowOf(row))
    if (open.text && closes(label, open.text))
      open = { text: open.text.split(' › ').slice(0, -1).join(' › ') }
    isAfterSection = false
  })
  return rows
}

/** "A | Income" above rows that are numbered from 1 is a line that opens their section. */
function withLetterJoined(row: GridRow, next: GridRow | undefined, stub: number): GridRow {
  if (row.filled.length !== 2) return row
  const [letter = '', name] = row.cells.slice(stub)
  const isLettered = SECTION_LETTER.test(letter) && isWord(name)
  if (!isLettered || !/^[1a][.)]?$/.test(next?.cells[stub] ?? '')) return row
  return { ...row, ...gridRow(row.cells.toSpliced(stub, 2, `${letter} ${name}:`, ''), row.number) }
}

export function isTotal(label: string): boolean {
  return TOTAL.test(label)
}

/** The corner of a balance sheet may be its first section: ASSETS, with LIABILITIES further down. */
export function isFirstSection(corner: string, body: GridRow[], stub: number): boolean {
  const isLikeIt = (row: GridRow): boolean =>
    hasOneCell(row) && isInCapitals(row.cells[stub]) && body.indexOf(row) > 0
  const [first] = body
  if (!first || hasOneCell(first) || isInCapitals(first.cells[stub])) return false
  return isInCapitals(corner) && body.slice(0, -1).some(isLikeIt)
}

function isMarked(line: GridRow, below: GridRow[], stub: number): boolean {
  const text = lineOf(line)
  const next = below.find((row) => !hasOneCell(row))
  if (text.endsWith(':') || line.spills?.some(Boolean) || (line.isBold && !next?.isBold))
    return true
  if ((next?.indent ?? 0) > (line.indent ?? Infinity)) return true
  if (isInCapitals(text) && !isInCapitals(next?.cells[stub])) return true
  return below.some(({ cells }) => isTotalOf(cells[stub] ?? '', text))
}

/** A total ends its section, unless it is plainly the total of something else. */
function closes(label: string, section: string): boolean {
  const innermost = section.split(' › ').at(-1) ?? ''
  return innermost !== '' && (isTotal(label) || isNetOf(label, innermost))
}

function isTotalOf(label: string, section: string): boolean {
  return isTotal(label) && label.toLowerCase().endsWith(` ${section.toLowerCase()}`)
}

/** As "Net cash used in investing activities" is of "Cash flows from investing activities". */
function isNetOf(label: string, section: string): boolean {
  const ending = section.toLowerCase().split(' ').slice(-2)
  const text = label.toLowerCase()
  return ending.length > 1 && /^(?:net|cash) /.test(text) && text.endsWith(` ${ending.join(' ')}`)
}

function isInCapitals(text = ''): boolean {
  return isWord(text) && /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text)
}
