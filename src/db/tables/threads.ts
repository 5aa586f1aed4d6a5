import type { Generated } from 'kysely'
import type { Request } from '../../evidence/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface Thread {
  id: string
  /** `team:channel`. It is also the resource that the thread's memory belongs to. */
  channel: string
  /** The surface's name for the root message. Null until that is posted. */
  root: string | null
  /** Whether people of another organisation can read it. */
  isShared: boolean
}

/** A question that Riset asked, and the request that waits for its answer. */
export interface PendingQuestion {
  question: string
  asker: string
  request: Request
}

export interface ThreadsTable extends Omit<Thread, 'isShared'> {
  isShared: Generated<boolean>
  pendingQuestion: Json<PendingQuestion | null, string | null>
}

export async function insertThread(db: Db, id: string, channel: string): Promise<void> {
  await db.insertInto('threads').values({ id, channel }).execute()
}

export function getThread(db: Db, id: string): Promise<Thread> {
  return db
    .selectFrom('threads')
    .select(['id', 'channel', 'root', 'isShared'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow()
}

export async function setRoot(
  db: Db,
  id: string,
  opened: { root: string; isShared: boolean },
): Promise<void> {
  await db.updateTable('threads').set(opened).where('id', '=', id).execute()
}

export async function setPendingQuestion(
  db: Db,
  id: string,
  pending: PendingQuestion | null,
): Promise<void> {
  const pendingQuestion = pending && JSON.stringify(pending)
  await db.updateTable('threads').set({ pendingQuestion }).where('id', '=', id).execute()
}

/** Locks the thread until the transaction ends, so that a question takes one answer. */
export async function lockPendingQuestion(
  db: Db,
  channel: string,
  root: string,
): Promise<(PendingQuestion & { threadId: string }) | undefined> {
  const row = await db
    .selectFrom('threads')
    .select(['id', 'pendingQuestion'])
    .where('channel', '=', channel)
    .where('root', '=', root)
    .forUpdate()
    .executeTakeFirst()
  return row?.pendingQuestion ? { ...row.pendingQuestion, threadId: row.id } : undefined
}
