import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import type { Document } from '../../../documents/document.ts'
import { cleanLine } from '../../../documents/logs/clean.ts'
import { excerptOf } from '../../../documents/logs/excerpt.ts'
import { linesOf } from '../../../documents/logs/lines.ts'
import { createKeyMasker } from '../../../lib/private-keys.ts'
import { maskSecrets } from '../../../lib/secrets.ts'
import { clip, inGroups, timeOf } from '../../../lib/text.ts'
import { type LogExcerpt, type LogLine, numbered } from '../../../report/shown-log.ts'
import type { Item } from '../../../research/look-ups.ts'
import type { EventEvidence } from '../../../research/watched.ts'
import { providerErrorOf, Unavailable } from '../../provider.ts'
import { Address, Identified, Name, Time } from '../fields.ts'
import { streamLog } from '../logs.ts'
import { isFailure, WorkflowRun } from '../runs.ts'
import {
  documentOf,
  facts,
  get,
  listOf,
  numberIn,
  PAGE_SIZE,
  type Reading,
  sourceOf,
} from './reading.ts'

/** No workflow has run so often, and github.com's ids are all larger. */
const MAX_RUN_NUMBER = 10_000_000
const MAX_WORKFLOWS_SEARCHED = 8
const MAX_PAGES_OF_WORKFLOW = 4
const JOBS_IN_OPENING = 3
const MAX_LOG_LINES = 20_000
const MAX_LINE_CHARACTERS = 400
const LINES_AT_ONCE = 500

const Run = WorkflowRun.extend({ status: Name.nullish() })
type Run = z.infer<typeof Run>
export const Runs = z.object({ total_count: z.number(), workflow_runs: listOf(Run) })

const Workflows = z.object({ workflows: listOf(Identified.extend({ name: Name })) })

const Job = Identified.extend({
  name: Name,
  status: Name.nullish(),
  conclusion: Name.nullish(),
  completed_at: Time.nullish(),
  html_url: Address,
  steps: z.array(z.object({ name: Name, conclusion: Name.nullish() })).nullish(),
})
type Job = z.infer<typeof Job>
const Jobs = z.object({ total_count: z.number(), jobs: listOf(Job) })

type Line = Pick<LogLine, 'number' | 'text'>

/** What a diagnosis of the run would be given. */
export type Diagnose = (run: Run) => Promise<EventEvidence>

/** The runs that a number or an id may mean, the likeliest first. */
export async function findRuns(reading: Reading, { id, workflow }: Item): Promise<Run[]> {
  const number = numberIn(id)
  const runs = number < MAX_RUN_NUMBER ? await runsNumbered(reading, number, workflow) : []
  return runs.length > 0 ? failedFirst(runs) : [await getRun(reading, id)]
}

export function getRun(reading: Reading, id: string, attempt?: string): Promise<Run> {
  const suffix = attempt ? `/attempts/${numberIn(attempt)}` : ''
  return get(reading, `/actions/runs/${numberIn(id)}${suffix}`, Run)
}

/** Each workflow numbers its own runs, and the API finds none by its number. */
async function runsNumbered(reading: Reading, number: number, workflow = ''): Promise<Run[]> {
  const { workflows } = await get(reading, `/actions/workflows?per_page=${PAGE_SIZE}`, Workflows)
  const named = workflows.filter(({ name }) => name.toLowerCase() === workflow.toLowerCase())
  const { workflow_runs: latest } = await get(reading, `/actions/runs?per_page=${PAGE_SIZE}`, Runs)
  const isMeant = (id: number): boolean => named.length === 0 || named.some((one) => one.id === id)
  const recent = latest.filter((run) => run.run_number === number && isMeant(run.workflow_id))
  if (recent.length > 0) return recent

  const lastNumberOf = ({ id }: { id: number }): number | undefined =>
    latest.find((run) => run.workflow_id === id)?.run_number
  const likely = workflows
    .filter((one) => isMeant(one.id) && (lastNumberOf(one) ?? number) >= number)
    .toSorted((a, b) => (lastNumberOf(b) ?? 0) - (lastNumberOf(a) ?? 0))
    .slice(0, MAX_WORKFLOWS_SEARCHED)
  const found = await Promise.all(likely.map(({ id }) => runOfWorkflow(reading, id, number)))
  return found.filter((run) => run !== undefined)
}

/** Runs are listed newest first, so each page tells about how far away the number is. */
async function runOfWorkflow(
  reading: Reading,
  workflowId: number,
  number: number,
): Promise<Run | undefined> {
  const tried: number[] = []
  let page = 1
  while (tried.length < MAX_PAGES_OF_WORKFLOW && !tried.includes(page)) {
    tried.push(page)
    const path = `/actions/workflows/${workflowId}/runs?per_page=${PAGE_SIZE}&page=${page}`
    const { total_count: total, workflow_runs: runs } = await get(reading, path, Runs)
    const run = runs.find((one) => one.run_number === number)
    if (run || !runs[0]) return run
    const pagesAway = Math.floor((runs[0].run_number - number) / PAGE_SIZE)
    page = Math.min(Math.max(page + pagesAway, 1), Math.ceil(total / PAGE_SIZE))
  }
  return undefined
}

