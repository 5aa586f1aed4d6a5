import { listSlices } from '../../db/tables/slices.ts'
import { type Goal, judgedAs, told } from '../../evidence/goal.ts'
import { isWritten, type Outcome } from '../../evidence/report.ts'
import { messages } from '../../i18n/messages.ts'
import { type Ending, type Sequel, tell } from '../ending.ts'
import { saveGoal, settleGoal } from './settle.ts'
import { roundNotice, statusOf } from './wording.ts'

/** Takes a goal on from a round or a verdict. A run of a goal that has been replaced ends as any does. */
export const goalSequel: Sequel = async (ending) => {
  const { goal } = ending.thread
  const { request } = ending.run
  if (!request.goal) return false
  const isCurrent = goal?.id === request.goal.id
  if (request.kind === 'goal' && isCurrent) await afterRound(ending, goal)
  if (request.kind === 'verdict' && isCurrent) await afterVerdict(ending, goal)
  return isCurrent || request.kind === 'verdict'
}

/** A round's report is not posted while another may replace it. */
async function afterRound(ending: Ending, before: Goal): Promise<void> {
  const { outcome, card } = ending.performed
  const isStalled = !isDone(outcome) && outcome.type !== 'stopped'
  const goal = isDone(outcome) ? await withRound(ending, before) : before
  const isActive = goal.state === 'active'
  const isNews = isWritten(outcome) || (isDone(outcome) && card?.type !== 'report')
  const isPosted = isStalled || (isNews && !isActive)
  await tell(ending, {
    ...ending.performed,
    outcome: isPosted ? { ...outcome, canRetry: false } : { ...outcome, type: 'silence' },
    card: card && { ...card, status: statusOf(goal) },
  })
  if (isActive && isStalled) return settleGoal(ending, { ...goal, state: 'stalled' })
  return saveGoal(ending, isNews && isActive ? { ...goal, heldRunId: outcome.runId } : goal)
}

function isDone(outcome: Outcome): boolean {
  const isFruitless = outcome.type === 'no-report' && outcome.why === 'nothingFound'
  return isWritten(outcome) || (isFruitless && !outcome.canRetry)
}

async function withRound({ db, run, performed }: Ending, goal: Goal): Promise<Goal> {
  const done = (await listSlices(db, run.id)).filter(({ state }) => state === 'done')
  return {
    ...told(goal, { steers: performed.steers.map(({ text }) => text), signals: [] }),
    rounds: goal.rounds + 1,
    searched: [...goal.searched, ...done.map(({ question }) => question)],
  }
}

async function afterVerdict(ending: Ending, before: Goal): Promise<void> {
  const { db, outbox, thread, performed } = ending
  if (before.state !== 'active') return undefined
  // It was stopped and resumed while the judge was reading.
  if (performed.outcome.type === 'stopped') return saveGoal(ending, before)
  const reason = messages[before.language].setback.interrupted
  const { verdict = { decision: 'failed', reason } } = performed
  const goal = judgedAs(before, verdict)
  if (goal.state !== 'active') return settleGoal(ending, goal, verdict.reason)
  await outbox.add(db, thread.id, { type: 'notice', ...roundNotice(goal), isFromOrigins: true })
  return saveGoal(ending, goal)
}
