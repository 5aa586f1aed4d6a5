import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip } from '../../lib/text.ts'
import type { CheckedFigure } from '../figures/check.ts'
import type { Bound } from '../figures/clauses.ts'
import { CURRENCY_SIGNS } from '../figures/currencies.ts'
import type { InTable } from '../figures/evidence.ts'
import { currency, isPeriod, PERCENT, POINTS, type Unit, writtenValue } from '../figures/mention.ts'
import { type Found, isInTable } from '../figures/outcome.ts'
import { readScale, SCALES } from '../figures/scales.ts'
import { tokenize } from '../figures/tokens.ts'
import { unitsIn } from '../figures/units.ts'
import { withoutAddresses } from '../links.ts'
import type { EstimateInput } from '../statement.ts'

/** What stands around a number: `$`, a million, ` tonnes`. */
export interface Notation {
  prefix: string
  scale: number
  suffix: string
}

/** An input of a calculation, bound to its cell or its clause. */
export interface Operand extends EstimateInput, Notation {
  /** Signed and scaled, in its unit: 8 for 8%. `step` is the worth of its last digit. */
  amount: number
  step: number
  unit: Unit | undefined
  /** Whether a word such as "about" goes with it. */
  isRough: boolean
  /** The period that its source gives it, and the one that its label does. */
  period?: string
  labelPeriod?: string
  found?: Found
}

export type Measure = Pick<Operand, 'unit' | 'prefix' | 'suffix'>

export const PLAIN: Measure = { unit: undefined, prefix: '', suffix: '' }
export const IN_HUNDREDTHS: Measure = { unit: PERCENT, prefix: '', suffix: '%' }

/** No honest rounding is further from its source. A figure that is has another unit. */
const MOST_ROUNDING = 0.1
const MAX_NAME_CHARACTERS = 80

export function inPoints(language: Language): Measure {
  return { ...PLAIN, unit: POINTS, suffix: messages[language].check.units.points }
}

/** An input that the writer rounded gets its source's digits back. */
export function operandOf(
  input: EstimateInput,
  figure: CheckedFigure,
  language: Language,
): Operand {
  const { mention, period: labelPeriod } = figure.bound
  const found = figure.calculation || input.cites.length === 0 ? undefined : figure.found
  const scale = mention.scale ?? 1
  const written = {
    size: writtenValue(mention) * scale,
    step: (mention.amounts[0]?.step ?? 1) * scale,
    scale,
  }
  const stated = found && statedIn(found)
  const isAlike = stated && Math.abs(stated.size - written.size) <= written.size * MOST_ROUNDING
  const { size, ...digits } = isAlike ? stated : written
  const unit = isPeriod(mention) ? undefined : mention.units[0]
  const measure =
    !unit && isInTable(found) ? measureOf(found, language) : { unit, ...affixesOf(figure.bound) }
  const operand: Operand = {
    ...input,
    ...digits,
    ...measure,
    amount: mention.sign === 'negative' ? -size : size,
    isRough: Boolean(found && !isInTable(found) ? found.mention.bound : !found && mention.bound),
    period: isInTable(found) ? found.cell.period : found?.period,
    labelPeriod,
    found,
  }
  return size === written.size ? operand : withAmount(operand, operand.amount, language)
}

export function operandOfCell(found: InTable, language: Language): Operand {
  const { section, label, heading, period, value } = found.cell
  const { size, ...digits } = statedIn(found)
  const operand: Operand = {
    name: '',
    figure: '',
    label: [section, label, heading]
      .flatMap((name) => (name ? clip(withoutAddresses(name), MAX_NAME_CHARACTERS) : []))
      .join(', '),
    cites: found.evidence.id ? [found.evidence.id] : [],
    ...digits,
    ...measureOf(found, language),
    amount: 0,
    isRough: false,
    period,
    found,
  }
  return withAmount(operand, Math.sign(value) * size, language)
}

export function withAmount(operand: Operand, amount: number, language: Language): Operand {
  const scale = namedScale(operand.scale)
  const decimals = decimalsOf(operand.step / scale)
  const figure = writeNumber(amount / scale, decimals, { ...operand, scale }, language)
  return { ...operand, amount, figure }
}

