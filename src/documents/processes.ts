import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { Sema } from 'async-sema'
import { compileCache } from '../lib/compile-cache.ts'

// Work that may take any time or memory is done in processes, not threads: one large allocation at
// a thread's heap limit aborts the whole of its process.

const HEAP_FLAG = /--max[-_]old[-_]space[-_]size=\d+/g
/** How Windows reports an abort. */
const ABORT_CODE = 134

interface Options {
  /** What errors call it. */
  name: string
  /** Its path within dist/documents/. Not every supported Node runs TypeScript. */
  program: string
  args?: string[]
  count: number
  heapMb: number
  idleMs: number
}

interface Processes {
  /** Lends one, started if need be. Waiting for a turn uses none of the work's time. */
  use<Result>(work: (child: ChildProcess) => Promise<Result>, signal?: AbortSignal): Promise<Result>
  hasWaiting(): boolean
  close(): Promise<void>
}

/** The limit at which a process was killed. */
export interface Killed {
  killedFor: 'time' | 'memory'
}

export function createProcesses(options: Options): Processes {
  const turns = new Sema(options.count)
  const children = new Set<ChildProcess>()
  const idle = new Map<ChildProcess, NodeJS.Timeout>()
  let isClosed = false

  function start(): ChildProcess {
    const child = startProcess(options)
    const forget = (): void => {
      wake(child)
      children.delete(child)
    }
    children.add(child)
    return child.on('exit', forget).on('error', forget)
  }

  function wake(child: ChildProcess): void {
    clearTimeout(idle.get(child))
    idle.delete(child)
  }

  function end(child: ChildProcess): void {
    wake(child)
    child.kill('SIGKILL')
  }

  function throwIfClosed(): void {
    if (isClosed) throw new Error(`The ${options.name} is closed.`)
  }

  return {
    async use(work, signal) {
      await turns.acquire()
      try {
        signal?.throwIfAborted()
        throwIfClosed()
        const child = [...idle.keys()].at(-1) ?? start()
        wake(child)
        return await work(child).finally(() => {
          throwIfClosed()
          if (children.has(child) && !child.killed)
            idle.set(child, setTimeout(end, options.idleMs, child).unref())
        })
      } finally {
        turns.release()
      }
    },
    hasWaiting: () => turns.nrWaiting() > 0,
    async close() {
      isClosed = true
      await Promise.all(
        [...children].map((child) => {
          child.ref()
          end(child)
          return once(child, 'exit')
        }),
      )
    },
  }
}

/** It does not keep this process alive. A heap size that Node was given overrides `heapMb`. */
function startProcess({ program, args = [], heapMb }: Options): ChildProcess {
  // biome-ignore lint/style/noProcessEnv: These are Node's own, and the child gets no secrets.
  const { NODE_OPTIONS, TZ } = process.env
  const given = [NODE_OPTIONS, ...process.execArgv].join(' ').match(HEAP_FLAG) ?? []
  const child = fork(new URL(`../../dist/documents/${program}`, import.meta.url), args, {
    execArgv: [`--max-old-space-size=${heapMb}`, ...given],
    env: { TZ, NODE_COMPILE_CACHE: compileCache.getCompileCacheDir?.() },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  child.unref()
  child.channel?.unref()
  return child
}

/** A process's next message. It is killed if that takes too long, or is no longer wanted. */
export function answerOf<Answer>(
  child: ChildProcess,
  timeMs: number,
  signal?: AbortSignal,
): Promise<Answer | Killed | Error> {
  return new Promise((resolve) => {
    const kill = (): boolean => child.kill('SIGKILL')
    const deadline = setTimeout(kill, timeMs)
    function settle(answer: Answer | Killed | Error): void {
      clearTimeout(deadline)
      signal?.removeEventListener('abort', kill)
      child.off('message', settle).off('error', settle).off('exit', onExit).unref()
      resolve(answer)
    }
    function onExit(code: number | null): void {
      if (code === null || code === ABORT_CODE)
        settle({ killedFor: child.killed ? 'time' : 'memory' })
      else settle(new Error(`A process for documents ended with code ${code}.`))
    }
    signal?.addEventListener('abort', kill)
    child.on('message', settle).on('error', settle).on('exit', onExit).ref()
    if (child.exitCode !== null || child.signalCode) onExit(child.exitCode)
  })
}

/**
 * Called in a child: it ends when it grows too much, or has lost its parent. Through the function that is
 * returned, it also ends once it has had so much time both on the clock and on a processor. Zero lifts that.
 */
export function superviseSelf(maxGrowthBytes: number): (timeMs: number) => void {
  // In a thread of its own, since the work may never yield.
  const watchdog = `
    const [parent, ceiling] = [process.ppid, process.memoryUsage.rss() + ${maxGrowthBytes}]
    const now = () => [performance.now(), (process.cpuUsage().user + process.cpuUsage().system) / 1000]
    let deadlines = [Infinity, Infinity]
    require('node:worker_threads').parentPort.on('message', (timeMs) => {
      deadlines = now().map((time) => time + (timeMs || Infinity))
    })
    setInterval(() => {
      const isLate = now().every((time, at) => time > deadlines[at])
      if (isLate || process.memoryUsage.rss() > ceiling || process.ppid !== parent) process.kill(process.pid, 'SIGKILL')
    }, 100)`
  const worker = new Worker(watchdog, { eval: true, execArgv: [] })
  worker.unref()
  // These reach a whole process group, and the parent may want to finish its work first.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined)
  process.on('disconnect', () => process.exit())
  return (timeMs) => worker.postMessage(timeMs)
}
