import { Sema } from 'async-sema'
import { compareDocuments, TooLargeError } from '../../documents/compare/compare.ts'
import type { Document } from '../../documents/document.ts'
import { rowText } from '../../documents/tables/text.ts'
import { messages } from '../../i18n/messages.ts'
import { grouped, unique } from '../../lib/text.ts'
import { tallyText } from '../../report/difference.ts'
import { isWebAddress } from '../../report/links.ts'
import { identityOf, isRereadable, positionOf } from '../../report/source.ts'
import { type CurrentSource, currentSourceOf, isUncheckable, type Quote } from './current-source.ts'
import { type Rerun, rerun } from './queries.ts'
import {
  citationsOf,
  type SavedCitation,
  type SavedComparison,
  type SavedQuery,
  type SavedReport,
  type SavedSource,
} from './saved.ts'
import type { ReplaySources } from './sources.ts'
import { withRowsOfText } from './text-rows.ts'
import { type Uncheckable, unclear } from './verdict.ts'

/** A citation with its source as it is now. One that was saved as text may make two: its rows, and the rest. */
export type QuotesOf = (citation: SavedCitation) => Promise<Quote[]>

const READS_AT_ONCE = 4

/** Reads each source once, runs each query once, and makes each comparison once. */
export function createQuotes(
  report: SavedReport,
  sources: ReplaySources,
  signal: AbortSignal,
): QuotesOf {
  const { language } = report
  const words = messages[language]
  const reads = new Sema(READS_AT_ONCE)
  const [readOnce, runOnce, compareOnce, quoteOnce] = [
    once<CurrentSource | Uncheckable>(),
    once<(Rerun & { today: CurrentSource }) | Uncheckable>(),
    once<CurrentSource | Uncheckable>(),
    once<Quote[]>(),
  ]
  const runs = { count: 0 }
  let count = 0
  const sourceOf = (n: number): SavedSource =>
    report.sources.find((source) => source.n === n) ?? { n, location: '', title: '' }

  const quotesBySource = grouped(
    report.claims.flatMap(citationsOf).filter(({ query, comparison }) => !query && !comparison),
    ({ source }) => `${source}`,
  )
  const quotedFrom = ({ n }: SavedSource): string[] =>
    unique(quotesBySource.find(([first]) => first?.source === n)?.map(({ quote }) => quote) ?? [])

  async function read(source: SavedSource): Promise<CurrentSource | Uncheckable> {
    const { location, plugin } = source
    if (!isRereadable(source))
      return {
        type: 'uncheckable',
        obstacle: 'unrepeatable',
        reason: whyUnrepeatable(source, report),
      }
    return readOnce([location, plugin?.id], async () => {
      await reads.acquire()
      const reading = await sources.read(source, signal).finally(() => reads.release())
      if (reading.type === 'read')
        return currentSourceOf(reading.document, language, quotedFrom(source))
      const reason =
        reading.type === 'gone'
          ? words.replay.gone(location)
          : words.replay.unreachable(
              location,
              { ...words.unreadable, ...words.replay.refused }[reading.cause],
            )
      return { type: 'uncheckable', obstacle: reading.type, reason }
    })
  }

  async function documentsOf(all: SavedSource[]): Promise<Document[] | Uncheckable> {
    const found = await Promise.all(all.map(read))
    return (
      found.find(isUncheckable) ?? found.flatMap((one) => (isUncheckable(one) ? [] : one.document))
    )
  }

  async function ofQuery(quote: Omit<Quote, 'today'>, saved: SavedQuery): Promise<Quote> {
    const done = await runOnce(saved, async () => {
      const documents = await documentsOf(saved.tables.map(({ source }) => sourceOf(source)))
      if (!Array.isArray(documents)) return documents
      const asking = { query: sources.query, language, signal, runs }
      const again = await rerun(saved, documents, quote.table, asking)
      return again.type === 'rerun'
        ? { ...again, today: await currentSourceOf(again.document, language) }
        : again
    })
    const sizes = [
      ...saved.tables.flatMap(({ rows, covered = rows }) => [rows, covered]),
      saved.rowCount,
    ]
    const {
      thresholds = [],
      years = [],
      counts = [],
    } = done.type === 'rerun' ? done.result.terms : {}
    const tables = saved.tables.map((table) => ({ ...table, source: sourceOf(table.source) }))
    const query = {
      ...saved,
      tables,
      terms: { thresholds, years, counts: unique([...counts, ...sizes]) },
    }
    if (done.type === 'uncheckable') return { ...quote, query, today: done }
    const { result, today, doubt } = done
    const recounts = saved.tables.flatMap(({ name, rows, covered = rows }) => {
      const now = result.tables.find((one) => one.name === name)
      return [
        { name, before: covered, after: now?.covered ?? now?.rows ?? 0 },
        { name, before: rows, after: now?.rows ?? 0 },
        { name, before: saved.rowCount, after: result.rowCount },
      ]
    })
    const hasSameData = result.dataHash === saved.dataHash
    return {
      ...quote,
      query,
      today,
      rerun: { hasSameData, result, recounts, doubt: hasSameData ? undefined : doubt },
    }
  }

  /** What a comparison came to is cited as a passage of each version, though it is code's own sentence. */
  function comparedAgain(saved: SavedComparison): Promise<CurrentSource | Uncheckable> {
    return compareOnce(saved, async () => {
      if (saved.isOfTables) return unclear(words.replay.noComparison)
      const documents = await documentsOf(
        saved.sources.map(
          (one) =>
            report.sources.find((listed) => identityOf(listed) === identityOf(one)) ?? {
              ...one,
              n: 0,
            },
        ),
      )
      if (!Array.isArray(documents)) return documents
      const [older, newer] = documents
      if (!older || !newer) return unclear(words.replay.noComparison)
      try {
        const { count: now } = await compareDocuments([older, newer])
        const text = tallyText({ names: saved.names, count: now }, words)
        return await currentSourceOf(
          { source: newer.source, blocks: [{ kind: 'paragraph', text }] },
          language,
        )
      } catch (error) {
        if (error instanceof TooLargeError) return unclear(error.message)
        throw error
      }
    })
  }

  return (citation) =>
    quoteOnce(citation, async () => {
      const { quote: text, quotedTable, query, comparison } = citation
      const source = sourceOf(citation.source)
      const isQuoted = quotedTable?.rows.every((row) => text.includes(rowText(quotedTable, row)))
      count += 1
      const table = isQuoted ? quotedTable : undefined
      const quote = { id: `q${count}`, source, language, text, table, ...positionOf(citation) }
      const whole = query
        ? await ofQuery(quote, query)
        : { ...quote, today: await (comparison ? comparedAgain(comparison) : read(source)) }
      const mayHaveRows = !table && (report.version === 1 || quotedTable !== undefined)
      return mayHaveRows ? withRowsOfText({ ...whole, mayHaveRows }) : [whole]
    })
}

function whyUnrepeatable(source: SavedSource, { language }: SavedReport): string {
  const { title, location, via, plugin, readOn, isEarlier } = source
  const words = messages[language].replay.unrepeatable
  if (readOn || isEarlier) return words.earlier(location)
  if (plugin) return words.plugin(`“${title}”`, plugin.id)
  if (via === 'watch') return words.event(`“${title}”`)
  return via === 'given' && !isWebAddress(location)
    ? words.attachment(location)
    : words.message(`“${title}”`)
}

function once<Result>(): (key: unknown, work: () => Promise<Result>) => Promise<Result> {
  const begun = new Map<string, Promise<Result>>()
  return (key, work) => {
    const name = JSON.stringify(key)
    const result = begun.get(name) ?? work()
    begun.set(name, result)
    return result
  }
}
