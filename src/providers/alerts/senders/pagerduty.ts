import { z } from 'zod'
import { parseBody } from '../../hook.ts'
import type { Alert } from '../payloads.ts'
import { id, type Sender, time, words } from './sender.ts'

/** Acknowledgements, notes, `pagey.ping` and the like change no alert. */
const CHANGES = new Map<string, Alert['change']>([
  ['incident.triggered', 'firing'],
  ['incident.reopened', 'firing'],
  ['incident.resolved', 'resolved'],
])

const Typed = z.object({ event: z.object({ event_type: z.string() }) })

const reference = z.object({ id: words, summary: words }).nullish()

const OfIncident = z.object({
  event: z.object({
    occurred_at: time,
    data: z.object({
      id,
      title: z.string(),
      html_url: words,
      incident_key: words,
      urgency: words,
      service: reference,
      priority: reference,
    }),
  }),
})

/** Its v3 webhooks. */
export const pagerDuty: Sender = {
  knows: ({ event }) => 'event_type' in Object(event),
  read(body) {
    const change = CHANGES.get(parseBody(Typed, body).event.event_type)
    if (!change) return []
    const { occurred_at: at, data } = parseBody(OfIncident, body).event
    const { incident_key, service, priority, urgency } = data
    return [
      {
        sender: 'pagerduty',
        // Each return of a problem is a new incident, but with the same key in its service.
        identity: incident_key ? `${service?.id}:${incident_key}` : data.id,
        change,
        title: data.title,
        text: data.title,
        severity: priority?.summary,
        labels: { service: service?.summary, urgency },
        url: data.html_url,
        at,
        since: change === 'firing' ? at : undefined,
      },
    ]
  },
}
