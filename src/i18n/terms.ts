import { stemmer as stemIndonesian } from '@orama/stemmers/indonesian'
import { stem as stemEnglish } from 'porter2'
import { STOP_WORDS } from './stop-words.ts'

const WORD = /\d+(?:[.,]\d+)+|[\p{L}\p{N}]+/gu
const ENGLISH_CLITIC = /(?<=\p{L})['’](?:s|t|d|m|re|ve|ll)\b/gu
/** "tahun 2023" says no more than "2023". */
const YEAR_LABEL = /\b(?:tahun|year)(?=\s+\d{4}\b)/g
/** Nor do "FY2023" and "FY23". */
const FISCAL_YEAR = /fy(?<!\p{L}fy) ?['’]?(\d{4}|\d\d)(?![.,]?\d)/gu
/** A quarter or a half that is written against its year: "2023Q2", "Q22023". */
const JOINED_PERIOD = /[qh][1-4](?:(?<=(?<![a-z\d])20\d\d..)(?![a-z\d])|(?<=\b..)(?=20\d\d\b))/g
/** The Indonesian stemmer leaves this prefix on "selama", "sejumlah" and "sebesar". */
const SE_PREFIX = /^se(?=[^aeiou][aeiou]\p{L}{2})/u
const MAX_REMEMBERED_STEMS = 200_000

// Stemming is most of the cost of indexing, and words repeat.
const stems = new Map<string, string>()

/** The words that say what a text is about, in lower case and otherwise as written. */
export function keywordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase()
  const spaced = plain.replace(FISCAL_YEAR, wholeYear).replace(JOINED_PERIOD, ' $& ')
  const words = spaced.replace(ENGLISH_CLITIC, '').replace(YEAR_LABEL, '').match(WORD) ?? []
  return words.filter((word) => !STOP_WORDS.has(word))
}

function wholeYear(_label: string, digits: string): string {
  const century = Number(digits) < 70 ? '20' : '19'
  return ` ${digits.padStart(4, century)} `
}

/** Keywords reduced to stems, so that "penjualan" meets "terjual", and 10.000 meets 10,000. */
export function termsOf(text: string): string[] {
  return keywordsOf(text).map(termOf)
}

export function termOf(word: string): string {
  if (/^\d/.test(word)) return word.replace(/[.,](?=\d{3}(?!\d))/g, '').replaceAll(',', '.')
  let stem = stems.get(word)
  if (stem === undefined) {
    // Both stemmers run on every word: texts mix the languages, and queries are too short to tell.
    stem = stemIndonesian(stemEnglish(unaccented(word))).replace(SE_PREFIX, '')
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear()
    stems.set(word, stem)
  }
  return stem
}

export function unaccented(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '')
}

/** Exports from China to Indonesia are not those from Indonesia to China, though their terms are. */
export function directionsIn(text: string): string[] {
  return text.toLowerCase().match(/\b(?:from|to|dari|ke) \p{L}+/gu) ?? []
}
