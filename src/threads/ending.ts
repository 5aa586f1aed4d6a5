import { finishRun, type StoredRun } from '../db/tables/runs.ts'
import { updateThread } from '../db/tables/threads.ts'
import { isForRiset, lastTurnOf, listTurnsOf, updateTurns } from '../db/tables/turns.ts'
import { deleteUncited } from '../research/channel-history/delete-uncited.ts'
import type { Performed } from '../research/perform.ts'
import type { Locked } from './transaction.ts'

/** A run's end, and the transaction in which all that comes of it commits. */
export interface Ending extends Locked {
  run: StoredRun
  performed: Performed
}

/** A reply that the outcome did not take into account stays waiting, for its own job. */
export async function commit(
  given: Ending,
  onFinish?: (ending: Ending) => Promise<void>,
): Promise<void> {
  const ending = { ...given, performed: await deleteUncited(given.db, given.run, given.performed) }
  const { db, run, performed } = ending
  const { id, threadId, asker, request } = run
  const { outcome, steers } = performed
  if (outcome.type === 'question') {
    const lastTurn = await lastTurnOf(db, threadId)
    const pendingQuestion = { question: outcome.question, asker, request, lastTurn }
    await updateThread(db, threadId, { pendingQuestion })
  }
  await finishRun(db, id, outcome)
  await updateTurns(db, steers, { runId: id })
  await (onFinish ? onFinish(ending) : tell(ending, performed))
}

/** Posts an outcome in the run's own thread. */
export async function tell(
  { db, outbox, run: { id, threadId, asker } }: Ending,
  { outcome, card, eventCard }: Performed,
): Promise<void> {
  if (eventCard) await outbox.show(db, threadId, eventCard)
  await outbox.add(db, threadId, { type: 'outcome', asker, outcome, card })
  if (outcome.type !== 'silence') return
  for (const { ref } of (await listTurnsOf(db, id)).filter(isForRiset)) {
    if (ref) await outbox.add(db, threadId, { type: 'reaction', ref, meaning: 'noted' })
  }
}
