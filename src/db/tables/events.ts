import { type Generated, sql } from 'kysely'
import type { Envelope } from '../../report/event.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface NewEvent {
  event: Envelope
  isPolled: boolean
  /** What its provider has found out about it besides, such as from a log. It is stored as JSON. */
  examination?: unknown
}

export interface StoredEvent<Event extends Envelope = Envelope> extends Pick<NewEvent, 'isPolled'> {
  event: Event
  id: string
  targetKey: string
  examination: unknown
  receivedAt: Date
}

export interface EventsTable extends Pick<StoredEvent, 'targetKey' | 'isPolled'> {
  id: Generated<string>
  key: string
  subject: string
  event: Json<Envelope>
  examination: Json<unknown, string | undefined>
  /** Whether it is a failure whose commit then passed. */
  isFlaky: Generated<boolean>
  receivedAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    events: EventsTable
  }
}

/** Returns its id, or undefined if it was already there. */
export async function insertEvent(
  db: Db,
  targetKey: string,
  { event, isPolled, examination }: NewEvent,
): Promise<string | undefined> {
  const { key, subject } = event
  const json = { event: JSON.stringify(event), examination: JSON.stringify(examination) }
  const inserted = await db
    .insertInto('events')
    .values({ targetKey, key, subject, isPolled, ...json })
    .onConflict((conflict) => conflict.columns(['targetKey', 'key']).doNothing())
    .returning('id')
    .executeTakeFirst()
  return inserted?.id
}

export function findEvent(db: Db, id: string): Promise<StoredEvent> {
  return db.selectFrom('events').selectAll().where('id', '=', id).executeTakeFirstOrThrow()
}

/** For the event of an old run, which may have been pruned. */
export function findKeptEvent(db: Db, id: string): Promise<StoredEvent | undefined> {
  return db.selectFrom('events').selectAll().where('id', '=', id).executeTakeFirst()
}

export function findEventByKey(
  db: Db,
  targetKey: string,
  key: string,
): Promise<StoredEvent | undefined> {
  return db
    .selectFrom('events')
    .selectAll()
    .where((where) => where.and({ targetKey, key }))
    .executeTakeFirst()
}

/** The subject's event that arrived last. */
export function findLastEvent(
  db: Db,
  targetKey: string,
  subject: string,
): Promise<StoredEvent | undefined> {
  return db
    .selectFrom('events')
    .selectAll()
    .where((where) => where.and({ targetKey, subject }))
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst()
}

/** The news that a channel's watches have been sent, and have not yet dealt with. */
export async function countWaitingNews(db: Db, channel: string, since: Date): Promise<number> {
  const waiting = await db
    .selectFrom('events')
    .innerJoin('watches', 'watches.targetKey', 'events.targetKey')
    .select('events.id')
    .where('channel', '=', channel)
    .where('subject', '=', 'news')
    .where('receivedAt', '>', since)
    .where(sql<boolean>`not exists (
      select from notifications where watch_id = watches.id and event_id = events.id
    )`)
    .execute()
  return waiting.length
}

export async function saveExamination(db: Db, id: string, found: unknown): Promise<void> {
  const examination = JSON.stringify(found)
  await db.updateTable('events').set({ examination }).where('id', '=', id).execute()
}

/** Providers give times to the second. What a webhook brings is news, whatever its date. */
export function predates({ isPolled, event }: StoredEvent, start: Date): boolean {
  return isPolled && Date.parse(event.at) < start.getTime() - start.getMilliseconds()
}
