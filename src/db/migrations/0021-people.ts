import { type Kysely, sql } from 'kysely'

export async function people(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table github_logins (
      person text primary key,
      login text not null unique
    );

    -- No foreign key, since a backup restores a table's rows in any order.
    alter table watches
      add column parent_id uuid,
      add column is_polled boolean not null default true;
    create index on watches (parent_id);
  `.execute(db)
}
