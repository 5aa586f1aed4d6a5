import { type Coverage, coverageOf } from '../documents/coverage.ts'
import type { Document } from '../documents/document.ts'
import { tableLine } from '../documents/overview.ts'
import { asRanges, inOrder, keyOf, pagesOf, passagesIn } from '../documents/parts.ts'
import { tablesOf } from '../documents/tables/named.ts'
import type { Messages } from '../i18n/en.ts'
import { messages } from '../i18n/messages.ts'
import { clip, unique, uniqueBy } from '../lib/text.ts'
import { asksForGist } from '../report/given.ts'
import { isWebAddress } from '../report/links.ts'
import { firstOf } from '../report/omissions.ts'
import type { Conclusion } from '../report/report.ts'
import { type Excerpt, identityOf, MAX_FILES_NAMED, type Source } from '../report/source.ts'
import { citedIn } from './conclude.ts'
import { hasEmptyCells } from './grid/table.ts'
import type { Run } from './run.ts'
import { shownIn } from './slice-work.ts'

// What a reader is told of how much was read. Code counts it, from what researchers were shown.

const MAX_SKIPPED_CHARACTERS = 200

/**
 * Says it of each document that was to be read whole, and of one that was attached or opened, is cited,
 * and was read only in part. Where something was not found, it says it of all that was opened or attached.
 */
export async function withCoverage(run: Run, conclusion: Conclusion): Promise<Conclusion> {
  const words = messages[run.verifyContext.language]
  const steps = run.slices.flatMap((slice) => slice.steps)
  if (steps.length === 0) return conclusion
  const seen = shownIn(steps, run)
  const isMissing =
    conclusion.type === 'no-report' ||
    run.slices.some(({ gaps }) => gaps.length > 0) ||
    hasEmptyCells(run)
  const toRead = steps.flatMap((step) => step.toRead ?? [])
  const sourcesOf = (ids: string[]): Source[] =>
    ids.flatMap((id) => run.documents.sourceOf(id) ?? [])
  const cited = citedIn(conclusion, run).filter(({ query }) => !query)
  const opened = steps.flatMap(({ documents = [] }) => documents)
  // A summary that was made from a search must not pass for one of the whole.
  const mayPassForWhole = ({ source }: Excerpt): boolean =>
    source.via === 'given' ||
    opened.includes(run.documents.idOf(source) ?? '') ||
    asksForGist(run.request.topic)
  const sources = [
    ...sourcesOf(toRead.map(({ document }) => document)),
    ...cited.filter(mayPassForWhole).map(({ source }) => source),
    ...(isMissing ? sourcesOf(opened) : []),
    ...(isMissing ? run.documents.overviews.map(({ source }) => source) : []),
  ]
  // A query or a comparison goes over all of what it is given.
  const computed = new Set(
    steps.flatMap(({ isComputed, documents = [] }) => (isComputed ? documents : [])),
  )
  const lines: string[] = []
  for (const document of await openAll(run, sources)) {
    const id = run.documents.idOf(document.source)
    const wanted = toRead.filter((one) => one.document === id)
    const coverage = await coverageOf(document, seen.filter(isFrom(document)))
    if (wanted.length > 0) lines.push(await wholeText(document, coverage, wanted, words))
    else if (!computed.has(id ?? '') && (isMissing || coverage.read < coverage.total))
      lines.push(coverageText(document, coverage, words))
  }
  const read = unique(seen.map(({ source }) => identityOf(source)))
  const looked = isMissing ? [words.coverage.looked(steps.length, seen.length, read.length)] : []
  const told = [...looked, ...firstOf(lines, MAX_FILES_NAMED, words)]
  return {
    ...conclusion,
    caveats: [...conclusion.caveats, ...(told.length > 0 ? [told.join(' ')] : [])],
  }
}

/** For an answer in quotes: a few rows must not pass for their table, nor a few passages for a file. */
export async function quotedParts(run: Run, quoted: Excerpt[]): Promise<string[]> {
  const words = messages[run.verifyContext.language]
  const sources = quoted
    .filter(({ table, source }) => table || source.via === 'given')
    .map(({ source }) => source)
  const lines: string[] = []
  for (const document of await openAll(run, sources)) {
    const own = quoted.filter(isFrom(document))
    const tables = await partsOfTables(document, own, words)
    const coverage = await coverageOf(document, own)
    const isPartial = document.source.via === 'given' && coverage.read < coverage.total
    lines.push(
      ...(tables.length === 0 && isPartial ? [coverageText(document, coverage, words)] : tables),
    )
  }
  return firstOf(lines, MAX_FILES_NAMED, words)
}

async function partsOfTables(
  document: Document,
  quoted: Excerpt[],
  words: Messages,
): Promise<string[]> {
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
  const opened = await Promise.all(uniqueBy(sources, identityOf).map(documents.reopen))
  return opened.filter((document) => document !== undefined)
}

async function wholeText(
  document: Document,
  coverage: Coverage,
  wanted: { section?: string }[],
  words: Messages,
): Promise<string> {
  const meant = new Set((await Promise.all(wanted.map((one) => passagesIn(document, one)))).flat())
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

function isFrom(document: Document): (excerpt: Excerpt) => boolean {
  return ({ source }) => identityOf(source) === identityOf(document.source)
}
