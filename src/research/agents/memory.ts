import { InMemoryDB, MastraCompositeStore, WorkflowsInMemory } from '@mastra/core/storage'
import { clearObjective } from '@mastra/core/tools'
import { Memory } from '@mastra/memory'
import { MemoryPG, ThreadStatePG } from '@mastra/pg'
import type { Pool } from 'pg'
import { keepMastraOffline } from '../../config/config.ts'
import type { ThreadMemory } from './contract.ts'
import { metered } from './define.ts'
import type { NamedModel } from './models/catalog.ts'
import { summaryTemplate } from './summary.ts'

// Code and the observer keep working memory. A tool for it would cost a model call in each turn,
// and let a page write to memory.

export interface MemoryStore extends ThreadMemory {
  storage: MastraCompositeStore
}

// Low thresholds would have a run's own question summarised away while it is being worked on.
const OBSERVE_AT_TOKENS = 8000
const REFLECT_AT_TOKENS = 5000

const workingMemory = { enabled: true, scope: 'thread', template: summaryTemplate() } as const

export async function openMemoryStore(pool: Pool): Promise<MemoryStore> {
  keepMastraOffline()
  const threadState = new ThreadStatePG({ pool, schemaName: 'mastra' })
  const storage = new MastraCompositeStore({
    id: 'riset',
    domains: {
      memory: new MemoryPG({ pool, schemaName: 'mastra' }),
      threadState,
      // Snapshots are two thirds of a run's SQL, and Riset resumes from its own tables.
      workflows: new WorkflowsInMemory({ db: new InMemoryDB() }),
    },
  })
  await storage.init()
  const open = (): Memory => new Memory({ storage, options: { workingMemory } })
  const memory = open()

  return {
    storage,
    summaryOf: async ({ id, channel }) =>
      (await memory.getWorkingMemory({ threadId: id, resourceId: channel })) ?? undefined,
    // A `Memory` keeps a mutex for every thread that it has ever written to. A thread has one run at a time.
    setSummary: ({ id, channel }, summary) =>
      open().updateWorkingMemory({ threadId: id, resourceId: channel, workingMemory: summary }),
    forgetAgentThread: (id) => memory.deleteThread(id),
    async forget(threadId) {
      // Deleting a thread leaves its objective, and the threads that its subagents had in 0.1.0.
      await clearObjective(threadState, threadId)
      const filter = { metadata: { parentThreadId: threadId } }
      const { threads } = await memory.listThreads({ filter, perPage: false })
      for (const id of [...threads.map((thread) => thread.id), threadId]) {
        await memory.deleteThread(id)
      }
    },
  }
}

/** The thread's history, which an observer condenses as it grows, and its working memory. */
export function supervisorMemory({ storage }: MemoryStore, observer: NamedModel[]): Memory {
  return new Memory({
    storage,
    options: {
      workingMemory: { ...workingMemory, useStateSignals: false },
      observationalMemory: {
        model: metered(observer, 'observer', 'observer'),
        observation: {
          messageTokens: OBSERVE_AT_TOKENS,
          instruction: 'Keep, word for word, every constraint and preference that a person stated.',
          manageWorkingMemory: true,
          continuationHints: false,
          // In the background it would outlive its run, and so its meter and its stop.
          bufferTokens: false,
          failurePolicy: 'continue',
          maxRetries: 0,
        },
        reflection: {
          observationTokens: REFLECT_AT_TOKENS,
          failurePolicy: 'continue',
          maxRetries: 0,
        },
      },
    },
  })
}
