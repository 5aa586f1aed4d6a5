import { cutToFit } from '../i18n/sentences.ts'
import { clip } from '../lib/text.ts'
import { type Excerpt, isSamePosition, positionOf } from '../report/source.ts'
import { compact, type Row, type Table } from '../report/tables/table.ts'
import {
  type Document,
  isHeading,
  MAX_HEADING_CHARACTERS,
  omissionsOf,
  type TableBlock,
  type TextBlock,
} from './document.ts'
import { MAX_TITLE_CHARACTERS } from './tables/captions.ts'
import { cutRow } from './tables/text.ts'

const MAX_CHARACTERS = 600
/** Text shorter than this seldom stands alone, so the next paragraph joins it. */
const SHORT_CHARACTERS = 200
const MANY_COLUMNS = 50
/** So much text is cut into passages without holding up the event loop. */
const PORTION_CHARACTERS = 100_000

export interface Candidate {
  excerpt: Excerpt
  /** The sheet and the heading that it stands under, when its text does not repeat them. */
  heading: string
  /** The nearest heading above it, which a section's passages share. */
  section: TextBlock | undefined
}

type Piece = Omit<Excerpt, 'source'>

/** A document's passages in order. Each step is short, however large the document is. */
export function* passagesOf(document: Document): Generator<Candidate & { block: number }> {
  const { source, blocks } = document
  const omissionsAt = omissionsBySheet(document)
  let headings: TextBlock[] = []
  /** The section's last passage, which the next block may join. */
  let open: Piece | undefined
  /** The position of the block in which that began. */
  let start = 0
  const candidateOf = (piece: Piece): Candidate & { block: number } => ({
    block: start,
    excerpt: { source: blocks[start]?.source ?? source, ...piece, ...omissionsAt(piece) },
    heading: [piece.sheet, headings.at(-1)?.text, blocks[start]?.source?.title]
      .filter((name) => name && !piece.text.includes(name))
      .join(' '),
    section: headings.at(-1),
  })
  for (const [position, block] of blocks.entries()) {
    const isSameSource = block.source?.location === blocks[start]?.source?.location
    if (isHeading(block)) {
      if (open) yield candidateOf(open)
      headings = open ? [block] : [...headings.slice(-9), block]
      open = undefined
    } else if (open && isSameSource && block.kind !== 'table' && belongsWith(open, block)) {
      open.text += `\n${block.text}`
    } else {
      const pieces =
        block.kind === 'table'
          ? cutTable(block)
          : cutText(block, open || block.source ? '' : leadOf(headings, block))
      for (const piece of pieces) {
        if (open) yield candidateOf(open)
        open = piece
        start = position
      }
    }
  }
  if (open) yield candidateOf(open)
}

/** A sheet's passages share one list. */
function omissionsBySheet(document: Document): (piece: Piece) => Pick<Piece, 'omissions'> {
  const all = omissionsOf(document)
  const lists = new Map(
    [undefined, ...all.map(({ sheet }) => sheet)].map((sheet) => [
      sheet,
      all.filter((one) => one.sheet === undefined || one.sheet === sheet),
    ]),
  )
  return ({ sheet }) => {
    const omissions = lists.get(sheet) ?? lists.get(undefined)
    return omissions?.length ? { omissions } : {}
  }
}

function belongsWith(passage: Piece, next: TextBlock): boolean {
  if (!isSamePosition(passage, next)) return false
  if (passage.text.length + next.text.length >= MAX_CHARACTERS) return false
  if (next.kind === 'item') return true
  return !passage.table && (passage.text.endsWith(':') || passage.text.length < SHORT_CHARACTERS)
}

/** Prose is quoted as it stands, so only a section's first passage has its headings. */
function* cutText(block: TextBlock, lead: string): Generator<Piece> {
  let opening = lead
  for (const portion of portionsOf(block.text)) {
    for (const text of cutToFit(portion, MAX_CHARACTERS - lead.length)) {
      yield { text: opening + text, ...positionOf(block) }
      opening = ''
    }
  }
}

