import type { StoredEvent } from '../../db/tables/events.ts'
import { MINUTE_MS } from '../../lib/durations.ts'
import type { Alert } from './payloads.ts'
import type { Reading } from './senders/sender.ts'

// Where a notice of an alert stands to the one before it.

/** By default, Alertmanager and Grafana retry a delivery for this long, and remind after hours. */
export const REDELIVERY_MS = 5 * MINUTE_MS
/** An alert that fires again this soon after it resolved is flapping. */
const FLAPPING_MS = 60 * MINUTE_MS
/** Scripts and Sentry's issue alerts may never resolve, and nobody looks at an old card. */
const SILENCE_MS = 24 * 60 * MINUTE_MS

const msBetween = (from: string, to: string): number => Date.parse(to) - Date.parse(from)

/** Fills in the times that the sender left out. What has neither counts in the order of arrival. */
export function timesOf(reading: Reading, last: Alert | undefined): Pick<Alert, 'at' | 'since'> {
  const earliest = last && !reading.since ? Date.parse(last.at) + 1 : 0
  const at = reading.at ?? new Date(Math.max(Date.now(), earliest)).toISOString()
  const goesOn =
    last?.change === 'firing' &&
    (reading.change === 'resolved' || msBetween(last.at, at) <= SILENCE_MS)
  return { at, since: reading.since ?? (goesOn ? last.since : at) }
}

/** Whether it tells of a time before the notice that is already known. */
export function isLate(alert: Alert, { event: last, receivedAt }: StoredEvent<Alert>): boolean {
  if (alert.change === 'resolved') {
    return msBetween(last.change === 'firing' ? last.since : last.at, alert.at) < 0
  }
  if (last.change === 'firing') {
    return msBetween(last.since, alert.since) < 0 || msBetween(last.at, alert.at) < 0
  }
  // Alertmanager resolves what Prometheus has stopped sending, and that can return with its old start.
  const isReminder = Date.parse(alert.at) - receivedAt.getTime() > REDELIVERY_MS
  return msBetween(last.at, alert.since) <= 0 && !isReminder
}

/** Whether a firing is so long after the last notice that it gets a card of its own. */
export function startsAfresh(alert: Alert, last: Alert): boolean {
  if (last.change === 'resolved') return msBetween(last.at, alert.since) > FLAPPING_MS
  return alert.since !== last.since && msBetween(last.at, alert.at) > SILENCE_MS
}
