import type { Language } from '../../i18n/language.ts'
import { type Bound, bind } from '../figures/clauses.ts'
import type { Unit } from '../figures/mention.ts'
import { isShare } from '../figures/mention.ts'
import type { Operation } from '../figures/operations.ts'
import { namesLoss } from '../figures/stated-sign.ts'
import type { Direction } from '../figures/words.ts'
import {
  affixesOf,
  decimalsOf,
  type Notation,
  namedScale,
  type Operand,
  writeNumber,
} from './operand.ts'

export const RESULT = '{result}'

/** What the words around the result make of it: `fell Rp {result} juta`. */
export interface Slot {
  scale?: number
  unit?: Unit
  /** Whether it is where something went from or to, and so no movement: "fell to {result}". */
  isLevel?: boolean
  direction?: Direction
  period?: string
  /** Whether its sentence speaks of a loss or a deficit. */
  isOfLoss?: boolean
  affixes?: Pick<Notation, 'prefix' | 'suffix'>
}

export type Method = { operation: Operation; years?: number } | { formula: string }

/** A calculation that has been done, and not yet rounded. */
export interface Result extends Pick<Notation, 'prefix' | 'suffix'> {
  method: Method
  /** In the order in which the method takes them. */
  operands: Operand[]
  /** The arithmetic, with figures in place of names. */
  shown: string
  /** Before any scale, in the unit in which it is written: 8 for 8%. */
  value: number
  /** Which decides its usual precision. */
  type: 'sum' | 'mean' | 'percentage' | 'ratio' | 'other'
  /** For a sum or a mean, the worth of the inputs' last digit. */
  step: number
  /** For a change over time: the later figure less the earlier. */
  movement?: number
  later?: Operand
}

export interface Failure {
  problem: string
}

const MILLION = 1_000_000

/** Undefined unless the text has one place for a result. */
export function slotIn(text: string, operands: Operand[], language: Language): Slot | undefined {
  // A number stands in for the result, so that the figure reader can read the words around it.
  const probe = '70707'
  const isProbe = (one: Bound): boolean => one.text.includes(probe)
  const filled = text.replaceAll(RESULT, probe)
  const all = bind(filled, [language])
  const [figure, another] = all.filter(isProbe)
  if (!figure || another) return undefined
  const { role, direction, period } = figure
  // "Rose {result} to $7 million" reads as a range, whose ends would share a unit and a scale.
  const [before, after] = [-1, 1].map((step) => all[all.indexOf(figure) + step])
  const own = filled.slice(before && before.start + before.text.length, after?.start)
  const alone = bind(own, [language]).find(isProbe) ?? figure
  const { mention } = alone
  // "Points" are those of an index, unless the inputs are percentages.
  const isOfPercentages = operands.every(({ unit }) => isShare(unit))
  const unit = mention.units.find((one) => isOfPercentages && isShare(one)) ?? mention.units[0]
  return {
    scale: mention.scale,
    unit,
    isLevel: role !== undefined,
    direction: role ? undefined : direction,
    period,
    isOfLoss: namesLoss(text),
    affixes: affixesOf(alone),
  }
}

/**
 * The result for its slot, without what the sentence already has around it, and its working.
 * `isUnsigned` is for a sentence that says which way it went.
 */
export function writeResult(
  result: Result,
  slot: Slot,
  asked: { decimals?: number; isUnsigned?: boolean },
  language: Language,
): { text: string; sum: string } {
  const scale = slot.scale ?? scaleOf(result)
  const exact = result.value / scale
  const places = placesOf(result, scale, asked.decimals)
  const rounded = round(exact, places)
  const isExact = significant(rounded) === significant(exact)
  const isPadded = asked.decimals !== undefined || (result.type === 'percentage' && !isExact)
  const decimals = isPadded ? Math.max(places, 0) : neededDecimals(rounded, places)
  const whole = { ...result, scale }
  const rest = {
    ...(slot.unit ? { prefix: '', suffix: '' } : result),
    scale: slot.scale ? 1 : scale,
  }
  const inFull =
    namedScale(scale) === scale
      ? writeNumber(rounded, decimals, whole, language)
      : writeNumber(rounded * scale, 0, { ...whole, scale: 1 }, language)
  return {
    text: writeNumber(asked.isUnsigned ? Math.abs(rounded) : rounded, decimals, rest, language),
    sum: `${result.shown} ${isExact ? '=' : '≈'} ${inFull}`,
  }
}

/** A sum keeps the scale of its sources. */
function scaleOf({ type, operands, value }: Result): number {
  if (type === 'sum' || type === 'mean')
    return namedScale(Math.min(...operands.map(({ scale }) => scale)))
  return type === 'percentage' || Math.abs(value) < MILLION ? 1 : namedScale(Math.abs(value))
}

/** The decimal places that are kept. -2 rounds to hundreds. */
function placesOf(result: Result, scale: number, asked: number | undefined): number {
  const { type, operands } = result
  const size = Math.abs(result.value / scale)
  const keeping = (digits: number): number =>
    size === 0 ? digits : Math.min(digits - 1 - Math.floor(Math.log10(size)), 12)
  const ofInputs = decimalsOf(result.step / scale)
  const isShort = significant(size, 4) === significant(size)
  const usual = {
    sum: ofInputs,
    mean: ofInputs + 1,
    percentage: size < 0.1 ? keeping(2) : 1,
    ratio: Math.max(2, keeping(2)),
    other: keeping(isShort ? 4 : size < 1 ? 2 : 3),
  }[type]
  const limits = [
    operands.some(({ cites }) => cites.length === 0) ? keeping(2) : Infinity,
    operands.some(({ isRough }) => isRough) ? keeping(3) : Infinity,
    type === 'sum' ? ofInputs : Math.max(0, keeping(Math.min(...operands.map(digitsAllowedBy)))),
  ]
  return Math.min(asked ?? usual, ...limits)
}

/** A whole count is exact. A figure that its source rounded allows one digit more than it has, or four. */
function digitsAllowedBy({ amount, step }: Operand): number {
  if (step === 1 || amount === 0) return 12
  return Math.max(4, Math.floor(Math.log10(Math.abs(amount) / step)) + 2)
}

function neededDecimals(rounded: number, most: number): number {
  let decimals = 0
  while (decimals < most && round(rounded, decimals) !== rounded) decimals += 1
  return decimals
}

function round(value: number, places: number): number {
  const shifted = Math.round(significant(Math.abs(value) * 10 ** places))
  return significant((Math.sign(value) * shifted) / 10 ** places)
}

/** By default it only drops the error of binary fractions. */
function significant(value: number, digits = 14): number {
  return Number(value.toPrecision(digits))
}
