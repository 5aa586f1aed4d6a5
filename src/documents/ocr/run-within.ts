import type { Piscina } from 'piscina'
import { codeOf } from '../../lib/errors.ts'
import type { File } from '../document.ts'
import type { Refusal } from '../parser-process.ts'

const WATCH_MS = 100
/** Buffers escape a thread's heap limit. */
const MAX_PROCESS_GROWTH_BYTES = 2 * 1024 ** 3

/** Runs a task in a thread, under limits of time and memory. */
export async function runWithin<Answer>(
  timeMs: number,
  workers: Piscina,
  name: string,
  task: Pick<File, 'bytes'>,
  signal?: AbortSignal,
): Promise<Answer | Refusal> {
  const stop = new AbortController()
  const abort = (): void => stop.abort()
  const ceiling = process.memoryUsage.rss() + MAX_PROCESS_GROWTH_BYTES
  const deadline = setTimeout(abort, timeMs)
  const watch = setInterval(() => process.memoryUsage.rss() > ceiling && abort(), WATCH_MS)
  signal?.addEventListener('abort', abort)
  try {
    // The caller keeps its bytes. Handing over a copy costs half of what cloning them does.
    const bytes = new Uint8Array(task.bytes)
    const options = { name, signal: stop.signal, transferList: [bytes.buffer] }
    return await workers.run({ ...task, bytes }, options)
  } catch (error) {
    const isOutOfMemory = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY'
    if (stop.signal.aborted || isOutOfMemory) return { cause: 'too-complex' }
    throw error
  } finally {
    clearTimeout(deadline)
    clearInterval(watch)
    signal?.removeEventListener('abort', abort)
  }
}
