import type { Bound } from '../clauses.ts'
import type { InTable } from '../evidence.ts'
import { isAbbreviated } from '../naming.ts'
import type { Operation } from '../operations.ts'
import type { Outcome } from '../outcome.ts'
import { shared } from '../words.ts'
import { across } from './across.ts'
import { cuedOperations, uncuedOperations } from './cues.ts'
import { overTime } from './over-time.ts'

// A figure that stands nowhere may have been worked out. Code tries the operations that the claim's
// words allow, on the cells that they could mean.

/** In a larger table, only rows that the claim has a word of are tried. */
export const MOST_CELLS = 400

export function asCalculated(figure: Bound, tables: InTable[][]): Outcome[] {
  const operations = cuedOperations(figure)
  if (operations.length === 0) return []
  const cells = tables.flatMap((table) =>
    table.length > MOST_CELLS ? namedIn(table, figure) : table,
  )
  return tryOn(cells, figure, operations)
}

/** For words that name a row but no operation that code knows. At best it is left to the editor. */
export function asPerhapsCalculated(figure: Bound, tables: InTable[][]): Outcome | undefined {
  const operations = uncuedOperations(figure)
  if (operations.length === 0) return undefined
  const cells = tables.flatMap((table) => namedIn(table, figure))
  const fitting = tryOn(cells, figure, operations).find(({ status }) => status !== 'refused')
  return fitting && { status: 'open', doubt: 'calculation', calculation: fitting.calculation }
}

function namedIn(table: InTable[], figure: Bound): InTable[] {
  const overlapOf = (cell: InTable): number =>
    shared(cell.label, figure.sentence.words) || Number(isAbbreviated(figure, cell))
  return table
    .map((cell) => ({ cell, overlap: overlapOf(cell) }))
    .filter(({ overlap }) => overlap > 0)
    .sort((one, other) => other.overlap - one.overlap)
    .slice(0, MOST_CELLS)
    .map(({ cell }) => cell)
}

function tryOn(cells: InTable[], figure: Bound, operations: Operation[]): Outcome[] {
  return cells.flatMap((cell) => [
    ...overTime(figure, cell, operations),
    ...across(figure, cell, operations),
  ])
}
