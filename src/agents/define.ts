import { Agent, type AgentConfig } from '@mastra/core/agent'
import { PrefillErrorHandler, ProviderHistoryCompat } from '@mastra/core/processors'
import type { MastraCompositeStore } from '@mastra/core/storage'
import { Memory } from '@mastra/memory'
import type { AgentName } from './contract.ts'
import type { Tier } from './models/catalog.ts'
import { scopeOf } from './scope.ts'

export interface AgentDefinition extends Pick<AgentConfig, 'tools' | 'agents' | 'defaultOptions'> {
  name: AgentName
  tier: Tier
  description: string
  instructions: string
}

export function createAgent(
  { name, tier, ...definition }: AgentDefinition,
  storage: MastraCompositeStore,
): Agent {
  return new Agent({
    ...definition,
    id: name,
    name,
    model: ({ requestContext }) =>
      scopeOf(requestContext)
        .models(tier, name)
        .map((model) => ({ model, maxRetries: 0 })),
    // Without one of its own, a subagent would inherit the supervisor's memory and its tools.
    memory: new Memory({ storage, options: { lastMessages: 20 } }),
    // The meter does the retrying. Of Mastra's defaults, only the two that repair a history stay.
    errorProcessorDefaults: false,
    errorProcessors: [new ProviderHistoryCompat(), new PrefillErrorHandler()],
  })
}
