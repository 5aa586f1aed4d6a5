import { TextDecoder } from '@exodus/bytes/encoding.js'
import { Tokenize } from 'rtf-stream-parser'
import { UnreadableError } from '../document.ts'

/** What holds within a pair of braces. */
export interface RtfFormat {
  /** The part of the file that text goes to. `other` is never shown. */
  part: 'body' | 'footnote' | 'title' | 'author' | 'fonttbl' | 'other'
  /** The switches that are on, such as `b` for bold. */
  switches: string[]
  font?: number
  /** How many characters follow a Unicode one, for programs that know no Unicode. */
  substitutes: number
}

export type RtfEvent = { format: RtfFormat } & ({ text: string } | { word: string; param?: number })

interface Token {
  type: number
  word?: string
  param?: number
  data?: Buffer
}

const [GROUP_START, GROUP_END] = [0, 1]
const PARTS = ['footnote', 'title', 'author', 'fonttbl'] as const
const NOT_SHOWN =
  /^(?:colortbl|stylesheet|info|pict|(?:header|footer)[lrf]?|fldinst|listtable|annotation|nonesttables|shprslt|sp|xe|tc)$/
const SWITCH = /^(?:b|v|deleted|strike|striked|super)$/
const CHARACTERS = new Map(
  Object.entries({
    '\\': '\\',
    '{': '{',
    '}': '}',
    '~': ' ',
    _: '-',
    tab: ' ',
    line: ' ',
    nestcell: ' ',
    emspace: ' ',
    enspace: ' ',
    emdash: '—',
    endash: '–',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
  }),
)
/** By a font's character set. */
const CODE_PAGES: Record<number, number> = {
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
}
const ENCODINGS: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  10000: 'macintosh',
  65001: 'utf-8',
}

/** The texts and the control words of an RTF file, each with the format that holds there. */
export async function* rtfEvents(bytes: Uint8Array): AsyncGenerator<RtfEvent> {
  const outer: RtfFormat[] = []
  const codePages = new Map<number | undefined, number | undefined>()
  let format: RtfFormat = { part: 'body', switches: [], substitutes: 1 }
  // A character may take several bytes, each of which is a token.
  let held: Buffer[] = []
  let toSkip = 0
  let isOptional = false
  const tokens: AsyncIterable<Token> = new Tokenize().end(Buffer.from(bytes))
  for await (const { type, word, param, data } of tokens) {
    if (data && word !== 'bin') {
      if (format.part !== 'other') held.push(data.subarray(toSkip))
      toSkip = Math.max(toSkip - data.length, 0)
      continue
    }
    if (held.length > 0) {
      const page = codePages.get(format.font) ?? codePages.get(undefined) ?? 1252
      yield { format, text: decoded(Buffer.concat(held), page) }
      held = []
    }
    toSkip = word === 'u' ? format.substitutes : 0
    if (type === GROUP_START) outer.push(format)
    else if (type === GROUP_END) {
      format = outer.pop() ?? format
      if (outer.length === 0) return
    } else if (word === 'u') yield { format, text: String.fromCharCode(param ?? 0) }
    else if (word === 'ansicpg') codePages.set(undefined, param)
    else if (word === 'fcharset') codePages.set(format.font ?? -1, CODE_PAGES[param ?? 0])
    else if (word) {
      format = changed(format, word, param, isOptional)
      const text = CHARACTERS.get(word)
      yield text ? { format, text } : { format, word, param }
    }
    isOptional = word === '*'
  }
  // Its last brace never came, so it was cut short.
  throw new UnreadableError('damaged')
}

function decoded(bytes: Buffer, codePage: number): string {
  const isWindows = codePage === 874 || (codePage >= 1250 && codePage <= 1258)
  const encoding = ENCODINGS[codePage] ?? `windows-${isWindows ? codePage : 1252}`
  return new TextDecoder(encoding).decode(bytes)
}

function changed(
  format: RtfFormat,
  word: string,
  param: number | undefined,
  isOptional: boolean,
): RtfFormat {
  const part = PARTS.find((name) => name === word)
  if (part && (part !== 'footnote' || format.part === 'body')) return { ...format, part }
  // The text of a box is among the instructions for its shape.
  if (NOT_SHOWN.test(word) || (isOptional && word !== 'shpinst'))
    return { ...format, part: 'other' }
  if (word === 'f') return { ...format, font: param }
  if (word === 'uc') return { ...format, substitutes: param ?? 1 }
  if (word === 'plain') return { ...format, switches: [] }
  if (word === 'nosupersub') return changed(format, 'super', 0, false)
  if (!SWITCH.test(word)) return format
  const others = format.switches.filter((name) => name !== word)
  return { ...format, switches: param === 0 ? others : [...others, word] }
}
