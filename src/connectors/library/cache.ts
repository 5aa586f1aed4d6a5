import { randomUUID } from 'node:crypto'
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { z } from 'zod'
import type { Recognized } from '../../documents/document.ts'
import { pack, unpack } from '../../documents/packing.ts'
import { codeOf, messageOf } from '../../lib/errors.ts'
import type { Log } from '../../lib/log.ts'
import { sha256 } from '../../lib/sha256.ts'
import type { Layout } from './absences.ts'
import { type CacheEntry, decode, encode, type Parsed } from './cache-format.ts'

const DRAFT = '.draft'
const RECOGNIZED = '.ocr'
const LAYOUT = 'layout.json'
const StoredLayout = z.record(
  z.string(),
  z.object({ identity: z.string(), files: z.array(z.string()) }),
)
/** What `nameOf` gives. Anything else in the folder is somebody else's. */
const OWN_NAME = /^[\da-f]{32}$/
/** A younger draft may be another process's work in hand. */
const ABANDONED_AFTER_MS = 3_600_000

/** What was parsed of one folder's files. It never rejects: a failure costs only parsing again. */
export interface Cache {
  get(path: string, stamp: string): Promise<Parsed | undefined>
  set(path: string, entry: CacheEntry): Promise<void>
  /** What OCR has read of a file, kept by the page, so that a restart loses at most one. */
  getRecognized(path: string, stamp: string): Promise<Recognized>
  setRecognized(path: string, stamp: string, recognized: Recognized): Promise<void>
  keepOnly(paths: Iterable<string>): Promise<void>
  /** Stored, so that a subfolder that was not mounted at start is noticed too. */
  getLayout(): Promise<Layout>
  setLayout(layout: Layout): Promise<void>
}

type Complain = (error: unknown) => void

/** Each folder has a cache of its own, so that one library never clears out another's entries. */
export function createCaches(cacheFolder: string, log: Log): (folder: string) => Cache {
  let hasComplained = false
  const complain: Complain = (error) => {
    if (hasComplained || codeOf(error) === 'ENOENT') return
    hasComplained = true
    log.warn(
      `The library's cache in ${cacheFolder} is damaged or cannot be written, ` +
        `so some files are parsed again: ${messageOf(error)}`,
    )
  }
  return (folder) => cacheIn(join(cacheFolder, nameOf(folder)), complain)
}

function cacheIn(directory: string, complain: Complain): Cache {
  return {
    async get(path, stamp) {
      const entry = await readFile(join(directory, nameOf(path)))
        .then(decode)
        .catch(complain)
      const isValid = entry?.stamp === stamp && Date.now() < (entry.expiresAt ?? Infinity)
      return isValid ? entry.parsed : undefined
    },
    set: (path, entry) =>
      encode(entry)
        .then((bytes) => write(directory, nameOf(path), bytes))
        .catch(complain),
    async getRecognized(path, stamp) {
      const byStamp = await readFile(join(directory, nameOf(path) + RECOGNIZED))
        .then(async (bytes) => (await unpack<Record<string, Recognized>>(bytes)).head)
        .catch(complain)
      return byStamp?.[stamp] ?? {}
    },
    setRecognized: (path, stamp, recognized) =>
      pack({ [stamp]: recognized }, [])
        .then((bytes) => write(directory, nameOf(path) + RECOGNIZED, bytes))
        .catch(complain),
    async getLayout() {
      const layout = await readFile(join(directory, LAYOUT), 'utf8')
        .then((text) => StoredLayout.parse(JSON.parse(text)))
        .catch(complain)
      return layout ?? {}
    },
    setLayout: (layout) => write(directory, LAYOUT, JSON.stringify(layout)).catch(complain),
    keepOnly: (paths) =>
      prune(directory, new Set([LAYOUT, ...[...paths].map(nameOf)])).catch(complain),
  }
}

async function write(directory: string, name: string, content: Buffer | string): Promise<void> {
  const draft = join(directory, randomUUID() + DRAFT)
  await mkdir(directory, { recursive: true, mode: 0o700 })
  try {
    await writeFile(draft, content, { mode: 0o600 })
    await rename(draft, join(directory, name))
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}

async function prune(directory: string, kept: Set<string>): Promise<void> {
  for (const name of await readdir(directory)) {
    const path = join(directory, name)
    if (
      kept.has(basename(name, RECOGNIZED)) ||
      (name.endsWith(DRAFT) && !(await isAbandoned(path)))
    )
      continue
    await rm(path, { force: true })
  }
  // Its time of change is how `removeUnusedCaches` knows that a library still has this folder.
  await utimes(directory, new Date(), new Date())
}

/** Removes the caches of folders that no library has listed since a time. Returns how many. */
export async function removeUnusedCaches(cacheFolder: string, before: Date): Promise<number> {
  // Another process may be doing the same.
  const unlessGone = (error: unknown): undefined => {
    if (codeOf(error) !== 'ENOENT') throw error
  }
  const names = (await readdir(cacheFolder).catch(unlessGone)) ?? []
  let count = 0
  for (const name of names.filter((one) => OWN_NAME.test(one))) {
    const details = await stat(join(cacheFolder, name)).catch(unlessGone)
    if (!details || details.mtime >= before) continue
    await rm(join(cacheFolder, name), { recursive: true, force: true })
    count += 1
  }
  return count
}

async function isAbandoned(draft: string): Promise<boolean> {
  const details = await stat(draft).catch(() => undefined)
  return details !== undefined && Date.now() - details.mtimeMs > ABANDONED_AFTER_MS
}

function nameOf(path: string): string {
  return sha256(path).slice(0, 32)
}
