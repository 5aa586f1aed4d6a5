import type { Goal } from '../../report/goal.ts'
import type { Conclusion } from '../../report/report.ts'
import type { Conversation } from '../../research/agents/contract.ts'
import { paragraphs, tag } from '../../research/agents/prompt.ts'
import { showFindings } from '../../research/brief.ts'
import { nothingFound } from '../../research/conclude.ts'
import { DEPTH_LIMITS, type Limits } from '../../research/depths.ts'
import type { Kind } from '../../research/kind.ts'
import { publish } from '../../research/publish.ts'
import { quotesOnly } from '../../research/quotes-only.ts'
import { research } from '../../research/research.ts'
import type { Evidence, Run, ThreadContext } from '../../research/run.ts'

const LIMITS: Limits = {
  ...DEPTH_LIMITS.standard,
  // A gap is for the judge to name, and for the next round to fill.
  rounds: [{ slices: 4 }],
  buildsOnThread: true,
  form: `The request is a goal, and a judge will hold this report against it. Write the whole report
from all the findings, in the form that the goal asks for. Where it counts sources, name each by its
publisher or title. Say in "gaps" what it asks for that you lack.`,
}

const SUPERVISOR_TASK = `You are working towards the objective, and nothing that you write yourself is shown.
Research only what it still lacks, in ${DEPTH_LIMITS.standard.plan}. In the same step, delegate to penulis, who is given the
stored findings too. If those suffice, delegate to penulis at once. Where a notification says that a
source cannot be had, plan round it.`

/** One round of a goal. */
export const round: Kind = {
  ownsCard: true,
  offersEarlierReports: true,
  limits: () => LIMITS,
  perform,
  withoutModel: (run, runError) => quotesOnly(run, runError),
}

async function perform(run: Run, conversation: Conversation): Promise<Conclusion> {
  run.enter('planning')
  const { rounds = 0, maxRounds } = run.request.goal ?? {}
  const isUntouched = (): boolean => run.slices.length === 0 && !run.checkpoint.writings
  const supervised = await research(run, conversation, {
    cue: `Round ${rounds + 1} of ${maxRounds} begins.`,
    briefing: paragraphs(SUPERVISOR_TASK, showEarlierRounds(run, run.request.goal)),
    delegates: ['periset', 'penulis'],
    unfinished: () =>
      isUntouched()
        ? 'Your own words are not shown. Delegate to periset or to penulis.'
        : undefined,
  })
  const isOutOfIdeas = isUntouched() && rounds > 0 && !supervised.research
  return isOutOfIdeas ? nothingFound(run) : publish(run, conversation, supervised)
}

function showEarlierRounds(run: ThreadContext & Evidence, pursued: Goal | undefined): string {
  const { reason, searched = [], signals = [] } = pursued ?? {}
  return paragraphs(
    `The stored findings:\n${showFindings(run.usable(run.history.findings))}`,
    searched.map((question) => tag('searched-for', question)).join('\n'),
    signals.map((text) => tag('notification', text)).join('\n'),
    reason && `The judge said of the last round:\n${tag('still-missing', reason)}`,
  )
}
