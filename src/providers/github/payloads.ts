import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { Alert, type AlertKind, type AlertStep, alertEvent, isOnDefaultBranch } from './alerts.ts'
import { CheckRun, checkEvent } from './checks.ts'
import { Deployment, DeploymentStatus, deploymentEvent } from './deployments.ts'
import { Author, Name } from './fields.ts'
import { Issue, issueEvent, Label, Pull, pullEvent, type Step } from './numbered.ts'
import { Push, pushEvent } from './pushes.ts'
import { Release, releaseEvent } from './releases.ts'
import { CheckSuite, isCi, runEvent, suiteEvent, Workflow, WorkflowRun } from './runs.ts'
import { Branches, Commit, placeAmong, Status, statusEvent } from './statuses.ts'

export const Payload = z.looseObject({ action: z.string().nullish() })
type Payload = z.infer<typeof Payload>

const RunPayload = z.object({ workflow_run: WorkflowRun, workflow: Workflow.nullish() })
const SuitePayload = z.object({ check_suite: CheckSuite })
const CheckPayload = z.object({ check_run: CheckRun })
const StatusPayload = Status.extend({ commit: Commit, branches: Branches, sender: Author })
const DeploymentPayload = z.object({ deployment: Deployment, deployment_status: DeploymentStatus })
const IssuePayload = z.object({ issue: Issue })
const PullPayload = z.object({ pull_request: Pull })
const LabelPayload = z.object({ label: Label.nullish(), type: Label.nullish() })
const ReleasePayload = z.object({ release: Release })
const AlertPayload = z.object({ alert: Alert, ref: Name.nullish() })

const ALERT_STEPS = new Map<unknown, AlertStep>([
  ['created', 'created'],
  ['appeared_in_branch', 'appeared'],
  ['reopened', 'reopened'],
  ['reopened_by_user', 'reopened'],
  ['auto_reopened', 'reopened'],
  ['reintroduced', 'reopened'],
  ['fixed', 'closed'],
  ['dismissed', 'closed'],
  ['auto_dismissed', 'closed'],
  ['closed_by_user', 'closed'],
  ['resolved', 'closed'],
])

/** The event in a webhook's payload, if Riset uses it. Throws a ZodError if it lacks a part. */
export function eventOf(
  name: string,
  payload: Payload,
  watchTarget: TargetDetails,
): RepositoryEvent | undefined {
  switch (name) {
    case 'workflow_run': {
      if (payload.action !== 'completed') return undefined
      const { workflow_run: run, workflow } = RunPayload.parse(payload)
      return isCi(run) ? runEvent(watchTarget, run, workflow?.name) : undefined
    }
    case 'check_suite':
      if (payload.action !== 'completed') return undefined
      return suiteEvent(watchTarget, SuitePayload.parse(payload).check_suite)
    case 'check_run':
      if (payload.action !== 'completed') return undefined
      return checkEvent(watchTarget, CheckPayload.parse(payload).check_run)
    case 'status': {
      const { commit, branches, sender, ...status } = StatusPayload.parse(payload)
      const place = placeAmong(watchTarget, branches, commit.sha)
      return statusEvent(watchTarget, { ...status, creator: sender }, commit, place)
    }
    case 'deployment_status': {
      const { deployment, deployment_status: status } = DeploymentPayload.parse(payload)
      return deploymentEvent(watchTarget, deployment, status)
    }
    case 'issues': {
      const step = stepOf(payload)
      return step && issueEvent(IssuePayload.parse(payload).issue, step)
    }
    case 'pull_request': {
      const step = stepOf(payload)
      return step && pullEvent(PullPayload.parse(payload).pull_request, step)
    }
    case 'release':
      if (payload.action !== 'published' && payload.action !== 'released') return undefined
      return releaseEvent(ReleasePayload.parse(payload).release)
    case 'dependabot_alert':
      return alertIn(payload, 'dependabot', watchTarget)
    case 'code_scanning_alert':
      return alertIn(payload, 'code-scanning', watchTarget)
    case 'secret_scanning_alert':
      return alertIn(payload, 'secret-scanning', watchTarget)
    case 'push':
      return pushEvent(watchTarget, Push.parse(payload))
    default:
      return undefined
  }
}

function stepOf(payload: Payload): Step | undefined {
  switch (payload.action) {
    case 'opened':
    case 'ready_for_review':
    case 'closed':
    case 'reopened':
      return { action: payload.action }
    case 'labeled':
    case 'typed': {
      const { label, type } = LabelPayload.parse(payload)
      const added = label ?? type
      return added ? { action: 'labeled', label: added } : undefined
    }
    default:
      return undefined
  }
}

function alertIn(
  payload: Payload,
  kind: AlertKind,
  watchTarget: TargetDetails,
): RepositoryEvent | undefined {
  const step = ALERT_STEPS.get(payload.action)
  if (!step) return undefined
  const { alert, ref } = AlertPayload.parse(payload)
  return isOnDefaultBranch(watchTarget, alert, ref) ? alertEvent(kind, alert, step) : undefined
}
