import { parse } from 'node:path'
import {
  type Block,
  type Document,
  documentOf,
  type File,
  UnreadableError,
} from '../../src/documents/document.ts'
import { passagesOf } from '../../src/documents/passages.ts'
import { readContent } from '../../src/documents/readers/read.ts'
import { partsOfTables } from '../../src/documents/tables/named.ts'
import { rowsIn } from '../../src/documents/tables/packed.ts'
import type { Excerpt, Source, Unreadable } from '../../src/report/source.ts'
import { type Cell, cellsOf } from '../../src/report/tables/cell.ts'
import type { Table } from '../../src/report/tables/table.ts'

interface Reading {
  document?: Document
  source?: Source
  excerpts: Excerpt[]
  texts: string[]
  cells: Cell[]
  cause?: Unreadable
}

/** Each table whole, with all its rows. */
export function tablesIn(blocks: Block[]): Table[] {
  return partsOfTables(blocks).map((parts) => ({ ...parts[0].table, rows: parts.flatMap(rowsIn) }))
}

/** Reads a file as a worker would, but in this thread. */
export async function readOne(
  name: string,
  content: string | Uint8Array,
  origin: Pick<File, 'contentType' | 'url'> = {},
): Promise<Reading> {
  try {
    const read = await readContent({ bytes: Buffer.from(content), name, ...origin })
    const document = documentOf(read, name, parse(name).name)
    const excerpts = [...passagesOf(document)].map(({ excerpt }) => excerpt)
    const texts = excerpts.map(({ text }) => text)
    const cells = tablesIn(document.blocks).flatMap(cellsOf)
    return { document, source: document.source, excerpts, texts, cells }
  } catch (error) {
    if (error instanceof UnreadableError)
      return { excerpts: [], texts: [], cells: [], cause: error.reason }
    throw error
  }
}
