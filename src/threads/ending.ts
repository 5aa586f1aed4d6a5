import { findLogin } from '../db/tables/github-logins.ts'
import { finishRun, type StoredRun, wasBlamed } from '../db/tables/runs.ts'
import { TERMINAL_CHANNEL, updateThread } from '../db/tables/threads.ts'
import { isForRiset, lastTurnOf, listTurnsOf, updateTurns } from '../db/tables/turns.ts'
import { messages } from '../i18n/messages.ts'
import type { Outcome } from '../report/report.ts'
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
export async function tell(ending: Ending, { outcome, card, eventCard }: Performed): Promise<void> {
  const { db, outbox, run } = ending
  const { id, threadId, asker } = run
  if (eventCard) await outbox.show(db, threadId, eventCard)
  await outbox.add(db, threadId, { type: 'outcome', asker, outcome, card })
  if (outcome.type !== 'silence') return mentionAuthor(ending, outcome)
  for (const { ref } of (await listTurnsOf(db, id)).filter(isForRiset)) {
    if (ref) await outbox.add(db, threadId, { type: 'reaction', ref, meaning: 'noted' })
  }
}

/** Tells whoever wrote the likely cause, if they have given their login: once for a commit in a channel. */
async function mentionAuthor(
  { db, outbox, thread, run }: Ending,
  { likelyCause, language }: Outcome,
): Promise<void> {
  if (!likelyCause?.login || thread.channel === TERMINAL_CHANNEL) return
  const { commit, login } = likelyCause
  const author = await findLogin(db, { login: login.toLowerCase() })
  if (!author || (await wasBlamed(db, { id: run.id, channel: thread.channel }, commit))) return
  await outbox.add(db, thread.id, {
    type: 'notice',
    text: messages[language].login.likelyCause(commit.slice(0, 7), login),
    mention: author.person,
    isFromTargets: true,
  })
}
