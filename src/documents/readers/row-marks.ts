import type { Cell, Sheet } from 'hucre'
import type { GridRow } from '../tables/grid.ts'
import { lettersOf } from './xlsx-hidden.ts'

// What a sheet's formulas, bold type and outline say about which rows are totals.

const ROUNDED = /^ROUND\((.*),\d+\)$/
const AGGREGATE = /^(?:SUM\(|(?:SUBTOTAL\(\d+,|(?:AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\()(?=.*:))(.*)\)$/
/** What the total row of an Excel table holds. */
const OVER_TABLE_COLUMN = /^SUBTOTAL\(\d+,[\w.]*\[[^[\]]+\]\)$/
const REFERENCE = /^([A-Z]+)(\d+)$/

/** The function that it gives is called for each row in order, since a shared formula is written only in its first cell. */
export function rowMarker(
  sheet: Sheet,
): (row: number, filled: readonly number[]) => Pick<GridRow, 'marks' | 'reach'> {
  const shared = new Map<number, number | undefined>()

  function reachAt(cell: Cell | undefined, row: number, column: number): number | undefined {
    const { formula, formulaSharedIndex: index } = cell ?? {}
    if (!formula) return index === undefined ? undefined : shared.get(index)
    const reach = reachOf(formula, row, column)
    if (index !== undefined) shared.set(index, reach)
    return reach
  }

  return (row, filled) => {
    const cells = filled.map((column) => sheet.cells?.get(`${row},${column}`))
    const reaches = filled.flatMap((column, at) => reachAt(cells[at], row, column) ?? [])
    const typed = filled.filter(
      (column, at) =>
        typeof sheet.rows[row]?.[column] === 'number' && cells[at]?.formula === undefined,
    )
    const { font, alignment } = cells[0]?.style ?? {}
    const level = (alignment?.indent ?? 0) + (sheet.rowDefs?.get(row)?.outlineLevel ?? 0)
    return {
      ...((font?.bold || level > 0) && {
        marks: { ...(font?.bold && { isBold: true }), ...(level > 0 && { level }) },
      }),
      // Among typed figures, one such formula only fills a gap in the data.
      ...(reaches.length > 0 && reaches.length >= typed.length && { reach: reaches[0] }),
    }
  }
}

/** Undefined unless the formula does nothing but sum up two or more cells of its own column. */
function reachOf(written: string, row: number, column: number): number | undefined {
  const formula = written
    .toUpperCase()
    .replace(/^[=+]+|[$\s]/g, '')
    .replaceAll(';', ',')
    .replace(ROUNDED, '$1')
  if (OVER_TABLE_COLUMN.test(formula)) return -1
  const terms = AGGREGATE.exec(formula)?.[1]?.split(/[,:+]/) ?? formula.split('+')
  const distances = terms.map((term) => {
    const [, letters, number] = REFERENCE.exec(term) ?? []
    return letters === lettersOf(column) ? Number(number) - 1 - row : 0
  })
  if (distances.length < 2 || distances.includes(0)) return undefined
  return distances.reduce((one, other) => (Math.abs(other) < Math.abs(one) ? other : one))
}
