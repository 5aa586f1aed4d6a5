import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Db } from '../../db/schema.ts'
import { recordChange } from '../../db/tables/changes.ts'
import { lastNotificationIn } from '../../db/tables/notifications.ts'
import { listEndedRuns } from '../../db/tables/runs.ts'
import {
  insertSchedule,
  listSchedules,
  type NewSchedule,
  type Task,
} from '../../db/tables/schedules.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { listWatches } from '../../db/tables/watches.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { isPursuable } from '../../report/goal.ts'
import { manageButton, type Notice } from '../../report/notice.ts'
import type { Timing } from '../../report/timing.ts'
import type { KindOf } from '../../research/kind.ts'
import {
  type Asker,
  type Command,
  type Commit,
  cannotPostIn,
  LOOKUP_MS,
} from '../../threads/commands/command.ts'
import type { Grammar } from '../../threads/commands/grammar.ts'
import { hasWords } from '../../threads/commands/keywords.ts'
import { formatTime } from './describe.ts'
import type { ScheduleNeeds } from './preflight.ts'
import { hasTimeOfDay, MAX_PROPOSED_CHARACTERS } from './propose.ts'
import { nextTimes, shortestGapMinutes } from './times.ts'
import { isRefusal, takenFrom } from './timing/phrases.ts'
import { readTiming } from './timing/read-timing.ts'
import { nameOf } from './wording.ts'

export interface EveryNeeds extends ScheduleNeeds {
  grammar: Pick<Grammar, 'readRequest'>
  kindOf: KindOf
  /** The shortest time that a schedule may have between two occurrences. */
  minScheduleMinutes: number
}

const DIGEST = /^(?:(?:a|the) )?(?:digest|rangkuman|ringkasan|rekap)[.!]?$/i
const ORDER =
  /^(?:please |tolong )?(?:(?:re-?)?check|research|find|look|track|update|cek|periksa|riset|cari|pantau|perbarui)\b/i
/** The whole of what follows the time, where it points at the thread's own topic. */
const AGAIN =
  /^(?:(?:re-?)?check(?: it| this)?(?: again)?|(?:cek|periksa)(?: ini)?(?: lagi)?|this|it|ini)[.!]?$/i
const ZONE_AT_END = / (?:WIB|WITA|WIT|UTC)\.?$/

export const MAX_SCHEDULES = 20
const TIMES_SHOWN = 3

export const every: Command<EveryNeeds> = {
  keywords: { en: 'every', id: 'setiap' },
  aliases: { id: ['tiap'] },
  // "Setiap hari ada berapa transaksi?" asks about days, and not for one report a day.
  takes: (rest) =>
    !rest || (readTiming(rest) !== undefined && !(rest.endsWith('?') && !namesTime(rest))),
  inTalk,
  argument: 'monday 09:00 (topic)',
  purpose:
    'researches it on a schedule, and posts only what changed. Leave the time out if none was given',

  async prepare(needs, asker, text) {
    const read = readTiming(text)
    if (!read) return { text: messages[asker.language].schedule.usage }
    if (isRefusal(read)) return { text: read.refusal[asker.language] }
    if (ZONE_AT_END.test(read.rest) && !read.zone)
      return { text: messages[asker.language].schedule.zoneLast }
    const wanted = taskIn(needs, read.rest, asker.language)
    if ('text' in wanted) return wanted
    const zone = await zoneFor(needs, { ...asker, ...wanted }, read.zone)
    if (typeof zone !== 'string') return zone
    const timing = { cron: read.cron, zone }
    const minMinutes = needs.minScheduleMinutes
    return shortestGapMinutes(timing) < minMinutes
      ? { text: messages[wanted.language].schedule.tooOften(minMinutes) }
      : addSchedule(needs, { ...asker, ...wanted, timing })
  },
}

/** "Every monday at 9 we have a standup" is not for Riset, and "every monday at 9 check again" is. */
function inTalk(text: string): 'command' | 'proposal' | 'talk' {
  const read = readTiming(text)
  if (!read || isRefusal(read)) return namesTime(text) ? 'command' : 'talk'
  if (!hasWords(read.rest) || DIGEST.test(read.rest) || ORDER.test(read.rest)) return 'command'
  return namesTime(text) && text.length <= MAX_PROPOSED_CHARACTERS ? 'proposal' : 'talk'
}

function namesTime(text: string): boolean {
  const read = readTiming(text)
  const when = read && !isRefusal(read) ? takenFrom(text, read.rest) : text
  return hasTimeOfDay(when)
}

