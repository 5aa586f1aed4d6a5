import { findBaseline, saveBaseline } from '../../db/tables/baselines.ts'
import { findSchedule, type Schedule, updateSchedule } from '../../db/tables/schedules.ts'
import { addPrivateSources } from '../../db/tables/threads.ts'
import { summaryOf } from '../../report/text/card.ts'
import { type Ending, tell } from '../../threads/ending.ts'
import { awaitsFolder, MAX_FAILURES } from './occurrence.ts'
import { pauseNotice } from './wording.ts'

/** Decides where an occurrence's outcome goes, and keeps its schedule's baseline and failures. */
export async function onOccurrenceFinish(ending: Ending): Promise<void> {
  const { db, run, performed } = ending
  const { scheduleId } = run.request
  const schedule = scheduleId && (await findSchedule(db, scheduleId))
  if (schedule && performed.outcome.type !== 'stopped') await settle(ending, schedule)
  else if (performed.outcome.type === 'report' || ending.thread.root) await announce(ending)
}

/**
 * A run that leaves no baseline has failed, unless a limit, a pause or an absent folder held it. An
 * outcome that is no report goes to the last report's thread.
 */
async function settle(ending: Ending, schedule: Schedule): Promise<void> {
  const { db, outbox, thread, performed } = ending
  const { baseline, hold } = performed
  const isOldNews = hold?.cause === 'daily-limit' && !hold.notice && !ending.run.request.isByHand
  if (!baseline && isOldNews) return
  const failures = baseline
    ? 0
    : schedule.failures + (hold || awaitsFolder(performed.outcome) ? 0 : 1)
  const isFailing = failures >= MAX_FAILURES && !schedule.pause
  const isLoud = performed.outcome.type === 'report' || isFailing
  const last = isLoud ? undefined : await findBaseline(db, schedule.id)
  if (last) {
    await addPrivateSources(db, last.threadId, thread)
    const outcome = { ...performed.outcome, canRetry: false }
    await outbox.add(db, last.threadId, { type: 'outcome', asker: '', outcome, card: undefined })
  } else await announce(ending)
  if (isFailing) {
    await outbox.add(db, thread.id, { type: 'notice', ...pauseNotice(schedule, 'failing') })
  }
  await updateSchedule(db, schedule.id, { failures, ...(isFailing && { pause: 'failing' }) })
  const threadId = last?.threadId ?? thread.id
  if (baseline) await saveBaseline(db, { scheduleId: schedule.id, threadId, baseline })
}

/** It offers no Retry, since the schedule's Run now button does that. A thread of its own shows the outcome on its card. */
function announce(ending: Ending): Promise<void> {
  const { performed, thread } = ending
  const outcome = { ...performed.outcome, canRetry: false }
  const eventCard = thread.root ? undefined : { isHeld: false, summary: summaryOf(outcome) }
  return tell(ending, { ...performed, outcome, eventCard })
}
