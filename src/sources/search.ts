import type { SearchConfig } from '../config.ts'
import type { Excerpt, Place, SkippedFile } from '../evidence/source.ts'
import type { Language } from '../i18n/language.ts'
import type { Log } from '../log.ts'
import { askBackEnd, type BackEnd } from './back-ends/back-end.ts'
import { chooseBackEnds } from './back-ends/registry.ts'
import { readLibrary } from './library.ts'
import { indexDocuments, type PassageIndex } from './passage-index.ts'
import { rank } from './ranking.ts'
import { termsOf } from './terms.ts'

export interface Query {
  text: string
  language: Language
  limit: number
  mayUseLibrary: boolean
  /** Limits the search to `library` or to back ends, by their names in lower case. */
  only?: string[]
  signal: AbortSignal
}

export interface SearchResult {
  /** Best first, at most `limit`. */
  excerpts: Excerpt[]
  places: Place[]
  skipped: SkippedFile[]
}

/** Rejects only when aborted: a back end's failure is its place's `outage`. */
export type Search = (query: Query) => Promise<SearchResult>

/** Reads and indexes the library, once. */
export async function openSearch(config: SearchConfig, log: Log): Promise<Search> {
  const backEnds = chooseBackEnds(config)
  const { documents, skipped } = await readLibrary(config.library)
  for (const { location, cause } of skipped) log.warn(`${location} was not read: ${cause}`)
  const library = indexDocuments(documents)

  const search: Search = async (query) => {
    query.signal.throwIfAborted()
    const isAllowed = (name: string): boolean => query.only?.includes(name.toLowerCase()) ?? true
    const allowed = backEnds.filter(({ name }) => isAllowed(name))
    const { indexes, places } = await searchOutside(allowed, query, log)
    const usesLibrary = query.mayUseLibrary && isAllowed('library') && config.library.length > 0
    return {
      excerpts: rank(query.text, usesLibrary ? [library, ...indexes] : indexes, query.limit),
      places: usesLibrary ? [{ name: 'library' }, ...places] : places,
      skipped: usesLibrary ? skipped : [],
    }
  }
  return search
}

/** Asks each back end in turn, until one has a passage that bears on the query. */
async function searchOutside(
  backEnds: BackEnd[],
  query: Query,
  log: Log,
): Promise<{ indexes: PassageIndex[]; places: Place[] }> {
  const places: Place[] = []
  const hasSubject = termsOf(query.text).length > 0
  for (const backEnd of backEnds) {
    const { documents, outage } = hasSubject
      ? await askBackEnd(backEnd, query, log)
      : { documents: [] }
    places.push({ name: backEnd.name, ...(outage && { outage }) })
    const indexes = [indexDocuments(documents)]
    if (rank(query.text, indexes, 1).length > 0) return { indexes, places }
  }
  return { indexes: [], places }
}
