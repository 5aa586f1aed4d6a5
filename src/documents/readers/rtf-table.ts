import { ascending } from '../../lib/text.ts'
import { element, type HtmlNode } from './dom.ts'

/** How a row defines one of its cells. */
export interface CellShape {
  /** In twentieths of a point. */
  right: number
  joinsLeft?: boolean
  joinsAbove?: boolean
}

export interface RtfRow {
  shapes: CellShape[]
  cells: HtmlNode[][]
}

/** Edges that are nearer than this are one line to the eye. */
const NEAR = 60

/** RTF has no columns: a cell spans those whose right edges, in any row, it covers. */
export function rtfTable(rows: RtfRow[]): HtmlNode {
  const edges = ascending(rows.flatMap(({ shapes }) => shapes.map(({ right }) => right))).filter(
    (edge, index, all) => edge - (all[index - 1] ?? -Infinity) > NEAR,
  )
  const widths = new Set(rows.map(({ cells }) => cells.length))
  const lastAt = new Map<number, { rowspan: number }>()
  const placed = rows.map(({ shapes, cells }) => {
    const row: { content: HtmlNode[]; colspan: number; rowspan: number }[] = []
    let column = 0
    cells.forEach((content, index) => {
      const { right = -Infinity, joinsLeft, joinsAbove } = shapes[index] ?? {}
      // Rows with the same number of cells line up, even where someone has dragged an edge.
      const end = widths.size === 1 ? 0 : edges.findLastIndex((edge) => edge <= right) + 1
      const cell = { content, colspan: Math.max(end - column, 1), rowspan: 1 }
      const [left, above] = [row.at(-1), lastAt.get(column)]
      if (joinsAbove && above) above.rowspan += 1
      else if (joinsLeft && left) left.colspan += cell.colspan
      else {
        row.push(cell)
        lastAt.set(column, cell)
      }
      column += cell.colspan
    })
    return row
  })
  const cellOf = ({ content, ...spans }: (typeof placed)[0][0]): HtmlNode =>
    element('td', content, spans)
  return element(
    'table',
    placed.map((row) => element('tr', row.map(cellOf))),
  )
}
