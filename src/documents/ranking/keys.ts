// What the index knows a passage by: 32-bit hashes, so that it holds no vocabulary.

export const WORDS_IN_A_ROW = 5

const FNV = { offset: 0x811c9dc5, prime: 0x01000193 }

export function termKey(term: string): number {
  let hash = FNV.offset
  for (let position = 0; position < term.length; position++) {
    hash = Math.imul(hash ^ term.charCodeAt(position), FNV.prime)
  }
  return hash >>> 0
}

const PREFIXES = { text: '', context: '#', name: '@', firstPage: '^' }

/** `context` is a passage's headings. A document's first passage holds `name` and `firstPage`. */
export function keyOf(field: keyof typeof PREFIXES, term: string): number {
  return termKey(PREFIXES[field] + term)
}

/** Every word and number, whatever its case and the marks around it. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase()
  return plain.match(/[\p{L}\p{N}]+/gu) ?? []
}
