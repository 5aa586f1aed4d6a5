import { randomUUID } from 'node:crypto'
import { saveOrigin } from '../../db/tables/origins.ts'
import { listWatches, saveWatch, type Watch } from '../../db/tables/watches.ts'
import type { Notice } from '../../evidence/notice.ts'
import { detectLanguage } from '../../i18n/detect.ts'
import { messages } from '../../i18n/messages.ts'
import type { Asker, Deed, Errand } from '../errand.ts'
import { type Plan, planFor } from './plan.ts'
import { targetIn } from './target.ts'
import { parseWish, wishText } from './wish.ts'

const MAX_WATCHES = 25

export const watch: Errand = {
  keywords: { en: 'watch', id: 'pantau' },
  aliases: { en: ['subscribe'] },
  takes: (rest) => !rest || targetIn(rest) !== undefined,
  argument: 'owner/repo',
  purpose:
    'posts its failed CI, bug reports, alerts and releases here. "watch owner/repo#42" has this ' +
    'thread follow one pull request or issue',

  async prepare(services, given, text) {
    const { target, rest = '' } = targetIn(text) ?? {}
    if (!target) return { text: messages[given.language].watch.usage }
    const wish = parseWish(rest, messages[given.language])
    if ('refusal' in wish) return { text: wish.refusal }
    const isIndonesian = wish.instruction && detectLanguage(wish.instruction) === 'id'
    const asker = { ...given, language: isIndonesian ? 'id' : given.language } as const
    const plan = await planFor(services, asker, target, wish)
    return typeof plan === 'string' ? { text: plan } : subscribe(asker, plan)
  },
}

/** A channel has one watch of an origin, and a thread one of a number. Another replaces it. */
function subscribe({ channel, author, language }: Asker, plan: Plan): Deed {
  const { wish, lines, credentials } = plan
  const words = messages[language].watch
  return async (db, thread): Promise<Notice> => {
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
    const { name } = origin.details
    const replaced = old ? [words.replaced(commandOf(old, name))] : []
    const verbatim = credentials ?? `watch ${commandOf({ wish }, name)}`
    return { text: [...lines, ...replaced].join('\n'), verbatim, isSecret: Boolean(credentials) }
  }
}

export function commandOf({ wish }: Pick<Watch, 'wish'>, name: string): string {
  return `${name}${wish.only ? `#${wish.only.number}` : ''} ${wishText(wish)}`.trim()
}
