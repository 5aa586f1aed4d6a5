import type { Block, Document } from '../../documents/document.ts'
import { pack, unpack } from '../../documents/packing.ts'
import { withCaptions } from '../../documents/tables/captions.ts'
import { cutRow } from '../../documents/tables/text.ts'
import { giveWay } from '../../lib/give-way.ts'
import { isSamePosition, type Position, positionOf } from '../../report/source.ts'
import type { Table } from '../../report/tables/table.ts'

/** How release 0.1.0 stored a table's row. Only a long one has its cells. */
interface RowBlock extends Position {
  kind: 'row'
  text: string
  cells?: { heading: string; text: string }[]
}

/** Release 0.1.0 kept the blocks in the head. */
type Head = Omit<Document, 'blocks'> & { blocks?: (Block | RowBlock)[] }

/** A line of this length fits a passage below any title. */
const MAX_LINE_CHARACTERS = 300
const ROWS_A_BLOCK = 500

export function packDocument({ blocks, ...head }: Document): Promise<Buffer> {
  return pack(head, blocks)
}

export async function unpackDocument(bytes: Buffer): Promise<Document> {
  const { head, blocks } = await unpack<Head>(bytes)
  return { ...head, blocks: head.blocks ? await withTables(head.blocks) : blocks }
}

/** Rows that are only text make a table of one column, so that passages still repeat its title and unit. */
async function withTables(stored: (Block | RowBlock)[]): Promise<Block[]> {
  const blocks: Block[] = []
  for (const block of stored) {
    if (block.kind !== 'row') blocks.push(block)
    else tableFor(block, blocks).rows.push(...linesOf(block).map((line) => ({ cells: [line] })))
    await giveWay()
  }
  return withCaptions(blocks)
}

/** The table at the end of `blocks`, which is added unless the row goes on with one. */
function tableFor(row: RowBlock, blocks: Block[]): Table {
  const last = blocks.at(-1)
  const goesOn = last?.kind === 'table' && isSamePosition(last, row)
  if (goesOn && last.table.rows.length < ROWS_A_BLOCK) return last.table
  const table: Table = { ...tableUnder(['']), ...(goesOn && { isContinued: true }) }
  blocks.push({ kind: 'table', table, ...positionOf(row) })
  return table
}

function linesOf({ text, cells }: RowBlock): string[] {
  if (!cells) return [text]
  const table = tableUnder(cells.map(({ heading }) => heading))
  const row = { cells: cells.map((cell) => cell.text) }
  return cutRow(table, row, MAX_LINE_CHARACTERS).map((part) => part.text)
}

function tableUnder(headings: string[]): Table {
  const columns = headings.map((heading) => ({ heading, holds: 'labels' as const }))
  return { title: [], caption: [], measure: {}, columns, rows: [] }
}
