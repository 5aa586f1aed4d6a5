import type { Source } from '../../evidence/source.ts'
import type { IndexedPassage, PassageIndex } from '../passage-index.ts'
import { contextKey, termKey } from './keys.ts'
import { saturated, type WeightedQuery } from './query.ts'
import { SEGMENT_SIZE, type Segment, visitHolders } from './segment.ts'

/** What a word of the title or the heading counts for, against one in the text. */
const CONTEXT_WEIGHT = 0.3

export interface Match {
  passage: IndexedPassage
  score: number
}

/** The allowed passages with the best BM25 scores, best first. */
export function shortlist(
  query: WeightedQuery,
  indexes: PassageIndex[],
  length: number,
  allows: (source: Source) => boolean,
): Match[] {
  let best: Match[] = []
  let floor = 0
  for (const segment of indexes.flatMap(({ segments }) => [...segments])) {
    scoresIn(segment, query).forEach((score, slot) => {
      const passage = score > 0 && score >= floor ? segment.items[slot] : undefined
      if (passage?.document.state !== 'searchable') return
      if (allows(passage.excerpt.source)) best.push({ passage, score })
    })
    if (best.length < 2 * length) continue
    best = best.sort(bestFirst).slice(0, length)
    floor = best.at(-1)?.score ?? 0
  }
  return best.sort(bestFirst).slice(0, length)
}

/** Ties go by location, so that the order does not depend on which file was read first. */
export function bestFirst(one: Match, other: Match): number {
  if (one.score !== other.score) return other.score - one.score
  const first = one.passage.excerpt.source.location
  const second = other.passage.excerpt.source.location
  if (first === second) return one.passage.position - other.passage.position
  return first < second ? -1 : 1
}

/** By slot. A passage whose own text has none of the words scores nothing. */
function scoresIn(segment: Segment<IndexedPassage>, query: WeightedQuery): Float64Array {
  const scores = new Float64Array(SEGMENT_SIZE)
  const contextScores = new Float64Array(SEGMENT_SIZE)
  const counts = new Float64Array(SEGMENT_SIZE)
  for (const { term, weight } of query.words) {
    const credit = (count: number, { length }: IndexedPassage): number =>
      weight * saturated(count, length / query.meanPassageLength)
    counts.fill(0)
    visitHolders(segment, termKey(term), (passage, count, slot) => {
      counts[slot] = count
      scores[slot] = (scores[slot] ?? 0) + credit(count, passage)
    })
    visitHolders(segment, contextKey(term), (passage, _, slot) => {
      const count = counts[slot] ?? 0
      const gain = credit(count + CONTEXT_WEIGHT, passage) - credit(count, passage)
      contextScores[slot] = (contextScores[slot] ?? 0) + gain
    })
  }
  return scores.map((score, slot) => (score > 0 ? score + (contextScores[slot] ?? 0) : 0))
}
