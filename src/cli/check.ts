import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { textOf, UnreadableError } from '../documents/document.ts'
import { createParser } from '../documents/parser.ts'
import { checkRequest } from '../features/fact-check/command.ts'
import { detectLanguage } from '../i18n/detect.ts'
import { messages } from '../i18n/messages.ts'
import { messageOf, UsageError } from '../lib/errors.ts'
import { type AskOptions, carryOut } from './ask.ts'
import { configFor } from './options.ts'
import { prepareToSave } from './save.ts'

/** Returns the exit code. */
export async function check(path: string, options: AskOptions): Promise<number> {
  const save = await prepareToSave(options)
  const config = configFor(options)
  const text = await read(path)
  const submission = { text, name: path === '-' ? undefined : basename(path) }
  const request = checkRequest(submission, options.lang ?? detectLanguage(text))
  return carryOut(request, config, options, save)
}

async function read(path: string): Promise<string> {
  const isPiped = path === '-'
  const bytes = await (isPiped ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`)
  })
  const piped = bytes.subarray(0, 5).toString() === '%PDF-' ? 'stdin.pdf' : 'stdin.md'
  const parser = createParser()
  try {
    const { blocks, scannedPages = [] } = await parser.parse({
      bytes,
      name: isPiped ? piped : path,
    })
    if (scannedPages.length > 0)
      console.error(`riset: scanned pages are not checked: ${scannedPages.join(', ')}`)
    return blocks.map(textOf).join('\n')
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    throw new UsageError(`${path} cannot be read: ${messages.en.unreadable[error.reason]}.`)
  } finally {
    await parser.close()
  }
}
