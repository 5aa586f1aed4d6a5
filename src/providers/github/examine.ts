import { Readable } from 'node:stream'
import { z } from 'zod'
import { excerptOf } from '../../documents/logs/excerpt.ts'
import { unique } from '../../lib/text.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'
import { providerErrorOf } from '../provider.ts'
import type { Examination, FailedJob, RunEvent } from '../repository/payloads.ts'
import { nextPage, parseAnswer, type RepositoryApi } from './api.ts'
import { Address, Name, Time } from './fields.ts'
import { readLog } from './logs.ts'
import { isFailure } from './runs.ts'

const MAX_PAGES = 5
const MAX_LOGS = 3

const Text = z.string().nullish()

/** A job of GitHub Actions, or an outside app's check run. */
const Job = z.object({
  id: z.number(),
  name: Name,
  conclusion: Text,
  completed_at: Time.nullish(),
  html_url: Address,
  steps: z.array(z.object({ name: Name, conclusion: Text })).nullish(),
  output: z.object({ title: Text, summary: Text, text: Text }).nullish(),
})
type Job = z.infer<typeof Job>

const Jobs = z.array(Job.optional().catch(undefined))

const Page = z.union([
  z.object({ jobs: Jobs }).transform((page) => page.jobs),
  z.object({ check_runs: Jobs }).transform((page) => page.check_runs),
])

export async function examine(api: RepositoryApi, run: RunEvent): Promise<Examination> {
  const [, kind, id, attempt] = /^(run|suite):(\d+)(?::(\d+))?$/.exec(run.ref ?? '') ?? []
  if (!kind) return { jobs: [], providerError: 'not-found' }
  const isSuite = kind === 'suite'
  const path = isSuite
    ? `/check-suites/${id}/check-runs`
    : `/actions/runs/${id}/attempts/${attempt}/jobs`
  try {
    const failed = await listFailed(api, path)
    return { jobs: await describe(failed, isSuite ? readOutput : (job) => readLog(api, job.id)) }
  } catch (error) {
    return { jobs: [], providerError: providerErrorOf(error) }
  }
}

/** The earliest to finish comes first, since the others may have failed because of it. */
async function listFailed(api: RepositoryApi, path: string): Promise<Job[]> {
  const jobs: Job[] = []
  let next: string | undefined = `${path}?per_page=100`
  for (let pages = 0; next && pages < MAX_PAGES; pages++) {
    const answer = await api.get(next)
    jobs.push(...parseAnswer(Page, answer.data).filter((job) => job !== undefined))
    next = nextPage(path, answer)
  }
  // A job whose time ran out is marked as cancelled. So are those that a failure cut short, later.
  const firstFailure = Math.min(...jobs.filter((job) => isFailure(job.conclusion)).map(endOf))
  const hasTimedOut = (job: Job): boolean =>
    job.conclusion === 'cancelled' && endOf(job) < firstFailure
  return jobs
    .filter((job) => isFailure(job.conclusion) || hasTimedOut(job))
    .sort((first, second) => endOf(first) - endOf(second))
}

function describe(
  jobs: Job[],
  read: (job: Job) => Promise<LogExcerpt | undefined>,
): Promise<FailedJob[]> {
  // The jobs of one matrix mostly fail in one way, so one of each matrix comes first.
  const familyOf = ({ name }: Job): string => name.replace(/ ?\(.*(\)|…)$/, '')
  const firsts = jobs.filter((job) => job === jobs.find((one) => familyOf(one) === familyOf(job)))
  const chosen = unique([...firsts, ...jobs]).slice(0, MAX_LOGS)
  return Promise.all(
    jobs.map(async (job) => {
      const failed = { name: job.name, step: failedStepOf(job), url: job.html_url }
      if (!chosen.includes(job)) return failed
      return read(job).then(
        (log) => ({ ...failed, log }),
        (error: unknown) => ({ ...failed, providerError: providerErrorOf(error) }),
      )
    }),
  )
}

async function readOutput({ output }: Job): Promise<LogExcerpt | undefined> {
  const text = [output?.title, output?.summary, output?.text].filter(Boolean).join('\n')
  return text ? excerptOf(Readable.from([Buffer.from(text)])) : undefined
}

function failedStepOf({ steps }: Job): string | undefined {
  const failed = steps?.find((step) => isFailure(step.conclusion))
  // The step that a job's time ran out in is marked as cancelled.
  return (failed ?? steps?.find((step) => step.conclusion === 'cancelled'))?.name
}

function endOf(job: Job): number {
  return job.completed_at ? Date.parse(job.completed_at) : Number.MAX_SAFE_INTEGER
}
