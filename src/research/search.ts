import { setMaxListeners } from 'node:events'
import type { Document } from '../documents/document.ts'
import type { IndexedDocument } from '../documents/passage-index.ts'
import { countMatches, rank } from '../documents/ranking.ts'
import type { Language } from '../i18n/language.ts'
import { inTurn, uniqueBy } from '../lib/text.ts'
import { type PrivateSources, privateSourcesOf } from '../report/privacy.ts'
import { allowsSource, areaOf, lacksOnlyDate, reaches, type Scope } from '../report/scope.ts'
import {
  type Excerpt,
  identityOf,
  type Place,
  type SkippedFile,
  type Source,
} from '../report/source.ts'
import type { Connector, Query, Restricted, Results } from './connector.ts'

/** A query, and the rules that it is put under. The operator's own needs none. */
export interface Search extends Query {
  limit: number
  mayUse?(connector: Restricted): boolean
  /** Whether a place that charges may still be asked. */
  mayPay?(): Promise<boolean>
  /** Whether its text must not be sent to that connector. */
  holdsBack?(text: string, connectorId: string): Promise<boolean>
  /** Whether a passage is a copy of a draft that is being checked, and so no evidence. */
  isCopy?(excerpt: Excerpt): boolean
}

export interface SearchResult {
  /** Best first, at most `limit`. */
  excerpts: Excerpt[]
  /** How many matched in all, if the search asked for that. */
  matched?: number
  places: Place[]
  skipped: SkippedFile[]
  /** The documents that were read for it. */
  documents: Document[]
  restsOn: PrivateSources[]
  refusal?: string
  remark?: string
}

/** Copies of a draft match its claims best, and must not crowd out the rest. */
const ROOM_FOR_COPIES = 4

/** The country to search in, for words in a language about a topic. */
export function regionOf(language: Language, topic: string): Query['region'] {
  return language === 'id' || /indonesia/i.test(topic) ? 'ID' : undefined
}

/** Asks each connector in turn, and ranks what they have. A place's failure is its `outage`. */
export async function searchAll<Context>(
  connectors: Connector<Context>[],
  search: Search,
  context: Context,
): Promise<SearchResult> {
  search.signal.throwIfAborted()
  // A round's dozen searches wait on one signal, which Node would report as a leak.
  setMaxListeners(0, search.signal)
  const all: Promise<Results>[] = []
  for (const connector of connectors) {
    const asking = ask(connector, search, context)
    all.push(asking)
    // Its failure is thrown below, unless another's comes first.
    if (connector.isConcurrent) asking.catch(() => undefined)
    else if ((await asking).isFinal) break
  }
  return merge(await Promise.all(all), search)
}

async function ask<Context>(
  connector: Connector<Context>,
  search: Search,
  context: Context,
): Promise<Results> {
  const { limit: _limit, mayUse, mayPay: _mayPay, holdsBack, isCopy: _isCopy, ...query } = search
  const names = mayUse?.(connector) === false ? [] : await placesToAsk(connector, search)
  if (names.length === 0) return {}
  const isScreened = !connector.isLocal || connector.isScreened
  if (isScreened && (await holdsBack?.(query.text, connector.id))) {
    return { places: names.map((name) => ({ name, outage: 'private-query' })) }
  }
  return connector.search({ ...query, only: names.map((name) => name.toLowerCase()) }, context)
}

/** People chose the thread's documents by name, so a specialist that is limited to other places reads them too. */
export function placesWithin(
  { id, area, places = [id] }: Pick<Connector, 'id' | 'area' | 'places'>,
  only?: string[],
): string[] {
  return places.filter((name) => area === 'thread' || (only?.includes(name.toLowerCase()) ?? true))
}

async function placesToAsk<Context>(
  connector: Connector<Context>,
  search: Search,
): Promise<string[]> {
  const wanted = isInScope(connector, search.scope) ? placesWithin(connector, search.only) : []
  const free = wanted.filter((name) => !connector.feeOf?.({ name }))
  return free.length < wanted.length && (await search.mayPay?.()) === false ? free : wanted
}

