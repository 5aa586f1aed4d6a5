import { Parser } from 'expr-eval-fork'
import { tokensOf } from '../../../report/calculation/formula.ts'
import type { Method } from '../../../report/calculation/result.ts'
import { type Quantity, tidy } from '../../../report/cited-amounts.ts'
import { isShare } from '../../../report/figures/mention.ts'
import { calculate, IN_PERCENT, type Operation } from '../../../report/figures/operations.ts'
import { unitsIn } from '../../../report/figures/units.ts'
import { cellValueOf, conversion, worthOf } from './quantity.ts'

/** A cell that a calculation takes. */
export interface Operand {
  address: string
  quantity: Quantity
  /** Its name in a free formula. */
  name?: string
  /** The unit that the check took it to have, which is none for a bare figure from prose. */
  unit: string
}

/** Before it is brought to the unit and the scale of its result. */
interface Arithmetic {
  formula: string
  value: number
  /** The amount of the result that a 1 of it stands for. */
  worth: number
}

const MAX_FORMULA_CHARACTERS = 8192
const NUMBER = /^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i
const OPERATOR = /^[-+*/^()]$/
const TIMES_HUNDRED = /^\((.*)\*100\)$/

const parser = new Parser({ allowMemberAccess: false })

/** Undefined unless it comes to the report's own result. */
export function formulaFor(
  method: Method,
  operands: Operand[],
  result: Quantity,
): string | undefined {
  const arithmetic =
    'formula' in method
      ? ofFormula(method.formula, operands, result)
      : ofOperation(method.operation, method.years, operands, result)
  if (!arithmetic) return undefined
  const { formula, value, worth } = arithmetic
  const whole = times(formula, worth / worthOf(result))
  const room = Math.max(Math.abs(result.amount) * 1e-9, result.step * 1e-3)
  const isRight = Math.abs(value * worth - result.amount) <= room
  return isRight && whole.length <= MAX_FORMULA_CHARACTERS ? whole : undefined
}

export function times(formula: string, factor: number): string {
  const size = tidy(Math.abs(factor))
  if (size === 1 && factor > 0) return formula
  const divisor = tidy(1 / size)
  const by = size === 1 ? '' : size < 1 && Number.isInteger(divisor) ? `/${divisor}` : `*${size}`
  return `${factor < 0 ? '-' : ''}${enclosed(formula)}${by}`
}

function enclosed(formula: string): string {
  const outside = formula.replace(/\([^()]*\)/g, '')
  return /[-+*/^]/.test(outside) ? `(${formula})` : formula
}

/** Inputs are brought to the smallest of their units and scales, so most need no factor. */
function ofOperation(
  operation: Operation,
  years = 1,
  operands: Operand[],
  result: Quantity,
): Arithmetic | undefined {
  const common = operands.find(({ unit }) => unitsIn(unit).length > 0)?.unit ?? ''
  const worths = operands.map(({ quantity, unit }) => worthOf(quantity) * conversion(unit, common))
  const least = Math.min(...worths)
  const factors = worths.map((worth) => worth / least)
  const terms = operands.map(({ address }, at) => times(address, factors[at] ?? 1))
  const values = operands.map(({ quantity }, at) => cellValueOf(quantity) * (factors[at] ?? 1))
  const value = calculate(operation, values, years)
  if (value === undefined) return undefined
  const [first, second] = terms.map(enclosed)
  const formula = {
    change: `${second}-${first}`,
    growth: `(${second}-${first})/ABS(${terms[0]})`,
    'compound-growth': `(${second}/${first})^(1/${tidy(years)})-1`,
    share: `${first}/${second}`,
    ratio: `${first}/${second}`,
    sum: `SUM(${terms})`,
    mean: `AVERAGE(${terms})`,
  }[operation]
  if (IN_PERCENT.includes(operation)) return { formula, value: value / 100, worth: 100 }
  const worth = (operation === 'ratio' ? 1 : least) * conversion(common, result.unit)
  return { formula, value, worth }
}

/**
 * Only cells, numbers and signs of arithmetic get through. The parser that the check uses then writes
 * out every bracket, since a spreadsheet reads -a^2 as (-a)^2, and a^b^c from the left.
 */
function ofFormula(written: string, operands: Operand[], result: Quantity): Arithmetic | undefined {
  const tokens = tokensOf(written).map((token) => {
    const operand = operands.findLast(({ name }) => name === token)
    if (!operand) return NUMBER.test(token) || OPERATOR.test(token) ? token : undefined
    const { address, quantity, unit } = operand
    return enclosed(times(address, worthOf(quantity) * (shareFactorOf(unit, 100) ?? 1)))
  })
  if (tokens.includes(undefined)) return undefined
  const cells = operands.map(({ address, quantity }) => [address, cellValueOf(quantity)])
  const worth = 1 / (shareFactorOf(result.unit, 1) ?? 1)
  try {
    const expression = parser.parse(tokens.join(' '))
    const value = Number(expression.evaluate(Object.fromEntries(cells)))
    const formula = String(expression).replaceAll(' ', '')
    const [, fraction] = (result.unit === '%' && TIMES_HUNDRED.exec(formula)) || []
    return fraction
      ? { formula: opened(fraction), value: value / 100, worth: worth * 100 }
      : { formula: opened(formula), value, worth }
  } catch {
    return undefined
  }
}

/** For a percentage or points: what one of them is, as a part of `whole`. */
function shareFactorOf(written: string, whole: number): number | undefined {
  const [unit] = unitsIn(written)
  return unit && isShare(unit) ? unit.factor / whole : undefined
}

/** The parser puts brackets around the whole too. */
function opened(formula: string): string {
  return formula.startsWith('(') ? formula.slice(1, -1) : formula
}
