import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Role } from '../db/embedded.ts'
import type { Answerer } from '../db/lock.ts'
import type { Db } from '../db/schema.ts'
import { findRun } from '../db/tables/runs.ts'
import {
  findThreadByRoot,
  MCP_CHANNEL,
  TERMINAL_CHANNEL,
  type Thread,
} from '../db/tables/threads.ts'
import { listWaitingTurns } from '../db/tables/turns.ts'
import { maskSecrets } from '../lib/secrets.ts'
import { plainLines } from '../lib/text.ts'
import { answerInquiry } from '../research/inquiry.ts'
import type { Inbox } from './inbox.ts'

const scriptSignal = z.object({ thread: z.string(), text: z.string() })

export type ScriptAnswer = { threadId: string } | { refusal: string }

const MAX_CHARACTERS = 4000
const MAX_WAITING = 20
/** As in …/archives/C0123/p1700000000123456?thread_ts=1700000000.000100 */
const PERMALINK = /\/archives\/(\w+)\/p(\d+)(\d{6})(?:.*[?&]thread_ts=([\d.]+))?/

/** Sends a thread a script's signal. `serves` says whether this inbox's runner reaches a channel. */
export async function signalFromScript(
  { db, inbox, serves }: { db: Db; inbox: Inbox; serves(channel: string): boolean },
  given: z.output<typeof scriptSignal>,
): Promise<ScriptAnswer> {
  const { length } = [...given.text]
  if (length > MAX_CHARACTERS) {
    return { refusal: `The text has ${length} characters, and the limit is ${MAX_CHARACTERS}.` }
  }
  const text = maskSecrets(plainLines(given.text)).trim()
  if (!text) return { refusal: 'The text is empty.' }
  const thread = await threadNamed(db, inbox, given.thread)
  if (!thread?.root || thread.isGone) {
    return {
      refusal: `Riset has no thread ${given.thread}. Give a thread's id, a run's, or a Slack link.`,
    }
  }
  if (thread.channel === MCP_CHANNEL || !serves(thread.channel))
    return { refusal: 'Nothing that is running can post in that thread.' }
  const waiting = (await listWaitingTurns(db, thread.id)).filter(({ type }) => type === 'signal')
  if (waiting.length >= MAX_WAITING) {
    return { refusal: `That thread has ${MAX_WAITING} signals waiting, which is the limit.` }
  }
  const input = { key: `script:${randomUUID()}`, author: '', text, ref: null }
  await inbox.take({ existing: { id: thread.id } }, input, (tx) => tx.relay('signal', text))
  return { threadId: thread.id }
}

async function threadNamed(db: Db, inbox: Inbox, name: string): Promise<Thread | undefined> {
  const [, channel, seconds, fraction, root] = PERMALINK.exec(name) ?? []
  if (channel) return findThreadByRoot(db, channel, root ?? `${seconds}.${fraction}`)
  if (!z.uuid().safeParse(name).success) return undefined
  return inbox.find({ id: (await findRun(db, name))?.threadId ?? name })
}

/** What `riset runs` and `riset signal` are told, while this process has the embedded database. */
export function createAnswerer(db: Db, inbox: Inbox, role: Role): Answerer {
  const serves = (channel: string): boolean =>
    (channel === TERMINAL_CHANNEL) === (role === 'terminal')
  return async (question) => {
    if (!question.startsWith('{')) return answerInquiry(db, question)
    const sent = scriptSignal.parse(JSON.parse(question))
    return JSON.stringify(await signalFromScript({ db, inbox, serves }, sent))
  }
}
