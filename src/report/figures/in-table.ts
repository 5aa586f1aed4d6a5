import type { Cell } from '../tables/cell.ts'
import type { Bound } from './clauses.ts'
import type { InTable } from './evidence.ts'
import { isSupported } from './match.ts'
import { currency, isMoney, type Mention, PERCENT, POINTS, type Unit } from './mention.ts'
import { namingOf } from './naming.ts'
import type { Outcome } from './outcome.ts'
import { isNegativeWord } from './qualifiers.ts'
import { tokenize } from './tokens.ts'
import { UNITS } from './units.ts'
import { isReporting } from './words.ts'

// One figure of a claim against one cell.

/** `unsure` if the cell leaves out the unit or the scale that the claim has, or the claim the cell's unit. */
type Fit = 'same' | 'unsure' | 'scale' | 'unit'

const SCALES = [1, 1e3, 1e6, 1e9, 1e12]
const CHANGE = /change|growth|perubahan|pertumbuhan|yoy/i

/** Undefined if the cell's digits are not the figure's. */
export function againstCell(figure: Bound, found: InTable): Outcome | undefined {
  const fit = fitOf(figure.mention, found.cell, found.table.measure.scale !== undefined)
  if (!fit) return undefined
  const naming = namingOf(figure, found)
  const dating = datingOf(figure, found)
  const sign = signOf(figure, found)
  if (naming.type === 'other')
    return { status: 'refused', fault: 'row', found, meant: naming.other }
  if (typeof dating === 'object') return { status: 'refused', fault: 'period', found, ...dating }
  if (fit === 'scale' || fit === 'unit') {
    // Like digits in a row that is not named are chance, and no slip of scale.
    return naming.type === 'own' || isExact(figure, found)
      ? { status: 'refused', fault: fit, found }
      : undefined
  }
  if (sign === 'sign' || sign === 'direction') return { status: 'refused', fault: sign, found }
  const before = naming.type === 'own' ? contraryBase(figure, found) : undefined
  if (before) return { status: 'refused', fault: 'direction', found, meant: before }
  if (fit === 'unsure') return { status: 'open', doubt: 'unit', found }
  if (found.cell.isAmbiguous) return { status: 'open', doubt: 'notation', found }
  if (sign === 'unsure') return { status: 'open', doubt: 'sign', found }
  if (naming.type !== 'own' || !naming.isWhole) return { status: 'open', doubt: 'words', found }
  return dating === 'same'
    ? { status: 'matched', found }
    : { status: 'open', doubt: 'period', found }
}

/** How the size of a figure fits a cell's, whatever their signs. */
export function fitOf(
  mention: Mention,
  cell: Pick<Cell, 'value' | 'step' | 'unit' | 'currency' | 'scale' | 'isAmbiguous'>,
  isUnderScale: boolean,
): Fit | undefined {
  const claimed = { ...mention, sign: undefined }
  const size = Math.abs(cell.value)
  const amounts = [size, ...(cell.isAmbiguous ? [size / 1000] : [])].map((value) => ({
    value,
    step: cell.step,
  }))
  const units = unitsOf(cell)
  const has = (given: readonly Unit[], scale = cell.scale): boolean =>
    isSupported(claimed, { first: 0, next: 0, amounts, units: given, scale })
  const isShare = [...units, ...claimed.units].some(
    ({ dimension }) => dimension === PERCENT.dimension || dimension === POINTS.dimension,
  )
  const isScaleUnsure = cell.scale === undefined && !isShare
  if (has(units)) return isScaleUnsure && isUnderScale ? 'unsure' : 'same'
  const isLeftOut =
    units.length === 0 ||
    claimed.units.length === 0 ||
    (cell.unit === '%' && isShare && !claimed.units.some(isMoney))
  const assumed = isLeftOut ? claimed.units : units
  const lacksOnlyCurrency =
    claimed.units.length === 0 && cell.currency && !(isScaleUnsure && isUnderScale)
  if (has(assumed))
    return isShare && (cell.scale ?? 1) > 1 ? undefined : lacksOnlyCurrency ? 'same' : 'unsure'
  if (isShare) return undefined
  if (SCALES.some((scale) => has(assumed, scale))) {
    return isScaleUnsure ? (claimed.scale ? 'unsure' : undefined) : 'scale'
  }
  return has(claimed.units) ? 'unit' : undefined
}

function unitsOf({ unit, currency: code }: Pick<Cell, 'unit' | 'currency'>): readonly Unit[] {
  if (code) return [currency(code)]
  return (unit && UNITS.from(tokenize(unit), 0)?.value) || []
}

