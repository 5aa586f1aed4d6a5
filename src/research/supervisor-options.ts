import { isForRiset, isFromPerson } from '../db/tables/turns.ts'
import { messages } from '../i18n/messages.ts'
import { isHarmless } from '../report/checks.ts'
import { proposalOf } from '../report/notice.ts'
import type { SupervisorOptions } from './agents/contract.ts'
import { paragraphs, tag } from './agents/prompt.ts'
import { settingOf, showAsked, showFindings } from './brief.ts'
import type { Previous } from './continuing.ts'
import { gather } from './evidence-groups.ts'
import type { Evidence, Run, RunState, ThreadContext } from './run.ts'
import { mayAsk } from './run-state.ts'
import { noteAsked } from './writing.ts'

/** What a kind of run asks of its supervisor. */
export interface SupervisorTask
  extends Pick<SupervisorOptions, 'briefing' | 'delegates' | 'unfinished'> {
  /** The signal that wakes it, in a run that may have no input of its own. */
  cue?: string
  mayStaySilent?: boolean
  previous?: Previous
}

const MAX_ASKED_CHARACTERS = 500
const MAX_PROPOSALS = 2

const MAY_CONTINUE = `If the request makes sense only as a follow-up of these, set "continues" on each delegation, and write
its prompt so that it stands alone. Code then adds the last answer to the findings, which may be all that penulis needs.
If it is a new topic, ignore them.`

/** A supervisor's options, less its delegating. Only a person's words can lead to a proposal. */
export function supervisorOptionsFor(
  run: Run,
  task: SupervisorTask,
): Omit<SupervisorOptions, 'delegate' | 'isOver'> {
  const { canAnswer, eventId, instruction } = run.request
  const hasPerson = run.turns.some((turn) => isForRiset(turn) && isFromPerson(turn))
  const loaded = Object.keys(run.checkpoint.skills ?? {}).join(', ')
  return {
    ...task,
    briefing: paragraphs(
      settingOf(run),
      run.summary && tag('thread-so-far', run.summary),
      task.briefing,
      task.previous &&
        `This person last asked:\n${showAsked(task.previous.asked)}\n${MAY_CONTINUE}`,
      loaded && `These skills are loaded already: ${loaded}.`,
      instruction && showInstruction(instruction),
      hasPerson && `Commands:\n${run.commands.described}`,
    ),
    maxSteps: run.limits.calls.supervisor ?? 0,
    // An event's words must not choose the sources of its own run.
    limitSources:
      task.delegates.includes('periset') && !eventId ? run.sourcePolicy.limit : undefined,
    noteAsked: (asked) => noteInstructionApplied(run).then(() => noteAsked(run, asked)),
    historyToday: run.channelHistory.today(),
    carryOn: task.previous?.carryOn,
    ask: canAnswer ? (question) => askFirst(run, question) : undefined,
    propose: hasPerson ? (command) => propose(run, command) : undefined,
    activity: run.state.length > 0 && !eventId ? (days) => readActivity(run, days) : undefined,
    // Only a standing instruction can have an event passed over, so no event can ask for that itself.
    async staySilent() {
      if (!task.mayStaySilent && !instruction) return 'This run must have an answer. Carry on.'
      await run.note({ isSilent: true })
      return 'Nothing is posted.'
    },
    onSkill: (name, method) => useSkill(run, name, method),
  }
}

/** For when the supervisor has delegated or answered. Until then no model has judged the event. */
export async function noteInstructionApplied(run: RunState): Promise<void> {
  if (run.request.instruction && !run.checkpoint.isInstructionApplied)
    await run.note({ isInstructionApplied: true })
}

export function useSkill(run: RunState, name: string, method: string): Promise<void> {
  return run.note({ skills: { ...run.checkpoint.skills, [name]: method } })
}

function showInstruction(instruction: string): string {
  return `The channel gave this standing instruction:
${tag('standing-instruction', instruction)}
If it plainly rules this event out, delegate nothing and call staySilent. If you cannot tell, go ahead.`
}

async function readActivity(
  run: RunState & ThreadContext & Evidence,
  days: number,
): Promise<string> {
  const groups = [...run.state, ...(await run.activity(days))]
  const findings = await gather(run, messages[run.verifyContext.language].event.activity, groups)
  return `${showFindings(findings)}\npenulis is given these in full.`
}

/** This and `propose` put something to people, and return what the supervisor is told. */
async function askFirst(
  run: RunState & ThreadContext & Evidence,
  question: string,
): Promise<string> {
  if (!mayAsk(run)) return 'It is too late to ask. Carry on.'
  if (!isFit(question, run)) {
    return 'Not asked: a question must be short and hold no figure or link. Assume a scope and go on.'
  }
  await run.note({ question })
  return 'Asked.'
}

/** Posted at once, since a proposal to stop is of no use when the run has ended. */
async function propose(run: Run, command: string): Promise<string> {
  if (!run.commands.isCommand(command)) return 'That is not one of the commands, as it is typed.'
  if (!isFit(command, run))
    return 'Not proposed: it must be short, with no figure or link of yours.'
  // One click makes it a person's own words, which are sent out and kept beyond this thread.
  if (await run.screen.holdsBack(command))
    return 'Not proposed: it has five words in a row from something private. Use general words.'
  const { proposals = [] } = run.checkpoint
  if (!proposals.includes(command)) {
    if (proposals.length >= MAX_PROPOSALS) return 'No more proposals are allowed in this run.'
    const notice = proposalOf(command, run.verifyContext.language)
    await run.note({ proposals: [...proposals, command] }, notice)
  }
  return 'Proposed, and not run. If people asked for nothing else, stop here.'
}

function isFit(text: string, run: ThreadContext & Evidence): boolean {
  // People wrote the notes too, and a note is removed by its number.
  const notes = run.notes.flatMap((note, index) => [note, String(index + 1)])
  const verifyContext = {
    ...run.verifyContext,
    askerWords: [...run.verifyContext.askerWords, ...notes],
  }
  return text.length > 0 && text.length <= MAX_ASKED_CHARACTERS && isHarmless(text, verifyContext)
}
