import type { Db } from '../../db/schema.ts'
import { findEvent, type StoredEvent } from '../../db/tables/events.ts'
import { findOpenRun } from '../../db/tables/runs.ts'
import type { Subject } from '../../db/tables/subjects.ts'
import { findThread } from '../../db/tables/threads.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Reaction, Situation, Trigger } from '../provider.ts'
import { isWanted } from './filters.ts'
import type { Alert } from './payloads.ts'
import { isLate, startsAfresh } from './timeline.ts'
import { cardOf } from './wording.ts'

/** The highest severity of Prometheus's rules, of Sentry's events and of PagerDuty's priorities. */
const CRITICAL = ['critical', 'fatal', 'p1']

export function isCritical({ severity = '' }: Pick<Alert, 'severity'>): boolean {
  return CRITICAL.includes(severity.toLowerCase())
}

export async function reactTo(
  db: Db,
  { watch, stored: { event: alert }, subject }: Situation<Alert>,
): Promise<Reaction> {
  if (!subject) return announcing(alert, watch)
  // Two replicas can each take a delivery before the other's is stored.
  const last = (await findEvent(db, subject.eventId)) as StoredEvent<Alert>
  if (isLate(alert, last)) return { isLatest: false }
  if (alert.change === 'resolved') return editing(alert, watch, subject)
  if (startsAfresh(alert, last.event)) return announcing(alert, watch)
  if (!isWanted(alert, watch.watchOptions)) return editing(alert, watch, subject)

  const [card] = subject.subjectState.cards
  const trigger = triggerOf(alert, watch)
  const isEscalation = isCritical(alert) && !isCritical(last.event)
  if (!card) return { trigger: { ...trigger, isRepeat: !isEscalation } }
  if (!isEscalation) return editing(alert, watch, subject)

  // In this order, so that a run that ends in between is seen by one of the two.
  const isUndecided = await findOpenRun(db, card.threadId)
  const isHeld = (await findThread(db, { id: card.threadId }))?.eventCard?.isHeld
  if (!isHeld) return editing(alert, watch, subject)
  // An open run may yet post the held card, so a second one would double it.
  if (isUndecided) return { ...editing(alert, watch, subject), trigger }
  return { trigger, subjectState: { ...subject.subjectState, cards: [] } }
}

function announcing(alert: Alert, watch: Watch): Reaction {
  const isNews = alert.change === 'firing' && isWanted(alert, watch.watchOptions)
  const trigger = isNews ? triggerOf(alert, watch) : undefined
  return { trigger, subjectState: { cards: [], announced: [] } }
}

function triggerOf(alert: Alert, watch: Watch): Trigger {
  return { kind: 'investigation', shown: cardOf(alert, { times: 1 }, watch) }
}

function editing(alert: Alert, watch: Watch, subject: Subject<Alert>): Reaction {
  const isRepeat = alert.change === subject.event.change
  if (isRepeat && alert.change === 'resolved') return {}
  const cards = subject.subjectState.cards.map((card) => ({
    ...card,
    times: card.times + Number(alert.change === 'firing'),
    recoveries: (card.recoveries ?? 0) + Number(subject.event.change === 'resolved'),
  }))
  return {
    subjectState: { ...subject.subjectState, cards },
    updates: cards.map((card) => ({ card, isRepeat, changes: cardOf(alert, card, watch) })),
  }
}
