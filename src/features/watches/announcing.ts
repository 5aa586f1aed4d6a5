import { findEvent } from '../../db/tables/events.ts'
import {
  deleteNotification,
  listNotificationsIn,
  markAnnounced,
} from '../../db/tables/notifications.ts'
import { findOpenRun } from '../../db/tables/runs.ts'
import { type Card, type Subject, saveSubject } from '../../db/tables/subjects.ts'
import { findThread, type Thread } from '../../db/tables/threads.ts'
import { findTarget } from '../../db/tables/watch-targets.ts'
import { listWatches, lockChannel, updateWatch } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { Reaction, Trigger } from '../../providers/provider.ts'
import type { Providers } from '../../providers/registry.ts'
import type { Request } from '../../report/request.ts'
import { timed } from '../../report/times.ts'
import type { Inbox } from '../../threads/inbox.ts'
import { findStorm, hasAllowance, summaryOf } from './allowance.ts'
import { describe, type EventContext, enter, note } from './event-context.ts'
import { homeOf } from './home.ts'

/** Frequent edits of a card are spaced out, since all cards share Slack's limit on edits. */
const EDIT_DELAY_SECONDS = 3
/** A thread's watch outlives its issue or pull request, so that a run can read the end and a reopening is heard. */
const LINGER_MS = 24 * 60 * 60 * 1000

/** Carries out a reaction, through the inbox, and records it. */
export async function carryOut(
  context: EventContext,
  reaction: Reaction,
  subject: Subject | undefined,
): Promise<void> {
  const { db, watch, watchTarget, stored, providers } = context
  const { trigger, updates = [], isLatest = true, hasEnded } = reaction
  const subjectState = reaction.subjectState ??
    subject?.subjectState ?? { cards: [], announced: [] }
  for (const change of updates) await update(context, change, trigger !== undefined)

  const tell = providers.of(watchTarget).hasOneThread ? wakeHome : announce
  let { cards, summaries } = subjectState
  if (!trigger || (await isCovered(context, trigger, cards[0]))) await note(context, 'minor')
  else if (await hasAllowance(db, context, trigger)) cards = await tell(context, trigger, cards)
  else if (watch.threadId && watch.watchOptions.only) {
    await tellInLine(context, watch.threadId)
    cards = [...cards, cardFor(stored, trigger, watch.threadId)]
  } else if (trigger.isRepeat && summaries) await note(context, 'minor')
  else {
    const threadId = await merge(context, trigger)
    if (threadId && stored.event.isOngoing) summaries = unique([...(summaries ?? []), threadId])
  }

  const latest = isLatest ? { eventId: stored.id, event: stored.event } : subject
  if (latest)
    await saveSubject(db, watch.id, {
      ...latest,
      subjectState: { ...subjectState, cards, summaries },
    })
  if (isLatest && subject) await followInSummaries(context, subject, subjectState.summaries)
  if (watch.watchOptions.only && hasEnded !== undefined) {
    await updateWatch(db, watch.id, { endsAt: hasEnded ? new Date(Date.now() + LINGER_MS) : null })
  }
}

/** Whether the run of the subject's card deals with a later trigger, which then spends nothing. */
async function isCovered(
  context: EventContext,
  trigger: Trigger,
  card: Card | undefined,
): Promise<boolean> {
  if (!card || trigger.isSeparate || context.watch.threadId) return false
  // In this order, so that a run that ends in between is seen by one of the two.
  const open = await findOpenRun(context.db, card.threadId)
  const eventCard = (await findThread(context.db, { id: card.threadId }))?.eventCard ?? undefined
  const state = { eventCard, running: open?.request.kind }
  const cover = context.providers.of(context.watchTarget).covers?.(trigger, state)
  if (cover !== 'behind') return cover === 'wholly'
  const tx = await enter(context, 'announce', card.threadId)
  const request = requestFor(context, trigger)
  await tx?.change({ eventId: context.stored.id })
  if (request) await tx?.start(request)
  return true
}

/** A card is edited in place. A thread that only follows the subject is told in a line. */
async function update(
  context: EventContext,
  change: NonNullable<Reaction['updates']>[number],
  isWaking: boolean,
): Promise<void> {
  const { watch } = context
  const { changes, isRepeat } = change
  const tx = await enter(context, `update-${change.card.eventId}`, change.card.threadId)
  const isNews = !isRepeat && !isWaking
  if (isNews) await tx?.keep('event')
  if (!watch.threadId) {
    await tx?.show(changes, { delaySeconds: change.card.times > 2 ? editDelayOf(context) : 0 })
  } else if (isNews) {
    const text = [describe(context).headline, changes.status?.text].filter(Boolean).join(' · ')
    await tx?.say({ text, targetKeys: [watch.targetKey] })
  }
}

