import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import { cleanBody, cleanName } from '../clean.ts'
import type { AlertEvent } from '../repository/payloads.ts'
import { Address, Body, Name, Time } from './fields.ts'

/** As they are spelt in the API's paths. */
export const ALERT_KINDS = ['dependabot', 'code-scanning', 'secret-scanning'] as const
export type AlertKind = (typeof ALERT_KINDS)[number]

const Text = Name.nullish()

const Instance = z.object({
  ref: Text,
  message: z.object({ text: Body }).nullish(),
  location: z.object({ path: Text, start_line: z.number().nullish() }).nullish(),
})

/** The fields of all three kinds. `secret` is not among them, so parsing drops it. */
export const Alert = z.object({
  number: z.number(),
  state: z.string().nullish(),
  html_url: Address,
  created_at: Time,
  updated_at: Time.nullish(),
  fixed_at: Time.nullish(),
  dismissed_at: Time.nullish(),
  auto_dismissed_at: Time.nullish(),
  resolved_at: Time.nullish(),
  dependency: z
    .object({ package: z.object({ name: Text, ecosystem: Text }).nullish(), manifest_path: Text })
    .nullish(),
  security_advisory: z
    .object({
      summary: Text,
      description: Body,
      severity: Text,
      identifiers: z.array(z.object({ value: Text })).nullish(),
    })
    .nullish(),
  security_vulnerability: z
    .object({
      vulnerable_version_range: Text,
      first_patched_version: z.object({ identifier: Text }).nullish(),
    })
    .nullish(),
  rule: z
    .object({ id: Text, description: Text, severity: Text, security_severity_level: Text })
    .nullish(),
  most_recent_instance: Instance.nullish(),
  instances: z.array(Instance).nullish(),
  secret_type: Text,
  secret_type_display_name: Text,
})
type Alert = z.infer<typeof Alert>

export type AlertStep = 'created' | 'appeared' | 'reopened' | 'closed'

export function alertEvent(kind: AlertKind, alert: Alert, step: AlertStep): AlertEvent {
  const subject = `${kind}:${alert.number}`
  const at = timeOf(alert, step)
  const isFirst = step === 'created' || step === 'appeared'
  return {
    type: 'alert',
    change: step === 'closed' ? 'closed' : 'opened',
    key: isFirst ? `${subject}:opened` : `${subject}:${step}:${at}`,
    subject,
    isLeak: kind === 'secret-scanning',
    at,
    title: cleanName(titleOf(alert) || `${kind} #${alert.number}`),
    body: bodyOf(alert),
    url: alert.html_url,
  }
}

/** Code scanning also reports on other branches. A dismissal by a person names none. */
export function isOnDefaultBranch(
  watchTarget: TargetDetails,
  alert: Alert,
  ref?: string | null,
): boolean {
  const named = ref || instanceOf(alert)?.ref
  return !named || named.replace(/^refs\/heads\//, '') === watchTarget.defaultBranch
}

function timeOf(alert: Alert, step: AlertStep): string {
  if (step === 'created') return alert.created_at
  const ends = [alert.fixed_at, alert.dismissed_at, alert.auto_dismissed_at, alert.resolved_at]
  const closedAt = step === 'closed' ? ends.filter(Boolean).sort().at(-1) : undefined
  return closedAt ?? alert.updated_at ?? alert.created_at
}

function titleOf(alert: Alert): string | null | undefined {
  const { security_advisory: advisory, rule } = alert
  return advisory?.summary || rule?.description || rule?.id || secretTypeOf(alert)
}

function bodyOf(alert: Alert): string {
  const { dependency, security_advisory: advisory, security_vulnerability: range, rule } = alert
  const instance = instanceOf(alert)
  const facts = {
    Package: dependency?.package?.name,
    Ecosystem: dependency?.package?.ecosystem,
    Manifest: dependency?.manifest_path,
    Kind: secretTypeOf(alert),
    Severity: advisory?.severity ?? rule?.security_severity_level ?? rule?.severity,
    Identifiers: advisory?.identifiers?.map(({ value }) => value).join(', ') ?? rule?.id,
    'Vulnerable range': range?.vulnerable_version_range,
    'First patched version': range?.first_patched_version?.identifier,
    Location: [instance?.location?.path, instance?.location?.start_line].filter(Boolean).join(':'),
    // Last, since it is the one that may be long enough to be cut.
    Description: advisory?.description || instance?.message?.text || rule?.description,
  }
  const lines = Object.entries(facts).flatMap(([label, text]) => (text ? `${label}: ${text}` : []))
  return cleanBody(lines.join('\n'))
}

function secretTypeOf(alert: Alert): string | null | undefined {
  return alert.secret_type_display_name ?? alert.secret_type
}

function instanceOf(alert: Alert): z.infer<typeof Instance> | undefined {
  return alert.most_recent_instance ?? alert.instances?.[0]
}
