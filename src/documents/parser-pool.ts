import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Sema } from 'async-sema'
import { untilAborted } from '../lib/waiting.ts'
import { type Block, type Content, type File, UnreadableError } from './document.ts'
import type { Answers, Message, Refusal, Reply, Task } from './parser-process.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

// Files are read in processes, not threads: one large allocation at a thread's heap limit aborts
// the whole of its process.

const IDLE_MS = 10_000
/** A message is copied in one step, so a large file goes in pieces. */
const PIECE_BYTES = 4 * 1024 * 1024
/** Within dist/, even when this runs from src/, since not every supported Node runs TypeScript. */
const PROGRAM = new URL('../../dist/documents/parser-process.js', import.meta.url)
const HEAP_FLAG = /--max[-_]old[-_]space[-_]size=\d+/g
/** How Windows reports an abort. */
const ABORT_CODE = 134

export interface Limits {
  timeMs: number
  heapMb: number
}

interface Pool {
  read(file: File, signal?: AbortSignal): Promise<Content>
  snapshot(file: File, signal?: AbortSignal): Promise<Snapshot>
  /** Gives each process a file, unless files are waiting. Whatever fails here fails the next file too. */
  warmUp(file: File): void
  close(): Promise<void>
}

export function createPool({ timeMs, heapMb }: Limits, processes: number): Pool {
  // Waiting for a turn uses none of a file's time.
  const turns = new Sema(processes)
  const children = new Set<ChildProcess>()
  const idle = new Map<ChildProcess, NodeJS.Timeout>()
  let isClosed = false

  function take(): ChildProcess {
    const child = [...idle.keys()].at(-1) ?? start()
    wake(child)
    return child
  }

  function start(): ChildProcess {
    const child = startProcess(heapMb)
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

  async function run<Name extends keyof Answers>(
    name: Name,
    { bytes, name: fileName, contentType, url, scans }: File,
    signal?: AbortSignal,
  ): Promise<Answers[Name]> {
    await turns.acquire()
    try {
      signal?.throwIfAborted()
      if (isClosed) throw new Error('The parser is closed.')
      const child = take()
      const task = { name, file: { bytes, name: fileName, contentType, url, scans } }
      const answer = await ask<Answers[Name]>(child, task, timeMs, signal)
      if (isClosed) throw new Error('The parser is closed.')
      if (children.has(child) && !child.killed)
        idle.set(child, setTimeout(end, IDLE_MS, child).unref())
      if (answer instanceof Error) throw answer
      if ('cause' in answer) throw new UnreadableError(answer.cause, answer.scannedPages)
      return answer
    } finally {
      turns.release()
    }
  }

  return {
    read: async (file, signal) => contentOf(await untilAborted(run('read', file, signal), signal)),
    snapshot: (file, signal) => untilAborted(run('snapshot', file, signal), signal),
    warmUp(file) {
      if (turns.nrWaiting() > 0) return
      for (let n = 0; n < processes; n++) run('read', file).catch(() => undefined)
    },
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
function startProcess(heapMb: number): ChildProcess {
  // biome-ignore lint/style/noProcessEnv: These are Node's own, and the child gets no secrets.
  const { NODE_OPTIONS, TZ } = process.env
  const given = [NODE_OPTIONS, ...process.execArgv].join(' ').match(HEAP_FLAG) ?? []
  const child = fork(PROGRAM, {
    execArgv: [`--max-old-space-size=${heapMb}`, ...given],
    env: { TZ },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  child.unref()
  child.channel?.unref()
  return child
}

/** A process that is killed, for its time or its memory, has met a file that is too complex. */
function ask<Answer>(
  child: ChildProcess,
  task: Task,
  timeMs: number,
  signal?: AbortSignal,
): Promise<Answer | Refusal | Error> {
  return new Promise((resolve) => {
    const kill = (): boolean => child.kill('SIGKILL')
    const deadline = setTimeout(kill, timeMs)
    function settle(answer: Answer | Refusal | Error): void {
      clearTimeout(deadline)
      signal?.removeEventListener('abort', kill)
      child.off('message', settle).off('error', settle).off('exit', onExit).unref()
      resolve(answer)
    }
    function onExit(code: number | null): void {
      const isKilled = code === null || code === ABORT_CODE
      settle(isKilled ? { cause: 'too-complex' } : new Error(`The parser ended with code ${code}.`))
    }
    signal?.addEventListener('abort', kill)
    child.on('message', settle).on('error', settle).on('exit', onExit).ref()
    void send(child, task)
  })
}

/** It fails only if the process has ended, which is reported with its cause. */
async function send(child: ChildProcess, { name, file: { bytes, ...file } }: Task): Promise<void> {
  const post = (message: Message): Promise<unknown> =>
    new Promise((resolve) => child.send(message, resolve))
  await post({ size: bytes.length })
  for (let start = 0; start < bytes.length; start += PIECE_BYTES)
    await post({ start, piece: bytes.subarray(start, start + PIECE_BYTES) })
  await post({ name, file })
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
