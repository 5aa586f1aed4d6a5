import type { Closers } from '../closers.ts'
import type { Db } from '../db/schema.ts'
import {
  claimDueOrigins,
  hastenPolls,
  type Origin,
  type Realm,
  saveOrigin,
  updateOrigin,
} from '../db/tables/origins.ts'
import { listWatches } from '../db/tables/watches.ts'
import type { Log } from '../log.ts'
import { unique } from '../text.ts'
import { topicsOf } from './matching.ts'
import { type Poller, type Providers, Unavailable } from './provider.ts'
import type { Recorder } from './recorder.ts'

interface Parts {
  db: Db
  realm: Realm
  providers: Providers
  record: Recorder
  log: Log
}

const TICK_MS = 1000
const POLLS_AT_ONCE = 4
/** If a replica dies during a poll, another takes it after this long. */
const CLAIM_MS = 5 * 60 * 1000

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
  { db, record, log }: Parts,
  poller: Poller,
  { key, realm, provider, details, cursor }: Origin,
  signal: AbortSignal,
): Promise<void> {
  const watches = await listWatches(db, { originKey: key })
  const since = watches[0]?.createdAt ?? new Date()
  const topics = unique(watches.flatMap(({ wish }) => topicsOf(wish)))
  try {
    const { origin, events, ...state } = await poller.poll(
      details,
      { cursor, since, topics },
      signal,
    )
    const found = events.map((event) => ({ event, isPolled: true }))
    const times = { polledAt: new Date(), pollAt: after(poller.intervalMs) }
    await record(key, found, async (transaction) => {
      await saveOrigin(transaction, { realm, provider, details: origin })
      await updateOrigin(transaction, key, { ...state, ...times })
    })
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error
    log.warn({ origin: key, trouble: error.trouble }, 'an origin could not be polled')
    const pollAt = error.retryAt ?? after(poller.intervalMs)
    await updateOrigin(db, key, { troubles: { all: error.trouble }, pollAt })
  }
}
