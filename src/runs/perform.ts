import type { Conversation, Team } from '../agents/contract.ts'
import { summaryTemplate } from '../agents/summary.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Turn } from '../db/tables/turns.ts'
import type { Bulletin } from '../evidence/bulletin.ts'
import { type Conclusion, type Handover, isWritten, type Outcome } from '../evidence/report.ts'
import { summaryOf } from '../export/outcome-markdown.ts'
import { conclude } from './conclude.ts'
import { inputOf } from './inputs.ts'
import { KINDS } from './kinds/registry.ts'
import { delegationsOf, openMeter } from './meter.ts'
import { openRun } from './open-run.ts'
import type { Attempt, Facilities, Run } from './run.ts'
import { chargingSearches } from './spend/paid-search.ts'
import { openPurse, type Purse } from './spend/purse.ts'
import { steersIn } from './writing.ts'

export interface Performed extends Handover {
  outcome: Outcome
  /** The replies during the run that the outcome takes into account. */
  steers: Turn[]
  /** What the thread's card is to show now, if that changes. */
  card: Outcome | undefined
  /** The same, for its bulletin. */
  bulletin: Partial<Bulletin> | undefined
}

export type Perform = (attempt: Attempt) => Promise<Performed>

/** After this many, one more attempt delivers what was found with no model. The next gives up. */
const MAX_FAILURES = 3
const GIVEN_UP: Conclusion & { type: 'no-report' } = {
  type: 'no-report',
  why: 'failed',
  searched: [],
  caveats: [],
  canRetry: true,
}

const WITHHELD: Conclusion = { ...GIVEN_UP, why: 'withheld', canRetry: false }

/** `team` is undefined in quotes-only mode. */
export function createPerform(facilities: Facilities, team: Team | undefined): Perform {
  return async (given) => {
    const { stored, thread, audience } = given
    const kind = KINDS[stored.request.kind]
    const limits = kind.limits(stored.request)
    const purse = await openPurse(facilities.db, facilities.treasury, thread, stored)
    const meter = await openMeter(facilities.db, stored.id, limits.calls, purse)
    const performed = (conclusion: Conclusion, run?: Run): Performed =>
      performedOf({ isHeadline: kind.ownsCard, ...conclusion }, given, meter.usage(), run)

    // Giving up does not load the run, since that may be what fails.
    const failures = stored.attempt - 1 - stored.handovers
    if (failures > MAX_FAILURES) return performed(GIVEN_UP)

    if (await facilities.watched.isBarred(thread)) return performed(WITHHELD)

    const signal = AbortSignal.any([given.signal, audience.stop])
    const onProgress = kind.ownsCard ? given.onProgress : (): void => undefined
    const sources = chargingSearches(facilities.sources, purse, meter.spent)
    const run = await openRun({ ...facilities, sources }, { ...given, signal, onProgress }, limits)
    try {
      signal.throwIfAborted()
      const setback =
        failures === MAX_FAILURES
          ? 'interrupted'
          : team && (await purse.refusal(meter.spent(), 'penulis'))
      if (!team || setback) {
        const conclusion = await kind.withoutModel(run, (team && setback) || 'no-model')
        return performed(await withLimit(conclusion, run, purse), run)
      }
      const conversation = team.join(thread, meter, signal)
      const goal = stored.request.goal ?? thread.goal
      if (goal) await conversation.pursue(goal)
      const result = performed(
        await withLimit(await kind.perform(run, conversation), run, purse),
        run,
      )
      await remember(result, run, conversation, facilities)
      return result
    } catch (error) {
      if (!audience.stop.aborted) throw error
      return performed(conclude(run, { type: 'stopped', findings: run.findings().length }), run)
    }
  }
}

async function withLimit(
  conclusion: Conclusion,
  { grounds }: Run,
  purse: Purse,
): Promise<Conclusion> {
  const notice = conclusion.type !== 'silence' && (await purse.notice(grounds.language))
  return notice ? { ...conclusion, caveats: [...conclusion.caveats, notice] } : conclusion
}

function performedOf(
  { handover, ...conclusion }: Conclusion & { isHeadline: boolean },
  { thread, stored, audience }: Attempt,
  spent: Omit<Outcome['usage'], 'delegations'>,
  run: Run | undefined,
): Performed {
  const steers = run && isWritten(conclusion) ? steersIn(run) : []
  const withEarlier = (turns: Turn[]): string[] => [
    ...(stored.request.steers ?? []),
    ...turns.map(({ text }) => text),
  ]
  const outcome: Outcome = {
    ...conclusion,
    runId: stored.id,
    topic: stored.request.topic,
    language: run?.grounds.language ?? stored.request.language,
    steers: withEarlier(steers),
    heard: withEarlier(audience.heard()),
    usage: { ...spent, delegations: run ? delegationsOf(run.slices, run.notebook) : {} },
    durationMs: Date.now() - stored.startedAt.getTime(),
  }
  // A run that showed its progress on the card and came to nothing puts the current report back.
  const shown = outcome.type === 'report' ? outcome : (run?.history.current ?? outcome)
  const card = outcome.isHeadline ? shown : undefined
  return { ...handover, outcome, steers, card, bulletin: bulletinAfter(outcome, thread) }
}

/** Whatever is said in a thread needs its bulletin up. With no other card, that shows the answer. */
function bulletinAfter(outcome: Outcome, { bulletin, card }: Thread): Performed['bulletin'] {
  if (!bulletin || outcome.type === 'silence') return undefined
  const isAnswer = isWritten(outcome) || outcome.type === 'undiagnosed'
  const summary = outcome.isHeadline && !card && isAnswer ? summaryOf(outcome) : undefined
  return summary || bulletin.isHeld ? { isHeld: false, summary } : undefined
}

/** Brings the thread's memory up to date with what was said, by people and by Riset. */
async function remember(
  { outcome, steers }: Performed,
  run: Run,
  conversation: Conversation,
  { memory }: Facilities,
): Promise<void> {
  if (outcome.type === 'silence') return
  await conversation.keep(steers.map(inputOf))
  const said = outcome.type === 'question' ? outcome.question : summaryOf(outcome)
  await conversation.remember(`${run.id}:outcome`, said)
  if (run.summary || outcome.type !== 'report' || !outcome.isHeadline) return

  const { scope, gaps } = outcome.report
  const fruitless = run.slices.filter(({ findings }) => findings.length === 0)
  const summary = summaryTemplate({
    question: outcome.topic,
    scope: scope?.text,
    decisions: [run.request.clarification?.answer ?? [], outcome.steers].flat(),
    failed: fruitless.map(({ question }) => question.split('\n')[0] ?? ''),
    open: gaps.map(({ text }) => text),
  })
  await memory.setSummary(run.thread, summary)
}
