import { randomUUID } from 'node:crypto'
import type { Db } from '../db/schema.ts'
import { findOpenRun, insertRun } from '../db/tables/runs.ts'
import {
  lockThread,
  type PendingQuestion,
  type Thread,
  updateThread,
} from '../db/tables/threads.ts'
import {
  isForRiset,
  isFromPerson,
  lastTurnOf,
  listWaitingTurns,
  type Turn,
  updateTurns,
} from '../db/tables/turns.ts'
import { languageInThread } from '../i18n/detect.ts'
import { messages } from '../i18n/messages.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import type { Request } from '../report/request.ts'
import { ongoingIn, type ThreadHooks } from './transaction.ts'

export type Work =
  { type: 'run'; thread: Thread; runId: string } | { type: 'forget'; thread: Thread }

/** Several waiting messages are answered together, up to this many. The rest have their own jobs. */
const MAX_MESSAGES = 5

/** What a thread's owner should do now: an open run, or else a new one for what is waiting. */
export async function nextWork(
  transaction: Db,
  threadId: string,
  features: readonly ThreadHooks[],
): Promise<Work | undefined> {
  const thread = await lockThread(transaction, { id: threadId })
  if (!thread) return undefined
  const waiting = await listWaitingTurns(transaction, threadId)
  if (waiting.some(({ type }) => type === 'forget')) return { type: 'forget', thread }

  const open = await findOpenRun(transaction, threadId)
  if (open) {
    const context = upTo(waiting, open.lastTurn).filter((turn) => !isForRiset(turn))
    await updateTurns(transaction, context, { runId: open.id })
    return { type: 'run', thread, runId: open.id }
  }

  const ongoing = ongoingIn(features, thread)
  const questions = ongoing ? waiting.filter((turn) => ongoing.leaves(turn)) : waiting
  const runId =
    (await takeForReply(transaction, thread, questions)) ??
    (await ongoing?.nextRun(transaction, waiting))
  return runId ? { type: 'run', thread, runId } : undefined
}

async function takeForReply(
  transaction: Db,
  thread: Thread,
  waiting: Turn[],
): Promise<string | undefined> {
  const threadId = thread.id
  const inputs = waiting.filter(isForRiset).slice(0, MAX_MESSAGES)
  const last = inputs.at(-1)
  if (!last) return undefined
  const people = inputs.filter(isFromPerson)
  const said = people.map(({ text }) => text).join('\n')
  const { pendingQuestion } = thread
  const isAnswer = Number(people.at(-1)?.id) > Number(pendingQuestion?.lastTurn)
  const pending = isAnswer ? pendingQuestion : null
  if (pending) await updateThread(transaction, threadId, { pendingQuestion: null })
  const run = {
    id: randomUUID(),
    threadId,
    asker: (people.findLast(({ text }) => !isSmallTalk(text)) ?? people.at(-1) ?? last).author,
    request: pending ? answerTo(pending, said) : followUp(said, thread),
    lastTurn: await lastTurnOf(transaction, threadId),
  }
  await insertRun(transaction, run)
  await updateTurns(transaction, upTo(waiting, last.id), { runId: run.id })
  return run.id
}

function upTo(turns: Turn[], last: string): Turn[] {
  return turns.filter(({ id }) => Number(id) <= Number(last))
}

function answerTo({ request, question }: PendingQuestion, answer: string): Request {
  return { ...request, canAnswer: false, clarification: { question, answer } }
}

/** A topic counts as a person's words, so a signal's text never becomes one. */
function followUp(said: string, thread: Thread): Request {
  const language = said ? languageInThread(said, thread.language) : thread.language
  const topic = said || messages[language].event.signalTopic
  return { kind: 'reply', topic, depth: 'quick', language, canAnswer: said !== '' }
}
