import type { Document } from '../../documents/document.ts'
import { passagesOf } from '../../documents/passages.ts'
import { tablesOf } from '../../documents/tables/named.ts'
import { unique } from '../../lib/text.ts'
import { MOST_CELLS } from '../../report/figures/derived/from-cells.ts'
import type { Evidence } from '../../report/figures/evidence.ts'

// The gate checks a claim against the few passages that it cites. Here nothing is cited, and a data
// file is too long to check whole, so its rows are looked up by the claim's words and digits.

const MOST_ROWS_WHOLE = 3000
const MOST_ROWS_CHOSEN = 60
const TERM = /\p{L}+|\d+(?:[.,]\d+)*/gu

/**
 * Which rows a claim is not checked against: those that are `far` from the few that it names, or `any`. That is
 * so where rows are packed, and where its words fit more rows than the check can add up.
 */
export type Unchecked = 'far' | 'any'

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
  const isLong = tablesOf(document).some(
    ({ blocks, columns }) =>
      blocks.reduce((sum, { table }) => sum + table.rows.length, 0) *
        columns.filter(({ holds }) => holds === 'figures').length >
      MOST_CELLS,
  )
  const isWhole = !isPacked && (isPaged || rows.length <= MOST_ROWS_WHOLE)
  if (isWhole && (isPaged || !isLong)) return () => ({ passages })

  const postings = new Map<string, number[]>()
  rows.forEach(({ passage, cells, section }, row) => {
    for (const term of termsIn([passage.sheet, section, ...cells].join(' '))) {
      const holders = postings.get(term)
      if (holders) holders.push(row)
      else postings.set(term, [row])
    }
  })
  const names: string[][] = []
  const namesOf = (row: number): string[] => {
    const { passage, cells = [], section } = rows[row] ?? {}
    const labels = cells.filter((_, at) => passage?.table?.columns[at]?.holds !== 'figures')
    names[row] ??= termsIn([section, ...labels].join(' '))
    return names[row]
  }
  return (claim) => {
    const terms = termsIn(claim)
    const scores = new Map<number, number>()
    for (const term of terms) {
      const holders = postings.get(term) ?? []
      const rarity = Math.log(1 + rows.length / holders.length)
      for (const row of holders) scores.set(row, (scores.get(row) ?? 0) + rarity)
    }
    const best = [...scores].sort(([, one], [, other]) => other - one).slice(0, MOST_ROWS_CHOSEN)
    const chosen = new Set(best.map(([row]) => rows[row]?.passage))
    // A claim's only number is its figure, and names no row.
    const words = terms.filter((term) => /\p{L}/u.test(term))
    const said = terms.length - words.length > 1 ? terms : words
    const fits = [...scores.keys()].map(
      (row) => namesOf(row).filter((one) => said.includes(one)).length,
    )
    const most = fits.reduce((all, one) => Math.max(all, one), 1)
    const named = fits.filter((one) => one === most).length
    const isOfFew = named > 0 && named <= MOST_ROWS_CHOSEN
    return {
      passages: isWhole
        ? passages
        : passages.filter((passage) => !passage.table || chosen.has(passage)),
      unchecked: isPacked || !isOfFew ? 'any' : isWhole ? undefined : 'far',
    }
  }
}

/** A number is its digits alone, so that 1,250.5 finds 1.250,50. */
function termsIn(text: string): string[] {
  const terms = text.toLowerCase().match(TERM) ?? []
  return unique(terms.map((term) => term.replace(/[.,]/g, '').replace(/(?<=\d)0+$/, '')))
}
