import type { Db } from '../../db/schema.ts'
import {
  findTarget,
  saveTarget,
  updateTarget,
  type WatchTarget,
} from '../../db/tables/watch-targets.ts'
import { deleteWatch, listWatches, lockChannel, type Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import { DAY_MS, MINUTE_MS } from '../../lib/durations.ts'
import type { Log } from '../../lib/log.ts'
import { isoDay, unique } from '../../lib/text.ts'
import { type Polled, type Poller, Unavailable } from '../../providers/provider.ts'
import type { Recorder } from '../../providers/recorder.ts'
import { eraseEndedFeeds } from '../../threads/erasure.ts'
import type { Inbox } from '../../threads/inbox.ts'
import type { Channels } from '../../threads/surface.ts'
import { blankInput } from '../../threads/transaction.ts'
import { hasRoomForNews } from './allowance.ts'
import { newThreadFor, warn } from './event-context.ts'
import { type FailedPoll, saveProviderError } from './provider-errors.ts'

export interface Parts {
  db: Db
  record: Recorder
  inbox: Inbox
  channels: Channels
  log: Log
}

const WAIT_FOR_ALLOWANCE_MS = MINUTE_MS
const LOST_FOR_GOOD_MS = 30 * DAY_MS

/** Rolls back a poll whose channel has no allowance for what it found. */
class Postponed extends Error {}

export const after = (ms: number): Date => new Date(Date.now() + ms)

/** Polls a watch target that has been claimed, and stores what it found or why it failed. */
export async function poll(
  parts: Parts,
  poller: Poller,
  watchTarget: WatchTarget,
  signal: AbortSignal,
): Promise<void> {
  const { db, inbox, log } = parts
  const { key } = watchTarget
  const watches = await listWatches(db, { targetKey: key })
  if (await isInLostChannel(parts, watchTarget, watches)) {
    log.warn({ watchTarget: key }, 'a watch waits, because its channel cannot be found')
    await updateTarget(db, key, { pollAt: after(poller.intervalMs) })
    return endIfLongLost(parts, watchTarget, watches)
  }
  try {
    await pollFor(parts, { poller, watchTarget, watches }, signal)
  } catch (error) {
    signal.throwIfAborted()
    if (error instanceof Postponed) {
      const pollAt = after(Math.min(WAIT_FOR_ALLOWANCE_MS, poller.intervalMs))
      return updateTarget(db, key, { pollAt })
    }
    log.warn({ watchTarget: key, err: error }, 'a watch target could not be polled')
    const fault = new Unavailable(poller.fault ?? 'site-down')
    const { providerError, retryAt } = error instanceof Unavailable ? error : fault
    const pollAt = retryAt ?? after(poller.intervalMs)
    await saveProviderError(inbox, { poller, watchTarget, watches, providerError, pollAt })
  }
}

async function pollFor(
  { db, record, inbox, log }: Parts,
  { poller, watchTarget, watches }: Pick<FailedPoll, 'poller' | 'watchTarget' | 'watches'>,
  signal: AbortSignal,
): Promise<void> {
  const { key, details, cursor } = watchTarget
  const { channel, watchOptions, createdAt: since = new Date() } = watches[0] ?? {}
  const waitsOn = poller.canWait && watchTarget.polledAt ? channel : undefined
  if (waitsOn && !(await hasRoomForNews(db, waitsOn))) throw new Postponed()
  const topics = unique(watches.flatMap((watch) => poller.topicsOf?.(watch.watchOptions) ?? []))
  const asked = { cursor, since, topics, channel, instruction: watchOptions?.instruction }
  const polled = await poller.poll(details, asked, signal)
  const { malformed, events } = polled
  if (malformed.length > 0)
    log.warn({ watchTarget: key, malformed }, 'polled items were passed over')
  // Before the cursor moves past what was missed.
  if (polled.isCut) await tellOfCut(inbox, watches)
  const found = events.map((event) => ({ event, isPolled: true }))
  await record(key, found, async (transaction) => {
    if (waitsOn && found.length > 0) await claimRoom(transaction, waitsOn)
    await savePoll(transaction, watchTarget, polled, poller)
  })
}

/** Once a day for a watch. */
function tellOfCut(inbox: Inbox, watches: Watch[]): Promise<void> {
  return inbox.takeTogether(async (_db, take) => {
    for (const watch of watches) {
      const key = `cut:${watch.parentId ?? watch.id}:${isoDay(new Date())}`
      await warn(take, watch, messages[watch.language].watch.cut, key)
    }
  })
}

/** Only a watch with a secret address is asked about, and that has one channel. */
async function isInLostChannel(
  { channels }: Parts,
  { details }: WatchTarget,
  [watch]: Watch[],
): Promise<boolean> {
  if (!watch || !details.address || !details.isPrivate) return false
  return (await channels.isDeleted?.(watch.channel)) ?? false
}

/**
 * Nobody can say `unwatch` in a channel that is deleted, so its secret would be kept for ever. But Slack
 * answers alike when Riset was removed from a private channel, or has the wrong token, and those may pass.
 */
async function endIfLongLost(
  { inbox }: Parts,
  { details, polledAt }: WatchTarget,
  [watch]: Watch[],
): Promise<void> {
  if (!watch || (polledAt ?? watch.createdAt) > after(-LOST_FOR_GOOD_MS)) return
  await inbox.takeTogether(async (db, take) => {
    await lockChannel(db, watch.channel)
    await deleteWatch(db, watch.id)
    await eraseEndedFeeds(db, watch.channel)
    const text = messages[watch.language].feed.channelDeleted(details.name)
    const tx = await take(newThreadFor(watch), blankInput('warning'))
    await tx?.say({ text, to: watch.author })
  })
}

/** A channel's other polls may have taken the room since this one began. */
async function claimRoom(transaction: Db, channel: string): Promise<void> {
  await lockChannel(transaction, channel)
  if (!(await hasRoomForNews(transaction, channel))) throw new Postponed()
}

async function savePoll(
  db: Db,
  claimed: WatchTarget,
  polled: Polled,
  poller: Poller,
): Promise<void> {
  const { key, mode, provider } = claimed
  const { watchTarget, cursor, providerErrors } = polled
  const { details: current } = await findTarget(db, key)
  // Its watch has ended during this poll, which must not bring the address back.
  if (claimed.details.address && !current.address) return
  // A webhook may have said that it is private since this poll saw it public.
  const isNewlyPrivate = current.isPrivate && !claimed.details.isPrivate
  const details = { ...watchTarget, isPrivate: watchTarget.isPrivate || isNewlyPrivate }
  await saveTarget(db, { mode, provider, details, pollAt: after(poller.intervalMs) })
  await updateTarget(db, key, { cursor, providerErrors, polledAt: new Date() })
}
