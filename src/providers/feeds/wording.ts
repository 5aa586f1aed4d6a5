import type { Messages } from '../../i18n/en.ts'
import { isoDay } from '../../lib/text.ts'
import type { EvidenceGroup, Source } from '../../report/source.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { EventEvidence } from '../../research/watched.ts'
import type { Description } from '../provider.ts'
import type { NewsEntry, NewsEvent } from './payloads.ts'

// News in words: the same passages for the supervisor's signal and for the writer's evidence.

export function describeNews(
  event: NewsEvent,
  watchTarget: TargetDetails,
  words: Messages,
): Description {
  const { change, count, title } = event
  const topic = words.feed.topic[change](watchTarget.name)
  const entries = event.entries.map((entry) => passagesOf(event, entry, words).join('\n'))
  // The supervisor decides on the signal alone, so it holds every entry.
  const signal = [topic, ...entries].join('\n\n')
  const kind = event.entries.some(({ isEdit }) => isEdit) ? 'edited' : change
  return { headline: words.feed.headline[kind](count, title), topic, signal }
}

export function newsEvidence(
  event: NewsEvent,
  watchTarget: TargetDetails,
  words: Messages,
): EventEvidence {
  const { change, entries, count, at } = event
  const day = isoDay(new Date(at))
  const groups = entries.map((entry, index): EvidenceGroup => {
    const page = {
      location: watchTarget.url ?? watchTarget.name,
      title: watchTarget.name,
      date: day,
    }
    const item = { location: entry.url ?? page.location, title: entry.title, date: entry.date }
    const source: Source = change === 'changed' ? page : item
    return {
      // A thread keeps one finding of each label.
      label: words.feed.evidence[change](index + 1, at),
      excerpts: passagesOf(event, entry, words).map((text) => ({ source, text })),
    }
  })
  const caveats = count > entries.length ? [words.feed.onlySome(entries.length, count)] : []
  return { groups, caveats }
}

/** The old and the new are passages of their own, so that a note can cite either. */
function passagesOf({ change }: NewsEvent, entry: NewsEntry, { feed }: Messages): string[] {
  const { title, text, before } = entry
  if (change === 'published') {
    const item = text.startsWith(title) ? text : `${title}\n${text}`.trim()
    return [entry.isEdit ? `${feed.edited}: ${item}` : item]
  }
  const labelled = (label: string, passage: string): string =>
    `${label}${title && ` (${title})`}: ${passage}`
  if (entry.isEdit) return [labelled(feed.replaced, text)]
  if (!before) return [labelled(feed.added, text)]
  if (!text) return [labelled(feed.removed, before)]
  return [labelled(feed.before, before), labelled(feed.now, text)]
}
