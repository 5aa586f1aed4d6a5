import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RunEvent } from '../repository/payloads.ts'
import { Address, Author, CommitTitle, Name, Sha, Time } from './fields.ts'
import { appOf, originsOf } from './origins.ts'

/** Parsing it again changes nothing, so that a cursor can keep it. */
export const Commit = z.object({
  sha: Sha,
  commit: z.object({ message: CommitTitle, committer: z.object({ date: Time }) }),
  author: z.object({ login: Name.nullish(), type: z.string().nullish() }).nullish(),
  parents: z.array(z.object({ sha: Sha })),
})
export type Commit = z.infer<typeof Commit>

export const Status = z.object({
  id: z.number(),
  state: z.string(),
  context: Name,
  description: Name.nullish(),
  target_url: Address,
  creator: Author,
  updated_at: Time,
})

/** Up to ten of the branches that contain a commit, each with its own head. */
export const Branches = z.array(z.object({ name: Name, commit: z.object({ sha: Sha }) }))
const MAX_BRANCHES = 10

export type Place = Pick<RunEvent, 'on' | 'branch'>

export function statusEvent(
  watchTarget: TargetDetails,
  status: z.infer<typeof Status>,
  { sha, commit, author }: Commit,
  place: Place,
): RunEvent | undefined {
  const change = changeOfState(status.state)
  if (!change) return undefined
  return {
    type: 'run',
    change,
    key: `status:${status.id}`,
    subject: statusSubject(status.context, place.branch ?? sha),
    at: status.updated_at,
    title: commit.message || sha.slice(0, 7),
    url: status.target_url ?? (watchTarget.url && `${watchTarget.url}/commit/${sha}`),
    author: Author.parse(author),
    pipeline: status.context,
    ...place,
    commit: sha,
    // A slow build of an older commit can end after a newer one's.
    order: [Date.parse(commit.committer.date) / 1000, status.id],
    isRerun: true,
    ref: `status:${status.id}`,
    description: status.description || undefined,
    origins: originsOf(watchTarget, status.target_url, appOf(status.creator)),
  }
}

export function statusSubject(context: string, lane: string): string {
  return `status:${lane}:${context}`
}

/** Nothing for a state that is no result, such as `pending` or `inactive`. */
export function changeOfState(state: string): 'failed' | 'passed' | undefined {
  if (state === 'success') return 'passed'
  return state === 'failure' || state === 'error' ? 'failed' : undefined
}

/** A branch that ends at the commit was built. One that has merely grown from it was not. */
export function placeAmong(
  { defaultBranch }: TargetDetails,
  branches: z.infer<typeof Branches>,
  sha: string,
): Place {
  // No branch here has a fork's commit.
  if (branches.length === 0) return { on: 'pull' }
  const heads = branches.filter(({ commit }) => commit.sha === sha)
  const names = (heads.length > 0 ? heads : branches).map(({ name }) => name)
  if (defaultBranch && names.includes(defaultBranch))
    return { on: 'default-branch', branch: defaultBranch }
  const mayHideDefault =
    branches.length >= MAX_BRANCHES && !branches.some(({ name }) => name === defaultBranch)
  const isKnown = !mayHideDefault && (heads.length > 0 || names.length === 1)
  return { on: 'branch', branch: isKnown ? names[0] : undefined }
}
