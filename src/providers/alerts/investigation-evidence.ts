import type { Db } from '../../db/schema.ts'
import { listNamesakes } from '../../db/tables/earlier-events.ts'
import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { MINUTE_MS } from '../../lib/durations.ts'
import { clip, grouped, isoDay, timeOf } from '../../lib/text.ts'
import type { EvidenceGroup, Excerpt, Source } from '../../report/source.ts'
import type { EventEvidence } from '../../research/watched.ts'
import type { ChannelRecord } from '../channel-record.ts'
import type { EvidenceContext } from '../provider.ts'
import type { Alert } from './payloads.ts'

declare module '../../research/watched.ts' {
  interface EventEvidence {
    /** For an alert: what its runbook is looked for by. */
    alert?: Pick<Alert, 'title' | 'runbook'>
  }
}

type Words = Messages['investigation']
type Gathered = Pick<EventEvidence, 'groups' | 'caveats'>

/** One time that an alert fired, however often its sender repeated that. */
interface Firing {
  since: string
  resolvedAt: string | undefined
}

const WINDOW_HOURS = 6
const MAX_CHANGES = 12
const MAX_EARLIER_EVENTS = 1000
const MAX_FIRINGS_LISTED = 3
const MAX_ALERT_CHARACTERS = 2000

/** The alert, what changed before it, and its earlier firings with what was said of them. */
export async function alertEvidence(
  db: Db,
  context: EvidenceContext<Alert>,
  record: ChannelRecord,
): Promise<EventEvidence> {
  const { event } = context.stored
  const words = messages[context.language].investigation
  const parts = [await changesBefore(event, record, words), await historyOf(db, context, record)]
  return {
    alert: event,
    groups: [alertGroup(context, words), ...parts.flatMap(({ groups }) => groups)],
    caveats: parts.flatMap(({ caveats }) => caveats),
  }
}

/** A researcher is shown only the labels of what was gathered, so this one is the whole alert. */
function alertGroup({ stored, watchTarget }: EvidenceContext<Alert>, words: Words): EvidenceGroup {
  const { title, since, severity, text, labels, url } = stored.event
  const pairs = Object.entries(labels).map(([name, value]) => `${name}=${value}`)
  const lines = [
    words.fired(title, timeOf(since)),
    severity && words.severity(severity),
    clip(pairs.join(', '), MAX_ALERT_CHARACTERS),
    text !== title && clip(text, MAX_ALERT_CHARACTERS),
  ]
  const label = lines.filter(Boolean).join('\n')
  const source = { location: url ?? watchTarget.details.name, title, date: dayOf(since) }
  return { label, excerpts: [{ source, text: label }] }
}

async function changesBefore(alert: Alert, record: ChannelRecord, words: Words): Promise<Gathered> {
  const to = new Date(alert.since)
  const from = new Date(to.getTime() - WINDOW_HOURS * 60 * MINUTE_MS)
  const { names, changes, caveats } = await record.changesIn({ from, to })
  if (names.length === 0) return { groups: [], caveats: [words.noRepository, ...caveats] }

  const chosen = changes.toSorted((a, b) => b.rank - a.rank).slice(0, MAX_CHANGES)
  const shown = chosen.map(({ event, name, text }): Excerpt => {
    const before = words.before(durationOf(event.at, alert.since, words), timeOf(event.at))
    return {
      source: {
        location: event.url ?? name,
        title: [name, event.title].filter(Boolean).join(': '),
        date: dayOf(event.at),
      },
      text: `${before}: ${text}`,
    }
  })
  const count = {
    source: recordSource(words.changes, alert),
    text: words.changeCount(changes.length, names.join(', '), WINDOW_HOURS),
  }
  const more = changes.length - shown.length
  return {
    groups: [{ label: words.changes, excerpts: [count, ...shown] }],
    caveats: [...caveats, ...(more > 0 ? [words.otherChanges(more)] : [])],
  }
}

async function historyOf(
  db: Db,
  { stored, language }: EvidenceContext<Alert>,
  record: ChannelRecord,
): Promise<Gathered> {
  const { event: alert } = stored
  const words = messages[language].investigation
  const namesakes = await listNamesakes(db, stored, MAX_EARLIER_EVENTS)
  const earlier = namesakes.filter(({ event }) => Date.parse(event.since) < Date.parse(alert.since))
  const firings = firingsIn(earlier.map(({ event }) => event))
  const first = firings.at(-1)
  const listed = firings
    .slice(0, MAX_FIRINGS_LISTED)
    .map(({ since, resolvedAt }) =>
      resolvedAt
        ? words.lasted(timeOf(since), durationOf(since, resolvedAt, words))
        : words.unresolved(timeOf(since)),
    )
  const count = first ? words.firedBefore(firings.length, dayOf(first.since)) : words.neverBefore
  const history = {
    source: recordSource(words.history, alert),
    text: [count, ...listed].join('\n'),
  }
  const { answer, replies, caveats } = await record.saidOf(earlier.map(({ id }) => id))
  const isCut = namesakes.length === MAX_EARLIER_EVENTS
  return {
    groups: [
      { label: words.history, excerpts: [history] },
      { label: words.saidThen, excerpts: [...(answer ? [answer] : []), ...replies] },
    ],
    caveats: [...caveats, ...(isCut ? [words.olderFirings] : [])],
  }
}

/** Newest first. */
function firingsIn(events: Alert[]): Firing[] {
  return grouped(events, ({ subject, since }) => `${subject} ${since}`)
    .map((all) => ({
      since: all[0]?.since ?? '',
      resolvedAt: all.find(({ change }) => change === 'resolved')?.at,
    }))
    .sort((a, b) => Date.parse(b.since) - Date.parse(a.since))
}

/** For what code counted, which has no address. */
function recordSource(title: string, { since }: Alert): Source {
  return { location: title, title, date: dayOf(since) }
}

function durationOf(from: string, to: string, words: Words): string {
  const minutes = Math.max(0, Math.floor((Date.parse(to) - Date.parse(from)) / MINUTE_MS))
  return words.duration(Math.floor(minutes / 60), minutes % 60)
}

function dayOf(at: string): string {
  return isoDay(new Date(at))
}
