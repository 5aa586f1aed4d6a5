import { type Bound, subjectOf } from './clauses.ts'
import { datingOf, yearOf } from './dating.ts'
import { contextOf, type InTable } from './evidence.ts'
import { isOfKind } from './fit.ts'
import { isSameMeasure, isWhollyOwn, namingOf, strayWords } from './naming.ts'
import { ABSENT, bestOf, isInTable, type Outcome } from './outcome.ts'
import { isWithin, telling } from './words.ts'

// From a claim's words to a cell, whatever its value. In a long document nearly any number stands
// somewhere, so what the named cell says counts for more than a like number elsewhere.

/** Two tables may round one amount differently. */
const ROUNDING = 1.01

/** The outcome that stands, of all that the evidence makes of a figure. */
export function weigh(figure: Bound, outcomes: Outcome[], tables: InTable[][]): Outcome {
  const meant = tables
    .flatMap((table) => table.filter((cell) => isMeant(figure, cell)))
    .sort((one, other) => sizeOf(other) - sizeOf(one))
  const all = outcomes.map(
    (one): Outcome =>
      isOnlyPart(one, meant) ? { status: 'open', doubt: 'words', found: one.found } : one,
  )
  const refutations = all.filter((one) => cellsAgainst({ ...one, bound: figure }).length > 0)
  if (meant[0]) refutations.push({ status: 'refused', fault: 'value', meant: meant[0] })
  if (refutations.length === 0) return bestOf(all) ?? ABSENT
  const standing = all.filter(
    (one) => one.status === 'matched' || (one.status === 'open' && hasAllWords(figure, one)),
  )
  return bestOf([...standing, ...refutations]) ?? ABSENT
}

/** The cells that refute a figure: its words name them, and they say otherwise. None, if it is merely not found. */
export function cellsAgainst(figure: Outcome & { bound: Bound }): InTable[] {
  if (figure.status !== 'refused') return []
  const { bound, calculation, meant, found } = figure
  if (!calculation)
    return [meant, found]
      .filter(isInTable)
      .filter((cell) => isMeant(bound, cell))
      .slice(0, 1)
  const { inputs } = calculation
  const years = inputs.map(yearOf)
  const isOverYears =
    new Set(years).size === inputs.length && bound.sentence.years.includes(`${years.at(-1)}`)
  return isOverYears && inputs.every((cell) => isWhollyOwn(namingOf(bound, cell))) ? inputs : []
}

function isMeant(figure: Bound, found: InTable): boolean {
  if (!isWithin(found.label, figure.sentence.words) || telling(found.label).size === 0) return false
  if (strayWords(figure.clause, [found]) > 0 || !isOfKind(figure.mention, found.cell)) return false
  if (!isSameMeasure(figure, found) || datingOf(figure, found, true).type !== 'same') return false
  return isWhollyOwn(namingOf(figure, found))
}

/** Where the words fit two cells of a document, such as marketing and its share of stock pay, they mean the whole. */
function isOnlyPart({ status, found }: Outcome, meant: InTable[]): boolean {
  if (status !== 'matched' || !isInTable(found)) return false
  const isSameSource = ({ evidence }: InTable): boolean =>
    evidence.source?.location === found.evidence.source?.location
  return meant.some((one) => isSameSource(one) && sizeOf(one) > sizeOf(found) * ROUNDING)
}

/** Whether the place where a value was found speaks of all that the claim's subject does. */
function hasAllWords(figure: Bound, { found, calculation }: Outcome): boolean {
  const subject = subjectOf(figure)
  if (calculation) return strayWords(subject, calculation.inputs) === 0
  if (isInTable(found)) return strayWords(subject, [found]) === 0
  if (!found || found.evidence.isHearsay) return true
  const context = contextOf(found.evidence)
  return [...subject].every((word) => found.sentence.words.has(word) || context.has(word))
}

function sizeOf({ cell }: InTable): number {
  return Math.abs(cell.value) * (cell.scale ?? 1)
}
