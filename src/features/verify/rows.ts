import type { Document } from '../../documents/document.ts'
import { passagesOf } from '../../documents/passages.ts'
import { unique } from '../../lib/text.ts'
import type { Evidence } from '../../report/figures/evidence.ts'

// The gate checks a claim against the few passages that it cites. Here nothing is cited, and a data
// file is too long to check whole, so its rows are looked up by the claim's words and digits.

const MOST_ROWS_WHOLE = 3000
const MOST_ROWS_CHOSEN = 60
const TERM = /\p{L}+|\d+(?:[.,]\d+)*/gu

/** Which rows a claim is not checked against: those that are `far` from its words, or `packed` ones too. */
export type Unchecked = 'far' | 'packed'

export interface Chosen {
  passages: Evidence[]
  unchecked?: Unchecked
}

/** Gives the passages to check a claim against. For most files that is all of them, as one and the same array. */
export function passageChooser(document: Document): (claim: string) => Chosen {
  const passages = [...passagesOf(document)].map(({ excerpt }) => excerpt)
  const isPacked = document.blocks.some((block) => block.kind === 'table' && block.packed)
  const rows = passages.flatMap((passage) =>
    (passage.table?.rows ?? []).map(({ cells, section = '' }) => ({ passage, cells, section })),
  )
  const isPaged = passages.some(({ page }) => page !== undefined)
  if (!isPacked && (isPaged || rows.length <= MOST_ROWS_WHOLE)) return () => ({ passages })

  const postings = new Map<string, number[]>()
  rows.forEach(({ passage, cells, section }, row) => {
    for (const term of termsIn([passage.sheet, section, ...cells].join(' '))) {
      const holders = postings.get(term)
      if (holders) holders.push(row)
      else postings.set(term, [row])
    }
  })
  return (claim) => {
    const scores = new Map<number, number>()
    for (const term of termsIn(claim)) {
      const holders = postings.get(term) ?? []
      const rarity = Math.log(1 + rows.length / holders.length)
      for (const row of holders) scores.set(row, (scores.get(row) ?? 0) + rarity)
    }
    const best = [...scores].sort(([, one], [, other]) => other - one).slice(0, MOST_ROWS_CHOSEN)
    const chosen = new Set(best.map(([row]) => rows[row]?.passage))
    return {
      passages: passages.filter((passage) => !passage.table || chosen.has(passage)),
      unchecked: isPacked ? 'packed' : 'far',
    }
  }
}

/** A number is its digits alone, so that 1,250.5 finds 1.250,50. */
function termsIn(text: string): string[] {
  const terms = text.toLowerCase().match(TERM) ?? []
  return unique(terms.map((term) => term.replace(/[.,]/g, '').replace(/(?<=\d)0+$/, '')))
}
