import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { type RawBuilder, sql } from 'kysely'
import { escapeRegExp, unique } from '../lib/text.ts'
import { listColumns, listTables } from './backup/contents.ts'
import type { Db } from './schema.ts'
import { IS_LIVE } from './tables/watches.ts'

// Taking a feed's address out of the database. These queries reach across tables, so they stand together.

type Sql = RawBuilder<unknown>
type Mask = [secret: string, mask: string]

/** What to look for, and in which channel. */
export interface SecretAddress {
  channel: string
  /** What stands before its secrets. They tell it from a text that only has the same id or `key=value`. */
  beginnings: string[]
  masks: Mask[]
}

/** A feed or a page that still has its address, but no watch. */
export interface EndedFeed {
  key: string
  id: string
  address: string
  /** Null if it was never read. */
  type: 'feed' | 'page' | 'data' | null
}

/** Postgres and JavaScript read these patterns alike. */
type Replacement = [pattern: string, mask: string]

const TEXT_TYPES = ['text', 'json', 'jsonb']

const IS_ENDED_FEED = sql<boolean>`details ? 'address'
  and not exists (select from watches where origin_key = origins.key and ${IS_LIVE})`

export function listEndedFeeds(db: Db): Promise<EndedFeed[]> {
  return db
    .selectFrom('watchTargets')
    .select([
      'key',
      sql<string>`details ->> 'id'`.as('id'),
      sql<string>`details ->> 'address'`.as('address'),
      sql<EndedFeed['type']>`cursor #>> '{memory,type}'`.as('type'),
    ])
    .where(IS_ENDED_FEED)
    .execute()
}

/** Locks it for the transaction, unless it is in use or has been watched again. */
export async function lockIfEnded(transaction: Db, key: string): Promise<boolean> {
  const ended = transaction
    .selectFrom('watchTargets')
    .select('key')
    .where('key', '=', key)
    .where(IS_ENDED_FEED)
  if (!(await ended.forNoKeyUpdate().skipLocked().executeTakeFirst())) return false
  // Asked again, since a statement does not see a watch that was added after it began.
  return (await ended.executeTakeFirst()) !== undefined
}

/** The cursor has the address too, and whatever the page said. */
export async function clearAddress(db: Db, key: string): Promise<void> {
  await sql`update origins set details = details - 'address', cursor = null where key = ${key}`.execute(
    db,
  )
}

/** Those that have a thread or a record of changes, which may repeat an address. */
export async function listChannels(db: Db): Promise<string[]> {
  const recorded = db.selectFrom('changes').select('channel')
  const rows = await db.selectFrom('threads').select('channel').union(recorded).execute()
  return rows.map(({ channel }) => channel)
}

/** A schedule that was given the address needs it for each occurrence. */
export async function isScheduled(db: Db, address: SecretAddress): Promise<boolean> {
  const { rows } = await sql`
    select from schedules where channel = ${address.channel} and ${holds(sql`task::text`, address)}
  `.execute(db)
  return rows.length > 0
}

/** Only a turn can bring an address into a thread: in its text, or in its key if it was a click. */
export async function listThreadsGiven(db: Db, address: SecretAddress): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select distinct threads.id from threads join turns on thread_id = threads.id
    where channel = ${address.channel} and ${holds(sql`turns.text || ' ' || turns.key`, address)}
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** Locks the threads, unless one is at work: its run would need the address, and store it again. */
export async function lockIfIdle(transaction: Db, ids: string[]): Promise<boolean> {
  const locked = await sql`
    select from threads where id = any(${ids}::uuid[]) for no key update skip locked
  `.execute(transaction)
  const work = await sql`
    select from runs where thread_id = any(${ids}::uuid[]) and finished_at is null
    union all
    select from turns where thread_id = any(${ids}::uuid[]) and run_id is null
      and type in ('message', 'later', 'signal')
  `.execute(transaction)
  return locked.rows.length === ids.length && work.rows.length === 0
}

/**
 * Masks every text of the threads, in Riset's tables and in Mastra's. In the channel's notes and changes,
 * which are about other things too, it masks only the address itself.
 */
