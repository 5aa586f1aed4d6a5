import type { Language } from '../../../i18n/language.ts'
import { clip } from '../../../lib/text.ts'
import { type Span, textOf, withMinusKept } from '../../../report/document/document.ts'

// A document as it is set on pages, which the PDF and the DOCX writer share.

export interface PageSpan extends Span {
  isMarked?: boolean
  /** Small and grey. */
  isAside?: boolean
}

export interface Picture {
  bytes: Uint8Array
  /** Its width over its height. */
  aspect: number
  altText: string
}

/** Its paragraphs, and any tables between them. Word needs a paragraph last. */
export type Cell = (PageSpan[] | Grid)[]

export interface Column {
  /** Its part of the table's width. Together they make 1. */
  share: number
  isFlushRight?: boolean
}

export interface Grid {
  type: 'table'
  columns: Column[]
  /** The first is the header. */
  rows: Cell[][]
}

export type PagePart =
  | { type: 'heading'; spans: PageSpan[]; startsPage?: boolean }
  /** A caption stays with what follows it. A note and a working are set small, below what they are about. */
  | { type: 'paragraph' | 'quote' | 'caption' | 'note' | 'working'; spans: PageSpan[] }
  | { type: 'list'; items: PageSpan[][]; isNumbered: boolean }
  | { type: 'source'; mark: string; spans: PageSpan[] }
  | { type: 'code'; text: string }
  | { type: 'picture'; picture: Picture }
  | Grid

export interface Layout {
  title: string
  dateline: string
  language: Language
  parts: PagePart[]
}

export const COLOUR = {
  text: '#1d2530',
  accent: '#1f5f99',
  muted: '#5f6b78',
  rule: '#d9dee4',
  shade: '#eef2f6',
  mark: '#fff0a8',
}

/** A4, in points. */
export const PAGE = { width: 595, height: 842, margin: 56 }
export const TEXT_WIDTH = PAGE.width - 2 * PAGE.margin
const MAX_PICTURE_HEIGHT = 640
const MAX_FOOTER_CHARACTERS = 80

export function sizeOf({ aspect }: Picture): { width: number; height: number } {
  const width = Math.min(TEXT_WIDTH, MAX_PICTURE_HEIGHT * aspect)
  return { width, height: width / aspect }
}

/** Text that runs on, whatever line breaks it had. A mark is set small, and stays with the word before it. */
export function running(spans: Span[]): PageSpan[] {
  return spans.map((span, at) => {
    const isMark = span.role === 'mark'
    const space = isMark || (span.text === ' ' && spans[at + 1]?.role === 'mark') ? '\u00a0' : ' '
    return { ...span, text: withMinusKept(span).replace(/[^\S\u00a0]+/g, space), isAside: isMark }
  })
}

/** Such a table is not cut by the end of a page. */
export function isShort({ rows }: Grid): boolean {
  return (
    rows.length <= 12 && rows.flat(2).every((one) => Array.isArray(one) && textOf(one).length <= 80)
  )
}

export function heading(text: string): PagePart {
  return { type: 'heading', spans: [{ text: withMinusKept({ text }) }] }
}

export function footerSpans(title: string): PageSpan[] {
  return [{ text: clip(title, MAX_FOOTER_CHARACTERS) }]
}
