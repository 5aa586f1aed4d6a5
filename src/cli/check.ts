import { basename } from 'node:path'
import { textOf } from '../documents/document.ts'
import { checkRequest } from '../features/fact-check/command.ts'
import { detectLanguage } from '../i18n/detect.ts'
import { type AskOptions, carryOut } from './ask.ts'
import { configFor } from './options.ts'
import { readDocument, tellOfPackedRows } from './read-file.ts'
import { prepareToSave } from './save.ts'

/** Returns the exit code. */
export async function check(path: string, options: AskOptions): Promise<number> {
  const save = await prepareToSave(options)
  const config = configFor(options)
  const { blocks } = await readDocument(path)
  tellOfPackedRows(blocks)
  const text = blocks.map(textOf).join('\n')
  const submission = { text, name: path === '-' ? undefined : basename(path) }
  const request = checkRequest(submission, options.lang ?? detectLanguage(text))
  return carryOut(request, config, options, save)
}
