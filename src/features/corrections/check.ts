import type { OpenSources } from '../../connectors/sources.ts'
import type { Db } from '../../db/schema.ts'
import { findLastCorrection, insertCorrection } from '../../db/tables/corrections.ts'
import { findOpenRun, findRun } from '../../db/tables/runs.ts'
import {
  deleteSchedule,
  findSchedule,
  type Schedule,
  updateSchedule,
} from '../../db/tables/schedules.ts'
import { findThread, lockThread } from '../../db/tables/threads.ts'
import { lockChannel } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { Log } from '../../lib/log.ts'
import { within } from '../../lib/waiting.ts'
import { isWatchable, type LastCheck } from '../../report/correction.ts'
import type { Notice } from '../../report/notice.ts'
import { loadHistory } from '../../research/history.ts'
import type { TraitsOf } from '../../research/kind-traits.ts'
import type { Access } from '../../threads/access.ts'
import type { Inbox } from '../../threads/inbox.ts'
import type { Queue } from '../../threads/queue.ts'
import { blankInput, type Take, type ThreadTransaction } from '../../threads/transaction.ts'
import type { Handler, Job } from '../../threads/worker.ts'
import { isOver } from '../schedules/times.ts'
import { hasRoomForCorrection } from '../watches/allowance.ts'
import { checkSources, failed } from './check-sources.ts'
import { type News, newsOf } from './news.ts'
import { outdate } from './outdate.ts'
import { claimsIn, findLatestVersion, type ReportOutcome } from './reports.ts'
import { closingLine, correctionOf, noNews, notificationOf, uncheckedNotice } from './wording.ts'

export interface CheckNeeds {
  db: Db
  inbox: Inbox
  access: Access
  sources: OpenSources
  checks: Queue
  kindOf: TraitsOf
  now(): Date
  isPaused(): boolean
  log: Log
}

interface Checked {
  outcome: ReportOutcome
  found: LastCheck
}

/** Less than the time after which a worker takes its job for hung. */
const TIME_LIMIT_MS = 9 * 60_000
/** After this many attempts it reads nothing, since reading may be what ends them. */
const MAX_ATTEMPTS = 3
const WAIT_MS = 5 * 60_000
/** After so long, a thread hears that claims cannot be checked. */
const UNCHECKED_MS = 24 * 3_600_000

/** Takes one schedule's check to its end. What it found commits with its job, and so is told once. */
export function createChecker(needs: CheckNeeds): Handler {
  const { db, inbox } = needs
  return async (job) => {
    const due = await findSchedule(db, job.id)
    const checked = due && (await check(needs, due, job))
    if (!due || !checked) return job.complete(db)
    await inbox.takeTogether(async (transaction, take) => {
      await lockChannel(transaction, due.channel)
      await lockThread(transaction, { id: due.threadId ?? '' })
      await job.complete(transaction)
      const schedule = await findSchedule(transaction, due.id)
      if (schedule) await settle({ ...needs, db: transaction }, take, schedule, checked)
    })
  }
}

async function check(
  needs: CheckNeeds,
  schedule: Schedule,
  job: Job,
): Promise<Checked | undefined> {
  const { db, sources, access, log } = needs
  const { id, threadId, task, pause, isAsked } = schedule
  if (!threadId || task.type !== 'check') return undefined
  const { outcome } = (await findLatestVersion(db, threadId, task.runId)) ?? {}
  const thread = await findThread(db, { id: threadId })
  if (!outcome || !thread) return undefined
  const last = await lastCheckOf(db, schedule, outcome)
  if ((pause && !isAsked) || (await access.barOn(thread.channel, thread, job.signal)))
    return { outcome, found: last }
  const context = { db, sources, thread, outcome, last, isAsked, now: needs.now() }
  if (job.attempt > MAX_ATTEMPTS) return { outcome, found: failed(context) }
  try {
    const found = await within(TIME_LIMIT_MS, job.signal, (signal) => checkSources(context, signal))
    return { outcome, found }
  } catch (error) {
    job.signal.throwIfAborted()
    log.error({ schedule: id, err: error }, 'a report could not be checked')
    return { outcome, found: failed(context) }
  }
}

