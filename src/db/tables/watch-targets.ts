import { sql } from 'kysely'
import type { ProviderError } from '../../report/event.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'
import { IS_LIVE } from './watches.ts'

/** Who serves a target's watches. A terminal may share a database with the Slack bot. */
export type Mode = 'server' | 'terminal'

export interface NewTarget {
  mode: Mode
  provider: string
  details: TargetDetails
  /** For one that proves its deliveries with a secret of its own. */
  secretHash?: string
  /** For one that is polled. */
  pollAt?: Date
}

/** Something that events come from, such as a repository. All its watches share it. */
export interface WatchTarget extends Omit<NewTarget, 'secretHash' | 'pollAt'> {
  key: string
  /** Every name that it has had, in lower case. */
  names: string[]
  secretHash: string | null
  /** It can hold a whole page, so lists leave it out. */
  cursor?: unknown
  /** What its last poll could not read. */
  providerErrors: Partial<Record<Lowercase<string>, ProviderError>> & {
    /** How many polls in a row have failed, and whether its channels have been told. */
    failedPolls?: number
    isTold?: boolean
  }
  heardAt: Date | null
  polledAt: Date | null
  /** When its next poll is due. Null for one that is not polled. */
  pollAt: Date | null
}

export interface WatchTargetsTable
  extends Omit<WatchTarget, 'details' | 'names' | 'cursor' | 'providerErrors'> {
  details: Json<TargetDetails>
  names: Json<string[]>
  cursor: Json<unknown, string | undefined>
  providerErrors: Json<WatchTarget['providerErrors'], string | undefined>
}

declare module '../schema.ts' {
  interface Tables {
    watchTargets: WatchTargetsTable
  }
}

export function targetKey(mode: Mode, provider: string, id: string): string {
  return `${mode}:${provider}:${id}`
}

/** Adds it, or brings its details up to date. */
export function saveTarget(db: Db, { details, ...watchTarget }: NewTarget): Promise<WatchTarget> {
  const key = targetKey(watchTarget.mode, watchTarget.provider, details.id)
  const names = JSON.stringify([details.name.toLowerCase()])
  const row = { key, details: JSON.stringify(details), names }
  const allNames = sql<string>`(origins.names - ${details.name.toLowerCase()}) || excluded.names`
  return db
    .insertInto('watchTargets')
    .values({ ...watchTarget, ...row })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({ ...row, names: allNames, pollAt: watchTarget.pollAt }),
    )
    .returningAll()
    .executeTakeFirstOrThrow()
}

export async function listTargets(db: Db, keys: string[]): Promise<WatchTarget[]> {
  if (keys.length === 0) return []
  return db
    .selectFrom('watchTargets')
    .select(['key', 'mode', 'provider', 'details', 'names', 'secretHash'])
    .select(['providerErrors', 'heardAt', 'polledAt', 'pollAt'])
    .where('key', 'in', keys)
    .execute()
}

/** Within a transaction, it stays as it is until that ends. */
export function findTarget(db: Db, key: string): Promise<WatchTarget> {
  const query = db.selectFrom('watchTargets').selectAll().where('key', '=', key)
  return query.forNoKeyUpdate().executeTakeFirstOrThrow()
}

const IS_WATCHED = sql<boolean>`exists (
  select from watches where origin_key = origins.key and ${IS_LIVE}
)`

const IS_POLLED = sql<boolean>`exists (
  select from watches where origin_key = origins.key and is_polled and ${IS_LIVE}
)`

export function findWatchedTarget(db: Db, key: string): Promise<WatchTarget | undefined> {
  const query = db.selectFrom('watchTargets').selectAll().where('key', '=', key)
  return query.where(IS_WATCHED).executeTakeFirst()
}

export async function updateTarget(
  db: Db,
  key: string,
  changes: Partial<
    Pick<WatchTarget, 'cursor' | 'providerErrors' | 'heardAt' | 'polledAt' | 'pollAt'>
  >,
): Promise<void> {
  const json = {
    cursor: JSON.stringify(changes.cursor),
    providerErrors: JSON.stringify(changes.providerErrors),
  }
  await db
    .updateTable('watchTargets')
    .set({ ...changes, ...json })
    .where('key', '=', key)
    .execute()
}

/** Takes watched targets whose poll is due. No other replica takes them before `until`. */
export function claimDueTargets(
  db: Db,
  mode: Mode,
  limit: number,
  until: Date,
): Promise<WatchTarget[]> {
  const due = db
    .selectFrom('watchTargets')
    .select('key')
    .where('mode', '=', mode)
    .where('pollAt', '<=', new Date())
    .where(IS_POLLED)
    .orderBy('pollAt')
    .limit(limit)
    .forNoKeyUpdate()
    .skipLocked()
  return db
    .updateTable('watchTargets')
    .set({ pollAt: until })
    .where('key', 'in', due)
    .returningAll()
    .execute()
}

/** Makes every poll due, but for those that a rate limit holds back. */
export async function hastenPolls(db: Db, mode: Mode): Promise<void> {
  await db
    .updateTable('watchTargets')
    .set({ pollAt: new Date() })
    .where('mode', '=', mode)
    .where('pollAt', '>', new Date())
    .where(sql<boolean>`troubles ->> 'all' is distinct from 'rate-limited'`)
    .execute()
}
