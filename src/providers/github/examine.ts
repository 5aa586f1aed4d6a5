import { Readable } from 'node:stream'
import { z } from 'zod'
import { excerptOf } from '../../documents/logs/excerpt.ts'
import { unique } from '../../lib/text.ts'
import type { LogExcerpt } from '../../report/shown-log.ts'
import type { TargetDetails } from '../../report/watch.ts'
import { providerErrorOf, unlessUnavailable } from '../provider.ts'
import { mayImprove } from '../repository/examiner.ts'
import type { Examination, FailedJob, RunEvent } from '../repository/payloads.ts'
import { refOf } from '../repository/run-ref.ts'
import { nextPage, parseAnswer, type RepositoryApi } from './api.ts'
import { Address, Name, Time } from './fields.ts'
import { readLog } from './logs.ts'
import { actionsLink, originsOf } from './origins.ts'
import { isProviderError } from './requests.ts'
import { isFailure } from './runs.ts'

const MAX_PAGES = 5
const MAX_LOGS = 3
const LASTING = ['not-found', 'forbidden', 'expired'] as const
/** Where Actions puts what is about no file, such as a step's exit code. */
const RUNNER_PATH = '.github'

const Text = z.string().nullish()

/** A job of GitHub Actions, or an outside app's check run. */
const Job = z.object({
  id: z.number(),
  name: Name,
  conclusion: Text,
  completed_at: Time.nullish(),
  html_url: Address,
  steps: z.array(z.object({ name: Name, conclusion: Text })).nullish(),
  output: z
    .object({ title: Text, summary: Text, text: Text, annotations_count: z.number().nullish() })
    .nullish(),
  details_url: Address,
  app: z.object({ slug: Text }).nullish(),
})
type Job = z.infer<typeof Job>

const Jobs = z.array(Job.optional().catch(undefined))

const Annotations = z.array(
  z
    .object({
      path: Name,
      start_line: z.number(),
      annotation_level: Text,
      title: Text,
      message: Text,
    })
    .optional()
    .catch(undefined),
)

const Page = z.union([
  z.object({ jobs: Jobs }).transform((page) => page.jobs),
  z.object({ check_runs: Jobs }).transform((page) => page.check_runs),
])

export async function examine(
  api: RepositoryApi,
  watchTarget: TargetDetails,
  run: RunEvent,
): Promise<Examination> {
  const { kind, id, attempt } = refOf(run)
  const output = (job: Job): Promise<LogExcerpt | undefined> => readOutput(api, job)
  try {
    switch (kind) {
      case 'run': {
        const failed = await listFailed(api, `/actions/runs/${id}/attempts/${attempt}/jobs`)
        return { jobs: await describe(failed, (job) => readJob(api, job)) }
      }
      case 'suite':
        return {
          jobs: await describe(await listFailed(api, `/check-suites/${id}/check-runs`), output),
        }
      case 'check': {
        const check = parseAnswer(Job, (await api.get(`/check-runs/${id}`)).data)
        return { jobs: await describe([check], output) }
      }
      case 'status':
      case 'deployment':
        return await examineReport(api, watchTarget, run)
      default:
        return { jobs: [], providerError: 'not-found' }
    }
  } catch (error) {
    return { jobs: [], providerError: providerErrorOf(error) }
  }
}

/** A status or a deployment has one line to say. The job or the check behind it has more. */
async function examineReport(
  api: RepositoryApi,
  watchTarget: TargetDetails,
  run: RunEvent,
): Promise<Examination> {
  const jobs = await jobsBehind(api, watchTarget, run).catch((error: unknown) => {
    if (!isProviderError(error, ...LASTING)) throw error
    return []
  })
  const { pipeline: name, url, description = '', commit } = run
  const isWorthMore = jobs.some(({ log }) => log) || mayImprove({ jobs })
  if (isWorthMore || (jobs.length > 0 && !description)) return { jobs }
  const gist = description.replace(/\d+/g, '#')
  if (!description) return { jobs: [{ name, url }], gist }
  // "Your tests failed" fits every failure, so it must never be known as a flake of another commit.
  const symptoms = [`${commit} ${description}`]
  const log = {
    lines: [{ number: 1, text: description, score: 1 }],
    summary: description,
    symptoms,
  }
  return { jobs: [{ name, url, log }], gist }
}

