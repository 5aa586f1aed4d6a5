import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { findPost, hasPendingPost } from '../db/tables/posts.ts'
import { findThread } from '../db/tables/threads.ts'
import type { Queue } from './queue.ts'
import type { Surface } from './surface.ts'
import type { Job } from './worker.ts'

/**
 * A poster that was overtaken may have left a second copy. It cannot just delete its own, which the
 * next owner may have found and recorded. So it leaves a job that looks once the post is settled.
 */
interface Copies {
  /** Call before a post is sent. */
  guard(job: Job): Promise<void>
  isFor(job: Job): boolean
  remove(job: Job): Promise<void>
}

const PREFIX = 'copies:'
/** Longer than Riset would have waited for the answer to a call that it left behind. */
const LANDING_SECONDS = 20
const SETTLING_SECONDS = 2

export function createCopies(parts: { db: Db; surface: Surface; posts: Queue }): Copies {
  const { db, surface, posts } = parts
  // Under a key of its own, so that it holds up none of the thread's posts.
  const add = (transaction: Db, id: string, delaySeconds: number): Promise<void> =>
    posts.add(transaction, randomUUID(), id, { delaySeconds })

  return {
    async guard({ id, isTakenOver, ifOvertaken }) {
      ifOvertaken((transaction, isUnderWay) =>
        add(transaction, PREFIX + id, isUnderWay ? LANDING_SECONDS : 0),
      )
      // An owner that died can add no job, and its call may yet land. The next attempt, should this
      // one fail, would not know of it.
      if (isTakenOver) await add(db, PREFIX + id, LANDING_SECONDS)
    },

    isFor: ({ id }) => id.startsWith(PREFIX),

    async remove({ id, signal, complete }) {
      const post = await findPost(db, id.slice(PREFIX.length))
      if (post && (await hasPendingPost(db, { threadId: post.threadId }))) {
        return db.transaction().execute(async (transaction) => {
          await complete(transaction)
          await add(transaction, id, SETTLING_SECONDS)
        })
      }
      const thread = post && (await findThread(db, { id: post.threadId }))
      if (post && thread) await surface.removeCopies({ ...post, thread, isRetry: true, signal })
      return complete(db)
    },
  }
}
