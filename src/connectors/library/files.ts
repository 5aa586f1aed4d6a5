import { createReadStream, type Stats } from 'node:fs'
import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { HEAD_BYTES } from '../../documents/readers/binary.ts'
import { formatOf, refusalOf } from '../../documents/readers/registry.ts'
import type { Unreadable } from '../../report/source.ts'
import { type Folder, identityOf, isWithin, limitOn } from './folders.ts'

export interface LibraryFile {
  path: string
  location: string
  /** Undefined when it cannot be examined, as with a broken link. */
  details: Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'> | undefined
  listedAt: number
}

export interface Listing {
  files: LibraryFile[]
  /** By path, each before those in it. The identity changes when one is mounted or unmounted. */
  directories: Map<string, { identity: string; location: string }>
}

export interface Walk {
  folders: Folder[]
  /** The real paths that are taken or ruled out. Links can lead in a circle. */
  seen: Set<string>
  /** Called before a directory is listed, so that no change falls between the two. */
  onDirectory(path: string, details: Stats): void
  signal: AbortSignal
}

interface Place {
  path: string
  realPath: string
  names: string[]
}

/** Dot files, Office's lock files, and what Windows and macOS leave in folders. */
const HIDDEN = /^(?:\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$)/i
/** What tools put in a checkout of code. A folder named "vendor" or "build" may be anyone's. */
const GENERATED = [
  /^(?:node_modules|bower_components|site-packages|__pycache__|venv)$/,
  /(?:\.lockb?|\.lockfile|[-.]lock\.(?:json|ya?ml)|^npm-shrinkwrap\.json|^go\.sum)$/,
  /\.(?:min\.(?:js|css)|(?:[cm]?[jt]s|css)\.map)$/,
]

export function isHidden(name: string): boolean {
  return HIDDEN.test(name) || GENERATED.some((pattern) => pattern.test(name))
}

/** Why a file is not to be read, told by its name or else by its first bytes. */
export async function refusalAt(path: string): Promise<Unreadable | undefined> {
  const name = basename(path)
  const refusal = refusalOf(name)
  if (refusal || formatOf(name)) return refusal
  return refusalOf(name, await buffer(createReadStream(path, { end: HEAD_BYTES - 1 })))
}

/** The files that belong to one folder, once each, in a fixed order. */
export async function listFiles(folder: Folder, walk: Walk): Promise<Listing> {
  const files: LibraryFile[] = []
  const directories: Listing['directories'] = new Map()
  // Links wait until the end, so that a file is cited by its own name where it can be.
  const places: Place[] = [{ path: folder.path, realPath: folder.realPath, names: folder.label }]

  async function visit({ path, realPath, names }: Place): Promise<void> {
    walk.signal.throwIfAborted()
    if (walk.seen.has(realPath) || belongsElsewhere(realPath, folder, walk.folders)) return
    walk.seen.add(realPath)
    const details = await stat(path).catch(() => undefined)
    if (details && isRenamedLimit(details, folder, walk.folders)) return
    if (details?.isDirectory()) {
      walk.onDirectory(path, details)
      const identity = identityOf(details) ?? [details.dev, details.ino].join()
      directories.set(path, { identity, location: locationOf(path, names) })
    }
    // What cannot be listed is taken for a file: reading it then gives the cause.
    const entries =
      details?.isDirectory() && (await readdir(path, { withFileTypes: true }).catch(() => null))
    if (!entries) return void files.push(fileOf(path, names, details))
    for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      if (isHidden(entry.name)) continue
      const inner = { path: join(path, entry.name), names: [...names, entry.name] }
      const own = join(realPath, entry.name)
      if (!entry.isSymbolicLink()) await visit({ ...inner, realPath: own })
      else places.push({ ...inner, realPath: await realpath(inner.path).catch(() => own) })
    }
  }

  for (const place of places) await visit(place)
  return { files, directories }
}

function fileOf(path: string, names: string[], stats: Stats | undefined): LibraryFile {
  const details = stats && {
    ino: stats.ino,
    size: stats.size,
    mtimeMs: stats.mtimeMs,
    ctimeMs: stats.ctimeMs,
  }
  return { path, location: locationOf(path, names), details, listedAt: Date.now() }
}

function locationOf(path: string, names: string[]): string {
  return names.join('/') || basename(path)
}

/** A link neither opens what lies in a limited folder, nor limits what lies in an open one. */
function belongsElsewhere(realPath: string, folder: Folder, folders: Folder[]): boolean {
  const limit = limitOn(realPath, folders)
  if (limit) return limit !== folder
  return Boolean(folder.channels) && folders.some((open) => isWithin(realPath, open.realPath))
}

/** Renaming a limited folder within an open one does not open it. */
function isRenamedLimit(details: Stats, folder: Folder, folders: Folder[]): boolean {
  const identity = identityOf(details)
  const isSame = (other: Folder): boolean => other !== folder && other.identity === identity
  return identity !== undefined && folders.some((other) => other.channels && isSame(other))
}