async function jobsBehind(
  api: RepositoryApi,
  watchTarget: TargetDetails,
  { url, commit, environment, origins = [] }: RunEvent,
): Promise<FailedJob[]> {
  const actions = actionsLink(watchTarget, url)
  if (actions) {
    const failed = actions.job
      ? [parseAnswer(Job, (await api.get(`/actions/jobs/${actions.job}`)).data)]
      : await listFailed(api, `/actions/runs/${actions.run}/jobs`)
    return describe(failed, (job) => readJob(api, job))
  }
  if (origins.length === 0) return []
  const checks = (await listFailed(api, `/commits/${commit}/check-runs`)).filter((check) =>
    originsOf(watchTarget, check.details_url, check.app?.slug).some((one) => origins.includes(one)),
  )
  const own = checks.filter((check) => check.details_url === url)
  // An app's other checks, such as its lint, say nothing of why it could not deploy.
  return describe(own.length > 0 || environment ? own : checks, (check) => readOutput(api, check))
}

/** The earliest to finish comes first, since the others may have failed because of it. */
async function listFailed(api: RepositoryApi, path: string): Promise<Job[]> {
  const jobs = await readAll(api, path, Page)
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

/** A job is also a check run, whose annotations outlive its log and need no token. */
async function readJob(api: RepositoryApi, { id }: Job): Promise<LogExcerpt | undefined> {
  try {
    return await readLog(api, id)
  } catch (error) {
    if (!isProviderError(error, ...LASTING)) throw error
    const annotations = (await readAnnotations(api, id).catch(unlessUnavailable)) ?? []
    if (annotations.length === 0) throw error
    return excerptOfLines(annotations)
  }
}

async function readOutput(
  api: RepositoryApi,
  { id, output }: Job,
): Promise<LogExcerpt | undefined> {
  const annotations = output?.annotations_count ? await readAnnotations(api, id) : []
  const lines = [output?.title, output?.summary, output?.text, ...annotations].filter(Boolean)
  return lines.length > 0 ? excerptOfLines(lines) : undefined
}

/** As a compiler would print them, so that their files are read as those of a log are. */
async function readAnnotations(api: RepositoryApi, id: number): Promise<string[]> {
  const path = `/check-runs/${id}/annotations`
  const all = (await readAll(api, path, Annotations)).filter((one) => one.path !== RUNNER_PATH)
  const failures = all.filter(({ annotation_level }) => annotation_level === 'failure')
  return (failures.length > 0 ? failures : all).map((one) => {
    const level = one.annotation_level === 'failure' ? 'error' : 'warning'
    const message = [one.title, one.message].filter(Boolean).join(': ')
    return `${one.path}:${one.start_line}: ${level}: ${message}`
  })
}

async function readAll<Item>(
  api: RepositoryApi,
  path: string,
  page: z.ZodType<(Item | undefined)[]>,
): Promise<Item[]> {
  const items: Item[] = []
  let next: string | undefined = `${path}?per_page=100`
  for (let pages = 0; next && pages < MAX_PAGES; pages++) {
    const answer = await api.get(next)
    items.push(...parseAnswer(page, answer.data).filter((item) => item !== undefined))
    next = nextPage(path, answer)
  }
  return items
}

function excerptOfLines(lines: unknown[]): Promise<LogExcerpt> {
  return excerptOf(Readable.from([Buffer.from(lines.join('\n'))]))
}

function failedStepOf({ steps }: Job): string | undefined {
  const failed = steps?.find((step) => isFailure(step.conclusion))
  // The step that a job's time ran out in is marked as cancelled.
  return (failed ?? steps?.find((step) => step.conclusion === 'cancelled'))?.name
}

function endOf(job: Job): number {
  return job.completed_at ? Date.parse(job.completed_at) : Number.MAX_SAFE_INTEGER
}
