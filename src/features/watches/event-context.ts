import type { Db } from '../../db/schema.ts'
import { insertNotification, type Notification } from '../../db/tables/notifications.ts'
import { addPrivateSources } from '../../db/tables/threads.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Description, Situation } from '../../providers/provider.ts'
import type { Providers } from '../../providers/registry.ts'
import {
  blankInput,
  type Destination,
  type Take,
  type ThreadTransaction,
} from '../../threads/transaction.ts'

/** One event before one watch. */
export interface Case extends Pick<Situation, 'watch' | 'watchTarget' | 'stored'> {
  providers: Providers
}

export function describe({ providers, stored, watchTarget, watch }: Case): Required<Description> {
  return providers.describe(stored.event, watchTarget, watch.language)
}

/** A case, and the transaction in which all that comes of it commits. */
export interface EventContext extends Case {
  db: Db
  take: Take
}

/** Tells a channel what one of its watches cannot do, once for a `key`. The text must name nothing private. */
export async function warn(take: Take, watch: Watch, text: string, key?: string): Promise<void> {
  const tx = await take(newThreadFor(watch), { ...blankInput('warning'), ...(key && { key }) })
  await tx?.show({ mark: 'alert', heading: { text }, lines: [] })
}

export function note(
  { db, watch, stored }: EventContext,
  disposition: Notification['disposition'],
  threadId: string | null = null,
): Promise<void> {
  const { id: watchId, channel } = watch
  const { id: eventId, receivedAt } = stored
  return insertNotification(db, { watchId, eventId, channel, disposition, threadId, receivedAt })
}

/** People discuss a card among themselves, so there Riset answers only when it is mentioned. */
export function newThreadFor({
  channel,
  language,
}: Pick<Watch, 'channel' | 'language'>): Destination {
  return { opening: { channel, root: null, language, isMuted: true } }
}

/** Brings the event into a thread, or with no id into a new one. Undefined if that thread is gone. */
export async function enter(
  context: EventContext,
  purpose: string,
  id?: string,
): Promise<ThreadTransaction | undefined> {
  const { db, take, watch, watchTarget, stored } = context
  const tx = await take(id ? { existing: { id } } : newThreadFor(watch), {
    key: `event:${stored.id}:${watch.id}:${purpose}:${id}`,
    author: watch.watchOptions.only ? watch.author : '',
    text: describe(context).signal,
    ref: null,
  })
  if (!tx || tx.thread.isGone) return undefined
  await addPrivateSources(db, tx.thread.id, { targetKeys: [watchTarget.key] })
  return tx
}
