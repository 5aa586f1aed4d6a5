import { isDeepStrictEqual } from 'node:util'
import type { OpenSources } from '../../connectors/sources.ts'
import type { Db } from '../../db/schema.ts'
import { listNotes } from '../../db/tables/notes.ts'
import { limitedIdOf, type Thread } from '../../db/tables/threads.ts'
import { messages } from '../../i18n/messages.ts'
import { scopeOfNotes } from '../../report/banned-sites.ts'
import {
  type Change,
  type ChangedClaim,
  type FileVersion,
  isWatchable,
  type LastCheck,
} from '../../report/correction.ts'
import { isFromLibrary } from '../../report/privacy.ts'
import { NO_WEB, narrowedTo } from '../../report/scope.ts'
import { toJson } from '../../report/text/outcome-json.ts'
import { claimsOn, replay } from '../replay/replay.ts'
import { savedReportOf } from '../replay/saved.ts'
import { filesOfLibrary, type ReplaySources, replaySources } from '../replay/sources.ts'
import { changesOf, type Replayed } from '../replay/verdict.ts'
import { isOfSame } from './news.ts'
import { claimsIn, type ReportOutcome } from './reports.ts'
import { doubtOn } from './trust.ts'

// One check of a report's sources, as its channel may see them now.

export interface CheckContext {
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

/** How long pages and official series are left alone. */
export const REPLAY_HOURS = 6
/** A check may come a little sooner after its hour than the last did. */
const REPLAY_AFTER_MS = (REPLAY_HOURS - 0.5) * 3_600_000

export async function checkSources(context: CheckContext, signal: AbortSignal): Promise<LastCheck> {
  const { outcome, last, now, isAsked } = context
  const versions = await versionsOf(context, signal)
  const isDue = now.getTime() - Date.parse(last.at) >= REPLAY_AFTER_MS || last.doubted.length > 0
  if (!isAsked && !isDue && isDeepStrictEqual(versions, last.versions)) return last

  const report = savedReportOf(toJson(outcome))
  const wanted = claimsOn(report, isWatchable)
  const parts = { library: context.sources.library, report, last, versions }
  const believed = new Set<string>()
  const doubted: string[] = []
  const all = await replay(report, await sourcesFor(context), signal, {
    wanted,
    async doubtOn(location, changes) {
      const doubt = await doubtOn(parts, location, changes)
      if (!doubt) believed.add(location)
      if (doubt === 'cut') doubted.push(location)
      return doubt && messages[outcome.language].corrections.doubt[doubt](location)
    },
  })
  const results = new Map(all.map((one, n) => [wanted[n] ?? n, one]))
  return { ...after(context, results, believed), versions, doubted }
}

/** For a check that came to nothing, so that it is not taken for one that found no change. */
export function failed(context: CheckContext): LastCheck {
  const reason = messages[context.outcome.language].corrections.checkFailed
  const results = claimsIn(context.outcome).map(({ text }, index): [number, Replayed] => [
    index,
    { text, reason, status: 'uncheckable', obstacle: 'unreachable' },
  ])
  return after(context, new Map(results), new Set())
}

async function versionsOf(
  { sources: { library }, outcome }: CheckContext,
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

async function sourcesFor({ db, sources, thread }: CheckContext): Promise<ReplaySources> {
  const channelId = limitedIdOf(thread.channel)
  const unbanned = scopeOfNotes(await listNotes(db, thread.channel))
  const scope = sources.isOffline(channelId) ? narrowedTo(unbanned, NO_WEB) : unbanned
  return replaySources(sources, filesOfLibrary(sources.library, channelId), scope)
}

/** `believed` has the locations of the sources that were read and not doubted. */
function after({ last, now }: CheckContext, results: Results, believed: Set<string>): LastCheck {
  const at = now.toISOString()
  const isUnread = ({ source }: Change): boolean =>
    source !== undefined && !believed.has(source.location)
  const changed = [...results].flatMap(([index, result]): ChangedClaim | [] => {
    const before = last.changed.find((old) => old.index === index)
    const isPartlyUnread = before?.changes.some(isUnread)
    const isUnchecked = result.status === 'uncheckable'
    const changes = changesOf(result)
    if (changes.length === 0) return before && (isPartlyUnread || isUnchecked) ? before : []
    if (!before || !(isPartlyUnread || isUnchecked))
      return { index, changes, now: result.status === 'changed' ? result.now : undefined }
    // What could not be read or placed this time stands as it last did, and is not taken for undone.
    const kept = before.changes.filter(
      (old) =>
        ((isUnchecked && !old.isUnclear) || isUnread(old) || !old.source) &&
        !changes.some((one) => isOfSame(old, one)),
    )
    return { index, changes: [...changes, ...kept] }
  })
  const unchecked = [...results].flatMap(([index, result]) => {
    if (result.status !== 'uncheckable' || result.obstacle === 'unrepeatable' || result.unjudged)
      return []
    const before = last.unchecked.find((old) => old.index === index)
    return { since: at, ...before, index, reason: result.reason }
  })
  const near = [...results].flatMap(([index, result]) =>
    result.near ? { index, changes: result.near } : [],
  )
  return { ...last, at, changed, near, unchecked }
}
