import type { Envelope } from '../../report/event.ts'

// This shape is stored: add fields, and never change one.

/** An alert as any sender tells of it. Its subject is the alert's identity, and its title its name. */
export interface Alert extends Envelope {
  type: 'alert'
  change: 'firing' | 'resolved'
  sender: 'alertmanager' | 'grafana' | 'sentry' | 'pagerduty' | 'plain'
  /** When this firing began, in ISO form. */
  since: string
  severity?: string
  /** What the sender says of it. */
  text: string
  labels: Record<string, string>
  /** An http(s) address. */
  runbook?: string
  /** How many alerts of its group the sender left out. */
  omitted?: number
}
