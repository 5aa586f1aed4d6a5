import { sql } from 'kysely'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** What a message of a thread holds, kept so that it can be cited. */
export interface StoredMessage<Content = unknown> {
  /** The surface's name for it. These sort by time. */
  ref: string
  /** Whether it names Riset, or is in a direct message. */
  isAddressed: boolean
  content: Content
}

/** A message as it was after an edit. Versions sort by time, and the first is empty. */
export interface Revision {
  version: string
  /** Null once it is deleted. */
  content: unknown
}

export interface MessageAddress {
  channel: string
  ref: string
}

export interface MessagesTable extends Omit<StoredMessage, 'content'> {
  threadId: string
  version: string
  content: Json<unknown, string | null>
}

declare module '../schema.ts' {
  interface Tables {
    messages: MessagesTable
  }
}

/** It sorts after every edit, so that none which comes late brings the message back. */
export const DELETION: Revision = { version: 'deleted', content: null }

/** The `ref` of a row with no content, which stands for messages that were never fetched. */
const GAP = ''

export async function saveMessage(
  db: Db,
  threadId: string,
  { content, ...message }: StoredMessage & Revision,
): Promise<void> {
  await db
    .insertInto('messages')
    .values({ ...message, threadId, content: JSON.stringify(content) })
    .onConflict((conflict) =>
      conflict.columns(['threadId', 'ref']).doUpdateSet({
        isAddressed: sql`messages.is_addressed or excluded.is_addressed`,
        version: sql`greatest(messages.version, excluded.version)`,
        content: sql`case when excluded.version > messages.version then excluded.content else messages.content end`,
      }),
    )
    .execute()
}

/** The threads that hold a message: its own, and any that continue it. */
export async function listHolders(db: Db, { channel, ref }: MessageAddress): Promise<string[]> {
  const held = await db
    .selectFrom('messages')
    .innerJoin('threads', 'threads.id', 'threadId')
    .select('threadId')
    .where('ref', '=', ref)
    .where('channel', '=', channel)
    .execute()
  return held.map(({ threadId }) => threadId)
}

/** Returns whether that was its newest version. A link's preview changes a message within one. */
export async function reviseMessage(
  db: Db,
  threadIds: string[],
  ref: string,
  { version, content }: Revision,
): Promise<boolean> {
  const revised = await db
    .updateTable('messages')
    .set({ version, content: content === null ? null : JSON.stringify(content) })
    .where('threadId', 'in', threadIds)
    .where('ref', '=', ref)
    .where('version', '<=', version)
    .returning('ref')
    .execute()
  return revised.length > 0
}

/** The thread's first message and its newest, oldest first. */
export function listMessages(db: Db, threadId: string, limit: number): Promise<StoredMessage[]> {
  const all = db.selectFrom('messages').where('threadId', '=', threadId)
  const kept = all.where('content', 'is not', null)
  const first = kept.select('ref').orderBy('ref').limit(1)
  const newest = kept
    .select('ref')
    .orderBy('ref', 'desc')
    .limit(limit - 1)
  return kept
    .select(['ref', 'isAddressed', 'content'])
    .where((where) => where('ref', 'in', first).or('ref', 'in', newest))
    .orderBy('ref')
    .execute()
}

export async function saveGap(db: Db, threadId: string): Promise<void> {
  const gap = { threadId, ref: GAP, version: '', isAddressed: false, content: null }
  await db.insertInto('messages').values(gap).execute()
}

/** Whether the thread has messages that `listMessages` does not give. */
export async function hasUnlisted(db: Db, threadId: string, limit: number): Promise<boolean> {
  const { rows } = await sql<{ has: boolean | null }>`
    select count(content) > ${limit} or bool_or(ref = ${GAP}) as has
    from messages where thread_id = ${threadId}
  `.execute(db)
  return rows[0]?.has === true
}

export async function copyMessages(db: Db, from: string, to: string): Promise<void> {
  await sql`
    insert into messages (thread_id, ref, version, is_addressed, content)
    select ${to}::uuid, ref, version, is_addressed, content from messages where thread_id = ${from}
    on conflict do nothing
  `.execute(db)
}
