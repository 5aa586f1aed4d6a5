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
import { createParser } from '../documents/parser.ts'
import { messages } from '../i18n/messages.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { ambiguityText, omissionText } from '../report/omissions.ts'

/** A file that a command was given, or standard input for `-`. What was left out of it goes to stderr. */
export async function readDocument(path: string): Promise<Document> {
  const isPiped = path === '-'
  const bytes = await (isPiped ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`)
  })
  const piped = bytes.subarray(0, 5).toString() === '%PDF-' ? 'stdin.pdf' : 'stdin.md'
  const name = isPiped ? piped : basename(path)
  const parser = createParser()
  try {
    const content = await parser.parse({ bytes, name })
    const ambiguity = ambiguityText(tablesIn(content.blocks), messages.en)
    for (const omission of omissionsOf(content))
      console.error(`riset: not read: ${omissionText(omission, messages.en)}`)
    if (ambiguity) console.error(`riset: ${ambiguity}`)
    return documentOf(content, name, parse(name).name)
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    throw new UsageError(`${path} cannot be read: ${messages.en.unreadable[error.reason]}.`)
  } finally {
    await parser.close()
  }
}
