import { type Kysely, sql } from 'kysely'

export async function attachments(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table attachments (
      id bigint generated always as identity primary key,
      thread_id uuid not null references threads on delete cascade,
      turn_id bigint not null,
      url text not null,
      file jsonb,
      document bytea,
      cause text
    );
    create index on attachments (thread_id);

    alter table passages add column slide integer, add column sheet text;
  `.execute(db)
}