export function isInScope(restricted: Restricted, scope: Scope): boolean {
  return reaches(scope, areaOf(restricted))
}

export function merge(all: Results[], search: Search): SearchResult {
  const { scope } = search
  const copies = copiesAmong(all)
  const best = (isAllowed: (source: Source) => boolean): Excerpt[] =>
    bestOf(all, search, (source) => isAllowed(source) && !copies.has(source))
  const isAllowed = (source: Source): boolean => allowsSource(scope, source) && !copies.has(source)
  const excerpts = best(isAllowed)
  const undated = scope.since ? undatedAmong(best, scope) : []
  return {
    excerpts,
    matched: search.isCounted ? matchedIn(all, search, excerpts, isAllowed) : undefined,
    places: all.flatMap(({ places = [] }) => places),
    skipped: [
      ...all.flatMap(({ skipped = [] }) => skipped),
      ...undated.map(({ location }): SkippedFile => ({ location, cause: 'undated' })),
    ],
    refusal: all.find(({ refusal }) => refusal)?.refusal,
    remark: all.find(({ remark }) => remark)?.remark,
    documents: all.flatMap(({ documents = [] }) => documents),
    restsOn: [
      ...all.flatMap((one) => (excerpts.length === 0 && one.restsOnIfEmpty) || one.restsOn || []),
      ...undated.map(privateSourcesOf),
    ],
  }
}

function bestOf(
  all: Results[],
  { text, limit, isCopy }: Search,
  allows: (source: Source) => boolean,
): Excerpt[] {
  const indexes = all.flatMap((results) => results.indexes ?? [])
  const ranked = rank(text, indexes, limit * (isCopy ? ROOM_FOR_COPIES : 1), allows)
  const lists = [...all.map(({ excerpts = [] }) => excerpts), ranked].map((excerpts) =>
    excerpts.filter((excerpt) => allows(excerpt.source) && !isCopy?.(excerpt)),
  )
  return inTurn(lists).slice(0, limit)
}

/** Only a search that has filled its limit can have left any out. */
function matchedIn(
  all: Results[],
  { text, limit }: Search,
  { length }: Excerpt[],
  allows: (source: Source) => boolean,
): number {
  if (length < limit) return length
  const indexes = all.flatMap((results) => results.indexes ?? [])
  const own = all.map(({ matched, excerpts = [] }) => matched ?? excerpts.length)
  return Math.max(
    length,
    own.reduce((sum, count) => sum + count, countMatches(text, indexes, allows)),
  )
}

/** The sources that would have been among the hits, had they a date that is late enough. */
function undatedAmong(
  best: (isAllowed: (source: Source) => boolean) => Excerpt[],
  scope: Scope,
): Source[] {
  const hits = best((source) => allowsSource(scope, source) || lacksOnlyDate(scope, source))
  const sources = hits.map(({ source }) => source).filter((one) => lacksOnlyDate(scope, one))
  return uniqueBy(sources, identityOf)
}

/** The indexed documents that have, under whatever name, the very passages of an attachment. */
function copiesAmong(all: Results[]): Set<Source> {
  const wholeDocuments = all.flatMap((results) => results.wholeDocuments ?? [])
  const indexes = wholeDocuments.length > 0 ? all.flatMap((results) => results.indexes ?? []) : []
  const isCopy = ({ passages }: IndexedDocument): boolean =>
    wholeDocuments.some(
      (whole) =>
        whole.length === passages.length &&
        whole.every(({ text }, position) => text === passages[position]?.excerpt.text),
    )
  const copies = indexes.flatMap(({ documents }) => [...documents].filter(isCopy))
  return new Set(copies.flatMap(({ passages }) => passages[0]?.excerpt.source ?? []))
}
