import { type Coverage, coverageOf } from '../documents/coverage.ts'
import type { Document } from '../documents/document.ts'
import { tableLine } from '../documents/overview.ts'
import { asRanges, inOrder, keyOf, pagesOf, passagesInAny } from '../documents/parts.ts'
import { tablesOf } from '../documents/tables/named.ts'
import type { Messages } from '../i18n/en.ts'
import { messages } from '../i18n/messages.ts'
import { clip, unique, uniqueBy } from '../lib/text.ts'
import { asksForGist } from '../report/given.ts'
import { isWebAddress } from '../report/links.ts'
import { firstOf } from '../report/omissions.ts'
import { type Conclusion, isWritten } from '../report/report.ts'
import {
  type Excerpt,
  identityOf,
  MAX_FILES_NAMED,
  type Source,
  sourcesOf,
  wholeOf,
} from '../report/source.ts'
import { citedIn, withCaveat } from './conclude.ts'
import { hasEmptyCells } from './grid/table.ts'
import type { Run } from './run.ts'
import { shownIn } from './slice-work.ts'

// What a reader is told of how much was read. Code counts it, from what researchers were shown.

const MAX_SKIPPED_CHARACTERS = 200
const MAX_TABLES_NAMED = 3

/**
 * Says it of each document that was to be read whole, and of one that was attached or opened, is cited,
 * and was read only in part. Where something was not found, it says it of all that was opened or attached.
 * In an answer in quotes, a few rows must not pass for their table.
 */
export async function withCoverage(run: Run, conclusion: Conclusion): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const steps = run.slices.flatMap((slice) => slice.steps)
  const isQuotes = conclusion.type === 'report' && !isWritten(conclusion)
  if (steps.length === 0 && conclusion.type === 'no-report') return withTablesNamed(run, conclusion)
  if (steps.length === 0 && !isQuotes) return conclusion
  const cited = citedIn(conclusion, run).filter(({ query }) => !query)
  const seen = unique([...shownIn(steps, run), ...cited])
  const isMissing =
    conclusion.type === 'no-report' ||
    run.slices.some(({ gaps }) => gaps.length > 0) ||
    hasEmptyCells(run)
  const toRead = steps.flatMap((step) => step.toRead ?? [])
  const opened = steps.flatMap(({ documents = [] }) => documents)
  const compared = steps.flatMap(({ comparison, documents = [] }) =>
    comparison?.count == null ? [] : documents,
  )
  const queried = seen.flatMap((one) => (one.query ? sourcesOf(one).map(identityOf) : []))
  const named = (ids: string[]): Source[] => ids.flatMap((id) => run.documents.sourceOf(id) ?? [])
  // A summary that was made from a search must not pass for one of the whole.
  const mayPassForWhole = ({ source }: Excerpt): boolean =>
    source.via === 'given' ||
    source.via === 'channel' ||
    opened.includes(run.documents.idOf(source) ?? '') ||
    asksForGist(run.request.topic)
  const counted = [
    ...named(toRead.map(({ document }) => document)),
    ...cited.filter(mayPassForWhole).map(({ source }) => source),
    ...(isMissing
      ? [...named(opened), ...run.documents.overviews.map(({ source }) => source)]
      : []),
  ]
  const quotedRows = isQuotes ? cited.filter(({ table }) => table) : []

  async function linesOn(document: Document): Promise<string[]> {
    const id = run.documents.idOf(document.source) ?? ''
    const coverage = await coverageOf(document, seen.filter(isFrom(document)))
    const wanted = toRead.filter((one) => one.document === id)
    if (wanted.length > 0) return [await wholeText(document, coverage, wanted, words)]
    const isQueried = coverage.unit === 'row' && queried.includes(identityOf(document.source))
    if (isQueried || compared.includes(id)) return []
    const tables = await partsOfTables(document, quotedRows.filter(isFrom(document)), words)
    const isCounted = counted.some((source) => isFrom(document)({ source }))
    const isTold = isCounted && (isMissing || coverage.read < coverage.total)
    return tables.length === 0 && isTold ? [coverageText(document, coverage, words)] : tables
  }

  const documents = await openAll(run, [...counted, ...quotedRows.map(({ source }) => source)])
  const lines = (await Promise.all(documents.map(linesOn))).flat()
  const read = unique(seen.map(({ source }) => identityOf(source)))
  const looked = isMissing ? [words.coverage.looked(steps.length, seen.length, read.length)] : []
  return withCaveat(conclusion, [...looked, ...firstOf(lines, MAX_FILES_NAMED, words)].join(' '))
}

