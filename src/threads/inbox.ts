import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { insertRun } from '../db/tables/runs.ts'
import { insertThread, lockPendingQuestion, setPendingQuestion } from '../db/tables/threads.ts'
import { insertTurn } from '../db/tables/turns.ts'
import { lengthRefusal, type Request } from '../evidence/request.ts'
import { messages } from '../i18n/messages.ts'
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

export type ReplyResult = 'taken' | 'ignored' | { refusal: string }

/** Whatever these have resolved on is stored with its job. Acknowledge the sender only then. */
export interface Inbox {
  open(request: NewRequest): Promise<void>
  /** Takes the asker's answer to a pending question. Any other reply is not stored. */
  reply(reply: ThreadReply): Promise<ReplyResult>
}

export function createInbox(db: Db, runs: Queue, outbox: Outbox): Inbox {
  async function open(transaction: Db, input: NewRequest): Promise<void> {
    const { key, channel, author: asker, request, replyTo } = input
    const [threadId, runId] = [randomUUID(), randomUUID()]
    const turn = { key, threadId, runId, author: asker, text: request.topic }
    if (!(await insertTurn(transaction, turn))) return
    await insertThread(transaction, threadId, channel)
    await insertRun(transaction, { id: runId, threadId, asker, request })
    // The outbox starts the run once the root is up, so nothing is spent where none can read.
    await outbox.add(transaction, threadId, { type: 'root', asker, request, runId, replyTo })
  }

  async function answer(transaction: Db, reply: ThreadReply): Promise<ReplyResult> {
    const { key, channel, root, author, text } = reply
    const pending = await lockPendingQuestion(transaction, channel, root)
    if (pending?.asker !== author) return 'ignored'
    const { threadId, question, asker } = pending
    const { language } = pending.request
    const refusal = text ? lengthRefusal(text, language) : messages[language].intake.noWords
    if (refusal) return { refusal }

    const runId = randomUUID()
    if (!(await insertTurn(transaction, { key, threadId, runId, author, text }))) return 'ignored'
    const clarification = { question, answer: text }
    const request = { ...pending.request, canAnswer: false, clarification }
    await insertRun(transaction, { id: runId, threadId, asker, request })
    await setPendingQuestion(transaction, threadId, null)
    await runs.add(transaction, threadId, runId)
    return 'taken'
  }

  return {
    async open(request) {
      await db.transaction().execute((transaction) => open(transaction, request))
      outbox.poke()
    },
    async reply(reply) {
      const result = await db.transaction().execute((transaction) => answer(transaction, reply))
      if (result === 'taken') runs.poke()
      return result
    },
  }
}
