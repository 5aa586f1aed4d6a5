import type { Bound } from '../clauses.ts'
import { overlaps } from '../dating.ts'
import type { InTable } from '../evidence.ts'
import { columnName, isAbbreviated, type NameOf, rowName, strayWords } from '../naming.ts'
import type { Operation } from '../operations.ts'
import type { Outcome } from '../outcome.ts'
import { isWithin, shared } from '../words.ts'
import { againstResult, MOST_IN_LINE, unlessSure, type Worked } from './result.ts'

// Operations on several things at one time.

/** The cells above and below `first`, or those beside it, and what the claim says of them. */
interface Line {
  first: InTable
  nameOf: NameOf
  cells: InTable[]
  /** Those of whose name the claim has half or more. */
  said: InTable[]
  totals: InTable[]
  /** The one that the claim names, if it does not name `first`. */
  instead: InTable | undefined
}

/** With `first` as the first of its inputs. */
export function across(figure: Bound, first: InTable, operations: Operation[]): Outcome[] {
  const { years } = figure.sentence
  const { period } = first.cell
  if (period && years.length > 0 && !years.some((year) => overlaps(year, period))) return []
  const lines = [
    lineOf(figure, first, first.inColumn, rowName),
    lineOf(figure, first, first.inRow, columnName),
  ]
  return lines.flatMap((line) =>
    operations.flatMap((operation) =>
      inputsOf(operation, line).flatMap((inputs) => {
        const worked = againstResult(figure, operation, inputs)
        return (worked && asNamed(figure, worked, line)) ?? []
      }),
    ),
  )
}

function lineOf(figure: Bound, first: InTable, all: InTable[], nameOf: NameOf): Line {
  const { words, years } = figure.sentence
  const { unit, period } = first.cell
  const isToldByPeriod = nameOf(first).size === 0
  const cells = all.filter(
    ({ cell }) => cell.unit === unit && (cell.period === period || isToldByPeriod),
  )
  const isSaid = (one: InTable): boolean => {
    if (shared(nameOf(one), words) * 2 >= Math.max(nameOf(one).size, 1)) return true
    if (nameOf === rowName && isAbbreviated(figure, one)) return true
    return one.cell.period !== period && years.includes(one.cell.period ?? '')
  }
  const said = cells.filter(isSaid)
  const largest = cells.reduce((most, { cell }) => Math.max(most, Math.abs(cell.value)), 0)
  const totals = cells.filter(
    (one) =>
      nameOf(one).has('total') || nameOf(one).has('jumlah') || Math.abs(one.cell.value) === largest,
  )
  const instead = said.includes(first)
    ? undefined
    : said.find((one) => !totals.includes(one) && isWithin(nameOf(one), words))
  return { first, nameOf, cells, said, totals, instead }
}

/** A share is tried for any cell, so that the writer can be told whose it is. */
function inputsOf(operation: Operation, line: Line): InTable[][] {
  if (operation === 'share') return pairsIn(line)
  if (operation === 'compound-growth' || line.instead) return []
  const pairs = line.said.includes(line.first) ? pairsIn(line) : []
  // Shares add up and rates do not, so percentages are added only where the claim names each.
  if (operation === 'sum' && line.first.cell.unit === '%')
    return [...pairs, ...runsIn(line)].filter((run) => run.every((one) => line.said.includes(one)))
  return operation === 'sum' || operation === 'mean' ? [...pairs, ...runsIn(line)] : pairs
}

function pairsIn({ first, said, totals }: Line): InTable[][] {
  const others = [...new Set([...said, ...totals])].filter((one) => one !== first)
  return others.slice(0, MOST_IN_LINE).map((other) => [first, other])
}

/** From `first` to the end of the line, or of its section, or else all that the claim names. */
function runsIn({ first, cells, said, totals }: Line): InTable[][] {
  const rest = cells.slice(cells.indexOf(first))
  const inSection = rest.filter(({ cell }) => cell.section === first.cell.section)
  const runs = [rest, inSection, said].map((run) => run.filter((one) => !totals.includes(one)))
  // The largest of a line is a total only if it is not one of the parts.
  return [...runs, rest, said].filter((run) => run.length > 1 && run[0] === first)
}

function asNamed(figure: Bound, worked: Worked, line: Line): Outcome | undefined {
  const { calculation } = worked
  if (line.instead)
    return { status: 'refused', fault: 'row', calculation, found: line.first, meant: line.instead }
  // Which of two rows is the base is for the editor to read.
  if (worked.status === 'refused' && worked.fault === 'direction') return undefined
  return unlessSure(worked, isSure(figure, worked, line))
}

function isSure({ sentence, lead }: Bound, { calculation }: Worked, line: Line): boolean {
  const { operation, inputs } = calculation
  const { first, nameOf, cells, said, totals } = line
  const { words, years } = sentence
  if (operation !== 'share' && operation !== 'sum' && operation !== 'mean') return false
  if (first.cell.period && (years.length !== 1 || !isOnlyOfYear(first))) return false
  // The part is named before its share, and the whole after it.
  if (operation === 'share' && !(lead && isWithin(nameOf(first), lead))) return false
  const isWhole = (one: InTable): boolean => one !== first && totals.includes(one)
  /** Where each section has a row of that name, the section must be named too. */
  const isNamed = (one: InTable): boolean => {
    const hasNamesake = cells.some(
      (other) =>
        other !== one &&
        isWithin(nameOf(one), nameOf(other)) &&
        other.cell.section !== one.cell.section,
    )
    return isWithin(nameOf(one), words) && (!hasNamesake || isWithin(one.section, words))
  }
  const isLeftOut = (one: InTable): boolean =>
    !inputs.includes(one) &&
    isNamed(one) &&
    !inputs.some((input) => isWithin(nameOf(one), nameOf(input)))
  const areNamed = inputs.every((one) => isNamed(one) || (operation === 'share' && isWhole(one)))
  return areNamed && !said.some(isLeftOut) && strayWords(words, inputs) === 0
}

function isOnlyOfYear({ cell: { period = '' }, inRow }: InTable): boolean {
  const year = period.slice(0, 4)
  return (
    period === year ||
    !inRow.some(({ cell }) => cell.period !== period && cell.period?.startsWith(year))
  )
}
