import { cellAt } from '../../report/tables/cell.ts'
import { decimalMarkOf, digitsOf, readFigure } from '../../report/tables/figure.ts'
import type { Row, Table } from '../../report/tables/table.ts'
import type { TableBlock } from '../document.ts'
import { both, type Sides } from './pairing.ts'
import { plain } from './words.ts'

// Cells as values, apart from how they are written.

/** A row, with the part of its table that holds it. */
export interface PlacedRow {
  row: Row
  block: TableBlock
}

export interface PlacedCell extends PlacedRow {
  column: number
}

/** A float holds no more. */
const MAX_DIGITS = 15

/** Equal for one number in any notation, and for one text in any typography. */
export function valueIn({ row, block, column }: PlacedCell): string {
  const text = row.cells[column] ?? ''
  const { holds, decimalMark } = block.table.columns[column] ?? {}
  const isNumber = holds === 'figures' && text.replace(/\D/g, '').length <= MAX_DIGITS
  const figure = isNumber && readFigure(text, decimalMark)
  return figure ? String(figure.value) : plain(text)
}

export function isSameCell(cells: Sides<PlacedCell>): boolean {
  const texts = both(cells, textOf)
  const [mark, otherMark] = both(
    cells,
    ({ block, column }) => block.table.columns[column]?.decimalMark,
  )
  const isWrittenAlike =
    plain(texts[0]) === plain(texts[1]) && (mark ?? otherMark) === (otherMark ?? mark)
  const [exact, otherExact] = both(cells, ({ row, column }) => row.exact?.[column] || undefined)
  if (isWrittenAlike && exact === otherExact) return true
  const [one, other] = both(cells, ({ block, row, column }) => {
    // Of two readings of one column, that as figures wins.
    const columns = block.table.columns.map((own, at) =>
      at === column && cells.some(holdsFigures) ? { ...own, holds: 'figures' as const } : own,
    )
    return cellAt({ ...block.table, columns }, row, column, block.sheet !== undefined)
  })
  if (!one || !other) return isWrittenAlike
  if (texts.some((text) => text.replace(/\D/g, '').length > MAX_DIGITS))
    return texts[0].replace(/\D/g, '') === texts[1].replace(/\D/g, '') && one.value === other.value
  // A bare 0.2 among percentages may be 0.2% or 20%, so it is known to be neither.
  const [isPercent, isOtherPercent] = both(texts, (text) => text.includes('%'))
  if ((one.mayBeFraction || other.mayBeFraction) && isPercent !== isOtherPercent) return false
  // What is printed or exported from a workbook has only the rounded number.
  const mayBeRounded = cells.some(({ block }) => !block.sheet)
  const agree = (scale: number, otherScale: number): boolean =>
    isEqual((one.exact ?? one.value) * scale, (other.exact ?? other.value) * otherScale) ||
    (mayBeRounded && isEqual(one.value * scale, other.value * otherScale))
  const [unit, otherUnit] = both(texts, (text) => text.replace(/[^\p{L}\p{Sc}%]/gu, ''))
  // A caption or a heading that states another scale is one difference, and not one for each cell.
  if (unit === otherUnit && agree(1, 1)) return true
  const isKnown = [one, other].some((cell) => cell.unit ?? cell.currency ?? cell.scale)
  const isOneKind = one.unit === other.unit && one.currency === other.currency
  const isRespelt = !unit || !otherUnit || one.scale !== other.scale || one.currency !== undefined
  return isKnown && isOneKind && isRespelt && agree(one.scale ?? 1, other.scale ?? 1)
}

export function textOf({ row, column }: PlacedCell): string {
  return row.cells[column] ?? ''
}

/** With the number that a workbook holds in place of the one that it shows. */
export function unrounded(cell: PlacedCell): PlacedCell {
  const { row, block, column } = cell
  const [exact, digits] = [row.exact?.[column], digitsOf(textOf(cell))]
  const own = block.table.columns[column]
  if (!exact || !digits || !own) return cell
  const decimalMark = own.decimalMark ?? decimalMarkOf(digits) ?? '.'
  const written = exact.replace(/^-/, '').replace('.', decimalMark)
  const table: Table = {
    ...block.table,
    columns: block.table.columns.with(column, { ...own, decimalMark }),
  }
  const cells = row.cells.with(column, textOf(cell).replace(digits, written))
  return { column, row: { ...row, cells }, block: { ...block, table } }
}

function holdsFigures({ block, column }: Omit<PlacedCell, 'row'>): boolean {
  return block.table.columns[column]?.holds === 'figures'
}

function isEqual(one: number, other: number): boolean {
  return one.toPrecision(MAX_DIGITS) === other.toPrecision(MAX_DIGITS)
}
