import type { Db } from '../../../db/schema.ts'
import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import type { Providers } from '../../../providers/registry.ts'
import type { Button, Notice } from '../../../report/notice.ts'
import type { Bar } from '../../../report/privacy.ts'
import { joinTimed, type Timed, timed } from '../../../report/times.ts'
import type { Access } from '../../../threads/access.ts'
import type { Asker } from '../../../threads/commands/command.ts'
import { listWatchesWithTargets, type WatchWithTarget } from '../followed.ts'
import { unwatch } from './unwatch.ts'

/** Undefined for a channel that has none. */
export async function listOfWatches(
  { db, access, providers }: { db: Db; access: Access; providers: Providers },
  { channel, language }: Asker,
): Promise<Notice | undefined> {
  const words = messages[language]
  const watches = await listWatchesWithTargets(db, channel)
  if (watches.length === 0) return undefined
  const watchTargets = watches.map(({ watchTarget }) => watchTarget)
  const bars = await access.barsTo(watchTargets, channel)
  const lines = watches.map((watch, n) =>
    joinTimed([`${n + 1}.`, entryOf(providers, watch, bars[n], words)], ' '),
  )
  const buttons = watches.map(({ id }, n): Button => {
    const text = `${unwatch.keywords[language]} ${id}`
    return { label: words.button.remove(n + 1), action: { type: 'say', text } }
  })
  const targetKeys = watchTargets.filter((_, n) => !bars[n]).map(({ key }) => key)
  return { ...joinTimed([words.watch.listed, ...lines], '\n'), buttons, targetKeys }
}

/** One that the channel may not see is listed without its name. */
function entryOf(
  providers: Providers,
  watch: WatchWithTarget,
  bar: Bar | undefined,
  words: Messages,
): Timed {
  if (bar) return { text: `${words.watch.hidden} ${words.watch.barred[bar]}` }
  const { heardAt, polledAt, providerErrors, details } = watch.watchTarget
  const isHeard = heardAt && heardAt > watch.createdAt
  const topics = providers.of(watch.watchTarget).poller?.topicsOf?.(watch.watchOptions) ?? []
  const unread = topics.filter((topic) => providerErrors[topic])
  const providerError = providerErrors.all ?? (unread[0] && providerErrors[unread[0]])
  const parts = [
    providers.commandOf(watch.watchTarget, watch.watchOptions),
    watch.watchOptions.only && words.watch.inThread,
    isHeard ? timed(heardAt, words.watch.heard) : words.watch.notHeard,
    polledAt && timed(polledAt, words.watch.polled),
    providerError &&
      words.watch.cannotRead(
        providerErrors.all ? details.name : unread.join(', '),
        words.providerError[providerError],
      ),
  ]
  return joinTimed(parts, ' · ')
}
