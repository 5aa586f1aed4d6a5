import { z } from 'zod'
import { listOrigins, type Origin } from '../../db/tables/origins.ts'
import { deleteWatch, listWatches, lockChannel, type Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { Errand } from '../errand.ts'
import { targetIn } from './target.ts'

const ALL = /^(?:all|semua)$/i

/** It goes by what is stored, under any name that it has had: the repository may be gone. */
export const unwatch: Errand = {
  keywords: { en: 'unwatch', id: 'lepas' },
  takes: (rest) => !rest || ALL.test(rest) || isId(rest) || targetIn(rest) !== undefined,
  argument: 'owner/repo',
  purpose: 'ends a watch',

  async prepare(_services, { channel, language }, text) {
    const words = messages[language].watch
    if (!text) return { text: words.unwatchUsage }
    if (targetIn(text)?.rest) return { text: words.unwatchIsWhole }
    return async (db, thread) => {
      await lockChannel(db, channel)
      const watches = await listWatches(db, { channel })
      const origins = await listOrigins(
        db,
        watches.map(({ originKey }) => originKey),
      )
      const named = watches.filter((watch) => isNamed(watch, origins, text))
      // Several threads can follow one pull request. In one of them, only its own is meant.
      const own = named.filter(({ threadId }) => threadId === thread?.id && !ALL.test(text))
      const ended = own.length > 0 ? own : named
      for (const { id } of ended) await deleteWatch(db, id)
      return { text: ended.length > 0 ? words.removed(ended.length) : words.noSuchWatch }
    }
  },
}

function isId(text: string): boolean {
  return z.uuid().safeParse(text).success
}

function isNamed({ id, originKey, wish }: Watch, origins: Origin[], text: string): boolean {
  const { target } = targetIn(text) ?? {}
  if (!target) return ALL.test(text) || id === text
  const names = origins.find(({ key }) => key === originKey)?.names ?? []
  const number = target.type === 'repository' ? target.number : undefined
  return names.includes(target.name.toLowerCase()) && wish.only?.number === number
}
