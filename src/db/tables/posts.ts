import type { Generated } from 'kysely'
import type { Outcome } from '../../evidence/report.ts'
import type { Request } from '../../evidence/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** The message that opens a thread. */
export interface RootContent {
  type: 'root'
  asker: string
  request: Request
  /** The run that may start once the root is up. */
  runId: string
  /** Where the surface can tell the asker that the root was refused. */
  replyTo: string | undefined
}

/** A run's end: said in the thread, and summed up in the root. */
export interface OutcomeContent {
  type: 'outcome'
  asker: string
  outcome: Outcome
}

export interface Post {
  id: string
  threadId: string
  content: RootContent | OutcomeContent
  createdAt: Date
}

export interface PostsTable extends Pick<Post, 'id' | 'threadId'> {
  content: Json<Post['content']>
  state: Generated<'pending' | 'sent' | 'refused'>
  createdAt: Generated<Date>
}

export async function insertPost(db: Db, post: Omit<Post, 'createdAt'>): Promise<void> {
  await db
    .insertInto('posts')
    .values({ ...post, content: JSON.stringify(post.content) })
    .execute()
}

export function getPost(db: Db, id: string): Promise<Post> {
  return db.selectFrom('posts').selectAll().where('id', '=', id).executeTakeFirstOrThrow()
}

export async function settlePost(db: Db, id: string, state: 'sent' | 'refused'): Promise<void> {
  await db.updateTable('posts').set({ state }).where('id', '=', id).execute()
}
