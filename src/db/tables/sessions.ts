import { type Generated, type RawBuilder, sql } from 'kysely'
import type { Db } from '../schema.ts'

export type SessionStatus = 'processing' | 'suspended' | 'active'

export interface SessionAddress {
  channel: string
  root: string
}

/**
 * A thread that Slack may show as anything but `active`. The row outlasts a thread that is
 * forgotten, since its status must still be cleared.
 */
export interface SessionsTable extends SessionAddress {
  /** What Slack was last told. Null if that is not known, as while a call is under way. */
  status: SessionStatus | null
  /** Until then it is one replica's to change. With a status, this is when that was set. */
  heldUntil: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    sessions: SessionsTable
  }
}

export interface DueSession extends SessionAddress {
  /** What it should be. */
  status: SessionStatus
  /** The run at work, if there is one. */
  runId: string | null
}

/** Slack drops `processing` after an hour. */
const RENEW_AFTER = sql`interval '30 minutes'`

const after = (ms: number): RawBuilder<Date> => sql`now() + make_interval(secs => ${ms / 1000})`

/**
 * Takes one of a team's threads whose status is not what its runs call for, and holds it for
 * `holdMs`. Those that have stopped working come first. Without `mayOpen`, no session is begun.
 */
export async function claimSession(
  db: Db,
  { team, mayOpen, holdMs }: { team: string; mayOpen: boolean; holdMs: number },
): Promise<DueSession | undefined> {
  const { rows } = await sql<DueSession>`
    with working as (
      select channel, root, runs.id as run_id
      from runs join threads on threads.id = thread_id
      where finished_at is null and started_at is not null and root is not null and not is_gone
        and split_part(channel, ':', 1) = ${team} and not exists (select from pauses)
    ), compared as (
      select channel, root, run_id, held_until, status as shown, case
        when run_id is not null then 'processing'
        when pending_question <> 'null' then 'suspended'
        else 'active'
      end as status
      from working full join sessions using (channel, root) left join threads using (channel, root)
      where coalesce(held_until <= now(), ${mayOpen})
    ), due as (
      select channel, root, run_id, status from compared
      where shown is distinct from status
        or status = 'processing' and held_until < now() - ${RENEW_AFTER}
      order by status = 'processing', held_until nulls first
      limit 1
    ), claimed as (
      insert into sessions (channel, root, held_until) select channel, root, ${after(holdMs)} from due
      on conflict (channel, root) do update set status = null, held_until = excluded.held_until
      where sessions.held_until <= now()
      returning channel, root
    )
    select due.* from due join claimed using (channel, root)
  `.execute(db)
  return rows[0]
}

/** Records what Slack was told, and lets the session go. */
export async function recordSession(
  db: Db,
  { channel, root }: SessionAddress,
  status: SessionStatus,
): Promise<void> {
  const address = { channel, root }
  await (status === 'active'
    ? db
        .deleteFrom('sessions')
        .where((where) => where.and(address))
        .execute()
    : save(db, address, { status, heldUntil: after(0) }))
}

/** Has the status set again, whatever Slack was last told. */
export function doubtSession(db: Db, address: SessionAddress): Promise<void> {
  return save(db, address, { status: null })
}

async function save(
  db: Db,
  address: SessionAddress,
  changes: { status: SessionStatus | null; heldUntil?: RawBuilder<Date> },
): Promise<void> {
  await db
    .insertInto('sessions')
    .values({ ...address, ...changes })
    .onConflict((conflict) => conflict.columns(['channel', 'root']).doUpdateSet(changes))
    .execute()
}
