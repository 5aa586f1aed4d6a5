import { type Kysely, sql } from 'kysely'

export async function tablesAndOmissions(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table passages add column table_rows jsonb, add column omissions jsonb;
    alter table attachments add column readers_version integer;
  `.execute(db)
}
