import { type Kysely, sql } from 'kysely'

export async function messages(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table messages (
      thread_id uuid not null references threads on delete cascade,
      ref text collate "C" not null,
      version text collate "C" not null,
      is_addressed boolean not null,
      content jsonb,
      primary key (thread_id, ref)
    );
    create index on messages (ref);
  `.execute(db)
}
