import { randomUUID } from 'node:crypto'
import { recordChange } from '../../../db/tables/changes.ts'
import { saveTarget, targetKey, updateTarget } from '../../../db/tables/watch-targets.ts'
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
    const watchOptions = parse(rest, messages[given.language])
    if ('refusal' in watchOptions) return { text: watchOptions.refusal }
    const isIndonesian =
      watchOptions.instruction && detectLanguage(watchOptions.instruction) === 'id'
    const asker = { ...given, language: isIndonesian ? 'id' : given.language } as const
    const plan = await planFor(needs, asker, claimed, watchOptions)
    if (typeof plan === 'string') return { text: plan }
    return provider.hasOneThread
      ? subscribeInThread(needs.providers, asker, plan)
      : subscribe(needs.providers, asker, plan)
  },
}

/** A channel has one watch of a watch target, and a thread one of a number. Another replaces it. */
function subscribe(
  providers: Providers,
  { channel, author, language }: Asker,
  plan: CheckedPlan,
): Commit {
  const { watchOptions, lines, credentials } = plan
  const words = messages[language].watch
  return async ({ db, thread }): Promise<Notice> => {
    if (watchOptions.only && !thread) return { text: words.needsThread }
    const threadId = (watchOptions.only && thread?.id) ?? null
    const watchTarget = await saveTarget(db, plan.watchTarget)
    const all = await listWatches(db, { channel })
    const watches = all.filter(({ parentId }) => !parentId)
    const old = all.find(
      (one) =>
        one.targetKey === watchTarget.key &&
        one.threadId === threadId &&
        one.watchOptions.only?.number === watchOptions.only?.number,
    )
    const isNew = !old || old.parentId !== null
    if (isNew && watches.length >= MAX_WATCHES) return { text: words.full(MAX_WATCHES) }
    const id = old?.id ?? randomUUID()
    await saveWatch(db, {
      id,
      channel,
      targetKey: watchTarget.key,
      threadId,
      watchOptions,
      language,
      author,
    })
    const command = `watch ${providers.commandOf(plan.watchTarget, watchOptions)}`
    await recordChange(db, { channel, author, targetKey: watchTarget.key }, command)
    const replaced = isNew
      ? []
      : [words.replaced(providers.commandOf(plan.watchTarget, old.watchOptions))]
    const verbatim = credentials ?? command
    const text = [...lines, ...replaced].join('\n')
    return {
      text,
      verbatim,
      ...(credentials ? { isSecret: true } : { targetKeys: [watchTarget.key] }),
    }
  }
}

/** A channel has one watch of an address. Another replaces it, and keeps what it has seen. */
function subscribeInThread(
  providers: Providers,
  { channel, author, language }: Asker,
  plan: CheckedPlan,
): Commit {
  const { watchOptions, lines, cursor = null } = plan
  const { watch: words, feed } = messages[language]
  return async ({ db, thread, take }): Promise<Notice> => {
    const { mode, provider, details } = plan.watchTarget
    const key = targetKey(mode, provider, details.id)
    const watches = (await listWatches(db, { channel })).filter(({ parentId }) => !parentId)
    const old = watches.find((one) => one.targetKey === key)
    if (!old && watches.length >= MAX_WATCHES) return { text: words.full(MAX_WATCHES) }
    await saveTarget(db, old ? { mode, provider, details } : plan.watchTarget)
    const start = {
      cursor,
      providerErrors: {},
      heardAt: null,
      polledAt: cursor ? new Date() : null,
    }
    if (!old) await updateTarget(db, key, start)

    const asked = { channel, watchOptions, language, author, threadId: old?.threadId ?? null }
    const threadId = thread?.id ?? (await homeOf({ db, take }, asked, details))
    await saveWatch(db, { ...asked, id: old?.id ?? randomUUID(), targetKey: key, threadId })
    await recordChange(
      db,
      { channel, author, targetKey: key },
      `watch ${providers.commandOf(plan.watchTarget, watchOptions)}`,
    )
    if (!old) return { text: lines.join('\n') }
    await redrawCard(take, asked, details, threadId === old.threadId ? '' : feed.card.moved)
    return {
      text: [
        ...lines,
        words.replaced(providers.commandOf(plan.watchTarget, old.watchOptions)),
      ].join('\n'),
    }
  }
}
