import { keywordsOf, termOf, unaccented } from '../../i18n/terms.ts'
import { type IndexedDocument, languagesIn, type PassageIndex, segmentsOf } from '../passage-index.ts'
import { type Alternative, alternativesOf } from './alternatives.ts'
import { keyOf } from './keys.ts'
import { type Places, type Postings, placesOf, postingsOf } from './postings.ts'
import { hasKey } from './segment.ts'
import { W } from './weights.ts'

// BM25's textbook values.
const SATURATION = 1.2
const LENGTH_DISCOUNT = 0.75
/** Among a handful of passages every word would look common. */
const MIN_COLLECTION_SIZE = 10
/** A long question is mostly asides, so it asks for no more than this many rare words would. */
const MAX_RARE_WORDS = 3
const GRAM_LETTERS = 4
/** Bounds the time that a pasted page takes. */
const MAX_WORDS = 64

export interface QueryWord extends Postings {
  term: string
  alternatives: Alternative[]
  /** Rarer terms weigh more; those that occur nowhere weigh most. */
  weight: number
  /** What a document gains from being known by it. */
  nameWeight: number
  repeats: number
  isName?: boolean
  /** Its runs of four letters, by which it meets a form or a spelling that the stemmers miss. */
  grams: string[]
}

export interface WeightedQuery {
  /** In order, with repeats. */
  terms: string[]
  words: QueryWord[]
  /** What a passage's coverage is measured against. */
  fullWeight: number
  meanPassageLength: number
  places: Places
}

/** A word that names a document tells little of which of its passages is wanted. */
export interface DocumentQuery extends WeightedQuery {
  /** What each of its passages gains. */
  documentScore: number
  /** Whether the query has only words that the document is known by. */
  isName: boolean
}

export function weigh(text: string, indexes: PassageIndex[]): DocumentQuery {
  const all = keywordsOf(text)
  const distinct = new Map([...new Map(all.map((word) => [termOf(word), word]))].slice(0, MAX_WORDS))
  const keywords = all.filter((word) => distinct.has(termOf(word))).slice(0, 2 * MAX_WORDS)
  const segments = segmentsOf(indexes)
  const places = placesOf(segments)
  const passageCount = sum(segments, ({ itemCount }) => itemCount)
  const documentCount = sum(indexes, ({ documents }) => documents.size)
  const byTerm = alternativesOf(text, keywords, {
    languages: languagesIn(indexes),
    has(term) {
      const key = keyOf('text', term)
      return segments.some((segment) => hasKey(segment, key))
    },
  })
  const words = [...distinct].map(([term, keyword]) => {
    const alternatives = byTerm.get(term) ?? []
    const postings = postingsOf([{ terms: [term], strength: 1 }, ...alternatives], places)
    const weight = rarity(postings.holders, Math.max(passageCount, MIN_COLLECTION_SIZE))
    const nameWeight = rarity(sum(postings.naming.values(), (sureness) => sureness), documentCount)
    const repeats = (sum(postings.inText, (count) => count) / 10 + 2) / (postings.holders + 2)
    return { ...postings, term, alternatives, weight, nameWeight, repeats, grams: gramsOf(keyword) }
  })
  const mostWeight = MAX_RARE_WORDS * rarity(0, Math.max(passageCount, MIN_COLLECTION_SIZE))
  return {
    terms: all.map(termOf),
    words,
    fullWeight: Math.min(sum(words, ({ weight }) => weight), mostWeight),
    meanPassageLength: sum(segments, ({ termCount }) => termCount) / passageCount || 1,
    places,
    documentScore: 0,
    isName: false,
  }
}

export function forDocument(query: DocumentQuery, document: IndexedDocument): DocumentQuery {
  const surenessOf = ({ naming }: QueryWord): number => naming.get(document) ?? 0
  const isLong = document.passages.length >= 100
  if (!isLong && !query.words.some(surenessOf)) return query
  const mean = W.norm ? sum(query.words, (word) => word.weight * word.repeats) / sum(query.words, (word) => word.weight) : 1
  const weightOf = ({ weight, repeats }: QueryWord): number => isLong ? (weight * repeats) / mean : weight
  return {
    ...query,
    words: query.words.map((word) => {
      const sureness = surenessOf(word)
      return { ...word, isName: sureness === 1, weight: weightOf(word) * (1 - W.namedDiscount * sureness) }
    }),
    documentScore: sum(query.words, (word) => W.byMax * Math.max(word.nameWeight, weightOf(word)) * surenessOf(word)),
    isName: query.words.every(surenessOf),
  }
}

/** BM25's credit for having a word so many times, in a text of this length against the mean. */
export function saturated(count: number, relativeLength: number): number {
  const damping = SATURATION * (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relativeLength)
  return (count * (SATURATION + 1)) / (count + damping)
}

/** Keywords as one text in which to look for grams. */
export function spell(keywords: string[]): string {
  return ` ${unaccented(keywords.join(' '))} `
}

export function sum<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let total = 0
  for (const item of items) total += measure(item)
  return total
}

function rarity(holders: number, size: number): number {
  return Math.log((size + 1) / (holders + 0.5))
}

/** A figure is kept whole: 2023 is not nearly 2024. */
function gramsOf(keyword: string): string[] {
  const spelled = spell([keyword])
  if (/\d/.test(keyword) || spelled.length <= GRAM_LETTERS) return [spelled]
  const length = spelled.length - GRAM_LETTERS + 1
  return Array.from({ length }, (_, start) => spelled.slice(start, start + GRAM_LETTERS))
}
