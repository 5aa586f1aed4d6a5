import { Sema } from 'async-sema'
import { compareDocuments, TooLargeError } from '../../documents/compare/compare.ts'
import type { Document } from '../../documents/document.ts'
import { rowText } from '../../documents/tables/text.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { tallyText } from '../../report/difference.ts'
import { isWebAddress } from '../../report/links.ts'
import { isRereadable, positionOf } from '../../report/source.ts'
import { isUnknown, type Quote, type Unknown, unclear } from './fate.ts'
import { type Rerun, rerun } from './queries.ts'
import type { SavedCitation, SavedQuery, SavedReport, SavedSource } from './saved.ts'
import type { ReplaySources } from './sources.ts'
import { withRowsOfText } from './text-rows.ts'
import { type Today, todayOf } from './today.ts'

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
    once<Today | Unknown>(),
    once<Rerun | Unknown>(),
    once<Today | Unknown>(),
    once<Quote[]>(),
  ]
  const isOfEarlierRelease = report.claims.every(({ unsourced }) => !unsourced)
  let count = 0
  const sourceOf = (n: number): SavedSource =>
    report.sources.find((source) => source.n === n) ?? { n, location: '', title: '' }

  async function read(source: SavedSource): Promise<Today | Unknown> {
    const { location, plugin } = source
    if (!isRereadable(source))
      return { type: 'unknown', obstacle: 'unrepeatable', reason: whyUnrepeatable(source, report) }
    return readOnce([location, plugin?.id], async () => {
      await reads.acquire()
      const reading = await sources.read(source, signal).finally(() => reads.release())
      if (reading.type === 'read') return todayOf(reading.document, language)
      const reason =
        reading.type === 'gone'
          ? words.replay.gone(location)
          : words.replay.unreachable(
              location,
              { ...words.unreadable, ...words.replay.refused }[reading.cause],
            )
      return { type: 'unknown', obstacle: reading.type, reason }
    })
  }

  async function documentsOf(all: SavedSource[]): Promise<Document[] | Unknown> {
    const found = await Promise.all(all.map(read))
    return found.find(isUnknown) ?? found.flatMap((one) => (isUnknown(one) ? [] : one.document))
  }

  async function ofQuery(quote: Omit<Quote, 'today'>, saved: SavedQuery): Promise<Quote> {
    const done = await runOnce(saved, async () => {
      const documents = await documentsOf(saved.tables.map(({ source }) => sourceOf(source)))
      const asking = { query: sources.query, language, signal }
      return Array.isArray(documents) ? rerun(saved, documents, quote.table, asking) : documents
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
    if (done.type === 'unknown') return { ...quote, query, today: done }
    const { result, document, doubt } = done
    const recounts = saved.tables.flatMap(({ name, rows, covered = rows }) => {
      const now = result.tables.find((one) => one.name === name)
      return [
        { name, before: covered, after: now?.covered ?? now?.rows ?? 0 },
        { name, before: rows, after: now?.rows ?? 0 },
        { name, before: saved.rowCount, after: result.rowCount },
      ]
    })
    const hasSameData = result.dataHash === saved.dataHash
    const today = await todayOf(document, language)
    return {
      ...quote,
      query,
      today,
      rerun: { hasSameData, recounts, doubt: hasSameData ? undefined : doubt },
    }
  }

  /** What a comparison came to is cited as a passage of each version, though it is code's own sentence. */
  function comparisonIn(text: string): Promise<Today | Unknown> | undefined {
    const counts = [Number(/\d[\d.,]*/.exec(text)?.[0].replace(/\D/g, '')), 0, null]
    const opens = (n: number | null): boolean =>
      text.startsWith(tallyText({ names: ['\0', ''], count: n }, words).split('\0')[0] ?? '\0')
    const found = counts.find(opens)
    if (found === undefined) return undefined
    return compareOnce(text, async () => {
      const nameOf = ({ location, title }: SavedSource): string =>
        isWebAddress(location) ? `“${title}”` : location
      const named = report.sources.filter((source) => text.includes(nameOf(source)))
      const pair = named
        .flatMap((older) => named.map((newer) => [older, newer] as const))
        .find(
          ([older, newer]) =>
            text === tallyText({ names: [nameOf(older), nameOf(newer)], count: found }, words),
        )
      const documents = pair && (await documentsOf([...pair]))
      if (documents && !Array.isArray(documents)) return documents
      const [older, newer] = documents ?? []
      if (!pair || !older || !newer) return unclear(words.replay.noComparison)
      try {
        const { count: now } = await compareDocuments([older, newer])
        const tally = tallyText({ names: [nameOf(pair[0]), nameOf(pair[1])], count: now }, words)
        return await todayOf(
          { source: pair[1], blocks: [{ kind: 'paragraph', text: tally }] },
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
      const { quote: text, quotedTable, query } = citation
      const source = sourceOf(citation.source)
      const isQuoted = quotedTable?.rows.every((row) => text.includes(rowText(quotedTable, row)))
      count += 1
      const table = isQuoted ? quotedTable : undefined
      const quote = { id: `q${count}`, source, language, text, table, ...positionOf(citation) }
      const compared = isRereadable(source) ? comparisonIn(text) : undefined
      const whole = query
        ? await ofQuery(quote, query)
        : { ...quote, today: await (compared ?? read(source)) }
      const mayHaveRows = !table && (isOfEarlierRelease || quotedTable !== undefined)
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
