import type { Messages } from './en.ts'
import { agentView } from './id/agent-view.ts'
import { alerts } from './id/alerts.ts'
import { channelHistory } from './id/channel-history.ts'
import { checking } from './id/checking.ts'
import { commits } from './id/commits.ts'
import { comparing } from './id/comparing.ts'
import { conversation } from './id/conversation.ts'
import { corrections } from './id/corrections.ts'
import { documents } from './id/documents.ts'
import { exporting } from './id/exporting.ts'
import { feeds } from './id/feeds.ts'
import { figures } from './id/figures.ts'
import { goals } from './id/goals.ts'
import { investigation } from './id/investigation.ts'
import { lookUps } from './id/look-ups.ts'
import { operating } from './id/operating.ts'
import { people } from './id/people.ts'
import { queries } from './id/queries.ts'
import { replay } from './id/replay.ts'
import { reports } from './id/reports.ts'
import { schedules } from './id/schedules.ts'
import { slides } from './id/slides.ts'
import { timings } from './id/timings.ts'
import { watching } from './id/watching.ts'
import { workbook } from './id/workbook.ts'

export const id: Messages = {
  locale: 'id-ID',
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
