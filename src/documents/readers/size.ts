import type { Unreadable } from '../../report/source.ts'
import { UnreadableError } from '../document.ts'

// The messages for `too-large`, `table-too-large` and `workbook-too-large` name these limits.

export const MAX_FILE_BYTES = 50 * 1024 * 1024
export const MAX_TABLE_BYTES = 200 * 1024 * 1024

export interface ByteLimit {
  maxBytes: number
  /** Why more is refused. */
  cause: Unreadable
}

/** Its library holds a whole sheet, with an object or two for each cell. */
export const MAX_WORKBOOK = { unpackedBytes: 300 * 1024 * 1024, cells: 5_000_000 }

/** An amount of text. A paragraph is one line, and so is a row. */
export interface Size {
  characters: number
  lines: number
}

/** As much of a document as is searched. */
export const MAX_SEARCHED: Size = { characters: 10_000_000, lines: 200_000 }
const MAX_TABLE = { rows: 2_000_000, cells: 20_000_000 }

/** Too much text is refused whole, since a file that was cut short would seem complete. */
export function checkSize(characterCount: number, blockCount = 0): void {
  if (characterCount > MAX_SEARCHED.characters || blockCount > MAX_SEARCHED.lines) {
    throw new UnreadableError('too-large')
  }
}

export function checkTableSize(rowCount: number, cellCount: number): void {
  if (rowCount > MAX_TABLE.rows || cellCount > MAX_TABLE.cells)
    throw new UnreadableError('table-too-large')
}
