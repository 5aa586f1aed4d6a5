import { oneLine } from '../../lib/text.ts'
import type { TablePart } from '../document/document.ts'
import { ADDRESS } from '../links.ts'

/** How text and links are written for one reader of Markdown. */
export interface Markup {
  /** Makes any text show as itself. */
  text(text: string): string
  link(label: string, url: string): string
  /** A file's path. */
  path(path: string): string
  /** One line within a code fence. */
  code(line: string): string
}

/** A stretch of Markdown that may be cut between its parts; each piece then repeats head and tail. */
export interface Block {
  head?: string
  parts: string[]
  joiner: string
  tail?: string
  /** Set for a table, whose rows are its parts. */
  table?: TablePart
}

/** For where a backtick cannot be escaped, and would end a stretch of code. */
export const LIKE_BACKTICK = '\u02cb'

const AROUND_ADDRESSES = new RegExp(`(${ADDRESS.source})`, ADDRESS.flags)

export function joinBlock({ head = '', parts, joiner, tail = '' }: Block): string {
  return head + parts.join(joiner) + tail
}

export function prose(parts: string[]): Block {
  return { parts, joiner: ' ' }
}

export function list(items: string[]): Block[] {
  return items.length > 0 ? [{ parts: items, joiner: '\n' }] : []
}

export function fenced(lines: string[], markup: Markup): Block {
  return { head: '```\n', parts: lines.map(markup.code), joiner: '\n', tail: '\n```' }
}

/** `escapeTags` deals with `<`, `>` and `&`, on which readers differ. */
export function createMarkup(escapeTags: (text: string) => string): Markup {
  const escapeInline = (text: string): string => escapeTags(text.replace(/[\\`*_[\]|~]/g, '\\$&'))
  // An address within text is set as code, which no reader turns into a link.
  const escapePiece = (piece: string, index: number): string =>
    index % 2 === 1 ? `\`${piece}\`` : escapeInline(piece)
  return {
    text: (text) =>
      escapeLineStart(oneLine(text).split(AROUND_ADDRESSES).map(escapePiece).join('')),
    path: (path) =>
      /^[\p{L}\p{N} ./_()-]+$/u.test(path) ? `\`${path}\`` : escapeInline(oneLine(path)),
    code: (line) => line.replace(/`{3,}/g, (fence) => LIKE_BACKTICK.repeat(fence.length)),
    link: (label, url) => `[${escapeInline(oneLine(label))}](${encodeDestination(url)})`,
  }
}

export const commonMark: Markup = createMarkup((text) =>
  text.replace(/<(?=[^\s\d])|&(?=#?\w+;)/g, '\\$&'),
)

function escapeLineStart(text: string): string {
  return text.replace(/^[#>+-]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
}

export function encodeDestination(url: string): string {
  return url.replace(/[\s()<>|\\`\p{Cc}]/gu, (character) =>
    character === '(' ? '%28' : character === ')' ? '%29' : encodeURIComponent(character),
  )
}
