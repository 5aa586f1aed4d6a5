import { type Kysely, sql } from 'kysely'

export async function threadsAndRuns(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Mastra creates and upgrades its own tables in here.
    create schema if not exists mastra;

    create table threads (
      id uuid primary key,
      channel text not null,
      root text,
      card text,
      language text not null,
      is_shared boolean not null default false,
      is_muted boolean not null default false,
      is_gone boolean not null default false,
      pending_question jsonb,
      created_at timestamptz not null default now(),
      unique (channel, root)
    );

    create table runs (
      id uuid primary key,
      thread_id uuid not null references threads on delete cascade,
      asker text not null,
      request jsonb not null,
      last_turn bigint not null,
      attempt integer not null default 0,
      handovers integer not null default 0,
      notebook jsonb not null default '{}',
      outcome jsonb,
      created_at timestamptz not null default now(),
      started_at timestamptz,
      finished_at timestamptz
    );
    create index on runs (thread_id);

    create table turns (
      id bigint generated always as identity primary key,
      key text not null unique,
      thread_id uuid not null references threads on delete cascade,
      type text not null,
      run_id uuid references runs on delete set null,
      slice integer,
      author text not null,
      text text not null,
      ref text,
      created_at timestamptz not null default now()
    );
    create index on turns (thread_id, id);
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
      agent text not null,
      question text not null,
      state text not null check (state in ('open', 'done', 'failed')),
      setback text,
      findings jsonb not null,
      transcript jsonb not null,
      primary key (run_id, number)
    );

    create table searches (
      id integer generated always as identity primary key,
      run_id uuid not null references runs on delete cascade,
      query text not null,
      scope text not null,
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
      slice integer,
      model text not null,
      input_tokens integer not null,
      output_tokens integer not null,
      cost_usd double precision,
      created_at timestamptz not null default now()
    );
    create index on model_calls (run_id);
  `.execute(db)
}
