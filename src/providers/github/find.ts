import type { TargetDetails } from '../../report/watch.ts'
import { Unavailable } from '../provider.ts'
import { parseAnswer, type RepositoryApi } from './api.ts'
import { Repository } from './fields.ts'
import { headOf, Issue, Pull } from './numbered.ts'
import { isProviderError } from './requests.ts'

export interface FoundNumbered {
  type: 'issue' | 'pull'
  title: string
  state: 'open' | 'closed' | 'merged'
  /** A pull request's own branch, spelt as its runs spell it. */
  head?: string
}

export async function findRepository(api: RepositoryApi): Promise<TargetDetails> {
  return parseAnswer(Repository, (await api.get('')).data)
}

export async function findNumbered(
  api: RepositoryApi,
  watchTarget: TargetDetails,
  number: number,
): Promise<FoundNumbered> {
  const { data } = await api.get(`/issues/${number}`).catch((cause: unknown) => {
    // A deleted issue answers 410.
    throw isProviderError(cause, 'expired') ? new Unavailable('not-found', { cause }) : cause
  })
  const issue = parseAnswer(Issue, data)
  // A transferred issue redirects to its number in another repository.
  if (issue.number !== number) throw new Unavailable('not-found')
  const state = issue.state === 'closed' ? 'closed' : 'open'
  if (!issue.pull_request) return { type: 'issue', title: issue.title, state }
  const pull = parseAnswer(Pull, (await api.get(`/pulls/${number}`)).data)
  return {
    type: 'pull',
    title: pull.title,
    state: pull.merged_at ? 'merged' : state,
    head: headOf(watchTarget, pull),
  }
}
