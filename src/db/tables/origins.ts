import { sql } from 'kysely'
import type { Trouble } from '../../report/event.ts'
import type { OriginDetails } from '../../report/watch.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'
import { IS_LIVE } from './watches.ts'

/** Who serves an origin's watches. A terminal may share a database with the Slack bot. */
export type Realm = 'server' | 'terminal'

export interface NewOrigin {
  realm: Realm
  provider: string
  details: OriginDetails
  /** For one that proves its deliveries with a secret of its own. */
  secretHash?: string
  /** For one that is polled. */
  pollAt?: Date
}

/** Something that events come from, such as a repository. All its watches share it. */
export interface Origin extends Omit<NewOrigin, 'secretHash' | 'pollAt'> {
  key: string
  /** Every name that it has had, in lower case. */
  names: string[]
  secretHash: string | null
  /** It can hold a whole page, so lists leave it out. */
  cursor?: unknown
  /** What its last poll could not read. */
  troubles: Partial<Record<Lowercase<string>, Trouble>> & {
    /** How many polls in a row have failed, and whether its channels have been told. */
    failedPolls?: number
    isTold?: boolean
  }
  heardAt: Date | null
  polledAt: Date | null
  /** When its next poll is due. Null for one that is not polled. */
  pollAt: Date | null
}

export interface OriginsTable extends Omit<Origin, 'details' | 'names' | 'cursor' | 'troubles'> {
  details: Json<OriginDetails>
  names: Json<string[]>
  cursor: Json<unknown, string | undefined>
  troubles: Json<Origin['troubles'], string | undefined>
}

declare module '../schema.ts' {
  interface Tables {
    origins: OriginsTable
  }
}

export function originKey(realm: Realm, provider: string, id: string): string {
  return `${realm}:${provider}:${id}`
}

/** Adds it, or brings its details up to date. */
export function saveOrigin(db: Db, { details, ...origin }: NewOrigin): Promise<Origin> {
  const key = originKey(origin.realm, origin.provider, details.id)
  const names = JSON.stringify([details.name.toLowerCase()])
  const row = { key, details: JSON.stringify(details), names }
  const allNames = sql<string>`(origins.names - ${details.name.toLowerCase()}) || excluded.names`
  return db
    .insertInto('origins')
    .values({ ...origin, ...row })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({ ...row, names: allNames, pollAt: origin.pollAt }),
    )
    .returningAll()
    .executeTakeFirstOrThrow()
}

export async function listOrigins(db: Db, keys: string[]): Promise<Origin[]> {
  if (keys.length === 0) return []
  return db
    .selectFrom('origins')
    .select(['key', 'realm', 'provider', 'details', 'names', 'secretHash'])
    .select(['troubles', 'heardAt', 'polledAt', 'pollAt'])
    .where('key', 'in', keys)
    .execute()
}

/** Within a transaction, it stays as it is until that ends. */
export function findOrigin(db: Db, key: string): Promise<Origin> {
  const query = db.selectFrom('origins').selectAll().where('key', '=', key)
  return query.forNoKeyUpdate().executeTakeFirstOrThrow()
}

const IS_WATCHED = sql<boolean>`exists (
  select from watches where origin_key = origins.key and ${IS_LIVE}
)`

export function findWatchedOrigin(db: Db, key: string): Promise<Origin | undefined> {
  const query = db.selectFrom('origins').selectAll().where('key', '=', key)
  return query.where(IS_WATCHED).executeTakeFirst()
}

export async function updateOrigin(
  db: Db,
  key: string,
  changes: Partial<Pick<Origin, 'cursor' | 'troubles' | 'heardAt' | 'polledAt' | 'pollAt'>>,
): Promise<void> {
  const json = {
    cursor: JSON.stringify(changes.cursor),
    troubles: JSON.stringify(changes.troubles),
  }
  await db
    .updateTable('origins')
    .set({ ...changes, ...json })
    .where('key', '=', key)
    .execute()
}

/** Takes watched origins whose poll is due. No other replica takes them before `until`. */
export function claimDueOrigins(
  db: Db,
  realm: Realm,
  limit: number,
  until: Date,
): Promise<Origin[]> {
  const due = db
    .selectFrom('origins')
    .select('key')
    .where('realm', '=', realm)
    .where('pollAt', '<=', new Date())
    .where(IS_WATCHED)
    .orderBy('pollAt')
    .limit(limit)
    .forNoKeyUpdate()
    .skipLocked()
  return db
    .updateTable('origins')
    .set({ pollAt: until })
    .where('key', 'in', due)
    .returningAll()
    .execute()
}

/** Makes every poll due, but for those that a rate limit holds back. */
export async function hastenPolls(db: Db, realm: Realm): Promise<void> {
  await db
    .updateTable('origins')
    .set({ pollAt: new Date() })
    .where('realm', '=', realm)
    .where('pollAt', '>', new Date())
    .where(sql<boolean>`troubles ->> 'all' is distinct from 'rate-limited'`)
    .execute()
}
