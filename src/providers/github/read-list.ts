import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { nextPage, parseAnswer, type RepositoryApi } from './api.ts'
import { type List, Phase, workflowNames } from './lists.ts'

/** How long a list that GitHub refused is left alone. */
export const REST_MS = 3_600_000
const MAX_PAGES = 5
const MAX_PHASES = 300
/** GitHub's lists can lag behind what has happened. */
const MARGIN_MS = 5 * 60_000
/** A run can stay queued for ever. */
const MAX_RUN_MS = 24 * 3_600_000
/** How long after its creation a label, or an alert's arrival on the default branch, is noticed. */
const MAX_LATE_MS = 14 * 24 * 3_600_000

/** How far a list has been read. Its times are milliseconds by GitHub's clock. */
export const Bookmark = z.object({
  etag: z.string().optional(),
  readAt: z.number().optional(),
  /** When the oldest run that had not ended began. It keeps its place in the list when it ends. */
  unfinishedAt: z.number().optional(),
  phases: z.array(z.tuple([z.number(), Phase])).optional(),
})
export type Bookmark = z.infer<typeof Bookmark>

export interface ListContext {
  api: RepositoryApi
  watchTarget: TargetDetails
  since: number
  now: number
  onMalformed(list: string): void
  /** A list had more that may be news than a poll reads. */
  onCut(): void
}

const Moment = z.string().transform(Date.parse).pipe(z.number()).optional().catch(undefined)

/** What is read of every item, however old or malformed it is. */
const Glance = z
  .object({
    number: z.number().optional(),
    state: z.string().nullish(),
    status: z.string().nullish(),
    draft: z.boolean().nullish(),
    created_at: Moment,
    updated_at: Moment,
    published_at: Moment,
  })
  .catch({})
type Item = z.infer<typeof Glance> & { json: unknown }

export async function readList(
  list: List,
  bookmark: Bookmark,
  listContext: ListContext,
): Promise<{ events: RepositoryEvent[]; bookmark: Bookmark }> {
  const { api, since, now } = listContext
  const floor = Math.max(since, (bookmark.readAt ?? 0) - MARGIN_MS)
  const depth = Math.min(floor, bookmark.unfinishedAt ?? floor)
  const listed = await readPages(api, list, bookmark.etag, depth)
  if (!listed) return { events: [], bookmark: { ...bookmark, readAt: now } }
  const items = listed.pages.flat()
  if (listed.cutAt && listed.cutAt >= Math.max(since, bookmark.readAt ?? 0)) listContext.onCut()
  const touched = items.filter((item) => touchedAt(item) >= floor).reverse()
  const events = await translate(list, touched, bookmark, listContext)
  const lateFloor = Math.min(floor, Math.max(since, now - MAX_LATE_MS))
  const isAwaitingDeeper = unfinishedAt(listed.pages.slice(1).flat(), now) !== undefined
  return {
    events: events.filter((event) => Date.parse(event.at) >= (isLate(event) ? lateFloor : floor)),
    bookmark: {
      // The ETag speaks only for the first page.
      etag: isAwaitingDeeper ? undefined : listed.etag,
      readAt: now,
      unfinishedAt: unfinishedAt(items, now),
      phases: phasesAfter(items, bookmark),
    },
  }
}

/** Undefined if nothing has changed. `cutAt` is the time that it reached, if it stopped short. */
async function readPages(
  api: RepositoryApi,
  list: List,
  etag: string | undefined,
  depth: number,
): Promise<{ pages: Item[][]; etag: string | undefined; cutAt?: number } | undefined> {
  const first = await api.get(list.path, { etag })
  if (first.status === 304) return undefined
  const pages: Item[][] = []
  let answer = first
  while (true) {
    const items = parseAnswer(list.items, answer.data).map((json) => ({
      ...Glance.parse(json),
      json,
    }))
    pages.push(items)
    const oldest = items.map((item) => item[list.order] ?? item.created_at).findLast(Boolean)
    const next = nextPage(list.path, answer)
    if (!next || (oldest ?? depth) < depth) break
    if (pages.length === MAX_PAGES) return { pages, etag: first.headers.etag, cutAt: oldest }
    answer = await api.get(next)
  }
  return { pages, etag: first.headers.etag }
}

async function translate(
  list: List,
  items: Item[],
  { phases }: Bookmark,
  { api, watchTarget, onMalformed }: ListContext,
): Promise<RepositoryEvent[]> {
  const known = new Map<number | undefined, Phase>(phases)
  const workflowName = workflowNames(api)
  const events: (RepositoryEvent | undefined)[] = []
  for (const { json, number } of items) {
    try {
      events.push(
        ...(await list.eventsOf(json, { watchTarget, was: known.get(number), workflowName })),
      )
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error
      onMalformed(list.name)
    }
  }
  return events.filter((event) => event !== undefined)
}

function touchedAt(item: Item): number {
  return Math.max(item.created_at ?? 0, item.updated_at ?? 0, item.published_at ?? 0)
}

/** These are dated by their subject's creation, since a list does not say when they happened. */
function isLate({ type, change }: RepositoryEvent): boolean {
  return change === 'labeled' || (type === 'alert' && change === 'opened')
}

function unfinishedAt(items: Item[], now: number): number | undefined {
  const starts = items
    .filter(({ status }) => status && status !== 'completed')
    .map((item) => item.created_at ?? 0)
    .filter((start) => start > now - MAX_RUN_MS)
  return starts.length > 0 ? Math.min(...starts) : undefined
}

function phasesAfter(items: Item[], { phases = [] }: Bookmark): Bookmark['phases'] {
  const listed = new Set(items.map(({ number }) => number))
  const current = items.flatMap(({ number, state, draft }): [number, Phase][] => {
    if (number === undefined) return []
    if (state && state !== 'open') return [[number, 'closed']]
    return draft ? [[number, 'draft']] : []
  })
  return [...current, ...phases.filter(([number]) => !listed.has(number))].slice(0, MAX_PHASES)
}
