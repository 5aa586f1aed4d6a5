import { messages, type RunError } from '../i18n/messages.ts'
import { type Conclusion, isWritten, type ShownLog } from '../report/report.ts'
import { briefLog, type NamedLog, wholeLog } from '../report/shown-log.ts'
import type { Conversation } from '../research/agents/contract.ts'
import { conclude } from '../research/conclude.ts'
import type { Limits } from '../research/depths.ts'
import { gather } from '../research/evidence-groups.ts'
import { heardIn, inputOf } from '../research/inputs.ts'
import type { Kind } from '../research/kind.ts'
import { type FallBack, publish } from '../research/publish.ts'
import { quotesOnly } from '../research/quotes-only.ts'
import { research } from '../research/research.ts'
import type { Run, RunState } from '../research/run.ts'
import { isSilent } from '../research/run-state.ts'
import { useSkill } from '../research/supervisor-options.ts'
import type { EventEvidence } from '../research/watched.ts'

export interface Loaded extends EventEvidence {
  /** Whether the channel's allowance has room for the outcome. Ask early, to save work that has none. */
  mayPost(): Promise<boolean>
}

interface Work {
  /** By default it has no round of research. */
  limits: Omit<Limits, 'rounds'> & Partial<Limits>
  lead(run: Run, conversation: Conversation, eventEvidence: Loaded): Promise<Conclusion>
  /** By default, the start of the evidence is quoted. */
  withoutModel?(run: Run, runError: RunError, eventEvidence: Loaded): Promise<Conclusion>
}

const SECURITY_SKILL = 'security'
const BRIEFING = `The last notification tells of an event, and code has gathered the evidence on it. There
is nothing to research. Delegate to penulis.`

/** A kind of run that an event wakes. Code gathers its evidence. */
export function eventKind({ limits, lead, withoutModel = quote }: Work): Kind<Loaded | undefined> {
  return {
    ownsCard: false,
    limits: () => ({ rounds: [], ...limits }),
    async load({ thread, request: { eventId, language } }, { watched, signal }) {
      if (!eventId) return undefined
      const found = await watched.eventEvidence({ thread, language, signal }, eventId)
      const mayPost = async (): Promise<boolean> =>
        !thread.eventCard?.isHeld || watched.claimPost(thread)
      return found && { ...found, mayPost }
    },
    withoutModel: (run, runError, loaded) =>
      onEventEvidence(run, loaded, (eventEvidence) =>
        withoutModel(run, eventEvidence.needless ?? runError, eventEvidence),
      ),
    perform: (run, conversation, loaded) =>
      onEventEvidence(run, loaded, async (eventEvidence) => {
        await prepare(run, conversation, eventEvidence)
        if (!eventEvidence.needless) return lead(run, conversation, eventEvidence)
        await conversation.keep(run.turns.map(inputOf))
        return withoutModel(run, eventEvidence.needless, eventEvidence)
      }),
  }
}

/** Has the supervisor lead, if there is anything to decide. The writer writes up whatever it does. */
export async function writeUp(
  run: Run,
  conversation: Conversation,
  fallBack?: FallBack,
  briefing = BRIEFING,
): Promise<Conclusion> {
  if (!conversation.hasTeamSkills && !needsSupervisor(run)) {
    await conversation.keep(heardIn(run))
    return publish(run, conversation, { said: '' }, fallBack)
  }
  const supervised = await research(run, conversation, {
    briefing,
    delegates: run.limits.rounds.length > 0 ? ['periset', 'penulis'] : ['penulis'],
    unfinished: () => undefined,
  })
  return isSilent(run)
    ? conclude(run, { type: 'silence' })
    : publish(run, conversation, supervised, fallBack)
}

/** To research, to apply the channel's instruction or notes, or to relate the event to a thread's discussion. */
function needsSupervisor({ limits, request, notes, history, summary }: Run): boolean {
  const joinsDiscussion = limits.buildsOnThread && (summary || history.findings.length)
  return Boolean(limits.rounds.length || request.instruction || notes.length || joinsDiscussion)
}

/** Takes no evidence, which `quotesOnly` would read as its list of removed claims. */
function quote(run: Run, runError: RunError): Promise<Conclusion> {
  return quotesOnly(run, runError)
}

async function onEventEvidence(
  run: Run,
  eventEvidence: Loaded | undefined,
  work: (eventEvidence: Loaded) => Promise<Conclusion>,
): Promise<Conclusion> {
  const { thread, request } = run
  // The event was pruned, or its watch has ended. Only someone who pressed Retry waits for a word.
  if (!eventEvidence)
    return conclude(
      run,
      request.isByHand ? { type: 'no-report', why: 'eventGone' } : { type: 'silence' },
    )
  await gather(run, messages[request.language].event.evidence, eventEvidence.groups)
  const conclusion = await work(eventEvidence)
  if (conclusion.type !== 'silence' && !(await eventEvidence.mayPost()))
    return { ...conclude(run, { type: 'silence' }), isHeadline: false }
  return {
    ...conclusion,
    log: eventEvidence.log && logBeside(conclusion, eventEvidence.log),
    caveats: [...conclusion.caveats, ...eventEvidence.caveats],
    isUnasked: true,
    isHeadline: conclusion.isHeadline ?? (thread.eventCard !== null && thread.card === null),
  }
}

function logBeside(conclusion: Conclusion, log: NamedLog): ShownLog {
  if (conclusion.type !== 'report' || !isWritten(conclusion)) return wholeLog(log)
  return briefLog(log, conclusion.report.answer.map(({ text }) => text).join('\n'))
}

/** Code loads the security skill where it can tell. */
async function prepare(
  run: RunState,
  conversation: Conversation,
  eventEvidence: EventEvidence,
): Promise<void> {
  const { isSecurity, log } = eventEvidence
  const method = isSecurity && conversation.skill(SECURITY_SKILL)
  if (method) await useSkill(run, SECURITY_SKILL, method)
  if (!log) return
  const text = [log.heading.text, ...briefLog(log).lines].join('\n')
  await conversation.keep([{ type: 'signal', id: `${run.id}:log`, text }])
}
