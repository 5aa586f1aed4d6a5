import type { Measure } from '../../tables/table.ts'
import type { Bound } from '../clauses.ts'
import { yearOf } from '../dating.ts'
import type { InTable } from '../evidence.ts'
import { disownsUnit, type Fit, fitOf } from '../fit.ts'
import { isSupported } from '../match.ts'
import { isPercent, isPoints, POINTS } from '../mention.ts'
import { calculate, IN_PERCENT, MOVEMENTS, type Operation } from '../operations.ts'
import type { Calculation, Outcome } from '../outcome.ts'
import { type Signing, signingOfChange } from '../signs.ts'
import { around } from '../stated-sign.ts'
import { tokenize } from '../tokens.ts'
import { telling, wordsOf } from '../words.ts'

// One figure of a claim against the result of one operation.

export type Worked = Outcome & { calculation: Calculation }

/** No more cells of a row or a column are paired with one. */
export const MOST_IN_LINE = 40

export function resultOf(operation: Operation, inputs: InTable[]): Calculation | undefined {
  const [first, last] = [inputs[0], inputs.at(-1)]
  if (!first || !last) return undefined
  const { unit, scale } = first.cell
  if (inputs.some(({ cell }) => cell.unit !== unit || cell.scale !== scale)) return undefined
  const value = calculate(operation, valuesOf(inputs), yearOf(last) - yearOf(first))
  return value === undefined ? undefined : { operation, inputs, value }
}

/** Undefined if the operation does not give the figure. Whether the words mean these cells is not asked. */
export function againstResult(
  figure: Bound,
  operation: Operation,
  inputs: InTable[],
): Worked | undefined {
  const calculation = resultOf(operation, inputs)
  const fit = calculation && fitOfResult(figure, calculation)
  if (!calculation || !fit || fit === 'unit') return undefined
  if (fit === 'scale') return { status: 'refused', fault: 'scale', calculation, found: inputs[0] }
  const signing = signingOfResult(figure, calculation)
  if (signing === 'direction') return { status: 'refused', fault: 'direction', calculation }
  if (fit === 'unsure' || inputs.some(({ cell }) => cell.mayBeFraction))
    return { status: 'open', doubt: 'unit', calculation }
  return signing === 'same'
    ? { status: 'matched', calculation }
    : { status: 'open', doubt: 'sign', calculation }
}

/** A result is matched only where the words leave no doubt of its inputs. */
export function unlessSure(worked: Worked, isSure: boolean): Outcome {
  if (isSure || worked.status !== 'matched') return worked
  return { status: 'open', doubt: 'calculation', calculation: worked.calculation }
}

function fitOfResult(figure: Bound, { operation, inputs, value }: Calculation): Fit | undefined {
  const { mention } = figure
  const fitAs = (measure: Measure): Fit | undefined =>
    fitOf(
      mention,
      { ...measure, value, step: 0, isAmbiguous: undefined, mayBeFraction: undefined },
      false,
    )
  if (IN_PERCENT.includes(operation)) return fitAs({ unit: '%' }) === 'same' ? 'same' : undefined
  if (operation === 'ratio') return fitAs({ scale: 1 }) === 'same' ? 'same' : undefined
  const measure: Measure = inputs[0]?.cell ?? {}
  const assumed = inputs.find(({ cell }) => cell.isAssumed)?.cell
  if (assumed && fitAs(measure) === 'same') return 'unsure'
  if (assumed && disownsUnit(mention, assumed) && !mention.units.some(isPercent) && fitAs({}))
    return 'unsure'
  if (countsOtherThing(figure, measure)) return undefined
  if (measure.unit === '%' && mention.units.some(isPoints)) {
    const points = {
      first: 0,
      next: 0,
      amounts: [{ value: Math.abs(value), step: 0 }],
      units: [POINTS],
    }
    return isSupported({ ...mention, sign: undefined }, points) ? 'same' : undefined
  }
  return mention.units.some(isPercent) && measure.unit !== '%' ? undefined : fitAs(measure)
}

/** "Fell by 32" leaves its unit out, but "32 provinces" is neither a percentage nor money. */
function countsOtherThing(figure: Bound, { unit, currency }: Measure): boolean {
  const { units, scale, amounts } = figure.mention
  if ((unit !== '%' && !currency) || units.length > 0 || scale) return false
  const next = tokenize(around(figure).after).slice(0, 1)
  return amounts.every(({ step }) => step >= 1) && telling(wordsOf(next)).size > 0
}

function signingOfResult(figure: Bound, { operation, inputs, value }: Calculation): Signing {
  if (MOVEMENTS.includes(operation)) return signingOfChange(figure, value, valuesOf(inputs))
  const isSaidNegative = figure.mention.sign === 'negative'
  return isSaidNegative === value < 0 ? 'same' : 'unsure'
}

function valuesOf(inputs: InTable[]): number[] {
  return inputs.map(({ cell }) => cell.value)
}