/** With no words there is no task yet: a thread has a topic of its own. */
function taskIn(
  { grammar, kindOf }: EveryNeeds,
  text: string,
  language: Language,
): { task?: Task; language: Language } | Notice {
  if (DIGEST.test(text)) return { task: { type: 'digest' }, language }
  if (!hasWords(text) || AGAIN.test(text)) return { language }
  const asked = grammar.readRequest(text, {
    canAnswer: false,
    language: language === 'id' ? 'id' : undefined,
  })
  if (asked.type === 'refusal') return { text: asked.text }
  const { topic, depth } = asked.request
  if (!kindOf(asked.request).canRecur) return { text: messages[language].schedule.notAGoal }
  return { task: { type: 'research', topic, depth }, language: asked.request.language }
}

/** It also makes sure that Riset can post in the channel. */
async function zoneFor(
  { channels }: EveryNeeds,
  { channel, author, language }: Asker,
  named: string | undefined,
): Promise<string | Notice> {
  const { schedule: words } = messages[language]
  const signal = AbortSignal.timeout(LOOKUP_MS)
  const asking = Promise.all([
    channels.enter(channel, signal),
    named ? { zone: named } : channels.personOf(author),
  ])
  try {
    const [refusal, { zone }] = await untilAborted(asking, signal)
    return refusal ? { text: cannotPostIn(language, refusal) } : (zone ?? { text: words.noZone })
  } catch (error) {
    if (signal.aborted) return { text: words.tooSlow }
    throw error
  }
}

/** Stores a schedule that has been checked. A mention that starts a thread counts as the channel. */
function addSchedule(
  { mode, now, kindOf }: ScheduleNeeds & { kindOf: KindOf },
  wanted: Asker & { timing: Timing; task?: Task },
): Commit {
  const { channel, author, language, timing } = wanted
  const words = messages[language].schedule
  return async ({ db, thread: given }) => {
    const isInThread = wanted.task?.type !== 'digest' && (wanted.threadId || given?.isMuted)
    const thread = isInThread ? given : undefined
    const task = wanted.task ?? (thread && (await topicOf(db, thread, kindOf)))
    if (!task) return { text: words.usage }
    const times = nextTimes(timing, now(), TIMES_SHOWN)
    const goal = thread?.goal && isPursuable(thread.goal) ? thread.goal : undefined
    const added: NewSchedule = {
      id: randomUUID(),
      mode,
      channel,
      author,
      language,
      timing,
      task,
      threadId: thread?.id ?? null,
      goalId: goal?.id ?? null,
      nextAt: times[0] ?? now(),
      endsAt: null,
      digestedTo: await lastNotificationIn(db, channel),
    }
    const others = await listSchedules(db, channel)
    if (others.some((other) => isSame(other, added))) return { text: words.exists(nameOf(added)) }
    if (others.length >= MAX_SCHEDULES) return { text: words.full(MAX_SCHEDULES) }
    await insertSchedule(db, added)
    await recordChange(db, wanted, `schedule ${nameOf(added)}`, added.threadId)
    return confirmation(db, added, times)
  }
}

function isSame(one: NewSchedule, other: NewSchedule): boolean {
  const gist = ({ threadId, timing, task }: NewSchedule): unknown => [threadId, timing, task]
  return isDeepStrictEqual(gist(one), gist(other))
}

async function topicOf(db: Db, { id, goal }: Thread, kindOf: KindOf): Promise<Task | undefined> {
  const researched = (await listEndedRuns(db, id)).filter(
    ({ request }) => !kindOf(request).isAboutDraft,
  )
  const { request } = researched.findLast(({ outcome }) => outcome?.isHeadline) ?? {}
  const topic = goal && isPursuable(goal) ? goal.objective : !request?.eventId && request?.topic
  return topic ? { type: 'research', topic, depth: request?.depth ?? 'standard' } : undefined
}

async function confirmation(db: Db, added: NewSchedule, times: Date[]): Promise<Notice> {
  const { channel, language, timing, task, threadId, goalId } = added
  const words = messages[language].schedule
  const effect =
    task.type === 'digest' ? 'digest' : goalId ? 'goal' : threadId ? 'thread' : 'channel'
  const isIdle = effect === 'digest' && (await listWatches(db, { channel })).length === 0
  const lines = [
    words.made(nameOf(added)),
    words.next(times.map((time) => formatTime(time, timing.zone, language)).join(' · ')),
    words.effect[effect],
    ...(isIdle ? [messages[language].watch.none] : []),
  ]
  return {
    text: lines.join('\n'),
    buttons: [manageButton('run', added), manageButton('delete', added)],
  }
}
