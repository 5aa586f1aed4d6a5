import type { Block } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { type GridRow, gridRow } from '../tables/grid.ts'
import { attributeOf, type HtmlNode, tagsIn } from './dom.ts'
import { paragraphsIn } from './drawing-text.ts'

/** A merged cell is repeated down. */
export function slideTableBlocks(table: HtmlNode): Block[] {
  const grid: GridRow[] = []
  for (const row of tagsIn(table, 'tr')) {
    const [texts, spills]: [string[], string[]] = [[], []]
    tagsIn(row, 'tc').forEach((cell, column) => {
      const above = isSet(cell, 'vmerge') && grid.at(-1)?.cells[column]
      texts.push(above || paragraphsIn(cell).join(' '))
      spills.push((isSet(cell, 'hmerge') && (texts[column - 1] || spills[column - 1])) || '')
    })
    grid.push({ ...gridRow(texts, grid.length), ...(spills.some(Boolean) && { spills }) })
  }
  // PowerPoint marks the first row of every new table, whatever is then typed into it.
  const expectHeadings = tagsIn(table, 'tblPr').some((each) => isSet(each, 'firstrow'))
  return tableBlocks(grid, { expectHeadings })
}

function isSet(node: HtmlNode, name: string): boolean {
  return /^(?:1|true)$/.test(attributeOf(node, name) ?? '')
}
