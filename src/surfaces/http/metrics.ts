import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import type { Db } from '../../db/schema.ts'
import { listBacklogs } from '../../db/tables/jobs.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { Request } from '../../report/request.ts'
import type { Performed } from '../../research/perform.ts'
import { guardMetrics } from './guard.ts'
import { ANSWER_WITHIN_MS, answer, type Routes } from './server.ts'

/** Counters are one replica's own, and the queues are those of all. */
export interface Metrics {
  countRun(kind: Request['kind'], performed: Performed): void
  countSlackError(code: string): void
  routes(db: Db, isPaused: () => boolean): Routes
}

const SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 1200]

export function createMetrics(token: string | undefined): Metrics {
  const registry = new Registry()
  const of = <Label extends string>(name: string, help: string, ...labelNames: Label[]) => ({
    name: `riset_${name}`,
    help,
    labelNames,
    registers: [registry],
  })
  const depth = new Gauge(of('queue_depth', 'Jobs that are due and waiting', 'queue'))
  const age = new Gauge(of('queue_age_seconds', 'How long the oldest of them has waited', 'queue'))
  const runs = new Histogram({
    ...of('run_seconds', 'From a run’s start to its outcome', 'kind', 'outcome'),
    buckets: SECONDS,
  })
  const tokens = new Counter(of('tokens_total', 'Tokens of the runs that have ended', 'direction'))
  const dollars = new Counter(
    of('cost_usd_total', 'What those runs cost, where the price is known'),
  )
  const failed = new Counter(
    of('setbacks_total', 'Runs in which a model failed or was refused', 'cause'),
  )
  const paused = new Gauge(of('paused', '1 while an admin has paused Riset'))
  const checked = new Counter(of('claims_checked_total', 'Claims that went through the gate'))
  const removed = new Counter(of('claims_removed_total', 'Claims that the gate removed'))
  const slackErrors = new Counter(of('slack_errors_total', 'Calls to Slack that failed', 'code'))

  async function scrape(db: Db): Promise<string> {
    // While the database is down or silent, the rest is still of use.
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS)
    const backlogs = await untilAborted(listBacklogs(db), signal).catch(() => [])
    depth.reset()
    age.reset()
    for (const backlog of backlogs) {
      depth.labels(backlog.queue).set(backlog.depth)
      age.labels(backlog.queue).set(backlog.ageSeconds)
    }
    return registry.metrics()
  }

  return {
    countSlackError: (code) => slackErrors.inc({ code }),
    countRun(kind, { outcome, runErrors }) {
      for (const cause of runErrors) failed.inc({ cause })
      dollars.inc(outcome.usage.costUsd ?? 0)
      runs.observe({ kind, outcome: outcome.type }, outcome.durationMs / 1000)
      tokens.inc({ direction: 'input' }, outcome.usage.inputTokens)
      tokens.inc({ direction: 'output' }, outcome.usage.outputTokens)
      if (outcome.type !== 'report') return
      checked.inc(outcome.report.claimsChecked)
      removed.inc(outcome.report.removed.length)
    },
    routes: (db, isPaused) => ({
      'GET /metrics': guardMetrics(token, (_request, response) => {
        paused.set(Number(isPaused()))
        scrape(db).then(
          (text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text),
          () => answer(response, 500, 'the metrics could not be read'),
        )
      }),
    }),
  }
}
