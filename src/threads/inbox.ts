import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { insertThread, lockPendingQuestion, setPendingQuestion } from '../db/tables/threads.ts'
import { insertTurn } from '../db/tables/turns.ts'
import { lengthRefusal, type Request } from '../evidence/request.ts'
import type { Outbox } from './outbox.ts'
import type { Queue } from './queue.ts'

interface Sender {
  /** The input's identity at its source. A second input with the same key changes nothing. */
  key: string
  channel: string
  author: string
}

export interface NewRequest extends Sender {
  request: Request
  /** Where the surface can reach the asker if it cannot post in the channel. */
  replyTo?: string
}

export interface ThreadReply extends Sender {
  root: string
  text: string
}

/** Whatever these have resolved on is stored with its job. Acknowledge the sender only then. */
export interface Inbox {
  open(request: NewRequest): Promise<void>
  /** Takes the asker's answer to a pending question. Any other reply is not stored. */
  reply(reply: ThreadReply): Promise<{ refusal: string } | undefined>
}

export function createInbox(db: Db, runs: Queue, outbox: Outbox): Inbox {
  return {
    async open({ key, channel, author, request, replyTo }) {
      const turn = { id: randomUUID(), threadId: randomUUID(), key, author, request }
      await db.transaction().execute(async (transaction) => {
        if (!(await insertTurn(transaction, { ...turn, text: request.topic }))) return
        await insertThread(transaction, turn.threadId, channel)
        // The outbox starts the run once the root is up, so nothing is spent where none can read.
        const root = { type: 'root', asker: author, request, turnId: turn.id, replyTo } as const
        await outbox.add(transaction, turn.threadId, root)
      })
      outbox.poke()
    },

    async reply({ key, channel, root, author, text }) {
      const result = await db.transaction().execute(async (transaction) => {
        const pending = await lockPendingQuestion(transaction, channel, root)
        if (pending?.asker !== author) return undefined
        const refusal = lengthRefusal(text, pending.request.language)
        if (refusal) return { refusal }

        const { threadId, question } = pending
        const clarification = { question, answer: text }
        const request = { ...pending.request, canAnswer: false, clarification }
        const turn = { id: randomUUID(), threadId, key, author, text, request }
        if (!(await insertTurn(transaction, turn))) return undefined
        await setPendingQuestion(transaction, threadId, null)
        await runs.add(transaction, threadId, turn.id)
        return 'taken'
      })
      if (result !== 'taken') return result
      runs.poke()
      return undefined
    },
  }
}
