import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { PushEvent } from '../repository/payloads.ts'
import { Address, Author, CommitTitle, Name, Sha, Time } from './fields.ts'

const Commit = z.object({ message: CommitTitle, timestamp: Time, url: Address })

export const Push = z.object({
  ref: Name,
  before: Sha.nullish(),
  after: Sha,
  deleted: z.boolean().nullish(),
  compare: Address,
  head_commit: Commit.nullish(),
  commits: z.array(z.unknown()).nullish(),
  // Only in a push is this a number of seconds.
  repository: z.object({ pushed_at: z.number().min(0).max(1e11).optional().catch(undefined) }),
  sender: Author,
})

export function pushEvent(
  watchTarget: TargetDetails,
  push: z.infer<typeof Push>,
): PushEvent | undefined {
  const { defaultBranch: branch } = watchTarget
  const { repository } = push
  const commit = push.head_commit ?? Commit.safeParse(push.commits?.at(-1)).data
  if (!branch || push.ref !== `refs/heads/${branch}` || push.deleted || !commit) return undefined
  return {
    type: 'push',
    change: 'pushed',
    key: `push:${push.before ?? ''}:${push.after}`,
    subject: `push:${branch}`,
    // A commit may have been made long before it was pushed.
    at: repository.pushed_at
      ? new Date(repository.pushed_at * 1000).toISOString()
      : commit.timestamp,
    title: commit.message || push.after.slice(0, 7),
    url: push.compare ?? commit.url,
    author: push.sender,
    branch,
  }
}
