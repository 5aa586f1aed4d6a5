import type { Bound } from '../clauses.ts'
import { isPercent } from '../mention.ts'
import { IN_PERCENT, MOVEMENTS, OPERATIONS, type Operation } from '../operations.ts'

// Which operations a figure could be the result of.

const CUES: Record<Operation, RegExp> = {
  change:
    /\b(?:chang|[id][ne]creas|differ|gap|more|less|fewer|exceed|perubahan|berubah|selisih|lebih)/i,
  growth: /\b(?:chang|[id][ne]creas|growth|differ|more|less|perubahan|berubah|pertumbuhan|lebih)/i,
  'compound-growth': /\b(?:CAGR|compound|annual|a year|per year|per tahun|majemuk)/i,
  share:
    /\b(?:share|proportion|percent|ra[ts]io|margin|of|ma[dk]es? up|account|represent|porsi|pangsa|persen|proporsi|dari|menyumbang)/i,
  ratio: /\b(?:ratio|times|rasio|kali)\b|\dx\b/i,
  sum: /\b(?:total|sum|combined|(?:al)?together|both|[ck]umulati|jumlah|gabungan|seluruh)/i,
  mean: /\b(?:averag|mean\b|rata-rata|rerata)/i,
}
/** No list has all the ways in which a writer can say these. */
const COMMON: readonly Operation[] = ['change', 'growth', 'share', 'sum']

/** Those that the claim's words speak of. */
export function cuedOperations(figure: Bound): Operation[] {
  return OPERATIONS.filter((operation) => canGive(operation, figure) && isCued(operation, figure))
}

/** Those that the words may speak of all the same. A single digit would fit one of them by chance. */
export function uncuedOperations(figure: Bound): Operation[] {
  if (!/[1-9][.,]?\d/.test(figure.text)) return []
  return COMMON.filter((operation) => canGive(operation, figure) && !isCued(operation, figure))
}

/** The mean of some shares is in percent too, and so, loosely, is their change. "To 7" is no change. */
function canGive(operation: Operation, { mention, role }: Bound): boolean {
  if (role && MOVEMENTS.includes(operation)) return false
  return mention.units.some(isPercent) || !IN_PERCENT.includes(operation)
}

function isCued(operation: Operation, { sentence, direction }: Bound): boolean {
  if (direction && (operation === 'change' || operation === 'growth')) return true
  return CUES[operation].test(sentence.text)
}