/** Returns the subject's cards as they then are. */
async function announce(context: EventContext, trigger: Trigger, cards: Card[]): Promise<Card[]> {
  const { watch, stored } = context
  const { event, id: eventId } = stored
  const own = trigger.isSeparate ? undefined : cards[0]
  const existing = watch.threadId ?? own?.threadId
  const tx = await enter(context, 'announce', existing)
  await note(context, tx && !trigger.isHeld ? 'announced' : 'minor', tx?.thread.id)
  if (!tx) return cards

  await tx.change({ eventId })
  const request = requestFor(context, trigger)
  const isHeld =
    request !== undefined && (trigger.isHeld || watch.watchOptions.instruction !== undefined)
  const { mark, headline, details } = describe(context)
  const eventCard = {
    mark,
    heading: { text: headline, url: event.url },
    lines: [timed(event.at, (time) => `${details} · ${time}`)],
    ...trigger.shown,
    isHeld,
  }
  if (request && !isHeld && own?.isHeld && tx.thread.eventCard?.isHeld) await tx.show({ isHeld })
  const filterCaveat = trigger.shown?.filterCaveat
  if (filterCaveat && tx.thread.eventCard) await tx.show({ filterCaveat })
  if (request) await tx.start(request, { eventCard: existing ? undefined : eventCard })
  else await tx.keep('event').then(() => tx.show(eventCard))
  return own ? cards : [...cards, cardFor(stored, trigger, tx.thread.id)]
}

/** News has no card of its own. It wakes its watch's thread. */
async function wakeHome(context: EventContext, trigger: Trigger): Promise<Card[]> {
  const { db, watch, watchTarget } = context
  const threadId = await homeOf(context, watch, watchTarget.details)
  if (threadId !== watch.threadId) await updateWatch(db, watch.id, { threadId })
  const tx = threadId ? await enter(context, 'announce', threadId) : undefined
  await note(context, 'announced', threadId)
  const request = requestFor(context, { kind: 'note', ...trigger })
  if (request) await tx?.start(request)
  return []
}

function cardFor(
  { id }: EventContext['stored'],
  { commit, isHeld }: Trigger,
  threadId: string,
): Card {
  return { threadId, eventId: id, times: 1, commit, isHeld }
}

/** Past the allowance, a thread that follows a pull request gets a line in place of a run. */
async function tellInLine(context: EventContext, threadId: string): Promise<void> {
  const { watch } = context
  const tx = await enter(context, 'tell', threadId)
  await note(context, 'minor')
  await tx?.keep('event')
  await tx?.say({
    text: describe(context).headline,
    targetKeys: [watch.targetKey],
  })
}

/** Only a model can apply an instruction, so under one, even a plain card needs a run. */
function requestFor(context: EventContext, trigger: Trigger): Request | undefined {
  const { watch, stored } = context
  const { language, watchOptions } = watch
  const { instruction } = watchOptions
  const kind = trigger.kind ?? (instruction ? 'note' : undefined)
  const { topic } = describe(context)
  const common = { depth: 'quick', canAnswer: false, eventId: stored.id } as const
  return kind ? { ...common, kind, topic, language, instruction } : undefined
}

/**
 * A held card spends the allowance when its run has something to say. If other events have used
 * that up meanwhile, its event joins the summary card instead. Asking again gives the same answer.
 */
export function claimPost(
  { inbox, providers }: { inbox: Inbox; providers: Providers },
  thread: Thread,
): Promise<boolean> {
  return inbox.takeTogether(async (db, take) => {
    await lockChannel(db, thread.channel)
    const all = await listNotificationsIn(db, thread.id)
    if (all.some(({ disposition }) => disposition === 'announced')) return true
    const [held] = all
    const [watch] = held ? await listWatches(db, { id: held.watchId }) : []
    if (!held || !watch) return false
    const stored = await findEvent(db, held.eventId)
    const watchTarget = await findTarget(db, stored.targetKey)
    const context = { db, take, watch, watchTarget, stored, providers }
    if (await hasAllowance(db, context)) return markAnnounced(db, thread.id).then(() => true)
    await deleteNotification(db, held)
    await merge(context)
    return false
  })
}

/** Returns the thread of the summary card. */
async function merge(context: EventContext, trigger?: Trigger): Promise<string | undefined> {
  const { db, watch, stored } = context
  const storm = await findStorm(db, watch.channel, stored.receivedAt)
  const joined = storm && (await enter(context, 'merge', storm))
  const tx = joined || (await enter(context, 'merge'))
  await note(context, 'merged', tx?.thread.id)
  if (!tx) return undefined
  const { unapplied } = messages[watch.language]
  const summary = await summaryOf(context, tx.thread.id)
  if (trigger?.shown?.filterCaveat) summary.filterCaveat = unapplied.filterInStorm
  if (watch.watchOptions.instruction) summary.instructionCaveat = unapplied.instructionInStorm
  await tx.show(summary, { delaySeconds: joined ? editDelayOf(context) : 0 })
  return tx.thread.id
}

/** A summary card says how many of its subjects are ongoing, and names the urgent ones first. */
async function followInSummaries(
  context: EventContext,
  { event: last }: Subject,
  summaries: string[] = [],
): Promise<void> {
  const { isOngoing, isUrgent } = context.stored.event
  if (isOngoing === last.isOngoing && isUrgent === last.isUrgent) return
  for (const threadId of summaries) {
    const tx = await enter(context, 'follow', threadId)
    await tx?.show(await summaryOf(context, threadId), { delaySeconds: editDelayOf(context) })
  }
}

function editDelayOf({ providers, watchTarget }: EventContext): number {
  return providers.of(watchTarget).editDelaySeconds ?? EDIT_DELAY_SECONDS
}
