import type { Excerpt, Source } from '../evidence/source.ts'
import type { IndexedPassage, PassageIndex } from './passage-index.ts'
import { sentencesOf } from './sentences.ts'
import { termsOf } from './terms.ts'

// BM25's textbook values.
const SATURATION = 1.2
const LENGTH_DISCOUNT = 0.75
/** What a word of the title or the heading counts for, against one in the text. */
const CONTEXT_WEIGHT = 0.3
const CREDIT = { oneSentence: 0.5, sideBySide: 0.25, wholeDocument: 0.5 }
/** Among a handful of passages every word would look common. */
const MIN_COLLECTION_SIZE = 10
const SHORTLIST_LENGTH = 50
/** The share of the query's weight that a passage must match. */
const MIN_COVERAGE = 0.3
const MIN_COVERAGE_BY_ONE_WORD = 0.4
/** A long question is mostly asides, so it asks for no more than this many rare words would. */
const MAX_RARE_WORDS = 3
const MIN_SHARE_OF_BEST = 0.3

interface WeightedQuery {
  terms: string[]
  /** Rarer terms weigh more; those that occur nowhere weigh most. */
  weights: Map<string, number>
  /** What a passage's coverage is measured against. */
  fullWeight: number
  meanPassageLength: number
  meanDocumentLength: number
}

interface Match {
  passage: IndexedPassage
  counts: Counts
  score: number
}

type Counts = Map<string, number>

/** The passages that bear on a query, best first. The indexes are scored as if they were one. */
export function rank(
  text: string,
  indexes: PassageIndex[],
  limit: number,
  allows: (source: Source) => boolean = () => true,
): Excerpt[] {
  const terms = termsOf(text)
  const found = findPassages(terms, indexes)
  for (const passage of found.keys()) if (!allows(passage.excerpt.source)) found.delete(passage)
  const query = weigh(terms, [...found.values()], indexes)
  const matches = [...found]
    .map(([passage, counts]) => [passage, withContext(passage, counts, query)] as const)
    .map(([passage, counts]) => ({
      passage,
      counts,
      score: bm25(counts, passage.length / query.meanPassageLength, query),
    }))
    .sort(bestFirst)
    .slice(0, Math.max(limit, SHORTLIST_LENGTH))
    .flatMap((match) => lookCloser(match, query))
    .sort(bestFirst)
  const floor = (matches[0]?.score ?? 0) * MIN_SHARE_OF_BEST
  return matches
    .filter(({ score }) => score >= floor)
    .slice(0, limit)
    .map(({ passage }) => passage.excerpt)
}

function findPassages(terms: string[], indexes: PassageIndex[]): Map<IndexedPassage, Counts> {
  const found = new Map<IndexedPassage, Counts>()
  for (const term of new Set(terms)) {
    for (const passage of indexes.flatMap((index) => index.postings.get(term) ?? [])) {
      const counts: Counts = found.get(passage) ?? new Map()
      found.set(passage, counts.set(term, (counts.get(term) ?? 0) + 1))
    }
  }
  return found
}

function weigh(terms: string[], found: Counts[], indexes: PassageIndex[]): WeightedQuery {
  const passageCount = sum(indexes, (index) => index.passageCount)
  const termCount = sum(indexes, (index) => index.termCount)
  const size = Math.max(passageCount, MIN_COLLECTION_SIZE)
  const rarity = (holders: number) => Math.log((size + 1) / (holders + 0.5))
  const weights = new Map(
    terms.map((term) => [term, rarity(sum(found, (counts) => Number(counts.has(term))))]),
  )
  const wholeWeight = sum(weights.values(), (weight) => weight)
  return {
    terms,
    weights,
    fullWeight: Math.min(wholeWeight, MAX_RARE_WORDS * rarity(0)),
    meanPassageLength: termCount / passageCount,
    meanDocumentLength: termCount / sum(indexes, (index) => index.documentCount),
  }
}

function withContext(passage: IndexedPassage, counts: Counts, query: WeightedQuery): Counts {
  for (const term of query.weights.keys()) {
    if (passage.context.includes(term)) counts.set(term, (counts.get(term) ?? 0) + CONTEXT_WEIGHT)
  }
  return counts
}

function bm25(counts: Counts, relativeLength: number, query: WeightedQuery): number {
  const damping = SATURATION * (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relativeLength)
  return sum(query.weights, ([term, weight]) => {
    const count = counts.get(term) ?? 0
    return (weight * count * (SATURATION + 1)) / (count + damping)
  })
}

/** Drops a chance match. Credits words in one sentence, side by side, and across the document. */
function lookCloser(match: Match, query: WeightedQuery): Match[] {
  const { excerpt, document } = match.passage
  const sentences = excerpt.text.split('\n').flatMap(sentencesOf).map(termsOf)
  const pairs = new Set(pairsOf(sentences.flat()))
  const phrases = pairsOf(query.terms).filter((pair) => pairs.has(pair))
  if (!isRelevant(match.counts, phrases, query)) return []
  const bestSentence = Math.max(...sentences.map((terms) => weightOf(new Set(terms), query)))
  const sideBySide = weightOf(new Set(phrases.flatMap((pair) => pair.split(' '))), query)
  const whole = bm25(document.counts, document.length / query.meanDocumentLength, query)
  const credit =
    CREDIT.oneSentence * bestSentence +
    CREDIT.sideBySide * sideBySide +
    CREDIT.wholeDocument * whole
  return [{ ...match, score: match.score + credit }]
}

function isRelevant(counts: Counts, phrases: string[], query: WeightedQuery): boolean {
  const coverage = weightOf(counts.keys(), query) / query.fullWeight
  if (counts.size === 1) return coverage >= MIN_COVERAGE_BY_ONE_WORD
  // In a library about "mobil listrik" those words weigh little, yet they name the subject.
  const namesSubject = phrases.some((phrase) => !/\d/.test(phrase))
  return coverage >= MIN_COVERAGE || (namesSubject && counts.size >= query.weights.size / 3)
}

function pairsOf(terms: string[]): string[] {
  return terms.slice(1).map((term, position) => `${terms[position]} ${term}`)
}

function weightOf(terms: Iterable<string>, query: WeightedQuery): number {
  return sum(terms, (term) => query.weights.get(term) ?? 0)
}

function bestFirst(one: Match, other: Match): number {
  return other.score - one.score
}

function sum<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let total = 0
  for (const item of items) total += measure(item)
  return total
}