export function runTitle({ words }: Reading, run: Run): string {
  return words.lookUp.run(run.name ?? String(run.workflow_id), run.run_number)
}

export function runLine(reading: Reading, run: Run): string {
  const { run_attempt: attempt, head_commit: commit } = run
  return facts(
    `${runTitle(reading, run)}: ${run.conclusion ?? run.status}`,
    `id ${run.id}`,
    (attempt ?? 1) > 1 && reading.words.lookUp.attempt(attempt ?? 1),
    run.head_branch,
    `${run.head_sha.slice(0, 7)} ${commit?.message ?? run.display_title ?? ''}`.trim(),
    run.actor?.name,
    timeOf(run.updated_at),
  )
}

/** `others` have the same number in other workflows. */
export async function readRun(
  reading: Reading,
  [run, ...others]: Run[],
  diagnose: Diagnose,
): Promise<Document> {
  if (!run) throw new Unavailable('not-found')
  const { words } = reading
  const [jobs, evidence] = await Promise.all([
    jobLinesOf(reading, run),
    isFailure(run.conclusion) ? diagnose(run) : undefined,
  ])
  const opening = [
    runLine(reading, run),
    evidence?.log?.summary,
    ...others.map((other) => words.lookUp.sameNumber(runLine(reading, other))),
    ...(evidence?.caveats ?? []),
    ...jobs.slice(0, JOBS_IN_OPENING),
  ]
  // The first group tells of the run itself, as the opening has.
  const [, ...groups] = evidence?.groups ?? []
  return documentOf(sourceOf(reading, runTitle(reading, run), run.html_url, run.updated_at), [
    { text: opening.filter(Boolean).join('\n') },
    ...groups.flatMap(({ excerpts }) => excerpts),
    { text: jobs.slice(JOBS_IN_OPENING).join('\n') },
  ])
}

/** Those that failed come first. */
async function jobLinesOf(reading: Reading, { id, run_attempt: attempt }: Run): Promise<string[]> {
  const { words } = reading
  const path = `/actions/runs/${id}/attempts/${attempt ?? 1}/jobs?per_page=${PAGE_SIZE}`
  try {
    const { jobs, total_count: total } = await get(reading, path, Jobs)
    const lines = failedFirst(jobs).map((job) => jobLine(reading, job))
    return total > jobs.length ? [...lines, words.caveat.andMore(total - jobs.length)] : lines
  } catch (error) {
    return [words.lookUp.lacks.jobs(words.providerError[providerErrorOf(error)])]
  }
}

function failedFirst<One extends Pick<Job, 'conclusion'>>(all: One[]): One[] {
  return all.toSorted((a, b) => Number(isFailure(b.conclusion)) - Number(isFailure(a.conclusion)))
}

function jobLine({ words }: Reading, { id, name, steps, conclusion, status }: Job): string {
  const step = steps?.find((one) => isFailure(one.conclusion))?.name
  return facts(`${words.event.job(name, step)}: ${conclusion ?? status}`, `id ${id}`)
}

/** The lines that tell why it failed, and then its log. */
export async function readJob(reading: Reading, id: string): Promise<Document> {
  const { api, words } = reading
  const job = await get(reading, `/actions/jobs/${numberIn(id)}`, Job)
  const title = words.event.logOf(words.event.job(job.name))
  const source = sourceOf(reading, title, job.html_url, job.completed_at)
  if (!job.conclusion)
    return documentOf(source, [{ text: `${jobLine(reading, job)}\n${words.lookUp.noLogYet}` }])
  const { excerpt, lines, isCut } = await readWhole(await streamLog(api, job.id))
  const hasPassed = job.conclusion === 'success'
  const opening = [
    jobLine(reading, job),
    !hasPassed && excerpt.summary,
    isCut && words.lookUp.logCut(lines[0]?.number ?? 0),
  ]
  return documentOf(source, [
    { text: opening.filter(Boolean).join('\n') },
    { text: hasPassed ? '' : numbered(excerpt.lines).join('\n') },
    { text: numbered(lines).join('\n') },
  ])
}

/** In one pass and in bounded memory: the excerpt of all of a log, and its last lines. */
async function readWhole(
  log: AsyncIterable<Uint8Array>,
): Promise<{ excerpt: LogExcerpt; lines: Line[]; isCut: boolean }> {
  const maskKey = createKeyMasker()
  let last: Line[] = []
  let number = 0
  let count = 0
  async function* keepingLast(): AsyncGenerator<Uint8Array> {
    for await (const raws of linesOf(log)) {
      for (const raw of raws) {
        number += 1
        const text = maskKey(cleanLine(raw).text)
        if (!text) continue
        count += 1
        last.push({ number, text })
      }
      if (last.length > 2 * MAX_LOG_LINES) last = last.slice(-MAX_LOG_LINES)
      yield Buffer.from(raws.map((raw) => `${raw}\n`).join(''))
    }
  }
  const excerpt = await excerptOf(keepingLast())
  const lines: Line[] = []
  for (const some of inGroups(last.slice(-MAX_LOG_LINES), LINES_AT_ONCE)) {
    lines.push(
      ...some.map((one) => ({ ...one, text: clip(maskSecrets(one.text), MAX_LINE_CHARACTERS) })),
    )
    await setImmediate()
  }
  return { excerpt, lines, isCut: count > lines.length }
}
