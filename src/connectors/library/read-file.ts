import type { Stats } from 'node:fs'
import { access, constants, lstat, readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { type Content, type File, UnreadableError } from '../../documents/document.ts'
import type { OcrProgress } from '../../documents/ocr/read-scans.ts'
import { type Parser, READERS_VERSION } from '../../documents/parser.ts'
import { byteLimitOf } from '../../documents/readers/registry.ts'
import { codeOf } from '../../lib/errors.ts'
import type { Unreadable } from '../../report/source.ts'
import type { Cache } from './cache.ts'
import type { Parsed } from './cache-format.ts'
import { refusalAt } from './files.ts'

/** A parse can run out of time only because the machine was busy. */
const RETRY_TOO_COMPLEX_AFTER_MS = 86_400_000

/** `isTransient` marks a failure that may end without the file changing. */
export type FileResult = Parsed | { cause: Unreadable; isTransient: true }

export interface Means {
  parser: Parser
  cache: Cache
  /** False for a file that is known to have changed, whatever its size and time say. */
  trustsCache: boolean
  /** With this, scans are read too. */
  onOcr?(progress: OcrProgress): void
  signal: AbortSignal
}

/** Undefined for a file that is gone. Rejects only with the signal's reason. */
export async function readLibraryFile(path: string, means: Means): Promise<FileResult | undefined> {
  try {
    const details = await stat(path)
    if (details.isDirectory()) return { cause: 'locked', isTransient: true }
    const cause = details.isFile() ? await refusalAt(path) : 'unsupported'
    if (cause) return { cause }
    const limit = byteLimitOf(path)
    if (details.size > limit.maxBytes) return { cause: limit.cause }
    return await readThroughCache(path, stampOf(details), means)
  } catch (error) {
    means.signal.throwIfAborted()
    return failureOf(path, error)
  }
}

async function readThroughCache(path: string, stamp: string, means: Means): Promise<Parsed> {
  // The cache must not hand out what Riset may no longer read.
  await access(path, constants.R_OK)
  const cached = means.trustsCache ? await means.cache.get(path, stamp) : undefined
  if (cached && !(cached.awaitsOcr && means.onOcr)) return cached
  const parsed = await parse(path, stamp, means)
  // So can a page of OCR. The pages that it did read are kept apart, and are not read again.
  const isWorthRetrying =
    'cause' in parsed ? parsed.cause === 'too-complex' : means.onOcr && parsed.content.scannedPages
  const expiry = isWorthRetrying ? { expiresAt: Date.now() + RETRY_TOO_COMPLEX_AFTER_MS } : {}
  const isUnchanged = stampOf(await stat(path)) === stamp
  if (isUnchanged) await means.cache.set(path, { stamp, parsed, ...expiry })
  return parsed
}

async function parse(path: string, stamp: string, means: Means): Promise<Parsed> {
  const { parser, signal, onOcr } = means
  const file = { bytes: await readFile(path, { signal }), name: basename(path) }
  try {
    // If OCR fails, the pages that have text of their own stay searchable.
    const withoutScans = (error: unknown): Promise<Content> =>
      parser.parse(file, signal).catch(() => Promise.reject(error))
    if (onOcr) return { content: await parseWithOcr(file, path, stamp, means).catch(withoutScans) }
    const content = await parser.parse(file, signal)
    return { content, ...(content.scannedPages && { awaitsOcr: true }) }
  } catch (error) {
    if (signal.aborted || !(error instanceof UnreadableError)) throw error
    return { cause: error.reason, ...(error.scannedPages && { awaitsOcr: true }) }
  }
}

async function parseWithOcr(
  file: File,
  path: string,
  stamp: string,
  means: Means,
): Promise<Content> {
  const { parser, cache, trustsCache, signal, onOcr } = means
  return parser.parseWithOcr(file, {
    signal,
    recognized: trustsCache ? await cache.getRecognized(path, stamp) : {},
    async onProgress(progress) {
      await cache.setRecognized(path, stamp, progress.recognized)
      onOcr?.(progress)
    },
  })
}

async function failureOf(path: string, error: unknown): Promise<FileResult | undefined> {
  const code = codeOf(error) ?? ''
  // A name that is not valid UTF-8 is listed, yet cannot be opened.
  const mayBeGone = code === 'ENOENT' && !path.includes('\ufffd')
  if (mayBeGone && !(await lstat(path).catch(() => undefined))) return undefined
  // The parser's own failure is not worth repeating until the next start.
  if (!(error instanceof Error && 'syscall' in error)) return { cause: 'damaged' }
  const isLocked = ['EACCES', 'EPERM', 'EBUSY'].includes(code)
  return { cause: isLocked ? 'locked' : 'damaged', isTransient: true }
}

function stampOf({ size, mtimeMs }: Stats): string {
  return [READERS_VERSION, size, mtimeMs].join()
}
