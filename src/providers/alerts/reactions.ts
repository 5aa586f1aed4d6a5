import type { Db } from '../../db/schema.ts'
import { findEvent, type StoredEvent } from '../../db/tables/events.ts'
import type { Subject } from '../../db/tables/subjects.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Reaction, Situation } from '../provider.ts'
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
  const isUntold = subject.subjectState.announced.length === 0
  const isNew = alert.change === 'firing' && (isUntold || startsAfresh(alert, last.event))
  return isNew ? announcing(alert, watch) : editing(alert, watch, subject)
}

/** It counts as announced also if it joins a summary card, so that its reminders open no cards. */
function announcing(alert: Alert, watch: Watch): Reaction {
  if (alert.change === 'resolved' || !isWanted(alert, watch.watchOptions)) {
    return { subjectState: { cards: [], announced: [] } }
  }
  return {
    trigger: { kind: 'investigation', shown: cardOf(alert, 1, watch) },
    subjectState: { cards: [], announced: ['firing'] },
  }
}

function editing(alert: Alert, watch: Watch, subject: Subject<Alert>): Reaction {
  const isRepeat = alert.change === subject.event.change
  if (isRepeat && alert.change === 'resolved') return {}
  const cards = subject.subjectState.cards.map((card) => ({
    ...card,
    times: card.times + Number(alert.change === 'firing'),
  }))
  return {
    subjectState: { ...subject.subjectState, cards },
    updates: cards.map((card) => ({ card, isRepeat, changes: cardOf(alert, card.times, watch) })),
  }
}
