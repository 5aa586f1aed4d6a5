import { sql } from 'kysely'
import type { Db } from '../schema.ts'

// pg-boss's table, for what its API lacks. The conditions are those of its index of waiting jobs.

/** Those that replicas share. A terminal has others of its own. */
export const QUEUES = ['runs', 'posts', 'events', 'checks']

/** By itself pg-boss deletes a job that has waited for 14 days, as in a long pause. */
export const KEEP_WAITING_SECONDS = 50 * 365 * 24 * 60 * 60

const IS_WAITING = sql`state < 'active' and not blocked and policy = 'key_strict_fifo'`

/** Whether a job with this key waits or runs. */
export async function hasOpenJob(db: Db, queue: string, key: string): Promise<boolean> {
  const { rows } = await sql`
    select from pgboss.job
    where name = ${queue} and singleton_key = ${key} and state < 'completed' limit 1
  `.execute(db)
  return rows.length > 0
}

/** Those of a priority or higher. */
export async function countWaiting(db: Db, queue: string, priority: number): Promise<number> {
  const { rows } = await sql<{ count: number }>`
    select count(*)::integer from pgboss.job
    where name = ${queue} and ${IS_WAITING} and priority >= ${priority}
  `.execute(db)
  return rows[0]?.count ?? 0
}

/**
 * Of the new jobs that wait within a range of priorities: the highest that no job of the same key
 * holds up, and a group's lowest.
 */
export async function findPriorities(
  db: Db,
  queue: string,
  group: string,
  { below, above }: { below: number; above: number },
): Promise<{ first: number | null; groupsLast: number | null }> {
  const { rows } = await sql<{ first: number | null; groupsLast: number | null }>`
    with waiting as (
      select priority, group_id, state, singleton_key,
        row_number() over (partition by singleton_key order by created_on, id) as place
      from pgboss.job where name = ${queue} and ${IS_WAITING}
    ), active as (
      select singleton_key from pgboss.job
      where name = ${queue} and state = 'active' and policy = 'key_strict_fifo'
    )
    select
      max(priority) filter (where place = 1 and singleton_key not in (table active)) as first,
      min(priority) filter (where group_id = ${group}) as groups_last
    from waiting where state = 'created' and priority < ${below} and priority > ${above}
  `.execute(db)
  return rows[0] ?? { first: null, groupsLast: null }
}

/** A key's jobs run in order, so a new one gets no further than those that wait before it. */
export async function raiseWaiting(
  db: Db,
  queue: string,
  key: string,
  priority: number,
): Promise<void> {
  await sql`
    update pgboss.job set priority = ${priority}
    where name = ${queue} and ${IS_WAITING} and singleton_key = ${key} and priority < ${priority}
  `.execute(db)
}

/** pg-boss itself changes no job that is active. */
export async function moveToFront(db: Db, queue: string, ids: string[]): Promise<void> {
  await sql`update pgboss.job set priority = 0 where name = ${queue} and id = any(${ids})`.execute(
    db,
  )
}

export interface Backlog {
  queue: string
  depth: number
  /** How long its oldest job has been due. */
  ageSeconds: number
}

export async function listBacklogs(db: Db): Promise<Backlog[]> {
  const { rows } = await sql<Backlog>`
    select queue, count(id)::integer as depth,
      coalesce(extract(epoch from now() - min(start_after)), 0)::float as age_seconds
    from unnest(${QUEUES}::text[]) as queue
    left join pgboss.job on name = queue and ${IS_WAITING} and start_after <= now()
    group by queue
  `.execute(db)
  return rows
}
