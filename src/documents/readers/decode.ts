import { isUtf8 } from 'node:buffer'
import { stripVTControlCharacters } from 'node:util'
import { TextDecoder } from '@exodus/bytes/encoding.js'
import sniffEncoding from 'html-encoding-sniffer'
import { onDemand } from '../../lib/on-demand.ts'
import { UnreadableError } from '../document.ts'

const jschardet = onDemand<typeof import('jschardet')>('jschardet')

/** Given more to choose from, the detector takes the £ of a short file for a Polish letter. */
const UNDECLARED = ['utf-8', 'cp1252']
const SAMPLE_CHARACTERS = 1_000_000
const MIN_FOREIGN_WORD = 4

/** In the encoding that a byte-order mark, a server or the page declares, or else that is detected. */
export function decode(bytes: Uint8Array, format: 'html' | 'text', charset?: string): string {
  // All of it is looked at, since its only accent can be in the last row.
  const detected = isUtf8(bytes)
    ? undefined
    : jschardet().chardet.detect(bytes, { includeEncodings: UNDECLARED, maxBytes: bytes.length })
  // As XML, a text that merely mentions <meta charset> is not taken at its word.
  const options = {
    defaultEncoding: detected?.encoding ?? 'UTF-8',
    xml: format === 'text',
    transportLayerEncodingLabel: charset,
  }
  let text: string
  try {
    text = new TextDecoder(sniffEncoding(bytes, options), { fatal: true }).decode(bytes)
  } catch {
    throw new UnreadableError('encoding')
  }
  // UTF-16 without its mark passes for UTF-8, with a zero after every letter.
  if (/\0.\0.\0/.test(text)) throw new UnreadableError('encoding')
  const isGuessed =
    detected && sniffEncoding(bytes, { ...options, defaultEncoding: 'UTF-8' }) === 'UTF-8'
  if (isGuessed && isOfOtherScript(text)) throw new UnreadableError('encoding')
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n')
}

/** Western text has an accent here and there. Cyrillic, Greek or Chinese, read as that, has nothing else. */
function isOfOtherScript(text: string): boolean {
  const runs = text.slice(0, SAMPLE_CHARACTERS).match(/[^\0-\xa0]+/g) ?? []
  const isWord = (run: string): boolean => new Set(run).size >= MIN_FOREIGN_WORD
  return 2 * runs.filter(isWord).join('').length > runs.join('').length
}
