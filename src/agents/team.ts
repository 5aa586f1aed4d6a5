import { Mastra } from '@mastra/core/mastra'
import { InMemoryDB, MastraCompositeStore, WorkflowsInMemory } from '@mastra/core/storage'
import { MemoryPG } from '@mastra/pg'
import type { Pool } from 'pg'
import { keepMastraOffline, type ModelConfig } from '../config.ts'
import type { Log } from '../log.ts'
import type { Team } from './contract.ts'
import { createConversation } from './conversation.ts'
import { createAgent } from './define.ts'
import { loadModels } from './models/catalog.ts'
import { createMetering } from './models/metered.ts'
import { penulis } from './penulis.ts'
import { penyunting } from './penyunting.ts'
import { periset } from './periset.ts'
import { openScope } from './scope.ts'
import { supervisor } from './supervisor.ts'

export async function createTeam(config: ModelConfig, pool: Pool, log: Log): Promise<Team> {
  keepMastraOffline()
  const models = loadModels(config)
  const storage = new MastraCompositeStore({
    id: 'riset',
    domains: {
      memory: new MemoryPG({ pool, schemaName: 'mastra' }),
      // Snapshots are two thirds of a run's SQL, and Riset resumes from its own tables.
      workflows: new WorkflowsInMemory({ db: new InMemoryDB() }),
    },
  })
  await storage.init()

  const delegates = {
    periset: createAgent(periset, storage),
    penulis: createAgent(penulis, storage),
  }
  const agents = {
    ...delegates,
    penyunting: createAgent(penyunting, storage),
    supervisor: createAgent(supervisor(delegates), storage),
  }
  // Registering the agents gives them this storage and keeps them from writing to the console.
  new Mastra({ agents, storage, logger: false })

  return {
    join(thread, meter, runSignal) {
      const scope = openScope(runSignal)
      const threadLog = log.child({ thread: thread.id })
      const metering = createMetering(meter, config.timeoutMs, scope.signal, threadLog)
      return createConversation(agents, thread, {
        ...scope,
        models: (tier, agent) => models[tier].map((model) => metering(model, agent)),
      })
    },
  }
}
