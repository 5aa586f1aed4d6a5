import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { getPost, insertPost, type Post, settlePost } from '../db/tables/posts.ts'
import { getThread, setRoot } from '../db/tables/threads.ts'
import type { Queue } from './queue.ts'
import type { Surface } from './surface.ts'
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
  return async ({ id, attempt, signal, complete }) => {
    const { threadId, content, createdAt } = await getPost(db, id)
    const thread = await getThread(db, threadId)
    const delivery = { id, thread, createdAt, isRetry: attempt > 1, signal }
    const result =
      content.type === 'root'
        ? await surface.open({ ...delivery, content })
        : await surface.deliver({ ...delivery, content })

    await db.transaction().execute(async (transaction) => {
      await complete(transaction)
      await settlePost(transaction, id, result === 'refused' ? 'refused' : 'sent')
      if (content.type === 'root' && typeof result === 'object') {
        await setRoot(transaction, threadId, result)
        await runs.add(transaction, threadId, content.runId)
      }
    })
    runs.poke()
  }
}
