import type { Db } from '../db/schema.ts'
import { insertEvent, type NewEvent } from '../db/tables/events.ts'
import { updateTarget } from '../db/tables/watch-targets.ts'
import type { Queue } from '../threads/queue.ts'

/**
 * Stores events, each with the job that will dispatch it, in one transaction with whatever `also`
 * writes. One that is already stored changes nothing. Answer the sender only afterwards.
 */
export type Recorder = (
  targetKey: string,
  events: NewEvent[],
  also?: (transaction: Db) => Promise<unknown>,
) => Promise<void>

export function createRecorder(db: Db, queue: Queue): Recorder {
  return async (targetKey, events, also) => {
    await db.transaction().execute(async (transaction) => {
      await also?.(transaction)
      for (const event of events) {
        const id = await insertEvent(transaction, targetKey, event)
        if (!id) continue
        await updateTarget(transaction, targetKey, { heardAt: new Date() })
        await queue.add(transaction, targetKey, id)
      }
    })
    queue.poke()
  }
}
