import { readFile, stat } from 'node:fs/promises'
import { parse } from 'node:path'
import type { SkippedFile, Unreadable } from '../evidence/source.ts'
import { type Document, tidy, UnreadableError } from './document.ts'
import { type LibraryFile, listLibraryFiles } from './library-files.ts'
import { loadReader } from './readers/registry.ts'

const MAX_FILE_BYTES = 50 * 1024 * 1024

export interface Library {
  documents: Document[]
  skipped: SkippedFile[]
}

export async function readLibrary(folders: string[]): Promise<Library> {
  const library: Library = { documents: [], skipped: [] }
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
