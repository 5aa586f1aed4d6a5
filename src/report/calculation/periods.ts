import { unique } from '../../lib/text.ts'
import { endsEarly } from '../figures/dating.ts'
import { lengthOf, periodIn, yearsIn } from '../tables/period.ts'
import type { Operand } from './operand.ts'
import type { Result, Slot } from './result.ts'

const FISCAL_YEAR = /\b(?:FY|fis[ck]al(?: year)?|tahun buku) ?(\d{4})\b/gi
const DAY = /^\d{4}-\d\d-\d\d$/

/** The periods of some inputs, if they are unlike, as a year and a quarter are. Any two days are alike. */
export function unlikePeriods(operands: Operand[]): string | undefined {
  const periods = unique(operands.flatMap((one) => one.period ?? one.labelPeriod ?? []))
  const lengths = unique(periods.map((period) => (DAY.test(period) ? 'day' : lengthOf(period))))
  return lengths.length > 1 ? periods.join(', ') : undefined
}

/**
 * The years of a result's inputs, if its sentence names another, or dates a change by its base.
 * It may name the years of the inputs `beside` them, but not as this result's.
 */
export function otherYears(
  text: string,
  { period = '' }: Slot,
  { operands, later }: Result,
  beside: Operand[],
): string | undefined {
  const own = unique(operands.flatMap(yearsOf)).sort()
  const isOwn = (year: string): boolean => own.includes(year)
  const ends = yearsIn(period)
  const others = beside.flatMap(yearsOf).filter((year) => !isOwn(year) && !ends.includes(year))
  const named = yearsIn(text).filter((year) => !others.includes(year))
  if (named.length === 0 || own.length === 0) return undefined
  // An input with no period may be of any year that is named.
  const areAllDated = operands.every((one) => yearsOf(one).length > 0)
  const isOfBase = later && ends.length > 0 && !ends.some((year) => yearsOf(later).includes(year))
  const isRight = areAllDated ? named.every(isOwn) && !isOfBase : !later || named.some(isOwn)
  return isRight ? undefined : own.join(', ')
}

/**
 * The text as it would be with one name for its fiscal year, in each way, if it has both: the year that
 * ends early in 2031, and "fiscal 2030". Only the editor can tell that they are the same year.
 */
export function withOneFiscalYear(text: string): string[] {
  return [...text.matchAll(FISCAL_YEAR)].flatMap(([, year = '']) => {
    const next = String(Number(year) + 1)
    const [date = ''] = new RegExp(`(?:\\S+ ){1,2}${next}`).exec(text) ?? []
    return endsEarly(periodIn(date) ?? '')
      ? [text.replaceAll(next, year), text.replaceAll(year, next)]
      : []
  })
}

function yearsOf({ period = '', labelPeriod = '' }: Operand): string[] {
  return yearsIn(`${period} ${labelPeriod}`)
}
