import { listIdleAgentThreads, listUnpostedThreads, SWEEPS, type Sweep } from '../db/expiry.ts'
import type { Db } from '../db/schema.ts'
import { deleteThread } from '../db/tables/threads.ts'
import { type Closers, repeat } from '../lib/closers.ts'
import { DAY_MS } from '../lib/durations.ts'
import type { Log } from '../lib/log.ts'
import type { ThreadMemory } from '../research/agents/contract.ts'
import { eraseEndedFeeds } from './erasure.ts'

interface Parts {
  db: Db
  memory: ThreadMemory
  keepDays: number
  /** For what is kept outside the database, by the name that is logged. */
  sweeps?: Record<string, Sweep>
  log: Log
}

/** Short enough that a process that is often restarted gets to it too. */
const INTERVAL_MS = 10 * 60_000
/** The embedded database has one connection, so intake waits behind each batch. */
const BATCH_SIZE = 200
const MAX_BATCHES = 100

export async function startPruning(parts: Parts, closers: Closers): Promise<void> {
  const closing = new AbortController()
  const complain = (error: unknown): void => parts.log.error({ err: error }, 'pruning failed')
  // A secret does not wait for the first pass.
  await parts.db.transaction().execute(eraseEndedFeeds).catch(complain)
  repeat(() => prune(parts, closing.signal), INTERVAL_MS, closers, complain)
  closers.add(() => closing.abort())
}

/** One pass. What is left over, or fails, is taken up by the next. */
export async function prune(parts: Parts, signal: AbortSignal): Promise<void> {
  const { db, keepDays, log } = parts
  const before = new Date(Date.now() - keepDays * DAY_MS)
  for (const [what, sweep] of Object.entries(sweepsOf(parts, signal))) {
    try {
      const count = await inBatches(() => sweep(db, before, BATCH_SIZE), signal)
      if (count > 0) log.info({ what, count }, 'pruned')
    } catch (error) {
      log.error({ err: error, what }, 'pruning failed')
    }
  }
}

function sweepsOf({ db, memory, sweeps }: Parts, signal: AbortSignal): Record<string, Sweep> {
  const oneByOne =
    (list: typeof listUnpostedThreads, remove: (id: string) => Promise<void>): Sweep =>
    async (...given) => {
      const ids = await list(...given)
      for (const id of ids) if (!signal.aborted) await remove(id)
      return ids.length
    }
  return {
    // Before the watch targets go, which are all that tells what to look for.
    addresses: () => db.transaction().execute(eraseEndedFeeds),
    ...SWEEPS,
    agentThreads: oneByOne(listIdleAgentThreads, memory.forgetAgentThread),
    // The row goes last, since it is what leads the next pass to a memory that is half deleted.
    threads: oneByOne(listUnpostedThreads, async (id) => {
      await memory.forget(id)
      await deleteThread(db, id)
    }),
    ...sweeps,
  }
}

async function inBatches(sweep: () => Promise<number>, signal: AbortSignal): Promise<number> {
  let total = 0
  for (let batch = 0; batch < MAX_BATCHES && !signal.aborted; batch++) {
    const count = await sweep()
    total += count
    if (count < BATCH_SIZE) break
  }
  return total
}
