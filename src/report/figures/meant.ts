import { sizeOfCell } from '../tables/cell.ts'
import { type Bound, subjectOf } from './clauses.ts'
import { datingOf, isOtherPeriod, yearOf } from './dating.ts'
import { contextOf, type InTable } from './evidence.ts'
import { isOfKind } from './fit.ts'
import { isSameMeasure, isWhollyOwn, namingOf, strayWords } from './naming.ts'
import { nearestOf } from './nearest.ts'
import { isInTable, type Outcome } from './outcome.ts'
import { isWithin, telling } from './words.ts'

// From a claim's words to a cell, whatever its value. In a long document nearly any number stands
// somewhere, so what the named cell says counts for more than a like number elsewhere.

/** Two tables may round one amount differently. */
const ROUNDING = 1.01

/** The outcome that stands, of all that the evidence makes of a figure. */
export function weigh(figure: Bound, outcomes: Outcome[], tables: InTable[][]): Outcome {
  const cells = tables.flat()
  const meant = cells
    .filter((cell) => isMeant(figure, cell))
    .sort((one, other) => sizeOfCell(other.cell) - sizeOfCell(one.cell))
  const all = outcomes.map((one): Outcome => {
    if (one.status === 'open' && one.onlyAddsWords && isInTable(one.found))
      return { ...one, onlyAddsWords: !isOnlyPart(one.found, namesakesOf(one.found, cells)) }
    if (one.status !== 'matched') return one
    const { found, calculation } = one
    const [input] = calculation?.inputs ?? []
    const isNamed = (cell: InTable): boolean => isWhollyOwn(namingOf(figure, cell))
    if (input && isOnlyPart(input, namesakesOf(input, cells).filter(isNamed)))
      return { status: 'open', doubt: 'calculation', calculation }
    const isPart = isInTable(found) && isOnlyPart(found, meant)
    return isPart ? { status: 'open', doubt: 'words', found } : one
  })
  const refutations = all.filter((one) => cellsAgainst({ ...one, bound: figure }).length > 0)
  if (meant[0] && !meant.some((cell) => isCoarser(cell, figure)))
    refutations.push({ status: 'refused', fault: 'value', meant: meant[0] })
  if (refutations.length === 0) return nearestOf(figure, all)
  const standing = all.filter(
    (one) => one.status === 'matched' || (one.status === 'open' && couldBeMeant(figure, one)),
  )
  return nearestOf(figure, [...standing, ...refutations])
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

/** A table's 7% does not refute 7.2%, which its other rows may give. */
function isCoarser({ cell }: InTable, { mention }: Bound): boolean {
  const [{ value, step } = { value: 0, step: 1 }] = mention.amounts
  const factor = (mention.scale ?? 1) / (cell.scale ?? 1)
  return (
    step * factor < cell.step && Math.abs(value * factor - Math.abs(cell.value)) < cell.step / 2
  )
}

/** The cells of other tables that have its name, as "Revenues" in each segment's. */
function namesakesOf(own: InTable, cells: InTable[]): InTable[] {
  return cells.filter(
    (one) =>
      one.context !== own.context &&
      one.cell.period === own.cell.period &&
      one.cell.unit === own.cell.unit &&
      isWithin(own.label, one.label),
  )
}

/**
 * Where the words fit two cells of a document, such as marketing and its share of stock pay, they mean the whole.
 * Of two percentages, the larger need not be the whole's.
 */
function isOnlyPart(found: InTable, others: InTable[]): boolean {
  const isLarger = (one: InTable, other: InTable): boolean =>
    sizeOfCell(one.cell) > sizeOfCell(other.cell) * ROUNDING
  return others.some(
    (one) =>
      one.evidence.source?.location === found.evidence.source?.location &&
      (isLarger(one, found) || (found.cell.unit === '%' && isLarger(found, one))),
  )
}

/** Whether the place where a value was found speaks of all that the claim's subject does, and of its time. */
function couldBeMeant(figure: Bound, { found, calculation }: Outcome): boolean {
  const subject = subjectOf(figure)
  if (calculation) return strayWords(subject, calculation.inputs) === 0
  if (isInTable(found)) return strayWords(subject, [found]) === 0 && !isOtherPeriod(figure, found)
  if (!found || found.evidence.isHearsay) return true
  const context = contextOf(found.evidence)
  return [...subject].every((word) => found.sentence.words.has(word) || context.has(word))
}
