import { FakeHistory } from './fake-history.ts'
import { FakeResults } from './fake-results.ts'
import type { AlertKind, Json, NumberedJson, RepositoryJson, RunJson } from './github-payloads.ts'
import * as build from './github-payloads.ts'

/** What a webhook would say. `subject` is the object as the REST API goes on serving it. */
export interface Happening<Subject = Json> {
  name: string
  payload: Json
  subject: Subject
}

/** Text, a stream (which may throw, to break off), or the status that the API answers with. */
export type FakeLog = string | number | (() => AsyncIterable<string | Uint8Array>)

export interface FakeJob {
  name: string
  step?: string
  log?: FakeLog
  /** `failure` unless given. Jobs finish in the order in which they are listed. */
  conclusion?: string
}

export interface FakeChange {
  path: string
  patch?: string
}

interface Outcome {
  /** `failure` unless given. Null for a run that has not ended. */
  conclusion?: string | null
  jobs?: FakeJob[]
}

interface Source {
  branch?: string
  commit?: string
  /** The owner of the fork that it comes from. */
  fork?: string
  changes?: FakeChange[]
}

interface RunOptions extends Outcome, Source {
  workflow?: string
  title?: string
  pull?: number
  actor?: string
}

interface IssueOptions {
  title?: string
  body?: string
  labels?: string[]
  author?: string
}

export interface RepositoryOptions {
  name?: string
  isPrivate?: boolean
  defaultBranch?: string
  /** Whether the App is installed on it. */
  hasApp?: boolean
  /** By path, or by `commit:path` for what differs at one commit. */
  files?: Record<string, string | Buffer>
}

type Numbered = Happening<NumberedJson>

/** A repository on which things happen. A last argument `raw` overrides GitHub's own fields. */
export class FakeRepository {
  readonly json: RepositoryJson
  readonly files: Record<string, string | Buffer>
  readonly formerNames: string[] = []
  readonly workflows: string[] = []
  readonly runs: RunJson[] = []
  /** Pull requests too, as in GitHub's list of issues. */
  readonly issues: NumberedJson[] = []
  readonly results = new FakeResults(this)
  readonly releases: Json[] = []
  readonly alerts: Record<string, Json[]> = {}
  /** By `run id/attempt`, or by a check suite's id. */
  readonly jobs = new Map<string, (FakeJob & { id: number })[]>()
  /** By commit, or by a pull request's number. */
  readonly changes = new Map<string, FakeChange[]>()
  readonly history = new FakeHistory(this)
  hasApp: boolean

  constructor(options: RepositoryOptions = {}) {
    const { name, isPrivate = false, defaultBranch = 'main', hasApp = true, files = {} } = options
    this.json = build.repository(name, { private: isPrivate, default_branch: defaultBranch })
    this.hasApp = hasApp
    this.files = files
  }

  get name(): string {
    return this.json.full_name
  }

  run(options: RunOptions = {}, raw: Json = {}): Happening<RunJson> {
    const { workflow = 'CI', fork, pull } = options
    if (!this.workflows.includes(workflow)) this.workflows.push(workflow)
    const run = build.workflowRun(this.json, {
      name: workflow,
      workflow_id: this.workflows.indexOf(workflow) + 1,
      event: fork || pull ? 'pull_request' : 'push',
      head_branch: options.branch ?? (pull ? 'feature' : this.json.default_branch),
      head_sha: options.commit ?? build.freshCommit(),
      head_commit: { message: options.title ?? 'Round the totals' },
      head_repository: this.#homeOf(fork),
      // GitHub attaches no pull request to a fork's run.
      pull_requests: pull && !fork ? [{ number: pull, base: { repo: { id: this.json.id } } }] : [],
      actor: build.user(options.actor ?? fork),
      ...raw,
    })
    this.runs.unshift(run)
    this.history.add(run.head_sha, `${run.head_branch}`, options)
    if (options.changes) this.changes.set(run.head_sha, options.changes)
    return this.#conclude(run, options)
  }

  rerun({ subject }: Happening<RunJson>, outcome: Outcome = {}): Happening<RunJson> {
    this.#touch(subject, { run_attempt: subject.run_attempt + 1 })
    return this.#conclude(subject, outcome)
  }

  /** An outside app's checks. A job's log is its check run's output. */
  checkSuite({ conclusion = 'failure', jobs = [] }: Outcome = {}, raw: Json = {}): Happening {
    const suite = build.checkSuite(this.json, { conclusion, ...raw })
    this.#keepJobs(`${suite.id}`, jobs)
    return this.#happen('check_suite', 'completed', 'check_suite', suite)
  }