export async function maskEverywhere(
  transaction: Db,
  address: SecretAddress,
  ids: string[],
): Promise<void> {
  const { channel } = address
  const masks = anywhere(address)
  const db = transaction.withoutPlugins()
  const own = sql`any(${ids}::uuid[])`
  const withAgents = sql`any(${ids}::text[] || array(
    select id from mastra.mastra_threads where metadata ->> 'parentThreadId' = any(${ids}::text[])
  ))`
  // A key must stay unique.
  await sql`update turns set key = md5(key) where thread_id = ${own} and ${holdsAny(sql`key`, masks)}`.execute(
    db,
  )
  await maskRows(db, 'changes', sql`channel = ${channel}`, inAddress(address))
  await maskRows(db, 'mastra.mastra_resources', sql`id = ${channel}`, inAddress(address))
  await maskRows(db, 'threads', sql`id = ${own}`, masks)
  await maskRows(db, 'mastra.mastra_threads', sql`id = ${withAgents}`, masks)
  for (const table of await listTables(db)) {
    const names = (await listColumns(db, table)).map(({ name }) => name)
    const thread = names.find((name) => name === 'thread_id' || name === 'threadId')
    if (thread) {
      const threads = table.startsWith('mastra.') ? withAgents : own
      await maskRows(db, table, sql`${sql.id(thread)} = ${threads}`, masks)
    } else if (names.includes('run_id')) {
      const ofRuns = sql`run_id in (select id from runs where thread_id = ${own})`
      await maskRows(db, table, ofRuns, masks)
    }
  }
  // These are compressed too, and only a connector's copies.
  await sql`delete from stored_documents where thread_id = ${own}`.execute(db)
  await maskDocuments(transaction, ids, masks)
}

async function maskRows(
  db: Db,
  table: string,
  condition: Sql,
  masks: Replacement[],
): Promise<void> {
  const columns = (await listColumns(db, table)).filter(({ type }) => TEXT_TYPES.includes(type))
  if (columns.length === 0) return
  const assignments = columns.map(({ name, type }) => {
    const masked = masks.reduce(
      (text, [pattern, mask]) =>
        sql`regexp_replace(${text}, ${pattern}, ${mask.replaceAll('\\', '\\\\')}, 'g')`,
      sql`${sql.id(name)}::text`,
    )
    return sql`${sql.id(name)} = ${masked}::${sql.raw(type)}`
  })
  const texts = sql`concat_ws(' ', ${sql.join(columns.map(({ name }) => sql.id(name)))})`
  await sql`
    update ${sql.table(table)} set ${sql.join(assignments)}
    where ${condition} and ${holdsAny(texts, masks)}
  `.execute(db)
}

/** What was read at a link is compressed, so SQL cannot see into it. */
async function maskDocuments(db: Db, threadIds: string[], masks: Replacement[]): Promise<void> {
  const links = await db
    .selectFrom('attachments')
    .select(['id', 'document'])
    .where(sql<boolean>`thread_id = any(${threadIds}::uuid[]) and file is null`)
    .execute()
  for (const { id, document: packed } of links) {
    if (!packed) continue
    const json = masks.reduce(
      (text, [pattern, mask]) => text.replace(new RegExp(pattern, 'g'), () => mask),
      (await promisify(gunzip)(packed)).toString(),
    )
    const document = await promisify(gzip)(json)
    await db.updateTable('attachments').set({ document }).where('id', '=', id).execute()
  }
}

function holds(text: Sql, address: SecretAddress): Sql {
  return holdsAny(text, inAddress(address))
}

function holdsAny(text: Sql, masks: Replacement[]): Sql {
  return sql`(${text}) ~ any(${masks.map(([pattern]) => pattern)}::text[])`
}

/** Each whole secret, as JSON writes it first, so that no escape is cut in half. */
function anywhere({ masks }: SecretAddress): Replacement[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  return masks.flatMap(([secret, mask]) =>
    unique([inJson(secret), secret]).map(
      (spelling): Replacement => [`${escapeRegExp(spelling)}(?![A-Za-z0-9])`, inJson(mask)],
    ),
  )
}

/** A host can be typed in any case, but a secret cannot. */
function inAddress(address: SecretAddress): Replacement[] {
  const beginnings = address.beginnings
    .map((one) =>
      escapeRegExp(one).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`),
    )
    .join('|')
  return anywhere(address).map(([pattern, mask]) => [
    `(?<=(?:${beginnings})[^\\s"]*)${pattern}`,
    mask,
  ])
}
