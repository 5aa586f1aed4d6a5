import type { Db } from '../../db/schema.ts'
import { listSchedules } from '../../db/tables/schedules.ts'
import { listGoalThreads } from '../../db/tables/threads.ts'
import { messages } from '../../i18n/messages.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Entry } from '../../report/notice.ts'
import type { TraitsOf } from '../../research/kind-traits.ts'
import type { Access } from '../../threads/access.ts'
import type { Command } from '../../threads/commands/command.ts'
import { recentReports } from '../../threads/commands/earlier.ts'
import type { Withholding } from '../../threads/withholding.ts'
import { goalEntry } from '../goals/manage.ts'
import { scheduleEntry } from '../schedules/manage.ts'
import { listOfWatches } from '../watches/commands/list.ts'

export interface ListNeeds {
  db: Db
  access: Access
  providers: Providers
  withholding: Withholding
  kindOf: TraitsOf
}

const MAX_GOALS = 10

export const list: Command<ListNeeds> = {
  keywords: { en: 'list', id: 'daftar' },
  aliases: {
    en: ['list watches', 'watch list', 'list schedules', 'list goals', 'list reports'],
    id: ['daftar pantauan', 'daftar jadwal', 'daftar tujuan', 'daftar laporan'],
  },
  takes: (rest) => !rest,
  purpose: 'shows this channel’s watches, schedules, goals and recent reports',

  async prepare(needs, asker) {
    const { manage: words, watch, sharing } = messages[asker.language]
    const schedules = await listSchedules(needs.db, asker.channel)
    const goals = (await listGoalThreads(needs.db, asker.channel)).flatMap(({ goal }) => goal ?? [])
    const older = goals.length - MAX_GOALS
    const reports = await recentReports(needs.db, asker.channel, asker.language, needs.kindOf)
    const entries = [
      ...headed(words.schedules, schedules.map(scheduleEntry)),
      ...headed(words.goals, goals.slice(0, MAX_GOALS).map(goalEntry)),
      ...(older > 0 ? [{ text: words.andOlder(older), buttons: [] }] : []),
      ...headed(
        sharing.recent,
        await needs.withholding.entries(asker.channel, reports, asker.language),
      ),
    ]
    const first = (await listOfWatches(needs, asker)) ?? entries.shift()
    return first ? { ...first, entries } : { text: `${watch.none} ${words.none}` }
  },
}

function headed(text: string, entries: Entry[]): Entry[] {
  return entries.length > 0 ? [{ text, buttons: [] }, ...entries] : []
}
