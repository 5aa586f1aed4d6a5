import { getHeapStatistics } from 'node:v8'
import { compileCache } from '../lib/compile-cache.ts'
import type { Unreadable } from '../report/source.ts'
import { type Content, type File, type TextItem, UnreadableError } from './document.ts'
import type { Page } from './ocr/read-page.ts'
import { inBatches } from './packing.ts'
import { superviseSelf } from './processes.ts'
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
  readPage: TextItem[]
}

export interface Task {
  name: keyof Answers
  file: File | Page
  timeMs: number
}

/** A task arrives as its file's size, then the bytes, and then the rest. */
export type Message =
  { size: number } | { start: number; piece: Uint8Array } | (Omit<Task, 'file'> & { file: object })

/** Buffers escape the heap limit, and a PDF's streams can unpack to any size. */
const MAX_GROWTH_BYTES = Math.max(2 * 1024 ** 3, 1.5 * getHeapStatistics().heap_size_limit)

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

async function readPage(page: Page): Promise<TextItem[]> {
  return (await import('./ocr/read-page.ts')).readPage(page)
}

/** An error loses its class on the way to the parent. */
function failureOf(error: unknown): Refusal | Error {
  if (error instanceof UnreadableError)
    return { cause: error.reason, scannedPages: error.scannedPages }
  return error instanceof Error ? error : new Error(String(error))
}

const limitTime = superviseSelf(MAX_GROWTH_BYTES)
let bytes = new Uint8Array()
process.on('message', (message: Message) => {
  if ('size' in message) bytes = new Uint8Array(message.size)
  else if ('piece' in message) bytes.set(message.piece, message.start)
  else {
    limitTime(message.timeMs)
    const file = { ...message.file, bytes } as File & Page
    const answer: Promise<unknown> = { read, snapshot, readPage }[message.name](file)
    void answer.catch(failureOf).then((reply) => {
      limitTime(0)
      // It is killed when idle, so it never reaches an exit.
      process.send?.(reply, () => compileCache.flushCompileCache?.())
    })
  }
})
