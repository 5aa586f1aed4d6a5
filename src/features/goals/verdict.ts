import { messages, type RunError } from '../../i18n/messages.ts'
import { clip, oneLine } from '../../lib/text.ts'
import { problemWith } from '../../report/checks.ts'
import { linesOf } from '../../report/draft.ts'
import type { Verdict } from '../../report/goal.ts'
import type { Conclusion, Outcome } from '../../report/report.ts'
import type { Conversation } from '../../research/agents/contract.ts'
import { paragraphs, tag } from '../../research/agents/prompt.ts'
import { languageAndDate, showReport } from '../../research/brief.ts'
import { conclude } from '../../research/conclude.ts'
import type { Limits } from '../../research/depths.ts'
import { cueOf } from '../../research/inputs.ts'
import type { Kind } from '../../research/kind.ts'
import type { Evidence, Run, RunState, ThreadContext } from '../../research/run.ts'

const MAX_REASON_CHARACTERS = 400
/** The judge counts what the report has, and no passage holds that number. */
const TALLIES = Array.from({ length: 21 }, (_, n) => n).join('; ')

const LIMITS: Limits = {
  rounds: [],
  calls: { penilai: 4, observer: 2 },
  quotes: 0,
}

/** The judging of a goal's round. It is a run of its own, so that the round is committed first. */
export const verdict: Kind = {
  ownsCard: false,
  limits: () => LIMITS,
  perform,
  withoutModel: failed,
}

async function perform(run: Run, conversation: Conversation): Promise<Conclusion> {
  const cue = cueOf(run, `Round ${run.request.goal?.rounds} is committed.`)
  const answer = await conversation.judge({ cue, brief: briefOf(run) })
  if ('runError' in answer) return failed(run, answer.runError)
  return handOver(run, { ...answer, reason: checked(run, answer.reason) })
}

async function failed(run: Run, runError: RunError): Promise<Conclusion> {
  const reason = messages[run.verifyContext.language].runError[runError]
  return handOver(run, { decision: 'failed', reason })
}

function handOver(run: Run, given: Verdict): Conclusion {
  return { ...conclude(run, { type: 'silence' }), handover: { verdict: given } }
}

/** The round's own report. Someone may have asked for a newer one meanwhile. */
function reportOf({ history, request }: RunState & ThreadContext): Outcome | undefined {
  return history.reports.find(({ runId }) => runId === request.goal?.reportRunId)
}

function briefOf(run: RunState & ThreadContext & Evidence): string {
  const {
    objective = '',
    rounds,
    maxRounds,
    searched = [],
    steers = [],
    signals = [],
  } = run.request.goal ?? {}
  return paragraphs(
    `${languageAndDate(run)} This was round ${rounds} of ${maxRounds}.`,
    tag('goal', objective),
    showReport(reportOf(run)) ?? 'There is no report: nothing has been found.',
    ...searched.map((question) => tag('searched-for', question)),
    ...steers.map((text) => tag('they-added', text)),
    ...signals.map((text) => tag('notification', text)),
  )
}

/** People read the reason, so it may hold only the figures and links that the report may. */
function checked(run: RunState & ThreadContext & Evidence, reason: string): string {
  const { verifyContext } = run
  const current = reportOf(run)
  const text = clip(oneLine(reason), MAX_REASON_CHARACTERS)
  const lines = current?.type === 'report' ? linesOf(current.report) : []
  const cites = lines.flatMap(({ citations }) => citations.map(({ passage }) => passage))
  const askerWords = [...verifyContext.askerWords, TALLIES, ...lines.map((line) => line.text)]
  const isFaulty = problemWith(
    { kind: 'gap', text, cites, restsOn: [] },
    { ...verifyContext, askerWords },
  )
  return isFaulty ? messages[verifyContext.language].goal.reasonWithheld : text
}
