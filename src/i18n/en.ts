import { conversation } from './en/conversation.ts'
import { feeds } from './en/feeds.ts'
import { goals } from './en/goals.ts'
import { reports } from './en/reports.ts'
import { schedules } from './en/schedules.ts'
import { timings } from './en/timings.ts'
import { watching } from './en/watching.ts'

export const en = {
  locale: 'en-GB',
  ...conversation,
  ...feeds,
  ...goals,
  ...reports,
  ...schedules,
  ...timings,
  ...watching,
}

export type Messages = typeof en
