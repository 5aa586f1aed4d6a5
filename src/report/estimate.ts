import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import { byFormula, tokensOf } from './calculation/formula.ts'
import { isPercentage, type Operand, operandOfCell } from './calculation/operand.ts'
import { byOperation, resultOf } from './calculation/operation.ts'
import { type Failure, RESULT, type Result, slotIn, writeResult } from './calculation/result.ts'
import type { CheckedFigure } from './figures/check.ts'
import type { Estimate, EstimateInput } from './statement.ts'
import { yearsIn } from './tables/period.ts'

/** A calculation with its working: its figures, and what they come to. */
export interface Worked extends Result {
  sum: string
}

const DIRECTION = '{direction}'

/** The inputs that its calculation uses. */
export function inputsOf({ operation, formula, inputs }: Estimate): EstimateInput[] {
  return operation ? inputs : inputs.filter(({ name }) => tokensOf(formula).includes(name))
}

/** Its sentence, with a gap for each thing that code would write. */
export function withGaps({ text }: Estimate): string {
  return text.replaceAll(RESULT, '…').replaceAll(DIRECTION, '…')
}

/** Does an estimate's arithmetic and completes its sentence, or says why it cannot be done. */
export function workOut(
  estimate: Estimate,
  operands: Operand[],
  language: Language,
): { text: string; worked: Worked } | Failure {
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
  const leavesDirection = estimate.text.includes(DIRECTION)
  if (leavesDirection && !movement)
    return { problem: movement === 0 ? problem.unmoved : problem.noDirection }
  const moved = (movement ?? value) > 0 ? 'up' : 'down'
  const isDirected = slot.direction !== undefined && (movement !== undefined || value < 0)
  const isUnsigned = leavesDirection || isDirected
  const { text, sum } = writeResult(result, slot, { decimals, isUnsigned }, language)
  // A loss that goes from -5 to -7 may be said to rise or to fall.
  const isOfLosses = result.operands.every(({ amount }) => amount < 0)
  if (isDirected && !leavesDirection && slot.direction !== moved && !isOfLosses)
    return { problem: movement === 0 ? problem.unmoved : problem.otherWay(words.moved[moved], sum) }
  const misdated = operation && movement !== undefined && otherYears(estimate.text, result.operands)
  if (misdated) return { problem: problem.otherYears(misdated) }

  const sentence = estimate.text.replaceAll(RESULT, () => text)
  return { text: sentence.replaceAll(DIRECTION, words.moved[moved]), worked: { ...result, sum } }
}

/** The working behind a figure that stands nowhere, and that the check has worked out from cells. */
export function workingOf({ calculation, bound }: CheckedFigure, language: Language): Worked[] {
  if (!calculation) return []
  const operands = calculation.inputs.map((cell) => operandOfCell(cell, language))
  const [first = 0, last = 0] = operands.map(({ period = '' }) => Number(period.slice(0, 4)))
  const result = resultOf(calculation.operation, operands, {}, language, last - first)
  if ('problem' in result) return []
  const { amounts, units } = bound.mention
  const isAsFine = result.type === 'percentage' && isPercentage(units[0])
  const decimals = isAsFine
    ? Math.max(1, Math.round(-Math.log10(amounts[0]?.step ?? 1)))
    : undefined
  return [{ ...result, sum: writeResult(result, {}, { decimals }, language).sum }]
}

/** The years of a change's inputs, if its sentence names only others. */
function otherYears(text: string, operands: Operand[]): string | undefined {
  const named = yearsIn(text)
  const own = unique(
    operands.flatMap(({ period = '', labelPeriod = '' }) => yearsIn(`${period} ${labelPeriod}`)),
  )
  const isOther = named.length > 0 && own.length > 0 && !named.some((year) => own.includes(year))
  return isOther ? own.join(', ') : undefined
}
