import { fromKysely, type JobAttempt, type PgBoss } from 'pg-boss'
import type { Db } from '../db/schema.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'

export interface Job {
  /** The row that the job is for. */
  id: string
  /** From 1. */
  attempt: number
  /** Aborted when the claim is lost or the process is stopping. */
  signal: AbortSignal
  /** Throws if another replica has taken the job, which rolls the transaction back. */
  complete(transaction: Db): Promise<void>
}

/** Must complete its job or throw. A job that throws is tried again later. */
export type Handler = (job: Job) => Promise<void>

interface Claim extends JobAttempt {
  rowId: string
  controller: AbortController
}

/** The reason with which a job's signal is aborted when the process is asked to stop. */
export const STOPPING = new Error('Riset is stopping')

const POLL_MS = 1000
const HEARTBEAT_MS = 3000
const CLAIM_LOST = 'The claim on this job was lost'

/** One fetch loop for all slots. pg-boss's own workers each poll, which keeps an idle core busy. */
export function startWorker(
  boss: PgBoss,
  queue: string,
  slots: () => number,
  handler: Handler,
  log: Log,
): { poke(): void; stop(): Promise<void> } {
  const claims = new Map<Claim, Promise<void>>()
  let fetching = Promise.resolve()
  let isFetchWaiting = false
  let isStopping = false
  const report = (error: unknown): void => log.error({ err: error }, 'job queue fault')

  function poke(): void {
    if (isFetchWaiting) return
    isFetchWaiting = true
    fetching = fetching.then(fetchJobs).catch(report)
  }

  async function fetchJobs(): Promise<void> {
    isFetchWaiting = false
    const batchSize = slots() - claims.size
    if (isStopping || batchSize <= 0) return
    for (const { id, retryCount, data } of await boss.fetch<{ id: string }>(queue, { batchSize })) {
      const claim = { id, retryCount, rowId: data.id, controller: new AbortController() }
      const release = (): void => {
        claims.delete(claim)
        poke()
      }
      const handled = endEarlierAttempt(id).then(() => handle(claim))
      claims.set(claim, handled.catch(report).finally(release))
    }
  }

  /** After a stall, this replica can fetch the retry of a job that it still believes it holds. */
  async function endEarlierAttempt(id: string): Promise<void> {
    const earlier = [...claims].filter(([claim]) => claim.id === id)
    for (const [{ controller }] of earlier) controller.abort(new Error(CLAIM_LOST))
    await Promise.all(earlier.map(([, handled]) => handled))
  }

  async function handle({ id, retryCount, rowId, controller: { signal } }: Claim): Promise<void> {
    const complete = async (transaction: Db): Promise<void> => {
      const db = fromKysely(transaction)
      const { affected } = await boss.complete(queue, { id, retryCount }, null, { db })
      if (affected === 0) throw new Error(CLAIM_LOST)
    }
    try {
      await handler({ id: rowId, attempt: retryCount + 1, signal, complete })
    } catch (error) {
      if (signal.aborted) log.info({ id: rowId }, messageOf(signal.reason))
      else log.error({ err: error, id: rowId }, 'job failed, and will be tried again')
      await boss.fail(queue, { id, retryCount })
      // A job that is only being handed over need not wait as one that failed does.
      if (signal.reason === STOPPING) await boss.update(queue, undefined, { id, startAfter: 0 })
    }
  }

  async function keepClaims(): Promise<void> {
    for (const { id, retryCount, controller } of [...claims.keys()]) {
      const { affected } = await boss.touch(queue, { id, retryCount })
      if (affected === 0) controller.abort(new Error(CLAIM_LOST))
    }
  }

  const timers = [
    setInterval(poke, POLL_MS),
    setInterval(() => void keepClaims().catch(report), HEARTBEAT_MS),
  ]
  poke()

  return {
    poke,
    async stop() {
      isStopping = true
      timers.forEach(clearInterval)
      await fetching
      for (const { controller } of claims.keys()) controller.abort(STOPPING)
      await Promise.all(claims.values())
    },
  }
}
