import { type Kysely, sql } from 'kysely'

export async function feedbackAndSessions(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table feedback (
      run_id uuid not null,
      person text not null,
      channel text not null,
      day text not null,
      is_good boolean not null,
      primary key (run_id, person)
    );

    create table sessions (
      channel text not null,
      root text not null,
      status text,
      held_until timestamptz not null default now(),
      primary key (channel, root)
    );

    create index on runs (asker, created_at);
  `.execute(db)
}
