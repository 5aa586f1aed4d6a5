import { markAnnounced } from '../../../db/tables/notifications.ts'
import type { Checkpoint } from '../../../db/tables/runs.ts'
import { messages, type RunError } from '../../../i18n/messages.ts'
import type { EventCard } from '../../../report/event-card.ts'
import { type Conclusion, gapLine, type Line } from '../../../report/report.ts'
import type { Conversation } from '../../../research/agents/contract.ts'
import { MIN_REPORT_WORDS } from '../../../research/agents/policy.ts'
import { conclude } from '../../../research/conclude.ts'
import { inputOf, inputsFor } from '../../../research/inputs.ts'
import { publish } from '../../../research/publish.ts'
import { quotesOnly } from '../../../research/quotes-only.ts'
import type { Evidence, OwnEntries, Run, RunState } from '../../../research/run.ts'
import { isSilent } from '../../../research/run-state.ts'
import {
  noteInstructionApplied,
  type SupervisorTask,
  supervisorOptionsFor,
} from '../../../research/supervisor-options.ts'
import type { EventEvidence } from '../../../research/watched.ts'
import { tell } from '../../../threads/ending.ts'
import type { RunKind } from '../../../threads/feature.ts'
import { eventKind, type Loaded, writeUp } from '../../event-kind.ts'
import { ANALYSTS, askWhetherBug, openAnalysis } from './analysis.ts'
import { type TicketEntries, ticketOf } from './ticket-draft.ts'

// Code builds the ticket from the analysts' JSON, since a writer could drop the severity or the
// steps.

const SUPERVISOR_TASK: SupervisorTask = {
  briefing: `The last notification is a bug report, and the channel wants a ticket. There is nothing to
research. If it reports a vulnerability, load the security skill first. Then delegate to triase and
to reproduksi, in ONE step, each with the prompt "analyse". Code gives them the report, and posts
your ticket from their answers.`,
  delegates: ANALYSTS,
  unfinished: () => undefined,
}

const LIMITS = {
  calls: { supervisor: 3, triase: 2, reproduksi: 2, penulis: 2, penyunting: 4, observer: 1 },
  quotes: 1,
  maxCitedQuotes: 1,
  form: 'This is the ticket for a bug report: what goes wrong, how badly, and the steps.',
}

/** A bug report's severity, component and steps. */
export const ticket = issueKind({
  lead: unlessWritten(lead),
  withoutModel: unlessWritten(withoutModel),
  limits: LIMITS,
})

/** For an issue whose labels do not say what it is: one question to `triase`, and for a bug its ticket. */
export const triage = issueKind({
  async lead(run, conversation, eventEvidence) {
    if (hasTicket(run)) return noTicket(run)
    const isBug = await askWhetherBug(run, conversation)
    if (isBug) return unlessWritten(lead)(run, conversation, eventEvidence)
    const isJudged = isBug === false && run.request.instruction && !eventEvidence.isWantedOnlyIfBug
    if (isJudged) return writeUp(run, conversation)
    await conversation.keep(run.turns.map(inputOf))
    return isBug === false ? noTicket(run) : plainCard(run, eventEvidence)
  },
  async withoutModel(run: Run & OwnEntries<TicketEntries>, runError, eventEvidence) {
    const isBug = run.checkpoint.analysis?.isBug
    if (isBug) return unlessWritten(withoutModel)(run, runError, eventEvidence)
    return isBug === false ? noTicket(run) : plainCard(run, eventEvidence)
  },
  limits: {
    ...LIMITS,
    calls: { ...LIMITS.calls, triase: LIMITS.calls.triase + 1 },
    form: `${LIMITS.form} If the issue reports no bug, give only one to four statements on it in "answer".`,
  },
})

