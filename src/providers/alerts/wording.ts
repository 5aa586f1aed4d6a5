import type { Card } from '../../db/tables/subjects.ts'
import type { Watch } from '../../db/tables/watches.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, timeOf } from '../../lib/text.ts'
import type { EventCard } from '../../report/event-card.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Description } from '../provider.ts'
import { missingLabels } from './filters.ts'
import type { Alert } from './payloads.ts'

const MAX_TEXT_CHARACTERS = 500
const MAX_NAMES = 20
const MAX_LABEL_CHARACTERS = 300
const MAX_HEADLINE_LABEL_CHARACTERS = 80

export function describe(alert: Alert, { name }: TargetDetails, language: Language): Description {
  const words = messages[language].alerts
  const { change, title, severity } = alert
  // Alerts of one rule share a name, and differ only in their labels.
  const named = [title, severity, labelsOf(alert, MAX_HEADLINE_LABEL_CHARACTERS)]
    .filter(Boolean)
    .join(' · ')
  const headline = `${words.change[change]}: ${named}`
  return {
    mark: markOf(alert),
    headline,
    topic: words.topic(name),
    state: `${headline} · ${statusOf(alert, language)}`,
    times: [alert.since, alert.at],
  }
}

export function overviewOf(
  firing: { title: string; count: number }[],
  language: Language,
): string[] {
  const total = firing.reduce((sum, { count }) => sum + count, 0)
  const names = firing.slice(0, MAX_NAMES).map(({ title, count }) => `${title} (${count})`)
  const listed = [...names, ...(firing.length > MAX_NAMES ? ['…'] : [])].join(', ')
  return [[messages[language].alerts.firingNow(total), listed].filter(Boolean).join(': ')]
}

/** `times` is how often it has been said to be firing. */
export function cardOf(
  alert: Alert,
  { times, recoveries }: Pick<Card, 'times' | 'recoveries'>,
  { language, watchOptions }: Watch,
): Partial<EventCard> {
  const words = messages[language].alerts
  const { change, title, severity, url, runbook, omitted, since, at } = alert
  const isFiring = change === 'firing'
  const repeats = isFiring ? words.again(times, timeOf(at)) : words.times(times)
  const text = [
    statusOf(alert, language),
    times > 1 && repeats,
    recoveries && words.recovered(recoveries),
  ]
    .filter(Boolean)
    .join(' · ')
  const status = { text, times: [since, at] }
  // A resolve may say less than the firing did, so the card keeps its words.
  if (!isFiring) return { mark: markOf(alert), status }
  const missing = missingLabels(alert, watchOptions)
  const texts = [
    alert.text !== title && clip(alert.text, MAX_TEXT_CHARACTERS),
    [severity, labelsOf(alert, MAX_LABEL_CHARACTERS)].filter(Boolean).join(' · '),
    omitted && words.omitted(omitted),
  ]
  return {
    mark: markOf(alert),
    heading: { text: words.heading(title), url },
    lines: [
      ...texts.flatMap((line) => (line ? [{ text: line }] : [])),
      ...(runbook ? [{ text: words.runbook, url: runbook }] : []),
    ],
    status,
    filterCaveat: missing.length > 0 ? words.unfiltered(missing.join(', ')) : '',
  }
}

function markOf({ change }: Alert): EventCard['mark'] {
  return change === 'firing' ? 'failed' : 'good'
}

function statusOf({ change, since, at }: Alert, language: Language): string {
  const words = messages[language].alerts
  if (change === 'firing') return words.firingSince(timeOf(since))
  if (since === at) return words.resolved(timeOf(at))
  return words.resolvedAfter(durationOf(Date.parse(at) - Date.parse(since), language), timeOf(at))
}

/** In its two largest units, and in seconds only under a minute. */
function durationOf(ms: number, language: Language): string {
  const { days, hours, minutes, seconds } = messages[language].alerts.unit
  const all = Math.floor(ms / 60_000)
  if (all < 1) return `${Math.max(0, Math.round(ms / 1000))} ${seconds}`
  const parts = [
    [Math.floor(all / (24 * 60)), days],
    [Math.floor(all / 60) % 24, hours],
    [all < 24 * 60 ? all % 60 : 0, minutes],
  ] as const
  return parts.flatMap(([n, unit]) => (n > 0 ? `${n} ${unit}` : [])).join(' ')
}

function labelsOf({ labels }: Alert, maxCharacters: number): string {
  const others = Object.entries(labels).filter(
    ([name]) => !['alertname', 'severity'].includes(name),
  )
  return clip(others.map(([name, value]) => `${name}=${value}`).join(' '), maxCharacters)
}
