import type { Db } from '../db/schema.ts'
import { finishRun } from '../db/tables/runs.ts'
import { getThread, setPendingQuestion } from '../db/tables/threads.ts'
import { getTurn } from '../db/tables/turns.ts'
import type { Log } from '../log.ts'
import type { Perform } from '../runs/perform.ts'
import type { Outbox } from './outbox.ts'
import type { Surface } from './surface.ts'
import type { Handler } from './worker.ts'

/** Whoever holds a turn's job owns its thread, and takes the turn to one committed outcome. */
export function createRunner(
  db: Db,
  perform: Perform,
  surface: Surface,
  outbox: Outbox,
  log: Log,
): Handler {
  return async ({ id, attempt, signal, complete }) => {
    const turn = await getTurn(db, id)
    const thread = await getThread(db, turn.threadId)
    const view = surface.watch(thread, turn)
    const outcome = await perform({
      thread,
      turn,
      number: attempt,
      signal,
      onProgress: view.show,
    }).finally(view.close)

    await db.transaction().execute(async (transaction) => {
      const { author: asker, request } = turn
      await complete(transaction)
      await finishRun(transaction, id, outcome)
      await outbox.add(transaction, thread.id, { type: 'outcome', asker, outcome })
      if (outcome.type === 'question') {
        const { question } = outcome
        await setPendingQuestion(transaction, thread.id, { question, asker, request })
      }
    })
    outbox.poke()
    log.info({ thread: thread.id, run: id, outcome: outcome.type, ...outcome.usage }, 'run ended')
  }
}
