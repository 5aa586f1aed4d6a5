import type { Bound } from '../clauses.ts'
import { earlierThan, overlaps, periodOf, seriesOf, yearOf } from '../dating.ts'
import type { InTable } from '../evidence.ts'
import { isPercent } from '../mention.ts'
import { isWhollyOwn, namingOf, tellsMovement } from '../naming.ts'
import { IN_PERCENT, MOVEMENTS, type Operation } from '../operations.ts'
import type { Outcome } from '../outcome.ts'
import { namesPartOfYear } from '../words.ts'
import { againstResult, MOST_IN_LINE, resultOf, unlessSure, type Worked } from './result.ts'

// Operations on one thing at several times.

/** The cells from one period to another, in order. `isNamed` if the claim means just these two ends. */
interface Stretch {
  cells: InTable[]
  isNamed: boolean
}

/** With `last` as the latest of its inputs. */
export function overTime(figure: Bound, last: InTable, operations: Operation[]): Outcome[] {
  return stretchesTo(figure, last).flatMap((stretch) =>
    operations.flatMap((operation) => {
      const fitting = inputsOf(operation, stretch).flatMap(
        (inputs) => againstResult(figure, operation, inputs) ?? [],
      )
      if (fitting.length === 0) return miscalculated(figure, operation, stretch, last)
      return fitting.map((worked) => asNamed(figure, worked, stretch, last))
    }),
  )
}

/** Those that the claim's years allow. One year is an end, "in 2024", or a start, "since 2020". */
function stretchesTo(figure: Bound, last: InTable): Stretch[] {
  const { years } = figure.sentence
  const isSaid = (cell: InTable): boolean => years.some((year) => overlaps(year, periodOf(cell)))
  if (!last.cell.period || (years.length > 1 && !isSaid(last))) return []
  const earlier = earlierThan(last).slice(0, MOST_IN_LINE)
  return earlier.flatMap((first, position) => {
    const said = [first, last].filter(isSaid).length
    if (said < Math.min(years.length, 2)) return []
    const isNamed = said === 2 || (isSaid(last) && position === 0)
    const cells = [...earlier.slice(0, position + 1).toReversed(), last]
    return { cells, isNamed }
  })
}

function inputsOf(operation: Operation, { cells }: Stretch): InTable[][] {
  const ends = [...cells.slice(0, 1), ...cells.slice(-1)]
  if (operation === 'share' || (operation === 'sum' && cells[0]?.cell.unit === '%')) return []
  if (operation === 'ratio') return [ends.toReversed()]
  return MOVEMENTS.includes(operation) || cells.length === 2 ? [ends] : [cells, ends]
}

function asNamed(figure: Bound, worked: Worked, stretch: Stretch, last: InTable): Outcome {
  const naming = namingOf(figure, last)
  if (naming.type === 'other')
    return {
      status: 'refused',
      fault: 'row',
      calculation: worked.calculation,
      found: last,
      meant: naming.other,
    }
  const isDated = stretch.isNamed && isByYears(figure, last) && !runsBackwards(figure)
  return unlessSure(worked, isWhollyOwn(naming) && isDated)
}

/** What the named cells do come to, so that the writer can be told. */
function miscalculated(
  figure: Bound,
  operation: Operation,
  stretch: Stretch,
  last: InTable,
): Outcome[] {
  const isSpokenOf = MOVEMENTS.includes(operation)
    ? tellsMovement(figure)
    : figure.sentence.years.length > 1
  const fitsUnit = figure.mention.units.some(isPercent) === IN_PERCENT.includes(operation)
  if (!stretch.isNamed || !isSpokenOf || !fitsUnit || !isByYears(figure, last)) return []
  const [inputs] = inputsOf(operation, stretch)
  const calculation = inputs && resultOf(operation, inputs)
  if (!calculation || namingOf(figure, last).type !== 'own') return []
  return [{ status: 'refused', fault: 'arithmetic', calculation }]
}

/** "From 2024 to 2023". */
function runsBackwards({ sentence }: Bound): boolean {
  const [, from = '', to = ''] =
    /\b(?:from|dari) (\d{4}) (?:to|ke) (\d{4})\b/i.exec(sentence.text) ?? []
  return from > to
}

/** Among quarters or months, years do not tell which two are compared. */
function isByYears({ sentence }: Bound, last: InTable): boolean {
  const isQuarter = (cell: InTable): boolean => /[QH]/.test(periodOf(cell))
  const others = seriesOf(last).filter((one) => isQuarter(one) === isQuarter(last))
  const years = [last, ...others].map(yearOf)
  return new Set(years).size === years.length && namesPartOfYear(sentence.text) === isQuarter(last)
}
