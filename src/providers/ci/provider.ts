import type { Db } from '../../db/schema.ts'
import { messages } from '../../i18n/messages.ts'
import { hookIn, planHook } from '../hook.ts'
import type {
  Plan,
  PlanContext,
  ProviderParts,
  ProviderPlugin,
  SignalProvider,
} from '../provider.ts'
import { repositoryEvents } from '../repository/events.ts'
import { repositoryRuns } from '../repository/feature.ts'
import type { RepositoryOptions } from '../repository/options.ts'
import { ownWatchOptions } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { promiseOf, withoutIdleFilters } from '../repository/promise.ts'
import { CI, ciWebhook } from './hook.ts'

/** Any CI that can send a request. */
export const ciProvider: ProviderPlugin = { open, feature: repositoryRuns }

function open({ db, record }: ProviderParts): SignalProvider<RepositoryEvent> {
  return {
    ...repositoryEvents(db, {}),
    id: CI,
    parseTarget: (text) => hookIn(CI, text),
    plan: async ({ name }, context) =>
      withoutIdleFilters(await plan(db, name, context), context.language),
    webhooks: { '/webhooks/ci/*': ciWebhook(db, record) },
  }
}

async function plan(
  db: Db,
  name: string,
  { channel, language, watchOptions: asked, baseUrl }: PlanContext,
): Promise<Plan | string> {
  const words = messages[language]
  if (!baseUrl) return words.watch.noServer
  const given = ownWatchOptions(asked)
  const isFit = given.filters.every(({ field }) => field === 'branch' || field === 'workflow')
  if (!isFit || given.topics.some((topic) => topic !== 'ci')) return words.watch.hookFilters
  const watchOptions: RepositoryOptions = { ...given, topics: ['ci'] }
  const hook = await planHook(db, CI, { name, channel, baseUrl })
  const promise = promiseOf(watchOptions, hook.watchTarget.details, words)
  const access = hook.credentials ? words.watch.credentials : words.watch.sameSecret
  return { ...hook, watchOptions, lines: [...promise, access] }
}
