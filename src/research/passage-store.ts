import { isDeepStrictEqual } from 'node:util'
import type { Db } from '../db/schema.ts'
import { appendPassages, listPassages, numberOf } from '../db/tables/passages.ts'
import type { OwnerWrite } from '../db/tables/runs.ts'
import { insertSearch, listSearches, type StoredSearch } from '../db/tables/searches.ts'
import { addPrivateSources } from '../db/tables/threads.ts'
import type { Link } from '../documents/document.ts'
import { isRepeat } from '../documents/repeats.ts'
import { grouped, unique } from '../lib/text.ts'
import { searchWordsOf } from '../report/given.ts'
import { type PrivateSources, privateSourcesOf } from '../report/privacy.ts'
import {
  type Excerpt,
  identityOf,
  isSamePosition,
  type Passage,
  type Place,
  type SkippedFile,
  sourcesOf,
} from '../report/source.ts'
import { type Finder, placesOf, type Within } from './find.ts'
import type { SearchResult } from './search.ts'
import { leadsOf } from './tools/links.ts'

/** What one query came to. */
export interface Found extends Pick<StoredSearch, 'matched' | 'places' | 'skipped'> {
  passages: Passage[]
  /** Links of the pages that those are from. They are not stored. */
  leads: Link[]
  /** Nor is this. */
  refusal?: string
  /** A tool's own. It is stored only with the researcher's step. */
  remark?: string
}

/** What a run has looked for and read. Everything is stored before a model sees it. */
export interface PassageStore {
  /** All of the thread's passages, by id. */
  passages: ReadonlyMap<string, Passage>
  /** A query that repeats an earlier one is answered from what that one fetched. */
  search(query: string, within?: Within): Promise<Found>
  /** Stores what a call read of documents, or could not. It counts as found. */
  keep(call: string, excerpts: Excerpt[], skipped?: SkippedFile[]): Promise<Passage[]>
  /** Stores that these places could not be asked, so that the answer names them. */
  noteDown(names: string[]): Promise<void>
  /** Stores excerpts that no search found. */
  admit(excerpts: Excerpt[]): Promise<Passage[]>
  lookUp(ids: Iterable<string>): Passage[]
  /** All that this run's searches have returned. */
  found(): Passage[]
  sourceCount(): number
  places(): Place[]
  hasOutage(): boolean
  /** Whether this run made a query, or a repeat of it, that was not held back. */
  wasSent(query: string): boolean
  skipped(): SkippedFile[]
}

/** The scope of what was read, which no search has. */
const READ = ':read'

type Asked = Pick<StoredSearch, 'query' | 'scope'>
type SearchRecord = StoredSearch & Partial<Pick<Found, 'leads' | 'refusal' | 'remark'>>

