import { Worker } from 'node:worker_threads'
import type { Unreadable } from '../report/source.ts'
import { type Content, type File, UnreadableError } from './document.ts'
import { inBatches } from './packing.ts'
import { readContent } from './readers/read.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

// A child process that reads one file at a time.

/** Blocks are handed over as batches of JSON: cloning them at once would stall the parent. */
export interface Reply {
  details: Omit<Content, 'blocks'>
  batches: Uint8Array[]
}

export interface Refusal {
  cause: Unreadable
  scannedPages?: number[]
}

export interface Answers {
  read: Reply
  snapshot: Snapshot
}

export interface Task {
  name: keyof Answers
  file: File
}

/** Buffers escape the heap limit, and a PDF's streams can unpack to any size. */
const MAX_GROWTH_BYTES = 2 * 1024 ** 3
/** In a thread of its own, since a reader never yields. It also ends an orphan. */
const WATCHDOG = `
  const [parent, ceiling] = [process.ppid, process.memoryUsage.rss() + ${MAX_GROWTH_BYTES}]
  setInterval(() => {
    if (process.memoryUsage.rss() > ceiling || process.ppid !== parent) process.kill(process.pid, 'SIGKILL')
  }, 100)`

async function read(file: File): Promise<Reply> {
  const { blocks, ...details } = await readContent(file)
  const batches = inBatches(blocks).map((batch) => new TextEncoder().encode(JSON.stringify(batch)))
  return { details, batches }
}

/** A snapshot's size is bounded, so it is handed over whole. */
async function snapshot(file: File): Promise<Snapshot> {
  const { readSnapshot } = await import('./snapshots/read.ts')
  return readSnapshot(file)
}

/** An error loses its class on the way to the parent. */
function failureOf(error: unknown): Refusal | Error {
  if (error instanceof UnreadableError)
    return { cause: error.reason, scannedPages: error.scannedPages }
  return error instanceof Error ? error : new Error(String(error))
}

new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref()
// These reach a whole process group, and the parent may want to finish its files first.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined)
process.on('disconnect', () => process.exit())
process.on('message', ({ name, file }: Task) => {
  // A Buffer arrives as a view of the whole message, which pdf.js would refuse or take over.
  const own = { ...file, bytes: new Uint8Array(file.bytes) }
  const answer: Promise<unknown> = { read, snapshot }[name](own)
  void answer.catch(failureOf).then((message) => process.send?.(message))
})
