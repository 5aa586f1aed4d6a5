import type { Mode } from '../../db/tables/watch-targets.ts'
import { messages } from '../../i18n/messages.ts'
import type { ProviderPlugin } from '../provider.ts'
import {
  type Plan,
  type PlanContext,
  type ProviderParts,
  type SignalProvider,
  Unavailable,
} from '../provider.ts'
import { repositoryEvents } from '../repository/events.ts'
import { repositoryRuns } from '../repository/feature.ts'
import { reachesPastDefault } from '../repository/matching.ts'
import { ownWatchOptions, type RepositoryOptions, TOPICS, topicsOf } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { promiseOf, withoutIdleFilters } from '../repository/promise.ts'
import { gitHubChanges } from './changes.ts'
import { GITHUB, gitHubWebhook } from './intake.ts'
import { gitHubLookUps } from './look-ups/look-ups.ts'
import { NESTED_TOPICS, PULL_HEADS } from './nested-lists.ts'
import { withMembers } from './owner.ts'
import { createGitHub, type GitHub } from './provider.ts'
import { PUBLIC_HOST, type Repository, repositoryIn } from './target.ts'

export const gitHubProvider: ProviderPlugin = { open, feature: repositoryRuns }

function open(parts: ProviderParts): SignalProvider<RepositoryEvent, Repository> {
  const { config, db, mode, record, members } = parts
  const github = createGitHub(config.github)
  const hasCredentials = Boolean(config.github.token || config.github.app)
  const receive = github.receive && withMembers(github.receive, members, mode)
  return {
    ...repositoryEvents(db, github),
    id: GITHUB,
    needsListing: true,
    changes: gitHubChanges,
    lookUps: gitHubLookUps(db, github),
    parseTarget: (text) => repositoryIn(text, github.host),
    plan: async (target, context) =>
      withoutIdleFilters(
        await plan(github, { mode, hasCredentials }, target, context),
        context.language,
      ),
    poller: {
      ...github.poller,
      topicsOf: (watchOptions) => polledTopicsOf(ownWatchOptions(watchOptions)),
    },
    webhooks: receive && {
      '/webhooks/github': gitHubWebhook(db, record, receive, github.locate),
    },
  }
}

function polledTopicsOf(watchOptions: RepositoryOptions): Lowercase<string>[] {
  const topics = TOPICS.filter((topic) => topicsOf(watchOptions).includes(topic))
  if (!topics.includes('ci')) return topics
  const isOffDefault = watchOptions.only || reachesPastDefault(watchOptions)
  return [...topics, ...NESTED_TOPICS, ...(isOffDefault ? ([PULL_HEADS] as const) : [])]
}

async function plan(
  github: GitHub,
  { mode, hasCredentials }: { mode: Mode; hasCredentials: boolean },
  target: Repository,
  { watchOptions: asked, language, refusalOf, signal }: PlanContext,
): Promise<Plan | string> {
  const { name, number, host = github.host } = target
  const watchOptions = ownWatchOptions(asked)
  const words = messages[language]
  // Behind a proxy, only the repository's own address tells which GitHub this is.
  if (![github.host, PUBLIC_HOST].includes(host)) return words.watch.otherHost(github.host)
  const details = await github.findRepository(name, signal)
  const isThere = host === github.host || details.url?.startsWith(`https://${host}/`)
  if (!isThere) return words.watch.otherHost(github.host)
  const watchTarget = { details, pollAt: new Date() }
  const refusal = await refusalOf(details)
  if (refusal) return refusal
  const minutes = Math.ceil(github.poller.intervalMs / 60_000)
  const hasWebhook = mode === 'server' && github.receive !== undefined
  const how = [
    words.watch.checks(minutes, hasWebhook),
    ...(hasWebhook ? [] : [words.watch.pollingMisses(hasCredentials)]),
  ].join(' ')
  if (number === undefined)
    return { watchTarget, watchOptions, lines: [...promiseOf(watchOptions, details, words), how] }

  const full = `${details.name}#${number}`
  if (watchOptions.topics.length + watchOptions.filters.length > 0)
    return words.watch.takesNoFilters(full)
  const found = await github.findNumbered(details, number, signal).catch((error: unknown) => {
    if (!(error instanceof Unavailable && error.providerError === 'not-found')) throw error
  })
  if (!found) return words.watch.notFound(full)
  if (found.state !== 'open') return words.watch.hasEnded(full, words.event.state[found.state])
  const only = { number, head: found.head }
  return {
    watchTarget,
    watchOptions: { ...watchOptions, only },
    lines: [words.watch.follows[found.type](full), how],
  }
}
