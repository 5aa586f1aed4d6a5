import type { NewSchedule, Pause, Schedule } from '../../db/tables/schedules.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { EventCard } from '../../report/event-card.ts'
import { manageButton, type Notice } from '../../report/notice.ts'
import { describeTiming, formatTime } from './describe.ts'

const MAX_TOPIC_CHARACTERS = 200

function subjectOf({ task, language }: NewSchedule): string {
  return task.type === 'digest'
    ? messages[language].schedule.digest
    : clip(task.topic, MAX_TOPIC_CHARACTERS)
}

/** Such as: “scooter prices”, every Monday at 09:00 WIB. */
export function nameOf(schedule: NewSchedule): string {
  const { timing, language, endsAt } = schedule
  const when = endsAt
    ? messages[language].corrections.keptUntil(formatTime(endsAt, timing.zone, language))
    : describeTiming(timing, language)
  return `“${subjectOf(schedule)}”, ${when}`
}

/** It names no source, since a list is shown whatever its channel may see. */
export function uncheckedOf({ lastCheck, timing, language }: Schedule): string | undefined {
  const times = lastCheck?.unchecked.map(({ since }) => since).sort() ?? []
  const since = times[0] && formatTime(new Date(times[0]), timing.zone, language)
  return since && messages[language].corrections.unchecked(times.length, since)
}

export function headingOf(schedule: NewSchedule): Pick<EventCard, 'heading' | 'lines'> {
  const when = describeTiming(schedule.timing, schedule.language)
  return { heading: { text: subjectOf(schedule) }, lines: [{ text: when }] }
}

export function pauseNotice(schedule: NewSchedule, why: Pause): Notice {
  const words = messages[schedule.language].schedule
  return {
    text: `${nameOf(schedule)}\n${words.paused[why]}`,
    buttons: [manageButton('resume', schedule), manageButton('delete', schedule)],
  }
}
