import { randomUUID } from 'node:crypto'
import type { Db } from '../../db/schema.ts'
import { recordChange } from '../../db/tables/changes.ts'
import {
  deleteSchedule,
  findSchedule,
  type Schedule,
  updateSchedule,
} from '../../db/tables/schedules.ts'
import { findThread } from '../../db/tables/threads.ts'
import { isPursuable } from '../../evidence/goal.ts'
import { type Entry, manageButton, type Verb } from '../../evidence/notice.ts'
import { messages } from '../../i18n/messages.ts'
import { formatTime } from '../../signals/schedules/describe.ts'
import { occur } from '../../signals/schedules/occurrence.ts'
import { nextTimes } from '../../signals/schedules/times.ts'
import { nameOf } from '../../signals/schedules/wording.ts'
import type { Asker, Deed, Services } from '../errand.ts'

export function scheduleEntry(schedule: Schedule): Entry {
  const { language, threadId, pause, nextAt, timing } = schedule
  const words = messages[language]
  const standing = pause
    ? words.schedule.paused[pause]
    : words.schedule.next(formatTime(nextAt, timing.zone, language))
  const verbs: Verb[] = [pause ? 'resume' : 'pause', 'run', 'delete']
  return {
    text: [nameOf(schedule), threadId && words.watch.inThread, standing]
      .filter(Boolean)
      .join(' · '),
    buttons: verbs.map((verb) => manageButton(verb, schedule)),
  }
}

/** Whoever resumes or runs a schedule whose owner has gone takes it over. */
export async function manageSchedule(
  { schedules }: Services,
  { author: asker, language }: Asker,
  { id, ...found }: Schedule,
  verb: Verb,
): Promise<Deed> {
  const { manage: words, schedule: own } = messages[language]
  const author = found.pause === 'owner-gone' ? asker : found.author
  const outlook = verb === 'run' && (await schedules.lookAhead({ ...found, id, author }))
  return async (db, _thread, take) => {
    const schedule = await findSchedule(db, id)
    if (!schedule) return { text: words.noSuchThing }
    const name = nameOf(schedule)
    await recordChange(db, { channel: schedule.channel, author: asker }, `${verb} ${name}`)
    if (outlook) {
      const fired = await occur({
        db,
        take,
        schedule: { ...schedule, author },
        outlook,
        key: randomUUID(),
      })
      const texts = {
        started: words.started(name),
        busy: words.busy,
        empty: own.nothingToDigest,
        paused: words.paused(name),
      }
      return { text: texts[fired] }
    }
    if (verb === 'resume') {
      const [nextAt = schedule.nextAt] = nextTimes(schedule.timing, schedules.now(), 1)
      const changes = {
        pause: null,
        failures: 0,
        goalId: await goalAhead(db, schedule),
        nextAt,
        author,
      }
      if (schedule.pause) await updateSchedule(db, id, changes)
      return { text: words.resumed(scheduleEntry({ ...schedule, ...changes }).text) }
    }
    await (verb === 'pause' ? updateSchedule(db, id, { pause: 'by-hand' }) : deleteSchedule(db, id))
    return { text: words[verb === 'pause' ? 'paused' : 'deleted'](name) }
  }
}

/** One whose goal is over goes on as a recurring report. */
async function goalAhead(db: Db, { threadId, goalId }: Schedule): Promise<string | null> {
  const goal = threadId && goalId ? (await findThread(db, { id: threadId }))?.goal : undefined
  return goal?.id === goalId && isPursuable(goal) ? goalId : null
}
