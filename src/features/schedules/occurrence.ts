import type { Db } from '../../db/schema.ts'
import { findLastOutcome, findRun } from '../../db/tables/runs.ts'
import { type Pause, type Schedule, type Task, updateSchedule } from '../../db/tables/schedules.ts'
import { findThread } from '../../db/tables/threads.ts'
import { messages } from '../../i18n/messages.ts'
import { type Goal, isPursuable, resumed } from '../../report/goal.ts'
import type { Outcome } from '../../report/report.ts'
import type { Queue } from '../../threads/queue.ts'
import type { Take, ThreadTransaction } from '../../threads/transaction.ts'
import { pursueGoal } from '../goals/settle.ts'
import { digestOf } from './digest.ts'
import type { Preflight } from './preflight.ts'
import { headingOf, pauseNotice } from './wording.ts'

/** One firing, and the transaction in which all of it commits, under the channel's lock. */
export interface Occurrence {
  db: Db
  take: Take
  checks: Queue
  schedule: Schedule
  preflight: Preflight
  /** Tells it from the schedule's others. */
  key: string
  /** Who asked for it with Run now, and so pays for it. */
  asker?: string
}

type Research = Extract<Task, { type: 'research' }>
/** `busy` when the last occurrence is still at work, and `empty` for a digest of nothing. */
export type Fired = 'started' | 'busy' | 'empty' | 'paused'

export const MAX_FAILURES = 3

export async function occur(occurrence: Occurrence): Promise<Fired> {
  const { db, schedule, preflight } = occurrence
  const { threadId, task, goalId, lastRunId } = schedule
  const { isGone, goal } = (threadId ? await findThread(db, { id: threadId }) : undefined) ?? {}
  const obstacle = isGone ? 'channel-gone' : preflight.obstacle
  if (obstacle) return pause(occurrence, obstacle)
  if (task.type === 'check') return check(occurrence)
  if (task.type === 'digest') return digest(occurrence)
  if (goal?.id === goalId && isPursuable(goal)) return pursue(occurrence, task)
  if (goalId) return pause(occurrence, 'goal-over')
  const last = lastRunId ? await findRun(db, lastRunId) : undefined
  return last && !last.finishedAt ? 'busy' : research(occurrence, task)
}

/** Whatever would have paused it only keeps its last check from reading anything. */
export async function occurLast(occurrence: Occurrence): Promise<Fired> {
  const { db, schedule, preflight } = occurrence
  if (preflight.obstacle) await updateSchedule(db, schedule.id, { pause: preflight.obstacle })
  return check(occurrence)
}

/** Brings the occurrence into the schedule's thread, or with no id into a new one. */
async function enter(
  { take, schedule, key, asker }: Occurrence,
  id: string | null,
  text = '',
): Promise<ThreadTransaction> {
  const { channel, language } = schedule
  const author = asker ?? schedule.author
  const opening = { channel, root: null, language, isMuted: schedule.task.type === 'digest' }
  const input = { key: `schedule:${schedule.id}:${key}`, author, text, ref: null }
  const tx = await take(id ? { existing: { id } } : { opening }, input)
  if (!tx) throw new Error('This occurrence has fired already')
  return tx
}

/** In a channel, its thread stays unposted unless the run has something to say. */
async function research(occurrence: Occurrence, { topic, depth }: Research): Promise<Fired> {
  const { id: scheduleId, threadId, language } = occurrence.schedule
  const tx = await enter(occurrence, threadId, messages[language].schedule.due(topic))
  const eventCard = { mark: 'news', ...headingOf(occurrence.schedule), isHeld: true } as const
  const isByHand = occurrence.asker !== undefined
  const lastRunId = await tx.start(
    { kind: 'comparison', topic, depth, language, canAnswer: false, scheduleId, isByHand },
    { eventCard: threadId ? undefined : eventCard },
  )
  await updateSchedule(occurrence.db, scheduleId, { lastRunId })
  return 'started'
}

/** A goal that is at rest gets a round, even if it has used all of its own. */
async function pursue(occurrence: Occurrence, { topic }: Research): Promise<Fired> {
  const { db, schedule } = occurrence
  const tx = await enter(occurrence, schedule.threadId)
  const { goal } = tx.thread
  if (!goal || !isPursuable(goal) || goal.state === 'active') return 'busy'
  const isExcused = awaitsFolder(await findLastOutcome(db, tx.thread.id))
  const failures = hasFailed(goal) ? schedule.failures + (isExcused ? 0 : 1) : 0
  if (failures >= MAX_FAILURES)
    return pause({ ...occurrence, key: `${occurrence.key}:end` }, 'failing')
  await pursueGoal(tx, resumed(goal, 1, { person: tx.turn.author, isMachine: !occurrence.asker }))
  await tx.relay('signal', messages[schedule.language].schedule.due(topic))
  await updateSchedule(db, schedule.id, { failures })
  return 'started'
}

/** It will go better once the folder is back, so it is none of the failures that pause a schedule. */
export function awaitsFolder(outcome: Outcome | undefined): boolean {
  return outcome?.type === 'no-report' && outcome.isFolderAbsent === true
}

function hasFailed({ state }: Goal): boolean {
  return state === 'stalled' || state === 'judge-failed'
}

/** It reads sources, which no tick and no command can wait for. Its job also ends the schedule. */
async function check({ db, checks, schedule: { id }, asker }: Occurrence): Promise<Fired> {
  if (await checks.has(db, id)) return 'busy'
  await checks.add(db, id, id)
  if (asker) await updateSchedule(db, id, { isAsked: true })
  return 'started'
}

async function digest(occurrence: Occurrence): Promise<Fired> {
  const { db, schedule, preflight } = occurrence
  const show = await digestOf(db, schedule, preflight)
  if (!show) return 'empty'
  await show(await enter(occurrence, null))
  return 'started'
}

/** Where nothing can be posted any more, its owner is told directly. */
async function pause(occurrence: Occurrence, why: Pause): Promise<Fired> {
  const { db, schedule } = occurrence
  const { text, buttons } = pauseNotice(schedule, why)
  const isDirect = why === 'channel-gone'
  const tx = await enter(occurrence, isDirect ? null : schedule.threadId)
  if (!isDirect && !schedule.threadId) {
    const summary = messages[schedule.language].schedule.paused[why]
    await tx.show({ mark: 'alert', ...headingOf(schedule), summary })
  }
  await tx.say(isDirect ? { text, to: schedule.author } : { text, buttons })
  await updateSchedule(db, schedule.id, { pause: why })
  return 'paused'
}
