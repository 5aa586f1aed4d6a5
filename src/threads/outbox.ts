import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { insertPost, type Post } from '../db/tables/posts.ts'
import { amendEventCard, updateThread } from '../db/tables/threads.ts'
import type { EventCard } from '../report/event-card.ts'
import type { Queue } from './queue.ts'

export interface Showing {
  /** The run that may start once the event card is up. */
  runId?: string
  /** Changes within this time share one edit. */
  delaySeconds?: number
}

/** Commits posts together with whatever they announce. */
export interface Outbox {
  add(transaction: Db, threadId: string, content: Post['content']): Promise<void>
  /** Changes a thread's event card, and has it shown unless it is held. */
  show(
    transaction: Db,
    threadId: string,
    changes: Partial<EventCard>,
    showing?: Showing,
  ): Promise<void>
  poke(): void
}

export function createOutbox(posts: Queue): Outbox {
  async function add(
    transaction: Db,
    threadId: string,
    content: Post['content'],
    delaySeconds?: number,
  ): Promise<void> {
    const id = randomUUID()
    await insertPost(transaction, { id, threadId, content })
    await posts.add(transaction, threadId, id, { delaySeconds })
    if (content.type !== 'outcome' || content.outcome.type !== 'report') return
    const { runId, files = [] } = content.outcome
    for (const wanted of files) {
      await add(transaction, threadId, {
        type: 'notice',
        text: '',
        file: { runId, wanted, isUnasked: true },
      })
    }
  }

  return {
    add,
    async show(transaction, threadId, changes, { runId, delaySeconds } = {}) {
      const thread = await amendEventCard(transaction, threadId, changes)
      if (!thread || thread.eventCard?.isHeld || (thread.isEventCardDue && !runId)) return
      await updateThread(transaction, threadId, { isEventCardDue: true })
      await add(transaction, threadId, { type: 'eventCard', runId }, delaySeconds)
    },
    poke: posts.poke,
  }
}
