import { type Kysely, sql } from 'kysely'

export async function feedback(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table feedback (
      run_id uuid not null references runs on delete cascade,
      person text not null,
      is_good boolean not null,
      given_at timestamptz not null default now(),
      primary key (run_id, person)
    )
  `.execute(db)
}
