import { digitsOf, isFigure } from '../../report/tables/figure.ts'
import { statesMeasure } from '../../report/tables/measure.ts'
import { isPeriod, namesMonth, yearsIn } from '../../report/tables/period.ts'
import type { Column } from '../../report/tables/table.ts'
import { type GridRow, gridRow, hasValue, holdsFigures, SAMPLE_ROWS } from './grid.ts'
import { isTotal } from './sections.ts'

// What each column of a table holds.

const SIGN = /[A-Z]{0,2}\p{Sc}|Rp|%/u
const OF_YEARS = /^(?:fiscal )?(?:tahun|thn?\.?|year|fy|periode?)$/i
const OF_UNITS = /^(?:satuan|units?|uom|unit of measure(?:ment)?)(?:[ /]+units?)?$/i
const OF_CODES = /^(?:kode|nomor|id|nik|nip|npwp)(?:$|[ _])|(?:^|[ _])(?:code|id)$/i
const OF_SERIALS = /^(?:no\.?|#)$/i
/** As between censuses. */
const MAX_YEARS_APART = 10

export function columnsOf(headings: string[], rows: GridRow[], width: number): Column[] {
  const used: Column[] = []
  return Array.from({ length: width }, (_, index) => {
    const column = columnOf(headings[index] ?? '', rows, index, used)
    if (rows.some(({ cells }) => cells[index])) used.push(column)
    return column
  })
}

/** `before` has the columns to its left that are in use. */
function columnOf(heading: string, rows: GridRow[], index: number, before: Column[]): Column {
  const cells = valuesIn(rows, index)
  if (holdsPeriods(rows, index) && datesRows(heading, cells, before))
    return { heading, holds: 'periods' }
  const isEmpty = cells.length === 0 && heading !== '' && index > 0
  if (isEmpty || (holdsFigures(rows, index) && !namesRows(heading, cells, before)))
    return { heading, holds: 'figures', ...signOf(cells) }
  const isOfUnits = OF_UNITS.test(heading) && cells.some((cell) => statesMeasure(`(${cell})`))
  return { heading, holds: 'labels', ...(isOfUnits && { isOfUnits }) }
}

function valuesIn(rows: GridRow[], index: number): string[] {
  return rows.map((row) => row.cells[index] ?? '').filter(hasValue)
}

function signOf(cells: string[]): Pick<Column, 'sign'> {
  const [sign] = SIGN.exec(cells.find(isFigure) ?? '') ?? []
  const isOfColumn = sign !== '%' || !cells.some((cell) => /\p{Sc}/u.test(cell))
  return sign && isOfColumn ? { sign } : {}
}

export function holdsPeriods(rows: GridRow[], index: number): boolean {
  const cells = valuesIn(rows, index).slice(0, SAMPLE_ROWS)
  const isDate = (cell: string): boolean =>
    isPeriod(cell) ||
    (cell.split(' ').length <= 3 && (namesMonth(cell) || /^(?:Q\d|\dQ|FY|Triwulan)/i.test(cell)))
  return cells.filter(isDate).length > cells.length * 0.6
}

/** 1950 and 2010 may also be counts, so bare years need their heading, their place or a series. */
function datesRows(heading: string, cells: string[], before: Column[]): boolean {
  if (yearsIn(heading).length > 0) return false
  if (before.length === 0 || OF_YEARS.test(heading) || cells.some((cell) => cell.length > 4))
    return true
  if (before.some(({ holds }) => holds === 'figures') || statesMeasure(heading)) return false
  const years = cells.map(Number).filter(Boolean)
  return years
    .sort((one, other) => one - other)
    .every((year, at) => year - (years[at - 1] ?? year) <= MAX_YEARS_APART)
}

/** Serial numbers, codes and classes such as 15-19 are no figures. */
function namesRows(heading: string, cells: string[], before: Column[]): boolean {
  if (cells.some((cell) => /^0\d+$/.test(cell))) return true
  if (OF_CODES.test(heading) && cells.every((cell) => /^[\d. -]+$/.test(cell))) return true
  if (before.length > 0) return false
  const counts =
    cells.length > 1 &&
    cells.slice(0, 3).every((cell, at) => cell.replace(/[.)]$/, '') === String(at + 1))
  return counts || OF_SERIALS.test(heading) || cells.filter(digitsOf).length < cells.length / 2
}

/**
 * A year or a region is often typed only in the first row of its group, as a merged cell is saved in
 * a CSV file. It is repeated down, where the next column names every row.
 */
export function withGroupsFilled(body: GridRow[], columns: Column[], index: number): GridRow[] {
  const [own, next] = [columns[index], columns[index + 1]]
  if (!own || !next || own.holds === 'figures' || next.holds === 'figures') return body
  if (body.every(({ cells }) => cells[index]) && own.holds !== 'periods') return body
  const named = body.filter(({ cells }) => cells[index + 1] && !isTotal(cells[index + 1] ?? ''))
  const groups = named.flatMap(({ cells }) => cells[index] || [])
  const isSparse = groups.length > 1 && groups.length <= (named.length * 2) / 3
  const isGrouped = own.holds === 'periods' || (isSparse && !groups.some(isFigure))
  if (!named[0]?.cells[index] || !isGrouped) return body
  const members = new Set(named.filter(({ cells }) => !cells[index]))
  let group = ''
  const filled = body.map((row) => {
    group = row.cells[index] || group
    if (row.cells[index] || !members.has(row)) return row
    return { ...row, ...gridRow(row.cells.with(index, group), row.number) }
  })
  return withGroupsFilled(filled, columns, index + 1)
}
