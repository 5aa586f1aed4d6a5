import { Parser } from 'expr-eval-fork'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { isTime } from '../figures/lengths.ts'
import { isMoney, isPoints, isShare, PERCENT } from '../figures/mention.ts'
import { range } from '../figures/spans.ts'
import {
  IN_HUNDREDTHS,
  inOrderOfTime,
  inPoints,
  type Measure,
  type Operand,
  PLAIN,
} from './operand.ts'
import type { Failure, Result, Slot } from './result.ts'
import { withSourceSigns } from './signs.ts'

const ARITHMETIC = /^[\w\s.+\-*/^()]{1,1000}$/
const TOKEN = /[a-z_]\w*|[\d.]+(?:e[+-]?\d+)?|\S/gi
const SIGNS = new Map(Object.entries({ '*': ' × ', '/': ' ÷ ', '+': ' + ', '-': ' − ' }))
const CALENDAR = [24, 30, 52, 60, 365]

const parser = new Parser({ allowMemberAccess: false })

export function tokensOf(formula: string): string[] {
  return formula.match(TOKEN) ?? []
}

/** Does the arithmetic of a free formula, on the inputs that it names. */
export function byFormula(
  formula: string,
  given: Operand[],
  slot: Slot,
  language: Language,
): Result | Failure {
  const { problem } = messages[language]
  const written = tokensOf(formula)
  const formFault =
    formProblem(written, given, slot, language) ?? unitProblem(written, given, slot, language)
  if (formFault) return { problem: formFault }

  const asGiven = inOrderOfTime(given)
  const shape = asGiven && shapeOf(written, asGiven.earlier.name, asGiven.later.name)
  // Any other formula has the writer's own signs, as "cash - spending" has.
  const operands = shape ? withSourceSigns(given, slot, false, language) : given

  const own = measureOf(written, operands, slot, language)
  const unit = slot.unit ?? own.unit
  // A fraction that is shown with a % sign must be multiplied first, and writers forget.
  const isInPercent = isShare(unit)
  const isBareFraction = isInPercent && !written.includes('100')
  const tokens = isBareFraction ? ['(', ...written, ')', '*', '100'] : written
  const value = valueWith(tokens, operands)
  if (value === undefined) return { problem: problem.formula }
  if (isInPercent && hasDimension(written, operands))
    return { problem: messages[language].figures.calculation.notPercentage }

  const order = inOrderOfTime(operands)
  if (order && shape === 'growth on the later')
    return { problem: problem.laterBase(order.later.figure, order.earlier.figure) }
  const isOfPercentages = operands.every(({ unit }) => isShare(unit))
  if (shape === 'change' && isOfPercentages && slot.unit?.dimension === PERCENT.dimension)
    return { problem: problem.inPoints }

  const figures = new Map(
    operands.map(({ name, figure, amount }) => [name, amount < 0 ? `(${figure})` : figure]),
  )
  const step = Math.min(...operands.map((one) => one.step * factorOf(one)))
  return {
    method: { formula: tokens.join(' ') },
    operands,
    shown: tokens.map((token) => figures.get(token) ?? SIGNS.get(token) ?? token).join(''),
    value: value / (isInPercent ? (unit?.factor ?? 1) : 1),
    type: isSum(written) ? 'sum' : isInPercent ? 'percentage' : 'other',
    step: isBareFraction ? step * 100 : step,
    prefix: own.prefix,
    suffix: own.suffix,
    ...(order &&
      shape && { movement: order.later.amount - order.earlier.amount, later: order.later }),
  }
}

/** That of a sum or a difference, or of money that is only scaled. Any other is the writer's to give. */
function measureOf(tokens: string[], operands: Operand[], slot: Slot, language: Language): Measure {
  const amounts = operands.filter(({ unit }) => !isShare(unit))
  if (amounts.length === 0) {
    if (slot.unit || !isSum(tokens) || tokens.some((token) => /^[\d.]/.test(token))) return PLAIN
    const isOfPoints = tokens.includes('-') || operands.some(({ unit }) => unit && isPoints(unit))
    return isOfPoints ? inPoints(language) : IN_HUNDREDTHS
  }
  const first = amounts.find(({ unit }) => unit)
  if (!first?.unit || (slot.unit && slot.unit.dimension !== first.unit.dimension)) return PLAIN
  if (isSum(tokens)) return first
  const isOfMoney =
    isMoney(first.unit) && amounts.every(({ unit }) => unit?.dimension === first.unit?.dimension)
  const once = valueWith(tokens, operands)
  return isOfMoney && once && valueWith(tokens, operands, amounts) === once * 2 ? first : PLAIN
}

/**
 * A share stays the same when its inputs are counted in another unit, and an amount does not. A plain number
 * may be in the unit of the others. Beside a percentage, it may be a factor, and a length of time that of a rate.
 */
