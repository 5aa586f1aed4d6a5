import { nameOf, targetAt } from '../../documents/snapshots/address.ts'
import { messages } from '../../i18n/messages.ts'
import { cleanName } from '../clean.ts'
import type { ProviderPlugin } from '../provider.ts'
import {
  type Plan,
  type PlanContext,
  type ProviderParts,
  providerErrorOf,
  type SignalProvider,
  type Target,
} from '../provider.ts'
import { addressIn } from '../target.ts'
import { linksIn, MAX_LINKED_FILES } from './linked-files.ts'
import { news } from './news-run.ts'
import type { NewsEvent } from './payloads.ts'
import { createFeeds, type Feeds } from './provider.ts'
import { describeNews, newsEvidence } from './wording.ts'

interface Page extends Target {
  url: URL
}

/** Less than the whole look-up has, since the watch is stored after it. */
const FIRST_READ_MS = 1800

export const feedsProvider: ProviderPlugin = { open, feature: { runKinds: { news } } }

function open({ config, db, sources }: ProviderParts): SignalProvider<NewsEvent, Page> {
  const feeds = createFeeds({ db, sources, intervalMs: config.feedPollMs })
  return {
    id: 'feeds',
    hasOneThread: true,
    parseTarget(text) {
      const { url, rest = '' } = addressIn(text) ?? {}
      return (
        url && {
          target: { name: nameOf(url), url, idIn: (channel) => targetAt(url, channel).id },
          rest,
        }
      )
    },
    plan: ({ name, url }, context) =>
      plan(feeds, url, context).catch((error: unknown) => {
        const { feed, providerError } = messages[context.language]
        return feed.cannotWatch(name, providerError[providerErrorOf(error)])
      }),
    poller: feeds.poller,
    // A poll has already left out all that is not new.
    react: () => ({ trigger: { kind: 'news' } }),
    describe: (event, watchTarget, language) =>
      describeNews(event, watchTarget, messages[language]),
    nameOfCount({ type, change }, language) {
      const words = messages[language].event
      return `${words.type[type]} ${words.change[change]}`
    },
    evidence: ({ stored, watchTarget, language }) =>
      newsEvidence(stored.event, watchTarget.details, messages[language]),
  }
}

/** A site that is too slow to be read now is watched all the same, from its first poll. */
async function plan(
  feeds: Feeds,
  url: URL,
  { channel, language, watchOptions, hasModel }: PlanContext,
): Promise<Plan | string> {
  const { feed: words } = messages[language]
  if (url.username || url.password) return words.noLogin
  const signal = AbortSignal.timeout(FIRST_READ_MS)
  const cursor = await feeds.baseline(url.href, channel, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error
  })
  const details = targetAt(url, channel, cursor?.memory.type)
  const { intervalMs } = feeds.poller
  const pollAt = new Date(Date.now() + (signal.aborted ? 0 : intervalMs))
  const { instruction } = watchOptions
  const data = cursor?.memory.type === 'data' ? cursor.memory : undefined
  const { volatile = [], counters = [] } = data ?? {}
  const links = linksIn(cursor?.memory).length
  const lines = [
    words.watching[cursor?.memory.type ?? 'slow'](details.name),
    words.checks(Math.ceil(intervalMs / 60_000)),
    volatile.length > 0 && words.volatile(cleanName(volatile.join(', '))),
    counters.length > 0 && words.counters(counters.join(', ')),
    data && words.unlessNamed,
    links > 0 && words.linkedFiles(links, MAX_LINKED_FILES),
    hasModel ? instruction && words.whatMatters(instruction) : words.noModel(Boolean(instruction)),
  ].flatMap((line) => line || [])
  return { watchTarget: { details, pollAt }, watchOptions, lines, cursor }
}
