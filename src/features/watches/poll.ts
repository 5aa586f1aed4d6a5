import type { Db } from '../../db/schema.ts'
import { findOrigin, type Origin, saveOrigin, updateOrigin } from '../../db/tables/origins.ts'
import { listWatches, lockChannel } from '../../db/tables/watches.ts'
import type { Log } from '../../lib/log.ts'
import { unique } from '../../lib/text.ts'
import { type Polled, type Poller, Unavailable } from '../../providers/provider.ts'
import type { Recorder } from '../../providers/recorder.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { hasRoomForNews } from './allowance.ts'
import { type FailedPoll, saveTrouble } from './troubles.ts'

export interface Parts {
  db: Db
  record: Recorder
  inbox: Inbox
  log: Log
}

const WAIT_FOR_ALLOWANCE_MS = 60 * 1000

/** Rolls back a poll whose channel has no allowance for what it found. */
class Postponed extends Error {}

export const after = (ms: number): Date => new Date(Date.now() + ms)

/** Polls an origin that has been claimed, and stores what it found or why it failed. */
export async function poll(
  parts: Parts,
  poller: Poller,
  origin: Origin,
  signal: AbortSignal,
): Promise<void> {
  const { db, inbox, log } = parts
  const { key } = origin
  const watches = await listWatches(db, { originKey: key })
  try {
    await pollFor(parts, { poller, origin, watches }, signal)
  } catch (error) {
    signal.throwIfAborted()
    if (error instanceof Postponed) {
      const pollAt = after(Math.min(WAIT_FOR_ALLOWANCE_MS, poller.intervalMs))
      return updateOrigin(db, key, { pollAt })
    }
    log.warn({ origin: key, err: error }, 'an origin could not be polled')
    const fault = new Unavailable(poller.fault ?? 'site-down')
    const { trouble, retryAt } = error instanceof Unavailable ? error : fault
    const pollAt = retryAt ?? after(poller.intervalMs)
    await saveTrouble(inbox, { poller, origin, watches, trouble, pollAt })
  }
}

async function pollFor(
  { db, record, log }: Parts,
  { poller, origin, watches }: Pick<FailedPoll, 'poller' | 'origin' | 'watches'>,
  signal: AbortSignal,
): Promise<void> {
  const { key, details, cursor } = origin
  const { channel, wish, createdAt: since = new Date() } = watches[0] ?? {}
  const waitsOn = poller.canWait && origin.polledAt ? channel : undefined
  if (waitsOn && !(await hasRoomForNews(db, waitsOn))) throw new Postponed()
  const topics = unique(watches.flatMap((watch) => poller.topicsOf?.(watch.wish) ?? []))
  const asked = { cursor, since, topics, channel, instruction: wish?.instruction }
  const polled = await poller.poll(details, asked, signal)
  const { malformed, events } = polled
  if (malformed.length > 0) log.warn({ origin: key, malformed }, 'polled items were passed over')
  const found = events.map((event) => ({ event, isPolled: true }))
  await record(key, found, async (transaction) => {
    if (waitsOn && found.length > 0) await claimRoom(transaction, waitsOn)
    await savePoll(transaction, origin, polled, poller)
  })
}

/** A channel's other polls may have taken the room since this one began. */
async function claimRoom(transaction: Db, channel: string): Promise<void> {
  await lockChannel(transaction, channel)
  if (!(await hasRoomForNews(transaction, channel))) throw new Postponed()
}

async function savePoll(db: Db, claimed: Origin, polled: Polled, poller: Poller): Promise<void> {
  const { key, realm, provider } = claimed
  const { origin, cursor, troubles } = polled
  const { details: current } = await findOrigin(db, key)
  // Its watch has ended during this poll, which must not bring the address back.
  if (claimed.details.address && !current.address) return
  // A webhook may have said that it is private since this poll saw it public.
  const isNewlyPrivate = current.isPrivate && !claimed.details.isPrivate
  const details = { ...origin, isPrivate: origin.isPrivate || isNewlyPrivate }
  await saveOrigin(db, { realm, provider, details, pollAt: after(poller.intervalMs) })
  await updateOrigin(db, key, { cursor, troubles, polledAt: new Date() })
}
