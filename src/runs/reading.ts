import type { Db } from '../db/schema.ts'
import { appendPassages, listPassages } from '../db/tables/passages.ts'
import type { OwnerWrite } from '../db/tables/runs.ts'
import { insertSearch, listSearches, type StoredSearch } from '../db/tables/searches.ts'
import type { Excerpt, Passage, Place, SkippedFile } from '../evidence/source.ts'
import { isRepeat } from '../sources/repeats.ts'
import type { SearchResult } from '../sources/search.ts'

/** What a run has looked for and read. Everything is stored before a model sees it. */
export interface Reading {
  /** All of the thread's passages, by id. */
  passages: ReadonlyMap<string, Passage>
  /** A query that repeats an earlier one is answered from what that one fetched. */
  search(query: string, only?: string[]): Promise<Passage[]>
  /** Stores excerpts that no search found. */
  admit(excerpts: Excerpt[]): Promise<Passage[]>
  lookUp(ids: Iterable<string>): Passage[]
  sourceCount(): number
  places(): Place[]
  hasOutage(): boolean
  skipped(): SkippedFile[]
}

type Asked = Pick<StoredSearch, 'query' | 'scope'>

export async function openReading(
  db: Db,
  write: OwnerWrite,
  { id: runId, threadId }: { id: string; threadId: string },
  find: (query: string, only?: string[]) => Promise<SearchResult>,
): Promise<Reading> {
  const passages = new Map((await listPassages(db, threadId)).map((one) => [one.id, one]))
  const searches = await listSearches(db, runId)
  // Searches under way are in here too, since slices that run side by side often ask the same.
  const answers = new Map<Asked, Promise<StoredSearch>>(
    searches.filter(isConclusive).map((done) => [done, Promise.resolve(done)]),
  )

  const lookUp = (ids: Iterable<string>): Passage[] =>
    [...new Set(ids)].flatMap((id) => passages.get(id) ?? [])
  const storedAs = (excerpt: Excerpt): Passage | undefined =>
    [...passages.values()].find((passage) => isSame(passage, excerpt))

  async function admit(transaction: Db, excerpts: Excerpt[]): Promise<Passage[]> {
    const unseen = excerpts.filter((excerpt) => !storedAs(excerpt))
    for (const added of await appendPassages(transaction, threadId, passages.size, unseen)) {
      passages.set(added.id, added)
    }
    return excerpts.flatMap((excerpt) => storedAs(excerpt) ?? [])
  }

  async function store(transaction: Db, asked: Asked, found: SearchResult): Promise<StoredSearch> {
    const { excerpts, places, skipped } = found
    const passageIds = (await admit(transaction, excerpts)).map(({ id }) => id)
    const search = { ...asked, passageIds, places, skipped }
    await insertSearch(transaction, runId, search)
    return search
  }

  async function fetch(asked: Asked, only?: string[]): Promise<StoredSearch> {
    const found = await find(asked.query, only)
    const search = await write((transaction) => store(transaction, asked, found))
    searches.push(search)
    if (!isConclusive(search)) answers.delete(asked)
    return search
  }

  return {
    passages,
    lookUp,
    admit: (excerpts) => write((transaction) => admit(transaction, excerpts)),
    async search(query, only) {
      const asked = { query, scope: only?.join() ?? '' }
      const earlier = [...answers].find(
        ([old]) => old.scope === asked.scope && isRepeat(query, old.query),
      )
      const answer = earlier?.[1] ?? fetch(asked, only)
      if (!earlier) answers.set(asked, answer)
      return lookUp((await answer).passageIds)
    },
    sourceCount() {
      const read = lookUp(searches.flatMap((search) => search.passageIds))
      return new Set(read.map(({ source }) => source.location)).size
    },
    places: () => mergePlaces(searches.flatMap((search) => search.places)),
    hasOutage: () => searches.some(({ places }) => places.some(({ outage }) => outage)),
    skipped: () => searches.at(-1)?.skipped ?? [],
  }
}

/** An outage is no answer, so the same query may be tried again. */
function isConclusive({ passageIds, places }: StoredSearch): boolean {
  return passageIds.length > 0 || !places.some((place) => place.outage)
}

function isSame(a: Excerpt, b: Excerpt): boolean {
  return a.text === b.text && a.page === b.page && a.source.location === b.source.location
}

/** One entry a place. It counts as unavailable if any search found it so. */
function mergePlaces(places: Place[]): Place[] {
  const merged = new Map<string, Place>()
  for (const place of places) {
    if (!merged.get(place.name)?.outage) merged.set(place.name, place)
  }
  return [...merged.values()]
}
