import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { findPost, insertPost, type Post, settlePost } from '../db/tables/posts.ts'
import { finishRun } from '../db/tables/runs.ts'
import { deleteThread, findThread, type Thread, updateThread } from '../db/tables/threads.ts'
import type { Queue } from './queue.ts'
import type { Delivered, Delivery, Opened, Surface } from './surface.ts'
import type { Handler } from './worker.ts'

export interface Outbox {
  /** Commits a post together with whatever it announces. */
  add(transaction: Db, threadId: string, content: Post['content']): Promise<void>
  poke(): void
}

export function createOutbox(posts: Queue): Outbox {
  return {
    async add(transaction, threadId, content) {
      const id = randomUUID()
      await insertPost(transaction, { id, threadId, content })
      await posts.add(transaction, threadId, id)
    },
    poke: posts.poke,
  }
}

/** Hands each post to the surface until it is sent or finally refused. */
export function createPoster(db: Db, surface: Surface, runs: Queue): Handler {
  function send(delivery: Delivery<Post['content']>): Promise<Delivered | Opened> {
    const { content, thread } = delivery
    if (thread.isGone) return Promise.resolve('refused')
    switch (content.type) {
      case 'card':
        return surface.open({ ...delivery, content })
      case 'outcome':
        return surface.deliver({ ...delivery, content })
      case 'notice':
        return surface.notify({ ...delivery, content })
      case 'reaction':
        return surface.react({ ...delivery, content })
    }
  }

  /** A run starts only once its card is up, so nothing is spent where nobody can read. */
  async function afterCard(
    transaction: Db,
    thread: Thread,
    runId: string,
    result: Delivered | Opened,
  ): Promise<void> {
    if (typeof result === 'string') return finishRun(transaction, runId)
    await updateThread(transaction, thread.id, { ...result, root: thread.root ?? result.card })
    await runs.add(transaction, thread.id, thread.id)
  }

  return async ({ id, attempt, signal, complete }) => {
    const post = await findPost(db, id)
    const thread = post && (await findThread(db, { id: post.threadId }))
    if (!post || !thread) return complete(db)
    const { content, createdAt } = post
    const result = await send({ id, thread, content, createdAt, isRetry: attempt > 1, signal })

    await db.transaction().execute(async (transaction) => {
      await complete(transaction)
      await settlePost(transaction, id, result === 'refused' ? 'refused' : 'sent')
      if (content.type === 'card') await afterCard(transaction, thread, content.runId, result)
      if (content.type === 'notice' && content.isLast) await deleteThread(transaction, thread.id)
    })
    runs.poke()
  }
}
