import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { Topic } from '../repository/options.ts'
import type { RepositoryEvent } from '../repository/payloads.ts'
import { ALERT_KINDS, Alert, type AlertKind, alertEvent, isOnDefaultBranch } from './alerts.ts'
import type { RepositoryApi } from './api.ts'
import { Issue, issueEvent, labelsOf, Pull, pullEvent, type Step } from './numbered.ts'
import { Release, releaseEvent } from './releases.ts'
import { isProviderError } from './requests.ts'
import { isCi, runEvent, Workflow, WorkflowRun } from './runs.ts'

/** A list shows only the present, so seeing an item reopened or marked ready takes its last phase. */
export const Phase = z.enum(['draft', 'closed'])
export type Phase = z.infer<typeof Phase>

interface Context {
  watchTarget: TargetDetails
  /** The item's phase when it was last seen. */
  was: Phase | undefined
  workflowName(id: number): Promise<string | null | undefined>
}

/** One of a repository's lists. Its address never changes, so that its ETag can hold. */
export interface List {
  name: string
  topic: Topic
  path: string
  items: z.ZodType<unknown[]>
  /** The time by which it is sorted, newest first. */
  order: 'created_at' | 'updated_at' | 'published_at'
  /** Throws a ZodError for a malformed item. */
  eventsOf(item: unknown, context: Context): Promise<(RepositoryEvent | undefined)[]>
}

export const Items = z.array(z.unknown())
const NEWEST_FIRST = 'sort=updated&direction=desc&per_page=100'

export const LISTS: List[] = [
  {
    name: 'runs',
    topic: 'ci',
    path: '/actions/runs?per_page=100',
    items: z.object({ workflow_runs: Items }).transform((page) => page.workflow_runs),
    order: 'created_at',
    async eventsOf(item, { watchTarget, workflowName }) {
      const run = WorkflowRun.parse(item)
      if (!run.conclusion || !isCi(run)) return []
      // A workflow with a `run-name` has that in both fields, and its own name in neither.
      const isRenamed = run.name === run.display_title
      return [
        runEvent(watchTarget, run, isRenamed ? await workflowName(run.workflow_id) : undefined),
      ]
    },
  },
  {
    name: 'issues',
    topic: 'issues',
    path: `/issues?state=all&${NEWEST_FIRST}`,
    items: Items,
    order: 'updated_at',
    async eventsOf(item, { was }) {
      const issue = Issue.parse(item)
      return stepsOf(issue, was).map((step) => issueEvent(issue, step))
    },
  },
  {
    name: 'pulls',
    topic: 'pulls',
    path: `/pulls?state=all&${NEWEST_FIRST}`,
    items: Items,
    order: 'updated_at',
    async eventsOf(item, { was }) {
      const pull = Pull.parse(item)
      return stepsOf(pull, was).map((step) => pullEvent(pull, step))
    },
  },
  {
    name: 'releases',
    topic: 'releases',
    path: '/releases?per_page=100',
    items: Items,
    order: 'published_at',
    eventsOf: async (item) => [releaseEvent(Release.parse(item))],
  },
  ...ALERT_KINDS.map(alertList),
]

/** Asks for each workflow's name once. */
export function workflowNames(api: RepositoryApi): Context['workflowName'] {
  const names = new Map<number, string | null | undefined>()
  return async (id) => {
    if (!names.has(id)) {
      const answer = await api.get(`/actions/workflows/${id}`).catch((error: unknown) => {
        if (!isProviderError(error, 'not-found', 'forbidden', 'expired')) throw error
      })
      names.set(id, Workflow.safeParse(answer?.data).data?.name)
    }
    return names.get(id)
  }
}

function alertList(kind: AlertKind): List {
  const hiding = kind === 'secret-scanning' ? '&hide_secret=true' : ''
  return {
    name: kind,
    topic: 'security',
    path: `/${kind}/alerts?${NEWEST_FIRST}${hiding}`,
    items: Items,
    order: 'updated_at',
    async eventsOf(item, { watchTarget, was }) {
      const alert = Alert.parse(item)
      if (!isOnDefaultBranch(watchTarget, alert)) return []
      if (alert.state !== 'open') return [alertEvent(kind, alert, 'closed')]
      return [alertEvent(kind, alert, was === 'closed' ? 'reopened' : 'created')]
    },
  }
}

function stepsOf(issue: Issue & { draft?: boolean | null }, was: Phase | undefined): Step[] {
  const isClosed = issue.state === 'closed'
  // One that was marked ready and merged between two polls is not opened after its end.
  const isNowReady = was === 'draft' && !issue.draft && !isClosed
  const steps: Step[] = [{ action: isNowReady ? 'ready_for_review' : 'opened' }]
  for (const label of labelsOf(issue)) steps.push({ action: 'labeled', label, isListed: true })
  if (isClosed) steps.push({ action: 'closed' })
  else if (was === 'closed') steps.push({ action: 'reopened' })
  return steps
}
