import { messages, type RunError } from '../../i18n/messages.ts'
import { type Baseline, type Changes, hasNews, type Observation } from '../../report/baseline.ts'
import { type Conclusion, isWritten } from '../../report/report.ts'
import type { Request } from '../../report/request.ts'
import type { Conversation } from '../../research/agents/contract.ts'
import { paragraphs, tag } from '../../research/agents/prompt.ts'
import { withCaveat } from '../../research/conclude.ts'
import { DEPTH_LIMITS, type Limits } from '../../research/depths.ts'
import { isGathered } from '../../research/evidence-groups.ts'
import { PASSAGES_PER_QUERY } from '../../research/find.ts'
import type { Kind } from '../../research/kind.ts'
import { publish } from '../../research/publish.ts'
import { quotesOnly, searchAsAsked } from '../../research/quotes-only.ts'
import { research, type SupervisorResult } from '../../research/research.ts'
import type { Evidence, OwnEntries, Run, RunState, SourceAccess } from '../../research/run.ts'
import type { SupervisorTask } from '../../research/supervisor-options.ts'
import { compare, digestOf } from './changes/compare.ts'
import { type ComparisonEntries, loadBaseline } from './changes/load-baseline.ts'
import { baselineOf, observeFindings, observePassages } from './changes/observe.ts'
import { failedCheck, outcomeOf } from './changes/outcome.ts'
import { reread } from './changes/reread.ts'
import { review } from './changes/review.ts'

const MAX_SHOWN = 40
const NO_CHANGES: Changes = { added: [], changed: [], gone: [], missing: [] }

/** An occurrence of a schedule: a report the first time, and then one only if something changed. */
export const comparison: Kind<Baseline | undefined> = {
  ownsCard: false,
  limits,
  load: loadBaseline,
  perform: async (run, conversation, stored) =>
    finish(run, await perform(run, conversation, stored)),
  withoutModel: async (run, runError, stored) =>
    finish(run, await withoutModel(run, runError, stored)),
}

/** The editor also sees what changed, and the writer comes too late to name a gap. */
function limits({ depth }: Request): Limits {
  const usual = DEPTH_LIMITS[depth]
  return {
    ...usual,
    rounds: usual.rounds.filter(({ onlyForGap }) => !onlyForGap),
    calls: { ...usual.calls, penyunting: (usual.calls.penyunting ?? 0) + 2 },
  }
}

async function finish(
  run: RunState & SourceAccess & Evidence & OwnEntries<ComparisonEntries>,
  conclusion: Conclusion,
): Promise<Conclusion> {
  const isHeadline = conclusion.type === 'report' && run.thread.root === null
  const { lostBaseline } = messages[run.verifyContext.language].privacy
  const { baseline } = conclusion.handover ?? {}
  return {
    ...withCaveat(conclusion, run.checkpoint.hasLostBaseline && lostBaseline),
    handover: baseline && { baseline: await withPrivatePhrases(run, baseline) },
    isHeadline,
    isUnasked: true,
  }
}

/** The next occurrence is given these words, in a thread that has not read what they quote. */
async function withPrivatePhrases({ screen }: SourceAccess, baseline: Baseline): Promise<Baseline> {
  const texts = [...baseline.questions, ...baseline.observations.map(({ text }) => text)]
  return { ...baseline, privatePhrases: await screen.quotedIn(texts) }
}

async function perform(
  run: Run,
  conversation: Conversation,
  stored: Baseline | undefined,
): Promise<Conclusion> {
  const before = baselineOf(run, stored, 'written')
  if (before) await run.note({ lastTime: showLastTime(before.observations) })
  const supervised = await research(run, conversation, supervisorTaskFor(run, before))
  const write = (): Promise<Conclusion> => publish(run, conversation, supervised)
  const now = observeFindings(run)
  if (!before) return withBaseline(await write(), now, supervised)
  // What the channel's watches heard is of its own period, and has nothing to be compared with.
  if (isOnWatches(run)) return withBaseline(await write(), before, supervised)

  const skipped = run.passageStore.skipped()
  const reading = await reread(run, before)
  const found = await compare(before, now, reading)
  const { rejected, upheld, isUnreviewed } = await review(run, conversation, found, now)
  const compared = await compare(without(rejected, before), without(rejected, now), reading, upheld)
  // An editor that rejects all that would be told leaves nothing to go by.
  const { added, changed, gone } = found.changes
  const told = [...added, ...changed.map(({ after }) => after), ...gone]
  const isUndone = hasNews(found.changes) && told.every((one) => rejected.includes(one))
  const isSilenced = !hasNews(compared.changes) && told.some((one) => rejected.includes(one))
  const runError =
    shortfallOf(now, before, supervised) ?? (isUndone || isSilenced ? 'nothing-held' : undefined)
  const changes = isUndone ? NO_CHANGES : compared.changes
  const conclusion = await outcomeOf(run, { ...compared, changes, skipped, runError }, write)
  const { notReviewed } = messages[run.verifyContext.language].caveat
  return withCaveat(conclusion, isUnreviewed && notReviewed)
}

