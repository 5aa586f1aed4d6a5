import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RunEvent } from '../repository/payloads.ts'
import { Address, Author, Name, Sha, Time } from './fields.ts'
import { actionsLink, appOf, originsOf } from './origins.ts'
import { changeOfState } from './statuses.ts'

/** Parsing it again changes nothing, so that a cursor can keep it. */
export const Deployment = z.object({
  id: z.number(),
  sha: Sha,
  /** A branch, a tag or a commit. */
  ref: Name,
  environment: Name,
  description: Name.nullish(),
  production_environment: z.boolean().nullish(),
  updated_at: Time,
})
export type Deployment = z.infer<typeof Deployment>

export const DeploymentStatus = z.object({
  id: z.number(),
  state: z.string(),
  environment: Name.nullish(),
  description: Name.nullish(),
  log_url: Address,
  target_url: Address,
  creator: Author,
  created_at: Time,
})

export function deploymentEvent(
  watchTarget: TargetDetails,
  deployment: Deployment,
  status: z.infer<typeof DeploymentStatus>,
): RunEvent | undefined {
  const change = changeOfState(status.state)
  const link = status.log_url ?? status.target_url
  // A job that was cancelled also leaves an error. If it did fail, its workflow run says so.
  if (!change || (status.state === 'error' && actionsLink(watchTarget, link))) return undefined
  const { id, sha: commit, ref } = deployment
  const environment = status.environment || deployment.environment
  const branch = commit.startsWith(ref) ? undefined : ref.replace(/^refs\/(heads|tags)\//, '')
  const isMain =
    deployment.production_environment ||
    environment.toLowerCase() === 'production' ||
    (branch !== undefined && branch === watchTarget.defaultBranch)
  return {
    type: 'run',
    change,
    key: `deployment:${id}:${status.id}`,
    subject: deploymentSubject(environment, isMain ? undefined : (branch ?? commit)),
    at: status.created_at,
    title: deployment.description ?? '',
    url: link ?? (watchTarget.url && `${watchTarget.url}/deployments`),
    author: status.creator,
    pipeline: environment,
    environment,
    branch,
    on: isMain ? 'default-branch' : 'branch',
    commit,
    order: [id, status.id],
    isRerun: true,
    ref: `deployment:${id}`,
    description: status.description || undefined,
    origins: originsOf(watchTarget, link, appOf(status.creator)),
  }
}

/** Previews of all branches can share one environment's name, so each has a lane of its own. */
export function deploymentSubject(environment: string, lane?: string): string {
  return `deployment:${lane ?? ''}:${environment}`
}
