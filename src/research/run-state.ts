import type { Slice } from '../db/tables/slices.ts'
import type { Turn } from '../db/tables/turns.ts'
import { mayStartRound } from './agents/policy.ts'
import { isGathered } from './evidence-groups.ts'
import { allFindings } from './findings.ts'
import type { Evidence, RunState, ThreadContext } from './run.ts'

// Where a run stands, worked out from what it holds, so that every attempt reads it alike.

/** There are findings, and no draft yet has used them and all that people said. */
export function needsDraft(run: RunState & ThreadContext & Evidence): boolean {
  const { draft } = run.checkpoint
  const findings = allFindings(run).length
  if (!draft) return findings > 0
  return findings > draft.findings || steersIn(run).length < run.runInbox.heard().length
}

/** Whether its report is a long one, which is written and edited in parts. */
export function hasOutline({ checkpoint }: RunState): boolean {
  return checkpoint.draft?.outline !== undefined
}

/** The replies that arrived in time for the draft. Any others wake the thread again. */
export function steersIn(run: RunState): Turn[] {
  return run.runInbox.heard().filter(({ id }) => run.checkpoint.draft?.heard.includes(id))
}

export function nextRound(run: RunState): number {
  return Math.max(0, ...run.slices.map(({ round }) => round)) + 1
}

export function latestRound(run: RunState): Slice[] {
  return run.slices.filter(({ round }) => round === nextRound(run) - 1)
}

export function mayResearchGap(run: RunState): boolean {
  return mayStartRound({ rounds: run.limits.rounds, round: nextRound(run), hasGap: true })
}

/** What the writer said was missing, if a round is left to look for it. */
export function openGap(run: RunState): string | undefined {
  const missing = run.checkpoint.draft?.written.missing
  return missing && mayResearchGap(run) ? missing : undefined
}

/** A researcher, the writer or a person has named something more to look for. */
export function hasGap(run: RunState): boolean {
  return (
    latestRound(run).some(({ gaps, ambiguity }) => gaps.length > 0 || ambiguity) ||
    Boolean(run.checkpoint.draft?.written.missing) ||
    run.runInbox.heard().length > 0
  )
}

/** Before any research, or once a researcher has found the request unclear and nothing is written. */
export function mayAsk({ request, slices, checkpoint }: RunState): boolean {
  if (!request.canAnswer || checkpoint.question || checkpoint.writings) return false
  if (slices.some(({ state }) => state === 'open')) return false
  return slices.every(isGathered) || slices.some(({ ambiguity }) => ambiguity)
}

/** The run has its question, or a draft that more research may not improve. */
export function isSettled(run: RunState & ThreadContext & Evidence): boolean {
  const { question, draft } = run.checkpoint
  if (question) return true
  const isResearching = run.slices.some(({ state }) => state === 'open')
  if (!draft || isResearching || needsDraft(run)) return false
  return !openGap(run)
}

/** The supervisor chose to post nothing, and has set no subagent to work all the same. */
export function isSilent(run: RunState): boolean {
  return run.checkpoint.isSilent === true && !hasDelegated(run)
}

export function hasDelegated({ slices, checkpoint }: RunState): boolean {
  return !slices.every(isGathered) || Boolean(checkpoint.writings)
}
