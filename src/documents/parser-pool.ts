import type { ChildProcess } from 'node:child_process'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { untilAborted } from '../lib/waiting.ts'
import { type Block, type Content, type File, type TextItem, UnreadableError } from './document.ts'
import type { Page } from './ocr/read-page.ts'
import type { Answers, Message, Refusal, Reply, Task } from './parser-process.ts'
import { answerOf, createProcesses } from './processes.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

const IDLE_MS = 10_000
/** A file's time is the processor's. On the clock it may take so many times as long. */
const ON_A_BUSY_MACHINE = 5
/** A message is copied in one step, so a large file goes in pieces. */
const PIECE_BYTES = 4 * 1024 * 1024
const TOO_COMPLEX: Refusal = { cause: 'too-complex' }

export interface Limits {
  timeMs: number
  heapMb: number
}

export interface Pool {
  read(file: File, signal?: AbortSignal): Promise<Content>
  snapshot(file: File, signal?: AbortSignal): Promise<Snapshot>
  /** By OCR. Rejects with the signal's reason, or if the engine cannot start. */
  readPage(page: Page, signal?: AbortSignal): Promise<TextItem[] | Refusal>
  /** Gives each process a file, unless files are waiting. Whatever fails here fails the next file too. */
  warmUp(file: File): void
  close(): Promise<void>
}

export function createPool({ timeMs, heapMb }: Limits, processes: number): Pool {
  const children = createProcesses({
    name: 'parser',
    program: 'parser-process.js',
    count: processes,
    heapMb,
    idleMs: IDLE_MS,
  })

  function ask<Name extends keyof Answers>(
    name: Name,
    file: Task['file'],
    signal?: AbortSignal,
  ): Promise<Answers[Name] | Refusal> {
    const asking = children.use(async (child) => {
      const answering = answerOf<Answers[Name] | Refusal>(child, timeMs * ON_A_BUSY_MACHINE, signal)
      void send(child, { name, timeMs, file })
      const answer = await answering
      if (answer instanceof Error) throw answer
      return 'killedFor' in answer ? TOO_COMPLEX : answer
    }, signal)
    return untilAborted(asking, signal)
  }

  async function run<Name extends keyof Answers>(
    name: Name,
    { bytes, name: fileName, contentType, url, scans, keepsLines }: File,
    signal?: AbortSignal,
  ): Promise<Answers[Name]> {
    const file = { bytes, name: fileName, contentType, url, scans, keepsLines }
    const answer = await ask(name, file, signal)
    if ('cause' in answer) throw new UnreadableError(answer.cause, answer.scannedPages)
    return answer
  }

  return {
    read: async (file, signal) => contentOf(await run('read', file, signal)),
    snapshot: (file, signal) => run('snapshot', file, signal),
    readPage: (page, signal) => ask('readPage', page, signal),
    warmUp(file) {
      if (children.hasWaiting()) return
      for (let n = 0; n < processes; n++) run('read', file).catch(() => undefined)
    },
    close: children.close,
  }
}

/** It fails only if the process has ended, which is reported with its cause. */
async function send(
  child: ChildProcess,
  { file: { bytes, ...file }, ...task }: Task,
): Promise<void> {
  const post = (message: Message): Promise<unknown> =>
    new Promise((resolve) => child.send(message, resolve))
  await post({ size: bytes.length })
  for (let start = 0; start < bytes.length; start += PIECE_BYTES)
    await post({ start, piece: bytes.subarray(start, start + PIECE_BYTES) })
  await post({ ...task, file })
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
