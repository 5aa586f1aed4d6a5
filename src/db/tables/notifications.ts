import { type Generated, sql } from 'kysely'
import type { Envelope } from '../../report/event.ts'
import type { Db } from '../schema.ts'

// This record belongs to a channel. Mastra's notifications belong to one thread.

/** The record that a watch heard an event, and what came of it. */
export interface Notification {
  watchId: string
  eventId: string
  channel: string
  /** It spent some of the channel's allowance, or joined a summary card, or was only kept. */
  disposition: 'announced' | 'merged' | 'minor'
  /** A minor event has one only if it woke a run whose card is still held. */
  threadId: string | null
  receivedAt: Date
}

export interface NotificationsTable extends Notification {
  /** Rows are added under their channel's lock, so within a channel they commit in this order. */
  id: Generated<string>
}

declare module '../schema.ts' {
  interface Tables {
    notifications: NotificationsTable
  }
}

/** An event as a list shows it. Its body is left out. */
export interface Noted {
  targetKey: string
  event: Envelope
}

export async function isNoted(db: Db, watchId: string, eventId: string): Promise<boolean> {
  const query = db.selectFrom('notifications').select('disposition')
  const found = query.where((where) => where.and({ watchId, eventId }))
  return (await found.executeTakeFirst()) !== undefined
}

export async function insertNotification(db: Db, notification: Notification): Promise<void> {
  await db.insertInto('notifications').values(notification).execute()
}

/** Those of one disposition, newest first. */
export function listNotifications(
  db: Db,
  matching: Pick<Notification, 'channel' | 'disposition'>,
  since: Date,
  limit: number,
): Promise<Notification[]> {
  return db
    .selectFrom('notifications')
    .selectAll()
    .where((where) => where.and(matching))
    .where('receivedAt', '>', since)
    .orderBy('receivedAt', 'desc')
    .limit(limit)
    .execute()
}

/** Those that were announced, and with `withHeld` those whose card is held. */
export async function countAnnounced(
  db: Db,
  { channel, since, withHeld }: { channel: string; since: Date; withHeld?: boolean },
): Promise<number> {
  const isHeld = sql<boolean>`(fate = 'minor' and thread_id is not null)`
  const { count } = await db
    .selectFrom('notifications')
    .select(sql<number>`count(*)::integer`.as('count'))
    .where('channel', '=', channel)
    .where('receivedAt', '>', since)
    .where((where) =>
      where.or([where('disposition', '=', 'announced'), ...(withHeld ? [isHeld] : [])]),
    )
    .executeTakeFirstOrThrow()
  return count
}

export function listNotificationsIn(db: Db, threadId: string): Promise<Notification[]> {
  return db.selectFrom('notifications').selectAll().where('threadId', '=', threadId).execute()
}

export async function deleteNotification(
  db: Db,
  { watchId, eventId }: Notification,
): Promise<void> {
  await db
    .deleteFrom('notifications')
    .where((where) => where.and({ watchId, eventId }))
    .execute()
}

/** Records that a thread's held card went up, unless a later event was announced with it. */
export async function markAnnounced(db: Db, threadId: string): Promise<void> {
  const inThread = db
    .selectFrom('notifications')
    .select('disposition')
    .where('threadId', '=', threadId)
  await db
    .updateTable('notifications')
    .set({ disposition: 'announced' })
    .where((where) => where.and({ threadId, disposition: 'minor' }))
    .where(({ not, exists }) => not(exists(inThread.where('disposition', '=', 'announced'))))
    .execute()
}

export async function lastNotificationIn(db: Db, channel: string): Promise<string> {
  const query = db.selectFrom('notifications').where('channel', '=', channel)
  const found = query.select((select) => select.fn.max('id').as('last'))
  return (await found.executeTakeFirst())?.last ?? '0'
}

/** Which events of the record are meant: a summary card's, or some of a channel's from one watch target. */
export type Selection =
  | { threadId: string }
  | { channel: string; targetKey: string; since: Date }
  | { channel: string; targetKey: string; minorAfter: string }

function selectEvents(db: Db, selection: Selection) {
  const noted = db.selectFrom('notifications').select('eventId')
  const events = db.selectFrom('events')
  if ('threadId' in selection) {
    // What was ongoing is shown as it stands now.
    return events.where(sql<boolean>`id in (
      select greatest(notifications.event_id, subjects.event_id)
      from notifications
      join events as gathered on gathered.id = notifications.event_id
      left join subjects on subjects.watch_id = notifications.watch_id
        and subjects.key = gathered.subject and gathered.event @> '{"isOngoing": true}'
      where notifications.thread_id = ${selection.threadId}
    )`)
  }
  const inChannel = noted.where('channel', '=', selection.channel)
  const meant =
    'since' in selection
      ? inChannel.where('receivedAt', '>', selection.since)
      : inChannel
          .where('disposition', '=', 'minor')
          .where('notifications.id', '>', selection.minorAfter)
  return events.where('targetKey', '=', selection.targetKey).where('id', 'in', meant)
}

/** The newest, but with what is urgent first, then alerts and failures, and routine runs and pushes last. */
export function listNoted(db: Db, selection: Selection, limit: number): Promise<Noted[]> {
  return selectEvents(db, selection)
    .select(['targetKey', sql<Envelope>`event || '{"body": ""}'`.as('event')])
    .orderBy(sql`case
      when event @> '{"isOngoing": false}' then 1
      when event @> '{"isUrgent": true}' then -1
      when event ->> 'type' in ('alert', 'release') then 0
      when event @> '{"change": "failed", "on": "default-branch"}' then 0
      when event ->> 'type' in ('run', 'push') or event ->> 'change' = 'labeled' then 2
      else 1 end`)
    .orderBy('id', 'desc')
    .limit(limit)
    .execute()
}

export type Tally = (Pick<Envelope, 'type' | 'change'> & {
  isOngoing: boolean | null
  count: number
})[]

export function tallyNoted(db: Db, selection: Selection): Promise<Tally> {
  return selectEvents(db, selection)
    .select([
      sql<Envelope['type']>`event ->> 'type'`.as('type'),
      sql<Envelope['change']>`event ->> 'change'`.as('change'),
      sql<boolean | null>`(event ->> 'isOngoing')::boolean`.as('isOngoing'),
      sql<number>`count(*)::integer`.as('count'),
    ])
    .groupBy([sql`1`, sql`2`, sql`3`])
    .orderBy(sql`1, 2`)
    .execute()
}
