import { gunzipSync, gzipSync } from 'node:zlib'
import type { Row } from '../../report/tables/table.ts'
import type { Block, TableBlock } from '../document.ts'

// A million rows as objects would fill the heap. Packed, they are opened a block at a time.

export function packed(block: TableBlock): TableBlock {
  const { rows } = block.table
  const data = gzipSync(JSON.stringify(rows), { level: 1 }).toString('base64')
  return { ...block, table: { ...block.table, rows: [] }, packed: { rowCount: rows.length, data } }
}

export function rowsIn({ table, packed }: TableBlock): Row[] {
  return packed ? JSON.parse(gunzipSync(Buffer.from(packed.data, 'base64')).toString()) : table.rows
}

/** Empty for a block that is not packed. */
export function packedDataOf(block: Block | undefined): string {
  return (block?.kind === 'table' && block.packed?.data) || ''
}

export function rowCountOf({ table, packed }: TableBlock): number {
  return packed?.rowCount ?? table.rows.length
}
