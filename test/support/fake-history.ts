import type { Reply } from './fake-github-routes.ts'
import type { FakeChange, FakeRepository } from './fake-repository.ts'
import { freshCommit, type Json, user } from './github-payloads.ts'

interface CommitOptions {
  id?: string
  branch?: string
  title?: string
  /** Null for an author with no account. */
  author?: string | null
  changes?: FakeChange[]
}

const MAX_COMPARED = 250
const NOT_FOUND = { status: 404, body: { message: 'Not Found' } }

/** A repository's commits. A branch begins at the default branch's head. */
export class FakeHistory {
  readonly commits = new Map<string, CommitOptions & { parent?: string }>()
  /** Set one to force a push. */
  readonly heads = new Map<string, string>()
  readonly #repo: FakeRepository

  constructor(repo: FakeRepository) {
    this.#repo = repo
  }

  /** A commit on which nothing has run yet. */
  commit({ id = freshCommit(), branch, changes = [], ...options }: CommitOptions = {}): string {
    this.add(id, branch ?? this.#repo.json.default_branch, options)
    this.#repo.changes.set(id, changes)
    return id
  }

  add(id: string, branch: string, { title, author }: CommitOptions): void {
    if (this.commits.has(id)) return
    const parent = this.heads.get(branch) ?? this.heads.get(this.#repo.json.default_branch)
    this.commits.set(id, { title, author, parent })
    this.heads.set(branch, id)
  }

  /** Newest first. Empty for a commit that it does not have. */
  log(ref: string): string[] {
    const ids: string[] = []
    let id: string | undefined = this.heads.get(ref) ?? ref
    for (; id && this.commits.has(id); id = this.commits.get(id)?.parent) ids.push(id)
    return ids
  }
}

export function historyRoutes(
  repo: FakeRepository,
  { searchParams: query }: URL,
): Record<string, (first: string, second: string) => Reply> {
  const { history } = repo
  const limit = Number(query.get('per_page') ?? 30)
  const pathsOf = (id: string): string[] => repo.changes.get(id)?.map(({ path }) => path) ?? []
  const jsonOf = (sha: string): Json => {
    const { title = 'Round the totals', author, parent } = history.commits.get(sha) ?? {}
    return {
      sha,
      commit: { message: title },
      author: author === null ? null : user(author),
      parents: parent ? [{ sha: parent }] : [],
    }
  }
  return {
    '/commits': () => {
      const log = history.log(query.get('sha') ?? repo.json.default_branch)
      const path = query.get('path')
      const listed = log.filter((id) => !path || pathsOf(id).includes(path))
      return log.length > 0 ? { status: 200, body: listed.slice(0, limit).map(jsonOf) } : NOT_FOUND
    },
    '/compare/(.+)\\.\\.\\.(.+)': (base, head) => {
      const [old, now] = [history.log(decodeURIComponent(base)), history.log(head)]
      if (!now.some((id) => old.includes(id))) return NOT_FOUND
      const ahead = now.filter((id) => !old.includes(id))
      const statuses = now.includes(old[0] ?? '') ? ['identical', 'ahead'] : ['behind', 'diverged']
      const body = {
        status: statuses[Math.sign(ahead.length)],
        total_commits: ahead.length,
        commits: ahead.slice(0, MAX_COMPARED).reverse().map(jsonOf),
        files: [...new Set(ahead.flatMap(pathsOf))].slice(0, 300).map((filename) => ({ filename })),
      }
      return { status: 200, body }
    },
    '/actions/workflows/(\\d+)/runs': (id) => {
      const runs = repo.runs.filter(
        (run) =>
          run.workflow_id === Number(id) &&
          run.head_branch === (query.get('branch') ?? run.head_branch) &&
          run.conclusion === (query.get('status') ?? run.conclusion),
      )
      return {
        status: 200,
        body: { total_count: runs.length, workflow_runs: runs.slice(0, limit) },
      }
    },
  }
}
