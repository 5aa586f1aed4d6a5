import { type Kysely, sql } from 'kysely'

export async function standingResearch(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table threads add column goal jsonb;
    create index on threads (channel, created_at) where root is not null;

    create index on posts (thread_id) where state = 'pending';

    alter table notifications add column id bigint generated always as identity;

    create table schedules (
      id uuid primary key,
      realm text not null,
      channel text not null,
      thread_id uuid references threads on delete cascade,
      author text not null,
      language text not null,
      timing jsonb not null,
      task jsonb not null,
      next_at timestamptz not null,
      pause text,
      failures integer not null default 0,
      last_run_id uuid references runs on delete set null,
      goal_id uuid,
      digested_to bigint not null default 0,
      created_at timestamptz not null default now()
    );
    create index on schedules (next_at) where pause is null;
    create index on schedules (channel);
    create index on schedules (thread_id);
    create index on schedules (last_run_id);

    -- It belongs to the thread of the last report, and is forgotten with that.
    create table baselines (
      schedule_id uuid primary key references schedules on delete cascade,
      thread_id uuid not null references threads on delete cascade,
      baseline jsonb not null
    );
    create index on baselines (thread_id);
  `.execute(db)
}
