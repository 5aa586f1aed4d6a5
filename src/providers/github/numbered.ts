import { z } from 'zod'
import { unique } from '../../lib/text.ts'
import type { TargetDetails } from '../../report/watch.ts'
import type { IssueEvent, PullEvent } from '../repository/payloads.ts'
import {
  Address,
  Author,
  Body,
  forkBranch,
  Identified,
  isTarget,
  Name,
  Sha,
  Time,
} from './fields.ts'

export const Label = z.union([Name, z.object({ name: Name }).transform(({ name }) => name)])

export const Issue = z.object({
  number: z.number(),
  title: Name,
  body: Body,
  state: z.string().nullish(),
  labels: z.array(Label.nullable()).nullish(),
  type: Label.nullish(),
  user: Author,
  html_url: Address,
  created_at: Time,
  updated_at: Time,
  closed_at: Time.nullish(),
  pull_request: z.object({}).nullish(),
})
export type Issue = z.infer<typeof Issue>

export const Pull = Issue.extend({
  draft: z.boolean().nullish(),
  merged_at: Time.nullish(),
  base: z.object({ ref: Name }),
  head: z.object({
    ref: Name,
    sha: Sha,
    user: Author,
    repo: Identified.extend({ owner: Author }).nullish(),
  }),
})
export type Pull = z.infer<typeof Pull>

/** What was done to an issue or a pull request. A list does not say when a label was added. */
export type Step =
  | { action: 'opened' | 'ready_for_review' | 'closed' | 'reopened' }
  | { action: 'labeled'; label: string; isListed?: true }

export function issueEvent(issue: Issue, step: Step): IssueEvent | undefined {
  return issue.pull_request ? undefined : { type: 'issue', ...describe(issue, step) }
}

export function pullEvent(pull: Pull, step: Step): PullEvent | undefined {
  // One that went back to being a draft has been announced, so its end is still news.
  if (pull.draft && step.action !== 'closed' && step.action !== 'ready_for_review') return undefined
  const described = describe(pull, step)
  return {
    type: 'pull',
    ...described,
    change: step.action === 'closed' && pull.merged_at ? 'merged' : described.change,
    branch: pull.base.ref,
    commit: pull.head.sha,
  }
}

export function headOf(watchTarget: TargetDetails, { head }: Pull): string {
  if (isTarget(head.repo, watchTarget)) return head.ref
  return forkBranch((head.repo?.owner ?? head.user)?.name, head.ref)
}

export function labelsOf(issue: Issue): string[] {
  return unique([...(issue.labels ?? []), issue.type].flatMap((label) => label || [])).sort()
}

function describe(issue: Issue, step: Step): Omit<IssueEvent, 'type'> {
  const subject = `#${issue.number}`
  const { key, ...change } = changeOf(issue, step)
  return {
    ...change,
    key: `${subject}:${key}`,
    subject,
    number: issue.number,
    title: issue.title,
    body: issue.body,
    url: issue.html_url,
    author: issue.user,
    isOpen: issue.state !== 'closed',
    labels: labelsOf(issue),
  }
}

function changeOf(issue: Issue, step: Step): Pick<IssueEvent, 'change' | 'key' | 'at' | 'added'> {
  switch (step.action) {
    case 'opened':
      return { change: 'opened', key: 'opened', at: issue.created_at }
    case 'ready_for_review':
      return { change: 'opened', key: 'opened', at: issue.updated_at }
    case 'reopened':
      return { change: 'reopened', key: `reopened:${issue.updated_at}`, at: issue.updated_at }
    case 'closed': {
      const at = issue.closed_at ?? issue.updated_at
      return { change: 'closed', key: `closed:${at}`, at }
    }
    case 'labeled': {
      const at = step.isListed ? issue.created_at : issue.updated_at
      return { change: 'labeled', key: `labeled:${step.label}`, at, added: step.label }
    }
  }
}
