import { findOpenRun, listEndedRuns } from '../../db/tables/runs.ts'
import { updateThread } from '../../db/tables/threads.ts'
import { linesOf } from '../../report/draft.ts'
import { type Goal, needsVerdict } from '../../report/goal.ts'
import type { Outcome } from '../../report/report.ts'
import { totalOf } from '../../research/usage.ts'
import type { Locked } from '../../threads/transaction.ts'
import { restNotice, statusOf } from './wording.ts'

/** Makes it the thread's goal. An active one is worked on, and of any other the thread is told. */
export function pursueGoal(locked: Locked, goal: Goal): Promise<void> {
  return (goal.state === 'active' ? saveGoal : settleGoal)(locked, goal)
}

/** An active goal always has a job, which makes its next run. */
export async function saveGoal({ db, thread, runs }: Locked, goal: Goal): Promise<void> {
  await updateThread(db, thread.id, { goal })
  if (goal.state === 'active')
    await runs.add(db, thread.id, thread.id, {
      lane: { name: thread.channel, isUnasked: goal.waker?.isMachine },
    })
}

/** Stores a goal that has come to rest, posts the report that was held back, and says why it rests. */
export async function settleGoal(locked: Locked, goal: Goal, reason?: string): Promise<void> {
  const { db, thread, outbox } = locked
  await saveGoal(locked, await deliver(locked, goal))
  const { id, request } = (await findOpenRun(db, thread.id)) ?? {}
  const isInRound = request?.goal && !needsVerdict(request.goal)
  const notice = restNotice(goal, { reason, cutShort: isInRound ? id : undefined })
  await outbox.add(db, thread.id, { type: 'notice', ...notice, isFromTargets: Boolean(reason) })
}

/** Posts the goal's report if it is news, with a footer that counts all of its runs, and sets the card. */
export async function deliver({ db, thread, outbox }: Locked, goal: Goal): Promise<Goal> {
  const own = (await listEndedRuns(db, thread.id)).flatMap(
    ({ request, outcome }) => (request.goal?.id === goal.id && outcome) || [],
  )
  const latest = own.find(({ runId }) => runId === goal.reportRunId)
  const shown = latest ?? own.findLast(({ isHeadline }) => isHeadline)
  if (!shown) return goal
  const posted = own.find(({ runId }) => runId === goal.postedRunId)
  const isDue = latest && latest !== posted && (goal.state === 'achieved' || isNews(latest, posted))
  const outcome: Outcome = isDue
    ? { ...shown, ...spendOf(own), canRetry: false }
    : { ...shown, type: 'silence' }
  const card = { ...shown, status: statusOf(goal) }
  await outbox.add(db, thread.id, { type: 'outcome', asker: goal.author, outcome, card })
  return isDue ? { ...goal, postedRunId: shown.runId } : goal
}

/** A goal that is pursued day by day would else post the same report in other words. */
function isNews(latest: Outcome, posted: Outcome | undefined): boolean {
  const known = posted && new Set(verifyContextOf(posted))
  return !known || verifyContextOf(latest).some((ground) => !known.has(ground))
}

function verifyContextOf(outcome: Outcome): string[] {
  const lines = outcome.type === 'report' ? linesOf(outcome.report) : []
  return [
    ...outcome.steers,
    ...lines.flatMap(({ citations }) => citations.map(({ passage }) => passage)),
  ]
}

function spendOf(outcomes: Outcome[]): Pick<Outcome, 'usage' | 'durationMs'> {
  return {
    usage: totalOf(outcomes.map(({ usage }) => usage)),
    durationMs: outcomes.reduce((sum, { durationMs }) => sum + durationMs, 0),
  }
}
