import type { Block } from '../document.ts'

const FIGURE = /^\P{L}*(?:Rp|US)?\P{L}*\d\P{L}*$/u
const YEAR = /^(?:19|20)\d\d$/

/** Rows that each make sense alone: "Heading: cell; Heading: cell". */
export function tableBlocks(rows: string[][], headingRowCount = guessHeadingRows(rows)): Block[] {
  const headingRows = rows.slice(0, headingRowCount)
  const headingOf = (column: number) =>
    [...new Set(headingRows.map((row) => row[column]))].filter(Boolean).join(' ')
  return rows.slice(headingRowCount).flatMap((row): Block[] => {
    const cells = row.map(
      (cell, column) => cell && [headingOf(column), cell].filter(Boolean).join(': '),
    )
    const text = cells.filter(Boolean).join('; ')
    return text ? [{ kind: 'row', text }] : []
  })
}

/** An unmarked first row holds headings if it has labels where the others have figures. */
function guessHeadingRows([first = [], ...rest]: string[][]): number {
  const isLabel = (cell: string) => YEAR.test(cell) || !FIGURE.test(cell)
  const headsFigures = (column: number) =>
    rest.filter((row) => FIGURE.test(row[column] ?? '')).length > rest.length / 2
  // In two columns, "Founded | 2019" above "Staff | 120" is more often a fact than a heading.
  const isFact = first.length === 2 && first.some((cell) => YEAR.test(cell))
  return !isFact && first.every(isLabel) && first.some((_, column) => headsFigures(column)) ? 1 : 0
}
