import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import { byFormula, tokensOf } from './calculation/formula.ts'
import { type Operand, operandOfCell } from './calculation/operand.ts'
import { byOperation, resultOf } from './calculation/operation.ts'
import { otherYears, unlikePeriods, withOneFiscalYear } from './calculation/periods.ts'
import { type Failure, RESULT, type Result, slotIn, writeResult } from './calculation/result.ts'
import { mayBeNegative } from './calculation/signs.ts'
import type { CheckedFigure } from './figures/check.ts'
import { describe } from './figures/explain.ts'
import { isShare } from './figures/mention.ts'
import { withoutAddresses } from './links.ts'
import type { Estimate, EstimateInput } from './statement.ts'

/** A calculation with its working: its figures, and what they come to. */
export interface WrittenResult extends Result {
  sum: string
  /** The decimal places that were asked for. */
  decimals?: number
}

const DIRECTION = '{direction}'

/** The inputs that its calculation uses. */
export function inputsOf({ operation, formula, inputs }: Estimate): EstimateInput[] {
  return operation ? inputs : inputs.filter(({ name }) => tokensOf(formula).includes(name))
}

/** Its sentence, with a gap for each thing that code would write. */
export function withGaps({ text }: Pick<Estimate, 'text'>): string {
  return text.replaceAll(RESULT, '…').replaceAll(DIRECTION, '…')
}

/**
 * Does an estimate's arithmetic and completes its sentence, or says why it cannot be done.
 * `beside` has the inputs of the sentence's other results.
 */
export function workOut(
  estimate: Pick<Estimate, 'text' | 'operation' | 'formula' | 'decimals'>,
  operands: Operand[],
  language: Language,
  beside: Operand[] = [],
): { text: string; working: WrittenResult; question?: string } | Failure {
  const { problem, figures: words } = messages[language]
  const { operation, formula, decimals } = estimate
  const slot = slotIn(estimate.text, operands, language)
  if (!slot) return { problem: problem.noResult }
  const result = operation
    ? byOperation(operation, operands, slot, language)
    : byFormula(formula, operands, slot, language)
  if ('problem' in result) return result
  if (operands.every(({ cites }) => cites.length === 0)) return { problem: problem.onlyAssumptions }

  const { movement, value } = result
  // A loss that goes from -5 to -7 may be said to rise or to fall, so the editor judges the verb.
  const isEitherWay = result.operands.some(mayBeNegative)
  const leavesDirection = estimate.text.includes(DIRECTION)
  if (leavesDirection) {
    if (!movement) return { problem: movement === 0 ? problem.unmoved : problem.noDirection }
    if (slot.isLevel) return { problem: problem.directionOfLevel }
    if (isEitherWay) return { problem: problem.directionOfNegative }
  }
  const moved = (movement ?? value) > 0 ? 'up' : 'down'
  const isQuotient = operation === 'share' || operation === 'ratio'
  const isDirected =
    slot.direction !== undefined && (movement !== undefined || (value < 0 && !isQuotient))
  const isUnsigned = leavesDirection || isDirected
  const { text, sum } = writeResult(result, slot, { decimals, isUnsigned }, language)
  if (isDirected && movement === 0) return { problem: problem.unmoved }
  if (isDirected && !leavesDirection && slot.direction !== moved && !isEitherWay)
    return { problem: problem.otherWay(words.moved[moved], sum) }
  // Any other formula may be a projection, to a year that no input has.
  const misdated = (operation || result.later) && otherYears(estimate.text, slot, result, beside)
  const isRightlyDated = (one: string): boolean =>
    !otherYears(one, slotIn(one, operands, language) ?? slot, result, beside)
  if (misdated && !withOneFiscalYear(estimate.text).some(isRightlyDated))
    return { problem: problem.otherYears(misdated) }

  const sentence = estimate.text
    .replaceAll(RESULT, () => text)
    .replaceAll(DIRECTION, words.moved[moved])
  const working = { ...result, sum, decimals }
  return { text: sentence, working, question: questionOn(working, sentence, misdated, language) }
}

/** The working behind a figure that stands nowhere, and that the check is sure was worked out from cells. */
export function workingOf(
  { status, found, calculation, bound }: CheckedFigure,
  language: Language,
): WrittenResult[] {
  if (!calculation || found || status !== 'matched') return []
  const operands = calculation.inputs.map((cell) => operandOfCell(cell, language))
  const [first = 0, last = 0] = operands.map(({ period = '' }) => Number(period.slice(0, 4)))
  const result = resultOf(calculation.operation, operands, {}, language, last - first)
  if ('problem' in result) return []
  const { amounts, units } = bound.mention
  const isAsFine = result.type === 'percentage' && isShare(units[0])
  const decimals = isAsFine
    ? Math.max(1, Math.round(-Math.log10(amounts[0]?.step ?? 1)))
    : undefined
  return [{ ...result, sum: writeResult(result, {}, { decimals }, language).sum }]
}

/** What code cannot tell of a calculation: what is meant by negative inputs, unlike periods or a fiscal year's name. */
function questionOn(
  { operands, movement, sum }: WrittenResult,
  text: string,
  fiscalYears: string | undefined,
  language: Language,
): string | undefined {
  const { calculation } = messages[language].figures
  const sources = operands.map(({ found, figure }) => (found ? describe(found, language) : figure))
  const unlike = movement !== undefined && unlikePeriods(operands)
  const questions = [
    operands.some(mayBeNegative) && calculation.signs(unique(sources).join('; '), sum, text),
    unlike && calculation.periods(unlike),
    fiscalYears && calculation.fiscal(fiscalYears),
  ]
  return withoutAddresses(questions.filter(Boolean).join(' ')) || undefined
}
