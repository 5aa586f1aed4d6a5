import type { Sema } from 'async-sema'
import type { OcrProgress } from '../../documents/ocr/read-scans.ts'
import { type Entry, type FolderIndex, type Intake, keep } from './folder-index.ts'
import { readLibraryFile } from './read-file.ts'

// Reads the library's scans by OCR, one file at a time, beside the passes and the searches.

export interface Scans {
  /** Starts on whatever a pass has left for OCR, unless it is at work already. */
  start(): void
  /** Resolves when no file is left, or once the signal is aborted. */
  ended(): Promise<void>
}

interface Context extends Intake {
  /** Held by whoever changes the indexes. */
  lock: Sema
  progressMs: number
}

interface Task {
  folderIndex: FolderIndex
  entry: Entry
}

export function createScans(folderIndexes: FolderIndex[], context: Context): Scans {
  const { log, signal, progressMs } = context
  let running: Promise<void> | undefined

  async function readAll(): Promise<void> {
    let spokeAt = performance.now()
    let hasSpoken = false
    for (let tasks = pendingIn(folderIndexes); tasks[0]; tasks = pendingIn(folderIndexes)) {
      const { location } = tasks[0].entry
      const waiting = tasks.length - 1
      await read(tasks[0], context, ({ done, total }) => {
        if (performance.now() - spokeAt < progressMs) return
        spokeAt = performance.now()
        hasSpoken = true
        // As a warning, since a terminal shows nothing below that, and a command may be waiting.
        log.warn(`Reading ${location} by OCR: ${done} of ${total} pages. Files waiting: ${waiting}`)
      })
    }
    if (hasSpoken) log.warn("The library's scans are read")
  }

  return {
    start() {
      running ??= readAll()
        .catch((err) => {
          if (!signal.aborted) log.warn({ err }, "The library's scans could not be read")
        })
        .finally(() => {
          running = undefined
        })
    },
    ended: async () => running,
  }
}

/** The smallest first, so that a long scan holds up few others. */
function pendingIn(folderIndexes: FolderIndex[]): Task[] {
  const sizeOf = ({ entry }: Task): number => entry.details?.size ?? 0
  return folderIndexes
    .flatMap((folderIndex) =>
      [...folderIndex.entries.values()]
        .filter(({ skipped }) => skipped?.cause === 'ocr-pending')
        .map((entry) => ({ folderIndex, entry })),
    )
    .sort((one, other) => sizeOf(one) - sizeOf(other))
}

async function read(
  { folderIndex, entry }: Task,
  context: Context,
  onProgress: (progress: OcrProgress) => void,
): Promise<void> {
  const { parser, signal, lock } = context
  const { cache, entries } = folderIndex
  const { path, location, trustsCache } = entry
  const isCurrent = (): boolean => entries.get(location) === entry
  const stop = new AbortController()
  const abort = (): void => stop.abort(signal.reason)
  const onOcr = (progress: OcrProgress): void => (isCurrent() ? onProgress(progress) : abort())
  signal.throwIfAborted()
  signal.addEventListener('abort', abort)
  try {
    const means = { parser, cache, trustsCache, onOcr, signal: stop.signal }
    const result = await readLibraryFile(path, means)
    await lock.acquire()
    try {
      if (isCurrent()) await keep(folderIndex, entry, result, context)
    } finally {
      lock.release()
    }
  } catch (error) {
    // A file that was changed or deleted meanwhile is no fault.
    if (isCurrent()) throw error
  } finally {
    signal.removeEventListener('abort', abort)
  }
}
