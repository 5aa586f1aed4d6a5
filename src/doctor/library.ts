import type { LibraryFolder } from '../settings.ts'
import { listFiles } from '../sources/library/files.ts'
import { openFolders } from '../sources/library/folders.ts'
import { type Check, ok, type Result, skipped, warning } from './check.ts'

export function libraryChecks(library: LibraryFolder[]): Check[] {
  if (library.length === 0) return [skipped('Library', 'RISET_LIBRARY is not set')]
  return library.map((folder) => ({
    name: 'Library',
    remedy: `See that ${folder.path} is mounted and can be listed`,
    run: (signal) => judgeFolder(folder, signal),
  }))
}

/** Files are listed and not parsed, which for a large library takes minutes. */
async function judgeFolder(named: LibraryFolder, signal: AbortSignal): Promise<Result> {
  const folders = await openFolders([named])
  const walk = { folders, seen: new Set<string>(), onDirectory: () => undefined, signal }
  const { length } = (await Promise.all(folders.map((folder) => listFiles(folder, walk)))).flat()
  return length > 0
    ? ok(`${named.path} has ${length} ${length === 1 ? 'file' : 'files'}`)
    : warning(`${named.path} has no files`, 'Put documents there, or correct RISET_LIBRARY')
}