/** Its end marks the card as a bug's, or posts it as it is where nobody could tell. */
function issueKind(work: Parameters<typeof eventKind>[0]): RunKind {
  return {
    ...eventKind(work),
    keptOnRetry: ({ analysis }: Checkpoint & TicketEntries): Checkpoint & TicketEntries => ({
      analysis: { isBug: analysis?.isBug },
    }),
    async onFinish(ending) {
      const { db, performed, thread } = ending
      const changes: Partial<EventCard> = { ...performed.eventCard }
      if (performed.triage === 'unknown' && thread.eventCard?.isHeld) changes.isHeld = false
      if (performed.triage === 'bug' && thread.eventCard?.mark === 'open') changes.mark = 'bug'
      if (performed.triage === 'bug' && performed.outcome.type === 'report')
        changes.hasTicket = true
      if (changes.isHeld === false) await markAnnounced(db, thread.id)
      const eventCard = Object.keys(changes).length > 0 ? changes : undefined
      return tell(ending, { ...performed, eventCard })
    },
  }
}

/** People often label an issue just after `triase` has found it to be a bug. Past the allowance there is no ticket either. */
function unlessWritten<Input>(
  write: (run: Run, given: Input, eventEvidence: Loaded) => Promise<Conclusion>,
): typeof write {
  return async (run, given, eventEvidence) =>
    hasTicket(run) || !(await eventEvidence.mayPost())
      ? noTicket(run)
      : asBug(await write(run, given, eventEvidence))
}

/** Retry asks for it again. */
function hasTicket({ thread, request }: RunState): boolean {
  return thread.eventCard?.hasTicket === true && !request.isByHand
}

function asBug(conclusion: Conclusion): Conclusion {
  return { ...conclusion, handover: { triage: 'bug' } }
}

function noTicket(run: Run): Conclusion {
  return { ...conclude(run, { type: 'silence' }), isHeadline: false }
}

async function plainCard(run: Run, loaded: Loaded): Promise<Conclusion> {
  if (!(await loaded.mayPost())) return noTicket(run)
  return { ...noTicket(run), handover: { triage: 'unknown' } }
}

async function lead(
  run: Run & OwnEntries<TicketEntries>,
  conversation: Conversation,
  eventEvidence: EventEvidence,
): Promise<Conclusion> {
  const cites = run.findings()[0]?.cites ?? []
  const analysis = openAnalysis(run, conversation, { cites, words: wordCountOf(eventEvidence) })
  if (!analysis.isOver()) {
    const isOver = (): boolean => analysis.isOver() || isSilent(run)
    const options = { ...supervisorOptionsFor(run, SUPERVISOR_TASK), ...analysis, isOver }
    const reply = await conversation.relay(inputsFor(run), options)
    if ('text' in reply) await noteInstructionApplied(run)
    if (isSilent(run)) return conclude(run, { type: 'silence' })
  }
  const runError = await analysis.finish()
  const written = ticketOf(
    run.checkpoint.analysis ?? {},
    cites,
    messages[run.verifyContext.language].ticket,
  )
  if (!written) return withoutModel(run, runError ?? 'no-research', eventEvidence)
  await run.note({ draft: { written, findings: run.findings().length, heard: [] } })
  return withQuestions(run, await publish(run, conversation, { said: '', research: runError }))
}

async function withoutModel(
  run: Run,
  runError: RunError,
  eventEvidence: EventEvidence,
): Promise<Conclusion> {
  const { usualQuestions } = messages[run.verifyContext.language].ticket
  const questions = wordCountOf(eventEvidence) < MIN_REPORT_WORDS ? usualQuestions.map(gapLine) : []
  return withQuestions(run, await quotesOnly(run, runError), questions)
}

/** A ticket's gaps are what to ask the reporter. */
function withQuestions(run: Evidence, conclusion: Conclusion, questions?: Line[]): Conclusion {
  if (conclusion.type !== 'report') return conclusion
  const { report } = conclusion
  const gapsHeading = messages[run.verifyContext.language].ticket.questions
  return { ...conclusion, report: { ...report, gapsHeading, gaps: questions ?? report.gaps } }
}

function wordCountOf({ wordCount = 0 }: EventEvidence): number {
  return wordCount
}
