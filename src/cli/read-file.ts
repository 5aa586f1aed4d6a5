import { readFile } from 'node:fs/promises'
import { basename, parse } from 'node:path'
import { buffer } from 'node:stream/consumers'
import {
  type Block,
  type Document,
  documentOf,
  omissionsOf,
  UnreadableError,
} from '../documents/document.ts'
import type { OcrProgress } from '../documents/ocr/read-scans.ts'
import { createParser, type Parser } from '../documents/parser.ts'
import { tablesOf } from '../documents/tables/named.ts'
import { rowsIn } from '../documents/tables/packed.ts'
import { messages } from '../i18n/messages.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { ambiguityText, omissionText } from '../report/omissions.ts'
import { cellAt } from '../report/tables/cell.ts'
import type { Row, Table } from '../report/tables/table.ts'

function onProgress({ done, total }: OcrProgress): void {
  if (total > 1) console.error(`riset: ${messages.en.progress.ocr(done, total)}`)
}

/** Each table with only the first row in which each of its columns is in doubt. That may be a packed one. */
function ambiguousTablesOf(document: Document): Table[] {
  return tablesOf(document).map(({ blocks, ...table }) => {
    const exampleIn = (column: number): Row[] => {
      for (const block of blocks) {
        const row = rowsIn(block).find((one) => cellAt(block.table, one, column)?.isAmbiguous)
        if (row) return [row]
      }
      return []
    }
    const rows = table.columns.flatMap(({ isAmbiguous }, at) => (isAmbiguous ? exampleIn(at) : []))
    return { ...table, rows }
  })
}

/** For a command that uses only the text of these. */
export function tellOfPackedRows(blocks: Block[]): void {
  const count = blocks.reduce(
    (sum, one) => sum + ((one.kind === 'table' && one.packed?.rowCount) || 0),
    0,
  )
  if (count > 0)
    console.error(
      `riset: ${count.toLocaleString('en')} later rows are left out. \`riset query\` reads them all.`,
    )
}

/**
 * A file that a command was given, or standard input for `-`. What was left out of it goes to stderr.
 * Given a page, OCR reads no other. A parser that is given stays open. A query tells of ambiguous figures itself.
 */
export async function readDocument(
  path: string,
  page?: number,
  shared?: Parser,
  { isQueried = false } = {},
): Promise<Document> {
  const isPiped = path === '-'
  const bytes = await (isPiped ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`)
  })
  const piped = bytes.subarray(0, 5).toString() === '%PDF-' ? 'stdin.pdf' : 'stdin.md'
  const name = isPiped ? piped : basename(path)
  const parser = shared ?? createParser()
  try {
    const content = await parser.parseWithOcr({ bytes, name }, { page, onProgress })
    const document = documentOf(content, name, parse(name).name)
    const scannedPages = content.scannedPages?.filter((one) => one === (page ?? one)) ?? []
    const ambiguity = !isQueried && ambiguityText(ambiguousTablesOf(document), messages.en)
    // Whether packed rows are left out depends on the command.
    const omissions = omissionsOf({ ...content, scannedPages })
    for (const omission of omissions.filter(({ cause }) => cause !== 'long-table'))
      console.error(`riset: not read: ${omissionText(omission, messages.en)}`)
    if (ambiguity) console.error(`riset: ${ambiguity}`)
    return document
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    throw new UsageError(`${path} cannot be read: ${messages.en.unreadable[error.reason]}.`)
  } finally {
    if (!shared) await parser.close()
  }
}