function hasDimension(tokens: string[], operands: Operand[]): boolean {
  const hasRate = operands.some(({ unit }) => isShare(unit))
  const amounts = operands
    .filter(({ unit }) => !isShare(unit))
    .sort((one, other) => Math.abs(other.amount) - Math.abs(one.amount))
  const plain = amounts.filter(({ unit }) => !unit)
  const main =
    amounts.find(({ unit }) => unit && isMoney(unit)) ??
    amounts.find(({ unit }) => unit && !isTime(unit)) ??
    amounts.find(({ unit, amount }) => !hasRate && (unit || Math.abs(amount) > 1))
  if (!main) return false
  const alike = amounts.filter(({ unit }) => unit && unit.dimension === main.unit?.dimension)
  const value = valueWith(tokens, operands)
  // Factors and exponents are the smallest of the plain numbers, so those are left out first.
  return range(0, plain.length + 1).every(
    (count) => valueWith(tokens, operands, [main, ...alike, ...plain.slice(0, count)]) !== value,
  )
}

/** Doubling is exact in binary, so the results can be compared as they are. */
function valueWith(
  tokens: string[],
  operands: Operand[],
  doubled: Operand[] = [],
): number | undefined {
  const amountOf = (one: Operand): number =>
    one.amount * (doubled.includes(one) ? 2 : factorOf(one))
  return evaluate(tokens, new Map(operands.map((one) => [one.name, amountOf(one)])))
}

/** A percentage becomes a fraction, so that the working is true as it is printed. */
function factorOf({ unit }: Operand): number {
  return unit && isShare(unit) ? unit.factor / 100 : 1
}

function formProblem(
  tokens: string[],
  operands: Operand[],
  { unit, scale }: Slot,
  language: Language,
): string | undefined {
  const { problem } = messages[language]
  const unnamed = tokens.filter((token) => /^[\d.]/.test(token) && !isConstant(Number(token)))
  const divisors = tokens.filter((_, index) => tokens[index - 1] === '/').map(Number)
  const isCarried = operands.some((one) => one.unit?.dimension === unit?.dimension)

  if (tokens.length === 0) return problem.noMethod
  if (scale && divisors.some((divisor) => divisor >= 1000)) return problem.scaledTwice
  if (unit && isMoney(unit) && !isCarried) return problem.otherCurrency
  if (unnamed.length > 0) return problem.unnamedNumber(unnamed.join(', '))
  const hasPercentage = operands.some((one) => isShare(one.unit))
  return hasPercentage && divisors.includes(100) ? problem.dividedPercentage : undefined
}

function isSum(tokens: string[]): boolean {
  return !tokens.some((token) => '*/^'.includes(token))
}

/** A formula converts no unit. Only in a product may tonnes meet kilograms, or hours days. */
function unitProblem(
  tokens: string[],
  operands: Operand[],
  slot: Slot,
  language: Language,
): string | undefined {
  const { problem } = messages[language]
  const units = operands.flatMap(({ unit }) => (!unit || isShare(unit) ? [] : unit))
  const figures = operands.map(({ figure }) => figure).join('; ')
  if (isSum(tokens) && units.some(({ dimension }) => dimension !== units[0]?.dimension))
    return problem.mixedUnits(figures)
  const all = isSum(tokens) && slot.unit ? [...units, slot.unit] : units
  const isUnconverted = all.some((one) =>
    units.some(({ dimension, factor }) => dimension === one.dimension && factor !== one.factor),
  )
  const isProduct = !tokens.some((token) => '+-/'.includes(token))
  return isUnconverted && !isProduct ? problem.unconverted(figures) : undefined
}

/** Counts, powers of ten and lengths of time may stand bare. Any other number must be an input. */
function isConstant(number: number): boolean {
  if (!Number.isInteger(number)) return false
  return number <= 12 || CALENDAR.includes(number) || Number.isInteger(Math.log10(number))
}

/** What a formula over two periods does, however it is written, is seen from what it makes of two numbers. */
function shapeOf(
  tokens: string[],
  earlier: string,
  later: string,
): 'change' | 'growth' | 'growth on the later' | undefined {
  const [before, after] = [37, 101]
  const trial = new Map([
    [earlier, before],
    [later, after],
  ])
  const size = Math.abs(evaluate(tokens, trial) ?? 0)
  const isOver = (base: number): boolean =>
    [1, 100].some((factor) => Math.abs(size - ((after - before) / base) * factor) < 1e-9)
  if (isOver(after)) return 'growth on the later'
  return isOver(before) ? 'growth' : isOver(1) ? 'change' : undefined
}

function evaluate(tokens: string[], values: Map<string, number>): number | undefined {
  // Names become numbers first, so the parser never sees a word that it could take for a function.
  const numeric = tokens
    .map((token) => {
      if (values.has(token)) return `(${values.get(token)})`
      return /^[a-z_]/i.test(token) ? '?' : token
    })
    .join(' ')
  if (!ARITHMETIC.test(numeric)) return undefined
  try {
    const value: unknown = parser.evaluate(numeric)
    return typeof value === 'number' && Number.isFinite(value) ? value : undefined
  } catch {
    return undefined
  }
}
