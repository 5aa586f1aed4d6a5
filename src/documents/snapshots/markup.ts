import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { UnreadableError } from '../document.ts'
import { decode } from '../readers/decode.ts'

const HEAD_BYTES = 8192
const PROLOG = /<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>[]|\[[^\]]*\])*>/gis
const DECLARED = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/

/** The start of XML or JSON, from its root on. */
export function headOf(bytes: Uint8Array): string {
  return legacyHookDecode(bytes.subarray(0, HEAD_BYTES), 'utf-8').replace(PROLOG, '').trimStart()
}

/** The text of XML or JSON. An invalid byte spoils one character, and not the rest. */
export function decodeMarkup(bytes: Uint8Array, charset?: string): string {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1')
  const declared = charset ?? DECLARED.exec(head)?.[1]
  try {
    // One bad byte would make the detector take all of a UTF-8 text for Windows-1252.
    return decode(bytes, 'text', declared ?? (hasUtf8Characters(bytes) ? 'utf-8' : undefined))
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error
    return decode(Buffer.from(legacyHookDecode(bytes, declared ?? 'utf-8')), 'text', 'utf-8')
  }
}

function hasUtf8Characters(bytes: Uint8Array): boolean {
  return /[^\p{ASCII}\uFFFD]/u.test(Buffer.from(bytes).toString())
}
