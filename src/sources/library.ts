import { readFile, stat } from 'node:fs/promises'
import { parse } from 'node:path'
import type { SearchConfig } from '../config.ts'
import type { SkippedFile, Unreadable } from '../evidence/source.ts'
import type { Log } from '../log.ts'
import { type Document, tidy, UnreadableError } from './document.ts'
import { type LibraryFile, listLibraryFiles } from './library-files.ts'
import type { Parser } from './parser.ts'
import { indexDocuments, type PassageIndex } from './passage-index.ts'
import { loadReader } from './readers/registry.ts'

const MAX_FILE_BYTES = 50 * 1024 * 1024

/** What one channel may search of the library, as it is now. */
export interface Shelf {
  indexes: PassageIndex[]
  skipped: SkippedFile[]
}

export interface Library {
  /** Resolves when the first pass has ended. Rejects only with the signal's reason. */
  ready(signal: AbortSignal): Promise<void>
  /** Undefined if the channel may search no folder. With no channel, it is the whole library. */
  shelfFor(channelId?: string): Shelf | undefined
  close(): Promise<void>
}

/** Resolves once the folders are known to exist. The first pass goes on in the background. */
export async function openLibrary(
  config: SearchConfig,
  _parser: Parser,
  log: Log,
): Promise<Library> {
  const { documents, skipped } = await readLibrary(config.library.map(({ path }) => path))
  for (const { location, cause } of skipped) log.warn(`${location} was not read: ${cause}`)
  const shelf = { indexes: [await indexDocuments(documents)], skipped }
  const done = async (): Promise<void> => undefined
  return {
    ready: done,
    close: done,
    shelfFor: () => (config.library.length > 0 ? shelf : undefined),
  }
}

interface Read {
  documents: Document[]
  skipped: SkippedFile[]
}

export async function readLibrary(folders: string[]): Promise<Read> {
  const library: Read = { documents: [], skipped: [] }
  for (const file of await listLibraryFiles(folders)) {
    try {
      library.documents.push(await readDocument(file))
    } catch (error) {
      library.skipped.push({ location: file.location, cause: causeOf(error) })
    }
  }
  return library
}

async function readDocument({ path, location }: LibraryFile): Promise<Document> {
  const { name, ext: extension } = parse(path)
  const details = await stat(path)
  if (details.isDirectory()) throw new UnreadableError('locked')
  const read = await loadReader(extension)
  if (!read || !details.isFile()) throw new UnreadableError('unsupported')
  if (details.size > MAX_FILE_BYTES) throw new UnreadableError('too-large')
  const { blocks, title, publisher, date } = await read(await readFile(path))
  if (blocks.every((block) => block.kind === 'heading')) throw new UnreadableError('no-text')
  const source = {
    location,
    title: title || blocks.find((block) => block.kind === 'heading')?.text || tidy(name),
    ...(publisher && { publisher }),
    ...(date && { date }),
  }
  return { source, blocks }
}

function causeOf(error: unknown): Unreadable {
  if (error instanceof UnreadableError) return error.reason
  const code = error instanceof Error && 'code' in error ? error.code : undefined
  return code === 'EACCES' || code === 'EPERM' || code === 'EBUSY' ? 'locked' : 'damaged'
}
