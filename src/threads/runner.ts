import type { Db } from '../db/schema.ts'
import { beginAttempt, finishRun, recordHandover, type StoredRun } from '../db/tables/runs.ts'
import { getThread, setPendingQuestion } from '../db/tables/threads.ts'
import type { Outcome } from '../evidence/report.ts'
import type { Log } from '../log.ts'
import type { Perform } from '../runs/perform.ts'
import type { Outbox } from './outbox.ts'
import type { Surface } from './surface.ts'
import { type Handler, STOPPING } from './worker.ts'

/** Whoever holds a run's job owns its thread, and takes the run to one committed outcome. */
export function createRunner(
  db: Db,
  perform: Perform,
  surface: Surface,
  outbox: Outbox,
  log: Log,
): Handler {
  async function attempt(stored: StoredRun, signal: AbortSignal): Promise<Outcome> {
    const thread = await getThread(db, stored.threadId)
    const view = surface.watch(thread, stored)
    try {
      return await perform({ thread, stored, signal, onProgress: view.show })
    } catch (error) {
      if (signal.reason === STOPPING) await recordHandover(db, stored.id)
      throw error
    } finally {
      await view.close()
    }
  }

  async function commit(transaction: Db, run: StoredRun, outcome: Outcome): Promise<void> {
    const { id, threadId, asker, request } = run
    await finishRun(transaction, id, outcome)
    await outbox.add(transaction, threadId, { type: 'outcome', asker, outcome })
    if (outcome.type === 'question') {
      const { question } = outcome
      await setPendingQuestion(transaction, threadId, { question, asker, request })
    }
  }

  return async ({ id, signal, complete }) => {
    const run = await beginAttempt(db, id)
    const outcome = await attempt(run, signal)
    await db.transaction().execute(async (transaction) => {
      await complete(transaction)
      await commit(transaction, run, outcome)
    })
    outbox.poke()
    log.info(
      { thread: run.threadId, run: id, outcome: outcome.type, ...outcome.usage },
      'run ended',
    )
  }
}
