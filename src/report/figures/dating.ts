import { periodIn } from '../tables/period.ts'
import type { Bound } from './clauses.ts'
import type { InTable } from './evidence.ts'
import { isMovementWord, isReporting, namesPartOfYear, telling } from './words.ts'

// Whether a claim's period is that of a cell.

export type Dating = { type: 'same' | 'unsure' } | { type: 'other'; meant?: InTable }

const SAME: Dating = { type: 'same' }
const UNSURE: Dating = { type: 'unsure' }

const subjects = new WeakMap<InTable, string>()

/** A period is wrong only in a table that tells its figures apart by their periods. `isNamed` if the words are wholly the cell's. */
export function datingOf(figure: Bound, found: InTable, isNamed: boolean): Dating {
  const { sentence } = figure
  const own = found.cell.period
  const period = figure.period ?? (isNamed ? sharedPeriod(figure) : undefined)
  if (!own) return period ? UNSURE : SAME
  // An alias such as "change from 2023" may name any period. One that the rows themselves have is sure.
  const isByAlias =
    found.table.columns[found.column]?.isFromQuery && own === periodIn(found.cell.heading)
  if (isByAlias) return UNSURE
  const series = seriesOf(found)
  const isOnlyPeriod =
    series.length === 0 && found.inRow.every(({ cell }) => (cell.period ?? own) === own)
  if (!period) return sentence.years.length === 0 && isOnlyPeriod ? SAME : UNSURE

  if (found.evidence.query && isOnlyPeriod) return datingOfResult(period, own)

  const candidates = series.filter((one) => overlaps(period, periodOf(one)))
  const exact = candidates.find((one) => periodOf(one) === period)
  if (!overlaps(period, own)) {
    const mayBeOwn = isOnlyPeriod || mayBeFiscal(figure, period, own)
    return mayBeOwn ? UNSURE : { type: 'other', meant: exact ?? candidates[0] }
  }
  // A whole year's figure, where the table has one for the quarter that is named.
  if (exact && period.startsWith(own)) return { type: 'other', meant: exact }
  // "The quarter ended June 30" shares its last day with the half and with the year.
  if (namesPartOfYear(sentence.text) && !/[QH]/.test(period)) return UNSURE
  const isTheOne = own === period || (candidates.length === 0 && own.startsWith(period))
  return isTheOne || (isOnlyPeriod && !/[QH]/.test(period)) ? SAME : UNSURE
}

/** A query's period is that of the rows that it read, so it is neither a rough one nor a fiscal year's name. */
function datingOfResult(period: string, own: string): Dating {
  const year = own.slice(0, 4)
  const isWholeYear = period === year && own === `${year}-01/${year}-12`
  const isInMonth = period !== year && own.startsWith(`${period}-`)
  if (period === own || isWholeYear || isInMonth) return SAME
  return period.startsWith(year) && !overlaps(period, own) ? { type: 'other' } : UNSURE
}

export function isOtherPeriod(figure: Bound, { cell }: InTable): boolean {
  const [period, own] = [figure.period, cell.period]
  return Boolean(period && own && !overlaps(period, own) && !mayBeFiscal(figure, period, own))
}

/** In "In 2024 sales were 5 and costs 4", a figure with a subject of its own has the year of the other. */
function sharedPeriod({ role, clause, sentence }: Bound): string | undefined {
  if (role || sentence.years.length !== 1 || telling(clause).size === 0) return undefined
  return sentence.figures.find((one) => one.period && one.role !== 'from')?.period
}

/** A fiscal year is often named for the year before the one in which it ends. */
function mayBeFiscal({ sentence }: Bound, period: string, own: string): boolean {
  const before = String(Number(own.slice(0, 4)) - 1)
  return endsEarly(own) && /\b(?:FY|fis[ck]al)/i.test(sentence.text) && overlaps(period, before)
}

export function endsEarly(period: string): boolean {
  return /^\d{4}-0[1-6]/.test(period)
}

/** The cells that count the same thing at other times. */
export function seriesOf(own: InTable): InTable[] {
  const subject = subjectOf(own)
  return [...own.inRow, ...own.inColumn].filter(
    (one) => one.cell.period && one.cell.period !== own.cell.period && subjectOf(one) === subject,
  )
}

/** Those of its series that come before it and are as long, the latest first. */
export function earlierThan(own: InTable): InTable[] {
  const lengthOf = (one: InTable): string | undefined => /[QH]/.exec(periodOf(one))?.[0]
  return seriesOf(own)
    .filter((one) => periodOf(one) < periodOf(own) && lengthOf(one) === lengthOf(own))
    .sort((one, other) => periodOf(other).localeCompare(periodOf(one)))
}

export function periodOf({ cell }: InTable): string {
  return cell.period ?? ''
}

export function yearOf(cell: InTable): number {
  return Number.parseInt(periodOf(cell), 10)
}

function subjectOf(found: InTable): string {
  const known = subjects.get(found)
  if (known !== undefined) return known
  const measure = [...found.heading].filter((word) => !isReporting(word) || isMovementWord(word))
  const subject = [
    ...found.label,
    '|',
    ...found.section,
    '|',
    ...measure,
    found.cell.unit === '%',
  ].join()
  subjects.set(found, subject)
  return subject
}

/** Whether two periods could be one. Of parts of a year, only those of one kind are compared. */
export function overlaps(one: string, other: string): boolean {
  const years = (period: string): string[] => period.match(/\d{4}/g) ?? []
  if (!years(one).some((year) => years(other).includes(year))) return false
  const kindOf = (period: string): string | undefined =>
    /^\d{4}-([QH]|(?=\d\d(?:-\d\d)?$))/.exec(period)?.[1]
  const kind = kindOf(one)
  return kind === undefined || kind !== kindOf(other) || one.slice(0, 7) === other.slice(0, 7)
}
