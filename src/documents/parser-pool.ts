import { setImmediate as nextTurn } from 'node:timers/promises'
import { Sema } from 'async-sema'
import type { Piscina } from 'piscina'
import { codeOf } from '../lib/errors.ts'
import { untilAborted } from '../lib/waiting.ts'
import { startWorkers } from '../lib/workers.ts'
import { type Block, type Content, type File, UnreadableError } from './document.ts'
import type { Refusal, Reply } from './parser-worker.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

const MAX_WORKERS = 2
const WATCH_MS = 100
/** Buffers escape the heap limit, and a PDF's streams can unpack to any size. */
const MAX_PROCESS_GROWTH_BYTES = 2 * 1024 ** 3

export interface Limits {
  timeMs: number
  heapMb: number
}

/** What each of the worker's exports answers. */
interface Answers {
  default: Reply
  snapshot: Snapshot
}

interface Pool {
  read(file: File, signal?: AbortSignal): Promise<Content>
  snapshot(file: File, signal?: AbortSignal): Promise<Snapshot>
  /** Gives each thread a file, unless files are waiting. Whatever fails here fails the next file too. */
  warmUp(file: File): void
  close(): Promise<void>
}

export function createPool(limits: Limits): Pool {
  // Files wait here and not in Piscina's queue, so that waiting uses none of their time.
  const turns = new Sema(MAX_WORKERS)
  let workers: Promise<Piscina> | undefined
  let isClosed = false

  async function run<Name extends keyof Answers>(
    name: Name,
    file: File,
    signal?: AbortSignal,
  ): Promise<Answers[Name]> {
    await turns.acquire()
    try {
      workers ??= startWorkers('documents/parser-worker.js', {
        maxThreads: MAX_WORKERS,
        heapMb: limits.heapMb,
      })
      const started = await workers
      signal?.throwIfAborted()
      if (isClosed) throw new Error('The parser is closed.')
      const { bytes, contentType, url, scans } = file
      const task: File = { bytes, name: file.name, contentType, url, scans }
      const answer = await runWithin<Answers[Name]>(limits.timeMs, started, name, task, signal)
      if ('cause' in answer) throw new UnreadableError(answer.cause, answer.scannedPages)
      return answer
    } finally {
      turns.release()
    }
  }

  return {
    read: async (file, signal) =>
      contentOf(await untilAborted(run('default', file, signal), signal)),
    snapshot: (file, signal) => untilAborted(run('snapshot', file, signal), signal),
    warmUp(file) {
      if (turns.nrWaiting() > 0) return
      for (let n = 0; n < MAX_WORKERS; n++) run('default', file).catch(() => undefined)
    },
    async close() {
      isClosed = true
      await (await workers)?.destroy()
    },
  }
}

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

async function contentOf(reply: Reply): Promise<Content> {
  const blocks: Block[] = []
  for (const batch of reply.batches) {
    if (blocks.length > 0) await nextTurn()
    const more: Block[] = JSON.parse(new TextDecoder().decode(batch))
    blocks.push(...more)
  }
  return { ...reply.details, blocks }
}