/** `replies` counts what people have said during the run. A reply can change what a query finds. */
export async function openPassageStore(
  db: Db,
  write: OwnerWrite,
  { id: runId, threadId }: { id: string; threadId: string },
  { find, replies }: Pick<Finder, 'find'> & { replies(): number },
): Promise<PassageStore> {
  const passages = new Map((await listPassages(db, threadId)).map((one) => [one.id, one]))
  const searches = await listSearches(db, runId)
  // Searches under way are in here too, since slices that run side by side often ask the same.
  const answers = new Map<Asked, Promise<SearchRecord>>(
    searches.filter(isConclusive).map((done) => [done, Promise.resolve(done)]),
  )
  /** To replay one of these as a tool's call would lose its remark, which was all that it gave. */
  const storedEmpty = new Set<Asked>(searches.filter(({ passageIds }) => passageIds.length === 0))

  const lookUp = (ids: Iterable<string>): Passage[] =>
    unique(ids).flatMap((id) => passages.get(id) ?? [])
  const byText = new Map(
    grouped([...passages.values()], ({ text }) => text).map((all) => [all[0]?.text, all]),
  )
  const storedAs = (excerpt: Excerpt): Passage | undefined =>
    byText.get(excerpt.text)?.find((passage) => !passage.isOutdated && isSame(passage, excerpt))
  const returned = (): Passage[] => lookUp(searches.flatMap((search) => search.passageIds))
  const places = (): Place[] => mergePlaces(searches.flatMap((search) => search.places))

  const recorded = { libraryFiles: new Set<string>(), connectorIds: new Set<string>() }
  /** Not in the run's own transaction: its end takes the locks of thread and run in the other order. */
  async function record(excerpts: Excerpt[], restsOn: PrivateSources[] = []): Promise<void> {
    const all = [...excerpts.flatMap(sourcesOf).map(privateSourcesOf), ...restsOn]
    const unrecorded = (kind: keyof typeof recorded): string[] =>
      unique(all.flatMap((one) => one[kind] ?? [])).filter((key) => !recorded[kind].has(key))
    const libraryFiles = unrecorded('libraryFiles')
    const connectorIds = unrecorded('connectorIds')
    if (libraryFiles.length + connectorIds.length === 0) return
    await addPrivateSources(db, threadId, { libraryFiles, connectorIds })
    for (const file of libraryFiles) recorded.libraryFiles.add(file)
    for (const id of connectorIds) recorded.connectorIds.add(id)
  }

  async function admit(transaction: Db, excerpts: Excerpt[]): Promise<Passage[]> {
    const unseen = excerpts.filter((excerpt) => !storedAs(excerpt))
    // A channel's history that was not cited has left gaps in the numbers.
    const last = numberOf([...passages.keys()].at(-1) ?? 'p0')
    for (const added of await appendPassages(transaction, threadId, last, unseen)) {
      passages.set(added.id, added)
      byText.set(added.text, [...(byText.get(added.text) ?? []), added])
    }
    return excerpts.flatMap((excerpt) => storedAs(excerpt) ?? [])
  }

  async function store(
    transaction: Db,
    asked: Asked,
    found: Pick<SearchResult, 'excerpts' | 'matched' | 'places' | 'skipped'>,
  ): Promise<StoredSearch> {
    const passageIds = (await admit(transaction, found.excerpts)).map(({ id }) => id)
    const { matched = null, places, skipped } = found
    const search = { ...asked, passageIds, matched, places, skipped }
    await insertSearch(transaction, runId, search)
    return search
  }

  async function searchAnew(asked: Asked, within: Within): Promise<SearchRecord> {
    const found = await find(asked.query, within)
    await record(found.excerpts, found.restsOn)
    const search = await write((transaction) => store(transaction, asked, found))
    searches.push(search)
    if (!isConclusive(search)) answers.delete(asked)
    const cited = new Set(found.excerpts.map(({ source }) => source.location))
    const pages = found.documents.filter(({ source }) => cited.has(source.location))
    return {
      ...search,
      refusal: found.refusal,
      remark: found.remark,
      leads: leadsOf(searchWordsOf(asked.query), pages),
    }
  }

  return {
    passages,
    lookUp,
    places,
    async admit(excerpts) {
      await record(excerpts)
      return write((transaction) => admit(transaction, excerpts))
    },
    async keep(call, excerpts, skipped = []) {
      await record(excerpts)
      const places = mergePlaces(excerpts.flatMap(sourcesOf).flatMap(placesOf))
      const asked = { query: call, scope: READ }
      const search = await write((transaction) =>
        store(transaction, asked, { excerpts, places, skipped }),
      )
      searches.push(search)
      return lookUp(search.passageIds)
    },
    async noteDown(names) {
      const places = names.map((name): Place => ({ name, outage: 'down' }))
      const asked = { query: names.join(), scope: READ }
      const found = { excerpts: [], places, skipped: [] }
      searches.push(await write((transaction) => store(transaction, asked, found)))
    },
    async search(query, within = {}) {
      const { only, document, url, call } = within
      const scope = [only, document && identityOf(document.source), url, call?.tool.id, replies()]
        .flat()
        .filter(Boolean)
        .join()
      const asked = { query, scope }
      // The same words in another order are another input to a tool.
      const repeats = (old: Asked): boolean =>
        call ? query === old.query && !storedEmpty.has(old) : isRepeat(query, old.query)
      const earlier = [...answers].find(([old]) => old.scope === scope && repeats(old))
      const answering = earlier?.[1] ?? searchAnew(asked, within)
      if (!earlier) answers.set(asked, answering)
      const { passageIds, leads = [], ...answer } = await answering
      return { ...answer, leads, passages: lookUp(passageIds) }
    },
    found: returned,
    sourceCount: () => new Set(returned().flatMap(sourcesOf).map(identityOf)).size,
    hasOutage: () => places().some(({ outage }) => outage),
    wasSent: (query) => searches.some((one) => isRepeat(query, one.query) && !wasHeldBack(one)),
    skipped: () => searches.flatMap((search) => search.skipped),
  }
}

/** A place that was not sent a query, because that was held back, is not down. */
export function isDown({ outage }: Place): boolean {
  return outage !== undefined && outage !== 'private-query'
}

export function wasHeldBack({ places }: Pick<Found, 'places'>): boolean {
  return places.some(({ outage }) => outage === 'private-query')
}

/** An outage is no answer, so the same query may be tried again. */
function isConclusive({ passageIds, places }: StoredSearch): boolean {
  return !wasHeldBack({ places }) && (passageIds.length > 0 || !places.some(isDown))
}

function isSame(a: Excerpt, b: Excerpt): boolean {
  const isSameSource =
    identityOf(a.source) === identityOf(b.source) &&
    a.source.via === b.source.via &&
    a.source.plugin?.id === b.source.plugin?.id
  if (a.text !== b.text || !isSamePosition(a, b) || !isSameSource) return false
  if (queryKeyOf(a) !== queryKeyOf(b)) return false
  // The same words may have been stored without their cells, or before a row was hidden.
  return !a.table === !b.table && isDeepStrictEqual(a.omissions, b.omissions)
}

function queryKeyOf({ query }: Excerpt): string {
  const sources = query?.tables.map(({ source }) => identityOf(source))
  return JSON.stringify([query?.sql, query?.dataHash, query?.rowsShown, sources])
}

/** One entry a place. An outage counts if any search met it, a withheld query or a refusal only if none was answered. */
function mergePlaces(places: Place[]): Place[] {
  const lightest: Place['outage'][] = ['private-query', 'refused', undefined]
  const weightOf = (place: Place | undefined): number => {
    if (!place) return 0
    return lightest.includes(place.outage) ? lightest.indexOf(place.outage) : lightest.length
  }
  const merged = new Map<string, Place>()
  for (const { cost: _ofOneSearch, ...place } of places) {
    if (weightOf(place) >= weightOf(merged.get(place.name))) merged.set(place.name, place)
  }
  return [...merged.values()]
}