/** A question about a whole table may share no word with its rows, and no researcher was there to query it. */
function withTablesNamed(
  { attached, sourcePolicy, verifyContext }: Run,
  conclusion: Conclusion,
): Conclusion {
  const words = messages[verifyContext.language]
  const lines = attached.read
    .filter(({ document }) => sourcePolicy.allows(document.source))
    .flatMap(({ document }) =>
      tablesOf(document).map((table) =>
        words.coverage.wholeTable(nameOf(document), tableLine(table, true, words)),
      ),
    )
  return withCaveat(conclusion, firstOf(lines, MAX_TABLES_NAMED, words).join(' '))
}

async function partsOfTables(
  document: Document,
  quoted: Excerpt[],
  words: Messages,
): Promise<string[]> {
  if (quoted.length === 0) return []
  const keys = new Set(quoted.map(keyOf))
  const all = await inOrder(document)
  return tablesOf(document).flatMap((table) => {
    const blocks = new Set<unknown>(table.blocks)
    const own = all.filter(({ block }) => blocks.has(document.blocks[block]))
    const shown = own.filter(({ excerpt }) => keys.has(keyOf(excerpt)))
    if (shown.length === 0 || shown.length === own.length) return []
    const rows = shown.flatMap(({ excerpt }) => excerpt.table?.rows ?? []).length
    const described = tableLine(table, true, words)
    return words.coverage.partOfTable(nameOf(document), described, Math.min(rows, table.rowCount))
  })
}

/** A source that cannot be opened again, such as a snippet, has no size to state. */
async function openAll({ documents }: Run, sources: Source[]): Promise<Document[]> {
  const opened = await Promise.all(uniqueBy(sources.map(wholeOf), identityOf).map(documents.reopen))
  return opened.filter((document) => document !== undefined)
}

async function wholeText(
  document: Document,
  coverage: Coverage,
  wanted: { section?: string }[],
  words: Messages,
): Promise<string> {
  const meant = new Set(await passagesInAny(document, wanted))
  const skipped = coverage.unread.filter((one) => meant.has(one))
  const pages = asRanges(pagesOf(skipped))
  const chapters = unique(skipped.map(({ chapter }) => chapter).filter(Boolean)).join('; ')
  const parts = [
    coverageText(document, coverage, words),
    pages && words.coverage.skippedPages(clip(pages, MAX_SKIPPED_CHARACTERS), coverage.unit),
    !pages && chapters && words.coverage.skippedSections(clip(chapters, MAX_SKIPPED_CHARACTERS)),
  ]
  return parts.filter(Boolean).join(' ')
}

function coverageText(document: Document, coverage: Coverage, words: Messages): string {
  const { read, partly, total, unit } = coverage
  if (unit === 'passage' && read === total) return words.coverage.all(nameOf(document))
  return read === 0 && partly > 0
    ? words.coverage.onlyParts(nameOf(document), partly, total, unit)
    : words.coverage.read(nameOf(document), read, total, unit, partly)
}

function nameOf({ source: { location, title } }: Document): string {
  return isWebAddress(location) ? `“${title}”` : location
}

function isFrom(document: Document): (excerpt: Pick<Excerpt, 'source'>) => boolean {
  return ({ source }) => identityOf(wholeOf(source)) === identityOf(document.source)
}
