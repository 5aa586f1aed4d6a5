import type { Generated } from 'kysely'
import type { Request } from '../../evidence/request.ts'
import type { Language } from '../../i18n/language.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

export interface NewThread {
  id: string
  /** `team:channel`. It is also the resource that the thread's memory belongs to. */
  channel: string
  /** The surface's name for the message that the thread hangs from. Null until that is posted. */
  root: string | null
  /** For whatever gives no clue of its own. */
  language: Language
  /** Whether Riset answers only when it is mentioned. */
  isMuted: boolean
}

export interface Thread extends NewThread {
  /** Riset's own message that shows progress and then the short answer. Often the root itself. */
  card: string | null
  /** Whether people of another organisation can read it. */
  isShared: boolean
  /** Whether its root was deleted, so that nothing more can be said in it. */
  isGone: boolean
  pendingQuestion: PendingQuestion | null
}

/** A question that Riset asked, and the request that waits for its answer. */
export interface PendingQuestion {
  question: string
  asker: string
  request: Request
  /** Only a later turn can be the answer. */
  lastTurn: string
}

export interface ThreadsTable extends NewThread {
  card: string | null
  isShared: Generated<boolean>
  isGone: Generated<boolean>
  pendingQuestion: Json<PendingQuestion | null, string | null | undefined>
}

/** Does nothing if the channel has a thread on that root. */
export async function insertThread(db: Db, thread: NewThread): Promise<void> {
  await db
    .insertInto('threads')
    .values(thread)
    .onConflict((conflict) => conflict.doNothing())
    .execute()
}

export type ThreadAddress = { id: string } | { channel: string; root: string }

export function findThread(db: Db, address: ThreadAddress): Promise<Thread | undefined> {
  return selectThread(db, address).executeTakeFirst()
}

/** Whatever adds or takes a thread's turns holds this lock, so turns commit in the order of ids. */
export function lockThread(db: Db, address: ThreadAddress): Promise<Thread | undefined> {
  return selectThread(db, address).forNoKeyUpdate().executeTakeFirst()
}

function selectThread(db: Db, address: ThreadAddress) {
  return db
    .selectFrom('threads')
    .selectAll()
    .where((where) => where.and(address))
}

export async function updateThread(
  db: Db,
  id: string,
  { pendingQuestion, ...changes }: Partial<Omit<Thread, 'id' | 'channel'>>,
): Promise<void> {
  await db
    .updateTable('threads')
    .set({ ...changes, pendingQuestion: pendingQuestion && JSON.stringify(pendingQuestion) })
    .where('id', '=', id)
    .execute()
}

/** With everything that belongs to it. */
export async function deleteThread(db: Db, id: string): Promise<void> {
  await db.deleteFrom('threads').where('id', '=', id).execute()
}

/** The ids of a channel's threads whose root is not known: it may be on its way, or was refused. */
export async function listRootless(db: Db, channel: string): Promise<string[]> {
  const query = db.selectFrom('threads').select('id').where('channel', '=', channel)
  return (await query.where('root', 'is', null).execute()).map(({ id }) => id)
}
