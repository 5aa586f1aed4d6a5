import { fsyncSync } from 'node:fs'
import { open, readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { PGlite, type PGliteOptions } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'
import { codeOf } from '../lib/errors.ts'

// As it comes, PGlite syncs nothing: Postgres is started with -F, `fdatasync` is a stub, and `fsync`
// calls a method that the file system lacks. With all three mended, Postgres itself decides what
// to sync and when, folders included.

/** What is used of Emscripten's NODEFS. */
interface HostFiles {
  stream_ops: { fsync?(stream: { nfd: number }): number }
  /** Turns Node's errors into the `errno` that Postgres reads. */
  tryFSOperation(operation: () => void): void
}

class SyncingFS extends NodeFS {
  override async init(...given: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...given)
    const preRun = [...(emscriptenOpts.preRun ?? []), addFsync]
    return { emscriptenOpts: { ...emscriptenOpts, preRun } }
  }
}

function addFsync({ NODEFS }: { NODEFS: object }): void {
  const files = NODEFS as HostFiles
  files.stream_ops.fsync = ({ nfd }) => {
    files.tryFSOperation(() => fsyncSync(nfd))
    return 0
  }
}

/** The default of 128 MB is all resident from the start, and doubles what the system has cached anyway. */
const SMALL_CACHE = 'shared_buffers=16MB'

export function startParams(...settings: string[]): string[] {
  return [...PGlite.defaultStartParams, ...[SMALL_CACHE, ...settings].flatMap((one) => ['-c', one])]
}

/** With these, a commit is on the disk before it is answered. */
export function durablyIn(folder: string): PGliteOptions {
  return {
    fs: new SyncingFS(folder),
    startParams: startParams('fsync=on', 'wal_sync_method=fsync'),
  }
}

/** For a new database, whose files PGlite unpacks behind Postgres's back. */
export async function syncTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true })
  // Together, so that the file system can write them out in one go.
  await Promise.all(
    entries.filter((one) => one.isFile()).map(({ name }) => sync(join(folder, name))),
  )
  for (const { name } of entries.filter((one) => one.isDirectory()))
    await syncTree(join(folder, name))
  await sync(folder)
}

/** A folder's name is stored in its parent, and so is that one's. Any of them may be new. */
export async function syncParents(folder: string): Promise<void> {
  const parent = dirname(folder)
  if (parent === folder) return
  await sync(parent).catch((error: unknown) => {
    // One that Riset may not read, or that cannot be synced at all, is not of its making.
    if (!['EACCES', 'EPERM', 'EINVAL', 'EROFS'].includes(codeOf(error) ?? '')) throw error
  })
  await syncParents(parent)
}

async function sync(path: string): Promise<void> {
  const file = await open(path, 'r')
  await file.sync().finally(() => file.close())
}
