import { randomUUID } from 'node:crypto'
import { fromKysely } from 'pg-boss'
import { v7 as ascendingId } from 'uuid'
import { startBoss } from '../db/boss.ts'
import type { Database } from '../db/database.ts'
import type { Db } from '../db/schema.ts'
import {
  countWaiting,
  findPriorities,
  hasOpenJob,
  KEEP_WAITING_SECONDS,
  raiseWaiting,
} from '../db/tables/jobs.ts'
import type { Closers } from '../lib/closers.ts'
import type { Log } from '../lib/log.ts'
import { type Handler, type Store, startWorker, type WorkerState } from './worker.ts'

/** Jobs that run in order within a key, such as a thread's id, one at a time, on whichever replica takes them. */
export interface Queue {
  /** Adds a job for the row `id`, as part of the transaction that gives it something to do. */
  add(transaction: Db, key: string, id: string, options?: Adding): Promise<void>
  /** Whether a job with this key waits or runs. */
  has(db: Db, key: string): Promise<boolean>
  /** How many waiting jobs would go before one that joined a lane now. */
  aheadOf(db: Db, lane: Lane): Promise<number>
  /** Call after the commit, so that this replica need not wait for its next poll. */
  poke(): void
  /** It takes no new job while `isHeld`. */
  work(concurrency: number, handler: Handler, isHeld?: () => boolean): void
  state(): WorkerState
  /** Takes no more jobs, and begins to give up those that it has. Closing waits for that. */
  handOver(): void
}

interface Adding {
  delaySeconds?: number
  lane?: Lane
}

const OPTIONS = {
  policy: 'key_strict_fifo',
  // The shortest that pg-boss allows. It decides how soon a dead replica's job is taken over.
  heartbeatSeconds: 10,
  expireInSeconds: 12 * 60 * 60,
  // A job that pg-boss gives up on blocks its thread for good. Handlers decide when to give up.
  retryLimit: 1_000_000,
  // pg-boss would delay a dead replica's job as it does a failed one, so the worker backs off itself.
  retryDelay: 0,
}

/** Private queues are one process's own: no replica takes its jobs, and it takes none of theirs. */
export async function openQueues(
  database: Database,
  { isPrivate, longestWaitMs = 0 }: { isPrivate: boolean; longestWaitMs?: number },
  closers: Closers,
  log: Log,
): Promise<Record<'runs' | 'posts' | 'events' | 'checks', Queue>> {
  const boss = await startBoss(database, closers, log)
  const suffix = isPrivate ? `-${randomUUID()}` : ''
  const open = (name: string): Promise<Queue> =>
    openQueue(
      { boss, db: database.db, longestWaitMs },
      { name: name + suffix, isTemporary: isPrivate },
      closers,
      log,
    )
  return {
    posts: await open('posts'),
    runs: await open('runs'),
    events: await open('events'),
    checks: await open('checks'),
  }
}

/** A queue must exist before intake starts: looking one up inside a transaction can deadlock. */
async function openQueue(
  store: Store,
  { name, isTemporary }: { name: string; isTemporary: boolean },
  closers: Closers,
  log: Log,
): Promise<Queue> {
  const { boss } = store
  await boss.createQueue(name, OPTIONS)
  await boss.findJobs(name, { limit: 1 })
  if (isTemporary) closers.add(() => boss.deleteQueue(name))
  let worker: ReturnType<typeof startWorker> | undefined
  return {
    async add(transaction, singletonKey, id, { delaySeconds: startAfter, lane } = {}) {
      const place = lane && {
        group: { id: lane.name },
        priority: await priorityIn(transaction, name, lane),
      }
      if (place) await raiseWaiting(transaction, name, singletonKey, place.priority)
      // Jobs of one transaction have one time, and pg-boss then orders them by id.
      const options = {
        id: ascendingId(),
        singletonKey,
        startAfter,
        retentionSeconds: KEEP_WAITING_SECONDS,
        ...place,
      }
      await boss.send(name, { id }, { ...options, db: fromKysely(transaction) })
    },
    has: (db, key) => hasOpenJob(db, name, key),
    aheadOf: async (db, lane) => countWaiting(db, name, await priorityIn(db, name, lane)),
    poke: () => worker?.poke(),
    state: () => worker?.state() ?? 'working',
    handOver: () => void worker?.stop(),
    work(concurrency, handler, isHeld) {
      const slots = (): number => (isHeld?.() ? 0 : concurrency)
      worker = startWorker(store, name, slots, handler, log.child({ queue: name }))
      closers.add(worker.stop)
    },
  }
}

/**
 * A channel's share of a queue. Lanes take turns. pg-boss's `groupConcurrency` only caps what a group
 * runs at once: it gives no turns, and would leave slots idle while one channel has work waiting.
 */
interface Lane {
  name: string
  /** These go behind all that people wait for. */
  isUnasked?: boolean
}

/** The priorities of what people wait for, and as many again below them for the rest. */
const RANGE = 1_000_000_000

/**
 * A lane's jobs stand two places apart, so that a lane with none waiting can join just behind the
 * head of the line. Nobody joins ahead of the head, so every job's turn comes.
 */
async function priorityIn(db: Db, queue: string, lane: Lane): Promise<number> {
  const below = lane.isUnasked ? -RANGE : 0
  const range = { below, above: below - RANGE }
  const { first, groupsLast } = await findPriorities(db, queue, lane.name, range)
  return Math.min((first ?? below) - 1, (groupsLast ?? Number.POSITIVE_INFINITY) - 2)
}
