import { unique } from '../lib/text.ts'
import type { Excerpt } from '../report/source.ts'
import type { Document } from './document.ts'
import { inOrder, keyOf, type Placed, pagesOf } from './parts.ts'
import { rowCountOf } from './tables/packed.ts'

/** How much of a document was seen, in the largest unit that it has. */
export interface Coverage {
  unit: 'page' | 'slide' | 'row' | 'passage'
  total: number
  /** Seen whole. A page with no text counts once all the others do. */
  read: number
  /** Pages of which only some passages were seen. */
  partly: number
  unread: Placed[]
}

export async function coverageOf(document: Document, seen: Excerpt[]): Promise<Coverage> {
  const all = await inOrder(document)
  const keys = new Set(seen.map(keyOf))
  const unread = all.filter(({ excerpt }) => !keys.has(keyOf(excerpt)))
  const read = all.filter(({ excerpt }) => keys.has(keyOf(excerpt)))
  const { pageCount, scannedPages = [], blocks } = document
  if (pageCount) {
    const unfinished = new Set([...pagesOf(unread), ...scannedPages])
    const whole = pagesOf(read).filter((page) => !unfinished.has(page)).length
    const blank = pageCount - unique([...pagesOf(all), ...scannedPages]).length
    return {
      unit: blocks.some(({ slide }) => slide) ? 'slide' : 'page',
      total: pageCount,
      read: whole + (unread.length === 0 ? blank : 0),
      partly: pagesOf(read).length - whole,
      unread,
    }
  }
  const tables = blocks.filter((block) => block.kind === 'table')
  const total = tables.reduce((sum, block) => sum + rowCountOf(block), 0)
  const isMostlyRows = 2 * all.filter(({ excerpt }) => excerpt.table).length > all.length
  if (!isMostlyRows)
    return { unit: 'passage', total: all.length, read: read.length, partly: 0, unread }
  // A wide row is cut into several passages, each of which counts for its share.
  const inPassages = tables.reduce((sum, { table }) => sum + table.rows.length, 0)
  const rows = Math.floor((inPassages * rowsIn(read)) / rowsIn(all))
  return { unit: 'row', total, read: rows, partly: 0, unread }
}

function rowsIn(passages: Placed[]): number {
  return passages.reduce((sum, { excerpt }) => sum + (excerpt.table?.rows.length ?? 0), 0)
}
