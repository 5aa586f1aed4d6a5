import { z } from 'zod'
import type { Db } from '../../db/schema.ts'
import { findLastRunBy, findRun, type RunRecord } from '../../db/tables/runs.ts'
import { listSlices } from '../../db/tables/slices.ts'
import { findThread, listBusyThreads, type Thread } from '../../db/tables/threads.ts'
import { isFromPerson, listTurnsSince, listWaitingTurns } from '../../db/tables/turns.ts'
import type { Mode } from '../../db/tables/watch-targets.ts'
import { lockChannel } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import { isSmallTalk } from '../../i18n/small-talk.ts'
import { UsageError } from '../../lib/errors.ts'
import { oneLine } from '../../lib/text.ts'
import { joinLines } from '../../report/phrases.ts'
import type { Privacy } from '../../report/privacy.ts'
import type { Outcome } from '../../report/report.ts'
import { askerWords, type Request } from '../../report/request.ts'
import { checklist, progressOf, type Stage } from '../../research/progress.ts'
import type { Grammar } from '../../threads/commands/grammar.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { stops } from '../../threads/listening.ts'
import { blankInput, type ThreadTransaction } from '../../threads/transaction.ts'
import type { Caller } from './caller.ts'

export type Status =
  | { state: 'queued' | 'stopping' | 'stopped' | 'interrupted' | 'withheld'; note?: string }
  | { state: 'running'; progress: string[] }
  | { state: 'question'; question: string }
  | { state: 'done' | 'failed'; outcome?: Outcome; note?: string }

/** One caller's research. An id is that of a thread's first run, and stands for the answer's run too. */
export interface Runs {
  /** Resolves with the id once the request is stored. */
  start(topic: string, settled: Partial<Pick<Request, 'depth' | 'language'>>): Promise<string>
  answer(id: string, text: string): Promise<void>
  status(id: string): Promise<Status>
  stop(id: string): Promise<void>
}

export interface RunNeeds {
  db: Db
  inbox: Inbox
  grammar: Pick<Grammar, 'readRequest'>
  access: Privacy
  mode: Mode
  isPaused(): boolean
}

const MAX_UNFINISHED = 10
const INTERRUPTED =
  'Another riset mcp process took this request. Unless that is still running, ask again.'
const WITHHELD =
  'This research read something that the operator’s settings no longer open to this caller. A new request works without it.'

