import type { Sheet } from 'hucre'
import { type GridRow, withColumns } from '../tables/grid.ts'

/** The rows and columns that count, closed up so that no gap parts a table. */
export function withoutHidden(rows: GridRow[], sheet: Sheet): GridRow[] {
  const isShown = (_: string, column: number): boolean => !sheet.columns?.[column]?.hidden
  return rows
    .filter(({ number }) => !isPutAway(number, sheet))
    .map((row, number) =>
      withColumns({ ...row, number, cells: withMergesShown(row, sheet) }, (texts) =>
        texts.filter(isShown),
      ),
    )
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
