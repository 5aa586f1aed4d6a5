import type { Closers } from '../closers.ts'
import type { Db } from '../db/schema.ts'
import {
  claimDueOrigins,
  findOrigin,
  hastenPolls,
  type Origin,
  type Realm,
  saveOrigin,
  updateOrigin,
} from '../db/tables/origins.ts'
import { listWatches, type Watch } from '../db/tables/watches.ts'
import type { Trouble } from '../evidence/event.ts'
import { messages } from '../i18n/messages.ts'
import type { Log } from '../log.ts'
import { unique } from '../text.ts'
import type { Inbox } from '../threads/inbox.ts'
import { warn } from './announcing.ts'
import { topicsOf } from './matching.ts'
import { type Polled, type Poller, type Providers, Unavailable } from './provider.ts'
import type { Recorder } from './recorder.ts'

interface Parts {
  db: Db
  realm: Realm
  providers: Providers
  record: Recorder
  inbox: Inbox
  log: Log
}

const TICK_MS = 1000
const POLLS_AT_ONCE = 4
/** If a replica dies during a poll, another takes it after this long. */
const CLAIM_MS = 5 * 60 * 1000

const LASTING: (Trouble | undefined)[] = ['bad-key', 'forbidden', 'not-found']

const after = (ms: number): Date => new Date(Date.now() + ms)

/** Polls each watched origin when it is due, on one replica, and all at once after a start. */
export async function startPolling(parts: Parts, closers: Closers): Promise<void> {
  const { db, realm, providers, log } = parts
  const stopping = new AbortController()
  const report = (error: unknown): void => {
    if (!stopping.signal.aborted) log.error({ err: error }, 'a poll failed')
  }

  async function pollDue(): Promise<void> {
    const due = await claimDueOrigins(db, realm, POLLS_AT_ONCE, after(CLAIM_MS))
    await Promise.all(
      due.map(async (origin) => {
        const poller = providers[origin.provider]?.poller
        if (poller) await poll(parts, poller, origin, stopping.signal).catch(report)
      }),
    )
    if (due.length === POLLS_AT_ONCE && !stopping.signal.aborted) await pollDue()
  }

  await hastenPolls(db, realm)
  let round: Promise<void> | undefined
  const timer = setInterval(() => {
    round ??= pollDue()
      .catch(report)
      .finally(() => {
        round = undefined
      })
  }, TICK_MS)
  closers.add(async () => {
    clearInterval(timer)
    stopping.abort()
    await round
  })
}

async function poll(
  parts: Parts,
  poller: Poller,
  claimed: Origin,
  signal: AbortSignal,
): Promise<void> {
  const { db, record, log } = parts
  const { key, details, cursor } = claimed
  const watches = await listWatches(db, { originKey: key })
  const since = watches[0]?.createdAt ?? new Date()
  const topics = unique(watches.flatMap(({ wish }) => topicsOf(wish)))
  try {
    const polled = await poller.poll(details, { cursor, since, topics }, signal)
    const { malformed, events } = polled
    if (malformed.length > 0) log.warn({ origin: key, malformed }, 'polled items were passed over')
    const found = events.map((event) => ({ event, isPolled: true }))
    await record(key, found, (transaction) => savePoll(transaction, claimed, polled, poller))
  } catch (error) {
    signal.throwIfAborted()
    log.warn({ origin: key, err: error }, 'an origin could not be polled')
    const { trouble, retryAt } = error instanceof Unavailable ? error : new Unavailable('down')
    await saveTrouble(parts, claimed, watches, trouble, retryAt ?? after(poller.intervalMs))
  }
}

async function savePoll(db: Db, claimed: Origin, polled: Polled, poller: Poller): Promise<void> {
  const { key, realm, provider } = claimed
  const { origin, cursor, troubles } = polled
  // A webhook may have said that it is private since this poll saw it public.
  const isNewlyPrivate = (await findOrigin(db, key)).details.isPrivate && !claimed.details.isPrivate
  const details = { ...origin, isPrivate: origin.isPrivate || isNewlyPrivate }
  await saveOrigin(db, { realm, provider, details, pollAt: after(poller.intervalMs) })
  await updateOrigin(db, key, { cursor, troubles, polledAt: new Date() })
}

/** People take a quiet channel for a green one, so trouble that will not pass is announced, once. */
function saveTrouble(
  { inbox }: Parts,
  { key, troubles }: Origin,
  watches: Watch[],
  trouble: Trouble,
  pollAt: Date,
): Promise<void> {
  const isNews = LASTING.includes(trouble) && !LASTING.includes(troubles.all)
  return inbox.takeTogether(async (db, take) => {
    await updateOrigin(db, key, { troubles: { all: trouble }, pollAt })
    const byChannel = new Map(watches.map((watch) => [watch.channel, watch]))
    for (const watch of isNews ? byChannel.values() : []) {
      const words = messages[watch.language]
      await warn(take, watch, words.watch.broken(words.trouble[trouble]))
    }
  })
}
