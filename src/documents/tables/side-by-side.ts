import { isPeriod } from '../../report/tables/period.ts'
import {
  type GridRow,
  hasOneCell,
  holdsFigures,
  isWord,
  sampleOf,
  textsOf,
  withColumns,
} from './grid.ts'

/** An empty column parts two tables if each side has names and figures, and they do not match. */
export function dividingColumnOf(rows: GridRow[]): number | undefined {
  const used = new Set<number>()
  for (const { filled } of rows) for (const column of filled) used.add(column)
  const starts = [...used]
    .filter((column) => !used.has(column - 1))
    .sort((one, other) => one - other)
  return starts.slice(1).find((column) => {
    const [left = [], right = []] = [sliced(rows, 0, column), sliced(rows, column)].map((side) =>
      side.filter((row) => !hasOneCell(row)),
    )
    const [leftTop, rightTop] = [left[0], right[0]]
    if (!leftTop || !rightTop || !standsAlone(left) || !standsAlone(right)) return false
    const sharesHeading = textsOf(leftTop).some((text) => rightTop.cells.includes(text))
    return sharesHeading || left.length !== right.length
  })
}

function standsAlone(rows: GridRow[]): boolean {
  const [first = 0, ...others] = rows[0]?.filled ?? []
  const body = sampleOf(rows, 1)
  const isName = (text = ''): boolean => !text || isWord(text) || isPeriod(text)
  const hasNames = body.every(({ cells }) => isName(cells[first]))
  return hasNames && others.some((column) => holdsFigures(body, column))
}

/** The rows that have something between two columns, cut down to that. */
export function sliced(rows: GridRow[], start: number, end?: number): GridRow[] {
  return rows
    .map((row) => withColumns(row, (texts) => texts.slice(start, end)))
    .filter(({ filled }) => filled.length > 0)
}
