import { messages, type RunError } from '../i18n/messages.ts'
import type { Conclusion, Removed } from '../report/report.ts'
import type { Conversation } from './agents/contract.ts'
import { conclude, isTransient, nothingFound, unfinishedSlices } from './conclude.ts'
import { withCoverage } from './coverage.ts'
import { hasClaims, type Passed, passGate } from './gate.ts'
import { quotesOnly } from './quotes-only.ts'
import type { SupervisorResult } from './research.ts'
import type { Run } from './run.ts'
import { hasOutline, needsDraft } from './run-state.ts'
import { writeSections } from './sections.ts'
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
    const unwritten = await writeSections(run, conversation, draft)
    const passed = await passGate(run, conversation, draft)
    if (hasClaims(passed.report))
      return withCoverage(run, withRemarks(run, passed, unwritten ?? runError))
    return fallBack(run, unwritten ?? 'nothing-held', passed.report.removed)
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
  return (await startWriting(run, conversation)).finish()
}

function withRemarks(run: Run, passed: Passed, runError: RunError | undefined): Conclusion {
  const { report } = passed
  const words = messages[run.verifyContext.language]
  const gaps = [...report.gaps, ...unfinishedSlices(run)]
  const caveats = [
    ...(runError ? [words.caveat.cutShort(words.runError[runError])] : []),
    ...(report.isUnreviewed ? [words.caveat.notReviewed] : []),
    ...passed.caveats,
  ]
  const canRetry = report.isUnreviewed || isTransient(runError)
  const charts = (report.charts ?? []).map((_, chart) => ({ chart }))
  const isDeep = run.request.depth === 'deep'
  const pdf = isDeep || hasOutline(run) ? [{ format: 'pdf', withEvidence: isDeep } as const] : []
  const result = { type: 'report', report: { ...report, gaps } } as const
  return { ...conclude(run, result, { caveats, canRetry }), files: [...charts, ...pdf] }
}