/** `number` is already in the notation's scale. */
export function writeNumber(
  number: number,
  decimals: number,
  { prefix, scale, suffix }: Notation,
  language: Language,
): string {
  const { locale, figures } = messages[language]
  const digits = Math.abs(number).toLocaleString(locale, {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  })
  const word = figures.scales[SCALES.indexOf(scale)]
  return `${number < 0 ? '-' : ''}${prefix}${digits}${word ? ` ${word}` : ''}${suffix}`
}

/** The largest scale that has a word and is not above a size. */
export function namedScale(size: number): number {
  return SCALES.findLast((scale) => scale <= size) ?? 1
}

export function decimalsOf(step: number): number {
  return Math.min(Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)), 12)
}

/** The earlier and the later of two, if their periods or the "from" and "to" of their clauses tell. */
export function inOrderOfTime(
  operands: Operand[],
): { earlier: Operand; later: Operand; years?: number } | undefined {
  const [one, other, third] = operands
  if (!one || !other || third) return undefined
  const datings = [
    [one.period, other.period],
    [one.period ?? one.labelPeriod, other.period ?? other.labelPeriod],
  ]
  const [a, b] = datings.find(([first, second]) => areApart(first, second)) ?? []
  if (a && b) {
    const [earlier, later] = a < b ? [one, other] : [other, one]
    return { earlier, later, years: Math.abs(monthOf(a) - monthOf(b)) / 12 }
  }
  const [earlier, later] = roleOf(one) === 'from' ? [one, other] : [other, one]
  if (roleOf(earlier) === 'from' && roleOf(later) === 'to') return { earlier, later }
  // A caption may give one period to a whole table, whose columns are "before" and "after".
  const isLabelled = areApart(one.labelPeriod, other.labelPeriod) && one.period === other.period
  if (!isLabelled) return undefined
  return (one.labelPeriod ?? '') < (other.labelPeriod ?? '')
    ? { earlier: one, later: other }
    : { earlier: other, later: one }
}

function areApart(one: string | undefined, other: string | undefined): boolean {
  return Boolean(one && other && !one.startsWith(other) && !other.startsWith(one))
}

/** The month in which a period ends, counted from year zero. */
function monthOf(period: string): number {
  const [, kind, part = '12'] = /^\d{4}-([QH]?)(\d\d?)/.exec(period) ?? []
  const months = kind === 'Q' ? 3 : kind === 'H' ? 6 : 1
  return Number(period.slice(0, 4)) * 12 + Number(part) * months
}

function roleOf({ found }: Operand): string | undefined {
  return isInTable(found) ? undefined : found?.role
}

function statedIn(found: Found): { size: number; step: number; scale: number } {
  const {
    value = 0,
    step = 1,
    scale = 1,
  } = isInTable(found) ? found.cell : { ...found.mention.amounts[0], scale: found.mention.scale }
  return { size: Math.abs(value) * scale, step: step * scale, scale }
}

function measureOf({ cell }: InTable, language: Language): Measure {
  if (cell.currency) {
    return { unit: currency(cell.currency), prefix: signOf(cell.currency, language), suffix: '' }
  }
  const { unit = '' } = cell
  const suffix = unit === '' || unit === '%' ? unit : ` ${unit}`
  return { unit: unitsIn(unit)[0], prefix: '', suffix }
}

function signOf(code: string, language: Language): string {
  if (!/^[A-Z]{3}$/.test(code)) return `${code} `
  const format = new Intl.NumberFormat(messages[language].locale, {
    style: 'currency',
    currency: code,
  })
  const sign = format.formatToParts(1).find(({ type }) => type === 'currency')?.value ?? code
  return /\p{L}$/u.test(sign) ? `${sign} ` : sign
}

/** The currency before a figure's digits and the unit after its scale, as the writer spelt them. */
export function affixesOf({
  text,
  mention: { units },
}: Bound): Pick<Notation, 'prefix' | 'suffix'> {
  const tokens = tokenize(text)
  const at = tokens.findIndex(({ kind }) => kind === 'digits')
  if (at < 0 || units.length === 0) return { prefix: '', suffix: '' }
  const sign = tokens.slice(0, at).find((_, index) => CURRENCY_SIGNS.from(tokens, index))
  const next = readScale(tokens, at + 1, units)?.next ?? at + 1
  return {
    prefix: sign ? text.slice(sign.start, tokens[at]?.start).replace(/[-−–(]/g, '') : '',
    suffix: text.slice(tokens[next - 1]?.end).replaceAll(')', ''),
  }
}
