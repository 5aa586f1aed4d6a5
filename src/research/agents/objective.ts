import type { LanguageModelV3 } from '@ai-sdk/provider'
import type { Agent, AgentExecutionOptions } from '@mastra/core/agent'
import { RequestContext } from '@mastra/core/request-context'
import type { ChunkType, GoalEvaluationPayload } from '@mastra/core/stream'
import type { RunError } from '../../i18n/messages.ts'
import { type Goal, isLive, type Verdict } from '../../report/goal.ts'
import { type AgentContext, type JudgeState, setAgentContext } from './context.ts'
import type { Reply } from './contract.ts'
import { partsOf, replay } from './models/response.ts'
import { inert } from './prompt.ts'

/** Mastra reports the judge's decision as a score. */
const DECISIONS: Record<number, Verdict['decision']> = { 1: 'done', 0.5: 'waiting', 0: 'continue' }

/** Code speaks for the supervisor, which has nothing to decide here. */
const ROUND_IS_OVER = {
  specificationVersion: 'v3',
  provider: 'riset',
  modelId: 'none',
  supportedUrls: {},
  doStream: async () => ({ stream: replay(partsOf('The round is over.')) }),
  doGenerate: (): Promise<never> => Promise.reject(new Error('Agents must be streamed')),
} satisfies LanguageModelV3

/** Mastra's record is written outside Riset's transactions, so the thread's own goal prevails. */
export async function mirrorGoal(supervisor: Agent, threadId: string, goal: Goal): Promise<void> {
  const { id, objective, maxRounds, judged, state } = goal
  if (state === 'deleted') return supervisor.clearObjective({ threadId })
  const stored = await supervisor.getObjective({ threadId })
  const record =
    stored?.id === id
      ? stored
      : await supervisor.setObjective(inert(objective), { id, threadId, maxRuns: maxRounds })
  const status = isLive(goal) ? 'active' : state === 'achieved' ? 'done' : 'paused'
  const maxRuns = (record?.runsUsed ?? 0) + maxRounds - judged
  if (record?.status === status && record.maxRuns === maxRuns) return undefined
  await supervisor.updateObjectiveOptions({ threadId, status, maxRuns })
}

/**
 * Mastra calls its judge when the supervisor has spoken, and would then let it go on. It gets one
 * step, since the next round is another run, with a budget of its own.
 */
export async function hear(
  brief: string,
  agentContext: AgentContext,
  wake: (
    options: AgentExecutionOptions,
    onChunk: (chunk: ChunkType<unknown>) => void,
  ) => Promise<Reply>,
): Promise<Verdict | { runError: RunError }> {
  const judging: JudgeState = { brief }
  let evaluation: GoalEvaluationPayload | undefined
  const options: AgentExecutionOptions = {
    requestContext: setAgentContext(new RequestContext(), { ...agentContext, judging }),
    prepareStep: () => ({ model: ROUND_IS_OVER }),
    maxSteps: 1,
  }
  const reply = await wake(options, (chunk) => {
    if (chunk.type === 'goal' && !chunk.payload.pending) evaluation ??= chunk.payload
  })
  if ('runError' in reply) return reply
  // Past the last round, the evaluation's own reason is Mastra's and not the judge's.
  const { score = -1, reason = '', errored } = evaluation?.results[0] ?? {}
  const decision = DECISIONS[score]
  if (judging.runError || errored || !decision)
    return { runError: judging.runError ?? 'unreadable' }
  return { decision, reason }
}
