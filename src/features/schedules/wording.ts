import type { NewSchedule, Pause } from '../../db/tables/schedules.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { EventCard } from '../../report/event-card.ts'
import { manageButton, type Notice } from '../../report/notice.ts'
import { describeTiming } from './describe.ts'

const MAX_TOPIC_CHARACTERS = 200

function subjectOf({ task, language }: NewSchedule): string {
  return task.type === 'digest'
    ? messages[language].schedule.digest
    : clip(task.topic, MAX_TOPIC_CHARACTERS)
}

/** Such as: “scooter prices”, every Monday at 09:00 WIB. */
export function nameOf(schedule: NewSchedule): string {
  return `“${subjectOf(schedule)}”, ${describeTiming(schedule.timing, schedule.language)}`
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
