import { type Kysely, sql } from 'kysely'

export async function queries(db: Kysely<unknown>): Promise<void> {
  await sql`alter table passages add column query jsonb`.execute(db)
}
