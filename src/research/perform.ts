import { writerFor } from '../db/tables/runs.ts'
import type { Thread } from '../db/tables/threads.ts'
import type { Turn } from '../db/tables/turns.ts'
import { messages, type RunError } from '../i18n/messages.ts'
import { persistently } from '../lib/waiting.ts'
import { withCitedFigures } from '../report/cited-figures.ts'
import type { EventCard } from '../report/event-card.ts'
import type { Report } from '../report/report.ts'
import { type Conclusion, type Handover, isWritten, type Outcome } from '../report/report.ts'
import { summaryOf } from '../report/text/card.ts'
import type { Conversation, Role, Team, ThreadMemory } from './agents/contract.ts'
import { summaryTemplate } from './agents/summary.ts'
import { losesWorking } from './channel-history/channel-history.ts'
import { conclude, withCaveat } from './conclude.ts'
import { callsAllowed } from './depths.ts'
import { withDifferences } from './differences.ts'
import { inputOf } from './inputs.ts'
import { openMeter, type RunMeter } from './meter.ts'
import { type Dependencies, openRun } from './open-run.ts'
import { endOpening, withOpening } from './opening.ts'
import type { Attempt, Run, RunState, ThreadContext } from './run.ts'
import { steersIn } from './run-state.ts'
import { feesOf, type Hold, openRunBudget, spendingOf } from './spend/run-budget.ts'
import { delegationsOf } from './usage.ts'

