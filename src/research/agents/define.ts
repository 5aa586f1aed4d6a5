import type { LanguageModelV3 } from '@ai-sdk/provider'
import { Agent, type AgentConfig } from '@mastra/core/agent'
import { ProviderHistoryCompat } from '@mastra/core/processors'
import type { RequestContext } from '@mastra/core/request-context'
import type { Memory } from '@mastra/memory'
import { agentContextOf } from './context.ts'
import type { Role } from './contract.ts'
import type { NamedModel } from './models/catalog.ts'

// These are plain agents. A durable one's recovery on one replica can take another's live run, and
// both then report.

type Options = 'tools' | 'agents' | 'skills' | 'inputProcessors' | 'defaultOptions' | 'goal'

export interface AgentDefinition extends Pick<AgentConfig, Options> {
  name: string
  role: Role
  description: string
  instructions: string
}

type ModelChoice = (given: {
  requestContext: RequestContext
}) => { model: LanguageModelV3; maxRetries: number }[]

/** A list of fallbacks, each behind the meter of whichever run is calling. */
export function metered(models: NamedModel[], agent: string, role: Role): ModelChoice {
  return ({ requestContext }) => {
    const { metering, toolContext } = agentContextOf(requestContext)
    return models.map((model) => ({
      model: metering(model, { agent, role, toolContext }),
      maxRetries: 0,
    }))
  }
}

/**
 * A subagent works from its brief alone, and Riset stores what comes of it. Mastra would lend one that
 * has no memory the supervisor's, working memory and all.
 */
class OwnMemoryAgent extends Agent {
  override hasOwnMemory(): boolean {
    return true
  }
}

export function createAgent(
  { name, role, ...definition }: AgentDefinition,
  models: NamedModel[],
  memory?: Memory,
): Agent {
  return new OwnMemoryAgent({
    ...definition,
    id: name,
    name,
    model: metered(models, name, role),
    memory,
    // Nothing reconnects to a stream, and Mastra would keep half a megabyte of each run's for that.
    durable: false,
    // The meter does the retrying. Of Mastra's defaults, only the one that repairs a history stays.
    errorProcessorDefaults: false,
    errorProcessors: [new ProviderHistoryCompat()],
  })
}
