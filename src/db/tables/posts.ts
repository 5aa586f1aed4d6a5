import type { Generated } from 'kysely'
import type { Notice } from '../../report/notice.ts'
import type { Outcome } from '../../report/report.ts'
import type { Request } from '../../report/request.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

/** The message that will show a report's progress. It opens the thread, if there is none yet. */
export interface CardContent {
  type: 'card'
  asker: string
  request: Request
  /** The run that may start once the card is up. */
  runId: string
  /** Where the surface can tell the asker that the card was refused. */
  replyTo: string | undefined
  /** Added when it is posted: how many runs wait before its own. */
  place?: number | 'paused'
}

export interface OutcomeContent {
  type: 'outcome'
  asker: string
  outcome: Outcome
  /** What the thread's card is to show now, if that changes. */
  card: Outcome | undefined
  /** Added when it is posted: why it is not to be tried in its thread, but sent to its asker. */
  refusal?: string
}

export interface NoticeContent extends Notice {
  type: 'notice'
  /** Whether the thread is to be deleted once this is said. */
  isLast?: boolean
  /** Who alone is to see it, if it is secret. */
  to?: string
}

/** Shows the thread's event card as it is by then: as the root if there is none, or else by an edit. */
export interface EventCardContent {
  type: 'eventCard'
  /** The run that may start once it is up. */
  runId?: string
}

/** A mark on a person's message: it has arrived, or it has been read and needs no answer. */
export interface ReactionContent {
  type: 'reaction'
  ref: string
  meaning: 'received' | 'noted'
}

export interface Post {
  id: string
  threadId: string
  content: CardContent | OutcomeContent | NoticeContent | ReactionContent | EventCardContent
  createdAt: Date
}

export interface PostsTable extends Pick<Post, 'id' | 'threadId'> {
  content: Json<Post['content']>
  state: Generated<'pending' | 'sent' | 'refused'>
  createdAt: Generated<Date>
}

declare module '../schema.ts' {
  interface Tables {
    posts: PostsTable
  }
}

export async function insertPost(db: Db, post: Omit<Post, 'createdAt'>): Promise<void> {
  await db
    .insertInto('posts')
    .values({ ...post, content: JSON.stringify(post.content) })
    .execute()
}

/** Undefined once its thread has been forgotten. */
export function findPost(db: Db, id: string): Promise<Post | undefined> {
  return db.selectFrom('posts').selectAll().where('id', '=', id).executeTakeFirst()
}

/** A secret is not kept once it has been delivered. */
export async function settlePost(db: Db, post: Post, state: 'sent' | 'refused'): Promise<void> {
  const isSecret = post.content.type === 'notice' && post.content.isSecret
  const content = isSecret ? JSON.stringify({ ...post.content, verbatim: undefined }) : undefined
  await db.updateTable('posts').set({ state, content }).where('id', '=', post.id).execute()
}

/** In one thread, or in any of a channel's threads whose root is not known yet. */
export async function hasPendingPost(
  db: Db,
  where: { threadId: string } | { channel: string },
): Promise<boolean> {
  const pending = db.selectFrom('posts').select('posts.id').where('state', '=', 'pending')
  const query =
    'threadId' in where
      ? pending.where('threadId', '=', where.threadId)
      : pending
          .innerJoin('threads', 'threads.id', 'threadId')
          .where('channel', '=', where.channel)
          .where('root', 'is', null)
  return (await query.limit(1).executeTakeFirst()) !== undefined
}
