import type { Bound } from '../clauses.ts'
import { overlaps } from '../dating.ts'
import type { InTable } from '../evidence.ts'
import type { Outcome } from '../outcome.ts'
import { isWithin, telling } from '../words.ts'
import { cuedOperations } from './cues.ts'
import { againstResult, MOST_IN_LINE } from './result.ts'

/** A result of two cells in two tables, whose rows the claim names in full. At best it is left to the editor. */
export function betweenTables(figure: Bound, tables: InTable[][]): Outcome | undefined {
  const { words, years } = figure.sentence
  const operations = cuedOperations(figure).filter((one) => one !== 'compound-growth')
  const isNamed = ({ label, cell: { period } }: InTable): boolean =>
    telling(label).size > 0 &&
    isWithin(label, words) &&
    (!period || years.length === 0 || years.some((year) => overlaps(year, period)))
  const named = operations.length > 0 ? tables.flat().filter(isNamed).slice(0, MOST_IN_LINE) : []
  for (const first of named) {
    for (const second of named) {
      const { period, currency } = second.cell
      const isAlike = period === first.cell.period && currency === first.cell.currency
      if (second.context === first.context || !isAlike) continue
      const fitting = operations
        .map((operation) => againstResult(figure, operation, [first, second]))
        .find((worked) => worked && worked.status !== 'refused')
      if (fitting) return { status: 'open', doubt: 'calculation', calculation: fitting.calculation }
    }
  }
  return undefined
}
