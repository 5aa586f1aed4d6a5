import { oneLine } from '../lib/text.ts'
import {
  isSamePosition,
  type Omission,
  type Position,
  type Source,
  type Unreadable,
} from '../report/source.ts'
import type { Column, Row, Table } from '../report/tables/table.ts'
import { titleOf } from './name.ts'
import { tableLines } from './tables/text.ts'

interface Located extends Position {
  /** Set in a document that is made of several sources. Its passages are cited as this one's. */
  source?: Source
}

export interface TextBlock extends Located {
  /** An `item` belongs to a list, or is a note below a table. */
  kind: 'heading' | 'paragraph' | 'item'
  text: string
  /** A heading's depth, from 1, where the format tells it. */
  level?: number
}

/** A table, or the part of one that stands on a page. */
export interface TableBlock extends Located {
  kind: 'table'
  table: Table
  /** The later rows of a very long table are kept here, and not in `table`. Search does not see them. */
  packed?: { rowCount: number; data: string }
}

export type Block = TextBlock | TableBlock

/** A link in a page's own text, as opposed to its menus. */
export interface Link {
  text: string
  /** Absolute, and http(s). */
  url: string
}

/** A line of a table of contents. */
export interface OutlineEntry extends Position {
  title: string
  /** From 1. */
  level: number
}

interface Body {
  blocks: Block[]
  /** How many pages or slides it has, empty ones included. */
  pageCount?: number
  /** A PDF's own outline. */
  bookmarks?: OutlineEntry[]
  /** The pages that are pictures and were not read, in a file whose other pages have text. */
  scannedPages?: number[]
  /** What else its reader left out. */
  omissions?: Omission[]
  links?: Link[]
  /** The lines of its headers and footers, and its links as written. They are only compared, never searched or followed. */
  margins?: string[]
  targets?: { text: string; url: string }[]
  /** The address that a page gives as its own. It is the page's word, and may be false. */
  canonical?: string
}

export interface Document extends Body {
  source: Source
}

/** What a file says, and what it says about itself. */
export interface Content
  extends Body,
    Partial<Pick<Source, 'title' | 'publisher' | 'date' | 'isFileDate'>> {
  /** From the file's properties. That is as often a typist, a printer or a login as the publisher. */
  author?: string
}

/** `name` stands in for a title that the content lacks. */
export function documentOf(content: Content, location: string, name: string): Document {
  const { title, publisher, date, isFileDate, ...body } = content
  const names = { stated: title, heading: headingOf(body.blocks), name: tidy(name) }
  const details = {
    ...(publisher && { publisher }),
    ...(date && { date }),
    ...(isFileDate && { isFileDate }),
  }
  return {
    ...body,
    source: { location, title: titleOf(names, firstPageOf(body.blocks)), ...details },
  }
}

/** With a change to its own source and to each of its blocks'. */
export function withSources(document: Document, change: (source: Source) => Source): Document {
  const blocks = document.blocks.map((one) =>
    one.source ? { ...one, source: change(one.source) } : one,
  )
  return { ...document, source: change(document.source), blocks }
}

const FIRST_PAGE = { blocks: 60, characters: 3000 }

/** The opening of the first page or slide that has text. Other files have none. */
export function firstPageOf(blocks: Block[]): string {
  const [first] = blocks
  if (!first?.page && !first?.slide) return ''
  const onIt = blocks.slice(0, FIRST_PAGE.blocks).filter((block) => isSamePosition(block, first))
  return onIt.map(textOf).join('\n').slice(0, FIRST_PAGE.characters)
}

/** All that was left out of a document that was read. */
export function omissionsOf({ scannedPages: pages = [], omissions = [] }: Body): Omission[] {
  return pages.length > 0 ? [{ cause: 'partly-scanned', pages }, ...omissions] : omissions
}

const SEPARATORS = ': ; '

