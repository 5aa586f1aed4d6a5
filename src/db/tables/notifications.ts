import { type Generated, type RawBuilder, sql } from 'kysely'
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
  { threadId: string } | Period | { channel: string; targetKey: string; minorAfter: string }

/** It may hold any number of events, so it is read from what the triggers of migration 0022 keep. */
interface Period {
  channel: string
  targetKey: string
  since: Date
}

/** Rows of `kind` and `count`. Only the hour in which the period begins is counted event by event. */
function countsIn({ channel, targetKey, since }: Period): RawBuilder<unknown> {
  const firstHour = sql`date_trunc('hour', ${since}::timestamptz, 'UTC')`
  return sql`select kind, sum(count) as count from (
    select kind, count from noted_counts
    where channel = ${channel} and origin_key = ${targetKey} and hour > ${firstHour}
    union all
    select kind, 1 from noted_events
    where channel = ${channel} and origin_key = ${targetKey} and hour = ${firstHour}
      and received_at > ${since}
  ) as hours group by kind`
}

/** Events of one kind rank alike, so a list needs only the newest of each kind. */
function newestOfEachKind(period: Period, limit: number): RawBuilder<boolean> {
  return sql`id = any(array(
    select event_id from (${countsIn(period)}) as counts, lateral (
      select event_id from noted_events
      where channel = ${period.channel} and origin_key = ${period.targetKey} and kind = counts.kind
        and received_at > ${period.since}
      order by event_id desc limit least(counts.count, ${limit})
    ) as newest
  ))`
}

function selectEvents(db: Db, selection: Exclude<Selection, Period>) {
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
  const meant = db
    .selectFrom('notifications')
    .select('eventId')
    .where('channel', '=', selection.channel)
    .where('disposition', '=', 'minor')
    .where('notifications.id', '>', selection.minorAfter)
  return events.where('targetKey', '=', selection.targetKey).where('id', 'in', meant)
}

/**
 * The newest, but with what is urgent first, then alerts and failures, and routine runs and pushes last.
 * The rank may rest only on the fields that the database's `kind_of` keeps.
 */
export function listNoted(db: Db, selection: Selection, limit: number): Promise<Noted[]> {
  const events =
    'since' in selection
      ? db.selectFrom('events').where(newestOfEachKind(selection, limit))
      : selectEvents(db, selection)
  return events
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

export async function tallyNoted(db: Db, selection: Selection): Promise<Tally> {
  const counts =
    'since' in selection
      ? sql`(${countsIn(selection)})`
      : selectEvents(db, selection).select(['event as kind', sql`1`.as('count')])
  const { rows } = await sql<Tally[number]>`
    select kind ->> 'type' as type, kind ->> 'change' as change,
      (kind ->> 'isOngoing')::boolean as is_ongoing, sum(count)::integer as count
    from ${counts} as counts group by 1, 2, 3 order by 1, 2, 3
  `.execute(db)
  return rows
}