  openIssue(options: IssueOptions = {}, raw: Json = {}): Numbered {
    const issue = build.issue(this.json, { ...this.#numbered(options), ...raw })
    this.issues.unshift(issue)
    return this.#announce(issue, 'opened')
  }

  openPull(options: IssueOptions & Source & { draft?: boolean } = {}, raw: Json = {}): Numbered {
    const { branch = 'feature', commit = build.freshCommit(), draft = false } = options
    const repo = this.#homeOf(options.fork)
    const head = { ref: branch, sha: commit, repo, user: repo.owner }
    const pull = build.pull(this.json, { ...this.#numbered(options), head, draft, ...raw })
    this.issues.unshift(pull)
    this.changes.set(`${pull.number}`, options.changes ?? [])
    return this.#announce(pull, 'opened')
  }

  label({ subject }: Numbered, name: string): Numbered {
    const labels = [...(subject.labels as Json[]), { name }]
    return this.#announce(this.#touch(subject, { labels }), 'labeled', { label: { name } })
  }

  comment({ subject }: Numbered): Numbered {
    return this.#happen('issue_comment', 'created', 'issue', this.#touch(subject, {}))
  }

  markReady({ subject }: Numbered): Numbered {
    return this.#announce(this.#touch(subject, { draft: false }), 'ready_for_review')
  }

  close({ subject }: Numbered): Numbered {
    const closed = { state: 'closed', closed_at: build.timestamp() }
    return this.#announce(this.#touch(subject, closed), 'closed')
  }

  reopen({ subject }: Numbered): Numbered {
    return this.#announce(this.#touch(subject, { state: 'open', closed_at: null }), 'reopened')
  }

  merge(pull: Numbered): Numbered {
    this.#touch(pull.subject, { merged_at: build.timestamp() })
    return this.close(pull)
  }

  release(options: { tag?: string; name?: string; body?: string } = {}, raw: Json = {}): Happening {
    const { tag = 'v1.0.0', ...rest } = options
    const release = build.release(this.json, { tag_name: tag, ...rest, ...raw })
    this.releases.unshift(release)
    return this.#happen('release', release.draft ? 'created' : 'published', 'release', release)
  }

  alert(kind: AlertKind = 'dependabot', raw: Json = {}): Numbered {
    const alert = build.alert(this.json, kind, raw)
    this.alerts[kind] = [alert, ...(this.alerts[kind] ?? [])]
    return this.#happen(`${kind}_alert`, 'created', 'alert', alert)
  }

  fixAlert({ name, subject }: Numbered): Numbered {
    const state = name === 'secret_scanning_alert' ? 'resolved' : 'fixed'
    this.#touch(subject, { state, [`${state}_at`]: build.timestamp() })
    return this.#happen(name, state, 'alert', subject)
  }

  push({ branch = this.json.default_branch, title = 'Round the totals' } = {}): Happening {
    const commit = { id: build.freshCommit(), message: title, timestamp: build.timestamp() }
    const range = { ref: `refs/heads/${branch}`, before: build.freshCommit(), after: commit.id }
    return this.#happen('push', undefined, 'head_commit', commit, range)
  }

  rename(name: string): Happening {
    this.formerNames.push(this.name)
    Object.assign(this.json, {
      full_name: name,
      owner: build.user(name.split('/')[0]),
      html_url: `https://github.com/${name}`,
    })
    return this.#happen('repository', 'renamed', 'repository', this.json)
  }

  #conclude(run: RunJson, { conclusion = 'failure', jobs = [] }: Outcome): Happening<RunJson> {
    const status = conclusion ? 'completed' : 'in_progress'
    Object.assign(run, { status, conclusion })
    this.#keepJobs(`${run.id}/${run.run_attempt}`, jobs)
    const workflow = { name: this.workflows[Number(run.workflow_id) - 1] }
    return this.#happen('workflow_run', status, 'workflow_run', run, { workflow })
  }

  #keepJobs(key: string, jobs: FakeJob[]): void {
    const identified = jobs.map((job) => ({ ...job, id: build.freshId() }))
    this.jobs.set(key, identified)
  }

  #homeOf(fork: string | undefined): RepositoryJson {
    return fork ? build.repository(`${fork}/${this.name.split('/')[1]}`) : this.json
  }

  #numbered({ title, body, labels = [], author }: IssueOptions): Json {
    return {
      number: this.issues.length + 1,
      labels: labels.map((name) => ({ name })),
      user: build.user(author),
      ...(title !== undefined && { title }),
      ...(body !== undefined && { body }),
    }
  }

  #touch<Subject extends Json>(subject: Subject, fields: Json): Subject {
    return Object.assign(subject, { updated_at: build.timestamp() }, fields)
  }

  #announce(subject: NumberedJson, action: string, more?: Json): Numbered {
    return subject.head
      ? this.#happen('pull_request', action, 'pull_request', subject, more)
      : this.#happen('issues', action, 'issue', subject, more)
  }

  #happen<Subject>(
    name: string,
    action: string | undefined,
    field: string,
    subject: Subject,
    more: Json = {},
  ): Happening<Subject> {
    const payload = { action, [field]: subject, repository: this.json, sender: build.user() }
    return { name, payload: structuredClone({ ...payload, ...more }), subject }
  }
}
