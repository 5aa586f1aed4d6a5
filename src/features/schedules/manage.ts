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
import { messages } from '../../i18n/messages.ts'
import { isPursuable } from '../../report/goal.ts'
import { type Entry, manageButton, type Verb } from '../../report/notice.ts'
import type { Asker, Commit } from '../../threads/commands/command.ts'
import { eraseEndedFeeds } from '../../threads/erasure.ts'
import { formatTime } from './describe.ts'
import { occur } from './occurrence.ts'
import { lookAhead, type ScheduleNeeds } from './preflight.ts'
import { nextDue } from './times.ts'
import { nameOf, uncheckedOf } from './wording.ts'

export function scheduleEntry(schedule: Schedule): Entry {
  const { channel, language, threadId, task, pause, nextAt, timing } = schedule
  const words = messages[language]
  const standing = pause
    ? words.schedule.paused[pause]
    : words.schedule.next(formatTime(nextAt, timing.zone, language))
  const verbs: Verb[] = [pause ? 'resume' : 'pause', 'run', 'delete']
  return {
    text: [nameOf(schedule), threadId && words.watch.inThread, uncheckedOf(schedule), standing]
      .filter(Boolean)
      .join(' · '),
    ...(task.type === 'check' && { thread: { channel, root: task.root } }),
    buttons: verbs.map((verb) => manageButton(verb, schedule)),
  }
}

/** Whoever resumes or runs a schedule whose owner has gone takes it over. */
export async function manageSchedule(
  needs: ScheduleNeeds,
  asker: Asker,
  found: Schedule,
  verb: Verb,
): Promise<Commit> {
  const { manage: words, schedule: own } = messages[asker.language]
  const { id } = found
  const author = found.pause === 'owner-gone' ? asker.author : found.author
  const preflight = verb === 'run' && (await lookAhead(needs, { ...found, author }))
  return async ({ db, take }) => {
    const schedule = await findSchedule(db, id)
    if (!schedule) return { text: words.noSuchThing }
    const name = nameOf(schedule)
    const { channel, threadId } = schedule
    await recordChange(db, { channel, author: asker.author }, `${verb} ${name}`, threadId)
    const owned = { ...schedule, author }
    if (preflight) {
      const fired = await occur({
        db,
        take,
        checks: needs.checks,
        schedule: owned,
        preflight,
        key: randomUUID(),
        asker: asker.author,
      })
      if (fired === 'empty') return { text: own.nothingToDigest }
      return { text: fired === 'busy' ? words.busy : words[fired](name) }
    }
    if (verb === 'resume') {
      return { text: words.resumed(scheduleEntry(await resume(db, owned, needs.now())).text) }
    }
    await (verb === 'pause' ? updateSchedule(db, id, { pause: 'by-hand' }) : deleteSchedule(db, id))
    if (verb === 'delete') await eraseEndedFeeds(db, channel)
    return { text: words[verb === 'pause' ? 'paused' : 'deleted'](name) }
  }
}

async function resume(db: Db, schedule: Schedule, now: Date): Promise<Schedule> {
  const { id, author, pause } = schedule
  const nextAt = nextDue(schedule, now) ?? schedule.nextAt
  const goalId = await goalAhead(db, schedule)
  const changes = { pause: null, failures: 0, goalId, nextAt, author }
  if (pause) await updateSchedule(db, id, changes)
  return { ...schedule, ...changes }
}

/** One whose goal is over goes on as a recurring report. */
async function goalAhead(db: Db, { threadId, goalId }: Schedule): Promise<string | null> {
  const goal = threadId && goalId ? (await findThread(db, { id: threadId }))?.goal : undefined
  return goal?.id === goalId && isPursuable(goal) ? goalId : null
}
