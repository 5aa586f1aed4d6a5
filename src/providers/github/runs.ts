import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RunEvent } from '../repository/payloads.ts'
import {
  Address,
  Author,
  CommitTitle,
  forkBranch,
  Identified,
  isTarget,
  Name,
  Sha,
  Time,
} from './fields.ts'
import { ACTIONS_APP, originsOf } from './origins.ts'

const FAILURES = ['failure', 'timed_out', 'startup_failure']
const REPEATING_TRIGGERS = ['schedule', 'workflow_dispatch']
/** GitHub's own workflows that build a commit: Pages, and CodeQL's default setup. */
const DYNAMIC_BUILDS = ['dynamic/pages/', 'dynamic/github-code-scanning/']

const Side = z.object({ repo: Identified.nullish() }).nullish()

export const Pulls = z.array(z.object({ number: z.number(), base: Side }).nullable()).nullish()
type Pulls = z.infer<typeof Pulls>

export const App = Identified.extend({
  slug: z.string().nullish(),
  name: Name.nullish(),
  external_url: Address,
})

const Ended = z.object({
  id: z.number(),
  conclusion: Name.nullish(),
  head_branch: Name.nullish(),
  head_sha: Sha,
  head_commit: z.object({ message: CommitTitle }).nullish(),
  pull_requests: Pulls,
  updated_at: Time,
})

export const WorkflowRun = Ended.extend({
  name: Name.nullish(),
  display_title: Name.nullish(),
  workflow_id: z.number(),
  run_number: z.number(),
  run_attempt: z.number().nullish(),
  event: z.string().nullish(),
  path: z.string().nullish(),
  head_repository: Identified.extend({ owner: Author }).nullish(),
  actor: Author,
  html_url: Address,
})
type WorkflowRun = z.infer<typeof WorkflowRun>

export const Workflow = z.object({ name: Name.nullish() })

export const CheckSuite = Ended.extend({ app: App.nullish() })

/** GitHub also runs its services as workflows, such as Dependabot and Copilot. Those say nothing of a branch. */
export function isCi({ event, path }: WorkflowRun): boolean {
  return event !== 'dynamic' || DYNAMIC_BUILDS.some((start) => path?.startsWith(start))
}

export function runEvent(
  watchTarget: TargetDetails,
  run: WorkflowRun,
  workflowName?: string | null,
): RunEvent {
  const attempt = run.run_attempt ?? 1
  const isFork = !isTarget(run.head_repository, watchTarget)
  const branch = branchOf(run, isFork)
  const on = isFork || run.event?.startsWith('pull_request') ? 'pull' : placeOf(watchTarget, branch)
  // A pull request from the default branch builds a merge, which says nothing of that branch.
  const lane = on === 'pull' && branch === watchTarget.defaultBranch ? `:${branch}` : branch
  const event: RunEvent = {
    type: 'run',
    change: changeOf(run.conclusion),
    key: `run:${run.id}:${attempt}`,
    subject: `run:${run.workflow_id}:${lane ?? run.head_sha}`,
    at: run.updated_at,
    title: run.head_commit?.message || run.display_title || run.head_sha.slice(0, 7),
    url: run.html_url,
    author: run.actor,
    pipeline: workflowName || run.name || String(run.workflow_id),
    branch,
    on,
    commit: run.head_sha,
    pull: on === 'default-branch' ? undefined : pullOf(watchTarget, run.pull_requests),
    order: [run.run_number, attempt],
    isRerun: attempt > 1 || REPEATING_TRIGGERS.includes(run.event ?? ''),
    ref: `run:${run.id}:${attempt}`,
  }
  return run.event === 'release' && on === 'branch' && branch ? onTag(event) : event
}

/**
 * A failed release is mostly mended under the next version, so tags that differ only from their
 * first number on are one subject. No branch has a `~` in its name.
 */
export function onTag(run: RunEvent): RunEvent {
  const series = run.branch?.replace(/(?<![a-uw-z])\d.*$/i, '')
  const subject = `${run.subject.split(':', 2).join(':')}:~${series}`
  return { ...run, on: 'tag', subject, isRerun: true }
}

/** Nothing for a suite of GitHub Actions, whose workflow run tells of the same thing. */
export function suiteEvent(
  watchTarget: TargetDetails,
  suite: z.infer<typeof CheckSuite>,
): RunEvent | undefined {
  const { app, head_sha: commit } = suite
  if (!app || app.slug === ACTIONS_APP) return undefined
  const branch = suite.head_branch ?? undefined
  return {
    type: 'run',
    change: changeOf(suite.conclusion),
    key: `suite:${suite.id}:${suite.conclusion}:${suite.updated_at}`,
    subject: `run:app-${app.id}:${branch ?? commit}`,
    at: suite.updated_at,
    title: suite.head_commit?.message || commit.slice(0, 7),
    url: watchTarget.url && `${watchTarget.url}/commit/${commit}/checks?check_suite_id=${suite.id}`,
    pipeline: app.name || String(app.id),
    ...placeOfSuite(watchTarget, branch, suite.pull_requests),
    commit,
    order: [suite.id, Math.floor(Date.parse(suite.updated_at) / 1000)],
    // An app has one suite for a commit, and nothing in it says how often it has run.
    isRerun: true,
    ref: `suite:${suite.id}`,
    origins: originsOf(watchTarget, app.external_url, app.slug),
  }
}

/** GitHub names no branch for a fork's commit. */
export function placeOfSuite(
  watchTarget: TargetDetails,
  branch: string | undefined,
  pulls: Pulls,
): Pick<RunEvent, 'branch' | 'on' | 'pull'> {
  const place = branch ? placeOf(watchTarget, branch) : 'pull'
  const pull = place === 'default-branch' ? undefined : pullOf(watchTarget, pulls)
  return { branch, on: pull ? 'pull' : place, pull }
}

export function isFailure(conclusion: string | null | undefined): boolean {
  return FAILURES.includes(conclusion ?? '')
}

export function changeOf(conclusion: string | null | undefined): RunEvent['change'] {
  if (isFailure(conclusion)) return 'failed'
  return conclusion === 'success' ? 'passed' : 'cancelled'
}

function branchOf(run: WorkflowRun, isFork: boolean): string | undefined {
  if (!run.head_branch) return undefined
  // A deleted fork has no owner any more. It was most likely whoever set the run off.
  const owner = run.head_repository?.owner ?? run.actor
  return isFork ? forkBranch(owner?.name, run.head_branch) : run.head_branch
}

function placeOf(watchTarget: TargetDetails, branch: string | undefined): RunEvent['on'] {
  return branch && branch === watchTarget.defaultBranch ? 'default-branch' : 'branch'
}

/** GitHub also lists the pull requests that forks open to take in this repository's branch. */
function pullOf(watchTarget: TargetDetails, pulls: Pulls): number | undefined {
  return pulls?.find((pull) => isTarget(pull?.base?.repo, watchTarget))?.number
}
