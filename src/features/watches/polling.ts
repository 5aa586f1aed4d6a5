import { claimDueTargets, hastenPolls, type Mode } from '../../db/tables/watch-targets.ts'
import type { Closers } from '../../lib/closers.ts'
import type { Providers } from '../../providers/registry.ts'
import { after, type Parts, poll } from './poll.ts'

const TICK_MS = 1000
const POLLS_AT_ONCE = 8
/** If a replica dies during a poll, another takes it after this long. */
const CLAIM_MS = 5 * 60 * 1000

/** Polls each watched target when it is due, on one replica, and all at once after a start. */
export async function startPolling(
  parts: Parts & { mode: Mode; providers: Providers },
  closers: Closers,
): Promise<void> {
  const { db, mode, providers, log } = parts
  const stopping = new AbortController()
  const report = (error: unknown): void => {
    if (!stopping.signal.aborted) log.error({ err: error }, 'a poll failed')
  }

  // Each poll frees its own place, so that a slow site holds up no other watch target.
  const polls = new Set<Promise<void>>()
  let claiming: Promise<void> | undefined

  async function claim(): Promise<void> {
    const room = POLLS_AT_ONCE - polls.size
    for (const watchTarget of await claimDueTargets(db, mode, room, after(CLAIM_MS))) {
      const poller = providers.of(watchTarget).poller
      if (!poller) continue
      const polling: Promise<void> = poll(parts, poller, watchTarget, stopping.signal)
        .catch(report)
        .finally(() => {
          polls.delete(polling)
          tick()
        })
      polls.add(polling)
    }
  }

  function tick(): void {
    if (stopping.signal.aborted) return
    claiming ??= claim()
      .catch(report)
      .finally(() => {
        claiming = undefined
      })
  }

  await hastenPolls(db, mode)
  const timer = setInterval(tick, TICK_MS)
  closers.add(async () => {
    clearInterval(timer)
    stopping.abort()
    await claiming
    await Promise.all(polls)
  })
}
