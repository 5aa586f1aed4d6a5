import { wordSet } from '../../i18n/word-set.ts'
import type { Bound } from './clauses.ts'
import { isNegativeWord } from './qualifiers.ts'
import { tokenize } from './tokens.ts'

// The sign that a source gives a figure in words.

const BY = /^(?:by|of|sebesar|senilai|sebanyak)$/
const LOSSES = wordSet('loss losses deficit deficits rugi kerugian defisit')
const FALLS = wordSet('decline decrease drop fall contraction penurunan kontraksi')
const CHANGES = wordSet('change growth perubahan pertumbuhan')
const GAINS = wordSet(
  'profit profits income earnings gain gains surplus increase laba untung keuntungan kenaikan',
)

/** "Fell 7%" is -7 and "fell to 7%" is 7. Undefined if the word for a fall or a loss stands further off. */
export function signInProse(found: Bound): 1 | -1 | undefined {
  const { sign, bound } = found.mention
  if (sign !== 'either') return sign === 'negative' ? -1 : 1
  if (found.role) return found.direction === 'down' ? 1 : undefined
  const { before, after } = around(found)
  const words = tokenize(before).filter(({ key }) => !BY.test(key))
  const beside = [
    ...(bound ? words.slice(-3, -1) : words.slice(-1)),
    ...tokenize(after).slice(0, 1),
  ]
  return beside.some(({ key }) => isNegativeWord(key)) ? -1 : undefined
}

/** "Net loss" does. "Net income (loss)" and "change in the deficit" allow both signs, and do not. */
export function namesLoss(name: string): boolean {
  return has(name, LOSSES) && !namesGain(name) && !has(name, CHANGES)
}

/** Whether what it counts is how far something is below zero, as a loss and a decline are. */
export function namesSize(name: string): boolean {
  return namesLoss(name) || (has(name, FALLS) && !namesGain(name) && !has(name, CHANGES))
}

export function namesGain(name: string): boolean {
  return has(name, GAINS)
}

function has(name: string, words: ReadonlySet<string>): boolean {
  return tokenize(name).some(({ key }) => words.has(key))
}

/** The text of its sentence since the amount before it, and all that follows it. */
export function around({ sentence, start }: Bound): { before: string; after: string } {
  let [before, after] = ['', sentence.text]
  for (const { text } of sentence.figures.filter((one) => one.start <= start)) {
    const at = [...after.matchAll(/(?<![\p{L}\d]|\d[.,])/gu)].find(
      ({ index }) => after.startsWith(text, index) && !/\d/.test(after[index + text.length] ?? ''),
    )?.index
    before = after.slice(0, at ?? 0)
    after = after.slice((at ?? 0) + text.length)
  }
  return { before, after }
}
