import { findJob, type Reply, refusal } from './fake-github-routes.ts'
import type { FakeRepository } from './fake-repository.ts'
import { freshCommit, freshId, type Json, timestamp, user } from './github-payloads.ts'

// The routes that only look-ups use, and what they serve beyond a `FakeRepository`.

interface Extras {
  commits: Json[]
  comments: Json[]
  deployments: Json[]
  /** What a search returns besides, as if its words had widened it. */
  strays: Json[]
}

const extras = new WeakMap<FakeRepository, Extras>()

export function extrasOf(repo: FakeRepository): Extras {
  const own = extras.get(repo) ?? { commits: [], comments: [], deployments: [], strays: [] }
  extras.set(repo, own)
  return own
}

export function addCommit(repo: FakeRepository, message: string, files: Json[] = []): Json {
  const sha = freshCommit()
  const commit = {
    sha,
    html_url: `${repo.json.html_url}/commit/${sha}`,
    author: user(),
    commit: { message, author: { name: 'Sari' }, committer: { date: timestamp() } },
    files: files.map((one) => ({
      ...one,
      blob_url: `${repo.json.html_url}/blob/${sha}/${one.filename}`,
    })),
  }
  extrasOf(repo).commits.unshift(commit)
  return commit
}

export function addComment(repo: FakeRepository, issue: Json, body: string): void {
  const html_url = `${issue.html_url}#issuecomment-${freshId()}`
  extrasOf(repo).comments.push({
    on: issue.number,
    body,
    user: user('budi'),
    created_at: timestamp(),
    html_url,
  })
}

export function addDeployment(repo: FakeRepository, environment: string, state: string): void {
  const common = { id: freshId(), sha: freshCommit(), ref: 'main', creator: user() }
  extrasOf(repo).deployments.unshift({ ...common, environment, state, created_at: timestamp() })
}

/** Undefined where the path is none of these. */
export function serveLookUp(repo: FakeRepository, path: string, url: URL): Reply | undefined {
  const { commits = [], comments = [], deployments = [] } = extras.get(repo) ?? {}
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100)
  const start = (Number(url.searchParams.get('page') ?? 1) - 1) * size
  const page = (all: Json[]): Json[] => all.slice(start, start + size)
  const routes: Record<string, (id: string) => unknown> = {
    '/actions/workflows': () => ({
      workflows: page(repo.workflows.map((name, at) => ({ id: at + 1, name }))),
    }),
    '/actions/workflows/(\\d+)/runs': (id) => {
      const runs = repo.runs.filter((run) => run.workflow_id === Number(id))
      return { total_count: runs.length, workflow_runs: page(runs) }
    },
    '/actions/runs/(\\d+)(?:/attempts/\\d+)?': (id) =>
      repo.runs.find((run) => run.id === Number(id)),
    '/actions/jobs/(\\d+)': (id) => {
      const job = findJob(repo, id)
      const html_url = `${repo.json.html_url}/runs/${id}`
      return (
        job && { id: job.id, name: job.name, conclusion: job.conclusion ?? 'failure', html_url }
      )
    },
    '/issues/(\\d+)/comments': (number) => page(comments.filter(({ on }) => on === Number(number))),
    '/commits': () => (commits.length > 0 ? page(commits) : undefined),
    '/commits/(\\w{7,40})': (sha) => commits.find((one) => String(one.sha).startsWith(sha)),
    '/deployments': () => (deployments.length > 0 ? page(deployments) : undefined),
    '/deployments/(\\d+)/statuses': (id) => {
      const found = deployments.find((one) => one.id === Number(id))
      return found && [{ state: found.state }]
    },
  }
  for (const [pattern, route] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern}$`).exec(path)
    const body = match && route(match[1] ?? '')
    if (body) return { status: 200, body }
  }
  return undefined
}

/** As on GitHub, a second `repo:` widens a search, and what is in quotes is only text. */
export function serveSearch(all: FakeRepository[], url: URL, isSignedIn: boolean): Reply {
  const index = url.pathname.split('/').at(-1) ?? ''
  const terms = url.searchParams.get('q')?.match(/"[^"]*"|\S+/g) ?? []
  const isQualifier = (term: string): boolean => /^[a-z-]+:/.test(term)
  const valuesOf = (name: string): string[] =>
    terms.filter((term) => term.startsWith(`${name}:`)).map((term) => term.slice(name.length + 1))
  const words = terms.filter((term) => !isQualifier(term)).map((one) => one.replaceAll('"', ''))
  const repos = all.filter(
    ({ name, json }) => valuesOf('repo').includes(name) && (isSignedIn || !json.private),
  )
  const is = valuesOf('is')
  if (index === 'code' && !isSignedIn) return refusal(401)
  const isValid = index === 'issues' ? is.includes('issue') || is.includes('pr') : words.length > 0
  if (!isValid || repos.length === 0 || words.join(' ').length > 256) return refusal(422)

  const has = (text: unknown): boolean =>
    words.every((word) => String(text).toLowerCase().includes(word.toLowerCase()))
  const isIn = (name: string, at: unknown): boolean =>
    valuesOf(name).every((range) => {
      const [since = '', until = ''] = range.split('..')
      const day = String(at).slice(0, 10)
      return (since === '*' || day >= since) && (until === '*' || day <= until)
    })
  const indexes: Record<string, (repo: FakeRepository) => Json[]> = {
    issues: ({ issues }) =>
      issues
        .filter((one) => is.includes(one.head ? 'pr' : 'issue') && has(`${one.title} ${one.body}`))
        .filter((one) => one.merged_at || !is.includes('merged'))
        .filter((one) => isIn('created', one.created_at) && isIn('merged', one.merged_at))
        .map(({ head, base, merged_at, ...one }) =>
          head ? { ...one, pull_request: { merged_at } } : one,
        ),
    commits: (repo) => extrasOf(repo).commits.filter(({ commit }) => has((commit as Json).message)),
    code: ({ files, json }) =>
      Object.keys(files)
        .filter((path) => has(files[path]))
        .map((path) => ({ path, html_url: `${json.html_url}/blob/main/${path}` })),
  }
  const items = repos.flatMap((repo) => [
    ...(indexes[index]?.(repo) ?? []),
    ...extrasOf(repo).strays,
  ])
  const shown = items.slice(0, Number(url.searchParams.get('per_page') ?? 30))
  return {
    status: 200,
    body: { total_count: items.length, incomplete_results: false, items: shown },
  }
}
