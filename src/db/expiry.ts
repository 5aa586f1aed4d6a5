import { type RawBuilder, sql } from 'kysely'
import type { Db } from './schema.ts'

// What has outlived its use. These conditions reach across tables, so they stand together.

/** Removes up to `limit` things from before a time, and returns how many it removed. */
export type Sweep = (db: Db, before: Date, limit: number) => Promise<number>

type Sql = RawBuilder<unknown>
type Condition = (before: Date) => Sql

/** `usage` looks back a month, and a day begins at different times in different zones. */
const MIN_SPEND_DAYS = 32

const hasOpenRun = (threadId: Sql): Sql =>
  sql`exists (select from runs where thread_id = ${threadId} and finished_at is null)`

/** A row that another replica is pruning, or that anything else is writing, is passed over. */
function batchOf(table: string, condition: Sql, limit: number): Sql {
  return sql`ctid = any(array(
    select ctid from ${sql.table(table)} where ${condition} limit ${limit} for update skip locked
  ))`
}

function changing(table: string, statement: Sql, condition: Condition): Sweep {
  return async (db, before, limit) => {
    const batch = batchOf(table, condition(before), limit)
    const { numAffectedRows } = await sql`${statement} where ${batch}`.execute(db)
    return Number(numAffectedRows ?? 0)
  }
}

function deleting(table: string, condition: Condition): Sweep {
  return changing(table, sql`delete from ${sql.table(table)}`, condition)
}

function clearing(table: string, assignments: Sql, condition: Condition): Sweep {
  return changing(table, sql`update ${sql.table(table)} set ${assignments}`, condition)
}

/** An open issue, an open failure, the default branch and a feed's last news still say how things stand. An alert that nobody repeats does not. */
const isEndedSubject: Condition = (before) => sql`exists (
  select from events where id = subjects.event_id and received_at < ${before} and (
    event ->> 'change' in ('closed', 'merged') or event ->> 'isOngoing' is not null
    or event ->> 'type' in ('release', 'push')
    or event ->> 'type' = 'run' and event ->> 'on' <> 'default-branch' and memo -> 'cards' = '[]'
  )
)`

const isUnusedEvent: Condition = (before) => sql`received_at < ${before}
  and not exists (select from subjects where event_id = events.id)
  and not exists (
    select from subjects, jsonb_array_elements(memo -> 'cards') as card
    where card ->> 'eventId' = events.id::text
  )
  and not exists (
    select from runs where finished_at is null and request ->> 'eventId' = events.id::text
  )
  and not exists (select from threads where event_id = events.id and ${hasOpenRun(sql`threads.id`)})
  and not exists (
    select from notifications join schedules using (channel)
    where event_id = events.id and fate = 'minor'
      and task ->> 'type' = 'digest' and notifications.id > digested_to
  )
  and not exists (
    select from pgboss.job
    where singleton_key = events.origin_key and state < 'completed' and data ->> 'id' = events.id::text
  )`

/** An address that is still there has yet to be erased from its threads. */
const isUnwatched: Condition = (before) => sql`
  coalesce(greatest(heard_at, polled_at) < ${before}, true)
  and not details ? 'address'
  and not exists (select from watches where origin_key = origins.key)
  and not exists (select from events where origin_key = origins.key)`

/** Without its row, nothing would keep a thread from showing what it knows of a private watch target. */
const GUARDS_A_THREAD = sql`(details @> '{"isPrivate": true}'
  and exists (select from threads where origin_keys ? origins.key))`

const isOldTranscript: Condition = (before) => sql`transcript <> '[]'
  and exists (select from runs where id = slices.run_id and finished_at < ${before})`

const isOldDay: Condition = (before) => sql`day < to_char(
  least(${before}::timestamptz, now() - make_interval(days => ${MIN_SPEND_DAYS})), 'YYYY-MM-DD'
)`

/** In an order in which each frees the next. */
export const SWEEPS: Record<string, Sweep> = {
  watches: deleting('watches', (before) => sql`ends_at < ${before}`),
  subjects: deleting('subjects', isEndedSubject),
  events: deleting('events', isUnusedEvent),
  watchTargets: deleting(
    'watchTargets',
    (before) => sql`${isUnwatched(before)} and not ${GUARDS_A_THREAD}`,
  ),
  secrets: clearing(
    'watchTargets',
    sql`cursor = null, secret_hash = null`,
    (before) => sql`${isUnwatched(before)} and (cursor is not null or secret_hash is not null)`,
  ),
  transcripts: clearing('slices', sql`transcript = '[]', steps = '[]'`, isOldTranscript),
  posts: deleting('posts', (before) => sql`state <> 'pending' and created_at < ${before}`),
  spend: deleting('spend', isOldDay),
  feedback: deleting('feedback', isOldDay),
  warnings: deleting('warnings', isOldDay),
  changes: deleting('changes', (before) => sql`made_at < ${before}`),
  // Riset's queues have no partitions of their own, and a `ctid` is unique only within one.
  jobs: deleting(
    'pgboss.job_common',
    (before) => sql`state = 'completed' and completed_on < ${before}`,
  ),
}

/** Threads that were never posted, hold no report, and that nothing waits on or points to. */
export async function listUnpostedThreads(db: Db, before: Date, limit: number): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from threads
    where root is null and created_at < ${before} and event_id is null
      and not exists (
        select from runs where thread_id = threads.id
          and (finished_at is null or finished_at >= ${before} or outcome ->> 'type' = 'report')
      )
      and not exists (select from posts where thread_id = threads.id and state = 'pending')
      and not exists (select from watches where thread_id = threads.id)
      and not exists (select from schedules where thread_id = threads.id)
      and not exists (select from baselines where thread_id = threads.id)
      and not exists (
        select from pgboss.job where singleton_key = threads.id::text and state < 'completed'
      )
    limit ${limit}
  `.execute(db)
  return rows.map(({ id }) => id)
}

/** Mastra's threads of subagents and judges, unless the thread that they worked for is at work. */
export async function listIdleAgentThreads(db: Db, before: Date, limit: number): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select id from mastra.mastra_threads
    where metadata ? 'parentThreadId' and coalesce("updatedAtZ", "updatedAt") < ${before}
      and not exists (
        select from runs where finished_at is null and thread_id::text = metadata ->> 'parentThreadId'
      )
    limit ${limit}
  `.execute(db)
  return rows.map(({ id }) => id)
}
