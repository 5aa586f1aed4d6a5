import { showLifeDuring } from '../../lib/liveness.ts'
import type { Unreadable } from '../../report/source.ts'
import { type Content, type File, type Recognized, UnreadableError } from '../document.ts'
import type { Pool } from '../parser-pool.ts'
import { formatOf } from '../readers/registry.ts'

/** Of one file. At a few seconds each, they take some minutes. */
export const MAX_OCR_PAGES = 100
/** A file whose pages run out of time this often would hold up all others for hours. */
const MAX_TIMEOUTS = 3

export interface OcrProgress {
  done: number
  total: number
  /** So far. */
  recognized: Recognized
}

export interface OcrOptions {
  signal?: AbortSignal
  /** Called before the first page, and after each. */
  onProgress?(progress: OcrProgress): void | Promise<void>
  /** What an earlier attempt had read of the same file. */
  recognized?: Recognized
  /** The only page that is wanted. */
  page?: number
}

interface Readers extends Pick<Pool, 'readPage'> {
  parse(file: File, signal?: AbortSignal): Promise<Content>
}

/** Parses a file, and if it has scanned pages, reads them and parses it again with their text. */
export async function readWithOcr(
  file: File,
  { parse, readPage }: Readers,
  options: OcrOptions = {},
): Promise<Content> {
  const { signal, onProgress, page: only } = options
  const typed = await parse(file, signal).catch((error: unknown) => {
    if (error instanceof UnreadableError && error.scannedPages) return error
    throw error
  })
  const { scannedPages = [] } = typed
  if (scannedPages.length === 0 && !(typed instanceof UnreadableError)) return typed
  const wanted = scannedPages.filter((page) => page === (only ?? page)).slice(0, MAX_OCR_PAGES)
  // Asking for a page that a scan lacks must not make the whole file seem empty.
  const pages = wanted.length === 0 && typed instanceof Error ? scannedPages.slice(0, 1) : wanted
  const recognized = { ...options.recognized }
  const failures: Unreadable[] = []
  const isPdf = formatOf(file.name, file.contentType) === formatOf('', 'application/pdf')
  await onProgress?.({ done: 0, total: pages.length, recognized })
  for (const [index, page] of pages.entries()) {
    if (failures.filter((cause) => cause === 'too-complex').length >= MAX_TIMEOUTS) break
    if (recognized[page]) continue
    const read = await showLifeDuring(readPage({ bytes: file.bytes, isPdf, page }, signal))
    if ('cause' in read) failures.push(read.cause)
    else recognized[page] = read
    await onProgress?.({ done: index + 1, total: pages.length, recognized })
  }
  return parse({ ...file, scans: { pages: scannedPages, recognized } }, signal).catch(
    (error: unknown) => {
      const isEmpty = error instanceof UnreadableError && error.reason === 'no-text'
      throw isEmpty ? new UnreadableError(failures[0] ?? 'no-text') : error
    },
  )
}
