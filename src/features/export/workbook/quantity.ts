import type { Messages } from '../../../i18n/en.ts'
import type { Language } from '../../../i18n/language.ts'
import { affixesOf, decimalsOf, namedScale } from '../../../report/calculation/operand.ts'
import { type Bound, bind } from '../../../report/figures/clauses.ts'
import { isMoney, isPercent, isShare, writtenValue } from '../../../report/figures/mention.ts'
import { SCALES } from '../../../report/figures/scales.ts'
import { unitsIn } from '../../../report/figures/units.ts'
import type { Datum } from '../../../report/report.ts'
import { codeOf } from '../../../report/tables/measure.ts'

/** A number, and how a cell holds it: 8,412 million as 8412, and 8.1% as 0.081. */
export interface Quantity {
  /** Signed and in full, in its unit: 8.1 for 8.1%. */
  amount: number
  /** The worth of its last digit. */
  step: number
  /** One of those that have a word. */
  scale: number
  /** A currency's code, `%`, a unit as written, or nothing. */
  unit: string
  bound?: Datum['bound']
  /** Whether it is written as digits alone, as a year or a code is. */
  isBare?: boolean
}

const SIGNS = { about: '≈', above: '≥', below: '≤' }
const MOST_DECIMALS_IN_SCALE = 3

export function quantityOf(figure: Bound): Quantity {
  const { mention, text } = figure
  const { scale = 1, bound, sign, amounts } = mention
  return {
    amount: tidy(writtenValue(mention) * scale * (sign === 'negative' ? -1 : 1)),
    step: (amounts[0]?.step ?? 1) * scale,
    scale: namedScale(scale),
    unit: unitOf(figure),
    bound: bound === 'nearly' ? 'about' : bound,
    isBare: isBare(text),
  }
}

/** Of a text in the report's own notation. */
export function quantitiesIn(text: string, language: Language): Quantity[] {
  return bind(text, [language]).map(quantityOf)
}

/** For a value that was kept without its writing. */
export function quantityFrom({ value, unit, bound }: Datum): Quantity {
  const large = Math.abs(value) >= 1e6 ? namedScale(Math.abs(value)) : 1
  const scale = decimalsIn(value / large) <= MOST_DECIMALS_IN_SCALE ? large : 1
  return { amount: value, step: scale / 10 ** decimalsIn(value / scale), scale, unit, bound }
}

export function isBare(text: string): boolean {
  return /^\d+$/.test(text)
}

export function decimalsIn(value: number): number {
  const [digits = '', exponent] = tidy(value).toExponential().split('e')
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent))
}

function unitOf(figure: Bound): string {
  const [unit] = figure.mention.units
  if (unit && isPercent(unit)) return '%'
  if (unit && isMoney(unit) && unit.factor === 1) return codeOf([unit]) ?? ''
  return affixesOf(figure).suffix.replace(/^[\s-]+/, '')
}

/** What one of a unit is in another. It is 1 unless both are known, and of one kind. */
export function conversion(from: string, to: string): number {
  const [[one], [other]] = [unitsIn(from), unitsIn(to)]
  if (!one || !other) return 1
  const areAlike = one.dimension === other.dimension || (isShare(one) && isShare(other))
  return areAlike ? one.factor / other.factor : 1
}

/** A source's figure, to its own precision, with the sign, the unit and the scale that the report gives it. */
export function restated(figure: Quantity, said: Quantity): Quantity {
  const factor = conversion(figure.unit, said.unit)
  return {
    ...said,
    amount: tidy(Math.abs(figure.amount) * factor * (said.amount < 0 ? -1 : 1)),
    step: figure.step * factor,
    unit: said.unit || figure.unit,
    bound: said.bound ?? (said.amount * figure.amount < 0 ? undefined : figure.bound),
  }
}

/** The amount that a 1 in its cell stands for. */
export function worthOf({ scale, unit }: Quantity): number {
  return unit === '%' ? 100 : scale
}

export function cellValueOf(quantity: Quantity): number {
  return tidy(quantity.amount / worthOf(quantity))
}

/** What one cell is multiplied by to give the other, where both hold the same figure. */
export function factorBetween(from: Quantity, to: Quantity): number {
  const sign = from.amount * to.amount < 0 ? -1 : 1
  return (sign * conversion(from.unit, to.unit) * worthOf(from)) / worthOf(to)
}

/** In the file's own syntax, which a spreadsheet shows with its reader's separators. */
export function numberFormatOf(quantity: Quantity): string {
  const { step, scale, unit, bound, isBare } = quantity
  const decimals = decimalsOf(unit === '%' ? step : step / scale)
  const whole = isBare && !unit && scale === 1 ? '0' : '#,##0'
  const format = `${whole}${decimals > 0 ? `.${'0'.repeat(decimals)}` : ''}${unit === '%' ? '%' : ''}`
  return bound ? `"${SIGNS[bound]} "${format};"${SIGNS[bound]} "\\-${format}` : format
}

export function scaleWordOf({ scale }: Quantity, { figures }: Messages): string {
  return figures.scales[SCALES.indexOf(scale)] ?? ''
}

/** "USD million", or "million tonnes". */
export function measureOf(quantity: Quantity, words: Messages): string {
  const parts = [scaleWordOf(quantity, words), quantity.unit]
  return (/^[A-Z]{3}$/.test(quantity.unit) ? parts.toReversed() : parts).join(' ').trim()
}

/** Without the error of binary fractions. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15))
}

export function isClose(one: number, other: number, share = 1e-9): boolean {
  return Math.abs(one - other) <= Math.abs(other) * share
}
