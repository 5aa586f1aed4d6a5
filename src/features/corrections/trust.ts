import { isDeepStrictEqual } from 'node:util'
import type { Library } from '../../connectors/library/library.ts'
import type { Db } from '../../db/schema.ts'
import { listPassages } from '../../db/tables/passages.ts'
import type { Thread } from '../../db/tables/threads.ts'
import { type Document, textOf } from '../../documents/document.ts'
import { termsOf } from '../../i18n/terms.ts'
import type { LastCheck, Revision } from '../../report/correction.ts'
import { isWebAddress } from '../../report/links.ts'
import type { Passage } from '../../report/source.ts'
import { citationsOf } from '../../report/text/evidence.ts'
import type { Reading } from '../replay/sources.ts'
import type { Replayed } from '../replay/types.ts'
import { isOfSame } from './news.ts'
import { claimsIn, type ReportOutcome } from './reports.ts'

// A replay says what a source holds at this moment. Nobody reads a check's findings before they are
// posted, so this tells a revision from a mishap.

type Doubt = 'unsettled' | 'replaced' | 'cut'

interface Parts {
  db: Db
  sources: { library: Pick<Library, 'versionOf'> }
  thread: Thread
  outcome: ReportOutcome
  last: LastCheck
  /** As they were before anything was read. */
  versions: LastCheck['versions']
}

/** Of the words that were read in a source, the share that a revision of it still has. */
const ALIKE = 0.5

/** The sources that were read, and yet are not to be believed this time, by location. */
export async function doubtsOn(
  { db, sources, thread, outcome, last, versions }: Parts,
  results: Replayed[],
  readings: Map<string, Reading>,
): Promise<Map<string, Doubt>> {
  const known = last.changed.flatMap(({ revisions }) => revisions)
  const fresh = results
    .flatMap((one) => (one.status === 'changed' ? one.changes : []))
    .filter((one) => !known.some((old) => isOfSame(old, one) && old.to === one.to))
  const passages = fresh.length > 0 ? await listPassages(db, thread.id) : []
  const citations = claimsIn(outcome).flatMap(citationsOf)
  const isCited = ({ id }: Passage): boolean => citations.some(({ passage }) => passage === id)

  async function doubtOn(location: string, document: Document): Promise<Doubt | undefined> {
    const [before, now] = [last.versions[location], versions[location]]
    const isAtRest = now && isDeepStrictEqual(now, await sources.library.versionOf(location))
    if (!isWebAddress(location) && !isAtRest) return 'unsettled'
    const own = fresh.filter(({ source }) => source?.location === location)
    if (own.length === 0) return undefined
    const read = passages.filter(({ source }) => source.location === location)
    const quoted = read.filter(({ query }) => !query)
    if (!hasWordsOf(document, [quoted, quoted.filter(isCited)])) return 'replaced'
    // A sum shows no sign of the rows that it lacks. A workbook that is cut short does not open.
    const isQueried = read.some((one) => one.query && !one.sheet && isCited(one))
    const hasShrunk = isQueried && before && now && now.size < before.size
    const wasDoubted = last.doubted.includes(location)
    if (wasDoubted && isDeepStrictEqual(before, now)) return undefined
    return hasShrunk || own.some(mayBeCut) ? 'cut' : undefined
  }

  const doubts = new Map<string, Doubt>()
  for (const [location, reading] of readings) {
    const doubt = reading.type === 'read' && (await doubtOn(location, reading.document))
    if (doubt) doubts.set(location, doubt)
  }
  return doubts
}

/** A login wall or an error page often comes with a status of 200. Figures do not count: all may be revised. */
function hasWordsOf({ blocks }: Document, samples: Passage[][]): boolean {
  const wordsOf = (texts: string[]): Set<string> =>
    new Set(texts.flatMap((text) => termsOf(text)).filter((term) => !/\d/.test(term)))
  const present = wordsOf(blocks.map(textOf))
  const known = samples.map((sample) => [...wordsOf(sample.map(({ text }) => text))])
  const telling = known.filter((words) => words.length > 0)
  return (
    telling.length === 0 ||
    telling.some((all) => all.filter((word) => present.has(word)).length >= ALIKE * all.length)
  )
}

/** A file that was cut short loses its last rows, or the last digits of a figure. */
function mayBeCut({ from, to = '' }: Revision): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')
  return bare(from) !== bare(to) && bare(from).startsWith(bare(to))
}
