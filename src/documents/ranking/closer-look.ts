import { LRUCache } from 'lru-cache'
import { sentencesOf } from '../../i18n/sentences.ts'
import { keywordsOf, termOf } from '../../i18n/terms.ts'
import type { IndexedDocument, IndexedPassage } from '../passage-index.ts'
import { countsIn, placeOf, TENTHS } from './postings.ts'
import { W } from './weights.ts'
import { type QueryWord, saturated, spell, sum, type WeightedQuery } from './query.ts'
import type { Match } from './shortlist.ts'

const CREDIT = W
/** A word this many terms into a document gets half of the credit for opening it. */
const OPENING_TERMS = 5
/** The share of a word's grams that a text must have for it to count in part. */
const MIN_LIKENESS = 0.4
const LONG_WORD_GRAMS = 6
/** The share of the query's weight that a passage must match. */
const MIN_COVERAGE = 0.3
const MIN_COVERAGE_BY_ONE_WORD = 0.4

interface Wording {
  terms: string[]
  spelled: string
}

interface Reading extends Wording {
  sentences: Wording[]
}

// Reading passages is most of a search's time, and a run's searches meet the same ones.
const readings = new LRUCache<string, Reading>({ max: 2000, memoMethod: read })

export interface Judged extends Match {
  /** Whether it has enough of the query to be more than a chance match. */
  isRelevant: boolean
}

/** Credits a passage for how and where it has the query's words. */
export function lookCloser(match: Match, asked: WeightedQuery): Judged {
  const { passage, score } = match
  const { document } = passage
  const query = inLanguageOf(document, match.query)
  const whole = readings.memo(passage.excerpt.text)
  const pairs = new Set(pairsOf(whole.terms))
  const phrases = pairsOf(query.terms).filter((pair) => pairs.has(pair))
  const place = placeOf(passage, query.places)
  const above = query.words.filter(
    ({ inContext, naming }) => inContext[place] || (naming.get(document) ?? 0) > W.cover,
  )
  const titled = { ...whole, terms: [...whole.terms, ...above.map(({ term }) => term)] }
  const bySentence = whole.sentences.map((sentence) => weightIn(sentence, query))
  const paired = new Set(phrases.flatMap((pair) => pair.split(' ')))
  const labelled = (text: string): number => {
    const label = readings.memo(text)
    const terms = label.terms.filter((term) => !/^\d/.test(term))
    const isAsked = (term: string): boolean => query.words.some((word) => word.term === term || word.alternatives.some((one) => one.terms.includes(term)))
    return terms.length && (weightIn(label, query) * terms.filter(isAsked).length) / terms.length
  }
  const credit =
    W.label * Math.max(0, ...(passage.excerpt.table?.rows ?? []).map((row) => labelled(row.cells[0] || ' '))) +
    (passage.excerpt.table ? W.table * weightIn(whole, query) : 0) +
    CREDIT.coverage * weightIn(titled, query) +
    CREDIT.oneSentence * Math.max(...bySentence) +
    CREDIT.sideBySide * sum(query.words, ({ term, weight }) => (paired.has(term) ? weight : 0)) +
    CREDIT.surroundings * surroundingsScore(passage, query) +
    CREDIT.opening * (passage.position === 0 ? openingScore(whole, query) : 0)
  return { ...match, score: score + credit, isRelevant: isRelevant(titled, phrases, inLanguageOf(document, asked)) }
}

function inLanguageOf(document: IndexedDocument, query: WeightedQuery): WeightedQuery {
  const words = query.words.map((word) => ({
    ...word,
    alternatives: word.alternatives.filter((one) => countsIn(one, document)),
  }))
  return { ...query, words }
}

function isRelevant(wording: Wording, phrases: string[], query: WeightedQuery): boolean {
  const matched = query.words.filter((word) => strengthIn(wording, word) > 0)
  const weight = sum(query.words, (word) => {
    if (matched.includes(word)) return word.weight
    return isLong(word) ? word.weight * likeness(word, wording) : 0
  })
  const coverage = weight / query.fullWeight
  if (matched.length <= 1) return coverage >= W.minOne
  // In a library about "mobil listrik" those words weigh little, yet they name the subject.
  const namesSubject = phrases.some((phrase) => !/\d/.test(phrase))
  return coverage >= W.minCoverage || (namesSubject && matched.length >= query.words.length / 3)
}

/** A short word is like another by chance, as "beras" is like "berasal". */
function isLong({ grams }: QueryWord): boolean {
  return grams.length >= LONG_WORD_GRAMS
}

function weightIn(wording: Wording, query: WeightedQuery): number {
  return sum(query.words, (word) => word.weight * likeness(word, wording))
}

function likeness(word: QueryWord, wording: Wording): number {
  const strength = strengthIn(wording, word)
  if (strength === 1) return 1
  const share = word.grams.filter((gram) => wording.spelled.includes(gram)).length / word.grams.length
  return Math.max(strength, share >= MIN_LIKENESS ? share : 0)
}

/** 1 for the word itself, else the strength of the best alternative that stands there. */
function strengthIn({ terms }: Wording, { term, alternatives }: QueryWord): number {
  if (terms.includes(term)) return 1
  const found = alternatives.find(
    (one) => one.terms.every((part) => terms.includes(part)),
  )
  return found?.strength ?? 0
}

/** BM25 over the grams of a passage and its neighbours, which often name what it calls "it". */
function surroundingsScore({ document, position }: IndexedPassage, query: WeightedQuery): number {
  const near = document.passages.slice(Math.max(position - 1, 0), position + 2)
  const spelled = near.map(({ excerpt }) => readings.memo(excerpt.text).spelled).join('')
  const relativeLength = sum(near, ({ length }) => length) / (2 * query.meanPassageLength)
  const credit = (gram: string): number => saturated(timesIn(spelled, gram), relativeLength)
  return sum(query.words, ({ weight, grams, inText, alternatives }) => {
    const count = alternatives.length && sum(near, (one) => inText[placeOf(one, query.places)] ?? 0)
    return weight * Math.max(sum(grams, credit) / grams.length, saturated(count / TENTHS, relativeLength))
  })
}

/** A document's first words say what it is about. */
function openingScore({ terms }: Wording, query: WeightedQuery): number {
  return sum(query.words, ({ term, weight, alternatives }) => {
    const position = terms.findIndex((one) => one === term || alternatives.some((a) => a.terms.length === 1 && a.terms[0] === one))
    return position < 0 ? 0 : weight / (1 + position / OPENING_TERMS)
  })
}

function timesIn(text: string, part: string): number {
  let times = 0
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) times += 1
  return times
}

function read(text: string): Reading {
  const sentences = text.split('\n').flatMap(sentencesOf).map(keywordsOf)
  return { ...wordingOf(sentences.flat()), sentences: sentences.map(wordingOf) }
}

function wordingOf(keywords: string[]): Wording {
  return { terms: keywords.map(termOf), spelled: spell(keywords) }
}

function pairsOf(terms: string[]): string[] {
  return terms.slice(1).map((term, position) => `${terms[position]} ${term}`)
}
