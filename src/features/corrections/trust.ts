import { isDeepStrictEqual } from 'node:util'
import type { Library } from '../../connectors/library/library.ts'
import type { Change, LastCheck } from '../../report/correction.ts'
import { isWebAddress } from '../../report/links.ts'
import { citationsOf, type SavedReport } from '../replay/saved.ts'
import { isOfSame } from './news.ts'

// A replay says what a source holds at this moment. Nobody reads a check's findings before they are
// posted, so this tells a revision from a file that is caught halfway.

type Doubt = 'unsettled' | 'cut'

interface Parts {
  library: Pick<Library, 'versionOf'>
  report: SavedReport
  last: LastCheck
  /** As they were before anything was read. */
  versions: LastCheck['versions']
}

/** Why a source that was read is not to be believed this time. `changes` are those found in it. */
export async function doubtOn(
  { library, report, last, versions }: Parts,
  location: string,
  changes: Change[],
): Promise<Doubt | undefined> {
  const [before, now] = [last.versions[location], versions[location]]
  const isAtRest = now && isDeepStrictEqual(now, await library.versionOf(location))
  if (!isWebAddress(location) && !isAtRest) return 'unsettled'
  const known = last.changed.flatMap((claim) => claim.changes)
  const fresh = changes.filter(
    (one) => !known.some((old) => isOfSame(old, one) && old.to === one.to),
  )
  if (fresh.length === 0) return undefined
  if (last.doubted.includes(location) && isDeepStrictEqual(before, now)) return undefined
  const hasShrunk = before && now && now.size < before.size
  return (hasShrunk && isQueriedText(report, location)) || fresh.some(mayBeCut) ? 'cut' : undefined
}

/** A sum shows no sign of the rows that it lacks. A workbook that is cut short does not open. */
function isQueriedText({ claims, sources }: SavedReport, location: string): boolean {
  const numbers = sources.filter((one) => one.location === location).map(({ n }) => n)
  return claims
    .flatMap(citationsOf)
    .flatMap(({ query }) => query?.tables ?? [])
    .some(({ source, sheet }) => !sheet && numbers.includes(source))
}

/** A file that was cut short loses its last rows, or the last digits of a figure. */
function mayBeCut({ from, to = '' }: Change): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')
  return bare(from) !== bare(to) && bare(from).startsWith(bare(to))
}
