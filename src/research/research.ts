import { oneLine } from '../lib/text.ts'
import type { Conversation } from './agents/contract.ts'
import { mayStartRound } from './agents/policy.ts'
import { delegating, type Shortfall } from './delegating.ts'
import { inputsFor } from './inputs.ts'
import type { Run } from './run.ts'
import { finishOpenSlices } from './slice.ts'
import {
  noteInstructionApplied,
  type SupervisorTask,
  supervisorOptionsFor,
} from './supervisor-options.ts'

/** How the supervisor's work ended. What came of it is in the run. */
export interface SupervisorResult extends Shortfall {
  /** Its last words. */
  said: string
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
  const { policyState, delegate, isOver } = delegating(
    run,
    conversation,
    task.delegates,
    supervised,
  )
  if (!isOver()) {
    if (mayStartRound(policyState())) run.expectSearch()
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
