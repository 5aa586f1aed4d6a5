import type { Generated } from 'kysely'
import type { Place, SkippedFile } from '../../report/source.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface StoredSearch {
  query: string
  /** The places that it was limited to, or empty. */
  scope: string
  /** Best first. */
  passageIds: string[]
  /** How many passages matched, if that was counted. */
  matched: number | null
  places: Place[]
  skipped: SkippedFile[]
}

export interface SearchesTable {
  id: Generated<number>
  runId: string
  query: string
  scope: string
  passageIds: Json<string[]>
  matched: number | null
  places: Json<Place[]>
  skipped: Json<SkippedFile[]>
}

declare module '../schema.ts' {
  interface Tables {
    searches: SearchesTable
  }
}

export async function insertSearch(db: Db, runId: string, search: StoredSearch): Promise<void> {
  await db
    .insertInto('searches')
    .values({
      runId,
      query: search.query,
      scope: search.scope,
      passageIds: JSON.stringify(search.passageIds),
      matched: search.matched,
      places: JSON.stringify(search.places),
      skipped: JSON.stringify(search.skipped),
    })
    .execute()
}

export async function deleteSearches(db: Db, runId: string): Promise<void> {
  await db.deleteFrom('searches').where('runId', '=', runId).execute()
}

export function listSearches(db: Db, runId: string): Promise<StoredSearch[]> {
  return db
    .selectFrom('searches')
    .select(['query', 'scope', 'passageIds', 'matched', 'places', 'skipped'])
    .where('runId', '=', runId)
    .orderBy('id')
    .execute()
}
