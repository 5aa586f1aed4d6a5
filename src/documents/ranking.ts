import type { Excerpt, Source } from '../report/source.ts'
import type { PassageIndex } from './passage-index.ts'
import { lookCloser } from './ranking/closer-look.ts'
import { spreadOverPages } from './ranking/page.ts'
import { W } from './ranking/weights.ts'
import { weigh } from './ranking/query.ts'
import { bestFirst, shortlist } from './ranking/shortlist.ts'

const SHORTLIST_LENGTH = 50
/** Of the best relevant passage's score. A weak match is kept only if it comes close. */
const MIN_SHARE = { relevant: 0.3, weak: 0.75 }

/** The passages that bear on a query, best first. The indexes are scored as if they were one. */
export function rank(
  text: string,
  indexes: PassageIndex[],
  limit: number,
  allows: (source: Source) => boolean = () => true,
): Excerpt[] {
  const query = weigh(text, indexes)
  const length = Math.max(limit, W.look)
  const pool = shortlist(query, { length: Math.max(W.pool, length), ofAPage: length }, allows)
  const matches = spreadOverPages(pool)
    .slice(0, length)
    .map((match) => lookCloser(match, query))
    .sort(bestFirst)
  const best = matches.find(({ isRelevant }) => isRelevant)
  if (!best) return []
  const kept = matches.filter(
    ({ score, isRelevant }) => score >= best.score * (isRelevant ? W.minShare : W.weakShare),
  )
  return spreadOverPages(kept)
    .slice(0, limit)
    .map(({ passage }) => passage.excerpt)
}
