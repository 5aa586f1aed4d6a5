import type { Db } from '../../db/schema.ts'
import { lastNotificationIn, listNoted, tallyNoted } from '../../db/tables/notifications.ts'
import { type Schedule, updateSchedule } from '../../db/tables/schedules.ts'
import { addPrivateSources } from '../../db/tables/threads.ts'
import { listWatches } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Phrase } from '../../report/event-card.ts'
import type { ThreadTransaction } from '../../threads/transaction.ts'
import type { Followed } from '../watches/followed.ts'
import type { Preflight } from './preflight.ts'

/** Shared among the channel's watch targets. Every event is counted all the same. */
const MAX_LISTED = 12
const MAX_LINE_CHARACTERS = 120

interface Part {
  targetKey: string
  total: number
  lines: Phrase[]
}

/** What posts the events that got no card since the last digest. Undefined if there are none. */
export async function digestOf(
  db: Db,
  schedule: Schedule,
  { followed, providers }: Preflight,
): Promise<((tx: ThreadTransaction) => Promise<void>) | undefined> {
  const all: Part[] = []
  for (const one of followed) {
    all.push(await partOf(db, providers, schedule, one, Math.ceil(MAX_LISTED / followed.length)))
  }
  const parts = all.filter(({ total }) => total > 0)
  const isAnyWithheld = await hasWithheld(db, schedule, followed)
  if (parts.length === 0 && !isAnyWithheld) return undefined
  const words = messages[schedule.language]
  const total = parts.reduce((sum, part) => sum + part.total, 0)
  return async ({ thread, show }) => {
    await addPrivateSources(db, thread.id, { targetKeys: parts.map(({ targetKey }) => targetKey) })
    const heading = { text: words.schedule.digestOf(total) }
    const remarks = isAnyWithheld ? [{ text: words.watch.paused }] : []
    await show({
      mark: 'news',
      heading,
      lines: [...parts.flatMap(({ lines }) => lines), ...remarks],
    })
    const digestedTo = await lastNotificationIn(db, schedule.channel)
    await updateSchedule(db, schedule.id, { digestedTo })
  }
}

/** Whether there are events of a watch target that the channel watches and may not see. */
async function hasWithheld(
  db: Db,
  { channel, digestedTo }: Schedule,
  followed: Followed[],
): Promise<boolean> {
  for (const { targetKey } of await listWatches(db, { channel })) {
    if (followed.some(({ watchTarget }) => watchTarget.key === targetKey)) continue
    if ((await tallyNoted(db, { channel, targetKey, minorAfter: digestedTo })).length > 0)
      return true
  }
  return false
}

async function partOf(
  db: Db,
  providers: Providers,
  { language, digestedTo }: Schedule,
  { channel, watchTarget }: Followed,
  limit: number,
): Promise<Part> {
  const selection = { channel, targetKey: watchTarget.key, minorAfter: digestedTo }
  const tally = await tallyNoted(db, selection)
  const listed = (await listNoted(db, selection, limit)).map(({ event }) => ({
    text: `• ${clip(providers.describe(event, watchTarget, language).headline, MAX_LINE_CHARACTERS)}`,
    url: event.url,
  }))
  return {
    targetKey: watchTarget.key,
    total: tally.reduce((sum, { count }) => sum + count, 0),
    lines: [
      {
        text: [watchTarget.details.name, ...providers.countsOf(tally, watchTarget, language)].join(
          ' · ',
        ),
      },
      ...listed,
    ],
  }
}
