import { maskSecrets } from '../../lib/secrets.ts'
import { plainLines } from '../../lib/text.ts'
import { type Content, type TextBlock, UnreadableError } from '../document.ts'
import { holdsCredentials } from './credentials.ts'
import { decode } from './decode.ts'
import { checkSize } from './size.ts'

/** Less than a passage, so that no passage ends within a line that would fit in one. */
const BLOCK_CHARACTERS = 500

/** A log, data or code. Its lines stay lines, and keep their indentation. */
export function readLines(bytes: Uint8Array): Content {
  const text = decode(bytes, 'text')
  checkSize(text.length)
  if (holdsCredentials(text)) throw new UnreadableError('secret')
  const lines = maskSecrets(plainLines(text).normalize()).split('\n')
  const blocks: TextBlock[] = []
  for (const line of lines.map((one) => one.trimEnd()).filter(Boolean)) {
    const last = blocks.at(-1)
    if (last && last.text.length + line.length < BLOCK_CHARACTERS) last.text += `\n${line}`
    else blocks.push({ kind: 'paragraph', text: line })
  }
  return { blocks }
}
