import type { PassageIndex } from './passage-index.ts'

const WORDS_IN_A_ROW = 5

/** Whether a text shares five words in a row with any of the others, whatever their case and marks. */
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
  const passages = new Set(indexes.flatMap(({ postings }) => [...postings.values()].flat()))
  return quotesAny(
    text,
    [...passages].map(({ excerpt }) => excerpt.text),
  )
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  )
}
