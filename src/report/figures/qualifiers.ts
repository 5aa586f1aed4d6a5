import { wordSet } from '../../i18n/word-set.ts'
import type { Bound, Mention } from './mention.ts'
import { phrases } from './phrases.ts'
import { keyAt, pluralEnd, type Tokens } from './tokens.ts'
import { directionAt } from './words.ts'

const BOUNDS_BEFORE = phrases<Bound>([
  [
    'about, around, approximately, approx., roughly, some, circa, estimated, estimated at, close to, ~, ≈, ±',
    'about',
  ],
  ['sekitar, kira kira, kurang lebih, lebih kurang, kisaran, berkisar, diperkirakan', 'about'],
  [
    'more than, greater than, higher than, over, above, at least, exceed, exceeds, exceeded, exceeding, surpassed, topped, upwards of, in excess of, no less than, no fewer than, not less than, >, ≥',
    'above',
  ],
  [
    'lebih dari, lebih, di atas, setidaknya, sedikitnya, minimal, paling sedikit, melebihi, melampaui, menembus, tembus, tidak kurang dari, tak kurang dari',
    'above',
  ],
  [
    'less than, fewer than, lower than, under, below, at most, up to, no more than, not more than, <, ≤',
    'below',
  ],
  [
    'kurang dari, di bawah, maksimal, paling banyak, tidak lebih dari, tak lebih dari, tidak sampai, tak sampai',
    'below',
  ],
  ['nearly, almost, just under, hampir, nyaris, mendekati', 'nearly'],
])

const BOUNDS_AFTER = phrases<Bound>([
  ['+, or more, or higher, atau lebih, ke atas', 'above'],
  ['or less, or fewer, or lower, atau kurang, ke bawah', 'below'],
  ['or so', 'about'],
])

const FALLING =
  /^(?:fell|fall|drop|declin|decreas|contract|shr[aiu]nk|down$|lower$|los[st]|deficit|outflow|negati(?:ve|f)$|keluar$|slump|plung|slid|slip|dip|cut|reduc|below$|turun|menurun|penurunan|anjlok|(?:ter|ber)?kontraksi|(?:me)?rosot|susut|menyusut|melemah|(?:ter)?koreksi|(?:me)?rugi|kerugian|defisit|berkurang|deflasi|deflation)/
const MINUS_WORDS = wordSet('minus negative negatif')
const LIST_LINKS = wordSet(', and dan serta')
const BY = wordSet('by sebesar')
const WORDS_BEFORE = 10
const WORDS_AFTER = 2

export function readBound(tokens: Tokens, { first, next }: Mention): Bound | undefined {
  const before = BOUNDS_BEFORE.before(tokens, first)?.value
  // "5 juta lebih" is a bound, but "5% lebih tinggi" is a comparison.
  const endsInMore = keyAt(tokens, next) === 'lebih' && tokens[next + 1]?.kind !== 'word'
  if (endsInMore || pluralEnd(tokens, next)) return 'above'
  return before ?? BOUNDS_AFTER.from(tokens, next)?.value
}

/** Whether the token before `index` is a minus sign, as opposed to a dash in a range or a list. */
export function hasMinus(tokens: Tokens, index: number): boolean {
  const [before, sign] = [tokens[index - 2], tokens[index - 1]]
  if (MINUS_WORDS.has(sign?.key ?? '')) return !/^(?:plus|or)$/.test(before?.key ?? '')
  if (sign?.key !== '-' || sign.text === '—' || !tokens[index]?.isJoined) return false
  if (!before || sign.startsLine) return true
  if (before.kind === 'digits' || before.key === '%') return false
  return !sign.isJoined || /^[(:=[|~]$/.test(before.key)
}

/** Whether the sentence describes the number as a fall or a loss. */
export function isFall(tokens: Tokens, { first, next }: Mention): boolean {
  const before = tokens.slice(Math.max(0, first - WORDS_BEFORE), first)
  const sentence = before.slice(before.findLastIndex(({ key }) => key === '.' || key === ';') + 1)
  const after = tokens.slice(next, next + WORDS_AFTER)
  return [...sentence, ...after].some(({ key }) => isNegativeWord(key))
}

/**
 * Whether a figure has the verb of the one before it, as in "fell 5% in Java, 4% in Bali and 3% in Riau",
 * or "fell in Java (5%) and Bali (4%)".
 */
export function continuesList(tokens: Tokens, before: Mention, mention: Mention): boolean {
  const between = tokens.slice(before.next, mention.first)
  const link = between.findLast(
    ({ key, text }) => !BY.has(key) && key !== '(' && !/^\p{Lu}/u.test(text),
  )
  const isOwnVerb = (_: unknown, at: number): boolean =>
    directionAt(tokens, before.next + at) !== undefined
  return (
    LIST_LINKS.has(link?.key ?? '') &&
    before.units[0] !== undefined &&
    before.units[0].dimension === mention.units[0]?.dimension &&
    !between.some(({ key, startsLine }) => startsLine || /^[.;:]$/.test(key)) &&
    !tokens.slice(before.next, mention.next + WORDS_AFTER).some(isOwnVerb)
  )
}

export function isNegativeWord(word: string): boolean {
  return FALLING.test(word)
}
