import { randomUUID } from 'node:crypto'
import { recordGoalChange } from '../../db/tables/changes.ts'
import { findOpenRun } from '../../db/tables/runs.ts'
import { inEachLanguage, messages } from '../../i18n/messages.ts'
import { type Goal, isLive, isOver, newGoal, objectiveOf } from '../../report/goal.ts'
import { type Request, requestOf } from '../../report/request.ts'
import type { Feature, RunKind } from '../../threads/feature.ts'
import type { ThreadTransaction } from '../../threads/transaction.ts'
import { resumeAskedIn } from './manage.ts'
import { onRoundFinish, onVerdictFinish } from './on-finish.ts'
import { ongoingGoal } from './ongoing.ts'
import { round } from './round.ts'
import { pursueGoal } from './settle.ts'
import { verdict } from './verdict.ts'

interface Needs {
  goalRounds: number
  isTemporary: boolean
  /** Whether the process takes one request to its end, and then exits. */
  isOneOff: boolean
}

const goal: RunKind<Needs> = {
  ...round,
  keywords: { en: 'goal', id: 'tujuan' },
  proposal: {
    argument: 'objective',
    purpose: 'keeps researching, in rounds, until a judge finds the objective met',
  },
  refusalWithoutModel: (language) => messages[language].goal.needsModel,
  prepare({ goalRounds: maxRounds, isTemporary, isOneOff }, asker, { topic: objective, language }) {
    if (isTemporary && !isOneOff) return { text: messages[asker.language].admin.notKept }
    const { author } = asker
    return requestOf(newGoal({ id: randomUUID(), objective, language, author, maxRounds }))
  },
  begin,
  onFinish: onRoundFinish,
}

export const goals: Feature<Needs> = {
  runKinds: { goal, verdict: { ...verdict, onFinish: onVerdictFinish } },
  help: inEachLanguage(({ help }) => help.goals),
  ongoingIn: ongoingGoal,
  expand: resumeAskedIn,
  async onStop(tx, state) {
    if (isLive(tx.thread.goal)) await pursueGoal(tx, { ...tx.thread.goal, state })
  },
}

/** A goal takes the place of the thread's last one. */
async function begin(
  tx: ThreadTransaction,
  { goal }: Request,
  start: () => Promise<void>,
): Promise<void> {
  if (!goal) return start()
  const { db, thread, turn } = tx
  const old = thread.goal && !isOver(thread.goal) ? thread.goal : undefined
  if (old) await drop(tx, old)
  await start()
  await tx.change({ goal, pendingQuestion: null })
  const objectives = (old ? [old, goal] : [goal]).map(objectiveOf)
  await recordGoalChange(db, thread, turn.author, old ? 'replace' : 'set', ...objectives)
  return tx.say({ text: messages[goal.language].goal.set(goal.maxRounds) })
}

/** Its run is stopped by a turn of its own, since this one is the new goal's. */
async function drop(tx: ThreadTransaction, old: Goal): Promise<void> {
  const { db, thread, turn, elsewhere } = tx
  const run = await findOpenRun(db, thread.id)
  await pursueGoal(tx, { ...old, state: 'deleted' })
  if (run?.request.goal?.id !== old.id) return
  const input = { key: `replaced:${old.id}`, author: turn.author, text: '', ref: null }
  await (await elsewhere({ existing: { id: thread.id } }, input))?.stopRun(run.id)
}
