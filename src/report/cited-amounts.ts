import { affixesOf, namedScale } from './calculation/operand.ts'
import type { CheckedFigure } from './figures/check.ts'
import type { Bound } from './figures/clauses.ts'
import { isMoney, isPercent, isPeriod, writtenValue } from './figures/mention.ts'
import { numbersPart } from './figures/names.ts'
import { isInTable } from './figures/outcome.ts'
import { codeOf } from './tables/measure.ts'

// Which numbers of a text are amounts, and what a citation keeps of each.

/** A number with its precision, its scale and its unit. */
export interface Quantity {
  /** Signed and in full, in its unit: 8.1 for 8.1%. */
  amount: number
  /** The worth of its last digit. */
  step: number
  /** One of those that have a word. */
  scale: number
  /** A currency's code, `%`, a unit as written, or nothing. */
  unit: string
  bound?: 'about' | 'above' | 'below'
  /** Whether it is written as digits alone, as a year or a code is. */
  isBare?: boolean
}

/** An amount of a claim, and the one place where the check found it. */
export interface CitedFigure {
  /** As the claim has it. A measurement has its own fields for this. */
  said?: Quantity & { text: string }
  /** Its index among the citation's `cells`. */
  cell?: number
  /** For a cell of a join's result: the one table that it is made from. */
  table?: string
  /** Set if a query worked its cell out. */
  isComputed?: true
  /** `position` counts the amounts of the sentence, from 0. */
  clause?: { text: string; sentence: string; position: number }
  /** For a judgement: the claim of its basis that has it, and how it is written there. */
  claim?: { text: string; figure: string }
  /** Set if the source leaves its scale or its decimal mark open, so that only the claim tells its size. */
  isSizeOpen?: true
}

/** "3M" and "4K" may as well be names. */
const NAME = /^\d\d?\p{Lu}$/u

/** Not a date, a name, a part of a document, a version, or a code such as 007 or the 55 of 55/2019. */
export function isAmount({ mention, text, start }: Bound, whole: string): boolean {
  const isCode =
    /^(?:0\d|\d+\/\d)/.test(whole.slice(start, start + text.length + 2)) ||
    mention.units.some(({ dimension }) => /^\d/.test(dimension))
  const isName = NAME.test(text) || numbersPart(whole, start, mention)
  return !isPeriod(mention) && !mention.isIncidental && !isCode && !isName
}

/** Whether its place gives that amount. The "four" of "four segments" is equal to some cell of most tables. */
export function isGivenThere(figure: CheckedFigure): boolean {
  const { found, text, bound } = figure
  if (!found || figure.calculation || figure.status === 'refused') return false
  if (figure.status === 'open' && figure.doubt === 'calculation') return false
  if (!isInTable(found)) return !found.isName && !isPeriod(found.mention)
  return figure.status === 'matched' || /\d/.test(text) || bound.mention.scale !== undefined
}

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

export function isBare(text: string): boolean {
  return /^\d+$/.test(text)
}

/** Without the error of binary fractions. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15))
}

function unitOf(figure: Bound): string {
  const [unit] = figure.mention.units
  if (unit && isPercent(unit)) return '%'
  if (unit && isMoney(unit) && unit.factor === 1) return codeOf([unit]) ?? ''
  return affixesOf(figure).suffix.replace(/^[\s-]+/, '')
}
