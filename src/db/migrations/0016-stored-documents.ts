import { type Kysely, sql } from 'kysely'

export async function storedDocuments(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table stored_documents (
      thread_id uuid not null references threads on delete cascade,
      digest text not null,
      document bytea not null,
      primary key (thread_id, digest)
    )
  `.execute(db)
}
