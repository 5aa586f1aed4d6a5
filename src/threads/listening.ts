import type { Db } from '../db/schema.ts'
import type { NewRun } from '../db/tables/runs.ts'
import { listTurnsSince, type Turn } from '../db/tables/turns.ts'
import type { RunError } from '../i18n/messages.ts'
import { isSmallTalk } from '../i18n/small-talk.ts'
import { type Closers, repeat } from '../lib/closers.ts'
import type { Log } from '../lib/log.ts'
import type { RunInbox } from '../research/run.ts'

// A reply reaches agents with their next tool result, and Mastra stores it afterwards. Sent into a
// live run, it would cancel the model call in flight, miss the subagents, and could start a run
// behind the owner's back. It counts as taken only if it was in the brief of the published draft.
// Any other is still waiting when its own job comes.

/** Follows what is said in a run's thread, on any replica, until `close`. */
export type Listen = (run: NewRun) => Promise<RunInbox & { close(): void }>

interface Listener {
  threadId: string
  lastTurn: string
  hear(turn: Turn): void
}

/** This decides how soon a stop takes effect. */
const POLL_MS = 500
const STOPPED: RunError = 'stopped'

/** One query for all of this replica's live runs, and none while it has none. */
export function startListening(db: Db, closers: Closers, log: Log): Listen {
  const listeners = new Set<Listener>()

  async function poll(listening: Listener[]): Promise<void> {
    if (listening.length === 0) return
    for (const turn of await listTurnsSince(db, listening)) {
      const listener = listening.find(({ threadId }) => threadId === turn.threadId)
      if (!listener) continue
      listener.lastTurn = turn.id
      listener.hear(turn)
    }
  }

  const report = (error: unknown): void => log.error({ err: error }, 'replies could not be read')
  repeat(() => poll([...listeners]), POLL_MS, closers, report)

  return async (run) => {
    const { hear, ...runInbox } = runInboxOf(run)
    const listener = { threadId: run.threadId, lastTurn: run.lastTurn, hear }
    await poll([listener])
    listeners.add(listener)
    return { ...runInbox, close: () => listeners.delete(listener) }
  }
}

function runInboxOf(run: NewRun): RunInbox & Pick<Listener, 'hear'> {
  const heard: Turn[] = []
  const controllers = new Map<number | null, AbortController>()
  const stopFor = (slice: number | null): AbortController => {
    const stop = controllers.get(slice) ?? new AbortController()
    controllers.set(slice, stop)
    return stop
  }
  return {
    heard: () => [...heard],
    stop: stopFor(null).signal,
    stopOf: (slice) => stopFor(slice).signal,
    hear(turn) {
      if (isSteer(turn)) heard.push(turn)
      if (stops(turn, run)) stopFor(turn.slice).abort(STOPPED)
    },
  }
}

/** Thanks steers nothing. It waits, like any reply that the run does not take. */
function isSteer({ type, runId, text }: Turn): boolean {
  return type === 'message' && runId === null && !isSmallTalk(text)
}

/** Whether a turn stops the run, or, if it names a slice, that worker. */
export function stops({ type, runId }: Turn, run: NewRun): boolean {
  return (type === 'stop' || type === 'forget') && (runId ?? run.id) === run.id
}
