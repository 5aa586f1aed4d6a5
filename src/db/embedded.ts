import { mkdir, mkdtemp, rm, statfs, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import type { PoolConfig } from 'pg'
import { badSetting } from '../config/settings.ts'
import type { Closers } from '../lib/closers.ts'
import { messageOf, SettingError } from '../lib/errors.ts'
import type { Log } from '../lib/log.ts'
import { PreparingClient } from './embedded-client.ts'
import { startPostgres } from './embedded-postgres.ts'
import { type Answerer, askHolder, lockFolder } from './lock.ts'

/** A server needs the stored data. A terminal command, such as `riset ask`, can do without it. */
export type Role = 'server' | 'terminal'

export interface Embedded {
  connection: PoolConfig
  /** Another process has the folder, so this is an empty database that ends with this process. */
  isTemporary: boolean
  /** Whether it has not crashed, and its disk has room. */
  canWork(): Promise<boolean>
}

const LOCK_RETRY_MS = 1000
/** One file of the write-ahead log, which a start may need. */
const MIN_FREE_BYTES = 16 * 1024 * 1024

/**
 * Optimising Postgres takes V8 seconds of CPU and, on Node 24, 600 MB at once, and short statements
 * gain nothing by it. This holds for all WebAssembly in the process, so OCR has one of its own.
 */
const BASELINE_WASM_ONLY = '--no-wasm-dynamic-tiering --no-wasm-tier-up'

/** Who opens the database, and what it says to other processes' questions while it has it. */
export interface Opener {
  role: Role
  answer?: Answerer
}

/** Puts a question to the process that has the database. Undefined if none has. */
export async function askOwner(folder: string, question: string): Promise<string | undefined> {
  const scratch = await mkdtemp(join(tmpdir(), 'riset-'))
  try {
    return await askHolder(await shortcutTo(folder, scratch), question)
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

/** A socket's path holds about 100 bytes, so the lock is reached through a short link. */
async function shortcutTo(folder: string, scratch: string): Promise<string> {
  const shortcut = join(scratch, 'data')
  await symlink(resolve(folder), shortcut)
  return shortcut
}

/** Starts PGlite on a folder, and says how to connect to it. */
export async function startEmbedded(
  folder: string,
  opener: Opener,
  closers: Closers,
  log: Log,
): Promise<Embedded> {
  // Before any wait: Node's compile cache serves a module only under the flags that it was stored with.
  setFlagsFromString(BASELINE_WASM_ONLY)
  // PGlite takes any password, so its socket lies in a folder that only this user can enter.
  const scratch = await mkdtemp(join(tmpdir(), 'riset-'))
  closers.add(() => rm(scratch, { recursive: true, force: true }))
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw badSetting('RISET_DATA_DIR', `cannot be created (${messageOf(error)})`, error)
  })
  const isOwner = await takeFolder(await shortcutTo(folder, scratch), opener, closers, log)

  const data = isOwner ? resolve(folder, 'postgres') : undefined
  const { address, isUp } = await startPostgres(data, scratch, closers, log)
  // PGlite is one session: with more connections, their transactions mix.
  const session = { ...address, user: 'postgres', database: 'postgres', max: 1 }
  return {
    connection: { ...session, ssl: false, idleTimeoutMillis: 0, Client: PreparingClient },
    isTemporary: !isOwner,
    canWork: async () => isUp() && (await hasRoom(folder)),
  }
}

async function hasRoom(folder: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(folder)
  return bavail * bsize >= MIN_FREE_BYTES
}

/** Two openers corrupt the data. False means that a terminal command must make do with a temporary one. */
async function takeFolder(
  folder: string,
  { role, answer = async () => '' }: Opener,
  closers: Closers,
  log: Log,
): Promise<boolean> {
  for (;;) {
    const lock = await lockFolder(folder, async (question) => (question ? answer(question) : role))
    if ('release' in lock) {
      closers.add(lock.release)
      return true
    }
    if (role === 'terminal') return false
    if (['server', 'unknown'].includes(lock.heldBy)) {
      throw new SettingError(
        'RISET_DATA_DIR',
        'is in use by another riset serve',
        'Stop that one, choose another folder, or set DATABASE_URL to run several',
      )
    }
    log.warn('waiting for riset ask to release the embedded database')
    await sleep(LOCK_RETRY_MS)
  }
}