/** The nearest headings on the same page, as many as leave room for text. Else a sheet's name. */
function leadOf(headings: TextBlock[], block: TextBlock): string {
  let lead = ''
  for (const heading of headings.toReversed()) {
    const isTooLong = lead.length + heading.text.length >= MAX_HEADING_CHARACTERS
    if (!isSamePosition(heading, block) || isTooLong) break
    if (heading.text) lead = `${heading.text}\n${lead}`
  }
  return lead || sheetLineOf(block)
}

function sheetLineOf({ sheet }: Pick<Piece, 'sheet'>): string {
  return sheet && sheet.length < MAX_HEADING_CHARACTERS ? `${sheet}\n` : ''
}

/** Rows mean little alone, so each passage repeats the table's title, its caption and their section. */
function* cutTable(block: TableBlock): Generator<Piece> {
  const { table } = block
  const lead = (table.title.length > 0 ? '' : sheetLineOf(block)) + titleOf(table)
  const pieceOf = (text: string, rows: Row[]): Piece => ({
    text: signLineOf(table, text, lead) + lead + text,
    ...positionOf(block),
    // A part of a very wide row would otherwise hold an empty cell for each of the others.
    table: table.columns.length > MANY_COLUMNS ? compact({ ...table, rows }) : { ...table, rows },
  })
  const room = MAX_CHARACTERS - lead.length - signLineOf(table, '', lead).length
  let text = ''
  let rows: Row[] = []
  for (const whole of table.rows) {
    const section = whole.section ? `${whole.section}:\n` : ''
    for (const { text: line, row } of cutRow(table, whole, room - section.length)) {
      const last = rows.at(-1)
      // A row below a section's last would seem to be in it.
      const added = `\n${row.section === last?.section ? '' : section || '\n'}${line}`
      if (last && text.length + added.length <= room) {
        text += added
        rows.push(row)
      } else {
        if (last) yield pieceOf(text, rows)
        text = section + line
        rows = [row]
      }
    }
  }
  if (rows.length > 0) yield pieceOf(text, rows)
}

function titleOf({ title, caption }: Table): string {
  const lines = [...title, ...caption]
  const room = Math.max(MAX_TITLE_CHARACTERS / lines.length, 100)
  const fits = lines.join('\n').length <= MAX_TITLE_CHARACTERS
  const kept = fits ? lines : lines.slice(-3).map((line) => clipMiddle(line, room))
  return kept.map((line) => `${line}\n`).join('')
}

/** A caption's unit is at its end. */
function clipMiddle(line: string, room: number): string {
  return line.length <= room ? line : `${clip(line, room / 2)}${line.slice(-room / 2)}`
}

/** The currency sign that stands only on a table's first row. */
function signLineOf({ columns }: Table, text: string, lead: string): string {
  const sign = columns.find((column) => column.sign && column.sign !== '%')?.sign
  return sign && !(lead + text).includes(sign) ? `(${sign})\n` : ''
}

/** A text file with no empty line is one block, however long. */
export function* portionsOf(text: string): Generator<string> {
  let rest = text
  while (rest.length > 2 * PORTION_CHARACTERS) {
    const end = endWithin(rest.slice(0, 2 * PORTION_CHARACTERS))
    yield rest.slice(0, end)
    rest = rest.slice(end).trimStart()
  }
  yield rest
}

/** After a sentence in the second half, else after a word, else between two characters. */
function endWithin(text: string): number {
  for (const pattern of [/(?<=\p{Ll}{4}[.!?]) (?=\p{Lu})/u, / /, /[^\udc00-\udfff]/]) {
    const found = text.slice(PORTION_CHARACTERS).search(pattern)
    if (found >= 0) return PORTION_CHARACTERS + found
  }
  return text.length
}