/** The first check of a report starts from its corrections, since it may have been kept current before. */
async function lastCheckOf(
  db: Db,
  { lastCheck }: Schedule,
  { runId }: ReportOutcome,
): Promise<LastCheck> {
  if (lastCheck?.runId === runId) return lastCheck
  const changed = (await findLastCorrection(db, runId))?.claims ?? []
  return {
    runId,
    at: new Date(0).toISOString(),
    versions: {},
    changed,
    near: [],
    unchecked: [],
    doubted: [],
  }
}

/** What cannot be told yet stays in the last check, and the schedule does not end before it is told. */
async function settle(
  needs: CheckNeeds,
  take: Take,
  schedule: Schedule,
  checked: Checked,
): Promise<void> {
  const { db } = needs
  const { id, channel, task, pause, isAsked } = schedule
  const { outcome, found } = checked
  const threadId = schedule.threadId ?? ''
  const enter = async (text = ''): Promise<ThreadTransaction | undefined> =>
    take({ existing: { id: threadId } }, { ...blankInput('check'), text })
  const say = async (notice: Notice): Promise<void> => (await enter())?.say(notice)

  const told = (await findLastCorrection(db, outcome.runId))?.claims ?? []
  const news = pause && !isAsked ? [] : newsOf(claimsIn(outcome), told, found)
  const latest = task.type === 'check' && (await findLatestVersion(db, threadId, task.runId))
  const isOvertaken = latest && latest.id !== outcome.runId
  if (isOvertaken || (news.length > 0 && !(await mayTell(db, channel, threadId, isAsked)))) {
    const nextAt = new Date(needs.now().getTime() + WAIT_MS)
    return updateSchedule(db, id, { lastCheck: found, nextAt })
  }
  if (news.length > 0) await correct(needs, enter, checked, news)
  else if (isAsked) await say(noNews(outcome, found))
  const hasSources = outcome.report.sources.some(isWatchable)
  if (hasSources && !isOver(schedule, needs.now())) {
    const untold = found.unchecked.filter(
      ({ since, isTold }) => !isTold && needs.now().getTime() - Date.parse(since) >= UNCHECKED_MS,
    )
    const tells =
      untold.length > 0 && !pause && !isAsked && (await mayTell(db, channel, threadId, false))
    if (tells) await say(uncheckedNotice(outcome, untold))
    const unchecked = found.unchecked.map((one) =>
      tells && untold.includes(one) ? { ...one, isTold: true as const } : one,
    )
    return updateSchedule(db, id, { lastCheck: { ...found, unchecked }, isAsked: false })
  }
  await say(closingLine({ ...schedule, lastCheck: found }, hasSources))
  return deleteSchedule(db, id)
}

/** A run that is under way has read the old figure, and would give it after its correction. */
async function mayTell(
  db: Db,
  channel: string,
  threadId: string,
  isAsked: boolean,
): Promise<boolean> {
  if (await findOpenRun(db, threadId)) return false
  return isAsked || hasRoomForCorrection(db, channel)
}

async function correct(
  needs: CheckNeeds,
  enter: (text: string) => Promise<ThreadTransaction | undefined>,
  { outcome, found }: Checked,
  news: News[],
): Promise<void> {
  const { db, kindOf } = needs
  const tx = await enter(notificationOf(outcome, news))
  if (!tx) return
  const { thread } = tx
  await insertCorrection(db, { threadId: thread.id, runId: outcome.runId, claims: found.changed })
  await tx.say(correctionOf(outcome, news))
  // The supervisor remembers what the report said, and so must hear this too.
  await tx.keep('event')
  const revised = news.flatMap(({ changes }) => changes.flatMap(({ source }) => source ?? []))
  await outdate(needs, thread.id, revised)
  await markCard(tx, kindOf, outcome, found.changed.length > 0)
}

/** The channel sees only the card, which goes on showing the report's short answer. */
async function markCard(
  { db, thread, outbox }: ThreadTransaction,
  kindOf: TraitsOf,
  outcome: ReportOutcome,
  isCorrected: boolean,
): Promise<void> {
  const { current } = await loadHistory(db, thread.id, kindOf)
  if (!thread.card || current?.runId !== outcome.runId) return
  const { onCard } = messages[outcome.language].corrections
  const status = [outcome.status, isCorrected && onCard].filter(Boolean).join('\n')
  const { asker = '' } = (await findRun(db, outcome.runId)) ?? {}
  const { report: _report, ...rest } = outcome
  const silence = { ...rest, type: 'silence' } as const
  await outbox.add(db, thread.id, {
    type: 'outcome',
    asker,
    outcome: silence,
    card: { ...outcome, status },
  })
}
