import { randomUUID } from 'node:crypto'
import type { Db } from '../../db/schema.ts'
import { recordChange } from '../../db/tables/changes.ts'
import {
  insertSchedule,
  listSchedules,
  type NewSchedule,
  type Schedule,
  updateSchedule,
} from '../../db/tables/schedules.ts'
import { TERMINAL_CHANNEL } from '../../db/tables/threads.ts'
import { messages } from '../../i18n/messages.ts'
import { DAY_MS } from '../../lib/durations.ts'
import { within } from '../../lib/waiting.ts'
import { isWatchable } from '../../report/correction.ts'
import { manageButton, type Notice } from '../../report/notice.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import type { Source } from '../../report/source.ts'
import { hasOwnTopic, type TraitsOf } from '../../research/kind-traits.ts'
import type { BudgetConfig } from '../../research/spend/run-budget.ts'
import { type Command, LOOKUP_MS } from '../../threads/commands/command.ts'
import { isId } from '../../threads/commands/keywords.ts'
import type { Withholding } from '../../threads/withholding.ts'
import { formatTime } from '../schedules/describe.ts'
import { MAX_SCHEDULES } from '../schedules/every.ts'
import { scheduleEntry } from '../schedules/manage.ts'
import type { ScheduleNeeds } from '../schedules/preflight.ts'
import { nameOf } from '../schedules/wording.ts'
import { REPLAY_HOURS } from './check-sources.ts'
import { DEFAULT_DAYS, daysIn, MAX_DAYS, namesPeriod } from './period.ts'
import { findReport, firstRunOf, topicRunOf } from './reports.ts'
import { namesOf } from './wording.ts'

export interface KeepNeeds extends ScheduleNeeds {
  kindOf: TraitsOf
  withholding: Withholding
  budgetConfig: BudgetConfig
  minScheduleMinutes: number
}

/** Those that divide a day, so that a cron expression spaces them evenly. */
const HOURS = [1, 2, 3, 4, 6, 8, 12]

/** A button names its report by its run's id. People mean the thread's current one. */
export const keep: Command<KeepNeeds> = {
  keywords: { en: messages.en.corrections.keep.keyword, id: messages.id.corrections.keep.keyword },
  aliases: {
    en: ['keep it current', 'keep this current', 'keep this report current'],
    id: ['jaga agar tetap terkini', 'jaga laporan ini tetap terkini', 'tetap terkini'],
  },
  takes: (rest) => !rest || isId(rest) || namesPeriod(rest),
  needsThread: true,
  argument: 'for (number) days',
  purpose:
    'watches the sources of this thread’s report, and posts a correction if one is revised. Leave the period out if none was given',

  async prepare(needs, { channel, author, language, threadId }, rest) {
    const words = messages[language].corrections
    const period = isId(rest) ? '' : rest
    const days = period ? daysIn(period) : DEFAULT_DAYS
    if (!days || days > MAX_DAYS) return { text: words.badPeriod(MAX_DAYS) }
    const found = threadId && (await findReport(needs, threadId, isId(rest) ? rest : undefined))
    if (!found) return { text: words.noReport }
    const { run, runs } = found
    const { sources } = run.outcome.report
    if (!sources.some(isWatchable)) return { text: words.nothingToWatch }
    const [refusal, zone] = await Promise.all([
      needs.withholding.refusal(threadId, language),
      zoneOf(needs, author),
    ])
    if (refusal) return { text: refusal }

    const { request } = topicRunOf(run, runs, needs.kindOf)
    // A list shows it whatever the channel may see by then, so it is never a model's wording.
    const topic = hasOwnTopic(request, needs.kindOf) ? request.topic : words.aReport
    const now = needs.now()
    const hours = HOURS.find((one) => one * 60 >= needs.minScheduleMinutes) ?? 24
    return async ({ db, thread }) => {
      const added: NewSchedule = {
        id: randomUUID(),
        mode: needs.mode,
        channel,
        threadId,
        author,
        language,
        timing: { cron: `${now.getUTCMinutes()} */${hours} * * *`, zone },
        task: { type: 'check', topic, runId: firstRunOf(run), root: thread?.root ?? '' },
        nextAt: now,
        endsAt: new Date(now.getTime() + days * DAY_MS),
        goalId: null,
        digestedTo: '0',
      }
      const others = await listSchedules(db, channel)
      const same = others.find(
        ({ task }) => task.type === 'check' && task.runId === firstRunOf(run),
      )
      if (same) return askedAgain(db, same, added, period !== '')
      if (others.length >= MAX_SCHEDULES)
        return { text: messages[language].schedule.full(MAX_SCHEDULES) }
      await insertSchedule(db, added)
      await recordChange(db, added, `schedule ${nameOf(added)}`, threadId)
      return confirmation(added, sources, hours)
    }
  },
}

/** It only says how times are shown, so it is no reason to refuse. */
async function zoneOf({ channels, budgetConfig }: KeepNeeds, author: string): Promise<string> {
  const asking = within(LOOKUP_MS, new AbortController().signal, () => channels.personOf(author))
  return (await asking.catch(() => undefined))?.zone ?? budgetConfig.budgets.zone
}

async function askedAgain(
  db: Db,
  schedule: Schedule,
  asked: NewSchedule,
  hasPeriod: boolean,
): Promise<Notice> {
  const words = messages[asked.language].corrections
  const kept = hasPeriod ? { ...schedule, endsAt: asked.endsAt } : schedule
  if (hasPeriod) {
    await updateSchedule(db, kept.id, { endsAt: kept.endsAt })
    await recordChange(db, asked, `schedule ${nameOf(kept)}`, kept.threadId)
  }
  const { text, buttons } = scheduleEntry(kept)
  return { text: (hasPeriod ? words.newEnd : words.already)(text), buttons }
}

function confirmation(added: NewSchedule, sources: Source[], hours: number): Notice {
  const { channel, language, timing, endsAt } = added
  const words = messages[language].corrections
  const watched = sources.filter(isWatchable)
  const line = (some: Source[], say: (names: string) => string): string[] =>
    some.length > 0 ? [`• ${say(namesOf(some, language))}`] : []
  const outside = watched.filter((one) => !isFromLibrary(one))
  const lines = [
    words.keeping(formatTime(endsAt ?? added.nextAt, timing.zone, language)),
    ...line(watched.filter(isFromLibrary), words.watchedEvery(hours)),
    ...line(outside, words.watchedEvery(Math.ceil(REPLAY_HOURS / hours) * hours)),
    ...line(
      sources.filter((one) => !isWatchable(one)),
      words.notWatched,
    ),
    words.effect,
    ...(channel === TERMINAL_CHANNEL ? [words.onlyWhileOpen] : []),
  ]
  return {
    text: lines.join('\n'),
    buttons: [manageButton('run', added), manageButton('delete', added)],
    isFromTargets: true,
  }
}
