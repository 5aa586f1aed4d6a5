import { Sema } from 'async-sema'
import type { Piscina } from 'piscina'
import type * as Makers from './file-worker.ts'

// A worker cannot run TypeScript on every supported Node, so src/ too starts the compiled file.
const WORKER = new URL('../../dist/export/file-worker.js', import.meta.url)
const TIME_LIMIT_MS = 90_000
const IDLE_MS = 10_000
const HEAP_MB = 1024

// Files wait here and not in Piscina's queue, so that waiting uses none of their time.
const turns = new Sema(1)
let pool: Promise<Piscina> | undefined

export async function inWorker<Name extends keyof typeof Makers>(
  name: Name,
  task: Parameters<(typeof Makers)[Name]>[0],
  timeLimitMs: number = TIME_LIMIT_MS,
): Promise<Uint8Array> {
  await turns.acquire()
  const signal = AbortSignal.timeout(timeLimitMs)
  try {
    pool ??= startPool()
    return await (await pool).run(task, { name, signal })
  } catch (cause) {
    if (!signal.aborted) throw cause
    throw new Error(`The ${name} file was not made within ${timeLimitMs / 1000} s.`, { cause })
  } finally {
    turns.release()
  }
}

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina')
  const workers = new Piscina({
    filename: WORKER.href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    atomics: 'disabled',
  })
  // A worker that fails between files costs no file anything, and the next file starts another.
  return workers.on('error', () => undefined)
}
