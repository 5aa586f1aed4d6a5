import { setMaxListeners } from 'node:events'
import type { AgentExecutionOptions, DelegationConfig } from '@mastra/core/agent'
import { createScorer } from '@mastra/core/evals'
import { RequestContext } from '@mastra/core/request-context'
import type { InlineSkill } from '@mastra/core/skills'
import { unique } from '../../lib/text.ts'
import { callOrder } from './call-order.ts'
import { type AgentContext, setAgentContext } from './context.ts'
import type { Delegation, DelegationCall, Reply, SupervisorOptions } from './contract.ts'
import { readingArguments, withArguments } from './delegation-arguments.ts'
import { findModelFailure } from './models/failure.ts'
import { historyForSubagent } from './policy.ts'

// Every delegation of a step must reach its hook at once, to be stored before any of them can be
// interrupted. The context's seats are the real cap.
const TOOL_CALLS_AT_ONCE = 100

/** Mastra offers these with any skill, though only a skill's reference files need them. */
const FOR_REFERENCES = ['skill_search', 'skill_read']

/** Binds the supervisor to a run, through Mastra's options and hooks. */
export function supervision(
  supervisorOptions: SupervisorOptions,
  agentContext: AgentContext,
  skills: InlineSkill[],
): AgentExecutionOptions {
  const { limitSources, carryOn, historyToday } = supervisorOptions
  const hasReferences = skills.some(({ references }) => references.length > 0)
  const order = callOrder(agentContext.signal)
  let step = 0
  /** The step's slices that have yet to reach their hook. */
  const unseen = new Set<string>()
  let argumentsByCall = new Map<string, Partial<DelegationCall>>()
  return {
    requestContext: setAgentContext(new RequestContext(), { ...agentContext, supervisorOptions }),
    system: supervisorOptions.briefing,
    maxSteps: supervisorOptions.maxSteps,
    savePerStep: true,
    toolCallConcurrency: TOOL_CALLS_AT_ONCE,
    prepareStep: ({ stepNumber, abortSignal, tools }) => {
      // Each delegation adds a listener to this signal of Mastra's, and Node warns at eleven.
      if (abortSignal) setMaxListeners(0, abortSignal)
      step = stepNumber
      if (!tools) return undefined
      const offered = Object.entries(tools).filter(
        ([name]) => hasReferences || !FOR_REFERENCES.includes(name),
      )
      return {
        tools: withArguments(Object.fromEntries(offered), {
          takesSources: Boolean(limitSources),
          historyToday,
          mayContinue: Boolean(carryOn),
        }),
      }
    },
    outputProcessors: [
      readingArguments((byCall) => {
        argumentsByCall = byCall
        unseen.clear()
        for (const [id, { agent }] of byCall) if (agent !== 'penulis') unseen.add(id)
        const limits = unique([...byCall.values()].map(({ sources }) => sources))
        return agentContext.guard(async () => {
          if ([...byCall.values()].some(({ continues }) => continues)) await carryOn?.()
          await limitSources?.(limits)
          for (const given of byCall.values()) await supervisorOptions.noteAsked(given)
        })
      }),
    ],
    hooks: {
      afterToolCall: ({ toolName }) => order.end(toolName),
      async beforeToolCall({ toolName, input }) {
        await order.begin(toolName)
        const skill = toolName === 'skill' && skills.find(({ name }) => name === nameIn(input))
        if (skill)
          await agentContext.guard(() => supervisorOptions.onSkill(skill.name, skill.instructions))
      },
    },
    stopWhen: supervisorOptions.isOver,
    delegation: delegationHooks(supervisorOptions, agentContext, (id) => {
      unseen.delete(id)
      return { ...argumentsByCall.get(id), step, isAhead: unseen.size > 0 }
    }),
    isTaskComplete: { scorers: [sendBackOnce(supervisorOptions)] },
  }
}

function nameIn(input: unknown): unknown {
  return input && typeof input === 'object' && 'name' in input ? input.name : undefined
}

/** A model's failure is a reply like any other. Every other error is thrown. */
export function replyToError(error: unknown): Reply {
  const failure = findModelFailure(error)
  if (!failure) throw error
  return { runError: failure.runError }
}

function delegationHooks(
  supervisorOptions: SupervisorOptions,
  agentContext: AgentContext,
  take: (toolCallId: string) => Omit<DelegationCall, 'agent' | 'prompt'>,
): DelegationConfig {
  const running = new Map<string, Delegation>()
  return {
    // By default a hook that throws lets the delegation go ahead unchecked.
    hookErrorStrategy: 'throw',
    messageFilter: historyForSubagent,
    onDelegationStart: ({ primitiveId, prompt, toolCallId, requestContext }) =>
      agentContext.guard(async () => {
        const call = { ...take(toolCallId), agent: primitiveId, prompt }
        const delegation = await supervisorOptions.delegate(call)
        if ('refusal' in delegation) {
          return { proceed: false, rejectionReason: delegation.refusal }
        }
        await agentContext.seats.acquire()
        running.set(toolCallId, delegation)
        const { brief, maxSteps = 1, toolContext } = await delegation.begin()
        setAgentContext(requestContext, { ...agentContext, toolContext })
        // The supervisor's model can pass instructions and a step limit of its own. Neither counts.
        const overrides = { modifiedInstructions: '', modifiedMaxSteps: maxSteps }
        return { modifiedPrompt: brief, ...overrides }
      }),
    onDelegationComplete: ({ toolCallId, success, result, error }) => {
      const delegation = running.get(toolCallId)
      if (!delegation) return undefined
      running.delete(toolCallId)
      agentContext.seats.release()
      return agentContext.guard(async () => ({
        resultText: await delegation.finish(success ? { text: result.text } : replyToError(error)),
      }))
    },
  }
}

function sendBackOnce(supervisorOptions: SupervisorOptions): ReturnType<typeof createScorer> {
  let reason: string | undefined
  return createScorer({ id: 'finished', description: 'Whether the run’s work was done' })
    .generateScore(({ run }) => {
      // Mastra also scores a step whose model call failed. That one has no text.
      if (reason || !run.output) return 1
      reason = supervisorOptions.unfinished(String(run.output))
      return reason ? 0 : 1
    })
    .generateReason(({ score }) => (score === 0 && reason) || 'Done')
}
