import { checking } from './en/checking.ts'
import { conversation } from './en/conversation.ts'
import { files } from './en/exports.ts'
import { feeds } from './en/feeds.ts'
import { goals } from './en/goals.ts'
import { operating } from './en/operating.ts'
import { reports } from './en/reports.ts'
import { schedules } from './en/schedules.ts'
import { timings } from './en/timings.ts'
import { verifying } from './en/verifying.ts'
import { watching } from './en/watching.ts'

export const en = {
  locale: 'en-GB',
  ...conversation,
  ...checking,
  ...feeds,
  ...operating,
  ...files,
  ...verifying,
  ...goals,
  ...reports,
  ...schedules,
  ...timings,
  ...watching,
}

export type Messages = typeof en