function isExact({ mention }: Bound, { cell }: InTable): boolean {
  return mention.amounts.some(({ value }) => value === Math.abs(cell.value))
}

/** The cells that count the same thing at other times. */
export function seriesOf(own: InTable): InTable[] {
  const key = ({ label, section, heading }: InTable): string =>
    [
      ...label,
      '|',
      ...section,
      '|',
      ...[...heading].filter((word) => !isReporting(word) || CHANGE.test(word)),
    ].join()
  const line = [...own.inRow, ...own.inColumn].filter((one) => one !== own && one.cell.period)
  return line.filter((one) => one.cell.period !== own.cell.period && key(one) === key(own))
}

/** A period is wrong only in a table that tells its figures apart by their periods. */
function datingOf(
  { period, sentence }: Bound,
  found: InTable,
): 'same' | 'unsure' | { meant?: InTable } {
  const own = found.cell.period
  const others = [...found.inRow, ...seriesOf(found)].filter(
    ({ cell }) => cell.period && cell.period !== own,
  )
  if (!own) return period ? 'unsure' : 'same'
  const wanted = period ? [period] : sentence.years
  if (wanted.length === 0) return others.length === 0 ? 'same' : 'unsure'
  const isNamed = (given = ''): boolean => wanted.some((one) => overlaps(one, given))
  if (isNamed(own)) {
    const isOnly =
      period &&
      (own.startsWith(period) || others.length === 0) &&
      !seriesOf(found).some(({ cell }) => isNamed(cell.period))
    return isOnly ? 'same' : 'unsure'
  }
  // A fiscal year is often named for the year before the one in which it ends.
  const isFiscal =
    /\b(?:FY|fiscal)/i.test(sentence.text) &&
    /^\d{4}-0[1-6]/.test(own) &&
    isNamed(String(Number(own.slice(0, 4)) - 1))
  if (!period || others.length === 0 || isFiscal) return 'unsure'
  return { meant: seriesOf(found).find(({ cell }) => isNamed(cell.period)) }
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

function signOf(
  { mention, direction, role, sentence }: Bound,
  { cell, inRow }: InTable,
): 'same' | 'unsure' | 'sign' | 'direction' {
  const isMovement =
    direction !== undefined && !role && CHANGE.test(`${cell.heading} ${cell.label}`)
  const own = tokenize(cell.label.replace(/\([^()]*\)/g, ' '))
  if (cell.value >= 0) {
    if (mention.sign === 'negative')
      return own.some(({ key }) => isNegativeWord(key) || /^(?:expense|cost|beban|biaya)/.test(key))
        ? 'unsure'
        : 'sign'
    return isMovement &&
      direction === 'down' &&
      cell.value > 0 &&
      !tokenize(cell.heading).some(({ key }) => isNegativeWord(key))
      ? 'direction'
      : 'same'
  }
  if (mention.sign === 'negative') return 'same'
  if (isMovement && direction === 'up') return 'direction'
  // "(decrease)" in "Net increase (decrease)" is no word of the claim's own.
  const hasAlternative = /\(\D{3,}\)/.test(cell.label)
  const said = tokenize(sentence.text.replace(/\([^()]*\)/g, ' ')).filter(
    ({ key }) => !hasAlternative || !own.some((word) => word.key === key),
  )
  if (mention.sign === 'either' && said.some(({ key }) => isNegativeWord(key)))
    return role ? 'unsure' : 'same'
  // Accounts show what is paid out as negative, and people say that it was so much.
  return inRow.every((one) => one.cell.value <= 0) && !hasAlternative ? 'unsure' : 'sign'
}

/** For "fell to 7": the figure of the period before, if that was the lower. */
function contraryBase(figure: Bound, found: InTable): InTable | undefined {
  const { role, direction, sentence } = figure
  if (role !== 'to' || !direction || sentence.years.length > 1) return undefined
  if (sentence.figures.some((one) => one.role === 'from')) return undefined
  const earlier = seriesOf(found).filter(
    ({ cell }) => (cell.period ?? '') < (found.cell.period ?? ''),
  )
  const agrees = ({ cell }: InTable): boolean =>
    cell.value < 0 || found.cell.value < 0 || found.cell.value > cell.value === (direction === 'up')
  // Any earlier period may be the one that is meant.
  return earlier.some(agrees)
    ? undefined
    : earlier.toSorted((a, b) => (b.cell.period ?? '').localeCompare(a.cell.period ?? ''))[0]
}
