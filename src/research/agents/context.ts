import type { RequestContext } from '@mastra/core/request-context'
import { Sema } from 'async-sema'
import type { RunError } from '../../i18n/messages.ts'
import { SUBAGENTS_AT_ONCE, type SupervisorOptions, type ToolContext } from './contract.ts'
import type { Metering } from './models/metered.ts'

/** What belongs to one run. All runs share the agents, which reach it through their context. */
export interface AgentContext {
  /** Aborted with the run, and when guarded work fails. */
  signal: AbortSignal
  /** Mastra shows a tool's error to the model and carries on. This ends the attempt instead. */
  guard<Value>(work: () => Promise<Value>): Promise<Value>
  /** A subagent works only while it holds one. */
  seats: Sema
  metering: Metering
  toolContext?: ToolContext
  supervisorOptions?: SupervisorOptions
  judging?: JudgeState
}

/** The judge's work on one round, while it lasts. */
export interface JudgeState {
  brief: string
  /** Why the judge's models gave no verdict. */
  runError?: RunError
}

const KEY = 'riset'

export function openAgentContext(runSignal: AbortSignal): Omit<AgentContext, 'metering'> {
  const fault = new AbortController()
  const signal = AbortSignal.any([runSignal, fault.signal])
  return {
    signal,
    seats: new Sema(SUBAGENTS_AT_ONCE),
    async guard(work) {
      signal.throwIfAborted()
      try {
        return await work()
      } catch (error) {
        fault.abort(error)
        throw error
      }
    },
  }
}

export function setAgentContext(
  context: RequestContext,
  agentContext: AgentContext,
): RequestContext {
  context.set(KEY, agentContext)
  return context
}

/** Mastra also asks for an agent's tools and subagents outside any run. */
export function supervisorOptionsOf(context: RequestContext): SupervisorOptions | undefined {
  return (context.get(KEY) as AgentContext | undefined)?.supervisorOptions
}

export function toolContextOf(context: RequestContext): ToolContext | undefined {
  return (context.get(KEY) as AgentContext | undefined)?.toolContext
}

export function agentContextOf(context: RequestContext | undefined): AgentContext {
  const agentContext = context?.get(KEY)
  if (!agentContext) throw new Error('An agent was called outside a run')
  return agentContext as AgentContext
}
