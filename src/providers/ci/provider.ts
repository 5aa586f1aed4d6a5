import type { Db } from '../../db/schema.ts'
import { listTargets } from '../../db/tables/watch-targets.ts'
import { listWatches } from '../../db/tables/watches.ts'
import { messages } from '../../i18n/messages.ts'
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
import { CI, ciWebhook, newHook } from './hook.ts'

const HOOK = /^ci:[\w.-]{1,50}(?= |$)/i

/** Any CI that can send a request. */
export const ciProvider: ProviderPlugin = { open, feature: repositoryRuns }

function open({ db, record }: ProviderParts): SignalProvider<RepositoryEvent> {
  return {
    ...repositoryEvents(db, {}),
    id: CI,
    parseTarget(text) {
      const [name] = HOOK.exec(text) ?? []
      return name
        ? { target: { name: name.toLowerCase() }, rest: text.slice(name.length).trim() }
        : undefined
    },
    plan: async ({ name }, context) =>
      withoutIdleFilters(await plan(db, name, context), context.language),
    webhooks: { '/webhooks/ci/*': ciWebhook(db, record) },
  }
}

/** A hook that the channel already has keeps its URL and its secret. */
async function plan(
  db: Db,
  name: string,
  { channel, language, watchOptions: asked, baseUrl: base }: PlanContext,
): Promise<Plan | string> {
  const words = messages[language]
  if (!base) return words.watch.noServer
  const given = ownWatchOptions(asked)
  const isFit = given.filters.every(({ field }) => field === 'branch' || field === 'workflow')
  if (!isFit || given.topics.some((topic) => topic !== 'ci')) return words.watch.hookFilters
  const watchOptions: RepositoryOptions = { ...given, topics: ['ci'] }
  const watches = await listWatches(db, { channel })
  const watchTargets = await listTargets(
    db,
    watches.map(({ targetKey }) => targetKey),
  )
  const old = watchTargets.find(({ provider, details }) => provider === CI && details.name === name)
  const { watchTarget, secret } = newHook(name)
  const promise = promiseOf(watchOptions, watchTarget.details, words)
  if (old) {
    const lines = [...promise, words.watch.sameSecret]
    return { watchTarget: { ...watchTarget, details: old.details }, watchOptions, lines }
  }
  const credentials = `RISET_URL=${base}/webhooks/ci/${watchTarget.details.id}\nRISET_SECRET=${secret}`
  return { watchTarget, watchOptions, lines: [...promise, words.watch.credentials], credentials }
}
