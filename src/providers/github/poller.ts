import { z } from 'zod'
import type { GitHubConfig } from '../../config/config.ts'
import type { Trouble } from '../../report/event.ts'
import type { OriginDetails } from '../../report/watch.ts'
import { type Asked, type Polled, type Poller, Unavailable } from '../provider.ts'
import { TOPICS } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { type Connect, parseAnswer, type RepositoryApi } from './api.ts'
import { Repository } from './fields.ts'
import { LISTS, type List } from './lists.ts'
import { Bookmark, type Reading, readList } from './read-list.ts'
import { isTrouble } from './requests.ts'

/** How long a list that GitHub refused is left alone. */
const REST_MS = 3_600_000
const LASTING: Trouble[] = ['bad-key', 'forbidden', 'not-found']

const KnownRepository = z.object({
  etag: z.string().optional(),
  origin: z.object({
    id: z.string(),
    name: z.string(),
    url: z.string().optional(),
    isPrivate: z.boolean(),
    defaultBranch: z.string().optional(),
  }),
})
type KnownRepository = z.infer<typeof KnownRepository>

const ListState = Bookmark.extend({
  rest: z.object({ until: z.number(), trouble: z.enum(['forbidden', 'not-found']) }).optional(),
})
type ListState = z.infer<typeof ListState>

/** This shape is stored, with each list under `feeds`. One that cannot be read costs only a poll from the start. */
const Cursor = z
  .object({ repository: KnownRepository.optional(), feeds: z.record(z.string(), ListState) })
  .catch({ feeds: {} })

export function createPoller(config: GitHubConfig, connect: Connect): Poller {
  return {
    intervalMs: (config.pollSeconds ?? defaultSeconds(config)) * 1000,
    fault: 'down',
    warning: (why, _origin, { watch }) => watch.broken(why),
    patienceWith: (trouble) => (LASTING.includes(trouble) ? 1 : Number.POSITIVE_INFINITY),
    poll: (origin, asked, signal) => poll((name) => connect(name, signal), origin, asked),
  }
}

function defaultSeconds({ token, app, webhookSecret }: GitHubConfig): number {
  // Without credentials there are 60 requests an hour, and a poll takes five.
  if (!token && !app) return 900
  return webhookSecret ? 300 : 60
}

async function poll(
  apiOf: (name: string) => RepositoryApi,
  known: OriginDetails,
  asked: Asked,
): Promise<Polled> {
  const cursor = Cursor.parse(asked.cursor)
  const { now, ...repository } = await readRepository(apiOf(known.name), cursor.repository)
  const { origin } = repository
  // Its name has been given to another repository.
  if (origin.id !== known.id) throw new Unavailable('not-found')
  const api = apiOf(origin.name)
  const since = Math.floor(asked.since.getTime() / 1000) * 1000
  const wantsAlerts = asked.topics.includes('security')
  const readsAlerts = wantsAlerts && (await api.hasCredentials())
  const lists = LISTS.filter(({ topic }) => topic !== 'security' || readsAlerts)
  const states = { ...cursor.feeds }
  const events: RepositoryEvent[] = []
  const malformed: string[] = []
  const reading = { api, origin, since, now, onMalformed: (name: string) => malformed.push(name) }
  for (const list of lists) {
    const read = await readOrRest(list, states[list.name] ?? {}, reading)
    states[list.name] = read.state
    events.push(...read.events)
  }
  const troubles = troublesOf(lists, states)
  if (wantsAlerts && !readsAlerts) troubles.security = 'forbidden'
  events.sort((first, second) => Date.parse(first.at) - Date.parse(second.at))
  return { origin, events, cursor: { repository, feeds: states }, troubles, malformed }
}

async function readRepository(
  api: RepositoryApi,
  known: KnownRepository | undefined,
): Promise<KnownRepository & { now: number }> {
  const { status, data, headers } = await api.get('', { etag: known?.etag })
  const now = Date.parse(headers.date ?? '') || Date.now()
  if (known && status === 304) return { ...known, now }
  return { etag: headers.etag, origin: parseAnswer(Repository, data), now }
}

async function readOrRest(
  list: List,
  { rest, ...bookmark }: ListState,
  reading: Reading,
): Promise<{ events: RepositoryEvent[]; state: ListState }> {
  if (rest && rest.until > reading.now) return { events: [], state: { ...bookmark, rest } }
  try {
    const read = await readList(list, bookmark, reading)
    return { events: read.events, state: read.bookmark }
  } catch (error) {
    if (!isTrouble(error, 'forbidden', 'not-found', 'expired')) throw error
    // 410 is how GitHub says that a feature is turned off.
    const trouble = error.trouble === 'forbidden' ? 'forbidden' : 'not-found'
    return { events: [], state: { ...bookmark, rest: { until: reading.now + REST_MS, trouble } } }
  }
}

function troublesOf(lists: List[], states: Record<string, ListState>): Polled['troubles'] {
  const troubles: Polled['troubles'] = {}
  for (const topic of TOPICS) {
    const rests = lists.filter((list) => list.topic === topic).map(({ name }) => states[name]?.rest)
    if (rests[0] && rests.every(Boolean)) troubles[topic] = rests[0].trouble
  }
  return troubles
}
