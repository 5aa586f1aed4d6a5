import { z } from 'zod'
import { parseBody } from '../../hook.ts'
import type { Alert } from '../payloads.ts'
import { id, linesOf, type Reading, type Sender, time, words } from './sender.ts'

type Found = Omit<Reading, 'sender'>

/** Other tags name the user whom an error struck, or are too many to show. */
const TAGS = ['environment', 'release', 'server_name', 'transaction']
/** In seconds: the last that has a four-digit year. */
const MAX_TIMESTAMP = 253_402_300_799

/** An archived issue asks for no more attention. Assigning one changes nothing. */
const ISSUE_CHANGES = new Map<string, Alert['change']>([
  ['created', 'firing'],
  ['unresolved', 'firing'],
  ['resolved', 'resolved'],
  ['archived', 'resolved'],
  ['ignored', 'resolved'],
])

const Event = z.object({
  event_id: words,
  title: words,
  message: words,
  culprit: words,
  level: words,
  datetime: time.nullish(),
  timestamp: z.number().min(0).max(MAX_TIMESTAMP).optional().catch(undefined),
  tags: z.array(z.tuple([z.string(), words]).nullable().catch(null)).nullish(),
})

const EventOfIssue = Event.extend({ issue_id: id, web_url: words })

const Issue = z.object({
  id,
  title: z.string(),
  culprit: words,
  level: words,
  web_url: words,
  permalink: words,
  firstSeen: time.nullish(),
  project: z.object({ slug: words }).nullish(),
})

const MetricAlert = z.object({
  alert_rule: z.object({ id, name: z.string(), environment: words }),
  projects: z.array(z.string()).nullish(),
  date_started: time,
  date_closed: time.nullish(),
})

const Hook = z.object({
  action: z.string(),
  data: z.object({
    event: EventOfIssue.optional(),
    error: EventOfIssue.optional(),
    issue: Issue.optional(),
    metric_alert: MetricAlert.optional(),
    triggered_rule: words,
    description_text: words,
    web_url: words,
  }),
})

const LegacyHook = z.object({
  id,
  project: words,
  message: words,
  culprit: words,
  level: words,
  url: words,
  triggering_rules: z.array(z.string()).nullish(),
  event: Event,
})

/** The webhooks of an integration. Those of its installation and of comments change no alert. */
export const sentry: Sender = {
  knows: (body) =>
    'action' in body && 'data' in body && ('installation' in body || 'actor' in body),
  read(body) {
    const hook = parseBody(Hook, body)
    const found = ofEvent(hook) ?? ofIssue(hook) ?? ofMetric(hook)
    return found ? [{ ...found, sender: 'sentry' }] : []
  },
}

/** A project's older WebHooks plug-in, which never tells of a resolve. */
export const legacySentry: Sender = {
  knows: (body) => 'event' in body && 'project' in body,
  read(body) {
    const { id, event, project, url, triggering_rules, ...outer } = parseBody(LegacyHook, body)
    const { message, culprit, level } = outer
    const found = firingOf(id, { ...event, message, culprit, level }, triggering_rules?.join(', '))
    return [{ ...found, sender: 'sentry', url, labels: { project, ...found.labels } }]
  },
}

function ofEvent({ data }: z.output<typeof Hook>): Found | undefined {
  const event = data.event ?? data.error
  return event && { ...firingOf(event.issue_id, event, data.triggered_rule), url: event.web_url }
}

/** An event belongs to its issue, whose resolve ends it. */
function firingOf(issue: string, event: z.output<typeof Event>, rule: string | undefined): Found {
  const { title, message, culprit, timestamp } = event
  const tags = (event.tags ?? []).flatMap((tag) => (tag && TAGS.includes(tag[0]) ? [tag] : []))
  return {
    identity: `issue:${issue}`,
    occurrence: event.event_id,
    change: 'firing',
    title: title ?? message ?? culprit ?? issue,
    text: linesOf(message, culprit),
    severity: event.level,
    labels: { ...Object.fromEntries(tags), rule },
    at: event.datetime ?? (timestamp ? new Date(timestamp * 1000).toISOString() : undefined),
  }
}

function ofIssue({ action, data: { issue } }: z.output<typeof Hook>): Found | undefined {
  const change = ISSUE_CHANGES.get(action)
  if (!issue || !change) return undefined
  return {
    identity: `issue:${issue.id}`,
    change,
    title: issue.title,
    text: linesOf(issue.culprit),
    severity: issue.level,
    labels: { project: issue.project?.slug },
    url: issue.web_url ?? issue.permalink,
    at: (action === 'created' && issue.firstSeen) || undefined,
  }
}

/** Its action is `critical`, `warning` or `resolved`. */
function ofMetric({ action, data }: z.output<typeof Hook>): Found | undefined {
  if (!data.metric_alert) return undefined
  const { alert_rule: rule, projects, date_started, date_closed } = data.metric_alert
  const isResolved = action === 'resolved'
  return {
    identity: `rule:${rule.id}:${projects}`,
    change: isResolved ? 'resolved' : 'firing',
    title: rule.name,
    text: linesOf(data.description_text),
    severity: isResolved ? undefined : action,
    labels: { project: projects?.join(','), environment: rule.environment },
    url: data.web_url,
    since: date_started,
    at: (isResolved && date_closed) || undefined,
  }
}
