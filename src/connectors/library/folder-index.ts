import { stat } from 'node:fs/promises'
import { parse } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Document, documentOf, UnreadableError } from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import {
  addDocument,
  createIndex,
  type IndexedDocument,
  type PassageIndex,
  removeDocument,
} from '../../documents/passage-index.ts'
import type { Log } from '../../lib/log.ts'
import type { FileVersion } from '../../report/correction.ts'
import type { SkippedFile } from '../../report/source.ts'
import type { Absence, Layout } from './absences.ts'
import type { Cache } from './cache.ts'
import type { LibraryFile } from './files.ts'
import type { Folder } from './folders.ts'
import { type FileResult, readLibraryFile } from './read-file.ts'

export interface Entry extends LibraryFile {
  indexed: IndexedDocument | undefined
  skipped: SkippedFile | undefined
  isTransient: boolean
  /** False if the file changed since the start, which its size and time need not show. */
  trustsCache: boolean
}

/** What the library holds of one folder. */
export interface FolderIndex {
  folder: Folder
  cache: Cache
  index: PassageIndex
  /** By location. */
  entries: Map<string, Entry>
  isRead: boolean
  absences: Absence[]
  /** Undefined until it has been read from the cache. */
  layout?: Layout
}

export interface Intake {
  parser: Parser
  log: Log
  signal: AbortSignal
}

export function createFolderIndex(folder: Folder, cache: Cache): FolderIndex {
  return { folder, cache, index: createIndex(), entries: new Map(), isRead: false, absences: [] }
}

export function skippedIn({ entries, absences }: FolderIndex): SkippedFile[] {
  const skipped = [...entries.values()]
    .filter((entry) => !absences.some(({ path }) => path === entry.path))
    .flatMap((entry) => entry.skipped ?? [])
  return skipped.sort((one, other) => (one.location < other.location ? -1 : 1))
}

export function needsReading({ entries }: FolderIndex, file: LibraryFile): boolean {
  const known = entries.get(file.location)
  return !known || known.isTransient || !isDeepStrictEqual(known.details, file.details)
}

/** A pass takes a file in only once it has rested, so one that differs from its entry has not. */
export async function versionOf(entry: Entry | undefined): Promise<FileVersion | undefined> {
  const of = (details: Entry['details']): FileVersion | undefined =>
    details && { size: details.size, mtimeMs: details.mtimeMs, ctimeMs: details.ctimeMs }
  const version = entry?.indexed && of(await stat(entry.path).catch(() => undefined))
  return isDeepStrictEqual(version, of(entry?.details)) ? version : undefined
}

/** Returns how many files it forgot. */
export async function forgetAllBut(
  folderIndex: FolderIndex,
  files: LibraryFile[],
): Promise<number> {
  const kept = new Set(files.map(({ location }) => location))
  const gone = [...folderIndex.entries.keys()].filter((location) => !kept.has(location))
  for (const location of gone) await forget(folderIndex, location)
  return gone.length
}

export async function takeIn(
  folderIndex: FolderIndex,
  file: LibraryFile,
  intake: Intake,
): Promise<void> {
  const { cache, entries } = folderIndex
  const { parser, signal } = intake
  const known = entries.get(file.location)
  const trustsCache = !known || known.isTransient
  const result = await readLibraryFile(file.path, { parser, cache, trustsCache, signal })
  return keep(folderIndex, { ...file, trustsCache }, result, intake)
}

/** The index holds only passages. The whole document comes from the cache, as a rule. */
export async function readAgain(
  { cache, entries }: FolderIndex,
  location: string,
  { parser, signal }: Intake,
): Promise<Document> {
  const entry = entries.get(location)
  const result =
    entry?.indexed &&
    (await readLibraryFile(entry.path, { parser, cache, trustsCache: true, signal }))
  const document = entry && result && documentIn(result, entry)
  if (!document) throw new UnreadableError(result && 'cause' in result ? result.cause : 'not-found')
  return document
}

/** Puts what was read of a file in place of what was known of it. */
export async function keep(
  folderIndex: FolderIndex,
  file: LibraryFile & Pick<Entry, 'trustsCache'>,
  result: FileResult | undefined,
  { log, signal }: Intake,
): Promise<void> {
  if (!result) return forget(folderIndex, file.location)
  const { entries, index } = folderIndex
  const known = entries.get(file.location)
  const replaced = known?.indexed
  const document = documentIn(result, file)
  const indexed = document && (await addDocument(index, document, { replaced, signal }))
  if (replaced && !indexed) await removeDocument(index, replaced)
  const skipped = skippedOf(result, file.location)
  const isNews = skipped?.cause !== 'ocr-pending' && !isDeepStrictEqual(skipped, known?.skipped)
  if (skipped && isNews) log.warn(warningOf(skipped))
  entries.set(file.location, { ...file, indexed, skipped, isTransient: 'isTransient' in result })
}

async function forget({ entries, index }: FolderIndex, location: string): Promise<void> {
  const indexed = entries.get(location)?.indexed
  entries.delete(location)
  if (indexed) await removeDocument(index, indexed)
}

function documentIn(result: FileResult, { path, location }: LibraryFile): Document | undefined {
  return 'content' in result ? documentOf(result.content, location, parse(path).name) : undefined
}

function skippedOf(result: FileResult, location: string): SkippedFile | undefined {
  const pages = 'content' in result ? result.content.scannedPages : undefined
  if ('awaitsOcr' in result) return { location, cause: 'ocr-pending', ...(pages && { pages }) }
  if ('cause' in result) return { location, cause: result.cause }
  if (pages?.length) return { location, cause: 'partly-scanned', pages }
  const [long, another] =
    result.content.omissions?.filter(({ cause }) => cause === 'long-table') ?? []
  return another ? { location, cause: 'long-table' } : long && { ...long, location }
}

function warningOf({ location, cause, pages }: SkippedFile): string {
  if (cause === 'long-table') return `${location} is too long to search whole, but can be queried`
  return pages
    ? `${location} was read without its scanned pages: ${pages.join(', ')}`
    : `${location} was not read: ${cause}`
}
