import type { Messages } from '../i18n/en.ts'
import { clip, grouped, unique, uniqueBy } from '../lib/text.ts'
import {
  type Excerpt,
  MAX_FILES_NAMED,
  type Omission,
  type SkippedFile,
  sourcesOf,
} from './source.ts'
import { cellAt } from './tables/cell.ts'
import type { Table } from './tables/table.ts'

// What a reader is told of all that was left out of the sources, or could be read two ways.

/** A column that has figures such as 1.250, and one of them. */
interface AmbiguousColumn {
  heading: string
  example: string
}

const MAX_PARTS_CHARACTERS = 40
const MAX_OMISSIONS_A_FILE = 4
const MAX_COLUMNS_NAMED = 3

/** What was left out of the documents and sheets that these are from. */
export function omissionsBehind(excerpts: Excerpt[]): SkippedFile[] {
  const parts = excerpts.flatMap<Pick<Excerpt, 'source' | 'omissions'>>(
    (one) => one.query?.tables ?? one,
  )
  return parts.flatMap(({ source: { location }, omissions = [] }) =>
    omissions.map((omission) => ({ ...omission, location })),
  )
}

/** A caveat, if anything was left out. Files that have only no date come last. */
export function notRead(skipped: SkippedFile[], words: Messages): string[] {
  const isUndated = ({ cause }: Omission): number => Number(cause === 'undated')
  const ordered = skipped.toSorted((one, other) => isUndated(one) - isUndated(other))
  const files = grouped(ordered, ({ location }) => location).map((omissions) => {
    const isPending = omissions.some(({ cause }) => cause === 'ocr-pending')
    const told = omissions.filter(({ cause }) => !(isPending && cause === 'partly-scanned'))
    const texts = unique(told.map((one) => omissionText(one, words, MAX_PARTS_CHARACTERS)))
    return `${omissions[0]?.location} (${firstOf(texts, MAX_OMISSIONS_A_FILE, words).join('; ')})`
  })
  const named = firstOf(files, MAX_FILES_NAMED, words)
  return named.length > 0 ? [words.caveat.skippedFiles(named.join(', '))] : []
}

export function omissionText(omission: Omission, words: Messages, room = Infinity): string {
  const { cause, pages, parts, rows, sheet } = omission
  const listed = clip((parts ?? pages ?? []).join(', '), room)
  const why = rows ? words.caveat.firstRows(rows.searched, rows.total) : words.unreadable[cause]
  const where = cause === 'pictures' && pages ? words.caveat.picturesOn : why
  const what = `${where}${parts ? ':' : ''} ${listed}`.trim()
  return sheet ? `${words.report.sheet} “${sheet}”, ${what}` : what
}

/** A caveat for each source in whose rows a figure could be read two ways. */
export function ambiguitiesIn(excerpts: Excerpt[], words: Messages): string[] {
  const sources = grouped(excerpts, ({ source }) => source.location).flatMap((group) => {
    const tables = group.flatMap(({ table }) => table ?? [])
    const text = ambiguityText(tables, words, MAX_COLUMNS_NAMED)
    return text ? `${group[0]?.source.location}: ${text}` : []
  })
  return firstOf(sources, MAX_FILES_NAMED, words)
}

/** A caveat for the sources that passed `since:` by their file's date. What people gave is not held to it. */
export function fileDatesIn(excerpts: Excerpt[], words: Messages): string[] {
  const sources = excerpts.flatMap(sourcesOf).filter(({ isFileDate, via }) => isFileDate && !via)
  const named = firstOf(unique(sources.map(({ location }) => location)), MAX_FILES_NAMED, words)
  return named.length > 0 ? [words.caveat.fileDates(named.join(', '))] : []
}

export function ambiguityText(
  tables: Table[],
  words: Messages,
  most = Infinity,
): string | undefined {
  const columns = uniqueBy(tables.flatMap(ambiguousColumnsOf), ({ heading }) => heading)
  const named = columns.map(({ heading, example }) =>
    heading ? `${example} (${heading})` : example,
  )
  return named.length > 0
    ? words.caveat.ambiguous(firstOf(named, most, words).join(', '))
    : undefined
}

function ambiguousColumnsOf(table: Table): AmbiguousColumn[] {
  return table.columns.flatMap(({ heading, isAmbiguous }, index) => {
    const row = isAmbiguous && table.rows.find((one) => cellAt(table, one, index)?.isAmbiguous)
    return row ? { heading, example: row.cells[index] ?? '' } : []
  })
}

export function firstOf(texts: string[], count: number, { caveat }: Messages): string[] {
  const more = texts.length - count
  return more > 0 ? [...texts.slice(0, count), caveat.andMore(more)] : texts
}
