import { randomUUID } from 'node:crypto'
import type { Db } from '../../db/schema.ts'
import { recordGoalChange } from '../../db/tables/changes.ts'
import { insertRun } from '../../db/tables/runs.ts'
import { type Thread, updateThread } from '../../db/tables/threads.ts'
import {
  isForRiset,
  isFromPerson,
  lastTurnOf,
  type Turn,
  updateTurns,
} from '../../db/tables/turns.ts'
import { isThanks } from '../../i18n/small-talk.ts'
import { type Goal, isLive, needsVerdict, objectiveOf, resumed, told } from '../../report/goal.ts'
import { requestOf } from '../../report/request.ts'
import type { Ongoing } from '../../threads/transaction.ts'

export function ongoingGoal(thread: Thread): Ongoing | undefined {
  const { goal } = thread
  if (!isLive(goal)) return undefined
  return {
    isActive: goal.state === 'active',
    leaves: (turn) => isBesideGoal(turn, goal),
    nextRun: (db, waiting) => takeForGoal(db, thread.id, goal, waiting),
    recordStop: ({ db, turn }) =>
      recordGoalChange(db, thread, turn.author, 'stop', objectiveOf(goal)),
  }
}

/** These get an answer of their own, and neither amend the goal nor wake it. */
function isBesideGoal({ type, text }: Turn, { state }: Goal): boolean {
  return (
    type === 'later' ||
    (state === 'waiting' && type === 'message' && (text.endsWith('?') || isThanks(text)))
  )
}

/** While a goal is worked on, whatever else is said in its thread goes into its next round. */
async function takeForGoal(
  db: Db,
  threadId: string,
  before: Goal,
  waiting: Turn[],
): Promise<string | undefined> {
  const taken = needsVerdict(before) ? [] : waiting
  const inputs = taken.filter((turn) => isForRiset(turn) && !isThanks(turn.text))
  if (before.state === 'waiting' && inputs.length === 0) return undefined
  const speaker = inputs.findLast(isFromPerson)?.author
  const waker = { person: speaker ?? before.author, isMachine: !speaker }
  const goal = told(before.state === 'waiting' ? resumed(before, 1, waker) : before, {
    steers: inputs.filter(isFromPerson).map(({ text }) => text),
    signals: inputs.filter((turn) => !isFromPerson(turn)).map(({ text }) => text),
  })
  await updateThread(db, threadId, { goal })
  const asker = goal.waker?.person ?? goal.author
  const run = { id: randomUUID(), threadId, asker, request: requestOf(goal) }
  await insertRun(db, { ...run, lastTurn: await lastTurnOf(db, threadId) })
  await updateTurns(db, taken, { runId: run.id })
  return run.id
}
