import { oneLine } from '../lib/text.ts'
import type { Position, Source, Unreadable } from '../report/source.ts'

export interface Block extends Position {
  /** An `item` belongs to a list, a `row` to a table. */
  kind: 'heading' | 'paragraph' | 'item' | 'row'
  text: string
  /** What a long row's text is made of, so that it can be cut between cells. */
  cells?: RowCell[]
}

export interface RowCell {
  heading: string
  text: string
}

/** A link in a page's own text, as opposed to its menus. */
export interface Link {
  text: string
  /** Absolute, and http(s). */
  url: string
}

interface Body {
  blocks: Block[]
  /** The pages that are pictures, in a file whose other pages have text. */
  scannedPages?: number[]
  links?: Link[]
  /** The address that a page gives as its own. It is the page's word, and may be false. */
  canonical?: string
}

export interface Document extends Body {
  source: Source
}

/** What a file says, and what it says about itself. */
export interface Content extends Body, Partial<Pick<Source, 'title' | 'publisher' | 'date'>> {}

/** `name` stands in for a title that the content lacks. */
export function documentOf(content: Content, location: string, name: string): Document {
  const { title, publisher, date, ...body } = content
  const heading = body.blocks.find(({ kind }) => kind === 'heading')?.text
  const details = { ...(publisher && { publisher }), ...(date && { date }) }
  return { ...body, source: { location, title: title || heading || tidy(name), ...details } }
}

export function charactersIn(blocks: Block[]): number {
  return blocks.reduce((sum, { text }) => sum + text.length, 0)
}

/** What is known of a file from outside it. */
export interface FileHints {
  charset?: string
  /** Set for a page from the web. */
  url?: string
}

export type Reader = (bytes: Uint8Array, hints?: FileHints) => Content | Promise<Content>

export class UnreadableError extends Error {
  override readonly name = 'UnreadableError'
  readonly reason: Unreadable

  constructor(reason: Unreadable) {
    super(`The file cannot be read: ${reason}`)
    this.reason = reason
  }
}

const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}]/gu

/** Text as a reader sees it: on one line, with nothing invisible in it. */
export function tidy(text: string): string {
  return oneLine(text.replace(INVISIBLE, '')).normalize()
}

export interface File {
  bytes: Uint8Array
  /** A file's name, or a URL's path. Its extension tells the format, unless `contentType` does. */
  name: string
  /** As an HTTP header gives it, perhaps with a charset. */
  contentType?: string
  /** Set for a web page, of which only the article is wanted. Its links start from here. */
  url?: string
}
