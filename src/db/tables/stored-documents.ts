import { sql } from 'kysely'
import type { Db } from '../schema.ts'

// The whole of what a connector gave a thread, of which its passages are only a part.

export interface StoredDocumentsTable {
  threadId: string
  /** Of its source's identity. */
  digest: string
  /** Packed. */
  document: Buffer
}

declare module '../schema.ts' {
  interface Tables {
    storedDocuments: StoredDocumentsTable
  }
}

export async function saveStoredDocument(db: Db, row: StoredDocumentsTable): Promise<void> {
  await db
    .insertInto('storedDocuments')
    .values(row)
    .onConflict((on) =>
      on
        .columns(['threadId', 'digest'])
        .doUpdateSet(({ ref }) => ({ document: ref('excluded.document') })),
    )
    .execute()
}

export async function findStoredDocument(
  db: Db,
  threadId: string,
  digest: string,
): Promise<Buffer | undefined> {
  const row = await db
    .selectFrom('storedDocuments')
    .select('document')
    .where('threadId', '=', threadId)
    .where('digest', '=', digest)
    .executeTakeFirst()
  return row?.document
}

export async function deleteStoredDocumentsExcept(
  db: Db,
  threadId: string,
  digests: string[],
): Promise<void> {
  await db
    .deleteFrom('storedDocuments')
    .where('threadId', '=', threadId)
    .where(sql<boolean>`digest <> all(${digests}::text[])`)
    .execute()
}

export async function copyStoredDocuments(db: Db, from: string, to: string): Promise<void> {
  await sql`
    insert into stored_documents (thread_id, digest, document)
    select ${to}::uuid, digest, document from stored_documents where thread_id = ${from}
    on conflict do nothing
  `.execute(db)
}
