import { Sema } from 'async-sema'
import type { Piscina } from 'piscina'
import { untilAborted } from '../../lib/waiting.ts'
import { startWorkers } from '../../lib/workers.ts'
import type { TextItem } from '../document.ts'
import type { Limits } from '../parser-pool.ts'
import type { Refusal } from '../parser-process.ts'
import { runWithin } from './run-within.ts'
import type { Task } from './worker.ts'

export interface Ocr {
  /** Rejects with the signal's reason, or if the engine cannot start. */
  readPage(task: Task, signal?: AbortSignal): Promise<TextItem[] | Refusal>
  close(): Promise<void>
}

/**
 * One thread of its own, so that parsing never waits for it. Files take turns by the page, so a
 * screenshot does not wait for the whole of a long scan.
 */
export function createOcr({ timeMs, heapMb }: Limits): Ocr {
  const turns = new Sema(1)
  let workers: Promise<Piscina> | undefined
  let isClosed = false

  async function run(task: Task, signal?: AbortSignal): ReturnType<Ocr['readPage']> {
    await turns.acquire()
    try {
      if (isClosed) throw new Error('The parser is closed.')
      workers ??= startWorkers('documents/ocr/worker.js', { maxThreads: 1, heapMb })
      const started = await workers
      signal?.throwIfAborted()
      return await runWithin<TextItem[]>(timeMs, started, 'default', task, signal)
    } finally {
      turns.release()
    }
  }

  return {
    readPage: (task, signal) => untilAborted(run(task, signal), signal),
    async close() {
      isClosed = true
      await (await workers)?.destroy()
    },
  }
}
