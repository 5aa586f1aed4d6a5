import type { Excerpt, Source } from '../report/source.ts'
import type { PassageIndex } from './passage-index.ts'
import { lookCloser } from './ranking/closer-look.ts'
import { weigh } from './ranking/query.ts'
import { bestFirst, shortlist } from './ranking/shortlist.ts'
import { spreadOverPages } from './ranking/spread.ts'

const SHORTLIST_LENGTH = 50
/** The shortlist is drawn from so many times as many, so that it can be spread over pages. */
const POOL_TIMES = 3
/** Of the best relevant passage's score. A weak match is kept only if it comes close. */
const MIN_SHARE = { relevant: 0.3, weak: 0.75 }

export const MAX_COUNTED = 200

/** How many passages bear on a query, up to `MAX_COUNTED`. */
export function countMatches(
  text: string,
  indexes: PassageIndex[],
  allows?: (source: Source) => boolean,
): number {
  return rank(text, indexes, MAX_COUNTED, allows).length
}

/** The passages that bear on a query, best first. The indexes are scored as if they were one. */
export function rank(
  text: string,
  indexes: PassageIndex[],
  limit: number,
  allows: (source: Source) => boolean = () => true,
): Excerpt[] {
  const query = weigh(text, indexes)
  const length = Math.max(limit, SHORTLIST_LENGTH)
  const pool = shortlist(query, { length: POOL_TIMES * length, ofAPage: length }, allows)
  const matches = spreadOverPages(pool)
    .slice(0, length)
    .map((match) => lookCloser(match, query))
    .sort(bestFirst)
  const best = matches.find(({ isRelevant }) => isRelevant)
  if (!best) return []
  const kept = matches.filter(
    ({ score, isRelevant }) => score >= best.score * MIN_SHARE[isRelevant ? 'relevant' : 'weak'],
  )
  return spreadOverPages(kept)
    .slice(0, limit)
    .map(({ passage }) => passage.excerpt)
}
