import type { FakeRepository, Happening } from './fake-repository.ts'
import { freshCommit, freshId, type Json, timestamp, user } from './github-payloads.ts'

interface StatusOptions {
  commit?: string
  state?: string
  context?: string
  description?: string
  link?: string
  /** Each branch that contains the commit, with its head. By default, the default branch. */
  branches?: Record<string, string>
}

interface CheckOptions {
  commit?: string
  conclusion?: string
  name?: string
  /** Null for a fork's commit. */
  branch?: string | null
  summary?: string
  annotations?: { path: string; line: number; message: string; level?: string }[]
  app?: string
}

interface DeploymentOptions {
  commit?: string
  state?: string
  ref?: string
  environment?: string
  description?: string
  link?: string
}

/** A repository's commit statuses, check runs, deployments and tags. `raw` overrides GitHub's fields. */
export class FakeResults {
  readonly tags: string[] = []
  /** The default branch's, newest first. */
  readonly commits: (Json & { sha: string })[] = []
  readonly statuses: { sha: string; status: Json }[] = []
  readonly checks: (Json & { id: number; head_sha: string })[] = []
  readonly annotations = new Map<number, Json[]>()
  readonly deployments: (Json & { id: number })[] = []
  readonly deploymentStatuses = new Map<number, Json[]>()
  readonly #suites = new Map<string, number>()
  readonly #repo: FakeRepository

  constructor(repo: FakeRepository) {
    this.#repo = repo
  }

  /** Adds one to the default branch. */
  commit(): string {
    const sha = freshCommit()
    this.commits.unshift(commitJson(sha, this.commits[0]?.sha))
    return sha
  }

  suiteOf(commit: string): number {
    const id = this.#suites.get(commit) ?? freshId()
    this.#suites.set(commit, id)
    return id
  }

  status(options: StatusOptions = {}, raw: Json = {}): Happening {
    const {
      commit: sha = this.commit(),
      state = 'failure',
      context = 'ci/circleci: test',
    } = options
    const { branches = { [this.#repo.json.default_branch]: this.commits[0]?.sha } } = options
    const id = freshId()
    const status = {
      id,
      state,
      context,
      description: options.description ?? 'Your tests failed',
      target_url: options.link ?? `https://circleci.example/build/${id}`,
      created_at: timestamp(),
      updated_at: timestamp(),
      ...raw,
    }
    this.statuses.unshift({ sha, status: { ...status, creator: user() } })
    return this.#happen('status', status, {
      ...status,
      sha,
      commit: this.commits.find((each) => each.sha === sha) ?? commitJson(sha),
      branches: Object.entries(branches).map(([name, head]) => ({ name, commit: { sha: head } })),
    })
  }

  check(options: CheckOptions = {}, raw: Json = {}): Happening {
    const { json } = this.#repo
    const { commit = this.commit(), branch = json.default_branch, annotations = [] } = options
    const id = freshId()
    const check = {
      id,
      name: options.name ?? 'test',
      head_sha: commit,
      status: 'completed',
      conclusion: options.conclusion ?? 'failure',
      started_at: timestamp(),
      completed_at: timestamp(),
      html_url: `${json.html_url}/runs/${id}`,
      details_url: `https://app.circleci.example/workflows/${id}`,
      output: { summary: options.summary ?? null, annotations_count: annotations.length },
      app: { id: 7, slug: options.app ?? 'circleci-checks', name: 'CircleCI Checks' },
      check_suite: { id: this.suiteOf(commit) },
      pull_requests: [],
      ...raw,
    }
    this.checks.unshift(check)
    this.annotate(id, annotations)
    const check_suite = { ...check.check_suite, head_branch: branch }
    return this.#happen('check_run', check, {
      action: 'completed',
      check_run: { ...check, check_suite },
    })
  }

  annotate(checkId: number, annotations: NonNullable<CheckOptions['annotations']>): void {
    const listed = annotations.map(({ path, line, message, level = 'failure' }) => ({
      path,
      start_line: line,
      end_line: line,
      annotation_level: level,
      title: null,
      message,
    }))
    this.annotations.set(checkId, listed)
  }

  deploy(options: DeploymentOptions = {}, raw: Json = {}): Happening {
    const { commit: sha = this.commit(), environment = 'production', link = '' } = options
    const { ref = this.#repo.json.default_branch, state = 'failure', description = '' } = options
    const times = { created_at: timestamp(), updated_at: timestamp(), ...raw }
    const deployment = { id: freshId(), sha, ref, environment, description: null, ...times }
    const links = { log_url: link, target_url: link }
    const status = {
      id: freshId(),
      state,
      environment,
      description,
      creator: user(),
      ...links,
      ...times,
    }
    this.deployments.unshift(deployment)
    this.deploymentStatuses.set(deployment.id, [status])
    return this.#happen('deployment_status', status, {
      action: 'created',
      deployment,
      deployment_status: status,
    })
  }

  /** A check run's `filter` is `latest` unless another is asked for. */
  checksOf(sha: string): Json[] {
    const all = this.checks.filter(({ head_sha }) => head_sha === sha)
    return all.filter((check) => check === all.find(({ name }) => name === check.name))
  }

  #happen(name: string, subject: Json, fields: Json): Happening {
    const payload = { ...fields, repository: this.#repo.json, sender: user() }
    return { name, payload: structuredClone(payload), subject }
  }
}

function commitJson(sha: string, parent?: string): Json & { sha: string } {
  return {
    sha,
    commit: { message: 'Round the totals', committer: { date: timestamp() } },
    author: user(),
    parents: parent ? [{ sha: parent }] : [],
  }
}
