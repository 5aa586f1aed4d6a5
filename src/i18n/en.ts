import { agentView } from './en/agent-view.ts'
import { alerts } from './en/alerts.ts'
import { channelHistory } from './en/channel-history.ts'
import { checking } from './en/checking.ts'
import { commits } from './en/commits.ts'
import { comparing } from './en/comparing.ts'
import { conversation } from './en/conversation.ts'
import { corrections } from './en/corrections.ts'
import { documents } from './en/documents.ts'
import { exporting } from './en/exporting.ts'
import { feeds } from './en/feeds.ts'
import { figures } from './en/figures.ts'
import { goals } from './en/goals.ts'
import { investigation } from './en/investigation.ts'
import { lookUps } from './en/look-ups.ts'
import { operating } from './en/operating.ts'
import { people } from './en/people.ts'
import { queries } from './en/queries.ts'
import { replay } from './en/replay.ts'
import { reports } from './en/reports.ts'
import { schedules } from './en/schedules.ts'
import { slides } from './en/slides.ts'
import { timings } from './en/timings.ts'
import { watching } from './en/watching.ts'
import { workbook } from './en/workbook.ts'

export const en = {
  locale: 'en-GB',
  ...conversation,
  ...channelHistory,
  ...checking,
  ...comparing,
  ...documents,
  ...feeds,
  ...operating,
  ...exporting,
  ...figures,
  ...goals,
  ...queries,
  ...reports,
  ...schedules,
  ...timings,
  ...watching,
  ...people,
  ...commits,
  ...lookUps,
  ...investigation,
  ...alerts,
  ...slides,
  ...workbook,
  ...agentView,
  ...corrections,
  ...replay,
}

export type Messages = typeof en
