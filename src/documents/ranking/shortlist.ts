import type { Source } from '../../report/source.ts'
import type { IndexedDocument, IndexedPassage, Page } from '../passage-index.ts'
import { type DocumentQuery, forDocuments } from './for-document.ts'
import { TENTHS } from './postings.ts'
import { saturated, type WeightedQuery } from './query.ts'

/** What a word of a passage's headings adds to its count in the text, and what it earns besides. */
const CONTEXT = { count: 0.3, credit: 1.5 }

export interface Match {
  passage: IndexedPassage
  /** The query as it bears on the passage's document. */
  query: DocumentQuery
  score: number
}

/** The allowed passages with the best BM25 scores, best first, with at most `ofAPage` of one page. */
export function shortlist(
  query: WeightedQuery,
  { length, ofAPage }: { length: number; ofAPage: number },
  allows: (source: Source) => boolean,
): Match[] {
  let best: Match[] = []
  let floor = 0
  const prune = (): Match[] => {
    const taken = new Map<Page, number>()
    const fits = ({ passage: { page } }: Match): boolean => {
      taken.set(page, (taken.get(page) ?? 0) + 1)
      return (taken.get(page) ?? 0) <= ofAPage
    }
    return best.sort(bestFirst).filter(fits).slice(0, length)
  }
  const forDocument = forDocuments(query)
  let last: { document: IndexedDocument; asked: DocumentQuery } | undefined
  for (const [segment, start] of query.places) {
    segment.items.forEach((passage, slot) => {
      if (passage?.document.state !== 'searchable') return
      const { document } = passage
      if (last?.document !== document) last = { document, asked: forDocument(document) }
      const score = scoreOf(passage, start + slot, last.asked)
      if (score === 0 || score < floor || !allows(passage.excerpt.source)) return
      best.push({ passage, query: last.asked, score })
    })
    if (best.length < 2 * length) continue
    best = prune()
    floor = best[length - 1]?.score ?? floor
  }
  return prune()
}

/** Ties go by location, so that the order does not depend on which file was read first. */
export function bestFirst(one: Match, other: Match): number {
  if (one.score !== other.score) return other.score - one.score
  const first = one.passage.excerpt.source.location
  const second = other.passage.excerpt.source.location
  if (first === second) return one.passage.position - other.passage.position
  return first < second ? -1 : 1
}

/** A heading alone scores nothing. A query that only names a document finds its opening. */
function scoreOf(
  { length, position }: IndexedPassage,
  place: number,
  query: DocumentQuery,
): number {
  let score = query.documentScore
  let hasWord = position === 0 && query.words.every(({ isName }) => isName)
  for (const { weight, inText, inContext, isName } of query.words) {
    const count = inText[place] ?? 0
    const context = inContext[place] ?? 0
    if (count === 0 && context === 0) continue
    if (count > 0) hasWord = true
    if (!isName) score += (weight * CONTEXT.credit * context) / TENTHS
    score +=
      weight *
      saturated((count + CONTEXT.count * context) / TENTHS, length / query.meanPassageLength)
  }
  return hasWord ? score : 0
}