export function createRuns(caller: Caller, needs: RunNeeds): Runs {
  const { channel, author } = caller
  const { db, inbox, grammar, access, mode, isPaused } = needs
  /** A terminal's queue is its process's own, so it runs only what it took itself. */
  const taken = new Set<string>()
  const isServed = (threadId: string): boolean => mode === 'server' || taken.has(threadId)
  const record = (threadId: string): unknown => mode === 'terminal' && taken.add(threadId)

  /** The lock makes the limit hold across replicas. */
  async function makeSureOfRoom(transaction: Db): Promise<void> {
    await lockChannel(transaction, channel)
    const busy = (await listBusyThreads(transaction, channel)).filter(isServed)
    if (busy.length >= MAX_UNFINISHED) {
      throw new UsageError(
        `${MAX_UNFINISHED} requests are unfinished, which is the limit. Ask again when one has ended.`,
      )
    }
  }

  async function threadOf(id: string, within = db): Promise<Thread> {
    const run = z.uuid().safeParse(id).success ? await findRun(within, id) : undefined
    const thread = run?.asker === author && (await findThread(within, { id: run.threadId }))
    if (thread && thread.channel === channel) return thread
    throw new UsageError(`No research has the id “${id}”. Use an id that research gave.`)
  }

  async function statusIn(snapshot: Db, thread: Thread): Promise<Status> {
    const run = await findLastRunBy(snapshot, thread.id, author)
    const isAnswered = await hasAnswer(snapshot, thread)
    if (run.finishedAt && !isAnswered) return endOf(run, thread)
    if (!isServed(thread.id)) return { state: 'interrupted', note: INTERRUPTED }
    const since = isAnswered ? [] : await listTurnsSince(snapshot, [run])
    if (since.some((turn) => stops(turn, run))) return { state: 'stopping' }
    if (isAnswered || !run.startedAt)
      return { state: 'queued', note: isPaused() ? 'An admin has paused Riset.' : undefined }
    return { state: 'running', progress: await progressIn(snapshot, run) }
  }

  return {
    async start(topic, settled) {
      const read = grammar.readRequest(joinLines(topic), { ...settled, canAnswer: true })
      if (read.type === 'refusal') throw new UsageError(read.text)
      const { request } = read
      if (request.kind !== 'report')
        throw new UsageError(`A ${request.kind} cannot be started over MCP. Give a topic alone.`)
      if (isSmallTalk(request.topic)) throw new UsageError('That is no topic to research.')
      const opening = { channel, root: null, language: request.language, isMuted: false }
      return inbox.takeTogether(async (transaction, take) => {
        await makeSureOfRoom(transaction)
        const tx = await take({ opening }, blankInput('mcp', author))
        if (!tx) throw new Error('The request could not be stored')
        record(tx.thread.id)
        return tx.start(request)
      })
    },

    async answer(id, text) {
      const answer = oneLine(text)
      if (!answer) throw new UsageError('The answer is empty.')
      const existing = { id: (await threadOf(id)).id }
      const decide = async (tx: ThreadTransaction): Promise<void> => {
        if (!tx.thread.pendingQuestion || (await hasAnswer(tx.db, tx.thread)))
          throw new UsageError('That research is not waiting for an answer.')
        record(tx.thread.id)
        await tx.relay('message', answer)
      }
      await inbox.take({ existing }, blankInput('mcp', author), decide, makeSureOfRoom)
    },

    async status(id) {
      // In one snapshot, the thread's record covers all that the status rests on.
      const { thread, status } = await db
        .transaction()
        .setIsolationLevel('repeatable read')
        .execute(async (snapshot) => {
          const thread = await threadOf(id, snapshot)
          return { thread, status: await statusIn(snapshot, thread) }
        })
      return (await access.barOn(channel, thread)) ? { state: 'withheld', note: WITHHELD } : status
    },

    async stop(id) {
      const existing = { id: (await threadOf(id)).id }
      await inbox.take(
        { existing },
        blankInput('mcp', author),
        async (tx) => void (await tx.stop()),
      )
    },
  }
}

async function hasAnswer(db: Db, { id }: Thread): Promise<boolean> {
  return (await listWaitingTurns(db, id)).some(isFromPerson)
}

function endOf({ outcome, checkpoint }: RunRecord, { pendingQuestion }: Thread): Status {
  if (!outcome) return { state: 'failed', note: messages.en.outcome.failed }
  switch (outcome.type) {
    case 'question':
      return pendingQuestion
        ? { state: 'question', question: outcome.question }
        : { state: 'stopped' }
    case 'stopped':
      return { state: 'stopped' }
    case 'silence': {
      const commands = checkpoint.proposals?.join('; ')
      return { state: 'failed', note: `Riset took this for a command, not a topic: ${commands}` }
    }
    case 'no-report':
      if (outcome.why === 'withheld') return { state: 'withheld', note: WITHHELD }
      return { state: outcome.why === 'nothingFound' ? 'done' : 'failed', outcome }
    default:
      return { state: 'done', outcome }
  }
}

/** Made from what the run has stored, so that any replica can tell it. */
async function progressIn(db: Db, { id, request, checkpoint }: RunRecord): Promise<string[]> {
  const slices = await listSlices(db, id)
  const reached: [Stage, unknown][] = [
    ['checking', checkpoint.draft?.written.answer.length],
    ['writing', checkpoint.writings],
    ['researching', slices.length],
  ]
  const [stage = 'planning'] = reached.find(([, sign]) => sign) ?? []
  const context = {
    language: request.language,
    passages: new Map(),
    askerWords: askerWords(request),
  }
  return checklist(progressOf(stage, slices, 0, context))
}
