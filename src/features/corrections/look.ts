import type { OpenSources } from '../../connectors/sources.ts'
import type { Db } from '../../db/schema.ts'
import { listNotes } from '../../db/tables/notes.ts'
import { listPassages } from '../../db/tables/passages.ts'
import { limitedIdOf, type Thread } from '../../db/tables/threads.ts'
import { type Document, textOf, UnreadableError } from '../../documents/document.ts'
import { termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'
import { scopeOfNotes } from '../../report/banned-sites.ts'
import { isWatchable, type LastCheck, type Revision } from '../../report/correction.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import { NO_WEB, narrowedTo } from '../../report/scope.ts'
import type { Passage } from '../../report/source.ts'
import { toJson } from '../../report/text/outcome-json.ts'
import { claimsOn, replay } from '../replay/replay.ts'
import { savedReportOf } from '../replay/saved.ts'
import { filesOfLibrary, type ReadFile, type Reading, replaySources } from '../replay/sources.ts'
import type { Replayed } from '../replay/types.ts'
import { isOfSame } from './news.ts'
import { claimsIn, type ReportOutcome } from './reports.ts'

// One look at a report's sources, as its channel may see them now.

export interface Looking {
  db: Db
  sources: OpenSources
  thread: Thread
  outcome: ReportOutcome
  last: LastCheck
  now: Date
  /** Whether the claims are replayed even if nothing says that it is time. */
  isAsked: boolean
}

/** How long pages and official series are left alone. */
export const REPLAY_HOURS = 6
/** A check may come a little sooner after its hour than the last did. */
const REPLAY_AFTER_MS = (REPLAY_HOURS - 0.5) * 3_600_000
/** Of the words that the thread read in a source, the share that a revision of it still has. */
const ALIKE = 0.5

export async function look(looking: Looking, signal: AbortSignal): Promise<LastCheck> {
  const { db, thread, outcome, last, now, isAsked } = looking
  const versions = await versionsOf(looking, signal)
  const isQuiet =
    now.getTime() - Date.parse(last.at) < REPLAY_AFTER_MS &&
    last.doubted.length === 0 &&
    unique(Object.keys({ ...versions, ...last.versions })).every(
      (location) => versions[location] === last.versions[location],
    )
  if (isQuiet && !isAsked) return last

  const report = savedReportOf(toJson(outcome))
  const wanted = claimsOn(report, isWatchable)
  const { query, read } = await sourcesFor(looking, versions)
  const readings = new Map<string, Reading>()
  const readOnce: typeof read = async (source, reading) => {
    const known = readings.get(source.location) ?? (await read(source, reading))
    readings.set(source.location, known)
    return known
  }
  const replayAll = async (): Promise<Map<number, Replayed>> => {
    const all = await replay(report, { query, read: readOnce }, signal, wanted)
    return new Map(all.map((one, n) => [wanted[n] ?? n, one]))
  }

  const replayed = await replayAll()
  const fresh = freshIn(replayed, last)
  const passages = fresh.length > 0 ? await listPassages(db, thread.id) : []
  const replaced = locationsOf(fresh).filter((location) => {
    const reading = readings.get(location)
    return reading?.type === 'read' && !isRevisionOf(reading.document, passages, location)
  })
  const doubted = locationsOf(fresh.filter(isLoss)).filter(
    (location) => !last.doubted.includes(location) && !replaced.includes(location),
  )
  const distrusted = [...replaced, ...doubted]
  for (const location of distrusted)
    readings.set(location, { type: 'unreachable', cause: 'damaged' })
  const trusted = distrusted.length > 0 ? await replayAll() : replayed
  const isUnread = ({ source }: Revision): boolean =>
    source !== undefined && readings.get(source.location)?.type !== 'read'
  return { ...after(last, trusted, isUnread, now), versions, doubted }
}

/** For a look that came to nothing, so that it is not taken for one that found no change. */
export function failed({ outcome, last, now }: Looking, reason: string): LastCheck {
  const replayed = claimsIn(outcome).map(({ text }, index): [number, Replayed] => [
    index,
    { text, reason, status: 'uncheckable', obstacle: 'unreachable' },
  ])
  return after(last, new Map(replayed), () => true, now)
}

async function versionsOf(
  { sources: { library }, outcome }: Looking,
  signal: AbortSignal,
): Promise<LastCheck['versions']> {
  const versions: [string, string][] = []
  for (const { location } of outcome.report.sources.filter(isFromLibrary)) {
    await library.ready(signal)
    const version = await library.versionOf(location)
    if (version) versions.push([location, version])
  }
  return Object.fromEntries(versions)
}

async function sourcesFor(
  { db, sources, thread }: Looking,
  versions: LastCheck['versions'],
): Promise<ReturnType<typeof replaySources>> {
  const { library, web } = sources
  const channelId = limitedIdOf(thread.channel)
  const unbanned = scopeOfNotes(await listNotes(db, thread.channel))
  const scope = sources.isOffline(channelId) ? narrowedTo(unbanned, NO_WEB) : unbanned
  const readFile: ReadFile = async (location, signal) => {
    const document = await filesOfLibrary(library, channelId)(location, signal)
    const isAtRest =
      versions[location] && versions[location] === (await library.versionOf(location))
    if (!isAtRest) throw new UnreadableError('damaged')
    return document
  }
  // Through the cache, which has the validators, and which the thread's next run will read from.
  const readAgain: typeof web.readAgain = (url, within, signal, hasScans) => {
    web.expire(url)
    return hasScans
      ? web.readWithOcr(url, within, { signal })
      : web.read(url, within, signal).catch((error: unknown) => {
          if (!(error instanceof UnreadableError && error.reason === 'too-large')) throw error
          return web.readAgain(url, within, signal)
        })
  }
  return replaySources({ ...sources, web: { ...web, readAgain } }, readFile, scope)
}

/** The revisions that no earlier check has found. */
function freshIn(replayed: Map<number, Replayed>, last: LastCheck): Revision[] {
  const known = last.changed.flatMap(({ revisions }) => revisions)
  return [...replayed.values()]
    .flatMap((one) => (one.status === 'changed' ? one.changes : []))
    .filter((one) => !known.some((old) => isOfSame(old, one) && old.to === one.to))
}

function locationsOf(revisions: Revision[]): string[] {
  return unique(revisions.flatMap(({ source }) => source?.location ?? []))
}

/** A file that was cut short loses its last rows, or the last digits of a figure. */
function isLoss({ from, to }: Revision): boolean {
  const [was, is] = [from, to].map((text = '') => text.replace(/[^\p{L}\p{N}]/gu, ''))
  return was !== is && was?.startsWith(is ?? '') === true
}

/** A login wall or an error page often comes with a status of 200. Figures do not count: all may be revised. */
function isRevisionOf({ blocks }: Document, passages: Passage[], location: string): boolean {
  const wordsOf = (texts: string[]): Set<string> =>
    new Set(texts.flatMap(termsOf).filter((term) => !/\d/.test(term)))
  const own = passages.filter(({ source, query }) => source.location === location && !query)
  const read = [...wordsOf(own.map(({ text }) => text))]
  const present = wordsOf(blocks.map(textOf))
  return read.filter((word) => present.has(word)).length >= ALIKE * read.length
}

/** What could not be read this time stands as it last did. */
function after(
  last: LastCheck,
  replayed: Map<number, Replayed>,
  isUnread: (revision: Revision) => boolean,
  now: Date,
): LastCheck {
  const at = now.toISOString()
  const changed = [...replayed].flatMap(([index, one]) => {
    const before = last.changed.find((old) => old.index === index)
    if (one.status === 'uncheckable' || before?.revisions.some(isUnread)) return before ?? []
    return one.status === 'changed' ? { index, revisions: one.changes, now: one.now } : []
  })
  const unchecked = [...replayed].flatMap(([index, one]) => {
    if (one.status !== 'uncheckable' || one.obstacle === 'unrepeatable') return []
    const since = last.unchecked.find((old) => old.index === index)?.since ?? at
    return { index, reason: one.reason, since }
  })
  return { ...last, at, changed, unchecked }
}
