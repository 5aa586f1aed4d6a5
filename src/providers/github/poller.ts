import { z } from 'zod'
import type { GitHubConfig } from '../../config/config.ts'
import type { ProviderError } from '../../report/event.ts'
import type { TargetDetails } from '../../report/watch.ts'
import { type Asked, type Polled, type Poller, Unavailable } from '../provider.ts'
import { TOPICS } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { type Connect, parseAnswer, type RepositoryApi } from './api.ts'
import { Repository } from './fields.ts'
import { LISTS, type List } from './lists.ts'
import type { Locate } from './locate.ts'
import { NESTED_TOPICS, Nested, readNested } from './nested-lists.ts'
import { Bookmark, type ListContext, REST_MS, readList } from './read-list.ts'
import { isProviderError } from './requests.ts'

const LASTING: ProviderError[] = ['bad-key', 'forbidden', 'not-found']

const KnownRepository = z.object({
  etag: z.string().optional(),
  watchTarget: z.object({
    id: z.string(),
    name: z.string(),
    url: z.string().optional(),
    isPrivate: z.boolean(),
    defaultBranch: z.string().optional(),
  }),
})
type KnownRepository = z.infer<typeof KnownRepository>

const ListState = Bookmark.extend({
  rest: z
    .object({ until: z.number(), providerError: z.enum(['forbidden', 'not-found']) })
    .optional(),
})
type ListState = z.infer<typeof ListState>

/** This shape is stored, with each list under `feeds`. One that cannot be read costs only a poll from the start. */
const Cursor = z
  .object({
    repository: KnownRepository.optional(),
    feeds: z.record(z.string(), ListState),
    nested: Nested.optional().catch(undefined),
  })
  .catch({ feeds: {} })

export function createPoller(config: GitHubConfig, connect: Connect, locate: Locate): Poller {
  return {
    intervalMs: (config.pollSeconds ?? defaultSeconds(config)) * 1000,
    fault: 'down',
    warning: (why, _target, { watch }) => watch.broken(why),
    patienceWith: (providerError) =>
      LASTING.includes(providerError) ? 1 : Number.POSITIVE_INFINITY,
    poll: (watchTarget, asked, signal) =>
      poll((name) => connect(name, signal), locate, watchTarget, asked),
  }
}

function defaultSeconds({ token, app, webhookSecret }: GitHubConfig): number {
  // Without credentials there are 60 requests an hour, and a poll takes five.
  if (!token && !app) return 900
  return webhookSecret ? 300 : 60
}

async function poll(
  apiOf: (name: string) => RepositoryApi,
  locate: Locate,
  known: TargetDetails,
  asked: Asked,
): Promise<Polled> {
  const cursor = Cursor.parse(asked.cursor)
  const { now, ...repository } = await readRepository(apiOf(known.name), cursor.repository)
  const { watchTarget } = repository
  // Its name has been given to another repository.
  if (watchTarget.id !== known.id) throw new Unavailable('not-found')
  const api = apiOf(watchTarget.name)
  const since = Math.floor(asked.since.getTime() / 1000) * 1000
  const wantsAlerts = asked.topics.includes('security')
  const hasCredentials = await api.hasCredentials()
  const readsAlerts = wantsAlerts && hasCredentials
  const lists = LISTS.filter(({ topic }) => topic !== 'security' || readsAlerts)
  const states = { ...cursor.feeds }
  const found: RepositoryEvent[] = []
  const malformed: string[] = []
  let isCut = false
  const listContext = {
    api,
    watchTarget,
    since,
    now,
    onMalformed: (name: string) => malformed.push(name),
    onCut() {
      isCut = true
    },
  }
  for (const list of lists) {
    const read = await readOrRest(list, states[list.name] ?? {}, listContext)
    states[list.name] = read.state
    found.push(...read.events)
  }
  // Without credentials even an unchanged list costs quota, and there is none to spare.
  const { nested, events: results = [] } = hasCredentials
    ? await readNested(
        cursor.nested,
        { lastPolledAt: lastPolledAt(cursor.feeds), topics: asked.topics },
        listContext,
      )
    : {}
  const events: RepositoryEvent[] = []
  for (const event of [...found, ...results]) events.push(await locate(api, watchTarget, event))
  const providerErrors = providerErrorsOf(lists, states)
  if (wantsAlerts && !readsAlerts) providerErrors.security = 'forbidden'
  for (const topic of NESTED_TOPICS)
    if (nested?.kinds[topic]?.isForbidden) providerErrors[topic] = 'forbidden'
  events.sort((first, second) => Date.parse(first.at) - Date.parse(second.at))
  return {
    watchTarget,
    events,
    cursor: { repository, feeds: states, nested },
    providerErrors,
    malformed,
    isCut,
  }
}

function lastPolledAt(states: Record<string, ListState>): number | undefined {
  const times = Object.values(states).flatMap(({ readAt }) => readAt ?? [])
  return times.length > 0 ? Math.max(...times) : undefined
}

async function readRepository(
  api: RepositoryApi,
  known: KnownRepository | undefined,
): Promise<KnownRepository & { now: number }> {
  const { status, data, headers } = await api.get('', { etag: known?.etag })
  const now = Date.parse(headers.date ?? '') || Date.now()
  if (known && status === 304) return { ...known, now }
  return { etag: headers.etag, watchTarget: parseAnswer(Repository, data), now }
}

async function readOrRest(
  list: List,
  { rest, ...bookmark }: ListState,
  listContext: ListContext,
): Promise<{ events: RepositoryEvent[]; state: ListState }> {
  if (rest && rest.until > listContext.now) return { events: [], state: { ...bookmark, rest } }
  try {
    const read = await readList(list, bookmark, listContext)
    return { events: read.events, state: read.bookmark }
  } catch (error) {
    if (!isProviderError(error, 'forbidden', 'not-found', 'expired')) throw error
    // 410 is how GitHub says that a feature is turned off.
    const providerError = error.providerError === 'forbidden' ? 'forbidden' : 'not-found'
    return {
      events: [],
      state: { ...bookmark, rest: { until: listContext.now + REST_MS, providerError } },
    }
  }
}

function providerErrorsOf(
  lists: List[],
  states: Record<string, ListState>,
): Polled['providerErrors'] {
  const providerErrors: Polled['providerErrors'] = {}
  for (const topic of TOPICS) {
    const rests = lists.filter((list) => list.topic === topic).map(({ name }) => states[name]?.rest)
    if (rests[0] && rests.every(Boolean)) providerErrors[topic] = rests[0].providerError
  }
  return providerErrors
}
