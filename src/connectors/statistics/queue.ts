import { Sema } from 'async-sema'
import { untilAborted } from '../../lib/waiting.ts'
import { OutageError } from '../web/back-ends/back-end.ts'

export type Queue = <Result>(signal: AbortSignal, work: () => Promise<Result>) => Promise<Result>

const MAX_WAITING = 10

/** Tables that shared a slow pace request by request would all run out of time together. */
export function createQueue(atOnce: number): Queue {
  const turns = new Sema(atOnce)
  return async (signal, work) => {
    if (turns.nrWaiting() >= MAX_WAITING)
      throw new OutageError('rate-limited', `${MAX_WAITING} tables are waiting for it already`)
    const inTurn = turns.acquire().then(async () => {
      try {
        signal.throwIfAborted()
        return await work()
      } finally {
        turns.release()
      }
    })
    return untilAborted(inTurn, signal)
  }
}
