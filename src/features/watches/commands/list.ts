import type { Db } from '../../../db/schema.ts'
import type { Messages } from '../../../i18n/en.ts'
import { messages } from '../../../i18n/messages.ts'
import { unique } from '../../../lib/text.ts'
import type { Providers } from '../../../providers/registry.ts'
import type { Button, Notice } from '../../../report/notice.ts'
import type { Bar } from '../../../report/privacy.ts'
import { joinTimed, type Timed, timed } from '../../../report/times.ts'
import type { Access } from '../../../threads/access.ts'
import type { Asker } from '../../../threads/commands/command.ts'
import { listWatchesWithTargets, type WatchWithTarget } from '../followed.ts'
import { unwatch } from './unwatch.ts'

type Listed = WatchWithTarget & { bar: Bar | undefined }

/** Of one watch and its members. */
const MAX_ERRORS = 3

/** Undefined for a channel that has none. */
export async function listOfWatches(
  { db, access, providers }: { db: Db; access: Access; providers: Providers },
  { channel, language }: Asker,
): Promise<Notice | undefined> {
  const words = messages[language]
  const stored = await listWatchesWithTargets(db, channel)
  if (stored.length === 0) return undefined
  const watchTargets = stored.map(({ watchTarget }) => watchTarget)
  const bars = await access.barsTo(watchTargets, channel)
  const all = stored.map((watch, n): Listed => ({ ...watch, bar: bars[n] }))
  const watches = all.filter(({ parentId }) => !parentId)
  const lines = watches.map((watch, n) => {
    const members = all.filter(({ parentId }) => parentId === watch.id)
    return joinTimed([`${n + 1}.`, entryOf(providers, watch, members, words)], ' ')
  })
  const buttons = watches.map(({ id }, n): Button => {
    const text = `${unwatch.keywords[language]} ${id}`
    return { label: words.button.remove(n + 1), action: { type: 'say', text } }
  })
  const targetKeys = watchTargets.filter((_, n) => !bars[n]).map(({ key }) => key)
  return { ...joinTimed([words.watch.listed, ...lines], '\n'), buttons, targetKeys }
}

/** One that the channel may not see is listed without its name. */
function entryOf(providers: Providers, watch: Listed, members: Listed[], words: Messages): Timed {
  if (watch.bar) return { text: `${words.watch.hidden} ${words.watch.barred[watch.bar]}` }
  const { watchTarget, watchOptions, createdAt } = watch
  const shown = members.filter(({ bar }) => !bar)
  const heardMs = Math.max(...[watch, ...shown].map((one) => Number(one.watchTarget.heardAt)))
  const polled = shown.filter(({ isPolled }) => isPolled)
  const errors = [watch, ...polled].flatMap((one) => errorOf(providers, one, words) ?? [])
  const parts = [
    providers.commandOf(watchTarget, watchOptions),
    watchOptions.only && words.watch.inThread,
    providers.of(watchTarget).hasMembers && words.owner.members(shown.length, polled.length),
    heardMs > createdAt.getTime()
      ? timed(new Date(heardMs), words.watch.heard)
      : words.watch.notHeard,
    watchTarget.polledAt && timed(watchTarget.polledAt, words.watch.polled),
    ...errors.slice(0, MAX_ERRORS),
    errors.length > MAX_ERRORS && words.caveat.andMore(errors.length - MAX_ERRORS),
    ...unique(members.flatMap(({ bar }) => (bar ? words.owner.paused[bar] : []))),
  ]
  return joinTimed(parts, ' · ')
}

function errorOf(providers: Providers, watch: Listed, words: Messages): string | undefined {
  const { providerErrors, details } = watch.watchTarget
  const topics = providers.of(watch.watchTarget).poller?.topicsOf?.(watch.watchOptions) ?? []
  const unread = topics.filter((topic) => providerErrors[topic])
  const providerError = providerErrors.all ?? (unread[0] && providerErrors[unread[0]])
  if (!providerError) return undefined
  const part = watch.parentId ? `${details.name} (${unread.join(', ')})` : unread.join(', ')
  const what = providerErrors.all ? details.name : part
  return words.watch.cannotRead(what, words.providerError[providerError])
}
