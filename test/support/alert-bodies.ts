// What each sender posts. The fields follow its documentation or its source.

const START = Date.parse('2026-03-02T08:00:00Z')

/** So many minutes into the day of these alerts. */
const minute = (n: number): string => new Date(START + n * 60_000).toISOString()

interface Grouped {
  name?: string
  from?: number
  to?: number
  labels?: Record<string, string>
  annotations?: Record<string, string>
}

export function groupedAlert({
  name = 'HighLatency',
  from = 0,
  to,
  labels,
  annotations,
}: Grouped = {}) {
  return {
    status: to === undefined ? 'firing' : 'resolved',
    labels: { alertname: name, ...labels },
    annotations: { summary: 'Checkout is slow', ...annotations },
    startsAt: minute(from).replace('Z', '123456Z'),
    endsAt: to === undefined ? '0001-01-01T00:00:00Z' : minute(to),
    generatorURL: 'http://prometheus.example/graph?g0.expr=up+%3D%3D+0&g0.tab=1',
    fingerprint: `${name}${labels?.instance ?? ''}`,
  }
}

export function group(...alerts: ReturnType<typeof groupedAlert>[]) {
  return {
    version: '4',
    groupKey: '{}:{}',
    truncatedAlerts: 0,
    status: alerts.some(({ status }) => status === 'firing') ? 'firing' : 'resolved',
    receiver: 'riset',
    groupLabels: {},
    commonLabels: {},
    commonAnnotations: {},
    externalURL: 'http://alertmanager.example',
    alerts,
  }
}

export const alertmanager = (given?: Grouped) => group(groupedAlert(given))

export function grafana(given?: Grouped) {
  const alert = { ...groupedAlert(given), values: { B: 44.2 }, dashboardURL: '', panelURL: '' }
  return { ...group(alert), version: '1', orgId: 1, title: '[FIRING:1]', message: '**Firing**' }
}

export function pagerDuty(type: string, at: number, incident = 'Q1') {
  const data = {
    id: incident,
    type: 'incident',
    html_url: `https://shop.pagerduty.example/incidents/${incident}`,
    incident_key: 'checkout-down',
    created_at: minute(0),
    title: 'Checkout is down',
    service: { id: 'PS1', summary: 'Checkout', type: 'service_reference' },
    priority: null,
    urgency: 'high',
  }
  const event = { id: `${type}${at}`, event_type: type, resource_type: 'incident', agent: null }
  const ping = { message: 'Hello', type: 'ping' }
  return { event: { ...event, occurred_at: minute(at), data: type === 'pagey.ping' ? ping : data } }
}

export function sentry(action: string, data: object) {
  return { action, data, actor: { id: 'sentry', type: 'application' }, installation: { uuid: 'u' } }
}

const ERROR = { title: 'TypeError: total is undefined', culprit: 'cart.add', level: 'error' }

function sentryEvent(at: number) {
  const tags = [['environment', 'production'], ['user', 'email:buyer@example.com'], null]
  return { ...ERROR, event_id: `e${at}`, timestamp: Date.parse(minute(at)) / 1000, tags }
}

export function sentryIssueAlert(at: number) {
  const own = { issue_id: '77', datetime: minute(at), web_url: 'https://sentry.example/issues/77/' }
  return sentry('triggered', {
    event: { ...sentryEvent(at), ...own, message: '', project: 1 },
    triggered_rule: 'New errors',
  })
}

export function sentryIssue(action: string) {
  const own = { id: '77', firstSeen: minute(0), permalink: null, project: { slug: 'shop' } }
  return sentry(action, { issue: { ...ERROR, ...own } })
}

export function sentryMetric(action: string, to?: number) {
  return sentry(action, {
    description_text: '1000 events in the last 10 minutes',
    web_url: 'https://sentry.example/alerts/1/',
    metric_alert: {
      id: '4',
      alert_rule: { id: '7', name: 'Too many errors', environment: null },
      projects: ['shop'],
      date_started: minute(0),
      date_closed: to === undefined ? null : minute(to),
    },
  })
}

export function legacySentry(at: number) {
  const { culprit, level } = ERROR
  const own = { id: '77', project: 'shop', logger: null, url: 'https://sentry.example/issues/77/' }
  return { ...own, culprit, level, message: '', triggering_rules: [''], event: sentryEvent(at) }
}
