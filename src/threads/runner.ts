import type { Db } from '../db/schema.ts'
import { beginAttempt, recordHandover, type StoredRun } from '../db/tables/runs.ts'
import {
  deleteThread,
  findThread,
  insertThread,
  lockThread,
  type Thread,
} from '../db/tables/threads.ts'
import { listTurnsSince } from '../db/tables/turns.ts'
import { messages } from '../i18n/messages.ts'
import { type Log, withIds } from '../lib/log.ts'
import type { Privacy } from '../report/privacy.ts'
import type { ThreadMemory } from '../research/agents/contract.ts'
import type { Perform, Performed } from '../research/perform.ts'
import type { Attempt } from '../research/run.ts'
import { commit } from './ending.ts'
import { eraseEndedFeeds } from './erasure.ts'
import { guardedView } from './guarded-view.ts'
import { type Listen, stops } from './listening.ts'
import { nextWork } from './next-run.ts'
import type { Outbox } from './outbox.ts'
import type { Queue } from './queue.ts'
import type { Registry } from './registry.ts'
import type { Surface } from './surface.ts'
import { type Handler, type Job, STOPPING } from './worker.ts'

export interface RunnerParts extends Pick<Registry, 'features' | 'kindOf'> {
  db: Db
  perform: Perform
  listen: Listen
  memory: ThreadMemory
  surface: Surface
  outbox: Outbox
  runs: Queue
  privacy: Privacy
  onEnd(kind: StoredRun['request']['kind'], performed: Performed): void
  log: Log
}

/** Whoever holds a thread's job owns the thread, and takes one run to one committed outcome. */
export function createRunner(parts: RunnerParts): Handler {
  const { db, perform, listen, memory, surface, outbox, runs, kindOf, privacy, log } = parts

  async function attempt(
    thread: Thread,
    stored: StoredRun,
    signal: AbortSignal,
  ): Promise<Performed> {
    const runInbox = await listen(stored)
    const view = guardedView(surface.progressOf(thread, stored), privacy, () =>
      findThread(db, { id: thread.id }),
    )
    const announce: Attempt['announce'] = (transaction, notice) =>
      outbox.add(transaction, thread.id, { type: 'notice', ...notice, isFromTargets: true })
    try {
      return await withIds({ thread: thread.id, run: stored.id }, () =>
        perform({ thread, stored, signal, runInbox, announce, onProgress: view.show }),
      )
    } catch (error) {
      if (signal.reason === STOPPING) await recordHandover(db, stored.id)
      throw error
    } finally {
      runInbox.close()
      await view.close()
    }
  }

  async function run(thread: Thread, runId: string, { signal, complete }: Job): Promise<void> {
    const stored = await beginAttempt(db, runId)
    let performed = await attempt(thread, stored, signal)
    const isCommitted = (): Promise<boolean> =>
      db.transaction().execute(async (transaction) => {
        const locked = (await lockThread(transaction, { id: thread.id })) ?? thread
        if (await isOvertakenByStop(transaction, stored, performed)) return false
        await complete(transaction)
        await commit(
          { db: transaction, thread: locked, outbox, runs, run: stored, performed },
          kindOf(stored.request).onFinish,
        )
        return true
      })
    // Going again finds the stop at once, and calls no model.
    while (!(await isCommitted())) performed = await attempt(thread, stored, signal)
    parts.onEnd(stored.request.kind, performed)
    const { type, usage } = performed.outcome
    const ended = { outcome: type, runError: performed.runErrors, ...usage }
    log.info({ thread: thread.id, run: runId, ...ended }, 'run ended')
  }

  /** Only the thread's address is kept, until its last post has said so. */
  async function forget({ id, channel, root, language }: Thread, { complete }: Job): Promise<void> {
    await memory.forget(id)
    await db.transaction().execute(async (transaction) => {
      await complete(transaction)
      await deleteThread(transaction, id)
      await insertThread(transaction, { id, channel, root, language, isMuted: true })
      await eraseEndedFeeds(transaction, channel)
      const text = messages[language].notice.threadForgotten
      await outbox.add(transaction, id, { type: 'notice', text, isLast: true })
    })
  }

  return async (job) => {
    const work = await db
      .transaction()
      .execute((transaction) => nextWork(transaction, job.id, parts.features))
    if (!work) return job.complete(db)
    await (work.type === 'run' ? run(work.thread, work.runId, job) : forget(work.thread, job))
    return outbox.poke()
  }
}

/** A stop can come after the run's last look. It has dropped replies that the outcome may cite. */
async function isOvertakenByStop(
  transaction: Db,
  run: StoredRun,
  { steers }: Performed,
): Promise<boolean> {
  if (steers.length === 0) return false
  return (await listTurnsSince(transaction, [run])).some(
    (turn) => stops(turn, run) && turn.slice === null,
  )
}
