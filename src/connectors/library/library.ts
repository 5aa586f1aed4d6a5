import { Sema } from 'async-sema'
import type { SearchConfig } from '../../config/config.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import type { Parser } from '../../documents/parser.ts'
import type { PassageIndex } from '../../documents/passage-index.ts'
import type { Log } from '../../lib/log.ts'
import { untilAborted } from '../../lib/waiting.ts'
import type { FileVersion } from '../../report/correction.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Place, SkippedFile } from '../../report/source.ts'
import { createCaches } from './cache.ts'
import { limitsOnLocation } from './citations.ts'
import {
  createFolderIndex,
  type FolderIndex,
  readAgain,
  skippedIn,
  versionOf,
} from './folder-index.ts'
import { type Folder, isOpenTo, openFolders } from './folders.ts'
import { makePass, type PassResult } from './pass.ts'
import { createScans } from './scans.ts'
import { schedulePasses } from './schedule.ts'
import { TIMING, type Timing } from './timing.ts'
import { createWatchers } from './watchers.ts'

/** What one channel may search of the library, as it is now. */
export interface LibraryView {
  indexes: PassageIndex[]
  /** Folders that are absent come first, since a report names only a few. */
  skipped: SkippedFile[]
  /** Those folders. They may hold anything, and so are named whatever is asked. */
  absent: SkippedFile[]
  /** It has an outage while a folder is absent, so that finding nothing is not taken for an answer. */
  place: Place
}

export interface Library {
  /** Resolves when the first pass has ended. Rejects only with the signal's reason. */
  ready(signal: AbortSignal): Promise<void>
  /** As `ready`, and waits until OCR has read the scans too. */
  scansRead(signal: AbortSignal): Promise<void>
  /** Undefined if the channel may search no folder. With no channel, it is the whole library. */
  viewFor(channelId?: string): LibraryView | undefined
  /** A file that the channel could have found by a search, and no other. Throws `UnreadableError`. */
  read(location: string, channelId: string | undefined, signal: AbortSignal): Promise<Document>
  /** What changes when a file does. Undefined if it is gone, cannot be read or is still being written. */
  versionOf(location: string): Promise<FileVersion | undefined>
  /** Whether a channel may see a stored citation's file. True if it is in no limited folder. */
  allows(location: string, channelId: string | undefined): boolean
  /** Whether a stored citation's file lies in a folder that is absent now. */
  isAbsent(location: string): boolean
  close(): Promise<void>
}

/** Resolves once the folders are known to exist. The first pass goes on in the background. */
export async function openLibrary(
  config: SearchConfig,
  parser: Parser,
  log: Log,
  timing: Timing = TIMING,
): Promise<Library> {
  const { cacheFolder } = config
  const cacheOf = createCaches(cacheFolder, log)
  const folders = await openFolders(config.library)
  const folderIndexes = folders.map((folder) => createFolderIndex(folder, cacheOf(folder.path)))
  const closing = new AbortController()
  const { signal } = closing
  const watchers = createWatchers(() => passes.onChange(), log)
  const intake = { parser, log, signal }
  const lock = new Sema(1)
  const scans = createScans(folderIndexes, { ...intake, lock, progressMs: timing.progressMs })
  async function pass(): Promise<PassResult> {
    await lock.acquire()
    try {
      return await makePass(folderIndexes, { ...intake, cacheFolder, watchers, timing })
    } catch (err) {
      if (!signal.aborted) log.warn({ err }, 'The library could not be brought up to date')
      return { listingMs: 0, hasUnsettled: false }
    } finally {
      lock.release()
      scans.start()
    }
  }
  const passes = schedulePasses(pass, timing, signal)

  return {
    ready: (waiting) => untilAborted(passes.first, waiting),
    scansRead: (waiting) => untilAborted(passes.first.then(scans.ended), waiting),
    viewFor: (channelId) =>
      viewOf(folderIndexes.filter(({ folder }) => isOpenTo(folder, channelId))),
    async read(location, channelId, reading) {
      const holder = folderIndexes.find(
        ({ folder, entries }) => isOpenTo(folder, channelId) && entries.has(location),
      )
      if (!holder) throw new UnreadableError('not-found')
      return readAgain(holder, location, { ...intake, signal: reading })
    },
    versionOf: (location) =>
      versionOf(folderIndexes.map(({ entries }) => entries.get(location)).find(Boolean)),
    allows: (location, channelId) =>
      foldersOf(location, folderIndexes).every((folder) => isOpenTo(folder, channelId)),
    isAbsent: (location) =>
      folderIndexes.some((folderIndex) => isAbsentFrom(folderIndex, location)),
    async close() {
      closing.abort()
      await passes.ended()
      await scans.ended()
      watchers.close()
    },
  }
}

function viewOf(folderIndexes: FolderIndex[]): LibraryView | undefined {
  if (folderIndexes.length === 0) return undefined
  const absent = folderIndexes.flatMap(({ absences }) =>
    absences.map(({ location, cause }) => ({ location, cause })),
  )
  const outage = absent[0]?.cause === 'empty-folder' ? 'empty-folder' : 'unreadable-folder'
  return {
    indexes: folderIndexes.map(({ index }) => index),
    absent,
    skipped: [...absent, ...folderIndexes.flatMap(skippedIn)],
    place: { name: 'library', ...(absent.length > 0 && { outage }) },
  }
}

/** The locations of a library's only folder do not start with its name. */
function isAbsentFrom({ folder, absences }: FolderIndex, location: string): boolean {
  return absences.some(
    (absence) =>
      (absence.path === folder.path && folder.label.length === 0) ||
      `${location}/`.startsWith(`${absence.location}/`),
  )
}

function foldersOf(location: string, folderIndexes: FolderIndex[]): Folder[] {
  if (isWebAddress(location)) return []
  const folderOf = ({ folder }: FolderIndex): Folder => folder
  const holders = folderIndexes.filter(({ entries }) => entries.has(location)).map(folderOf)
  return holders.length > 0 ? holders : limitsOnLocation(location, folderIndexes.map(folderOf))
}
