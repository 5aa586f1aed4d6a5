import type { Sheet } from 'hucre'
import { unique } from '../../lib/text.ts'
import type { Omission } from '../../report/source.ts'
import { tidy } from '../document.ts'
import { type GridRow, withColumns } from '../tables/grid.ts'

/** The rows and columns that count, closed up so that no gap parts a table. */
export function withoutHidden(rows: GridRow[], sheet: Sheet): GridRow[] {
  const hides =
    sheet.columns?.some((column) => column?.hidden) ||
    rows.some(({ number }) => isPutAway(number, sheet))
  if (!hides) return rows
  const isShown = (_: string, column: number): boolean => !sheet.columns?.[column]?.hidden
  return rows
    .filter(({ number }) => !isPutAway(number, sheet))
    .map((row, number) =>
      withColumns({ ...row, number, cells: withMergesShown(row, sheet) }, (texts) =>
        texts.filter(isShown),
      ),
    )
}

/** What `withoutHidden` leaves out, where that has anything in it. */
export function hiddenIn(rows: GridRow[], sheet: Sheet): Omission[] {
  const hiddenRows = rows.filter((row) => row.filled.length > 0 && isPutAway(row.number, sheet))
  const columns = (sheet.columns ?? []).flatMap((column, index) =>
    column?.hidden && rows.some(({ cells }) => cells[index]) ? [index] : [],
  )
  const numbers = hiddenRows.map(({ number }) => number + 1)
  const all: Omission[] = [
    { cause: 'hidden-rows', parts: rangesOf(numbers, String) },
    { cause: 'hidden-columns', parts: rangesOf(columns, lettersOf) },
  ]
  return all.flatMap((one) => (one.parts?.length ? { ...one, sheet: tidy(sheet.name) } : []))
}

export function rangesOf(ascending: number[], nameOf: (number: number) => string): string[] {
  const firsts = ascending.filter((number, index) => ascending[index - 1] !== number - 1)
  const lasts = ascending.filter((number, index) => ascending[index + 1] !== number + 1)
  return firsts.map((first, index) =>
    unique([first, lasts[index] ?? first])
      .map(nameOf)
      .join('–'),
  )
}

export function lettersOf(column: number): string {
  const last = String.fromCharCode(65 + (column % 26))
  return column < 26 ? last : lettersOf(Math.floor(column / 26) - 1) + last
}

/** A filter or a folded group is only a view of the data. */
function isPutAway(row: number, { rowDefs, autoFilter, tables = [] }: Sheet): boolean {
  const { hidden, outlineLevel } = rowDefs?.get(row) ?? {}
  if (!hidden || outlineLevel) return false
  return ![autoFilter, ...tables].some((filter) => {
    const [first = 0, last = 0] = filter?.range?.match(/\d+/g)?.map(Number) ?? []
    return row >= first && row < last
  })
}

/** A merged cell that starts in a hidden column shows in its first visible one. */
function withMergesShown({ cells, spills }: GridRow, { columns }: Sheet): string[] {
  let isUnseen = false
  return cells.map((text, column) => {
    const isHidden = !!columns?.[column]?.hidden
    const spill = spills?.[column]
    const shown = spill && isUnseen ? spill : text
    isUnseen = isHidden && (!spill || isUnseen)
    return shown
  })
}
