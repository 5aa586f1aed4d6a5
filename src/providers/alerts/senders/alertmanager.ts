import { z } from 'zod'
import { isWebAddress } from '../../../report/links.ts'
import { parseBody } from '../../hook.ts'
import { Rejection } from '../../provider.ts'
import { linesOf, type Reading, type Sender, time, words } from './sender.ts'

// Grafana Alerting is built on Alertmanager, and sends the same body with more fields.

const MAX_ALERTS = 1000
/** Go's zero time, which stands for none. */
const NEVER = '0001-01-01T00:00:00.000Z'

const pairs = z
  .record(z.string(), z.string())
  .nullish()
  .transform((given) => given ?? {})
const knownTime = time.nullish().transform((at) => (at && at !== NEVER ? at : undefined))

const GroupedAlert = z.object({
  status: z.enum(['firing', 'resolved']),
  labels: pairs,
  annotations: pairs,
  startsAt: knownTime,
  endsAt: knownTime,
  generatorURL: words,
  fingerprint: words,
  values: z.record(z.string(), z.unknown()).nullish(),
})

const Group = z.object({ alerts: z.array(GroupedAlert), truncatedAlerts: z.int().min(0).nullish() })

export const alertmanager: Sender = {
  knows: (body) => 'alerts' in body,
  read(body) {
    if (Array.isArray(body.alerts) && body.alerts.length > MAX_ALERTS) {
      throw new Rejection(413, `A delivery can hold ${MAX_ALERTS} alerts. Set max_alerts to that.`)
    }
    const { alerts, truncatedAlerts } = parseBody(Group, body)
    const sender = 'orgId' in body ? 'grafana' : 'alertmanager'
    return alerts
      .filter((alert) => !isTest(alert))
      .map((alert) => ({ ...readingOf(alert), sender, omitted: truncatedAlerts || undefined }))
  },
}

/** What the Test button of Grafana's contact point sends. It never resolves. */
function isTest({ labels }: z.output<typeof GroupedAlert>): boolean {
  return labels.alertname === 'TestAlert' && labels.instance === 'Grafana'
}

function readingOf(alert: z.output<typeof GroupedAlert>): Omit<Reading, 'sender'> {
  const { status, labels, annotations, values } = alert
  const { summary, description, runbook_url, runbook, ...others } = annotations
  const link = [runbook_url, runbook].find((one) => one && isWebAddress(one))
  const notes = Object.entries({ ...others, runbook: link ? '' : (runbook_url ?? runbook) })
    .filter(([name, value]) => value && !name.startsWith('__'))
    .map(([name, value]) => `${name}: ${value}`)
  const measured = Object.entries(values ?? {}).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}`,
  )
  return {
    identity: alert.fingerprint ?? JSON.stringify(Object.entries(labels).sort()),
    change: status,
    title: labels.alertname || summary || Object.values(labels).join(' '),
    text: linesOf(summary, description, ...notes, measured.join(' ')),
    severity: labels.severity,
    labels,
    url: alert.generatorURL,
    runbook: link,
    since: alert.startsAt,
    at: status === 'resolved' ? alert.endsAt : undefined,
  }
}
