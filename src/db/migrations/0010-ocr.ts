import { type Kysely, sql } from 'kysely'

export async function ocr(db: Kysely<unknown>): Promise<void> {
  await sql`alter table passages add column is_ocr boolean not null default false`.execute(db)
}
