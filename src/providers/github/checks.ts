import { z } from 'zod'
import type { TargetDetails } from '../../report/watch.ts'
import type { RunEvent } from '../repository/payloads.ts'
import { Address, Identified, Name, Sha, Time } from './fields.ts'
import { ACTIONS_APP, originsOf } from './origins.ts'
import { App, changeOf, Pulls, placeOfSuite } from './runs.ts'

export const CheckRun = z.object({
  id: z.number(),
  name: Name,
  head_sha: Sha,
  conclusion: Name.nullish(),
  completed_at: Time.nullish(),
  html_url: Address,
  details_url: Address,
  app: App.nullish(),
  /** Only a webhook names the branch. */
  check_suite: Identified.extend({ head_branch: Name.nullish() }).nullish(),
  pull_requests: Pulls,
})

/** Nothing for a job of GitHub Actions, whose workflow run tells of the same thing. */
export function checkEvent(
  watchTarget: TargetDetails,
  check: z.infer<typeof CheckRun>,
  listed?: { branch?: string; title: string },
): RunEvent | undefined {
  const { id, app, check_suite: suite, head_sha: commit, completed_at: at } = check
  const change = changeOf(check.conclusion)
  if (!app || app.slug === ACTIONS_APP || !suite || !at || change === 'cancelled') return undefined
  const branch = listed ? listed.branch : (suite.head_branch ?? undefined)
  return {
    type: 'run',
    change,
    // An app can give one check run a new result.
    key: `check:${id}:${check.conclusion}:${at}`,
    subject: `check:${app.id}:${branch ?? commit}:${check.name}`,
    at,
    title: listed?.title ?? '',
    url: check.html_url ?? check.details_url,
    pipeline: app.name && app.name !== check.name ? `${app.name} / ${check.name}` : check.name,
    ...placeOfSuite(watchTarget, branch, check.pull_requests),
    commit,
    order: [suite.id, id],
    isRerun: true,
    ref: `check:${id}`,
    origins: [`suite:${suite.id}`, ...originsOf(watchTarget, check.details_url, app.slug)],
  }
}
