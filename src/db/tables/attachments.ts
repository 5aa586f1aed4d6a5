import type { Generated } from 'kysely'
import type { AttachedFile } from '../../report/given.ts'
import type { Unreadable } from '../../report/source.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** A link or a file that a person gave in a thread. A run reads it, once. */
export interface Attachment {
  id: string
  /** The message that brought it. */
  turnId: string
  url: string
  /** Null for a link. */
  file: AttachedFile | null
  /** Why it could not be read. */
  cause: Unreadable | null
}

export interface AttachmentsTable extends Omit<Attachment, 'id' | 'file'> {
  id: Generated<string>
  threadId: string
  file: Json<AttachedFile | null, string | null>
  /** Its text as gzipped JSON, once it is read. */
  document: Buffer | null
}

declare module '../schema.ts' {
  interface Tables {
    attachments: AttachmentsTable
  }
}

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

/** Oldest first. */
export function listAttachments(db: Db, threadId: string): Promise<Attachment[]> {
  const query = db.selectFrom('attachments').select(['id', 'turnId', 'url', 'file', 'cause'])
  return query.where('threadId', '=', threadId).orderBy('id').execute()
}

export async function findDocument(db: Db, id: string): Promise<Buffer | undefined> {
  const query = db.selectFrom('attachments').select('document').where('id', '=', id)
  return (await query.executeTakeFirst())?.document ?? undefined
}

export async function settleAttachment(
  db: Db,
  id: string,
  result: { document: Buffer; cause: null } | { cause: Unreadable },
): Promise<void> {
  await db.updateTable('attachments').set(result).where('id', '=', id).execute()
}
