import type { Db } from '../../db/schema.ts'
import { findEvent, predates } from '../../db/tables/events.ts'
import { isNoted } from '../../db/tables/notifications.ts'
import { findSubject, type Subject } from '../../db/tables/subjects.ts'
import { findThread } from '../../db/tables/threads.ts'
import { findTarget } from '../../db/tables/watch-targets.ts'
import { listWatches, lockChannel, updateWatch, type Watch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import type { Log } from '../../lib/log.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Access } from '../../threads/access.ts'
import type { Inbox } from '../../threads/inbox.ts'
import type { Handler, Job } from '../../threads/worker.ts'
import { hasAllowance } from './allowance.ts'
import { carryOut } from './announcing.ts'
import { type Case, type EventContext, note, warn } from './event-context.ts'

interface Parts {
  db: Db
  providers: Providers
  inbox: Inbox
  access: Access
  log: Log
}

/** A watch target's events are dispatched in order, so one that always fails would block the rest. */
const MAX_ATTEMPTS = 12
/** In a storm, asking about the channel for every event would use up Slack's rate limit. */
const STORM_TRUST_MS = 15_000

/** Takes a stored event to every watch that it concerns, once. */
export function createDispatcher(parts: Parts): Handler {
  const { db, inbox, access, providers, log } = parts
  const trusted = new Set<string>()

  /** Undefined where it cannot be told just now. Each post is checked in any case. */
  async function isBarred(given: Case): Promise<boolean | undefined> {
    const { watch, watchTarget } = given
    const isStorm = async (): Promise<boolean> => !(await hasAllowance(db, given))
    if (trusted.has(watch.id) && (await isStorm())) return undefined
    const barred = await access
      .barTo(watchTarget, watch.channel)
      .then(Boolean, (error: unknown) => {
        log.warn({ watch: watch.id, err: error }, 'a channel could not be looked up')
        return undefined
      })
    // Also after a failure: asking again at once would keep a rate limit from ever lifting.
    if (!barred && watchTarget.details.isPrivate) {
      trusted.add(watch.id)
      setTimeout(() => trusted.delete(watch.id), STORM_TRUST_MS).unref()
    }
    return barred
  }

  function commit(given: Case, work: (context: EventContext) => Promise<void>): Promise<void> {
    return inbox.takeTogether(async (transaction, take) => {
      await lockChannel(transaction, given.watch.channel)
      const [watch] = await listWatches(transaction, { id: given.watch.id })
      if (watch) await work({ ...given, watch, db: transaction, take })
    })
  }

  /** All that needs the network comes before the transaction. */
  async function react(given: Case, { attempt, signal }: Job): Promise<void> {
    if (attempt > MAX_ATTEMPTS) {
      log.error(
        { event: given.stored.id },
        'an event could not be dispatched, and is only recorded',
      )
      return commit(given, (context) => note(context, 'minor'))
    }
    if (!access.serves(given.watch.channel))
      return commit(given, (context) => note(context, 'minor'))
    const known = await findSubject(db, given.watch.id, given.stored.event.subject)
    const subject = known && (await withoutLostCards(db, given.watch, known))
    const reaction = await providers.of(given.watchTarget).react({ ...given, subject, signal })
    const barred = reaction.trigger && (await isBarred(given))
    return commit(given, async (context) => {
      if (barred !== undefined && barred !== context.watch.isPaused)
        await setPaused(context, barred)
      await carryOut(context, barred ? { ...reaction, trigger: undefined } : reaction, subject)
    })
  }

  return async (job) => {
    const stored = await findEvent(db, job.id)
    const { targetKey } = stored
    const watchTarget = await findTarget(db, targetKey)
    const provider = providers.of(watchTarget)
    await provider.onEvent?.(stored)
    // One watch's fault must not keep the event from the others.
    const faults: unknown[] = []
    for (const watch of await listWatches(db, { targetKey })) {
      const isDue =
        (provider.concerns?.(stored, watch) ?? true) && !predates(stored, watch.createdAt)
      if (!isDue || (await isNoted(db, watch.id, stored.id))) continue
      await react({ watch, watchTarget, stored, providers }, job).catch((error: unknown) =>
        faults.push(error),
      )
    }
    if (faults.length > 0) throw faults[0]
    return job.complete(db)
  }
}

/** People can delete a card or its thread, and drop the instruction that held one back. */
async function withoutLostCards(
  db: Db,
  { watchOptions }: Watch,
  subject: Subject,
): Promise<Subject> {
  const { cards } = subject.subjectState
  const threads = await Promise.all(cards.map(({ threadId: id }) => findThread(db, { id })))
  const kept = cards.filter((card, index) => {
    const thread = threads[index]
    return (
      thread &&
      !thread.isGone &&
      (watchOptions.instruction || card.isHeld || !thread.eventCard?.isHeld)
    )
  })
  return { ...subject, subjectState: { ...subject.subjectState, cards: kept } }
}

/** The channel is told once, without the name of the watch target that it may no longer see. */
async function setPaused({ db, take, watch }: EventContext, isPaused: boolean): Promise<void> {
  await updateWatch(db, watch.id, { isPaused })
  if (isPaused) await warn(take, watch, messages[watch.language].watch.paused)
}
