import { type Generated, sql } from 'kysely'
import type { AttachedFile } from '../../report/given.ts'
import type { Unreadable } from '../../report/source.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** A link or a file that a person gave in a thread. A run reads it, once for each version of the readers. */
export interface Attachment {
  id: string
  /** The message that brought it. */
  turnId: string
  url: string
  /** Null for a link. */
  file: AttachedFile | null
  /** Why it could not be read. One that was `deleted` keeps its place, so that no other takes its name. */
  cause: Unreadable | 'deleted' | null
  /** Of the readers that last tried it. Null if none has, or release 0.1.0 did. */
  readersVersion: number | null
}

export interface AttachmentsTable extends Omit<Attachment, 'id' | 'file'> {
  id: Generated<string>
  threadId: string
  file: Json<AttachedFile | null, string | null>
  /** Its text, packed, once it is read. */
  document: Buffer | null
}

declare module '../schema.ts' {
  interface Tables {
    attachments: AttachmentsTable
  }
}

const PIECE_BYTES = 1024 * 1024

/** One that is given again is read again. */
export async function addAttachments(
  db: Db,
  { id: turnId, threadId }: { id: string; threadId: string },
  given: (string | AttachedFile)[],
): Promise<void> {
  const rows = given.map((one) =>
    typeof one === 'string'
      ? { threadId, turnId, url: one, file: null }
      : { threadId, turnId, url: one.url, file: JSON.stringify(one) },
  )
  const distinct = new Map(rows.map((row) => [row.url, row]))
  if (distinct.size === 0) return
  const old = db.deleteFrom('attachments').where('threadId', '=', threadId)
  await old.where('url', 'in', [...distinct.keys()]).execute()
  await db
    .insertInto('attachments')
    .values([...distinct.values()])
    .execute()
}

/** With what was read of them. One that the other thread has by that name or address stays as it is. */
export async function copyAttachments(db: Db, from: string, to: string): Promise<void> {
  await sql`
    insert into attachments (thread_id, turn_id, url, file, document, cause, readers_version)
    select ${to}::uuid, turn_id, url, file, document, cause, readers_version from attachments as old
    where thread_id = ${from} and not exists (
      select from attachments
      where thread_id = ${to} and (url = old.url or file ->> 'name' = old.file ->> 'name')
    )
    order by id
  `.execute(db)
}

/** Oldest first. */
export function listAttachments(db: Db, threadId: string): Promise<Attachment[]> {
  const query = db
    .selectFrom('attachments')
    .select(['id', 'turnId', 'url', 'file', 'cause', 'readersVersion'])
  return query.where('threadId', '=', threadId).orderBy('id').execute()
}

/** A value comes as hex and is decoded in one step, so a large document comes as many rows. */
export async function findDocument(db: Db, id: string): Promise<Buffer | undefined> {
  const { rows } = await sql<{ piece: Buffer; start: number }>`
    with whole as materialized (select document || '' as bytes from attachments where id = ${id})
    select start, substring(bytes from start for ${sql.lit(PIECE_BYTES)}) as piece
    from whole, generate_series(1, length(bytes), ${sql.lit(PIECE_BYTES)}) as start
  `.execute(db)
  const pieces = rows.toSorted((one, other) => one.start - other.start).map(({ piece }) => piece)
  return pieces.length > 0 ? Buffer.concat(pieces) : undefined
}

/** For each that has a document, what changes when that does: gzip ends with a checksum and a length. */
export async function findDigests(db: Db, ids: string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map()
  const digest = sql<string>`encode(substring(document from length(document) - 7), 'hex')`
  const rows = await db
    .selectFrom('attachments')
    .select(['id', digest.as('digest')])
    .where(sql<boolean>`id = any(${ids}::bigint[]) and document is not null`)
    .execute()
  return new Map(rows.map((row) => [row.id, row.digest]))
}

export async function settleAttachment(
  db: Db,
  id: string,
  result: Pick<Attachment, 'cause' | 'readersVersion'> & { document?: Buffer },
): Promise<void> {
  const kept = db.updateTable('attachments').where('cause', 'is distinct from', 'deleted')
  await kept.set(result).where('id', '=', id).execute()
}

/** The next run reads it again. */
export async function clearDocument(db: Db, id: string): Promise<void> {
  await db.updateTable('attachments').set({ document: null }).where('id', '=', id).execute()
}

/** Deletes the text of what a message brought to these threads, but for the addresses that it still has. */
export async function deleteAttachmentsOf(
  db: Db,
  threadIds: string[],
  ref: string,
  kept: string[],
): Promise<void> {
  const turns = db.selectFrom('turns').where('threadId', 'in', threadIds).where('ref', '=', ref)
  await db
    .updateTable('attachments')
    .set({ cause: 'deleted', document: null })
    .where('threadId', 'in', threadIds)
    .where('turnId', 'in', turns.select('id'))
    .where(sql<boolean>`url <> all(${kept}::text[])`)
    .execute()
}
