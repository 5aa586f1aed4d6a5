import { isDeepStrictEqual } from 'node:util'
import type { OpenSources } from '../../connectors/sources.ts'
import type { Db } from '../../db/schema.ts'
import { listNotes } from '../../db/tables/notes.ts'
import { limitedIdOf, type Thread } from '../../db/tables/threads.ts'
import { UnreadableError } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import { scopeOfNotes } from '../../report/banned-sites.ts'
import {
  type ChangedClaim,
  type FileVersion,
  isWatchable,
  type LastCheck,
  type Revision,
} from '../../report/correction.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import { NO_WEB, narrowedTo } from '../../report/scope.ts'
import { toJson } from '../../report/text/outcome-json.ts'
import { claimsOn, replay } from '../replay/replay.ts'
import { savedReportOf } from '../replay/saved.ts'
import {
  filesOfLibrary,
  type Reading,
  type ReplaySources,
  replaySources,
} from '../replay/sources.ts'
import type { Replayed } from '../replay/types.ts'
import { isOfSame } from './news.ts'
import { claimsIn, type ReportOutcome } from './reports.ts'
import { doubtsOn } from './trust.ts'
import { withUnclearChanges } from './unclear.ts'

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

/** By the claims' places in the report. */
type Results = Map<number, Replayed>
/** By location. */
type Readings = Map<string, Reading>

/** How long pages and official series are left alone. */
export const REPLAY_HOURS = 6
/** A check may come a little sooner after its hour than the last did. */
const REPLAY_AFTER_MS = (REPLAY_HOURS - 0.5) * 3_600_000

export async function look(looking: Looking, signal: AbortSignal): Promise<LastCheck> {
  const { outcome, last, now, isAsked } = looking
  const versions = await versionsOf(looking, signal)
  const isDue = now.getTime() - Date.parse(last.at) >= REPLAY_AFTER_MS || last.doubted.length > 0
  if (!isAsked && !isDue && isDeepStrictEqual(versions, last.versions)) return last

  const report = savedReportOf(toJson(outcome))
  const wanted = claimsOn(report, isWatchable)
  const readings: Readings = new Map()
  const sources = remembering(await sourcesFor(looking), readings)
  const replayAll = async (): Promise<Results> => {
    const all = await replay(report, sources, signal, wanted)
    const results = new Map(all.map((one, n) => [wanted[n] ?? n, one]))
    return withUnclearChanges(report, results, readings)
  }

  const first = await replayAll()
  const doubts = await doubtsOn({ ...looking, versions }, [...first.values()], readings)
  for (const [location] of doubts) readings.set(location, { type: 'unreachable', cause: 'damaged' })
  // Again, since calculations and judgements rest on what is now taken as unread.
  const results = doubts.size > 0 ? await replayAll() : first
  for (const [location, doubt] of doubts) {
    const reason = messages[outcome.language].corrections.doubt[doubt](location)
    for (const index of claimsOn(report, (source) => source.location === location)) {
      const result = results.get(index)
      if (result?.status === 'uncheckable') results.set(index, { ...result, reason })
    }
  }
  const doubted = [...doubts].flatMap(([location, doubt]) => (doubt === 'cut' ? location : []))
  return { ...after(looking, results, readings), versions, doubted }
}

/** For a look that came to nothing, so that it is not taken for one that found no change. */
export function failed(looking: Looking): LastCheck {
  const reason = messages[looking.outcome.language].corrections.checkFailed
  const results = claimsIn(looking.outcome).map(({ text }, index): [number, Replayed] => [
    index,
    { text, reason, status: 'uncheckable', obstacle: 'unreachable' },
  ])
  return after(looking, new Map(results), new Map())
}

async function versionsOf(
  { sources: { library }, outcome }: Looking,
  signal: AbortSignal,
): Promise<LastCheck['versions']> {
  const versions: [string, FileVersion][] = []
  for (const { location } of outcome.report.sources.filter(isFromLibrary)) {
    await library.ready(signal)
    const version = await library.versionOf(location)
    if (version) versions.push([location, version])
  }
  return Object.fromEntries(versions)
}

async function sourcesFor({ db, sources, thread }: Looking): Promise<ReplaySources> {
  const { library, web } = sources
  const channelId = limitedIdOf(thread.channel)
  const unbanned = scopeOfNotes(await listNotes(db, thread.channel))
  const scope = sources.isOffline(channelId) ? narrowedTo(unbanned, NO_WEB) : unbanned
  // Through the cache, which has the validators, and which the thread's next run will read from.
  const readAgain: typeof web.readAgain = (url, within, signal, hasScans) => {
    web.expire(url)
    if (hasScans) return web.readWithOcr(url, within, { signal })
    return web.read(url, within, signal).catch((error: unknown) => {
      if (!(error instanceof UnreadableError && error.reason === 'too-large')) throw error
      return web.readAgain(url, within, signal)
    })
  }
  const files = filesOfLibrary(library, channelId)
  return replaySources({ ...sources, web: { ...web, readAgain } }, files, scope)
}

function remembering({ query, read }: ReplaySources, readings: Readings): ReplaySources {
  return {
    query,
    async read(source, signal) {
      const reading = readings.get(source.location) ?? (await read(source, signal))
      readings.set(source.location, reading)
      return reading
    },
  }
}

function after({ outcome, last, now }: Looking, results: Results, readings: Readings): LastCheck {
  const at = now.toISOString()
  const isUnread = ({ source }: Revision): boolean =>
    source !== undefined && readings.get(source.location)?.type !== 'read'
  const changed = [...results].flatMap(([index, result]): ChangedClaim | [] => {
    const before = last.changed.find((old) => old.index === index)
    const isPartlyUnread = before?.revisions.some(isUnread)
    if (result.status !== 'changed')
      return before && (isPartlyUnread || result.status === 'uncheckable') ? before : []
    const revisions: Revision[] = result.changes
    const isUnclear = revisions.some((one) => one.isUnclear)
    if (!before || !(isPartlyUnread || isUnclear)) return { index, revisions, now: result.now }
    // What could not be read or placed this time stands as it last did, and is not taken for undone.
    const kept = before.revisions.filter(
      (old) =>
        (isUnclear || isUnread(old) || !old.source) && !revisions.some((one) => isOfSame(old, one)),
    )
    return { index, revisions: [...revisions, ...kept] }
  })
  const unchecked = [...results].flatMap(([index, result]) => {
    if (result.status !== 'uncheckable' || result.obstacle === 'unrepeatable') return []
    const since = last.unchecked.find((old) => old.index === index)?.since ?? at
    return { index, reason: result.reason, since }
  })
  const { stands } = messages[outcome.language].replay
  const near = [...results].flatMap(([index, { status, reason }]) =>
    status === 'holds' && reason !== stands ? index : [],
  )
  return { ...last, at, changed, near, unchecked }
}
