import type { Card } from '../../db/tables/subjects.ts'
import type { Messages } from '../../i18n/en.ts'
import { clip, timeOf } from '../../lib/text.ts'
import type { EventCard } from '../../report/event-card.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { Description } from '../provider.ts'
import { isBugByLabels, visibleText } from './bug-report.ts'
import type { RepositoryEvent, RunEvent } from './payloads.ts'
import type { CardUpdate } from './reactions.ts'

// Events in words, for cards, lists and signals. All of it is plain text.

const MAX_SIGNAL_CHARACTERS = 6000

export function headlineOf(event: RepositoryEvent, all: Messages): string {
  const words = all.event
  const change = words.change[event.change]
  if (event.type === 'run' && event.environment)
    return words.deployment[event.change](event.environment)
  if (event.type === 'run') return `${event.pipeline} ${change} ${placeOf(event, words)}`.trim()
  return `${nameOf(event, words)} ${change}: ${event.title}`
}

function nameOf(event: RepositoryEvent, words: Messages['event']): string {
  if (event.type === 'release' && event.isPrerelease) return words.prerelease
  return 'number' in event ? `${words.type[event.type]} #${event.number}` : words.type[event.type]
}

function placeOf({ on, pull, branch, commit }: RunEvent, words: Messages['event']): string {
  if (pull) return words.on(`#${pull}`)
  if (on === 'pull' && commit) return words.on(words.commit(shortCommit(commit)))
  if (!branch) return ''
  return words.on(on === 'tag' ? words.tag(branch) : branch)
}

export function shortCommit(commit: string): string {
  return /^[\da-f]{40,}$/.test(commit) ? commit.slice(0, 7) : commit
}

/** Where it happened, and who did it. */
export function particularsOf(
  event: RepositoryEvent,
  watchTarget: TargetDetails,
  words: Messages,
): string {
  const change = event.type === 'run' && [
    (event.on === 'pull' || event.environment) && event.branch,
    [event.commit && shortCommit(event.commit), event.title && `“${event.title}”`].join(' ').trim(),
  ]
  const labels = 'labels' in event && event.labels.join(', ')
  const author = event.author && words.event.by(event.author.name)
  return [watchTarget.name, change, author, labels].flat().filter(Boolean).join(' · ')
}

export function descriptionOf(
  event: RepositoryEvent,
  watchTarget: TargetDetails,
  words: Messages,
): Description {
  return {
    headline: headlineOf(event, words),
    topic: topicOf(event, watchTarget, words),
    mark: markOf(event),
    details: particularsOf(event, watchTarget, words),
    signal: signalOf(event, watchTarget, words),
    entry: entryOf(event, words),
    state: stateOf(event, words),
  }
}

function markOf(event: RepositoryEvent): EventCard['mark'] {
  const { type, change } = event
  if (change === 'closed' || change === 'failed') return change
  if (change === 'merged' || change === 'passed') return 'good'
  if (type === 'alert') return 'alert'
  if (event.type === 'issue' && isBugByLabels(event)) return 'bug'
  return type === 'release' ? 'news' : 'open'
}

/** What an event changes on a card that is already up. */
export function updateOf(
  event: RepositoryEvent,
  { card, cardUpdate }: { card: Card; cardUpdate: CardUpdate },
  words: Messages,
): Partial<EventCard> {
  const { url } = event
  const mark = cardUpdate === 'flaky' ? 'flaky' : markOf(event)
  if (cardUpdate === 'changed') return { mark, heading: { text: headlineOf(event, words), url } }
  const commit = event.type === 'run' && event.commit ? shortCommit(event.commit) : ''
  const { again, fixed, flaky } = words.event
  const text = { again: again(card.times, commit), fixed: fixed(commit), flaky }[cardUpdate]
  return { mark, status: { text, url } }
}

/** For a list, where one failure must be told from the next. */
function entryOf(event: RepositoryEvent, words: Messages): string {
  const commit = event.type === 'run' && event.commit && shortCommit(event.commit)
  return [timeOf(event.at), headlineOf(event, words), commit].filter(Boolean).join(' · ')
}

/** What the supervisor is told. */
function signalOf(event: RepositoryEvent, watchTarget: TargetDetails, words: Messages): string {
  const body = 'body' in event ? visibleText(event.body) : ''
  const text = [headlineOf(event, words), particularsOf(event, watchTarget, words), body].join('\n')
  return clip(text.trim(), MAX_SIGNAL_CHARACTERS)
}

/** A run's topic counts as a person's words, so it has nothing that the event's author wrote. */
export function topicOf(
  event: RepositoryEvent,
  watchTarget: TargetDetails,
  { event: words }: Messages,
): string {
  const number = event.type === 'run' ? event.pull : 'number' in event && event.number
  const name = number ? `${watchTarget.name}#${number}` : watchTarget.name
  return event.type === 'run'
    ? (event.environment ? words.failedDeploymentIn : words.failureIn)(name)
    : `${words.type[event.type]} ${words.change[event.change]}: ${name}`
}

/** How an event leaves its subject, such as "main is red" or "#42 is merged". */
function stateOf(event: RepositoryEvent, words: Messages): string {
  const { state, is } = words.event
  const [name, detail] =
    event.type === 'run'
      ? [event.environment ?? event.branch ?? event.pipeline, headlineOf(event, words)]
      : [nameOf(event, words.event), event.title]
  return `${is(name, state[event.change])}: ${detail} (${timeOf(event.at)})`
}
