import { recordChange } from '../../../db/tables/changes.ts'
import { deleteWatch } from '../../../db/tables/watches.ts'
import { messages } from '../../../i18n/messages.ts'
import type { Target } from '../../../providers/provider.ts'
import { startsWithTarget } from '../../../providers/target.ts'
import type { Command } from '../../../threads/commands/command.ts'
import { isId } from '../../../threads/commands/keywords.ts'
import { eraseEndedFeeds } from '../../../threads/erasure.ts'
import { listWatchesWithTargets, type WatchWithTarget } from '../followed.ts'
import { redrawCard } from '../home.ts'
import type { WatchNeeds } from './plan.ts'

const ALL = /^(?:all|semua)$/i

/** It goes by what is stored, under any name that it has had: the repository may be gone. */
export const unwatch: Command<Pick<WatchNeeds, 'providers'>> = {
  worksAnywhere: true,
  keywords: { en: 'unwatch', id: 'lepas' },
  aliases: {
    en: ['unsubscribe', 'stop watching'],
    id: ['berhenti pantau', 'berhenti memantau', 'stop pantau'],
  },
  takes: (rest, keyword) =>
    keyword === 'unwatch' || !rest || ALL.test(rest) || isId(rest) || startsWithTarget(rest),
  argument: 'owner/repo',
  purpose: 'ends a watch',

  async prepare({ providers }, { channel, author, language }, text) {
    const words = messages[language].watch
    if (!text) return { text: words.unwatchUsage }
    const { target, rest } = providers.targetIn(text) ?? {}
    if (rest) return { text: words.unwatchIsWhole }
    return async ({ db, thread, take }) => {
      const watches = (await listWatchesWithTargets(db, channel)).filter(
        ({ parentId }) => !parentId,
      )
      const named = target
        ? namedBy(target, watches)
        : watches.filter(({ id }) => ALL.test(text) || id === text)
      const ended = ALL.test(text) ? named : narrowest(named, thread?.id)
      for (const watch of ended) {
        await deleteWatch(db, watch.id)
        const { details } = watch.watchTarget
        await recordChange(
          db,
          { channel, author, targetKey: watch.targetKey },
          `unwatch ${details.name}`,
        )
        const status = messages[watch.language].feed.card.ended
        if (providers.of(watch.watchTarget).hasOneThread)
          await redrawCard(take, watch, details, status)
      }
      await eraseEndedFeeds(db, channel)
      const removed = ended.length > 0 ? words.removed(ended.length) : words.noSuchWatch
      const left = watches.filter((watch) => !ended.includes(watch))
      const wider = target && !target.number && coveringName(target, left)
      return { text: wider ? `${removed} ${messages[language].owner.stillCovers(wider)}` : removed }
    }
  },
}

/** It goes by the typed name alone, so it tells nothing of a private repository. */
function coveringName({ name }: Target, watches: WatchWithTarget[]): string | undefined {
  const wider = { name: name.replace(/\/.*/, '/*') }
  return watches.find((watch) => isNamed(watch, wider))?.watchTarget.details.name
}

/** The channel's own watch. Failing that, this thread's, and failing that, any thread's. */
function narrowest(named: WatchWithTarget[], id: string | undefined): WatchWithTarget[] {
  const tiers = [null, id].map((wanted) => named.filter(({ threadId }) => threadId === wanted))
  return tiers.find((tier) => tier.length > 0) ?? named
}

/** Addresses that differ only in a secret share a name, so a whole address is looked for first. */
function namedBy(target: Target, watches: WatchWithTarget[]): WatchWithTarget[] {
  const exact = watches.filter(
    ({ channel, watchTarget }) => watchTarget.details.id === target.idIn?.(channel),
  )
  return exact.length > 0 ? exact : watches.filter((watch) => isNamed(watch, target))
}

function isNamed(
  { watchTarget: { names }, watchOptions }: WatchWithTarget,
  target: Target,
): boolean {
  const number = target.number
  return (
    names.includes(target.name.toLowerCase()) && (!number || watchOptions.only?.number === number)
  )
}
