import { type Kysely, sql } from 'kysely'

export async function passageComparisons(db: Kysely<unknown>): Promise<void> {
  await sql`alter table passages add column comparison jsonb`.execute(db)
}
