import { currency, isMoney, type Unit } from './mention.ts'
import { phrases } from './phrases.ts'
import { type Found, isHyphen, skipHyphen, type Token, type Tokens } from './tokens.ts'

export const SCALE_WORDS = phrases([
  ['hundred, ratus', 1e2],
  ['thousand, ribu, rb', 1e3],
  ['lakh', 1e5],
  ['million, juta, jt, mn, mln, mio', 1e6],
  ['crore', 1e7],
  ['billion, miliar, milyar, milliar, miliyar, bn, bln', 1e9],
  ['trillion, triliun, trilyun, trilliun, tn, trn', 1e12],
  ['quadrillion, kuadriliun', 1e15],
])

/** From ones to trillions. */
export const SCALES = [1, 1e3, 1e6, 1e9, 1e12]

const LETTERS = new Map(Object.entries({ k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 }))
const RUPIAH = currency('IDR').dimension

/** The scale after a number. `units` holds the currency written before it, if any. */
export function readScale(
  tokens: Tokens,
  index: number,
  units: readonly Unit[],
): Found<number> | undefined {
  const token = tokens[index]
  if (!token || token.startsLine) return undefined
  // Without a currency, "bln" is Indonesian shorthand for months.
  if (token.key === 'bln' && !units.some(isMoney)) return undefined
  const word = SCALE_WORDS.from(tokens, skipHyphen(tokens, index))
  if (word) return withLargerScale(tokens, word)
  const isWordStart = isHyphen(tokens, index + 1) && tokens[index + 2]?.kind === 'word'
  if (isWordStart && !token.isJoined) return undefined
  const letter = scaleLetter(token, units)
  return letter ? { value: letter, next: index + 1 } : undefined
}

/** "8 ribu triliun". */
function withLargerScale(tokens: Tokens, first: Found<number>): Found<number> {
  const second = SCALE_WORDS.from(tokens, first.next)
  if (!second || second.value <= first.value) return first
  return { value: first.value * second.value, next: second.next }
}

export function scaleLetter(token: Token, units: readonly Unit[]): number | undefined {
  // Beside rupiah, a capital M is short for "miliar".
  if (token.text === 'M' && units.some(({ dimension }) => dimension === RUPIAH)) return 1e9
  const isScale = units.some(isMoney) || (token.isJoined && /^[kKMBT]$/.test(token.text))
  return isScale ? LETTERS.get(token.key) : undefined
}
