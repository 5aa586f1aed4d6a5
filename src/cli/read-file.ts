import { readFile } from 'node:fs/promises'
import { basename, parse } from 'node:path'
import { buffer } from 'node:stream/consumers'
import {
  type Document,
  documentOf,
  omissionsOf,
  tablesIn,
  UnreadableError,
} from '../documents/document.ts'
import type { OcrProgress } from '../documents/ocr/read-scans.ts'
import { createParser, type Parser } from '../documents/parser.ts'
import { messages } from '../i18n/messages.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { ambiguityText, omissionText } from '../report/omissions.ts'

function onProgress({ done, total }: OcrProgress): void {
  if (total > 1) console.error(`riset: ${messages.en.progress.ocr(done, total)}`)
}

/**
 * A file that a command was given, or standard input for `-`. What was left out of it goes to stderr.
 * Given a page, OCR reads no other. A parser that is given stays open.
 */
export async function readDocument(
  path: string,
  page?: number,
  shared?: Parser,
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
    const scannedPages = content.scannedPages?.filter((one) => one === (page ?? one)) ?? []
    const ambiguity = ambiguityText(tablesIn(content.blocks), messages.en)
    for (const omission of omissionsOf({ ...content, scannedPages }))
      console.error(`riset: not read: ${omissionText(omission, messages.en)}`)
    if (ambiguity) console.error(`riset: ${ambiguity}`)
    return documentOf(content, name, parse(name).name)
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    throw new UsageError(`${path} cannot be read: ${messages.en.unreadable[error.reason]}.`)
  } finally {
    if (!shared) await parser.close()
  }
}
