import type { Page } from '../passage-index.ts'
import { placeOf } from './postings.ts'
import type { QueryWord } from './query.ts'
import { bestFirst, type Match } from './shortlist.ts'
import { W } from './weights.ts'

/**
 * Best first, but a page's further passages fall behind, unless they have a word of the query that
 * its better ones lack: each row that was asked of a long table keeps its place.
 */
export function spreadOverPages<One extends Match>(matches: One[]): One[] {
  const pages = new Map<Page, { terms: Set<string>; share: number }>()
  const spread = matches.toSorted(bestFirst).map((match) => {
    const { passage, query } = match
    const place = placeOf(passage, query.places)
    const isHeld = ({ inText, naming }: QueryWord): boolean => (inText[place] ?? 0) > 0 && naming.get(passage.document) !== 1
    const terms = query.words.filter(isHeld).map(({ term }) => term)
    const seen = pages.get(passage.page) ?? { terms: new Set<string>(), share: 1 }
    const addsWord = !pages.has(passage.page) || (terms.some((term) => !seen.terms.has(term)) && (!passage.excerpt.page || !!passage.excerpt.table))
    pages.set(passage.page, seen)
    for (const term of terms) seen.terms.add(term)
    if (!addsWord) seen.share *= W.repeat
    return { match, ranked: { ...match, score: match.score * (addsWord ? 1 : seen.share) } }
  })
  return spread.sort((one, other) => bestFirst(one.ranked, other.ranked)).map(({ match }) => match)
}
