import { sql } from 'kysely'
import type { Envelope } from '../../report/event.ts'
import type { Db } from '../schema.ts'
import type { StoredEvent } from './events.ts'
import type { Thread } from './threads.ts'

// A view of `events` and `threads`: what came before an event.

export type PostedThread = Thread & { root: string; createdAt: Date }

/** A watch target's events that happened in a period, without their bodies. */
export async function listEventsIn(
  db: Db,
  targetKey: string,
  { from, to }: { from: Date; to: Date },
): Promise<Envelope[]> {
  const rows = await db
    .selectFrom('events')
    .select(sql<Envelope>`event || '{"body": ""}'`.as('event'))
    .where('targetKey', '=', targetKey)
    .where('receivedAt', '>=', from)
    .where(sql<boolean>`(event ->> 'at')::timestamptz between ${from} and ${to}`)
    .execute()
  return rows.map(({ event }) => event)
}

/** The earlier events of its watch target that have its subject or its title, newest first. */
export function listNamesakes<Event extends Envelope>(
  db: Db,
  { id, targetKey, event }: StoredEvent<Event>,
  limit: number,
): Promise<Pick<StoredEvent<Event>, 'id' | 'event'>[]> {
  return db
    .selectFrom('events')
    .select(['id', 'event'])
    .where('targetKey', '=', targetKey)
    .where('id', '<', id)
    .where(sql<boolean>`(subject = ${event.subject} or event ->> 'title' = ${event.title})`)
    .orderBy('id', 'desc')
    .limit(limit)
    .$castTo<Pick<StoredEvent<Event>, 'id' | 'event'>>()
    .execute()
}

/** The channel's posted threads that one of those events opened or woke last, newest first. */
export function listThreadsOf(
  db: Db,
  channel: string,
  eventIds: string[],
  limit: number,
): Promise<PostedThread[]> {
  return db
    .selectFrom('threads')
    .selectAll()
    .where((where) => where.and({ channel, isGone: false }))
    .where('root', 'is not', null)
    .where(sql<boolean>`event_id = any(${eventIds}::bigint[])`)
    .orderBy('createdAt', 'desc')
    .limit(limit)
    .$narrowType<{ root: string }>()
    .execute()
}
