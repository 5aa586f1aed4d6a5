import { LRUCache } from 'lru-cache'
import { sentencesOf } from '../../i18n/sentences.ts'
import { keywordsOf, termOf } from '../../i18n/terms.ts'
import type { Table } from '../../report/tables/table.ts'
import type { IndexedPassage } from '../passage-index.ts'
import { inLanguageOf } from './for-document.ts'
import { placeOf, TENTHS } from './postings.ts'
import { type QueryWord, saturated, spell, sum, type WeightedQuery } from './query.ts'
import type { Match } from './shortlist.ts'

/** Each against the passage's BM25 score. */
const CREDIT = {
  coverage: 1,
  oneSentence: 1,
  sideBySide: 0.25,
  surroundings: 1,
  opening: 0.5,
  table: 0.5,
  rowLabel: 1.5,
}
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
  const above = query.words.filter(({ inContext, isName }) => inContext[place] || isName)
  const titled = { ...whole, terms: [...whole.terms, ...above.map(({ term }) => term)] }
  const bySentence = whole.sentences.map((sentence) => weightIn(sentence, query))
  const paired = new Set(phrases.flatMap((pair) => pair.split(' ')))
  const { table } = passage.excerpt
  const credit =
    CREDIT.coverage * weightIn(titled, query) +
    CREDIT.oneSentence * Math.max(...bySentence) +
    CREDIT.sideBySide * sum(query.words, ({ term, weight }) => (paired.has(term) ? weight : 0)) +
    CREDIT.surroundings * surroundingsScore(passage, query) +
    CREDIT.opening * (passage.position === 0 ? openingScore(whole, query) : 0) +
    (table ? CREDIT.table * weightIn(whole, query) + CREDIT.rowLabel * labelScore(table, query) : 0)
  return {
    ...match,
    score: score + credit,
    isRelevant: isRelevant(titled, phrases, inLanguageOf(document, asked)),
  }
}

function isRelevant(wording: Wording, phrases: string[], query: WeightedQuery): boolean {
  const matched = query.words.filter((word) => strengthIn(wording, word) > 0)
  const weight = sum(query.words, (word) => {
    if (matched.includes(word)) return word.weight
    return isLong(word) ? word.weight * likeness(word, wording) : 0
  })
  const coverage = weight / query.fullWeight
  if (matched.length <= 1) return coverage >= MIN_COVERAGE_BY_ONE_WORD
  // In a library about "mobil listrik" those words weigh little, yet they name the subject.
  const namesSubject = phrases.some((phrase) => !/\d/.test(phrase))
  return coverage >= MIN_COVERAGE || (namesSubject && matched.length >= query.words.length / 3)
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
  const share =
    word.grams.filter((gram) => wording.spelled.includes(gram)).length / word.grams.length
  return Math.max(strength, share >= MIN_LIKENESS ? share : 0)
}

/** 1 for the word itself, else the strength of the best translation that stands there. */
function strengthIn({ terms }: Pick<Wording, 'terms'>, { term, translations }: QueryWord): number {
  if (terms.includes(term)) return 1
  const found = translations.find((one) => one.terms.every((part) => terms.includes(part)))
  return found?.strength ?? 0
}

/** BM25 over the grams of a passage and its neighbours, which often name what it calls "it". */
function surroundingsScore({ document, position }: IndexedPassage, query: WeightedQuery): number {
  const near = document.passages.slice(Math.max(position - 1, 0), position + 2)
  const spelled = near.map(({ excerpt }) => readings.memo(excerpt.text).spelled).join('')
  const relativeLength = sum(near, ({ length }) => length) / (2 * query.meanPassageLength)
  const credit = (gram: string): number => saturated(timesIn(spelled, gram), relativeLength)
  return sum(query.words, ({ weight, grams, inText, translations }) => {
    const count = translations.length && sum(near, (one) => inText[placeOf(one, query.places)] ?? 0)
    return (
      weight *
      Math.max(sum(grams, credit) / grams.length, saturated(count / TENTHS, relativeLength))
    )
  })
}

/** A document's first words say what it is about. */
function openingScore({ terms }: Wording, query: WeightedQuery): number {
  return sum(query.words, (word) => {
    const position = terms.findIndex((term) => strengthIn({ terms: [term] }, word) > 0)
    return position < 0 ? 0 : word.weight / (1 + position / OPENING_TERMS)
  })
}

/** The best row's label counts by how much of it was asked: "Revenue" before "Deferred revenue". */
function labelScore({ rows }: Table, query: WeightedQuery): number {
  const asked = new Set(
    query.words.flatMap(({ term, translations }) => [
      term,
      ...translations.flatMap(({ terms }) => terms),
    ]),
  )
  const scores = rows.map(({ cells: [cell = ''] }) => {
    const label = wordingOf(keywordsOf(cell))
    const words = label.terms.filter((term) => !/^\d/.test(term))
    const share = words.filter((term) => asked.has(term)).length / words.length
    return share ? share * weightIn(label, query) : 0
  })
  return Math.max(0, ...scores)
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
