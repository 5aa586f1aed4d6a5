import type { Db } from '../../../db/schema.ts'
import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import { timeOf } from '../../../lib/text.ts'
import type { Providers } from '../../../providers/registry.ts'
import type { Button, Notice } from '../../../report/notice.ts'
import type { Bar } from '../../../report/privacy.ts'
import type { Access } from '../../../threads/access.ts'
import type { Asker } from '../../../threads/commands/command.ts'
import { listWatchesWithOrigins, type WatchWithOrigin } from '../followed.ts'
import { unwatch } from './unwatch.ts'

/** Undefined for a channel that has none. */
export async function listOfWatches(
  { db, access, providers }: { db: Db; access: Access; providers: Providers },
  { channel, language }: Asker,
): Promise<Notice | undefined> {
  const words = messages[language]
  const watches = await listWatchesWithOrigins(db, channel)
  if (watches.length === 0) return undefined
  const origins = watches.map(({ origin }) => origin)
  const bars = await access.barsTo(origins, channel)
  const lines = watches.map((watch, n) => `${n + 1}. ${entryOf(providers, watch, bars[n], words)}`)
  const buttons = watches.map(({ id }, n): Button => {
    const text = `${unwatch.keywords[language]} ${id}`
    return { label: words.button.remove(n + 1), action: { type: 'say', text } }
  })
  const originKeys = origins.filter((_, n) => !bars[n]).map(({ key }) => key)
  return { text: [words.watch.listed, ...lines].join('\n'), buttons, originKeys }
}

/** One that the channel may not see is listed without its name. */
function entryOf(
  providers: Providers,
  watch: WatchWithOrigin,
  bar: Bar | undefined,
  words: Messages,
): string {
  if (bar) return `${words.watch.hidden} ${words.watch.barred[bar]}`
  const { heardAt, polledAt, troubles, details } = watch.origin
  const isHeard = heardAt && heardAt > watch.createdAt
  const topics = providers.of(watch.origin).poller?.topicsOf?.(watch.wish) ?? []
  const unread = topics.filter((topic) => troubles[topic])
  const trouble = troubles.all ?? (unread[0] && troubles[unread[0]])
  return [
    providers.commandOf(watch.origin, watch.wish),
    watch.wish.only && words.watch.inThread,
    isHeard ? words.watch.heard(timeOf(heardAt)) : words.watch.notHeard,
    polledAt && words.watch.polled(timeOf(polledAt)),
    trouble &&
      words.watch.cannotRead(
        troubles.all ? details.name : unread.join(', '),
        words.trouble[trouble],
      ),
  ]
    .filter(Boolean)
    .join(' · ')
}
