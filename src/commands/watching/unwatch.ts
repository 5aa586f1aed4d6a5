import { z } from 'zod'
import { listOrigins, type Origin } from '../../db/tables/origins.ts'
import { deleteWatch, listWatches, type Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { Errand } from '../errand.ts'
import { targetIn } from './target.ts'

const ALL = /^(?:all|semua)$/i

/** It goes by what is stored, under any name that it has had: the repository may be gone. */
export const unwatch: Errand = {
  keywords: { en: 'unwatch', id: 'lepas' },
  aliases: {
    en: ['unsubscribe', 'stop watching'],
    id: ['berhenti pantau', 'berhenti memantau', 'stop pantau'],
  },
  takes: (rest, keyword) =>
    keyword === 'unwatch' || !rest || ALL.test(rest) || isId(rest) || Boolean(targetIn(rest)),
  argument: 'owner/repo',
  purpose: 'ends a watch',

  async prepare(_services, { channel, language }, text) {
    const words = messages[language].watch
    if (!text) return { text: words.unwatchUsage }
    if (targetIn(text)?.rest) return { text: words.unwatchIsWhole }
    return async (db, thread) => {
      const watches = await listWatches(db, { channel })
      const origins = await listOrigins(
        db,
        watches.map(({ originKey }) => originKey),
      )
      const named = watches.filter((watch) => isNamed(watch, origins, text))
      const ended = ALL.test(text) ? named : narrowest(named, thread?.id)
      for (const { id } of ended) await deleteWatch(db, id)
      return { text: ended.length > 0 ? words.removed(ended.length) : words.noSuchWatch }
    }
  },
}

/** The channel's own watch. Failing that, this thread's, and failing that, any thread's. */
function narrowest(named: Watch[], id: string | undefined): Watch[] {
  const tiers = [null, id].map((wanted) => named.filter(({ threadId }) => threadId === wanted))
  return tiers.find((tier) => tier.length > 0) ?? named
}

function isId(text: string): boolean {
  return z.uuid().safeParse(text).success
}

function isNamed({ id, originKey, wish }: Watch, origins: Origin[], text: string): boolean {
  const { target } = targetIn(text) ?? {}
  if (!target) return ALL.test(text) || id === text
  const names = origins.find(({ key }) => key === originKey)?.names ?? []
  const number = target.type === 'repository' ? target.number : undefined
  return names.includes(target.name.toLowerCase()) && (!number || wish.only?.number === number)
}
