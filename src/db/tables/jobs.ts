import { sql } from 'kysely'
import type { Db } from '../schema.ts'

// pg-boss's table, for what its API lacks. The conditions are those of its index of waiting jobs.

/** Those that replicas share. A terminal has others of its own. */
export const QUEUES = ['runs', 'posts', 'events']

const IS_WAITING = sql`state < 'active' and not blocked and policy = 'key_strict_fifo'`

/** Those of one group, or those of a priority or higher. */
export async function countWaiting(
  db: Db,
  queue: string,
  which: { group: string } | { priority: number },
): Promise<number> {
  const condition =
    'group' in which ? sql`group_id = ${which.group}` : sql`priority >= ${which.priority}`
  const { rows } = await sql<{ count: number }>`
    select count(*)::integer from pgboss.job where name = ${queue} and ${IS_WAITING} and ${condition}
  `.execute(db)
  return rows[0]?.count ?? 0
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
