// Statuses and checks are listed by commit, and a deployment's results by deployment. So a poll
// first asks which of those are recent, and then reads the list of each.

import { z } from 'zod'
import type { RepositoryEvent, RunEvent } from '../repository/payloads.ts'
import { parseAnswer } from './api.ts'
import { CheckRun, checkEvent } from './checks.ts'
import { Deployment, DeploymentStatus, deploymentEvent } from './deployments.ts'
import { Identified, isTarget, Name, Sha, Time } from './fields.ts'
import { Items, type List } from './lists.ts'
import { Bookmark, type ListContext, REST_MS, readList } from './read-list.ts'
import { isProviderError } from './requests.ts'
import { Commit, Status, statusEvent } from './statuses.ts'

const PAGE_SIZE = 100
/** How long a deployment, or a pull request or a commit that is no longer the newest may take to get its result. */
const AWAITED_MS = 2 * 3_600_000

/** Each needs a permission of its own. Times are milliseconds by GitHub's clock. */
const Kind = z.object({
  /** Nothing older is news: it is from before Riset read these, or while it could not. */
  from: z.number(),
  restsUntil: z.number().optional(),
  /** A repository with no commit has no such list, which is no fault. */
  isForbidden: z.boolean().optional(),
  bookmarks: z.record(z.string(), Bookmark),
})
type Kind = z.infer<typeof Kind>

/** Parsing it again changes nothing, so that a cursor can keep it. */
const OpenPull = z.object({
  number: z.number(),
  updated_at: Time,
  head: z.object({ ref: Name, sha: Sha, repo: Identified.nullish() }),
})

/** The lists by their names as topics, so that a watch can say which of them it cannot read. */
export const NESTED_TOPICS = ['statuses', 'checks', 'deployments'] as const
/** The topic of a watch that asks for failures on pull requests. */
export const PULL_HEADS = 'pull-heads'

/** A commit that CI may report on, and where it stands. */
interface Head {
  commit: Commit
  place: Pick<RunEvent, 'on' | 'branch' | 'pull'>
}

export const Nested = z.object({
  pulls: z.object({ etag: z.string().optional(), items: z.array(OpenPull) }).optional(),
  pullHeads: z.array(Commit).optional(),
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
  { lastPolledAt, topics }: { lastPolledAt: number | undefined; topics: string[] },
  context: ListContext,
): Promise<{ events: RepositoryEvent[]; nested: Nested }> {
  const { since, now } = context
  const nested: Nested = { ...known, kinds: {} }
  const awaitedSince = Math.max(since, (lastPolledAt ?? since) - AWAITED_MS)
  let recent: Head[] | undefined

  async function heads(): Promise<Head[]> {
    recent ??= [
      ...(await defaultHeads(nested, awaitedSince, context)),
      ...(topics.includes(PULL_HEADS) ? await pullHeads(nested, awaitedSince, context) : []),
    ]
    return recent
  }

  const kinds: Record<(typeof NESTED_TOPICS)[number], () => Promise<List[]>> = {
    statuses: async () => (await heads()).map(statusesOf),
    checks: async () => (await heads()).map(checksOf),
    async deployments() {
      const path = `/deployments?per_page=${PAGE_SIZE}`
      const listed = await readIndex(path, Deployment, nested.deployments, context)
      nested.deployments = awaitedAmong(listed, awaitedSince, context)
      return nested.deployments.items.toReversed().map(resultsOf)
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
    const isForbidden = error.providerError === 'forbidden'
    return { events, kind: { from: now, restsUntil: now + REST_MS, isForbidden, bookmarks: {} } }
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

function awaitedAmong<Item extends { updated_at: string }>(
  { etag, items }: { etag?: string; items: Item[] },
  awaitedSince: number,
  { onCut }: ListContext,
): { etag?: string; items: Item[] } {
  const awaited = items.filter(({ updated_at }) => Date.parse(updated_at) >= awaitedSince)
  if (awaited.length === PAGE_SIZE) onCut()
  return { etag, items: awaited }
}

/** Oldest first. Only first parents were the branch's head: the others were built on their own branches. */
async function defaultHeads(
  nested: Nested,
  awaitedSince: number,
  context: ListContext,
): Promise<Head[]> {
  const path = `/commits?per_page=${PAGE_SIZE}`
  const { etag, items } = await readIndex(path, Commit, nested.commits, context)
  const recent: Commit[] = []
  let next = items[0]
  while (next) {
    const { commit, parents } = next
    recent.push(next)
    if (Date.parse(commit.committer.date) < awaitedSince) break
    next = items.find(({ sha }) => sha === parents[0]?.sha)
    if (!next && parents.length > 0 && items.length === PAGE_SIZE) context.onCut()
  }
  nested.commits = { etag, items: recent }
  const place = { on: 'default-branch', branch: context.watchTarget.defaultBranch ?? '' } as const
  return recent.toReversed().map((commit) => ({ commit, place }))
}

/** Of the open pull requests that changed lately, as a push changes one. */
async function pullHeads(
  nested: Nested,
  awaitedSince: number,
  context: ListContext,
): Promise<Head[]> {
  const { watchTarget } = context
  const path = `/pulls?state=open&sort=updated&direction=desc&per_page=${PAGE_SIZE}`
  const listed = await readIndex(path, OpenPull, nested.pulls, context).catch(asUnlisted)
  nested.pulls = awaitedAmong(listed, awaitedSince, context)
  const heads: Head[] = []
  for (const { number: pull, head } of nested.pulls.items) {
    // A webhook names no branch for a fork's commit, and both must tell of one subject.
    const branch = isTarget(head.repo, watchTarget) ? head.ref : undefined
    if (branch && branch === watchTarget.defaultBranch) continue
    const commit =
      nested.pullHeads?.find(({ sha }) => sha === head.sha) ?? (await readCommit(head.sha, context))
    if (commit) heads.push({ commit, place: { on: 'pull', branch, pull } })
  }
  nested.pullHeads = heads.map(({ commit }) => commit)
  return heads
}

/** Through the list, which leaves out its patches. A force-push may have taken it away. */
async function readCommit(sha: string, context: ListContext): Promise<Commit | undefined> {
  const path = `/commits?sha=${sha}&per_page=1`
  return (await readIndex(path, Commit, undefined, context).catch(asUnlisted)).items[0]
}

/** What is refused of pull requests must not stop the default branch's results. */
function asUnlisted(error: unknown): { items: never[] } {
  if (!isProviderError(error, 'forbidden', 'not-found', 'expired')) throw error
  return { items: [] }
}

function statusesOf({ commit, place }: Head): List {
  return {
    name: 'statuses',
    topic: 'ci',
    path: `/commits/${commit.sha}/statuses?per_page=100`,
    items: Items,
    order: 'created_at',
    eventsOf: async (item, { watchTarget }) => [
      statusEvent(watchTarget, Status.parse(item), commit, place),
    ],
  }
}

function checksOf({ commit: { sha, commit }, place }: Head): List {
  return {
    name: 'checks',
    topic: 'ci',
    path: `/commits/${sha}/check-runs?per_page=100`,
    items: CheckRuns,
    order: 'created_at',
    async eventsOf(item, { watchTarget }) {
      const listed = { branch: place.branch, title: commit.message }
      const event = checkEvent(watchTarget, CheckRun.parse(item), listed)
      return [event && { ...event, ...place }]
    },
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
