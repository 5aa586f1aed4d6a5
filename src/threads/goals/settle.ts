import { findOpenRun, listEndedRuns } from '../../db/tables/runs.ts'
import { updateThread } from '../../db/tables/threads.ts'
import type { Goal } from '../../evidence/goal.ts'
import type { Outcome } from '../../evidence/report.ts'
import { totalOf } from '../../runs/meter.ts'
import type { Locked } from '../ending.ts'
import { restNotice, statusOf } from './wording.ts'

/** An active goal always has a job, which makes its next run. */
export async function saveGoal({ db, thread, runs }: Locked, goal: Goal): Promise<void> {
  await updateThread(db, thread.id, { goal })
  if (goal.state === 'active') await runs.add(db, thread.id, thread.id)
}

/** Stores a goal that has come to rest, posts the report that was held back, and says why it rests. */
export async function settleGoal(locked: Locked, goal: Goal, reason?: string): Promise<void> {
  const { db, thread, outbox } = locked
  await saveGoal(locked, { ...goal, heldRunId: undefined })
  await deliver(locked, goal)
  const { id, request } = (await findOpenRun(db, thread.id)) ?? {}
  const notice = restNotice(goal, { reason, cutShort: request?.kind === 'goal' ? id : undefined })
  await outbox.add(db, thread.id, { type: 'notice', ...notice, isFromOrigins: Boolean(reason) })
}

/** The report's footer counts all of the goal's runs. */
async function deliver({ db, thread, outbox }: Locked, goal: Goal): Promise<void> {
  const ended = await listEndedRuns(db, thread.id)
  const own = ended.flatMap(
    ({ request, outcome }) => (request.goal?.id === goal.id && outcome) || [],
  )
  const headlines = ended.flatMap(({ outcome }) => (outcome?.isHeadline ? outcome : []))
  const shown = headlines.findLast(({ type }) => type === 'report') ?? headlines.at(-1)
  if (!shown) return
  const held = own.find(({ runId }) => runId === goal.heldRunId)
  const outcome: Outcome = held
    ? { ...held, ...spendOf(own), canRetry: false }
    : { ...shown, type: 'silence' }
  const card = { ...shown, status: statusOf(goal) }
  await outbox.add(db, thread.id, { type: 'outcome', asker: goal.author, outcome, card })
}

function spendOf(outcomes: Outcome[]): Pick<Outcome, 'usage' | 'durationMs'> {
  return {
    usage: totalOf(outcomes.map(({ usage }) => usage)),
    durationMs: outcomes.reduce((sum, { durationMs }) => sum + durationMs, 0),
  }
}
