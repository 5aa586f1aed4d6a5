import { z } from 'zod'
import { sha256 } from '../../lib/sha256.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { RunEvent } from '../repository/payloads.ts'
import type { Commit, CommitHistory } from '../repository/reader.ts'
import { parseAnswer, type RepositoryApi } from './api.ts'
import { Author, CommitTitle, Identified, isTarget, Sha } from './fields.ts'
import { readCommitChanges } from './files.ts'
import { isProviderError } from './requests.ts'

const MAX_RUNS_LISTED = 20

const Commits = z.array(
  z.object({
    sha: Sha,
    commit: z.object({ message: CommitTitle }),
    // Null, or empty, where the commit's address belongs to no account.
    author: Author,
    parents: z.array(z.unknown()),
  }),
)

const Comparison = z.object({
  status: z.string(),
  total_commits: z.number(),
  commits: Commits,
  files: z.array(z.object({ filename: z.string() })).nullish(),
})

const Passes = z.object({
  workflow_runs: z.array(
    z.object({ run_number: z.number(), head_sha: Sha, head_repository: Identified.nullish() }),
  ),
})

const Pull = z.object({ base: z.object({ sha: Sha }) })

export function commitHistory(
  api: RepositoryApi,
  watchTarget: TargetDetails,
  repositoryUrl: string,
): CommitHistory {
  const commitOf = ({ sha, commit, author, parents }: z.infer<typeof Commits>[number]): Commit => ({
    id: sha,
    title: commit.message,
    url: `${repositoryUrl}/commit/${sha}`,
    login: author?.name,
    isMerge: parents.length > 1,
  })

  async function find<Shape extends z.ZodType>(
    shape: Shape,
    path: string,
  ): Promise<z.output<Shape> | undefined> {
    const answer = await api.get(path).catch((error: unknown) => {
      if (!isProviderError(error, 'not-found')) throw error
    })
    return answer ? parseAnswer(shape, answer.data) : undefined
  }

  return {
    async lastPass({ subject, branch, order: [number] }: RunEvent) {
      const workflow = /^run:(\d+):/.exec(subject)?.[1]
      if (!workflow || !branch) return undefined
      const query = new URLSearchParams({
        branch,
        status: 'success',
        per_page: `${MAX_RUNS_LISTED}`,
      })
      const passes = await find(Passes, `/actions/workflows/${workflow}/runs?${query}`)
      // A fork's branch of the same name is listed too.
      return passes?.workflow_runs.find(
        (run) => run.run_number < number && isTarget(run.head_repository, watchTarget),
      )?.head_sha
    },

    baseOf: async (pull) => (await find(Pull, `/pulls/${pull}`))?.base.sha,

    async between(base, head) {
      // Unpaged, it lists the newest 250 commits. Its first page would have the oldest.
      const range = `${encodeURIComponent(base)}...${encodeURIComponent(head)}`
      const found = await find(Comparison, `/compare/${range}`)
      return (
        found && {
          commits: found.commits.map(commitOf).reverse(),
          total: found.total_commits,
          paths: found.files?.map(({ filename }) => filename) ?? [],
          isAncestor: found.status === 'ahead' || found.status === 'identical',
        }
      )
    },

    async latest(head, limit, path) {
      const query = new URLSearchParams({ sha: head, per_page: `${limit}`, ...(path && { path }) })
      return (await find(Commits, `/commits?${query}`))?.map(commitOf) ?? []
    },

    async changes({ id, url }) {
      const changes = await readCommitChanges(api, id, url)
      return changes.map((change) => ({ ...change, url: `${url}#${anchorOf(change.path)}` }))
    },
  }
}

/** Where a file's diff is on its commit's page. */
function anchorOf(path: string): string {
  return `diff-${sha256(path)}`
}
