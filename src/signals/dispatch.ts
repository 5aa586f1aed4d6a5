import type { Db } from '../db/schema.ts'
import { findEvent, markFlakes, type StoredEvent } from '../db/tables/events.ts'
import { isNoted } from '../db/tables/notifications.ts'
import { findOrigin, type Origin } from '../db/tables/origins.ts'
import { findSubject, type Subject } from '../db/tables/subjects.ts'
import { listWatches, lockChannel, updateWatch, type Watch } from '../db/tables/watches.ts'
import type { Log } from '../log.ts'
import type { Inbox } from '../threads/inbox.ts'
import type { Handler, Job } from '../threads/worker.ts'
import type { Access } from './access.ts'
import { hasAllowance } from './allowance.ts'
import { carryOut, pause } from './announcing.ts'
import { type Examiner, isSameAs } from './examiner.ts'
import { concerns, wants } from './matching.ts'
import { type Providers, unlessUnavailable } from './provider.ts'
import { type Reaction, reactTo } from './reactions.ts'

interface Parts {
  db: Db
  inbox: Inbox
  access: Access
  providers: Providers
  examine: Examiner
  log: Log
}

interface Case {
  watch: Watch
  origin: Origin
  stored: StoredEvent
}

/** An origin's events are dispatched in order, so one that always fails would block the rest. */
const MAX_ATTEMPTS = 12

/** Takes a stored event to every watch that it concerns, once. */
export function createDispatcher(parts: Parts): Handler {
  const { db, log } = parts
  return async (job) => {
    if (job.attempt > MAX_ATTEMPTS) {
      log.error({ event: job.id }, 'an event could not be dispatched, and stays stored')
      return job.complete(db)
    }
    const stored = await findEvent(db, job.id)
    const { event, originKey } = stored
    const origin = await findOrigin(db, originKey)
    if (event.type === 'run' && event.change === 'passed' && event.isRerun && event.commit) {
      await markFlakes(db, originKey, event)
    }
    for (const watch of await listWatches(db, { originKey })) {
      const isDue = concerns(watch.wish, event) && !predates(stored, watch)
      if (isDue && !(await isNoted(db, watch.id, stored.id))) {
        await react(parts, { watch, origin, stored }, job)
      }
    }
    return job.complete(db)
  }
}

/** Providers give times to the second. What a webhook brings is news, whatever its date. */
function predates({ isPolled, event }: StoredEvent, { createdAt }: Watch): boolean {
  return isPolled && Date.parse(event.at) < createdAt.getTime() - createdAt.getMilliseconds()
}

/** All that needs the network comes before the transaction. */
async function react(parts: Parts, given: Case, { signal }: Job): Promise<void> {
  const { watch } = given
  const reaction = await decide(parts, given, signal)
  const isBarred = reaction.occasion && (await isKnownBarred(parts, given))
  await parts.inbox.takeTogether(async (db, take) => {
    await lockChannel(db, watch.channel)
    const [current] = await listWatches(db, { id: watch.id })
    if (!current) return
    const scene = { ...given, watch: current, db, take }
    if (isBarred) await pause(scene)
    if (isBarred === false && current.isPaused) await updateWatch(db, watch.id, { isPaused: false })
    await carryOut(scene, isBarred ? { ...reaction, occasion: undefined } : reaction)
  })
}

async function decide(parts: Parts, given: Case, signal: AbortSignal): Promise<Reaction> {
  const { db, examine } = parts
  const { watch, origin, stored } = given
  const subject = await findSubject(db, watch.id, stored.event.subject)
  return reactTo(stored, {
    wish: watch.wish,
    subject: subject && (await withoutLostCards(parts, subject)),
    isWanted: () =>
      wants(watch.wish, origin.details, stored.event, () => changedPaths(parts, given, signal)),
    repeats: async (card) =>
      isSameAs(await examine(stored.id, signal), await examine(card.eventId, signal)),
  })
}

/** People can delete a card, or have its thread forgotten. */
async function withoutLostCards({ inbox }: Parts, subject: Subject): Promise<Subject> {
  const { cards } = subject.memo
  const threads = await Promise.all(cards.map(({ threadId }) => inbox.find({ id: threadId })))
  const kept = cards.filter((_, index) => threads[index]?.isGone === false)
  return { ...subject, memo: { ...subject.memo, cards: kept } }
}

async function changedPaths(
  { providers }: Parts,
  { origin, stored: { event } }: Case,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  if (event.type !== 'run' && event.type !== 'pull') return undefined
  const changes = providers[origin.provider]?.changes?.(origin.details, event, signal)
  return (await changes?.catch(unlessUnavailable))?.map(({ path }) => path)
}

/** Undefined where it is not asked, or cannot be told. Each post is checked in any case. */
async function isKnownBarred(
  { db, access, log }: Parts,
  given: Case,
): Promise<boolean | undefined> {
  const { watch, origin, stored } = given
  // In a storm, asking about every event would use up Slack's rate limit.
  if (!(await hasAllowance(db, watch.channel, stored.receivedAt))) return undefined
  return access.barTo(origin, watch.channel).then(Boolean, (error: unknown) => {
    log.warn({ watch: watch.id, err: error }, 'a channel could not be looked up')
    return undefined
  })
}
