import type { Database } from '../db/database.ts'
import { type Closers, repeat } from '../lib/closers.ts'
import type { Log } from '../lib/log.ts'
import type { Queue } from './queue.ts'

const LOOK_MS = 10_000
/** Well beyond the time in which silent connections are replaced. */
const STALLED_LOOKS = 9

/** Returns why work has stalled, if it has and a restart would help. */
export function watchForStalls(
  queues: Record<string, Pick<Queue, 'state'>>,
  { canWork }: Pick<Database, 'canWork'>,
  closers: Closers,
  log: Log,
): () => string | undefined {
  let looks = 0
  let stall: string | undefined

  async function look(): Promise<void> {
    const [stalled] = Object.entries(queues).flatMap(([name, queue]) => {
      const state = queue.state()
      if (state === 'working') return []
      return state === 'hung' ? `a job hangs in ${name}` : `no job is being taken from ${name}`
    })
    // While the database itself is at fault, a new process would do no better.
    looks = stalled && (await canWork()) ? looks + 1 : 0
    stall = looks >= STALLED_LOOKS ? stalled : undefined
    if (looks === STALLED_LOOKS) log.error(`work has stalled, and Riset needs a restart: ${stall}`)
  }

  repeat(look, LOOK_MS, closers, (error) => log.warn({ err: error }, 'health could not be checked'))
  return () => stall
}
