import type { IndexedDocument } from '../passage-index.ts'
import { countsIn, FIRST_PAGE_SURENESS } from './postings.ts'
import { type QueryWord, sum, type WeightedQuery } from './query.ts'

/** About what a passage can get for a word, by having it in every way that earns credit. */
const NAME_CREDIT = 6
/** A word that names a document tells less of which of its passages is wanted. */
const NAME_DISCOUNT = 0.5
const LONG_DOCUMENT_PASSAGES = 100

/** A query as it bears on the passages of one document. */
export interface DocumentQuery extends WeightedQuery {
  /** What each passage gains from the words that the document is known by. */
  documentScore: number
}

/** Returns a function, so that the many documents that the query does not name share one answer. */
export function forDocuments(query: WeightedQuery): (document: IndexedDocument) => DocumentQuery {
  const { terms, fullWeight, meanPassageLength, places } = query
  const queryOf = (words: QueryWord[], documentScore = 0): DocumentQuery => ({
    terms,
    words,
    fullWeight,
    meanPassageLength,
    places,
    documentScore,
  })
  const inShort = queryOf(query.words)
  const inLong = queryOf(byRepeats(query.words))
  return (document) => {
    const usual = document.passages.length < LONG_DOCUMENT_PASSAGES ? inShort : inLong
    if (!usual.words.some(({ naming }) => naming.has(document))) return usual
    let documentScore = 0
    const words = usual.words.map((word) => {
      const sureness = word.naming.get(document)
      if (!sureness) return word
      // A year is common among passages, and may still tell one report from the others.
      documentScore += NAME_CREDIT * sureness * Math.max(word.weight, word.nameWeight)
      const weight = word.weight * (1 - NAME_DISCOUNT * sureness)
      return reweighed(word, weight, sureness > FIRST_PAGE_SURENESS)
    })
    return queryOf(words, documentScore)
  }
}

/** Without the translations that are in another language than the document. */
export function inLanguageOf(document: IndexedDocument, query: WeightedQuery): WeightedQuery {
  const words = query.words.map((word) => ({
    ...word,
    translations: word.translations.filter((translation) => countsIn(translation, document)),
  }))
  return { ...query, words }
}

/**
 * A long document has nearly any word somewhere, and a question's asides are the rarest. So weight
 * moves to the words that passages repeat, as they do with their subject.
 */
function byRepeats(words: QueryWord[]): QueryWord[] {
  const mean =
    sum(words, ({ weight, repeats }) => weight * repeats) / sum(words, ({ weight }) => weight)
  return words.map((word) => reweighed(word, (word.weight * word.repeats) / mean, false))
}

/** Spelled out, since copies made by `...` slow the scoring of a large library severalfold. */
function reweighed(word: QueryWord, weight: number, isName: boolean): QueryWord {
  const { inText, inContext, naming, term, translations, nameWeight, repeats, grams } = word
  return {
    inText,
    inContext,
    naming,
    isName,
    term,
    translations,
    weight,
    nameWeight,
    repeats,
    grams,
  }
}
