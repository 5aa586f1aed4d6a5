import type { Sheet } from 'hucre'
import { grouped } from '../../lib/text.ts'
import type { Omission } from '../../report/source.ts'
import { tidy } from '../document.ts'
import { lettersOf, rangesOf } from './xlsx-hidden.ts'

/** The formulas that were saved without a result, as scripts write them. Their cells are empty. */
export function uncalculatedIn({ name, cells }: Sheet): Omission[] {
  const found: { row: number; letters: string }[] = []
  for (const [key, { formula, value }] of cells ?? []) {
    if (formula === undefined || value !== null) continue
    const [row = 0, column = 0] = key.split(',').map(Number)
    found.push({ row: row + 1, letters: lettersOf(column) })
  }
  const parts = grouped(found, ({ letters }) => letters).flatMap((column) =>
    rangesOf(
      column.map(({ row }) => row),
      (row) => `${column[0]?.letters}${row}`,
    ),
  )
  return parts.length > 0 ? [{ cause: 'uncalculated', parts, sheet: tidy(name) }] : []
}
