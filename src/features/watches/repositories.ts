import type { Db } from '../../db/schema.ts'
import { findKeptEvent } from '../../db/tables/events.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { type Document, UnreadableError, withSources } from '../../documents/document.ts'
import { showLifeDuring } from '../../lib/liveness.ts'
import { Unavailable } from '../../providers/provider.ts'
import type { Providers } from '../../providers/registry.ts'
import type { ProviderError } from '../../report/event.ts'
import type { Source, Unreadable } from '../../report/source.ts'
import type { Repository } from '../../research/look-ups.ts'
import type { Reader } from '../../research/watched.ts'
import type { Followed } from './followed.ts'

/** For one attempt at a run. A provider bounds the requests of each. */
const MAX_LOOK_UPS = 30

const CAUSES: Partial<Record<ProviderError, Unreadable>> = {
  'not-found': 'not-found',
  expired: 'expired',
  forbidden: 'no-permission',
  'bad-key': 'bad-key',
  'rate-limited': 'rate-limited',
}

/** An attempt loads its thread once, so that object stands for the attempt. */
const lookUpsMade = new WeakMap<Thread, number>()

/** Those of the watch targets in which things can be looked up. */
export async function repositoriesAmong(
  { db, providers }: { db: Db; providers: Providers },
  all: Followed[],
  { thread, language, signal }: Reader,
): Promise<Repository[]> {
  const stored = thread.eventId ? await findKeptEvent(db, thread.eventId) : undefined

  async function counted<Result>(lookUp: () => Promise<Result>): Promise<Result> {
    const made = lookUpsMade.get(thread) ?? 0
    if (made >= MAX_LOOK_UPS) throw new UnreadableError('too-many-look-ups')
    lookUpsMade.set(thread, made + 1)
    return showLifeDuring(lookUp()).catch((error: unknown) => {
      if (!(error instanceof Unavailable)) throw error
      throw new UnreadableError(CAUSES[error.providerError] ?? 'service-down')
    })
  }

  return all.flatMap(({ watchTarget, watches: [watch] }): Repository | [] => {
    const { lookUps } = providers.of(watchTarget)
    if (!lookUps || !watch) return []
    const event = stored?.targetKey === watchTarget.key ? stored.event : undefined
    const context = { watch, watchTarget, event, language, signal }
    const read = async (fetch: () => Promise<Document>): Promise<Document> =>
      withSources(await counted(fetch), fromRepository)
    return {
      name: watchTarget.details.name,
      service: lookUps.service,
      isOfThread: event !== undefined,
      fetch: (item) => read(() => lookUps.fetch(item, context)),
      async search(search) {
        const excerpts = await counted(() => lookUps.search(search, context))
        return excerpts.map((one) => ({ ...one, source: fromRepository(one.source) }))
      },
      readLink(url) {
        const fetch = lookUps.readerOf(url, context)
        return fetch && read(fetch)
      },
    }
  })
}

export function fromRepository(source: Source): Source {
  return { ...source, via: 'watch', isFromRepository: true }
}
