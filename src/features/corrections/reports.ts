import type { Db } from '../../db/schema.ts'
import { listEndedRuns, type RunRecord } from '../../db/tables/runs.ts'
import { chartPointsOf } from '../../report/chart-points.ts'
import { linesOf } from '../../report/draft.ts'
import { isWritten, type Line, type Outcome } from '../../report/report.ts'
import { isClaim } from '../../report/statement.ts'
import { loadHistory } from '../../research/history.ts'
import type { TraitsOf } from '../../research/kind-traits.ts'

// Which of a thread's reports is meant, and which requests it answers.

export type EndedRun = Pick<RunRecord, 'id' | 'request' | 'checkpoint' | 'outcome'>
export type ReportOutcome = Extract<Outcome, { type: 'report' }>
export type Reported = EndedRun & { outcome: ReportOutcome }

/** The report of one run, or with no id the thread's current one, and the runs up to it. */
export async function findReport(
  { db, kindOf }: { db: Db; kindOf: TraitsOf },
  threadId: string,
  runId: string | undefined,
): Promise<{ run: Reported; runs: EndedRun[] } | undefined> {
  const history = runId ? undefined : await loadHistory(db, threadId, kindOf)
  const meant = runId ?? (history?.current ?? history?.reports.at(-1))?.runId
  const runs = await listEndedRuns(db, threadId)
  const run = runs.filter(isReported).find(({ id }) => id === meant)
  return run && { run, runs: runs.slice(0, runs.indexOf(run) + 1) }
}

/** A report and its updates are kept current as one, under the first one's run. */
export function firstRunOf({ id, request }: EndedRun): string {
  return request.updates ?? id
}

/** Bare quotes, as when the model was down, do not take the place of a written report. */
export async function findLatestVersion(
  db: Db,
  threadId: string,
  firstRunId: string,
): Promise<Reported | undefined> {
  const runs = await listEndedRuns(db, threadId)
  const versions = runs.filter(isReported).filter((run) => firstRunOf(run) === firstRunId)
  return versions.findLast(({ outcome }) => isWritten(outcome)) ?? versions.at(-1)
}

/** The run that set a report's topic. A rewrite's own request, such as "shorter", is none. */
export function topicRunOf(run: Reported, runs: EndedRun[], kindOf: TraitsOf): EndedRun {
  if (!kindOf(run.request).isFollowUp || !run.outcome.isHeadline) return run
  const written = runs.filter(isReported).filter(({ request }) => !kindOf(request).isFollowUp)
  return written.findLast(({ request }) => !kindOf(request).isAboutDraft) ?? written.at(-1) ?? run
}

/** In the order in which a replay has them. */
export function claimsIn({ report, language }: ReportOutcome): Line[] {
  return [...linesOf(report).filter(isClaim), ...chartPointsOf(report, language)]
}

function isReported(run: EndedRun): run is Reported {
  return run.outcome?.type === 'report'
}
