import type { Db } from '../../db/schema.ts'
import { findLastEvent, type NewEvent, type StoredEvent } from '../../db/tables/events.ts'
import { updateTarget } from '../../db/tables/watch-targets.ts'
import { cleanBody, cleanName } from '../clean.ts'
import { authenticate, hashOf, jsonIn, safeLink } from '../hook.ts'
import { Rejection, type Webhook } from '../provider.ts'
import type { Recorder } from '../recorder.ts'
import type { Alert } from './payloads.ts'
import { isCritical } from './reactions.ts'
import { alertmanager } from './senders/alertmanager.ts'
import { pagerDuty } from './senders/pagerduty.ts'
import { plain } from './senders/plain.ts'
import type { Reading } from './senders/sender.ts'
import { legacySentry, sentry } from './senders/sentry.ts'
import { isLate, REDELIVERY_MS, timesOf } from './timeline.ts'

export const ALERTS = 'alerts'

const SENDERS = [alertmanager, pagerDuty, sentry, legacySentry, plain]
const EXPECTED =
  'Send the webhook of Alertmanager, Grafana Alerting, Sentry or PagerDuty (v3), or {"text": "…"}.'
const MAX_TEXT_CHARACTERS = 4000
const MAX_LABELS = 50
const MAX_MEGABYTES = 10

export function alertsWebhook(db: Db, record: Recorder): Webhook {
  return async (delivery, id) => {
    const targetKey = await authenticate(db, ALERTS, id, delivery)
    // The channel's few cards go to the first of a group.
    const readings = readingsIn(delivery.body).sort(
      (a, b) => Number(isCritical(b)) - Number(isCritical(a)),
    )
    const events: NewEvent[] = []
    for (const reading of readings) {
      const subject = `${reading.sender}:${hashOf(reading.identity)}`
      const last = (await findLastEvent(db, targetKey, subject)) as StoredEvent<Alert> | undefined
      const event = newsIn(reading, subject, last)
      if (event) events.push({ event, isPolled: false })
    }
    // A test is heard too. Locking the target first keeps two groups that overlap from a deadlock.
    await record(targetKey, events, (transaction) =>
      updateTarget(transaction, targetKey, { heardAt: new Date() }),
    )
  }
}

function readingsIn(body: Buffer): Reading[] {
  if (body.length > MAX_MEGABYTES * 2 ** 20)
    throw new Rejection(413, `The body is over ${MAX_MEGABYTES} MB.`)
  const fields: Record<string, unknown> = Object(jsonIn(body, EXPECTED))
  const sender = SENDERS.find(({ knows }) => knows(fields))
  if (!sender) throw new Rejection(400, `The body is of no sender that Riset knows. ${EXPECTED}`)
  return sender.read(fields)
}

/** Undefined for a redelivery, and for what a later delivery has overtaken. */
function newsIn(
  reading: Reading,
  subject: string,
  last: StoredEvent<Alert> | undefined,
): Alert | undefined {
  const digest = hashOf(JSON.stringify({ ...reading, omitted: undefined }))
  const isRecent = last && Date.now() - last.receivedAt.getTime() < REDELIVERY_MS
  if (isRecent && last.event.key.startsWith(digest)) return undefined
  // A reminder looks just as the first notice did, so only its place tells them apart.
  const key = reading.at || reading.occurrence ? digest : `${digest}:${last?.id ?? 0}`
  const alert = { ...cleaned(reading), ...timesOf(reading, last?.event), key, subject }
  return last && isLate(alert, last) ? undefined : alert
}

function cleaned(reading: Reading): Omit<Alert, 'key' | 'subject' | 'at' | 'since'> {
  const { sender, change, severity, omitted } = reading
  const labels = Object.entries(reading.labels).filter(([, value]) => value)
  return {
    type: 'alert',
    sender,
    change,
    isOngoing: change === 'firing',
    isUrgent: isCritical(reading),
    omitted,
    title: cleanName(reading.title),
    text: cleanBody(reading.text, MAX_TEXT_CHARACTERS),
    severity: severity && cleanName(severity),
    labels: Object.fromEntries(labels.slice(0, MAX_LABELS).map(cleanLabel)),
    url: safeLink(reading.url),
    runbook: safeLink(reading.runbook),
  }
}

/** A value is masked together with its name, which may be all that shows it to be a secret. */
function cleanLabel([name, value]: [string, string | undefined]): [string, string] {
  const [cleanedName = '', ...rest] = cleanName(`${name}=${value}`).split('=')
  return [cleanedName, rest.join('=')]
}
