import type { Agent } from '@mastra/core/agent'
import { Mastra } from '@mastra/core/mastra'
import type { ModelConfig } from '../config.ts'
import type { Log } from '../log.ts'
import type { Team } from './contract.ts'
import { createConversation } from './conversation.ts'
import { type AgentDefinition, createAgent } from './define.ts'
import { type MemoryStore, subagentMemory, supervisorMemory } from './memory.ts'
import { loadModels, type NamedModel } from './models/catalog.ts'
import { createMetering } from './models/metered.ts'
import { penulis } from './penulis.ts'
import { penyunting } from './penyunting.ts'
import { periset } from './periset.ts'
import { openScope } from './scope.ts'
import { loadSkills } from './skills.ts'
import { loadSpecialists } from './specialists.ts'
import { supervisor } from './supervisor.ts'

export async function createTeam(config: ModelConfig, store: MemoryStore, log: Log): Promise<Team> {
  const main = loadModels(config.main, 'RISET_MODEL', config)
  const fast = loadModels(config.fast, 'RISET_FAST_MODEL', config)
  const skills = await loadSkills(config.skills)
  const specialists = await loadSpecialists(config)

  const subagent = (definition: AgentDefinition, models: NamedModel[]): [string, Agent] => [
    definition.name,
    createAgent(definition, models, subagentMemory(store)),
  ]
  const delegates = Object.fromEntries([
    subagent(periset, fast),
    subagent(penulis, main),
    ...specialists.map(({ definition, models }) => subagent(definition, models ?? fast)),
  ])
  const subagents = { ...delegates, ...Object.fromEntries([subagent(penyunting, fast)]) }
  const lead = createAgent(supervisor(delegates, skills), main, supervisorMemory(store, fast))
  // Registering the agents gives them this storage and keeps them from writing to the console.
  new Mastra({ agents: { ...subagents, supervisor: lead }, storage: store.storage, logger: false })

  return {
    join(thread, meter, runSignal) {
      const scope = openScope(runSignal)
      const threadLog = log.child({ thread: thread.id })
      const metering = createMetering(meter, config.timeoutMs, scope.signal, threadLog)
      return {
        ...createConversation({ supervisor: lead, subagents, skills }, thread, {
          ...scope,
          metering,
        }),
        placesOf: (agent) =>
          specialists.find(({ definition }) => definition.name === agent)?.places,
      }
    },
  }
}
