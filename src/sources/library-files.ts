import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, join, resolve, sep } from 'node:path'
import { badSetting } from '../config.ts'

export interface LibraryFile {
  path: string
  location: string
}

/** Dot files, Office's lock files, and what Windows and macOS leave in folders. */
const HIDDEN = /^(?:\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$)/i

/** Every file under the folders, once each, in a fixed order. A file may stand for a folder. */
export async function listLibraryFiles(folders: string[]): Promise<LibraryFile[]> {
  for (const folder of folders) await checkFolder(folder)
  const roots = [...new Set(folders.map((folder) => resolve(folder)))]
  const files: LibraryFile[] = []
  const seen = new Set<string>()

  async function visit(path: string, location: string[]): Promise<void> {
    // Links can lead in a circle, and one folder can lie inside another.
    const target = await realpath(path).catch(() => path)
    if (seen.has(target)) return
    seen.add(target)
    // What cannot be listed is taken for a file: reading it then gives the cause.
    const names = await readdir(path).catch(() => undefined)
    if (!names) files.push({ path, location: location.join('/') || basename(path) })
    for (const name of names?.sort() ?? []) {
      if (!HIDDEN.test(name)) await visit(join(path, name), [...location, name])
    }
  }

  for (const root of roots) await visit(root, labelOf(root, roots))
  return files
}

async function checkFolder(folder: string): Promise<void> {
  const refuse = (problem: string, cause?: unknown) =>
    badSetting('RISET_LIBRARY', `names ${folder}, which ${problem}`, cause)
  const details = await stat(folder).catch((error: NodeJS.ErrnoException) => {
    throw refuse(error.code === 'EACCES' ? 'Riset may not read' : 'does not exist', error)
  })
  if (!details.isDirectory()) return
  await readdir(folder).catch((error: unknown) => {
    throw refuse('Riset may not read', error)
  })
}

/** As much of the end of a folder's path as tells it from the others: nothing, if it is alone. */
function labelOf(root: string, roots: string[]): string[] {
  const names = root.split(sep).filter(Boolean)
  let label: string[] = []
  const isShared = (other: string) =>
    other !== root && (label.length === 0 || other.endsWith(sep + label.join(sep)))
  while (label.length < names.length && roots.some(isShared)) label = names.slice(-label.length - 1)
  return label
}
