import { type Content, type File, UnreadableError } from './document.ts'
import { type OcrOptions, readWithOcr } from './ocr/read-scans.ts'
import { createPool, type Limits } from './parser-pool.ts'
import { byteLimitOf, formatFor } from './readers/registry.ts'
import type { Snapshot } from './snapshots/snapshot.ts'

/** Raise it when a reader changes what it returns, so that cached files are read again. */
export const READERS_VERSION = 10

const LIMITS: Limits = { timeMs: 60_000, heapMb: 512 }
/** A table is understood whole, which takes more. So large ones have one process, and take turns. */
const TABLE_LIMITS: Limits = { timeMs: 120_000, heapMb: 2048 }
const LARGE_TABLE_BYTES = 1024 * 1024

const SAMPLE_PAGE: File = {
  bytes: Buffer.from('<title>Riset</title><article><p>A page.</p></article>'),
  name: 'page.html',
  url: 'https://example.com/',
}

/** Turns files into text, off the event loop and under limits of time and memory. */
export interface Parser {
  /** Throws `UnreadableError`, or the signal's reason. What it returns has some text. */
  parse(file: File, signal?: AbortSignal): Promise<Content>
  /** As `parse`, and reads scanned pages and images too, which takes seconds for each. */
  parseWithOcr(file: File, options?: OcrOptions): Promise<Content>
  /** A feed, a page or a document, for comparing with its next version. It throws as `parse` does. */
  snapshot(file: File, signal?: AbortSignal): Promise<Snapshot>
  /** Starts its processes and has them load the reader of pages, which takes half a second. */
  warmUp(): void
  close(): Promise<void>
}

export function createParser(limits: Partial<Limits> = {}): Parser {
  const pool = createPool({ ...LIMITS, ...limits }, 2)
  const tablePool = createPool({ ...TABLE_LIMITS, ...limits }, 1)
  // Parsing never waits for OCR. Files take turns by the page, so a screenshot does not wait for a long scan.
  const { readPage, close: closeOcr } = createPool({ ...LIMITS, ...limits }, 1)
  async function parse(file: File, signal?: AbortSignal): Promise<Content> {
    signal?.throwIfAborted()
    // What is in no format is refused here, without waiting for a process.
    const { isTable } = formatFor(file)
    const { maxBytes, cause } = byteLimitOf(file.name, file.contentType)
    if (file.bytes.length > maxBytes) throw new UnreadableError(cause)
    return (isTable && file.bytes.length > LARGE_TABLE_BYTES ? tablePool : pool).read(file, signal)
  }
  return {
    parse,
    parseWithOcr: (file, options) => readWithOcr(file, { parse, readPage }, options),
    snapshot: pool.snapshot,
    warmUp: () => pool.warmUp(SAMPLE_PAGE),
    async close() {
      await Promise.all([pool.close(), tablePool.close(), closeOcr()])
    },
  }
}
