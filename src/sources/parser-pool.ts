import { setImmediate as nextTurn } from 'node:timers/promises'
import { Sema } from 'async-sema'
import type { Piscina } from 'piscina'
import { codeOf } from '../errors.ts'
import { type Block, type Content, UnreadableError } from './document.ts'
import type { Refusal, Reply } from './parser-worker.ts'
import type { Input } from './readers/read.ts'
import type { Snapshot } from './snapshots/snapshot.ts'
import { untilAborted } from './waiting.ts'

// A worker cannot run TypeScript on every supported Node, so src/ too starts the compiled file.
const WORKER = new URL('../../dist/sources/parser-worker.js', import.meta.url)
const MAX_WORKERS = 2
const IDLE_MS = 10_000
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
  read(file: Input, signal?: AbortSignal): Promise<Content>
  snapshot(file: Input, signal?: AbortSignal): Promise<Snapshot>
  close(): Promise<void>
}

export function createPool(limits: Limits): Pool {
  // Files wait here and not in Piscina's queue, so that waiting uses none of their time.
  const turns = new Sema(MAX_WORKERS)
  let workers: Promise<Piscina> | undefined
  let isClosed = false

  async function run<Name extends keyof Answers>(
    name: Name,
    file: Input,
    signal?: AbortSignal,
  ): Promise<Answers[Name]> {
    await turns.acquire()
    try {
      workers ??= startWorkers(limits)
      const started = await workers
      signal?.throwIfAborted()
      if (isClosed) throw new Error('The parser is closed.')
      const answer = await runWithin(limits, started, { name, file }, signal)
      if ('cause' in answer) throw new UnreadableError(answer.cause)
      return answer
    } finally {
      turns.release()
    }
  }

  return {
    read: async (file, signal) =>
      contentOf(await untilAborted(run('default', file, signal), signal)),
    snapshot: (file, signal) => untilAborted(run('snapshot', file, signal), signal),
    async close() {
      isClosed = true
      await (await workers)?.destroy()
    },
  }
}

async function startWorkers({ heapMb }: Limits): Promise<Piscina> {
  const { Piscina } = await import('piscina')
  const workers = new Piscina({
    filename: WORKER.href,
    minThreads: 0,
    maxThreads: MAX_WORKERS,
    idleTimeout: IDLE_MS,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: heapMb },
    // A worker that waits on Atomics would leave a library's clean-up undone between files.
    atomics: 'disabled',
  })
  // A worker that fails between files costs no file anything, and the next file starts another.
  return workers.on('error', () => undefined)
}

async function runWithin<Name extends keyof Answers>(
  { timeMs }: Limits,
  workers: Piscina,
  { name, file }: { name: Name; file: Input },
  signal?: AbortSignal,
): Promise<Answers[Name] | Refusal> {
  const stop = new AbortController()
  const abort = (): void => stop.abort()
  const ceiling = process.memoryUsage.rss() + MAX_PROCESS_GROWTH_BYTES
  const deadline = setTimeout(abort, timeMs)
  const watch = setInterval(() => process.memoryUsage.rss() > ceiling && abort(), WATCH_MS)
  signal?.addEventListener('abort', abort)
  try {
    // The caller keeps its bytes. Handing over a copy costs half of what cloning them does.
    const bytes = new Uint8Array(file.bytes)
    const task: Input = { bytes, name: file.name, contentType: file.contentType, url: file.url }
    return await workers.run(task, { name, signal: stop.signal, transferList: [bytes.buffer] })
  } catch (error) {
    if (stop.signal.aborted || isOutOfMemory(error)) return { cause: 'too-complex' }
    throw error
  } finally {
    clearTimeout(deadline)
    clearInterval(watch)
    signal?.removeEventListener('abort', abort)
  }
}

function isOutOfMemory(error: unknown): boolean {
  return codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY'
}

async function contentOf(reply: Reply): Promise<Content> {
  const blocks: Block[] = []
  for (const batch of reply.batches) {
    if (blocks.length > 0) await nextTurn()
    blocks.push(...(JSON.parse(new TextDecoder().decode(batch)) as Block[]))
  }
  return { ...reply.details, blocks }
}
