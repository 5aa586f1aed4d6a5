import type { Page } from '../passage-index.ts'
import { placeOf, TENTHS } from './postings.ts'
import { type QueryWord, saturated, sum } from './query.ts'
import { bestFirst, type Match } from './shortlist.ts'
import { W } from './weights.ts'

/** An ordinary page has about so many passages. */
const PAGE_PASSAGES = 6

/** Credits a passage for the query's words on its page, and above all in its headings. */
export function withPage(match: Match): Match {
  const { passage, query, score } = match
  const { document, position, page } = passage
  const near = document.passages
    .slice(Math.max(position - W.pageReach, 0), position + W.pageReach + 1)
    .filter((other) => other.page === page)
  const places = near.map((other) => placeOf(other, query.places))
  const relativeLength = Math.max(sum(near, ({ length }) => length) / (PAGE_PASSAGES * query.meanPassageLength), 1)
  const place = placeOf(passage, query.places)
  const credit = sum(query.words, ({ weight, inText, inContext, naming }) => {
    if (naming.get(document) === 1) return 0
    const count = sum(places, (other) => (other === place && W.pageMode === 1) || (W.pageMode === 2 && inText[place]) || !page.top ? 0 : inText[other] ?? 0) / TENTHS
    return weight * (W.page * saturated(count, relativeLength) + (W.pageTop * (inContext[place] ?? 0)) / TENTHS)
  })
  return { ...match, score: score + credit }
}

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
