import { messages, type RunError } from '../../i18n/messages.ts'
import { isSmallTalk } from '../../i18n/small-talk.ts'
import { clip, isoDay, oneLine } from '../../lib/text.ts'
import { type Finding, mergeFindings } from '../../report/finding.ts'
import { withoutOperators } from '../../report/operators.ts'
import { withoutLimits } from '../../report/phrases.ts'
import { type Conclusion, isWritten } from '../../report/report.ts'
import type { Conversation } from '../agents/contract.ts'
import { paragraphs } from '../agents/prompt.ts'
import { showFindings } from '../brief.ts'
import { conclude, withNoHistory } from '../conclude.ts'
import type { Limits } from '../depths.ts'
import { findingsFrom, gather } from '../evidence-groups.ts'
import { isTalk, passesAsTalk } from '../gate.ts'
import type { Kind } from '../kind.ts'
import { askingForFile } from '../missing-file.ts'
import { publish } from '../publish.ts'
import { quotesOnly } from '../quotes-only.ts'
import { research } from '../research.ts'
import type { Evidence, Run, RunState, SourceAccess, ThreadContext } from '../run.ts'
import { hasDelegated, isSilent } from '../run-state.ts'

const MAX_LABEL_CHARACTERS = 200

const LIMITS: Limits = {
  rounds: [{ slices: 2 }, { slices: 1, onlyForGap: true }],
  calls: { supervisor: 8, periset: 110, penulis: 5, penyunting: 4, observer: 3 },
  toolCalls: 10,
  parts: 48,
  quotes: 3,
  buildsOnThread: true,
  form: 'This is a follow-up. Answer only what it asks, with no title and no scope.',
  length:
    'Give one to four statements in "answer". Add a section only for a table or a list that it calls for.',
}

const SUPERVISOR_TASK = `People have followed up. Messages marked to="others" were not for you. Do one of these:
- The stored findings answer it: delegate to penulis, with "question" put so that it stands alone. Do not research.
- They leave a gap or are too thin on it, or it needs more of a document or a table: research just that gap, in one round of up to two slices, and do the same in that step.
- People want the report changed (its length, readers, form, scope or language): delegate to
  penulis with "rewrite" set.
- It needs no answer, as with thanks, or talk among people: call staySilent.
- It is about you or is unclear: reply in a sentence or two, with no fact, figure or link.`

const ON_SIGNAL = `A script has sent this thread a notification. It is among the stored findings.
Delegate to penulis, with a "question" on what it means for this thread. Research first
only if that needs it. If it tells the thread nothing new, call staySilent.`

/** A follow-up in a thread. */
export const reply: Kind = askingForFile(
  {
    ownsCard: false,
    isFollowUp: true,
    topicFrom: 'reply',
    limits: () => LIMITS,
    perform,
    withoutModel,
  },
  { isFollowUp: true },
)

async function perform(run: Run, conversation: Conversation): Promise<Conclusion> {
  const signals = await gatherSignals(run)
  await recall(run)
  const supervised = await research(run, conversation, {
    briefing: paragraphs(
      SUPERVISOR_TASK,
      signals.length > 0 && ON_SIGNAL,
      `The stored findings:\n${showFindings([...run.usable(run.history.findings), ...signals])}`,
    ),
    delegates: ['periset', 'penulis'],
    mayStaySilent: true,
    unfinished: (said) =>
      hasDelegated(run) ||
      isSilent(run) ||
      run.checkpoint.proposals ||
      withNoHistory(run) ||
      isTalk(said, run)
        ? undefined
        : 'Your own words may hold no fact, figure or link. Delegate to penulis or to periset.',
  })

  const { question } = run.checkpoint
  if (question) return conclude(run, { type: 'question', question })
  const unread = withNoHistory(run)
  if (unread) return unread
  if (hasDelegated(run)) {
    const conclusion = await publish(run, conversation, supervised)
    return {
      ...conclusion,
      isHeadline: isWritten(conclusion) && run.checkpoint.writeRequest?.isRewrite === true,
    }
  }
  // Beside a proposal, the supervisor's own words could only suggest that it had acted.
  if (isSilent(run) || (run.checkpoint.proposals && !supervised.research))
    return conclude(run, { type: 'silence' })
  if (supervised.research || !supervised.said)
    return withoutModel(run, supervised.research ?? 'no-research')
  // A thread from 0.1.0 remembers this word as the way to stay silent, and a model may copy it.
  if (supervised.said === 'SILENT') return conclude(run, { type: 'silence' })
  if (!isTalk(supervised.said, run)) return withoutModel(run, 'no-research')
  return (await passesAsTalk(run, conversation, supervised.said))
    ? conclude(run, { type: 'talk', text: supervised.said })
    : conclude(run, { type: 'no-report', why: 'noAnswer' })
}

async function withoutModel(run: Run, runError: RunError): Promise<Conclusion> {
  const signals = await gatherSignals(run)
  // A limit on sources is applied from the thread's record, and by itself asks nothing.
  const asked = withoutOperators(withoutLimits(run.request.topic))
  return signals.length === 0 && isSmallTalk(asked)
    ? conclude(run, { type: 'silence' })
    : quotesOnly(run, runError)
}

/** What a script said is a source like any other, and never a person's word. */
async function gatherSignals(run: RunState & Evidence): Promise<Finding[]> {
  const { signal: title } = messages[run.verifyContext.language].event
  const date = isoDay(new Date())
  const source = { location: 'signal', title, date, via: 'given' } as const
  const groups = run.turns
    .filter(({ type }) => type === 'signal')
    .map(({ text }) => ({
      label: `${title}: ${clip(oneLine(text), MAX_LABEL_CHARACTERS)}`,
      excerpts: [{ source, text }],
    }))
  return groups.length > 0 ? gather(run, title, groups) : []
}

/** Adds to what the thread knows: its messages, today's state, and its card's event if no run has read that. */
async function recall(run: SourceAccess & ThreadContext & Evidence): Promise<void> {
  const { history, state } = run
  const unread = history.findings.length === 0 ? await run.openingEvent() : []
  const findings = await findingsFrom(run.passageStore, [...unread, ...state])
  const cites = run.shownMessages.passages.map(({ id }) => id)
  const said =
    cites.length > 0 ? [{ text: messages[run.verifyContext.language].report.messages, cites }] : []
  history.findings = mergeFindings([...history.findings, ...findings, ...said])
}
