import type { Page } from '../passage-index.ts'
import { placeOf } from './postings.ts'
import { bestFirst, type Match } from './shortlist.ts'

/** What each further passage of a page keeps of its score, against the one before. */
const REPEAT_SHARE = 0.8

/**
 * Best first, but a page's further passages fall behind. One that has a word of the query which the
 * better ones lack keeps its place, as each row that was asked of a long table must.
 */
export function spreadOverPages<One extends Match>(matches: One[]): One[] {
  const pages = new Map<Page, { terms: Set<string>; share: number }>()
  const placed = matches.toSorted(bestFirst).map((match) => {
    const { page, excerpt } = match.passage
    const terms = termsIn(match)
    const seen = pages.get(page)
    if (!seen) {
      pages.set(page, { terms: new Set(terms), share: 1 })
      return { ...match, match }
    }
    // The prose of one printed page is on one subject, whichever words it has.
    const isApart = excerpt.table || !excerpt.page
    const isNew = isApart && terms.some((term) => !seen.terms.has(term))
    for (const term of terms) seen.terms.add(term)
    if (!isNew) seen.share *= REPEAT_SHARE
    return { ...match, match, score: match.score * (isNew ? 1 : seen.share) }
  })
  return placed.sort(bestFirst).map(({ match }) => match)
}

function termsIn({ passage, query }: Match): string[] {
  const place = placeOf(passage, query.places)
  return query.words
    .filter(({ inText, isName }) => inText[place] && !isName)
    .map(({ term }) => term)
}
