import type { Messages } from '../../../i18n/en.ts'
import type { Language } from '../../../i18n/language.ts'
import { decimalsOf, namedScale } from '../../../report/calculation/operand.ts'
import { type Quantity, quantityOf, tidy } from '../../../report/cited-amounts.ts'
import { bind } from '../../../report/figures/clauses.ts'
import { isShare } from '../../../report/figures/mention.ts'
import { SCALES } from '../../../report/figures/scales.ts'
import { unitsIn } from '../../../report/figures/units.ts'
import type { Datum } from '../../../report/report.ts'

// How a cell holds a quantity: 8,412 million as 8412, and 8.1% as 0.081.

const SIGNS = { about: '≈', above: '≥', below: '≤' }
const MOST_DECIMALS_IN_SCALE = 3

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

export function decimalsIn(value: number): number {
  const [digits = '', exponent] = tidy(value).toExponential().split('e')
  return Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent))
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

export function isClose(one: number, other: number): boolean {
  return Math.abs(one - other) <= Math.abs(other) * 1e-9
}
