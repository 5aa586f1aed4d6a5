import { newSlice } from '../db/tables/slices.ts'
import type { RunError } from '../i18n/messages.ts'
import { clip, oneLine } from '../lib/text.ts'
import type {
  Conversation,
  Delegation,
  DelegationCall,
  Role,
  SupervisorOptions,
} from './agents/contract.ts'
import { joinsRound, mayStartRound, type PolicyState, refusalOf } from './agents/policy.ts'
import { paragraphs, tag } from './agents/prompt.ts'
import { showSteers, unreadSteers } from './brief.ts'
import { assignCells, axesOf, refusalOfCells } from './grid/cells.ts'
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
import { researchSlice } from './slice.ts'
import { startWriting } from './writing.ts'

const MAX_SLICE_CHARACTERS = 1000
/** A supervisor that was refused in this many steps is not asked again. */
const MAX_REFUSED_STEPS = 2

const SEE_RESULTS_FIRST = 'Not written yet. See the results of this step first, and then decide.'

export interface Shortfall {
  /** What kept the supervisor from researching all that it might have. */
  research?: RunError
  writing?: RunError
}

type Answer = ReturnType<SupervisorOptions['delegate']>

/** Answers the supervisor's delegations, and notes in `shortfall` what went wrong with them. */
export function delegating(
  run: Run,
  conversation: Conversation,
  delegates: readonly Role[],
  shortfall: Shortfall,
): Pick<SupervisorOptions, 'delegate' | 'isOver'> & { policyState(): PolicyState } {
  const refusedSteps = new Set<number>()
  const unread = unreadSteers(run)
  /** The latest step whose results told of a reply. */
  let steeredStep: number | undefined
  /** The latest step with a slice that never began, for a fault that the supervisor can mend. */
  let faultyStep: number | undefined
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
    hasGap: hasGap(run) || faultyStep !== undefined || joins(step),
  })

  function refuse(step: number, refusal: string): { refusal: string } {
    refusedSteps.add(step)
    return { refusal }
  }

  async function startSlice(call: DelegationCall): Answer {
    const { agent, prompt, step, channelHistory } = call
    // Reading takes a while, so the policy is asked again after it.
    const mayRead = channelHistory && !refusalOf(agent, prompt, policyState(step))
    const unreadable = mayRead ? await run.channelHistory.read(channelHistory, run) : undefined
    if (unreadable) {
      faultyStep = step
      return refuse(step, unreadable)
    }
    const now = policyState(step)
    const axes = axesOf(run, call)
    const ofPolicy = refusalOf(agent, prompt, now)
    const refusal = ofPolicy ?? refusalOfCells(run, axes)
    if (refusal?.losesResearch) shortfall.research ??= 'limit'
    if (refusal && !ofPolicy) faultyStep = step
    if (refusal) return refuse(step, refusal.text)

    roundSteps = joins(step) ? [...roundSteps, step] : [step]
    const slice = newSlice(run.slices.length + 1, now.round, agent, questionOf(prompt))
    await Promise.all([assignCells(run, slice.number, axes), run.saveSlice(slice)])
    // Words on what the team said must not go out as a matter of course.
    const queries = agent === 'periset' && !channelHistory ? call.queries : undefined
    return withSteers(researchSlice(run, conversation, slice, queries), step)
  }

  async function startDraft(call: DelegationCall): Answer {
    const { agent, prompt, step, isAhead } = call
    if (isAhead || run.slices.some(({ state }) => state === 'open')) {
      faultyStep = step
      return { refusal: SEE_RESULTS_FIRST }
    }
    const hasResearched = roundSteps.includes(step)
    roundSteps = []
    if (needsDecision(step, hasResearched)) return { refusal: SEE_RESULTS_FIRST }
    const refusal = refusalOf(agent, prompt, policyState(step))
    if (refusal) return refuse(step, refusal.text)

    isWriting = true
    const writing = await startWriting(run, conversation, call)
    const finish: Delegation['finish'] = async (reply) => {
      const runError = await writing.finish(reply)
      isWriting = false
      if (runError) shortfall.writing = runError
      return nextMove(run)
    }
    return withSteers({ begin: async () => ({ brief: writing.brief }), finish }, step)
  }

  /**
   * The writer was asked for before the results of its step were known. It goes ahead unless they leave
   * something to decide. Of lesser gaps the writer is the judge, and it names one that matters.
   */
  function needsDecision(step: number, hasResearched: boolean): boolean {
    const now = policyState()
    if (faultyStep === step && mayStartRound(now)) return true
    if (!hasResearched) return false
    // Without a gap, only a round that the depth itself calls for may start.
    const hasEmptySlice = latestRound(run).some(({ findings }) => findings.length === 0)
    const hasMoreToDo = mayStartRound({ ...now, hasGap: now.hasGap && hasEmptySlice })
    return hasMoreToDo || !needsDraft(run) || steeredStep === step || mayAsk(run)
  }

  /** The supervisor is busy delegating, so it hears people with the results that it is waiting for. */
  function withSteers({ begin, finish }: Delegation, step: number): Delegation {
    return {
      begin,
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
    }
  }

  return {
    policyState,
    delegate: (call) => (call.agent === 'penulis' ? startDraft(call) : startSlice(call)),
    isOver: () =>
      isSettled(run) ||
      isSilent(run) ||
      shortfall.writing !== undefined ||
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
