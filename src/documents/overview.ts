import type { Messages } from '../i18n/en.ts'
import { ascending, clip, firstThatFit, unique } from '../lib/text.ts'
import type { Excerpt, Position } from '../report/source.ts'
import type { Document } from './document.ts'
import { outlineOf } from './outline.ts'
import { type NamedTable, tablesOf } from './tables/named.ts'

const MAX_LINE_CHARACTERS = 120
const MAX_COLUMNS_CHARACTERS = 400
/** With more tables, their columns would crowd out their names. */
const MAX_TABLES_WITH_COLUMNS = 8

/** What a document holds, in about `room` characters: its size, opening, outline and tables. */
export function overviewOf(document: Document, room: number, words: Messages): Excerpt {
  const { source, pageCount, blocks } = document
  const [first] = blocks
  const tables = tablesOf(document)
  const lead = [
    words.documents.size(pageCount, tables.length),
    first?.kind === 'paragraph' ? clip(first.text, Math.floor(room / 4)) : '',
  ].filter(Boolean)
  const left = room - lengthOf(lead)
  const outline = outlineLines(document, tables.length > 0 ? left / 2 : left, words)
  const hasColumns = tables.length <= MAX_TABLES_WITH_COLUMNS
  const listed = tables.map((table) => `- ${table.name}: ${tableLine(table, hasColumns, words)}`)
  const lines = [...lead, ...outline, ...fitting(listed, left - lengthOf(outline), words)]
  const isOcr = blocks.some((block) => block.isOcr) || undefined
  return { source, text: lines.join('\n'), isOcr }
}

/** Its caption, place, size and columns. */
export function tableLine(table: NamedTable, hasColumns: boolean, words: Messages): string {
  const headings = table.columns.map(({ heading }) => heading).filter(Boolean)
  const columns = clip(headings.join('; '), MAX_COLUMNS_CHARACTERS)
  const caption = clip([...table.title.slice(-1), ...table.caption].join(' '), MAX_LINE_CHARACTERS)
  const parts = [
    caption,
    placeOf(table, words),
    words.documents.rows(table.rowCount),
    hasColumns && columns && words.documents.columns(columns),
  ]
  return parts.filter(Boolean).join(', ')
}

/** As many levels as fit, so that a long document is outlined to its end. */
function outlineLines(document: Document, room: number, words: Messages): string[] {
  const outline = outlineOf(document).filter(({ title, sheet }) => title !== sheet)
  const downTo = (deepest: number): string[] =>
    unique(
      outline
        .filter(({ level }) => level <= deepest)
        .map(({ title, level, page, slide }) => {
          const place = placeOf({ page, slide }, words)
          return `${'#'.repeat(level)} ${clip(title, MAX_LINE_CHARACTERS)}${place && ` (${place})`}`
        }),
    )
  const choices = ascending(outline.map(({ level }) => level)).map(downTo)
  const chosen = choices.findLast((lines) => lengthOf(lines) <= room) ?? choices[0] ?? []
  return fitting(chosen, room, words)
}

function fitting(lines: string[], room: number, { caveat }: Messages): string[] {
  const kept = firstThatFit(lines, room, (line) => line.length + 1)
  return kept.length < lines.length ? [...kept, caveat.andMore(lines.length - kept.length)] : lines
}

function lengthOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length + 1, 0)
}

function placeOf({ page, slide, sheet }: Position, { report }: Messages): string {
  if (sheet) return `${report.sheet} “${sheet}”`
  return page ? `${report.page} ${page}` : slide ? `${report.slide} ${slide}` : ''
}
