import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import { isMoney, isShare, PERCENT, POINTS, type Unit } from '../figures/mention.ts'
import { calculate, IN_PERCENT, MOVEMENTS, type Operation } from '../figures/operations.ts'
import {
  IN_HUNDREDTHS,
  inOrderOfTime,
  inPoints,
  type Measure,
  type Operand,
  PLAIN,
} from './operand.ts'
import { unlikePeriods } from './periods.ts'
import type { Failure, Result, Slot } from './result.ts'
import { withSourceSigns } from './signs.ts'

/** Does a named operation on the writer's inputs. Their order counts only in a share and a ratio. */
export function byOperation(
  operation: Operation,
  given: Operand[],
  slot: Slot,
  language: Language,
): Result | Failure {
  const { problem } = messages[language]
  const isOfMany = operation === 'sum' || operation === 'mean'
  if (given.length < 2 || (given.length > 2 && !isOfMany))
    return { problem: isOfMany ? problem.tooFewInputs : problem.twoInputs(operation) }
  const dimensions = unique(given.flatMap(({ unit }) => unit?.dimension ?? []))
  const isOfMoney = given.every(({ unit }) => unit && isMoney(unit))
  if (dimensions.length > 1 && (operation !== 'ratio' || isOfMoney))
    return { problem: problem.mixedUnits(given.map(({ figure }) => figure).join('; ')) }

  const isMovement = MOVEMENTS.includes(operation)
  const unlike = (isMovement || operation === 'mean') && unlikePeriods(given)
  if (unlike) return { problem: problem.unlikePeriods(unlike) }

  const operands = withSourceSigns(given, slot, !isMovement && !isOfMany, language)
  if (!isMovement) return resultOf(operation, operands, slot, language)
  const order = inOrderOfTime(operands)
  if (!order || (operation === 'compound-growth' && !order.years))
    return { problem: problem.noPeriods }
  const { earlier, later, years } = order
  const result = resultOf(operation, [earlier, later], slot, language, years)
  return 'problem' in result ? result : { ...result, movement: result.value, later }
}

/** For operands that are already in order. */
export function resultOf(
  operation: Operation,
  operands: Operand[],
  slot: Slot,
  language: Language,
  years = 1,
): Result | Failure {
  const { problem, locale } = messages[language]
  const own = measureOf(operation, operands, slot, language)
  const unitProblem = slot.unit && misfit(slot.unit, own.unit, operation, language)
  if (unitProblem) return { problem: unitProblem }

  // Inputs of one kind are converted to the first one's unit, and the result to the sentence's.
  const common = operands.find(({ unit }) => unit)?.unit
  const factorOf = ({ unit }: Operand): number =>
    unit && unit.dimension === common?.dimension ? unit.factor / common.factor : 1
  const isRatioInPercent = operation === 'ratio' && own === IN_HUNDREDTHS
  const method = isRatioInPercent ? 'share' : operation
  const amounts = operands.map((operand) => operand.amount * factorOf(operand))
  const value = calculate(method, amounts, years)
  if (value === undefined) return { problem: problem.noValue }
  const factor = slot.unit && own.unit ? own.unit.factor / slot.unit.factor : 1
  const { prefix, suffix } = factor === 1 ? own : (slot.affixes ?? PLAIN)
  const isAdded = method === 'change' || method === 'sum'
  return {
    method: { operation: method, ...(method === 'compound-growth' && { years }) },
    operands,
    shown: show(method, operands, years.toLocaleString(locale)),
    value: value * factor,
    type: isAdded ? 'sum' : method === 'mean' || method === 'ratio' ? method : 'percentage',
    step: Math.min(...operands.map((operand) => operand.step * factorOf(operand))) * factor,
    prefix,
    suffix,
  }
}

function measureOf(
  operation: Operation,
  operands: Operand[],
  slot: Slot,
  language: Language,
): Measure {
  if (IN_PERCENT.includes(operation)) return IN_HUNDREDTHS
  if (operation === 'ratio') {
    const [first = PLAIN, second = PLAIN] = operands
    // Money for each head is still money.
    const isRate = first.unit && first.unit.dimension !== second.unit?.dimension
    return isShare(slot.unit) ? IN_HUNDREDTHS : isRate ? first : PLAIN
  }
  const measure = operands.find(({ unit }) => unit) ?? PLAIN
  return operation === 'change' && measure.unit?.dimension === PERCENT.dimension
    ? inPoints(language)
    : measure
}

/** A plain number may be followed by any word for what it counts, but is no money and no percentage. */
function misfit(
  said: Unit,
  own: Unit | undefined,
  operation: Operation,
  language: Language,
): string | undefined {
  const { problem } = messages[language]
  if (said.dimension === own?.dimension) return undefined
  if (own?.dimension === POINTS.dimension) return problem.inPoints
  if (isMoney(said)) return problem.otherCurrency
  return own || isShare(said) ? problem.otherUnit(operation) : undefined
}

function show(operation: Operation, operands: Operand[], years: string): string {
  const figures = operands.map(({ figure, amount }) => (amount < 0 ? `(${figure})` : figure))
  const [first, second] = figures
  const base = (operands[0]?.amount ?? 0) < 0 ? `|${operands[0]?.figure}|` : first
  return {
    change: `${second} − ${first}`,
    growth: `(${second} − ${first}) ÷ ${base} × 100`,
    'compound-growth': `((${second} ÷ ${first})^(1 ÷ ${years}) − 1) × 100`,
    share: `${first} ÷ ${second} × 100`,
    ratio: `${first} ÷ ${second}`,
    sum: figures.join(' + '),
    mean: `(${figures.join(' + ')}) ÷ ${figures.length}`,
  }[operation]
}
