import { sql } from 'kysely'
import type { Db } from '../../db/schema.ts'
import type { StoredEvent } from '../../db/tables/events.ts'
import type { Messages } from '../../i18n/en.ts'
import { inTurn, uniqueBy } from '../../lib/text.ts'
import type { EvidenceGroup, Excerpt } from '../../report/source.ts'
import { providerErrorOf, unlessUnavailable } from '../provider.ts'
import { isShowable, likeliestFirst, pathsNamedIn, pathsText } from './code.ts'
import type { RunEvent } from './payloads.ts'
import type { Change, Commit, CommitHistory, CommitRange } from './reader.ts'
import { shortCommit } from './wording.ts'

// The commits that may have broken a run, and how much of them a diagnosis reads.

/** A commit that a diagnosis was shown, and may blame. */
export interface Suspect extends Commit {
  /** The locations of its patches. */
  diffs: string[]
}

declare module '../../research/watched.ts' {
  interface EventEvidence {
    /** For a failed run whose commits could be listed. */
    suspects?: Suspect[]
  }
}

export interface CommitEvidence {
  groups: EvidenceGroup[]
  suspects?: Suspect[]
  /** The files that those commits changed. */
  paths: string[]
  caveats: string[]
}

/** What the commits are counted from. */
type Start =
  | { type: 'pass' | 'rewritten' | 'lost'; commit: string }
  | { type: 'pull' | 'branch' | 'none' | 'unlisted' }

interface Candidates extends Omit<CommitRange, 'isAncestor'> {
  start: Start
  /** Left out for the latest commits, which are no range. */
  base?: string
}

interface Read {
  commit: Commit
  changes: Change[]
}

interface Failure {
  stored: StoredEvent<RunEvent>
  defaultBranch: string | undefined
  /** The excerpts of its logs. */
  logged: string
}

const MAX_COMMITS = 10
const MAX_PATHS_TRACED = 3
const MAX_PATCHES = 15
const MAX_CHARACTERS = 24_000

/** The likeliest patches of the commits since a pipeline last passed, and how many those were. */
export async function commitEvidence(
  db: Db,
  history: CommitHistory | undefined,
  failure: Failure,
  words: Messages,
): Promise<CommitEvidence> {
  const nothing = { groups: [], paths: [], caveats: [] }
  const { commit: head } = failure.stored.event
  if (!history || !head) return nothing
  const unread = (error: unknown): string =>
    words.caveat.noDiff(words.providerError[providerErrorOf(error)])
  try {
    const candidates = await findCandidates(db, history, failure, head).catch((error: unknown) => {
      // A comparison that is too large times out.
      if (providerErrorOf(error) !== 'down') throw error
      return latest(history, head, { type: 'unlisted' })
    })
    const chosen = await choose(history, candidates, head, failure.logged)
    const answers = await Promise.allSettled(
      chosen.map(async (commit) => ({ commit, changes: await history.changes(commit) })),
    )
    const read = answers.flatMap((one) => (one.status === 'fulfilled' ? one.value : []))
    const faults = answers.flatMap((one) => (one.status === 'rejected' ? unread(one.reason) : []))
    const shown = withPatches(read, failure.logged, words)
    return {
      groups: shown.map(({ group }) => group),
      suspects: shown.map(({ suspect }) => suspect),
      paths: read.flatMap(({ changes }) => changes.map(({ path }) => path)),
      caveats: [accountOf(candidates, shown.length, words), ...faults.slice(0, 1)],
    }
  } catch (error) {
    return { ...nothing, caveats: [unread(error)] }
  }
}

export function nameOfCommit({ id, title, login }: Commit, { event }: Messages): string {
  const parts = [shortCommit(id), title && `“${title}”`, login && event.by(login)]
  return parts.filter(Boolean).join(' ')
}

async function findCandidates(
  db: Db,
  history: CommitHistory,
  { stored, defaultBranch }: Failure,
  head: string,
): Promise<Candidates> {
  const { event } = stored
  const passed =
    (await findLastPass(db, stored)) ?? (await history.lastPass(event).catch(unlessUnavailable))
  const since = passed && (await history.between(passed, head))
  if (since)
    return {
      ...since,
      base: passed,
      start: { type: since.isAncestor ? 'pass' : 'rewritten', commit: passed },
    }

  const base = (event.pull && (await history.baseOf(event.pull))) || defaultBranch
  const own = event.on !== 'default-branch' && base && (await history.between(base, head))
  // A tag's commit, or a merged branch's, is on the default branch already.
  if (own && own.total > 0) return { ...own, base, start: { type: event.pull ? 'pull' : 'branch' } }

  return latest(history, head, passed ? { type: 'lost', commit: passed } : { type: 'none' })
}

