import { type Block, tidy } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { type GridRow, gridRow } from '../tables/grid.ts'
import { attributeOf, elementsIn, type HtmlNode } from './dom.ts'

const MAX_SPAN = 100
const MIN_COLUMNS_TO_EXPECT_HEADINGS = 3

/** Older pages and e-mails use tables for layout. Those are read as ordinary text. */
export function isDataTable(table: HtmlNode): boolean {
  if (attributeOf(table, 'role') === 'presentation') return false
  if (elementsIn(table, /^(?:table|h[1-3])$/).length > 0) return false
  const rows = rowsOf(table)
  return rows.length > 1 && rows.some((cells) => cells.length > 1)
}

export function htmlTableBlocks(
  table: HtmlNode,
  textOf: (cell: HtmlNode) => string,
  expectHeadings = false,
): Block[] {
  const rows = rowsOf(table)
  // A first row of one cell across the whole table is its caption in all but name.
  const banner = rows[0]?.length === 1 ? (rows.shift() ?? []) : []
  const captions = [...elementsIn(table, /^caption$/), ...banner].map(textOf).filter(Boolean)
  const [head] = elementsIn(table, /^thead$/)
  const firstDataRow = rows.findIndex((cells) => !cells.every(isHeadingCell))
  const marked = Math.max(firstDataRow, head ? rowsOf(head).length - banner.length : 0)
  const grid = gridOf(rows, textOf)
  const isWide = (grid[0]?.filled.length ?? 0) >= MIN_COLUMNS_TO_EXPECT_HEADINGS
  // A line across the table, straight below its headings, opens its first section.
  const headingRows = grid.slice(0, marked).findLastIndex(({ filled }) => filled.join() !== '0') + 1
  return [
    ...captions.map((text): Block => ({ kind: 'heading', text })),
    ...tableBlocks(grid, {
      headingRows: headingRows || undefined,
      expectHeadings: expectHeadings && isWide,
    }),
  ]
}

function rowsOf(table: HtmlNode): HtmlNode[][] {
  return elementsIn(table, /^tr$/)
    .map((row) => elementsIn(row, /^t[dh]$/))
    .filter((cells) => cells.some((cell) => cell.textContent?.trim() || altTextIn(cell)))
}

/** What the pictures in a cell stand for, such as a tick for "Yes". */
export function altTextIn(cell: HtmlNode): string {
  const texts = elementsIn(cell, /^img$/).map((image) => attributeOf(image, 'alt') ?? '')
  return tidy(texts.join(' '))
}

/** Word processors export heading cells as ordinary ones in bold. */
function isHeadingCell(cell: HtmlNode): boolean {
  const bold = elementsIn(cell, /^(?:b|strong)$/).map((part) => part.textContent)
  return (
    cell.localName === 'th' ||
    tidy(bold.join('')) === (tidy(cell.textContent ?? '') || altTextIn(cell))
  )
}

/** Puts each cell in its column. A merged cell is repeated down. */
function gridOf(rows: HtmlNode[][], textOf: (cell: HtmlNode) => string): GridRow[] {
  const grid = rows.map((): { texts: string[]; spills: string[] } => ({ texts: [], spills: [] }))
  rows.forEach((cells, row) => {
    let column = 0
    for (const cell of cells) {
      while (grid[row]?.texts[column] !== undefined) column += 1
      const text = textOf(cell)
      for (const { texts, spills } of grid.slice(row, row + spanOf(cell, 'rowspan'))) {
        for (let offset = 0; offset < spanOf(cell, 'colspan'); offset += 1) {
          texts[column + offset] = offset === 0 ? text : ''
          spills[column + offset] = offset === 0 ? '' : text
        }
      }
    }
  })
  const whole = (texts: string[]): string[] => Array.from(texts, (text) => text ?? '')
  return grid.map(({ texts, spills }, number) => ({
    ...gridRow(whole(texts), number),
    ...(spills.some(Boolean) && { spills: whole(spills) }),
    isBold: rows[number]?.every(isHeadingCell),
  }))
}

function spanOf(cell: HtmlNode, name: 'rowspan' | 'colspan'): number {
  return Math.min(Math.max(Number(attributeOf(cell, name)) || 1, 1), MAX_SPAN)
}
