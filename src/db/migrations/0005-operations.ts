import { type Kysely, sql } from 'kysely'

export async function operations(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- It names no thread, so that forgetting one gives nothing back.
    create table spend (
      day text not null,
      channel text not null,
      person text not null,
      is_unasked boolean not null,
      item text not null,
      calls integer not null,
      tokens double precision not null,
      usd double precision not null,
      is_unpriced boolean not null,
      primary key (day, channel, person, is_unasked, item)
    );

    create table warnings (
      day text not null,
      key text not null,
      run_id uuid not null,
      primary key (day, key)
    );

    create table changes (
      id bigint generated always as identity primary key,
      channel text not null,
      author text not null,
      text text not null,
      origin_key text,
      made_at timestamptz not null default now()
    );
    create index on changes (channel, id);

    create table pauses (
      is_paused boolean primary key check (is_paused),
      author text not null
    );

    -- For pruning, and for the foreign keys that deleting an event has to check.
    create index on events (received_at);
    create index on subjects (event_id);
    create index on notifications (event_id);
    create index on threads (event_id) where event_id is not null;
    create index on threads (created_at) where root is null;
    create index on runs (thread_id) where finished_at is null;
    create index on slices (run_id) where transcript <> '[]';
    create index on posts (created_at);
  `.execute(db)
}