async function latest(history: CommitHistory, head: string, start: Start): Promise<Candidates> {
  const commits = await history.latest(head, MAX_COMMITS)
  return { commits, total: commits.length, paths: [], start }
}

/** By the order of the runs, since they may be heard of in any other. */
async function findLastPass(
  db: Db,
  { targetKey, event }: StoredEvent<RunEvent>,
): Promise<string | undefined> {
  const found = await db
    .selectFrom('events')
    .select(sql<string | null>`event ->> 'commit'`.as('commit'))
    .where((where) => where.and({ targetKey, subject: event.subject }))
    .where(sql<boolean>`event ->> 'change' = 'passed'`)
    .where(sql<boolean>`event -> 'order' < ${JSON.stringify(event.order)}::jsonb`)
    .orderBy(sql`event -> 'order'`, 'desc')
    .limit(1)
    .executeTakeFirst()
  return found?.commit ?? undefined
}

/** Of too many, first those that touched a file that the log names, and then the newest. */
async function choose(
  history: CommitHistory,
  { commits, total, paths, base }: Candidates,
  head: string,
  logged: string,
): Promise<Commit[]> {
  async function trace(path: string): Promise<Commit[]> {
    const found = await history.latest(head, MAX_COMMITS, path)
    if (!base || commits.length === total)
      return found.filter(({ id }) => commits.some((one) => one.id === id))
    // The range is listed only in part, so the file's history is cut where the base's begins.
    const [old] = await history.latest(base, 1, path)
    const end = found.findIndex(({ id }) => id === old?.id)
    return end < 0 ? found : found.slice(0, end)
  }
  const named = total > MAX_COMMITS ? pathsNamedIn(logged, paths).slice(0, MAX_PATHS_TRACED) : []
  const touching = await Promise.all(
    named.map(async (path) => (await trace(path).catch(unlessUnavailable)) ?? []),
  )
  // A merge's diff repeats those of the commits that it brings in.
  return uniqueBy([...inTurn(touching), ...commits], ({ id }) => id)
    .sort((a, b) => Number(a.isMerge) - Number(b.isMerge))
    .slice(0, MAX_COMMITS)
}

/** Commits take turns, so that a large one leaves room for the others. One that gets no room is left out. */
function withPatches(
  read: Read[],
  logged: string,
  words: Messages,
): { suspect: Suspect; group: EvidenceGroup }[] {
  const showable = read.map(({ changes }) => likeliestFirst(changes, logged).filter(isShowable))
  const kept = new Set<Change>()
  let room = MAX_CHARACTERS
  for (const change of likeliestFirst(inTurn(showable), logged)) {
    const { length } = change.patch
    if (kept.size === MAX_PATCHES || length > room) continue
    kept.add(change)
    room -= length
  }

  return read.flatMap(({ commit, changes }, at) => {
    const own = showable[at] ?? []
    const patches = own.filter((change) => kept.has(change))
    if (own.length > 0 && patches.length === 0) return []
    const name = words.event.commit(shortCommit(commit.id))
    const summary: Excerpt = {
      source: { location: commit.url, title: name },
      text: `${nameOfCommit(commit, words)}\n${pathsText(changes, logged, words)}`,
    }
    const diffs = patches.map(({ path, patch, url }) => ({
      source: { location: url, title: words.commits.diffIn(path, name) },
      text: patch,
    }))
    return {
      suspect: { ...commit, diffs: patches.map(({ url }) => url) },
      group: { label: name, excerpts: [summary, ...diffs] },
    }
  })
}

function accountOf({ start, total }: Candidates, read: number, { commits }: Messages): string {
  const passed = 'commit' in start ? shortCommit(start.commit) : ''
  if (start.type === 'pass' && total === 0) return commits.passedBefore
  return commits.read[start.type](read, total, passed)
}
