import { historyRoutes } from './fake-history.ts'
import type { FakeJob, FakeRepository } from './fake-repository.ts'
import type { Json } from './github-payloads.ts'

export interface Reply {
  status: number
  body?: unknown
  headers?: Record<string, string>
}

export function refusal(status: number, message = 'Refused'): Reply {
  return { status, body: { message } }
}

/** What the REST API serves at `path`, which is what follows `/repos/owner/name`. */
export function serve(repo: FakeRepository, path: string, url: URL, logsUrl: string): Reply {
  const pulls = repo.issues.filter((each) => each.head)
  const issues = repo.issues.map(({ head, base, merged_at, ...issue }) =>
    head ? { ...issue, pull_request: { merged_at } } : issue,
  )
  const routes: Record<string, (first: string, second: string) => Reply> = {
    '': () => found(repo.json),
    '/actions/runs': () => page(url, repo.runs, 'workflow_runs'),
    '/actions/workflows/(\\d+)': (id) => found({ name: repo.workflows[Number(id) - 1] }),
    '/actions/runs/(\\d+)/attempts/(\\d+)/jobs': (id, attempt) =>
      page(url, jobsOf(repo, `${id}/${attempt}`), 'jobs'),
    '/actions/jobs/(\\d+)/logs': (id) => {
      const log = findJob(repo, id)?.log ?? 404
      if (typeof log === 'number') return refusal(log)
      return { status: 302, headers: { location: `${logsUrl}/${id}` } }
    },
    '/check-suites/(\\d+)/check-runs': (id) => page(url, jobsOf(repo, id), 'check_runs'),
    ...resultRoutes(repo, url),
    '/issues': () => page(url, inState(url, issues)),
    '/issues/(\\d+)': (number) => found(issues.find((each) => each.number === Number(number))),
    '/pulls': () => page(url, inState(url, pulls)),
    '/pulls/(\\d+)': (number) => found(pulls.find((each) => each.number === Number(number))),
    '/pulls/(\\d+)/files': (number) => page(url, changesOf(repo, number)),
    '/commits/(\\w+)': (commit) => page(url, changesOf(repo, commit) ?? [], 'files'),
    ...historyRoutes(repo, url),
    '/releases': () => page(url, repo.releases),
    '/(dependabot|code-scanning|secret-scanning)/alerts': (kind) =>
      page(url, repo.alerts[kind.replace('-', '_')] ?? []),
    '/contents/(.+)': (file) =>
      contents(repo, decodeURIComponent(file), url.searchParams.get('ref')),
  }
  for (const [pattern, route] of Object.entries(routes)) {
    const match = new RegExp(`^${pattern}$`).exec(path)
    if (match) return route(match[1] ?? '', match[2] ?? '')
  }
  return refusal(404)
}

function resultRoutes(repo: FakeRepository, url: URL): Record<string, (first: string) => Reply> {
  const { results } = repo
  const jobs = (): Json[] => [...repo.jobs.keys()].flatMap((key) => jobsOf(repo, key) ?? [])
  const statusesOf = (commit: string): Json[] =>
    results.statuses.filter(({ sha }) => sha === commit).map(({ status }) => status)
  const isMerged = (commit: string): boolean => results.commits.some(({ sha }) => sha === commit)
  return {
    '/actions/jobs/(\\d+)': (id) => found(jobs().find((job) => job.id === Number(id))),
    '/check-runs/(\\d+)': (id) => found(results.checks.find((each) => each.id === Number(id))),
    '/check-runs/(\\d+)/annotations': (id) => page(url, results.annotations.get(Number(id)) ?? []),
    '/commits': () => page(url, results.commits),
    '/commits/(\\w+)/statuses': (commit) => page(url, statusesOf(commit)),
    '/commits/(\\w+)/check-runs': (commit) => page(url, results.checksOf(commit), 'check_runs'),
    '/commits/(\\w+)/pulls': (commit) =>
      page(
        url,
        repo.issues.filter(({ head }) => (head as Json | undefined)?.sha === commit),
      ),
    [`/compare/${repo.json.default_branch}\\.{3}(\\w+)`]: (commit) =>
      found({ status: isMerged(commit) ? 'behind' : 'diverged' }),
    '/deployments': () => page(url, results.deployments),
    '/deployments/(\\d+)/statuses': (id) => page(url, results.deploymentStatuses.get(Number(id))),
    '/git/ref/tags/(.+)': (name) =>
      found(results.tags.includes(decodeURIComponent(name)) && { ref: `refs/tags/${name}` }),
  }
}

export function findJob(repo: FakeRepository, id: string): FakeJob | undefined {
  return [...repo.jobs.values()].flat().find((job) => job.id === Number(id))
}

function found(body: unknown): Reply {
  return body ? { status: 200, body } : refusal(404)
}

function inState(url: URL, items: Json[]): Json[] {
  const state = url.searchParams.get('state') ?? 'open'
  return items.filter((item) => state === 'all' || item.state === state)
}

export function page(url: URL, items: Json[] | undefined, field?: string): Reply {
  if (!items) return refusal(404)
  const query = url.searchParams
  const marker = url.pathname.includes('/dependabot/') ? 'after' : 'page'
  if (marker === 'after' && query.has('page')) return refusal(400, '`page` is not supported')
  const size = Math.min(Number(query.get('per_page') ?? 30), 100)
  const number = Number(query.get(marker) ?? 1)
  const sorted =
    query.get('sort') === 'updated'
      ? items.toSorted((a, b) => String(b.updated_at).localeCompare(String(a.updated_at)))
      : items
  const slice = sorted.slice((number - 1) * size, number * size)
  const next = new URL(url)
  next.searchParams.set(marker, `${number + 1}`)
  return {
    status: 200,
    body: field ? { total_count: items.length, [field]: slice } : slice,
    headers: number * size < items.length ? { link: `<${next}>; rel="next"` } : {},
  }
}

/** In reverse, since GitHub does not list jobs in the order in which they finish. */
function jobsOf(repo: FakeRepository, key: string): Json[] | undefined {
  const jobs = repo.jobs
    .get(key)
    ?.map(({ id, name, step, log, conclusion = 'failure' }, index) => ({
      id,
      name,
      conclusion,
      completed_at: new Date(Date.UTC(2025, 0, 1, 0, index)).toISOString(),
      html_url: `${repo.json.html_url}/runs/${id}`,
      steps: step
        ? [
            { name: 'Set up job', conclusion: 'success' },
            { name: step, conclusion },
          ]
        : [],
      ...(!key.includes('/') && { output: { title: step ?? null, summary: log ?? null } }),
    }))
  return jobs?.reverse()
}

function changesOf(repo: FakeRepository, key: string): Json[] | undefined {
  return repo.changes.get(key)?.map(({ path, patch }) => ({
    filename: path,
    patch,
    blob_url: `${repo.json.html_url}/blob/${key}/${encodeURI(path)}`,
  }))
}

function contents(repo: FakeRepository, path: string, ref: string | null): Reply {
  if (Object.keys(repo.files).some((each) => each.startsWith(`${path}/`))) return found([])
  const file = repo.files[`${ref}:${path}`] ?? repo.files[path]
  if (file === undefined) return refusal(404)
  const bytes = Buffer.from(file)
  const isLarge = bytes.length > 1024 * 1024
  return found({
    type: 'file',
    size: bytes.length,
    encoding: isLarge ? 'none' : 'base64',
    content: isLarge ? '' : bytes.toString('base64'),
    html_url: `${repo.json.html_url}/blob/${ref ?? repo.json.default_branch}/${encodeURI(path)}`,
  })
}
