import { type Kysely, sql } from 'kysely'

export async function corrections(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table schedules
      add column ends_at timestamptz,
      add column last_check jsonb,
      add column is_asked boolean not null default false;
    create index on schedules (ends_at) where ends_at is not null;

    alter table passages add column is_outdated boolean not null default false;

    -- They outlive the schedule that made them, since they say how their report stands.
    create table corrections (
      id bigint generated always as identity primary key,
      thread_id uuid not null references threads on delete cascade,
      run_id uuid not null references runs on delete cascade,
      claims jsonb not null,
      made_at timestamptz not null default now()
    );
    create index on corrections (run_id);
    create index on corrections (thread_id);
    create index on corrections (made_at);
  `.execute(db)
}
