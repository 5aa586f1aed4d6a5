import type { Excerpt, Source } from '../evidence/source.ts'
import type { PassageIndex } from './passage-index.ts'
import { lookCloser } from './ranking/closer-look.ts'
import { weigh } from './ranking/query.ts'
import { bestFirst, shortlist } from './ranking/shortlist.ts'

const SHORTLIST_LENGTH = 50
const MIN_SHARE_OF_BEST = 0.3

/** The passages that bear on a query, best first. The indexes are scored as if they were one. */
export function rank(
  text: string,
  indexes: PassageIndex[],
  limit: number,
  allows: (source: Source) => boolean = () => true,
): Excerpt[] {
  const query = weigh(text, indexes)
  const matches = shortlist(query, indexes, Math.max(limit, SHORTLIST_LENGTH), allows)
    .flatMap((match) => lookCloser(match, query))
    .sort(bestFirst)
  const floor = (matches[0]?.score ?? 0) * MIN_SHARE_OF_BEST
  return matches
    .filter(({ score }) => score >= floor)
    .slice(0, limit)
    .map(({ passage }) => passage.excerpt)
}
