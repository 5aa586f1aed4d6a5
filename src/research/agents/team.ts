import { Mastra } from '@mastra/core/mastra'
import type { ModelConfig } from '../../config/config.ts'
import type { Closers } from '../../lib/closers.ts'
import type { Log } from '../../lib/log.ts'
import { openAgentContext } from './context.ts'
import type { FeatureAgent, Team } from './contract.ts'
import { createConversation } from './conversation.ts'
import { type AgentDefinition, createAgent } from './define.ts'
import { type MemoryStore, supervisorMemory } from './memory.ts'
import { loadModels, type NamedModel } from './models/catalog.ts'
import { createMetering } from './models/metered.ts'
import { penilai } from './penilai.ts'
import { penulis } from './penulis.ts'
import { penyunting } from './penyunting.ts'
import { periset } from './periset.ts'
import { loadSkills } from './skills.ts'
import { loadSpecialists } from './specialists.ts'
import { type Subagent, supervisor } from './supervisor.ts'

export async function createTeam(
  config: ModelConfig,
  { places, agents }: { places: string[]; agents: FeatureAgent[] },
  store: MemoryStore,
  log: Log,
  traces?: { url: string | undefined; closers: Closers },
): Promise<Team> {
  const main = loadModels(config.main, 'RISET_MODEL', config, config.effort.main)
  const fast = loadModels(config.fast, 'RISET_FAST_MODEL', config, config.effort.fast, config.main)
  const { timeoutMs } = config
  const skills = await loadSkills(config.skills)
  const specialists = await loadSpecialists(config, places, agents)

  const subagent = (definition: AgentDefinition, models: NamedModel[]): Subagent => ({
    ...definition,
    agent: createAgent(definition, models),
  })
  const staff = [
    subagent(penulis, main),
    ...[periset, penyunting].map((definition) => subagent(definition, fast)),
    ...agents.map(({ model, ...definition }) => subagent(definition, { main, fast }[model])),
    ...specialists.map(({ definition, models }) => subagent(definition, models ?? fast)),
  ]
  const subagents = Object.fromEntries(staff.map(({ name, agent }) => [name, agent]))
  const lead = createAgent(
    { ...supervisor(staff, skills), goal: penilai(fast) },
    main,
    supervisorMemory(store, fast),
  )
  // OpenTelemetry is loaded only where it is used.
  const observability = traces?.url
    ? (await import('./tracing.ts')).startTracing(traces.url, traces.closers, log)
    : undefined
  // Registering the agents gives them this storage and keeps them from writing to the console.
  new Mastra({
    agents: { ...subagents, supervisor: lead },
    storage: store.storage,
    logger: false,
    observability,
  })

  return {
    join(thread, meter, runSignal, options) {
      const agentContext = openAgentContext(runSignal)
      const threadLog = log.child({ thread: thread.id })
      const metering = createMetering(
        meter,
        { timeoutMs, maxWaitMs: timeoutMs, ...options },
        agentContext.signal,
        threadLog,
      )
      return {
        ...createConversation({ supervisor: lead, subagents, skills }, thread, {
          ...agentContext,
          metering,
        }),
        hasTeamSkills: config.skills.length > 0,
        placesOf: (agent) =>
          specialists.find(({ definition }) => definition.name === agent)?.places,
      }
    },
  }
}
