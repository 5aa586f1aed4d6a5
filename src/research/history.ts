import type { Db } from '../db/schema.ts'
import { type Checkpoint, listEndedRuns, type RunRecord } from '../db/tables/runs.ts'
import { listFindingsOf } from '../db/tables/slices.ts'
import { linesOf } from '../report/draft.ts'
import { type Finding, mergeFindings } from '../report/finding.ts'
import { type Grid, without } from '../report/grid.ts'
import type { NumberedSource, Outcome } from '../report/report.ts'
import type { Asked, Submission } from '../report/request.ts'
import type { TraitsOf } from './kind-traits.ts'

/** What a thread's earlier runs left. */
export interface History {
  /** The thread's current report. Its earlier versions stay with the runs that wrote them. */
  current: Outcome | undefined
  reports: Outcome[]
  findings: Finding[]
  /** Those too old for `findings` that the current report cites, as a long one may. */
  olderFindings: Finding[]
  /** The table that code made for the current report, and every finding that has filled a cell. */
  grid: Grid | undefined
  cellFindings: Finding[]
  sources: NumberedSource[]
  /** The drafts that its runs checked. */
  submissions: Submission[]
  /** What people asked of its runs, from the last one that was a report. */
  asked: Asked[]
}

/** The newest are kept. This bounds what a follow-up sends to models, however long the thread. */
const MAX_FINDINGS = 80

export async function loadHistory(db: Db, threadId: string, kindOf: TraitsOf): Promise<History> {
  const runs = await listEndedRuns(db, threadId)
  const reports = runs.flatMap(({ outcome }) => (outcome?.type === 'report' ? outcome : []))
  const findings = await listFindingsOf(
    db,
    runs.map(({ id }) => id),
  )
  const current = currentOf(runs, kindOf)
  const merged = mergeFindings(findings)
  const lines = current?.type === 'report' ? linesOf(current.report) : []
  const cited = new Set(lines.flatMap(({ citations }) => citations.map(({ passage }) => passage)))
  return {
    asked: askedIn(runs, kindOf),
    reports,
    current,
    grid: gridLeftBy(runs.find(({ id }) => id === current?.runId)?.checkpoint),
    cellFindings: findings.filter(({ fills }) => fills),
    findings: merged.slice(-MAX_FINDINGS),
    olderFindings: merged
      .slice(0, -MAX_FINDINGS)
      .filter(({ cites }) => cites.some((id) => cited.has(id))),
    sources: reports.flatMap(({ report }) => report.sources),
    submissions: runs.flatMap(({ request }) => request.submission ?? []),
  }
}

export function askedIn(
  runs: Pick<RunRecord, 'request' | 'checkpoint' | 'outcome'>[],
  kindOf: TraitsOf,
): Asked[] {
  const start = runs.findLastIndex(({ request }) => kindOf(request).startsAfresh)
  return runs.slice(Math.max(0, start)).flatMap(({ request, checkpoint, outcome }) => [
    ...(checkpoint.continues ?? []),
    {
      request,
      replies: outcome?.heard ?? request.steers ?? [],
      narrowings: checkpoint.narrowings ?? [],
    },
  ])
}

export function gridLeftBy({ grid, draft, writeRequest }: Checkpoint = {}): Grid | undefined {
  const leftOut = writeRequest?.isRewrite ? draft?.written.leaveOut : []
  return grid && { ...grid, ...without(grid, leftOut) }
}

/** A check is about someone's draft, so it is current only where there are just checks and their rewrites. */
function currentOf(
  runs: Pick<RunRecord, 'request' | 'outcome'>[],
  kindOf: TraitsOf,
): Outcome | undefined {
  const headlines = runs.flatMap(({ request, outcome }) =>
    outcome?.type === 'report' && outcome.isHeadline ? { kind: kindOf(request), outcome } : [],
  )
  const hasReport = headlines.some(({ kind }) => !kind.isAboutDraft && !kind.isFollowUp)
  return headlines.findLast(({ kind }) => !hasReport || !kind.isAboutDraft)?.outcome
}
