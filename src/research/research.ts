import { newSlice, type Slice } from '../db/tables/slices.ts'
import type { RunError } from '../i18n/messages.ts'
import { clip, oneLine } from '../lib/text.ts'
import type {
  Conversation,
  Delegation,
  DelegationCall,
  SupervisorOptions,
} from './agents/contract.ts'
import { joinsRound, mayStartRound, type PolicyState, refusalOf } from './agents/policy.ts'
import { paragraphs, tag } from './agents/prompt.ts'
import { showSteers, unreadSteers } from './brief.ts'
import { assignCells, axesOf, refusalOfCells } from './grid/cells.ts'
import { inputsFor } from './inputs.ts'
import type { Run, RunState } from './run.ts'
import {
  hasGap,
  isSettled,
  isSilent,
  latestRound,
  mayAsk,
  mayResearchGap,
  needsDraft,
  nextRound,
  openGap,
} from './run-state.ts'
import { finishOpenSlices, researchSlice } from './slice.ts'
import {
  noteInstructionApplied,
  type SupervisorTask,
  supervisorOptionsFor,
} from './supervisor-options.ts'
import { startWriting } from './writing.ts'

const MAX_SLICE_CHARACTERS = 1000
/** A supervisor that was refused in this many steps is not asked again. */
const MAX_REFUSED_STEPS = 2

const SEE_RESULTS_FIRST = 'Not written yet. See the results of this step first, and then decide.'

/** How the supervisor's work ended. What came of it is in the run. */
export interface SupervisorResult {
  /** Its last words. */
  said: string
  /** What kept it from researching all that it might have. */
  research?: RunError
  writing?: RunError
}

/** Has the supervisor lead a run, within the delegation policy. */
export async function research(
  run: Run,
  conversation: Conversation,
  task: SupervisorTask,
): Promise<SupervisorResult> {
  // Code finishes what an earlier attempt left open. A model would reword it, and pay for all again.
  await finishOpenSlices(run, conversation, run.slices)
  const supervised: SupervisorResult = { said: '' }
  const { policyState, delegate, isOver } = delegating(run, conversation, task, supervised)
  if (!isOver()) {
    const supervisorOptions = { ...supervisorOptionsFor(run, task), delegate, isOver }
    const reply = await conversation.relay(inputsFor(run, task.cue), supervisorOptions)
    if ('text' in reply) await noteInstructionApplied(run)
    if ('text' in reply) supervised.said = oneLine(reply.text)
    // A supervisor that had nothing left to do but call the writer is no loss.
    else if (mayStartRound(policyState())) supervised.research = reply.runError
  }
  return {
    ...supervised,
    research: run.slices.find(({ runError }) => runError)?.runError ?? supervised.research,
  }
}

/** Answers the supervisor's delegations, and notes in `supervised` what went wrong with them. */
function delegating(
  run: Run,
  conversation: Conversation,
  { delegates }: SupervisorTask,
  supervised: SupervisorResult,
): Pick<SupervisorOptions, 'delegate' | 'isOver'> & { policyState(): PolicyState } {
  const refusedSteps = new Set<number>()
  /** The latest step whose results told of a reply. */
  let steeredStep: number | undefined
  const unread = unreadSteers(run)
  /** The step that each slice of the latest round came in. A call for the writer ends the round. */
  let roundSteps: number[] = []
  let isWriting = false

  const joins = (step: number): boolean =>
    joinsRound(roundSteps, run.limits.rounds[nextRound(run) - 2]?.slices ?? 0, step)
  /** By default, as it stands for a step that has not begun. */
  const policyState = (step = Number.POSITIVE_INFINITY): PolicyState => ({
    rounds: run.limits.rounds,
    slices: run.slices,
    searched: run.request.goal?.searched ?? [],
    round: nextRound(run) - Number(joins(step)),
    isSettled: isWriting || isSettled(run),
    needsDraft: needsDraft(run),
    // The round that a slice joins was allowed when it began.
    hasGap: hasGap(run) || joins(step),
  })

  /** The supervisor is busy delegating, so it hears people with the results that it is waiting for. */
  const withSteers = ({ finish, ...task }: Delegation, step: number): Delegation => ({
    ...task,
    async finish(reply) {
      const result = await finish(reply)
      const steers = showSteers(unread())
      if (!steers) return result
      steeredStep = step
      const advice = mayResearchGap(run)
        ? 'If that needs other research, you may start one more round. Then delegate to penulis.'
        : 'Delegate to penulis, who is given that too.'
      return paragraphs(result, steers, advice)
    },
  })

  /**
   * The writer was asked for before the results of its step were known. It goes ahead unless they leave
   * something to decide. Of lesser gaps the writer is the judge, and it names one that matters.
   */
  function needsDecision(step: number, slices: Slice[]): boolean {
    const mayGoOn = mayStartRound(policyState())
    if (slices.length === 0) return refusedSteps.has(step) && mayGoOn
    const hasEmptySlice = slices.some(({ findings }) => findings.length === 0)
    return !needsDraft(run) || steeredStep === step || mayAsk(run) || (hasEmptySlice && mayGoOn)
  }

  async function startDraft(call: DelegationCall): Promise<Delegation> {
    isWriting = true
    const { brief, finish } = await startWriting(run, conversation, call)
    return {
      brief,
      async finish(reply) {
        const runError = await finish(reply)
        isWriting = false
        if (runError) supervised.writing = runError
        return nextMove(run)
      },
    }
  }

  return {
    policyState,
    async delegate(call) {
      const { agent, prompt, step } = call
      if (agent === 'penulis') {
        const slices = roundSteps.includes(step) ? latestRound(run) : []
        roundSteps = []
        if (needsDecision(step, slices)) return { refusal: SEE_RESULTS_FIRST }
      }
      // Reading takes a while, so the policy is asked again after it.
      if (
        call.channelHistory &&
        agent !== 'penulis' &&
        !refusalOf(agent, prompt, policyState(step))
      ) {
        const refusal = await run.channelHistory.read(call.channelHistory, run)
        if (refusal) {
          refusedSteps.add(step)
          return { refusal }
        }
      }
      const now = policyState(step)
      const axes = agent === 'penulis' ? undefined : axesOf(run, call)
      const refusal = refusalOf(agent, prompt, now) ?? refusalOfCells(run, axes)
      if (refusal) {
        refusedSteps.add(step)
        if (refusal.losesResearch) supervised.research ??= 'limit'
        return { refusal: refusal.text }
      }
      if (agent === 'penulis') return withSteers(await startDraft(call), step)
      roundSteps = joins(step) ? [...roundSteps, step] : [step]
      const slice = newSlice(run.slices.length + 1, now.round, agent, questionOf(prompt))
      await Promise.all([assignCells(run, slice.number, axes), run.saveSlice(slice)])
      return withSteers(await researchSlice(run, conversation, slice, call.queries), step)
    },
    isOver: () =>
      isSettled(run) ||
      isSilent(run) ||
      supervised.writing !== undefined ||
      refusedSteps.size >= MAX_REFUSED_STEPS ||
      !(
        (delegates.includes('penulis') && needsDraft(run)) ||
        mayStartRound(policyState()) ||
        (run.slices.length > 0 && mayAsk(run))
      ),
  }
}

function questionOf(prompt: string): string {
  return clip(prompt.trim(), MAX_SLICE_CHARACTERS).split('\n').map(oneLine).join('\n')
}

function nextMove(run: RunState): string {
  const gap = openGap(run)
  return gap
    ? `${tag('missing', gap)}\nYou may research this gap once, then delegate to penulis again.`
    : 'The draft is written.'
}
