import {
  count,
  dominantLanguage,
  ENGLISH_GRAMMAR,
  ENGLISH_QUESTION,
  ENGLISH_SPELLING,
  INDONESIAN_WORDS,
  isEnglish,
  isIndonesian,
  isIndonesianGrammar,
  wordsIn,
} from './known-words.ts'
import type { Language } from './language.ts'
import { leanToIndonesian } from './letter-statistics.ts'
import { wordSet } from './word-set.ts'

/** Indonesian syllables are plain: few clusters, few double vowels, and only some final letters. */
const INDONESIAN_SPELLING =
  /^(?:ng|ny|[bkpt]r|sw|sy|[bcdfghjklmnprstwy])?(?:(?:a[aiu]|i[au]|ua|[aeiou])(?:ng[gks]?|ny|[mnrskl][bdgjkpstw]|n[cj]|[bdkpt][lr]|r[lmn]|[bcdfghjklmnprstwy]))*(?:a[aiu]|i[au]|ua|[aeiou])(?:ng|[hklmnprst])?$/
/** Words that both languages use, and so tell nothing. */
const SHARED_WORDS = wordSet(`
  data digital bank media model global internet program status target agenda formula format forum
  radio audio studio hotel motor robot laptop tablet monitor panel sensor solar gas retail token
  domain admin login input output filter editor material mineral normal total legal formal liberal
`)

/** How far the letter statistics must lean to overrule the spelling. */
const MARGIN = 0.1

/**
 * The language to answer a request in. Indonesians borrow English terms freely and the reverse is
 * rare, so a mix is Indonesian. Names are no clue, unless the request holds nothing else.
 */
export function detectLanguage(text: string): Language {
  const written = wordsIn(text)
  const all = written.map((word) => word.toLowerCase())
  const ordinary = written
    .filter((_, index) => !isName(written, index))
    .map((word) => word.toLowerCase())
  const englishGrammar = count(ordinary, (word) => ENGLISH_GRAMMAR.has(word))
  const indonesianGrammar = count(ordinary, isIndonesianGrammar)

  // A stray "di" or "dan" in a long English text is part of a name or a quotation.
  if (indonesianGrammar > 0 && indonesianGrammar * 3 >= englishGrammar) return 'id'
  if (englishGrammar > 1 || ENGLISH_QUESTION.has(all[0] ?? '')) return 'en'
  if (ordinary.some(isIndonesian)) return 'id'
  if (ordinary.some(isEnglish)) return 'en'
  if (all.some((word) => ENGLISH_GRAMMAR.has(word)) && !all.some(isIndonesianGrammar)) return 'en'
  if (all.some(isIndonesian)) return 'id'
  return guessFromLetters(ordinary)
}

/** The language of a reply, which is often too short to tell and then keeps the thread's. */
export function languageInThread(text: string, usual: Language): Language {
  const told = dominantLanguage(text)
  const detected = detectLanguage(text)
  return told === detected || wordsIn(text).some(isIndonesianGrammar) ? detected : usual
}

/** A capital on the first word says nothing, so that word is a name unless it is a known one. */
function isName(written: readonly string[], index: number): boolean {
  const word = written[index] ?? ''
  if (!/^\p{Lu}/u.test(word)) return false
  if (index > 0) return true
  const lower = word.toLowerCase()
  if (isIndonesianGrammar(lower) || ENGLISH_GRAMMAR.has(lower)) return false
  const startsLongerName = /^\p{Lu}\p{Ll}/u.test(written[1] ?? '')
  return startsLongerName || !(INDONESIAN_WORDS.has(lower) || isEnglish(lower) || /si$/.test(lower))
}

/**
 * For keywords that no list knows. On two or three words neither letter statistics nor spelling
 * rules are reliable alone, so the spelling decides which way the statistics must lean.
 */
function guessFromLetters(list: readonly string[]): Language {
  const telling = list.filter((word) => word.length > 2 && !SHARED_WORDS.has(word))
  if (telling.length === 0) return 'en'
  const isSpelledIndonesian = telling.every(
    (word) => INDONESIAN_SPELLING.test(word) && !ENGLISH_SPELLING.test(word),
  )
  return leanToIndonesian(telling.join(' ')) > (isSpelledIndonesian ? -MARGIN : MARGIN)
    ? 'id'
    : 'en'
}
