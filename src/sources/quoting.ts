import { type PassageIndex, segmentsOf } from './passage-index.ts'
import { runKeys, WORDS_IN_A_ROW, wordsOf } from './ranking/keys.ts'
import { visitHolders } from './ranking/segment.ts'

/** Whether a text shares five words in a row with any other, whatever their case and marks. */
export function quotesAny(text: string, others: Iterable<string>): boolean {
  const words = wordsOf(text)
  const runs = words
    .slice(WORDS_IN_A_ROW - 1)
    .map((_, start) => ` ${words.slice(start, start + WORDS_IN_A_ROW).join(' ')} `)
  if (runs.length === 0) return false
  for (const other of others) {
    const spaced = ` ${wordsOf(other).join(' ')} `
    if (runs.some((run) => spaced.includes(run))) return true
  }
  return false
}

/** The same, against every passage of the indexes. */
export function quotesIndexed(text: string, indexes: PassageIndex[]): boolean {
  return quotesAny(text, suspects(new Set(runKeys(text)), indexes))
}

/** Keys are hashes: a passage that has the words has the key, but not always the reverse. */
function* suspects(keys: Set<number>, indexes: PassageIndex[]): Generator<string> {
  for (const segment of segmentsOf(indexes)) {
    const slots = new Set<number>()
    for (const key of keys) visitHolders(segment, key, (slot) => slots.add(slot))
    for (const slot of slots) yield segment.items[slot]?.excerpt.text ?? ''
  }
}
