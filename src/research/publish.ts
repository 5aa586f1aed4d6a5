import { messages, type RunError } from '../i18n/messages.ts'
import type { Conclusion, Removed, Report } from '../report/report.ts'
import type { Conversation } from './agents/contract.ts'
import { conclude, isTransient, nothingFound, unfinishedSlices } from './conclude.ts'
import { withCoverage } from './coverage.ts'
import { hasClaims, passGate } from './gate.ts'
import { quotesOnly } from './quotes-only.ts'
import type { SupervisorResult } from './research.ts'
import type { Run } from './run.ts'
import { needsDraft } from './run-state.ts'
import { startWriting } from './writing.ts'

/** What is said when nothing written can be. `removed` lists the claims of a draft that failed. */
export type FallBack = (run: Run, runError: RunError, removed?: Removed[]) => Promise<Conclusion>

/** Takes what research left to the best outcome that it allows. */
export async function publish(
  run: Run,
  conversation: Conversation,
  supervised: SupervisorResult,
  fallBack: FallBack = quotesOnly,
): Promise<Conclusion> {
  const writing = supervised.writing ?? (await writeIfNeeded(run, conversation))
  const runError = writing ?? supervised.research
  const { draft } = run.checkpoint
  if (draft) {
    const report = await passGate(run, conversation, draft.written)
    if (hasClaims(report)) return withCoverage(run, withRemarks(run, report, runError))
    return fallBack(run, 'nothing-held', report.removed)
  }

  const isEmptyHanded = run.slices.length > 0 && run.findings().length === 0
  const wasModelSound = run.slices.every(
    (slice) => slice.state === 'done' || (slice.runError ?? 'search-down') === 'search-down',
  )
  const cutShort = run.slices.find((slice) => slice.state === 'done' && slice.runError)?.runError
  if (isEmptyHanded && wasModelSound)
    return withCoverage(run, nothingFound(run, cutShort ?? undefined))
  return fallBack(run, runError ?? 'no-research')
}

/** Findings are written up even when the supervisor never got round to it. */
async function writeIfNeeded(run: Run, conversation: Conversation): Promise<RunError | undefined> {
  const isWanted = run.findings().length > 0 || run.checkpoint.writings
  if (!isWanted || !needsDraft(run)) return undefined
  const answer = await (await startWriting(run, conversation)).finish()
  return 'runError' in answer ? answer.runError : undefined
}

function withRemarks(run: Run, report: Report, runError: RunError | undefined): Conclusion {
  const words = messages[run.verifyContext.language]
  const gaps = [...report.gaps, ...unfinishedSlices(run)]
  const caveats = [
    ...(runError ? [words.caveat.cutShort(words.runError[runError])] : []),
    ...(report.isUnreviewed ? [words.caveat.notReviewed] : []),
  ]
  const canRetry = report.isUnreviewed || isTransient(runError)
  const charts = (report.charts ?? []).map((_, chart) => ({ chart }))
  const pdf = run.request.depth === 'deep' ? [{ format: 'pdf', withEvidence: true } as const] : []
  const result = { type: 'report', report: { ...report, gaps } } as const
  return { ...conclude(run, result, { caveats, canRetry }), files: [...charts, ...pdf] }
}