/** A table that opens a file may have its title among its heading rows. */
function headingOf(blocks: Block[]): string | undefined {
  const [first, second] = blocks.filter((block) => block.kind === 'table' || block.text !== '')
  const isUntitled = first?.kind === 'table' && second?.kind !== 'heading'
  const caption = isUntitled ? first.table.caption.find((line) => /^\p{L}.* .* /u.test(line)) : ''
  // OCR misreads the lettering of a cover, whose words the pages with text of their own repeat.
  const own = blocks.filter(({ isOcr }) => !isOcr)
  const legible = 2 * own.length > blocks.length ? own : blocks
  return caption || legible.find((block): block is TextBlock => block.kind === 'heading')?.text
}

export const MAX_HEADING_CHARACTERS = 200

/** A heading too long to repeat above passages is ordinary text. */
export function isHeading(block: Block | undefined): block is TextBlock & { kind: 'heading' } {
  return block?.kind === 'heading' && block.text.length < MAX_HEADING_CHARACTERS
}

/** A table has a line for each row. */
export function textOf(block: Block): string {
  return block.kind === 'table' ? tableLines(block.table).join('\n') : block.text
}

/** As its passages will have them, with each cell under its heading. */
export function charactersIn(blocks: Block[]): number {
  const inRows = ({ columns, rows }: Table): number =>
    rows.reduce((sum, row) => sum + charactersInRow(row, columns), 0)
  return blocks.reduce(
    (sum, block) => sum + (block.kind === 'table' ? inRows(block.table) : block.text.length),
    0,
  )
}

export function charactersInRow({ cells }: Row, columns: Column[]): number {
  return cells.reduce(
    (sum, cell, at) =>
      cell ? sum + cell.length + (columns[at]?.heading.length ?? 0) + SEPARATORS.length : sum,
    0,
  )
}

/** A table has as many as it has rows. */
export function linesIn(block: Block): number {
  return block.kind === 'table' ? block.table.rows.length : 1
}

/** Text where it stands on an upright page. */
export interface TextItem {
  str: string
  x: number
  /** Of its baseline, above the foot of the page. */
  y: number
  width: number
  fontSize: number
  hasEOL?: boolean
  /** Tells one font from another, and nothing more. */
  font?: string
  /** It runs in another direction than the page's text, and is placed as if that were upright. */
  isTurned?: boolean
}

/** What OCR read, by page. A picture with no writing has no items. */
export type Recognized = Partial<Record<number, TextItem[]>>

/** What is known of a file from outside it. */
export interface FileHints extends Pick<File, 'scans' | 'keepsLines'> {
  charset?: string
  /** Set for a page from the web. */
  url?: string
  /** Reads a file that is inside this one. */
  readInner?: (file: File) => Promise<Content>
}

export type Reader = (bytes: Uint8Array, hints?: FileHints) => Content | Promise<Content>

export class UnreadableError extends Error {
  override readonly name = 'UnreadableError'
  readonly reason: Unreadable
  /** With `no-text`: the pages in which OCR may find some. */
  readonly scannedPages: number[] | undefined

  constructor(reason: Unreadable, scannedPages?: number[]) {
    super(`The file cannot be read: ${reason}`)
    this.reason = reason
    this.scannedPages = scannedPages
  }
}

const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}]/gu
const MAY_BE_UNTIDY = /[^ -~]|^ | $| {2}/

/** Text as a reader sees it: on one line, with nothing invisible in it. */
export function tidy(text: string): string {
  return MAY_BE_UNTIDY.test(text) ? oneLine(text.replace(INVISIBLE, '')).normalize() : text
}

export interface File {
  bytes: Uint8Array
  /** A file's name, or a URL's path. Its extension tells the format, unless `contentType` does. */
  name: string
  /** As an HTTP header gives it, perhaps with a charset. */
  contentType?: string
  /** Set for a web page, of which only the article is wanted. Its links start from here. */
  url?: string
  /** Set for text from a program, whose lines are rows or entries more often than wrapped prose. */
  keepsLines?: boolean
  /** After OCR: the pages that were found to be pictures, and what was read of them. */
  scans?: { pages: number[]; recognized: Recognized }
}
