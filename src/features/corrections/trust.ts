import { type Document, textOf } from '../../documents/document.ts'
import { termsOf } from '../../i18n/terms.ts'
import type { Revision } from '../../report/correction.ts'
import type { Passage } from '../../report/source.ts'

// A replay says what a source holds at this moment. Nobody reads a check's findings before they are
// posted, so these tell a revision from a mishap.

/** Of the words that the thread read in a source, the share that a revision of it still has. */
const ALIKE = 0.5

/** A login wall or an error page often comes with a status of 200. Figures do not count: all may be revised. */
export function isSameDocument({ blocks }: Document, read: Passage[]): boolean {
  const wordsOf = (texts: string[]): Set<string> =>
    new Set(texts.flatMap((text) => termsOf(text)).filter((term) => !/\d/.test(term)))
  const known = [...wordsOf(read.map(({ text }) => text))]
  const present = wordsOf(blocks.map(textOf))
  return known.filter((word) => present.has(word)).length >= ALIKE * known.length
}

/** A file that was cut short loses its last rows, or the last digits of a figure. */
export function mayBeCut({ from, to = '' }: Revision): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')
  return bare(from) !== bare(to) && bare(from).startsWith(bare(to))
}