export interface Performed extends Handover {
  outcome: Outcome
  /** The replies during the run that the outcome takes into account. */
  steers: Turn[]
  /** What the thread's card is to show now, if that changes. */
  card: Outcome | undefined
  /** The same, for its event card. */
  eventCard: Partial<EventCard> | undefined
  /** Why calls to models came to nothing, if any did. */
  runErrors: RunError[]
  /** A daily limit has a `notice` unless the channel has been told of it already. */
  hold?: { cause: Hold; notice: string | undefined }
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
export function createPerform(dependencies: Dependencies, team: Team | undefined): Perform {
  return (attempt) => withOpening(() => perform(attempt))

  async function perform(attempt: Attempt): Promise<Performed> {
    const { stored, thread, runInbox } = attempt
    const kind = dependencies.kindOf(stored.request)
    const limits = kind.limits(stored.request)
    const budget = await openRunBudget(dependencies, thread, stored, kind)
    const capOf = (role: Role): number => callsAllowed(limits, stored.checkpoint, role)
    const meter = await openMeter(dependencies.db, stored.id, capOf, budget)
    const performed = (conclusion: Conclusion, run?: Run): Performed =>
      performedOf({ isHeadline: kind.ownsCard, ...conclusion }, attempt, meter, run)

    // Giving up does not load the run, since that may be what fails.
    const failures = stored.attempt - 1 - stored.handovers
    if (failures > MAX_FAILURES) return performed(GIVEN_UP)

    const signal = AbortSignal.any([attempt.signal, runInbox.stop])
    // Its models would be given the thread's memory. Only the run's end cuts the wait short.
    const bar = await persistently(signal, () =>
      dependencies.privacy.barOn(thread.channel, thread, signal),
    ).catch(() => undefined)
    if (bar) {
      const caveats = [messages[stored.request.language].privacy.why[bar]]
      return performed({ ...WITHHELD, caveats })
    }

    const onProgress = kind.ownsCard ? attempt.onProgress : (): void => undefined
    const fees = feesOf(budget, meter.spent)
    const costs = { fees, spending: spendingOf(budget, meter.spent) }
    const run = await openRun(dependencies, { ...attempt, signal, onProgress }, limits, costs)
    const finished = async (conclusion: Conclusion): Promise<Performed> => {
      const notice =
        conclusion.type !== 'silence' && (await budget.notice(run.verifyContext.language))
      const cause = budget.hold()
      const hold = cause && { cause, notice: notice || undefined }
      return { ...performed(withCaveat(withDifferences(run, conclusion), notice), run), hold }
    }
    try {
      signal.throwIfAborted()
      const { db, privacy, watched, kindOf } = dependencies
      const write = writerFor(db, stored)
      const state = await kind.load?.(run, { db, write, privacy, watched, kindOf, signal })
      signal.throwIfAborted()
      if (!team) return await finished(await kind.withoutModel(run, 'no-model', state))
      const runError =
        failures === MAX_FAILURES ? 'interrupted' : await budget.refusal(meter.spent(), 'penulis')
      if (runError) {
        meter.note(runError)
        return await finished(await kind.withoutModel(run, runError, state))
      }

      endOpening()
      const mayObserve = (): boolean => !losesWorking(run.checkpoint)
      const conversation = team.join(thread, meter, signal, { mayObserve })
      const goal = stored.request.goal ?? thread.goal
      if (goal) await conversation.pursue(goal)
      const result = await finished(await kind.perform(run, conversation, state))
      await remember(result, run, conversation, dependencies.memory)
      return result
    } catch (error) {
      if (!runInbox.stop.aborted) throw error
      return performed(conclude(run, { type: 'stopped', findings: run.findings().length }), run)
    }
  }
}

function performedOf(
  { handover, ...conclusion }: Conclusion & { isHeadline: boolean },
  { thread, stored, runInbox }: Attempt,
  meter: RunMeter,
  run: Run | undefined,
): Performed {
  const steers = run && isWritten(conclusion) ? steersIn(run) : []
  const withEarlier = (turns: Turn[]): string[] => [
    ...(stored.request.steers ?? []),
    ...turns.map(({ text }) => text),
  ]
  const outcome: Outcome = {
    ...conclusion,
    ...(run && conclusion.type === 'report' && { report: citingFigures(conclusion.report, run) }),
    runId: stored.id,
    topic: stored.request.topic,
    language: run?.verifyContext.language ?? stored.request.language,
    steers: withEarlier(steers),
    heard: withEarlier(runInbox.heard()),
    usage: { ...meter.usage(), delegations: run ? delegationsOf(run.slices, run.checkpoint) : {} },
    durationMs: Date.now() - stored.startedAt.getTime(),
  }
  // A run that showed its progress on the card and came to nothing puts the current report back.
  const shown = outcome.type === 'report' ? outcome : (run?.history.current ?? outcome)
  const card = outcome.isHeadline ? shown : undefined
  const after = eventCardAfter(outcome, thread)
  const caveat = instructionCaveatAfter(outcome, thread, run ?? stored)
  const eventCard = caveat === undefined ? after : { ...after, instructionCaveat: caveat }
  return { ...handover, outcome, steers, card, eventCard, runErrors: meter.runErrors() }
}

/** Done last, since ticks and changes add citations to a report that has passed the gate. */
function citingFigures(report: Report, { verifyContext, passageStore }: Run): Report {
  return withCitedFigures(report, verifyContext.language, (ids) => passageStore.lookUp(ids))
}

/** Whatever is said in a thread needs its event card up. With no other card, that shows the answer. */
function eventCardAfter(outcome: Outcome, { eventCard, card }: Thread): Performed['eventCard'] {
  if (!eventCard || outcome.type === 'silence') return undefined
  const isAnswer = isWritten(outcome) || outcome.type === 'undiagnosed'
  const summary = outcome.isHeadline && !card && isAnswer ? summaryOf(outcome) : undefined
  return summary || eventCard.isHeld ? { isHeld: false, summary } : undefined
}

/** Undefined if it stays as it is. A card that is still held may yet be posted with no word from this run. */
function instructionCaveatAfter(
  outcome: Outcome,
  { eventCard, eventId }: Thread,
  { request, checkpoint }: Pick<RunState, 'request' | 'checkpoint'>,
): string | undefined {
  if (!eventCard || !request.instruction || request.eventId !== eventId) return undefined
  if (outcome.type === 'silence' && !eventCard.isHeld) return undefined
  const { unapplied } = messages[outcome.language]
  const caveat = checkpoint.isInstructionApplied ? '' : unapplied.instruction
  return caveat === (eventCard.instructionCaveat ?? '') ? undefined : caveat
}

/**
 * Brings the thread's memory up to date with what was said, by people and by Riset. The supervisor
 * gets no closing call for that, since nothing that it says after a report is shown.
 */
async function remember(
  { outcome, steers }: { outcome: Outcome; steers: Turn[] },
  run: RunState & ThreadContext,
  conversation: Conversation,
  memory: ThreadMemory,
): Promise<void> {
  if (outcome.type === 'silence') return
  await conversation.keep(steers.map(inputOf))
  const said = outcome.type === 'question' ? outcome.question : summaryOf(outcome)
  await conversation.remember(`${run.id}:outcome`, said)
  if (run.summary || outcome.type !== 'report' || !outcome.isHeadline) return

  const { scope, gaps } = outcome.report
  const named = losesWorking(run.checkpoint) ? [] : run.slices
  const fruitless = named.filter(({ findings }) => findings.length === 0)
  const summary = summaryTemplate({
    question: outcome.topic,
    scope: scope?.text,
    decisions: [run.request.clarification?.answer ?? [], outcome.steers].flat(),
    failed: fruitless.map(({ question }) => question.split('\n')[0] ?? ''),
    open: gaps.map(({ text }) => text),
  })
  await memory.setSummary(run.thread, summary)
}
