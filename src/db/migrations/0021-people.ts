import { type Kysely, sql } from 'kysely'

export async function people(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table github_logins (
      person text primary key,
      login text not null unique
    );

    alter table watches
      add column parent_id uuid references watches on delete cascade,
      add column is_polled boolean not null default true;
    create index on watches (parent_id);
  `.execute(db)
}
