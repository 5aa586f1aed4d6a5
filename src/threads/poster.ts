import type { Db } from '../db/schema.ts'
import { findPost, type OutcomeContent, type Post, settlePost } from '../db/tables/posts.ts'
import { finishRun } from '../db/tables/runs.ts'
import {
  deleteThread,
  findThread,
  type Thread,
  takeDueEventCard,
  updateThread,
} from '../db/tables/threads.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../lib/log.ts'
import { createCopies } from './copies.ts'
import type { FileDelivery } from './feature.ts'
import type { Queue } from './queue.ts'
import {
  type Announced,
  type Delivered,
  type Delivery,
  type Opened,
  RenderingError,
  type Surface,
} from './surface.ts'
import { inPlaceOf, type Withholding } from './withholding.ts'
import type { Handler } from './worker.ts'

interface Parts {
  db: Db
  surface: Surface
  runs: Queue
  posts: Queue
  withholding: Withholding
  attach(delivery: FileDelivery): Promise<Delivered>
  isPaused(): boolean
  log: Log
}

type Result = Delivered | Opened | Announced

const RENDERING_ATTEMPTS = 3

/** Hands each post to the surface until it is sent or finally refused. */
export function createPoster(parts: Parts): Handler {
  const { db, surface, runs, withholding, attach, isPaused, log } = parts
  const copies = createCopies(parts)

  async function send(delivery: Delivery<Post['content']>): Promise<Result> {
    const { content, thread } = delivery
    if (thread.isGone) return 'refused'
    if (content.type === 'eventCard') {
      if (!thread.eventCard) return 'refused'
      const allowed = await withholding.eventCard({ ...delivery, content: thread.eventCard })
      return surface.announce({ ...delivery, content: allowed })
    }
    // Its event card is held, or was refused.
    if (thread.eventCard && !thread.root) return 'refused'
    switch (content.type) {
      case 'card': {
        const place = isPaused() ? 'paused' : await runs.aheadOf(db, { name: thread.channel })
        return surface.open({ ...delivery, content: { ...content, place } })
      }
      case 'outcome': {
        const allowed = await withholding.outcome({ ...delivery, content })
        return surface.deliver({ ...delivery, content: allowed })
      }
      case 'notice': {
        if (content.file) return attach({ ...delivery, content: content.file })
        const allowed = await withholding.notice({ ...delivery, content })
        return surface.notify({ ...delivery, content: allowed })
      }
      case 'reaction':
        return surface.react({ ...delivery, content })
    }
  }

  /** Says so in place of a post that cannot be rendered, which frees its thread for the next. */
  async function sayFailed(delivery: Delivery<Post['content']>): Promise<'refused'> {
    const { content, thread } = delivery
    const to = content.type === 'notice' ? content.to : undefined
    const text = messages[thread.language].outcome.failed
    const notify = (): Promise<Delivered> =>
      surface.notify({ ...delivery, content: { type: 'notice', text, to } })
    if (content.type !== 'outcome') await notify()
    else {
      await send({ ...delivery, content: asFailed(content) }).catch((error: unknown) => {
        if (!(error instanceof RenderingError)) throw error
        return notify()
      })
    }
    return 'refused'
  }

  async function settle(
    transaction: Db,
    post: Post,
    thread: Thread,
    result: Result,
  ): Promise<void> {
    const { content } = post
    await settlePost(transaction, post, result === 'refused' ? 'refused' : 'sent')
    if (typeof result === 'object') {
      const root = 'root' in result ? result.root : (thread.root ?? result.card)
      await updateThread(transaction, thread.id, { ...result, root })
    }
    // A run starts only once its card is up, so nothing is spent where nobody can read.
    if ('runId' in content && content.runId) {
      await (result === 'refused'
        ? finishRun(transaction, content.runId)
        : runs.add(transaction, thread.id, thread.id, {
            lane: { name: thread.channel, isUnasked: content.type === 'eventCard' },
          }))
    }
    if (content.type === 'notice' && content.isLast) await deleteThread(transaction, thread.id)
  }

  function threadOf({ threadId, content }: Post): Promise<Thread | undefined> {
    return content.type === 'eventCard'
      ? takeDueEventCard(db, threadId)
      : findThread(db, { id: threadId })
  }

  return async (job) => {
    if (copies.isFor(job)) return copies.remove(job)
    const { id, attempt, signal, complete } = job
    const post = await findPost(db, id)
    const thread = post && (await threadOf(post))
    if (!post || !thread) return complete(db)
    const { content, createdAt } = post
    const delivery = { id, thread, content, createdAt, isRetry: attempt > 1, signal }
    await copies.guard(job)
    const result = await send(delivery).catch((error: unknown) => {
      if (!(error instanceof RenderingError) || attempt < RENDERING_ATTEMPTS) throw error
      log.error({ err: error, thread: thread.id, post: id }, 'a post was given up')
      return sayFailed(delivery)
    })

    await db.transaction().execute(async (transaction) => {
      await complete(transaction)
      await settle(transaction, post, thread, result)
    })
    runs.poke()
  }
}

function asFailed(content: OutcomeContent): OutcomeContent {
  if (content.outcome.type === 'silence') return content
  const outcome = inPlaceOf(content.outcome, 'failed')
  return { ...content, outcome, card: content.card && outcome }
}
