// What a payload leaves open: whether a name is a tag's, and where a bare commit belongs.

import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RepositoryEvent, RunEvent } from '../repository/payloads.ts'
import { refOf } from '../repository/run-ref.ts'
import { parseAnswer, type RepositoryApi } from './api.ts'
import { deploymentSubject } from './deployments.ts'
import { isProviderError } from './requests.ts'
import { onTag } from './runs.ts'
import { statusSubject } from './statuses.ts'

const MAX_REMEMBERED = 2000
const VERSION = /^v\d|\d\.\d/

const Comparison = z.object({ status: z.string() })
const Pulls = z.array(z.object({ number: z.number(), head: z.object({ sha: z.string() }) }))

/** Throws `Unavailable` if asking again may go better. What GitHub refuses to say is left open. */
export type Locate = (
  api: RepositoryApi,
  watchTarget: TargetDetails,
  event: RepositoryEvent,
) => Promise<RepositoryEvent>

export function createLocate(): Locate {
  // A push sets off several workflows, and each poll sees the last few minutes again.
  const tags = new Map<string, boolean>()

  async function isTag(api: RepositoryApi, id: string, run: RunEvent): Promise<boolean> {
    // Without credentials there is no quota to ask about every branch.
    if (!VERSION.test(run.branch ?? '') && !(await api.hasCredentials())) return false
    const key = `${id}:${run.commit}:${run.branch}`
    const name = (run.branch ?? '').split('/').map(encodeURIComponent).join('/')
    const found = tags.get(key) ?? (await ask(api, `/git/ref/tags/${name}`)) !== undefined
    if (tags.size >= MAX_REMEMBERED) tags.clear()
    tags.set(key, found)
    return found
  }

  return async (api, watchTarget, event) => {
    if (event.type !== 'run' || event.change === 'cancelled' || event.pull) return event
    const { on, branch, environment } = event
    const { kind } = refOf(event)
    const isStatus = kind === 'status'
    if (!branch && on !== 'pull' && (isStatus || environment))
      return onDefaultBranch(api, watchTarget, event)
    if (on !== 'branch' || !branch) return event
    if (isStatus) return event.change === 'failed' ? onPull(api, event) : event
    const mayBeTag = environment || kind === 'run'
    if (!mayBeTag || !(await isTag(api, watchTarget.id, event))) return event
    return asTag(event)
  }
}

/** How a delivery is stored when GitHub cannot be asked: a failure so that it is posted. */
export function unplaced(event: RepositoryEvent): RepositoryEvent {
  if (event.type !== 'run') return event
  if (VERSION.test(event.branch ?? '')) return { ...asTag(event), isUnplaced: true }
  // Under its own key, a pass would keep out the poll's copy, which mends the right card.
  const key = event.change === 'passed' ? `${event.key}:unplaced` : event.key
  return { ...event, key, isUnplaced: true }
}

function asTag(run: RunEvent): RunEvent {
  const { environment } = run
  return environment ? { ...run, on: 'tag', subject: deploymentSubject(environment) } : onTag(run)
}

async function onDefaultBranch(
  api: RepositoryApi,
  { defaultBranch: branch }: TargetDetails,
  run: RunEvent,
): Promise<RunEvent> {
  if (!branch) return run
  const answer = await ask(api, `/compare/${encodeURIComponent(branch)}...${run.commit}?per_page=1`)
  if (!answer || !['identical', 'behind'].includes(parseAnswer(Comparison, answer).status))
    return run
  const subject = run.environment
    ? deploymentSubject(run.environment)
    : statusSubject(run.pipeline, branch)
  return { ...run, on: 'default-branch', branch, subject }
}

/** A poll may never find a status off the default branch, so it is kept even if GitHub cannot be asked. */
async function onPull(api: RepositoryApi, run: RunEvent): Promise<RunEvent> {
  const answer = await api.get(`/commits/${run.commit}/pulls`).catch(() => undefined)
  const pull = Pulls.safeParse(answer?.data).data?.find(({ head }) => head.sha === run.commit)
  return pull ? { ...run, on: 'pull', pull: pull.number } : run
}

async function ask(api: RepositoryApi, path: string): Promise<unknown> {
  try {
    return (await api.get(path)).data
  } catch (error) {
    if (!isProviderError(error, 'not-found', 'forbidden', 'expired', 'bad-key')) throw error
    return undefined
  }
}
