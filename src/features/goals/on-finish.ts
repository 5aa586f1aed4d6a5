import { listSlices } from '../../db/tables/slices.ts'
import { messages } from '../../i18n/messages.ts'
import { type Goal, judgedAs, told } from '../../report/goal.ts'
import { isWritten, type Outcome } from '../../report/report.ts'
import type { Performed } from '../../research/perform.ts'
import type { Hold } from '../../research/spend/run-budget.ts'
import { type Ending, tell } from '../../threads/ending.ts'
import { deliver, saveGoal, settleGoal } from './settle.ts'
import { roundNotice, statusOf } from './wording.ts'

// A goal's rounds are runs, and not steps of Mastra's loop, so that each is committed before it is
// judged, has its own budget and survives a restart. That costs one short call of the supervisor a
// round.

type Step = (ending: Ending, goal: Goal) => Promise<void>

export const onRoundFinish = (ending: Ending): Promise<void> => goOn(ending, afterRound)
export const onVerdictFinish = (ending: Ending): Promise<void> => goOn(ending, afterVerdict)

/** Takes a goal on from a round or a verdict. One that has been replaced has had its last word. */
async function goOn(ending: Ending, next: Step): Promise<void> {
  const { goal } = ending.thread
  if (!goal || goal.id !== ending.run.request.goal?.id) return
  const hold = goal.state === 'active' && holdOn(ending.performed)
  // Its job waits for the pause to end, and then does the step again.
  if (hold === 'paused') await saveGoal(ending, goal)
  else if (hold === 'daily-limit' && goal.waker?.isMachine) await waitAgain(ending, goal)
  else await next(ending, goal)
}

function holdOn({ hold, outcome, verdict }: Performed): Hold | undefined {
  const isDone = isWritten(outcome) || (verdict && verdict.decision !== 'failed')
  return isDone ? undefined : hold?.cause
}

/** Nobody asked for this step, so only the limit is told of. A round that it cut off goes unjudged. */
async function waitAgain(ending: Ending, before: Goal): Promise<void> {
  const { db, outbox, thread, performed } = ending
  const goal: Goal = { ...before, state: 'waiting', judged: before.rounds }
  await saveGoal(ending, await deliver(ending, goal))
  const text = performed.hold?.notice
  if (text) await outbox.add(db, thread.id, { type: 'notice', text })
}

/** Its outcome is not posted while another round may replace it, nor is a stop, which the goal tells of. */
async function afterRound(ending: Ending, before: Goal): Promise<void> {
  const { performed } = ending
  const { outcome, card } = performed
  const isDone = isWritten(outcome) || isFruitless(outcome)
  const isFailed = !isDone && outcome.type !== 'stopped'
  const goal = isDone ? await withRound(ending, before) : before
  await tell(ending, {
    ...performed,
    outcome: isFailed ? { ...outcome, canRetry: false } : { ...outcome, type: 'silence' },
    card: card && { ...card, status: statusOf(goal) },
  })
  if (goal.state !== 'active') return saveGoal(ending, await deliver(ending, goal))
  return isFailed ? settleGoal(ending, { ...goal, state: 'stalled' }) : saveGoal(ending, goal)
}

function isFruitless(outcome: Outcome): boolean {
  return outcome.type === 'no-report' && outcome.why === 'nothingFound' && !outcome.canRetry
}

async function withRound({ db, run, performed }: Ending, goal: Goal): Promise<Goal> {
  const done = (await listSlices(db, run.id)).filter(({ state }) => state === 'done')
  return {
    ...told(goal, { steers: performed.steers.map(({ text }) => text), signals: [] }),
    rounds: goal.rounds + 1,
    reportRunId: isWritten(performed.outcome) ? run.id : (goal.reportRunId ?? run.id),
    searched: [...goal.searched, ...done.map(({ question }) => question)],
  }
}

async function afterVerdict(ending: Ending, before: Goal): Promise<void> {
  const { db, outbox, thread, performed } = ending
  if (before.state !== 'active') return undefined
  // It was stopped and resumed while the judge was reading.
  if (performed.outcome.type === 'stopped') return saveGoal(ending, before)
  const reason = messages[before.language].runError.interrupted
  const { verdict = { decision: 'failed', reason } } = performed
  const goal = judgedAs(before, verdict)
  if (goal.state !== 'active') return settleGoal(ending, goal, verdict.reason)
  await outbox.add(db, thread.id, { type: 'notice', ...roundNotice(goal), isFromTargets: true })
  return saveGoal(ending, goal)
}
