import { type Kysely, sql } from 'kysely'

export async function threadsAndRuns(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Mastra creates and upgrades its own tables in here.
    create schema if not exists mastra;

    create table threads (
      id uuid primary key,
      channel text not null,
      root text,
      is_shared boolean not null default false,
      pending_question jsonb,
      created_at timestamptz not null default now(),
      unique (channel, root)
    );

    create table runs (
      id uuid primary key,
      thread_id uuid not null references threads on delete cascade,
      asker text not null,
      request jsonb not null,
      attempt integer not null default 0,
      handovers integer not null default 0,
      notebook jsonb not null default '{}',
      outcome jsonb,
      created_at timestamptz not null default now(),
      started_at timestamptz,
      finished_at timestamptz
    );
    create index on runs (thread_id);

    -- A turn is written before its thread and run, since its key decides whether they are made.
    create table turns (
      id bigint generated always as identity primary key,
      key text not null unique,
      thread_id uuid not null references threads on delete cascade deferrable initially deferred,
      run_id uuid references runs on delete set null deferrable initially deferred,
      author text not null,
      text text not null,
      created_at timestamptz not null default now()
    );
    create index on turns (thread_id);
    create index on turns (run_id);

    create table posts (
      id uuid primary key,
      thread_id uuid not null references threads on delete cascade,
      content jsonb not null,
      state text not null default 'pending' check (state in ('pending', 'sent', 'refused')),
      created_at timestamptz not null default now()
    );
    create index on posts (thread_id);

    create table slices (
      run_id uuid not null references runs on delete cascade,
      number integer not null,
      round integer not null,
      question text not null,
      state text not null check (state in ('open', 'done', 'failed')),
      findings jsonb not null,
      primary key (run_id, number)
    );

    create table searches (
      id integer generated always as identity primary key,
      run_id uuid not null references runs on delete cascade,
      query text not null,
      passage_ids jsonb not null,
      places jsonb not null,
      skipped jsonb not null
    );
    create index on searches (run_id);

    create table passages (
      thread_id uuid not null references threads on delete cascade,
      number integer not null,
      source jsonb not null,
      page integer,
      text text not null,
      read_at timestamptz not null default now(),
      primary key (thread_id, number)
    );

    create table model_calls (
      id uuid primary key,
      run_id uuid not null references runs on delete cascade,
      agent text not null,
      model text not null,
      input_tokens integer not null,
      output_tokens integer not null,
      cost_usd double precision,
      created_at timestamptz not null default now()
    );
    create index on model_calls (run_id);
  `.execute(db)
}
