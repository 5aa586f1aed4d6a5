// Statuses and checks are listed by commit, and a deployment's results by deployment. So a poll
// first asks which of those are recent, and then reads the list of each.

import { z } from 'zod'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { parseAnswer } from './api.ts'
import { CheckRun, checkEvent } from './checks.ts'
import { Deployment, DeploymentStatus, deploymentEvent } from './deployments.ts'
import { Items, type List } from './lists.ts'
import { Bookmark, type ListContext, REST_MS, readList } from './read-list.ts'
import { isProviderError } from './requests.ts'
import { Commit, Status, statusEvent } from './statuses.ts'

const MAX_COMMITS = 5
const MAX_DEPLOYMENTS = 20
/** How long a deployment, or a commit that is no longer the newest, may take to get its result. */
const AWAITED_MS = 2 * 3_600_000

/** Each needs a permission of its own. Times are milliseconds by GitHub's clock. */
const Kind = z.object({
  /** Nothing older is news: it is from before Riset read these, or while it could not. */
  from: z.number(),
  restsUntil: z.number().optional(),
  bookmarks: z.record(z.string(), Bookmark),
})
type Kind = z.infer<typeof Kind>

export const Nested = z.object({
  commits: z.object({ etag: z.string().optional(), items: z.array(Commit) }).optional(),
  deployments: z.object({ etag: z.string().optional(), items: z.array(Deployment) }).optional(),
  kinds: z.record(z.string(), Kind),
})
export type Nested = z.infer<typeof Nested>

const Dated = z.looseObject({ started_at: z.unknown(), completed_at: z.unknown() }).partial()
const CheckRuns = z
  .object({ check_runs: z.array(Dated.catch({})) })
  .transform(({ check_runs }) =>
    check_runs.map((run) => ({ ...run, created_at: run.started_at, updated_at: run.completed_at })),
  )

/** `lastPolledAt` is undefined in a watch target's first poll. */
export async function readNested(
  known: Nested | undefined,
  lastPolledAt: number | undefined,
  context: ListContext,
): Promise<{ events: RepositoryEvent[]; nested: Nested }> {
  const { since, now, watchTarget } = context
  const nested: Nested = { ...known, kinds: {} }
  const awaitedSince = Math.max(since, (lastPolledAt ?? since) - AWAITED_MS)
  const branch = watchTarget.defaultBranch ?? ''
  let recent: Commit[] | undefined

  async function commits(): Promise<Commit[]> {
    if (recent) return recent
    nested.commits = await readIndex('/commits?per_page=30', Commit, nested.commits, context)
    recent = recentCommits(nested.commits.items, awaitedSince)
    return recent
  }

  const kinds: Record<string, () => Promise<List[]>> = {
    statuses: async () => (await commits()).map((commit) => statusesOf(commit, branch)),
    checks: async () => (await commits()).map((commit) => checksOf(commit, branch)),
    async deployments() {
      const path = '/deployments?per_page=100'
      const { etag, items } = await readIndex(path, Deployment, nested.deployments, context)
      const awaited = items
        .filter(({ updated_at }) => Date.parse(updated_at) >= awaitedSince)
        .slice(0, MAX_DEPLOYMENTS)
      nested.deployments = { etag, items: awaited }
      return awaited.toReversed().map(resultsOf)
    },
  }
  const events: RepositoryEvent[] = []
  for (const [name, listsOf] of Object.entries(kinds)) {
    const kind = known?.kinds[name] ?? { from: lastPolledAt ?? since, bookmarks: {} }
    const isResting = (kind.restsUntil ?? 0) > now
    const read = isResting ? { events: [], kind } : await readKind(listsOf, kind, context)
    nested.kinds[name] = read.kind
    events.push(...read.events)
  }
  return { events, nested }
}

async function readKind(
  listsOf: () => Promise<List[]>,
  { from, bookmarks: known }: Kind,
  context: ListContext,
): Promise<{ events: RepositoryEvent[]; kind: Kind }> {
  const { now } = context
  const since = Math.max(context.since, from)
  const events: RepositoryEvent[] = []
  const bookmarks: Kind['bookmarks'] = {}
  try {
    for (const list of await listsOf()) {
      const read = await readList(list, known[list.path] ?? {}, { ...context, since })
      bookmarks[list.path] = read.bookmark
      events.push(...read.events)
    }
    return { events, kind: { from, bookmarks } }
  } catch (error) {
    if (!isProviderError(error, 'forbidden', 'not-found', 'expired')) throw error
    return { events, kind: { from: now, restsUntil: now + REST_MS, bookmarks: {} } }
  }
}

async function readIndex<Item>(
  path: string,
  shape: z.ZodType<Item>,
  known: { etag?: string; items: Item[] } | undefined,
  { api, onMalformed }: ListContext,
): Promise<{ etag?: string; items: Item[] }> {
  const { status, data, headers } = await api.get(path, { etag: known?.etag })
  if (known && status === 304) return known
  const parsed = parseAnswer(Items, data).map((item) => shape.safeParse(item).data)
  if (parsed.includes(undefined)) onMalformed(path)
  return { etag: headers.etag, items: parsed.filter((item) => item !== undefined) }
}

/** Oldest first. Only first parents were the branch's head: the others were built on their own branches. */
function recentCommits(listed: Commit[], awaitedSince: number): Commit[] {
  const recent: Commit[] = []
  let next = listed[0]
  while (next && recent.length < MAX_COMMITS) {
    const { commit, parents } = next
    recent.unshift(next)
    if (Date.parse(commit.committer.date) < awaitedSince) break
    next = listed.find(({ sha }) => sha === parents[0]?.sha)
  }
  return recent
}

function statusesOf(commit: Commit, branch: string): List {
  return {
    name: 'statuses',
    topic: 'ci',
    path: `/commits/${commit.sha}/statuses?per_page=100`,
    items: Items,
    order: 'created_at',
    eventsOf: async (item, { watchTarget }) => [
      statusEvent(watchTarget, Status.parse(item), commit, { on: 'default-branch', branch }),
    ],
  }
}

function checksOf({ sha, commit }: Commit, branch: string): List {
  return {
    name: 'checks',
    topic: 'ci',
    path: `/commits/${sha}/check-runs?per_page=100`,
    items: CheckRuns,
    order: 'created_at',
    eventsOf: async (item, { watchTarget }) => [
      checkEvent(watchTarget, CheckRun.parse(item), { branch, title: commit.message }),
    ],
  }
}

function resultsOf(deployment: Deployment): List {
  return {
    name: 'deployments',
    topic: 'ci',
    path: `/deployments/${deployment.id}/statuses?per_page=100`,
    items: Items,
    order: 'created_at',
    eventsOf: async (item, { watchTarget }) => [
      deploymentEvent(watchTarget, deployment, DeploymentStatus.parse(item)),
    ],
  }
}
