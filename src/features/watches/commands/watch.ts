import { randomUUID } from 'node:crypto'
import { recordChange } from '../../../db/tables/changes.ts'
import { originKey, saveOrigin, updateOrigin } from '../../../db/tables/origins.ts'
import { listWatches, saveWatch } from '../../../db/tables/watches.ts'
import { detectLanguage } from '../../../i18n/detect.ts'
import { messages } from '../../../i18n/messages.ts'
import { parseWhatMatters } from '../../../providers/instruction.ts'
import type { Providers } from '../../../providers/registry.ts'
import { startsWithTarget, unwatchableIn } from '../../../providers/target.ts'
import type { Notice } from '../../../report/notice.ts'
import type { Asker, Command, Commit } from '../../../threads/commands/command.ts'
import { homeOf, redrawCard } from '../home.ts'
import { type CheckedPlan, planFor, type WatchNeeds } from './plan.ts'

const MAX_WATCHES = 25

export const watch: Command<WatchNeeds> = {
  keywords: { en: 'watch', id: 'pantau' },
  aliases: { en: ['subscribe'] },
  takes: (rest) => !rest || startsWithTarget(rest),
  argument: 'owner/repo',
  purpose:
    'posts its failed CI, bug reports, alerts and releases here. "watch owner/repo#42" has this ' +
    'thread follow one pull request or issue. "watch (URL) (what matters)" posts what is new in a ' +
    'feed or on a web page',

  async prepare(needs, given, text) {
    const claimed = needs.providers.targetIn(text)
    if (!claimed) {
      const words = messages[given.language].watch
      const named = unwatchableIn(text)
      return { text: named ? words.unwatchable[named.why](named.name) : words.usage }
    }
    const { provider, rest } = claimed
    const parse = provider.parseOptions ?? parseWhatMatters
    const wish = parse(rest, messages[given.language])
    if ('refusal' in wish) return { text: wish.refusal }
    const isIndonesian = wish.instruction && detectLanguage(wish.instruction) === 'id'
    const asker = { ...given, language: isIndonesian ? 'id' : given.language } as const
    const plan = await planFor(needs, asker, claimed, wish)
    if (typeof plan === 'string') return { text: plan }
    return provider.hasOneThread
      ? subscribeInThread(needs.providers, asker, plan)
      : subscribe(needs.providers, asker, plan)
  },
}

/** A channel has one watch of an origin, and a thread one of a number. Another replaces it. */
function subscribe(
  providers: Providers,
  { channel, author, language }: Asker,
  plan: CheckedPlan,
): Commit {
  const { wish, lines, credentials } = plan
  const words = messages[language].watch
  return async ({ db, thread }): Promise<Notice> => {
    if (wish.only && !thread) return { text: words.needsThread }
    const threadId = (wish.only && thread?.id) ?? null
    const origin = await saveOrigin(db, plan.origin)
    const watches = await listWatches(db, { channel })
    const old = watches.find(
      (one) =>
        one.originKey === origin.key &&
        one.threadId === threadId &&
        one.wish.only?.number === wish.only?.number,
    )
    if (!old && watches.length >= MAX_WATCHES) return { text: words.full(MAX_WATCHES) }
    const id = old?.id ?? randomUUID()
    await saveWatch(db, { id, channel, originKey: origin.key, threadId, wish, language, author })
    const command = `watch ${providers.commandOf(plan.origin, wish)}`
    await recordChange(db, { channel, author, originKey: origin.key }, command)
    const replaced = old ? [words.replaced(providers.commandOf(plan.origin, old.wish))] : []
    const verbatim = credentials ?? command
    const text = [...lines, ...replaced].join('\n')
    return { text, verbatim, ...(credentials ? { isSecret: true } : { originKeys: [origin.key] }) }
  }
}

/** A channel has one watch of an address. Another replaces it, and keeps what it has seen. */
function subscribeInThread(
  providers: Providers,
  { channel, author, language }: Asker,
  plan: CheckedPlan,
): Commit {
  const { wish, lines, cursor = null } = plan
  const { watch: words, feed } = messages[language]
  return async ({ db, thread, take }): Promise<Notice> => {
    const { realm, provider, details } = plan.origin
    const key = originKey(realm, provider, details.id)
    const watches = await listWatches(db, { channel })
    const old = watches.find((one) => one.originKey === key)
    if (!old && watches.length >= MAX_WATCHES) return { text: words.full(MAX_WATCHES) }
    await saveOrigin(db, old ? { realm, provider, details } : plan.origin)
    const start = { cursor, troubles: {}, heardAt: null, polledAt: cursor ? new Date() : null }
    if (!old) await updateOrigin(db, key, start)

    const asked = { channel, wish, language, author, threadId: old?.threadId ?? null }
    const threadId = thread?.id ?? (await homeOf({ db, take }, asked, details))
    await saveWatch(db, { ...asked, id: old?.id ?? randomUUID(), originKey: key, threadId })
    await recordChange(
      db,
      { channel, author, originKey: key },
      `watch ${providers.commandOf(plan.origin, wish)}`,
    )
    if (!old) return { text: lines.join('\n') }
    await redrawCard(take, asked, details, threadId === old.threadId ? '' : feed.card.moved)
    return {
      text: [...lines, words.replaced(providers.commandOf(plan.origin, old.wish))].join('\n'),
    }
  }
}
