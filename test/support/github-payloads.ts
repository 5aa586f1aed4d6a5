// GitHub's objects as its webhooks and its REST API both spell them, cut down to what matters.
import { randomBytes } from 'node:crypto'

export type Json = Record<string, unknown>
export type AlertKind = 'dependabot' | 'code_scanning' | 'secret_scanning'

export interface RepositoryJson extends Json {
  id: number
  full_name: string
  html_url: string
  private: boolean
  default_branch: string
}

export interface RunJson extends Json {
  id: number
  run_attempt: number
  head_sha: string
}

export interface NumberedJson extends Json {
  number: number
}

let lastId = 1000

export function freshId(): number {
  return ++lastId
}

export function freshCommit(): string {
  return randomBytes(20).toString('hex')
}

/** GitHub's times are whole seconds. */
export function timestamp(offsetMs = 0): string {
  return new Date(Date.now() + offsetMs).toISOString().replace(/\.\d+Z$/, 'Z')
}

export function user(login = 'sari'): Json {
  return { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' }
}

export function repository(name = 'acme/shop', overrides: Json = {}): RepositoryJson {
  return {
    id: freshId(),
    full_name: name,
    owner: user(name.split('/')[0]),
    html_url: `https://github.com/${name}`,
    private: false,
    default_branch: 'main',
    ...overrides,
  }
}

export function workflowRun(home: RepositoryJson, overrides: Json = {}): RunJson {
  const id = freshId()
  return {
    id,
    name: 'CI',
    workflow_id: 1,
    run_number: id,
    run_attempt: 1,
    event: 'push',
    path: '.github/workflows/ci.yml',
    status: 'completed',
    conclusion: 'failure',
    head_branch: home.default_branch,
    head_sha: freshCommit(),
    head_commit: { message: 'Round the totals' },
    head_repository: home,
    pull_requests: [],
    actor: user(),
    html_url: `${home.html_url}/actions/runs/${id}`,
    ...justCreated(),
    ...overrides,
  }
}

export function checkSuite(home: RepositoryJson, overrides: Json = {}): Json & { id: number } {
  return {
    id: freshId(),
    app: { id: 7, slug: 'circleci-checks', name: 'CircleCI Checks' },
    status: 'completed',
    conclusion: 'failure',
    head_branch: home.default_branch,
    head_sha: freshCommit(),
    head_commit: { message: 'Round the totals' },
    pull_requests: [],
    ...justCreated(),
    ...overrides,
  }
}

export function issue(home: RepositoryJson, overrides: Json = {}): NumberedJson {
  const number = Number(overrides.number ?? freshId())
  return {
    number,
    title: 'Checkout is slow',
    body: 'It takes ten seconds.',
    state: 'open',
    labels: [],
    user: user(),
    html_url: `${home.html_url}/issues/${number}`,
    closed_at: null,
    ...justCreated(),
    ...overrides,
  }
}

export function pull(home: RepositoryJson, overrides: Json = {}): NumberedJson {
  const common = issue(home, overrides)
  return {
    ...common,
    title: 'Cache the prices',
    html_url: `${home.html_url}/pull/${common.number}`,
    draft: false,
    merged_at: null,
    head: { ref: 'feature', sha: freshCommit(), repo: home, user: home.owner },
    base: { ref: home.default_branch, sha: freshCommit(), repo: home },
    ...overrides,
  }
}

export function release(home: RepositoryJson, overrides: Json = {}): Json {
  return {
    id: freshId(),
    tag_name: 'v1.0.0',
    name: null,
    body: 'Faster checkout.',
    draft: false,
    author: user(),
    html_url: `${home.html_url}/releases/tag/${overrides.tag_name ?? 'v1.0.0'}`,
    created_at: timestamp(),
    published_at: timestamp(),
    ...overrides,
  }
}

export function alert(home: RepositoryJson, kind: AlertKind, overrides: Json = {}): NumberedJson {
  const number = freshId()
  const details = {
    dependabot: {
      dependency: { package: { ecosystem: 'npm', name: 'lodash' }, manifest_path: 'package.json' },
      security_advisory: {
        summary: 'Command injection in lodash',
        description: 'The template function runs what it is given.',
        severity: 'high',
        identifiers: [{ type: 'CVE', value: 'CVE-2021-23337' }],
      },
      security_vulnerability: {
        vulnerable_version_range: '< 4.17.21',
        first_patched_version: { identifier: '4.17.21' },
      },
    },
    code_scanning: {
      rule: { id: 'js/sql-injection', severity: 'error', description: 'Query built from input' },
      most_recent_instance: {
        ref: `refs/heads/${home.default_branch}`,
        location: { path: 'src/orders.ts', start_line: 12 },
      },
    },
    secret_scanning: { secret_type_display_name: 'Acme Key', secret: 'the-leaked-value' },
  }
  return {
    number,
    state: 'open',
    html_url: `${home.html_url}/security/${kind.replace('_', '-')}/${number}`,
    ...justCreated(),
    ...details[kind],
    ...overrides,
  }
}

function justCreated(): Json {
  const now = timestamp()
  return { created_at: now, updated_at: now }
}
