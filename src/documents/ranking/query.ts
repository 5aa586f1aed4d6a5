import { keywordsOf, termOf, unaccented } from '../../i18n/terms.ts'
import { languagesIn, type PassageIndex, segmentsOf } from '../passage-index.ts'
import { keyOf } from './keys.ts'
import { type Places, type Postings, placesOf, postingsOf } from './postings.ts'
import { hasKey } from './segment.ts'
import { type Translation, translationsOf } from './translations.ts'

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

export interface QueryWord extends Omit<Postings, 'holders' | 'occurrences'> {
  term: string
  translations: Translation[]
  /** Rarer terms weigh more; those that occur nowhere weigh most. */
  weight: number
  /** Its rarity among the names of documents. */
  nameWeight: number
  /** How often a passage that has it does, on average. */
  repeats: number
  /** True only as weighed for a document whose title or path has it. */
  isName: boolean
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

export function weigh(text: string, indexes: PassageIndex[]): WeightedQuery {
  const keywords = keywordsOf(text)
  const distinct = [...new Map(keywords.map((word) => [termOf(word), word]))].slice(0, MAX_WORDS)
  const segments = segmentsOf(indexes)
  const places = placesOf(segments)
  const passageCount = sum(segments, ({ itemCount }) => itemCount)
  const size = Math.max(passageCount, MIN_COLLECTION_SIZE)
  const documentCount = sum(indexes, ({ documents }) => documents.size)
  const byTerm = translationsOf(text, keywords.slice(0, MAX_WORDS), {
    languages: languagesIn(indexes),
    has: (term) =>
      [keyOf('text', term), keyOf('name', term)].some((key) =>
        segments.some((segment) => hasKey(segment, key)),
      ),
  })
  const words = distinct.map(([term, keyword]): QueryWord => {
    const translations = byTerm.get(term) ?? []
    const { inText, inContext, holders, occurrences, naming } = postingsOf(
      [{ terms: [term], strength: 1 }, ...translations],
      places,
    )
    return {
      inText,
      inContext,
      naming,
      isName: false,
      term,
      translations,
      weight: rarity(holders, size),
      nameWeight: rarity(
        sum(naming.values(), (sureness) => sureness),
        documentCount,
      ),
      // Two more passages that have it once, since a rare word's own few tell little.
      repeats: (occurrences + 2) / (holders + 2),
      grams: gramsOf(keyword),
    }
  })
  const wholeWeight = sum(words, ({ weight }) => weight)
  return {
    terms: keywords.map(termOf),
    words,
    fullWeight: Math.min(wholeWeight, MAX_RARE_WORDS * rarity(0, size)),
    meanPassageLength: sum(segments, ({ termCount }) => termCount) / passageCount || 1,
    places,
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