async function withoutModel(
  run: Run,
  runError: RunError,
  stored: Baseline | undefined,
): Promise<Conclusion> {
  if (runError !== 'no-model') {
    const why = messages[run.verifyContext.language].runError[runError]
    return stored ? failedCheck(run, why) : quotesOnly(run, runError)
  }
  const passages = await searchAsAsked(run)
  const now = observePassages(passages)
  const before = baselineOf(run, stored, 'quotes-only')
  const write = (): Promise<Conclusion> => quotesOnly(run, runError)
  if (!before) return withBaseline(await write(), now, {})
  const skipped = run.passageStore.skipped()
  const compared = await compare(before, now, await reread(run, before))
  const conclusion = await outcomeOf(run, { ...compared, skipped }, write)
  const { onlyBest } = messages[run.verifyContext.language].changes
  return withCaveat(conclusion, passages.length >= PASSAGES_PER_QUERY && onlyBest(passages.length))
}

function isOnWatches({ slices }: RunState): boolean {
  return slices.length > 0 && slices.every(isGathered)
}

/** Slices that the policy refused are a loss only if fewer were researched than last time. */
function shortfallOf(
  now: Baseline,
  before: Baseline,
  { research: runError }: SupervisorResult,
): RunError | undefined {
  if (now.questions.length === 0) return runError ?? 'no-research'
  return runError === 'limit' && now.questions.length >= before.questions.length
    ? undefined
    : runError
}

/** For an occurrence that compares nothing. Finding nothing is a baseline too, or it would be posted every time. */
function withBaseline(
  conclusion: Conclusion,
  baseline: Baseline,
  supervised: Partial<SupervisorResult>,
): Conclusion {
  const isEmpty =
    conclusion.type === 'no-report' && conclusion.why === 'nothingFound' && !supervised.research
  const isFound =
    conclusion.type === 'report' && (isWritten(conclusion) || baseline.observations.length > 0)
  return isFound || isEmpty ? { ...conclusion, handover: { baseline } } : conclusion
}

/** A passage that was misread is not counted as seen, so that the next occurrence can read it aright. */
function without(rejected: Observation[], baseline: Baseline): Baseline {
  const misread = rejected.flatMap(({ excerpts }) => excerpts.map(digestOf))
  return {
    ...baseline,
    observations: baseline.observations.filter((one) => !rejected.includes(one)),
    seen: baseline.seen.filter((digest) => !misread.includes(digest)),
  }
}

function supervisorTaskFor(run: RunState, before: Baseline | undefined): SupervisorTask {
  const slices = before?.questions.map((question) => tag('searched-for', question)).join('\n')
  return {
    briefing: paragraphs(
      `A person has scheduled this request, and it is due:\n${tag('request', run.request.topic)}`,
      `Research it afresh, whatever was found before, in ${DEPTH_LIMITS[run.request.depth].plan}. Code then compares the findings with last time's and has them written up: do not look for penulis.`,
      slices &&
        `Give last time's slices again word for word, unless they have gone out of date:\n${slices}`,
    ),
    delegates: ['periset'],
    unfinished: () =>
      run.slices.length === 0 ? 'Nothing has been researched. Delegate to periset.' : undefined,
  }
}

function showLastTime(observations: Observation[]): string {
  const shown = observations.slice(0, MAX_SHOWN).map(({ text, measurement }) => {
    const { subject, measure, period } = measurement ?? {}
    return tag('found-last-time', text, { subject, measure, period })
  })
  return `These were found last time. They are no evidence now. Record again each one of your slice that today's
passages still support, word for word. If its figure has changed, change only the figure (if sources now differ, record each). Give the same
thing the same subject and measure, also for a new period. Then record whatever else you find.
${shown.join('\n')}`
}
