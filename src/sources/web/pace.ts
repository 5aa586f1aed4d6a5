import { setTimeout as sleep } from 'node:timers/promises'
import { Sema } from 'async-sema'

/** A server that asks for a longer wait than this is left alone, not waited for. */
export const MAX_RETRY_WAIT_MS = 5000

/** Spaces out the requests to one server. */
export interface Pace {
  inTurn<Result>(signal: AbortSignal, request: () => Promise<Result>): Promise<Result>
  /** The least time between the starts of two requests. */
  setGap(gapMs: number): void
  /** Holds back every request, those that are queued too. */
  pause(waitMs: number): void
}

export function createPace(atOnce: number, firstGapMs = 0): Pace {
  const turns = new Sema(atOnce)
  let gapMs = firstGapMs
  let lastStart = Number.NEGATIVE_INFINITY
  let pausedUntil = 0
  const waitMs = (): number => Math.max(lastStart + gapMs, pausedUntil) - performance.now()

  return {
    async inTurn(signal, request) {
      await turns.acquire()
      try {
        // No time is booked ahead, so a request that is abandoned delays nobody.
        while (waitMs() > 0) await sleep(waitMs(), undefined, { signal })
        signal.throwIfAborted()
        lastStart = performance.now()
        return await request()
      } finally {
        turns.release()
      }
    },
    setGap(milliseconds) {
      gapMs = milliseconds
    },
    pause(milliseconds) {
      pausedUntil = Math.max(pausedUntil, performance.now() + milliseconds)
    },
  }
}
