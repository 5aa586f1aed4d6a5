import type { Db } from '../db/schema.ts'
import { listModelCalls } from '../db/tables/model-calls.ts'
import { findRun, type RunRecord } from '../db/tables/runs.ts'
import { listSlices, type Slice } from '../db/tables/slices.ts'
import type { Usage } from '../report/report.ts'
import type { Request } from '../report/request.ts'
import { type CallUsage, delegationsOf, usageOf } from './usage.ts'

export type RunState = 'waiting' | 'running' | 'done' | 'stopped' | 'failed'

/** `riset runs --json` prints these two shapes: add fields, and never change one. */
export interface RunSummary extends Pick<Request, 'kind' | 'topic' | 'language'> {
  id: string
  threadId: string
  state: RunState
  createdAt: string
}

export interface RunDetails extends RunSummary {
  usage: Usage
  workers: Worker[]
}

export interface Worker
  extends Pick<Slice, 'number' | 'question' | 'findings' | 'gaps' | 'transcript'> {
  /** Why it failed, under the name that is published. */
  setback: Slice['runError']
  name: string
  state: Exclude<RunState, 'waiting'>
  queries: string[]
  usage: CallUsage
}

export function summariseRun(run: RunRecord): RunSummary {
  const { id, threadId, request, createdAt } = run
  const { kind, topic, language } = request
  return {
    id,
    threadId,
    kind,
    topic,
    language,
    state: stateOf(run),
    createdAt: createdAt.toISOString(),
  }
}

/** Everything that is kept of a run's work. */
export async function describeRun(db: Db, id: string): Promise<RunDetails | undefined> {
  const run = await findRun(db, id)
  if (!run) return undefined
  const slices = await listSlices(db, id)
  const calls = await listModelCalls(db, id)
  const workerOf = ({
    agent,
    round: _round,
    steps: _steps,
    ambiguity: _ambiguity,
    runError,
    ...slice
  }: Slice): Worker => ({
    ...slice,
    setback: runError,
    name: `${agent}-${slice.number}`,
    state: slice.state !== 'open' ? slice.state : run.finishedAt ? 'stopped' : 'running',
    queries: slice.transcript.filter(({ type }) => type === 'query').map(({ text }) => text),
    usage: usageOf(calls.filter((call) => call.slice === slice.number)),
  })
  return {
    ...summariseRun(run),
    usage: { ...usageOf(calls), delegations: delegationsOf(slices, run.checkpoint) },
    workers: slices.map(workerOf),
  }
}

function stateOf({ startedAt, finishedAt, outcome }: RunRecord): RunState {
  if (!finishedAt) return startedAt ? 'running' : 'waiting'
  if (outcome?.type === 'stopped') return 'stopped'
  return !outcome || (outcome.type === 'no-report' && outcome.canRetry) ? 'failed' : 'done'
}
