import type { Db } from '../../db/schema.ts'
import { findKeptEvent } from '../../db/tables/events.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { saveTarget, type WatchTarget } from '../../db/tables/watch-targets.ts'
import { type Document, UnreadableError, withSources } from '../../documents/document.ts'
import { showLifeDuring } from '../../lib/liveness.ts'
import type { LookUps } from '../../providers/look-ups.ts'
import { candidatesOf, savePrivate } from '../../providers/members.ts'
import { Unavailable } from '../../providers/provider.ts'
import type { Providers } from '../../providers/registry.ts'
import type { ProviderError } from '../../report/event.ts'
import type { Source, Unreadable } from '../../report/source.ts'
import type { Repository } from '../../research/look-ups.ts'
import type { Reader } from '../../research/watched.ts'
import type { Access } from '../../threads/access.ts'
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

interface Parts {
  db: Db
  access: Access
  providers: Providers
}

interface Attempt {
  lookUps: number
  /** The keys of the watch targets that were found to be what is stored of them. */
  confirmed: Set<string>
}

/** An attempt loads its thread once, so that object stands for the attempt. */
const attempts = new WeakMap<Thread, Attempt>()

function attemptAt(thread: Thread): Attempt {
  const attempt = attempts.get(thread) ?? { lookUps: 0, confirmed: new Set() }
  attempts.set(thread, attempt)
  return attempt
}

/** Throws `UnreadableError`. */
async function counted<Result>(thread: Thread, lookUp: () => Promise<Result>): Promise<Result> {
  const attempt = attemptAt(thread)
  if (attempt.lookUps >= MAX_LOOK_UPS) throw new UnreadableError('too-many-look-ups')
  attempt.lookUps += 1
  return showLifeDuring(lookUp()).catch((error: unknown) => {
    if (!(error instanceof Unavailable)) throw error
    throw new UnreadableError(CAUSES[error.providerError] ?? 'service-down')
  })
}

/** A repository is read by name. Since it was last heard, it may have turned private, or another taken the name. */
async function confirm(
  { db, access }: Parts,
  lookUps: LookUps,
  watchTarget: WatchTarget,
  { thread, signal }: Reader,
): Promise<void> {
  const { confirmed } = attemptAt(thread)
  if (confirmed.has(watchTarget.key)) return
  const { id, isPrivate } = await lookUps.current(watchTarget.details, signal)
  if (id !== watchTarget.details.id) throw new UnreadableError('not-found')
  const isNewlyPrivate = isPrivate && !watchTarget.details.isPrivate
  if (isNewlyPrivate && (await access.barTo(await savePrivate(db, watchTarget), thread.channel)))
    throw new UnreadableError('not-found')
  confirmed.add(watchTarget.key)
}

/**
 * What a name or a link means under the channel's watches of many, which keep a member for only some.
 * One that the channel may not see is as one that does not exist, and is not stored.
 */
export async function coveredBy(
  { db, access, providers }: Parts,
  all: Followed[],
  named: string,
  { thread, signal }: Reader,
): Promise<Followed[]> {
  const found: Followed[] = []
  for (const parent of all) {
    const find = providers.of(parent.watchTarget).finderOf?.(parent.watchTarget.details, named)
    if (!find) continue
    const target = await counted(thread, () => find(signal)).catch((error: unknown) => {
      if (!(error instanceof UnreadableError && error.reason === 'not-found')) throw error
    })
    const [candidate] = target ? await candidatesOf(db, [target]) : []
    if (!candidate || (await access.barTo(candidate, thread.channel))) continue
    const { key, mode, provider, details } = candidate
    // Stored, so that the thread is held to its rules from now on.
    found.push({ ...parent, watchTarget: await saveTarget(db, { mode, provider, details }) })
    attemptAt(thread).confirmed.add(key)
  }
  return found
}

/** Those of the watch targets in which things can be looked up. */
export async function repositoriesAmong(
  parts: Parts,
  all: Followed[],
  reader: Reader,
): Promise<Repository[]> {
  const { db, providers } = parts
  const { thread, language, signal } = reader
  const stored = thread.eventId ? await findKeptEvent(db, thread.eventId) : undefined

  return all.flatMap(({ watchTarget, watches: [watch] }): Repository | [] => {
    const { lookUps } = providers.of(watchTarget)
    if (!lookUps || !watch) return []
    const event = stored?.targetKey === watchTarget.key ? stored.event : undefined
    const context = { watch, watchTarget, event, language, signal }
    const ask = <Result>(lookUp: () => Promise<Result>): Promise<Result> =>
      counted(thread, () => confirm(parts, lookUps, watchTarget, reader).then(lookUp))
    const read = async (fetch: () => Promise<Document>): Promise<Document> =>
      withSources(await ask(fetch), fromRepository)
    return {
      name: watchTarget.details.name,
      service: lookUps.service,
      isOfThread: event !== undefined,
      fetch: (item) => read(() => lookUps.fetch(item, context)),
      async search(search) {
        const excerpts = await ask(() => lookUps.search(search, context))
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
