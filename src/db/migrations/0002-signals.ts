import { type Kysely, sql } from 'kysely'

export async function signals(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table origins (
      key text primary key,
      realm text not null,
      provider text not null,
      details jsonb not null,
      names jsonb not null,
      secret_hash text,
      cursor jsonb,
      troubles jsonb not null default '{}',
      heard_at timestamptz,
      polled_at timestamptz,
      poll_at timestamptz
    );
    create index on origins (poll_at);

    create table watches (
      id uuid primary key,
      channel text not null,
      origin_key text not null references origins,
      thread_id uuid references threads on delete cascade,
      wish jsonb not null,
      language text not null,
      author text not null,
      is_paused boolean not null default false,
      created_at timestamptz not null default now(),
      wished_at timestamptz not null default now(),
      ends_at timestamptz
    );
    create index on watches (channel);
    create index on watches (origin_key);
    create index on watches (thread_id);

    create table events (
      id bigint generated always as identity primary key,
      origin_key text not null references origins,
      key text not null,
      subject text not null,
      event jsonb not null,
      is_polled boolean not null,
      examination jsonb,
      is_flaky boolean not null default false,
      received_at timestamptz not null default now(),
      unique (origin_key, key)
    );
    create index on events (origin_key, subject, id);
    create index on events (origin_key, received_at) where is_flaky;

    create table subjects (
      watch_id uuid not null references watches on delete cascade,
      key text not null,
      event_id bigint not null references events,
      memo jsonb not null,
      primary key (watch_id, key)
    );

    -- The record outlives the watch and the thread that it names.
    create table notifications (
      watch_id uuid not null,
      event_id bigint not null references events on delete cascade,
      channel text not null,
      fate text not null check (fate in ('announced', 'merged', 'minor')),
      thread_id uuid,
      received_at timestamptz not null,
      primary key (watch_id, event_id)
    );
    create index on notifications (channel, received_at);
    create index on notifications (thread_id);

    alter table threads
      add column bulletin jsonb,
      add column is_bulletin_due boolean not null default false,
      add column event_id bigint references events on delete set null,
      add column origin_keys jsonb not null default '[]';
  `.execute(db)
}
