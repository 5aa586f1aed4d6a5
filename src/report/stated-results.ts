import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { decimalsOf, type Operand } from './calculation/operand.ts'
import { type Failure, RESULT, type Result } from './calculation/result.ts'
import { amountIn, digitsIn, type Edit, edited, minusOf } from './edits.ts'
import { withGaps, workOut } from './estimate.ts'
import type { CheckedFigure } from './figures/check.ts'
import type { Bound } from './figures/clauses.ts'
import { readDigits } from './figures/digits.ts'
import { honestValues } from './figures/rounding.ts'

// Which figure of a finished sentence is which calculation's result. The gate and a replay both ask
// here, so a sentence that passes the one is understood by the other.

/** Of one sentence. Each is tried on each figure, and a saved report may be anyone's. */
export const MAX_RESULTS = 8
const MAX_FIGURES_TRIED = 20

const NUMBER = /\d(?:[\d.,]*\d)?/

export interface Calculation extends Pick<Result, 'method' | 'operands'> {
  /** The sentence. */
  text: string
  language: Language
  /** The inputs of the sentence's other calculations, whose years it may name. */
  beside: Operand[]
  decimals?: number
}

/** The figure that is a result, and the decimal places that were asked for. */
export interface Stated {
  figure: CheckedFigure
  decimals?: number
}

/** What the gate would write in the place of a figure. */
interface Written {
  digits: string
  hasMinus: boolean
  /** Signed and not rounded, in the figure's own scale. */
  value: number
}

export function inSentence<One extends Pick<Result, 'method' | 'operands'>>(
  text: string,
  language: Language,
  all: One[],
): (One & Calculation)[] {
  return all.map((one) => {
    const beside = all.flatMap((other) => (other === one ? [] : other.operands))
    return { ...one, text, language, beside }
  })
}

/** Writes each result into a `{result}` of the sentence, in their order. */
export function withResults(text: string, calculations: Calculation[]): { text: string } | Failure {
  const [lead = '', ...parts] = text.split(RESULT)
  let written = lead
  for (const [at, calculation] of calculations.entries()) {
    const rest = withGaps({ text: parts.slice(at).join(RESULT) })
    const done = workedOut(written + RESULT + rest, calculation, calculation.decimals)
    if ('problem' in done) return done
    const result = done.text.slice(0, done.text.length - rest.length)
    // In "fell 5% and 3%", the second is known to share the verb only once it has its unit.
    const size = result.startsWith(`${written}-`) && result.slice(written.length + 1)
    const again =
      size &&
      workedOut(written + size.replace(NUMBER, RESULT) + rest, calculation, calculation.decimals)
    const isUnsigned = again && 'text' in again && again.text === written + size + rest
    written = (isUnsigned ? written + size : result) + parts[at]
  }
  return { text: written }
}

/**
 * Leaves out a calculation whose result the sentence does not give. Two results may round alike, so
 * those with the very digits are settled first. A figure that no quote has is tried before one that
 * a quote has, since an input may be as large as the result.
 */
export function statedResults<One extends Calculation>(
  figures: CheckedFigure[],
  calculations: One[],
): Map<One, Stated> {
  const isQuoted = ({ found, status }: CheckedFigure): number =>
    Number(found !== undefined && status !== 'refused')
  const likeliest = figures.toSorted((one, other) => isQuoted(one) - isQuoted(other))
  const free = new Set(likeliest.slice(0, MAX_FIGURES_TRIED))
  const stated = new Map<One, Stated>()
  for (const isExact of [true, false]) {
    for (const calculation of calculations.filter((one) => !stated.has(one))) {
      const [found] = [...free].flatMap((figure) => readings(figure, calculation, isExact))
      if (!found) continue
      stated.set(calculation, found)
      free.delete(found.figure)
    }
  }
  return stated
}

/** The precisions at which a figure is the result. */
function readings(figure: CheckedFigure, calculation: Calculation, isExact: boolean): Stated[] {
  const { bound } = figure
  const { text } = calculation
  const own = decimalsOf(amountIn(bound).step)
  return (isExact ? [undefined, own] : [own, undefined])
    .map((decimals) => ({ figure, decimals }))
    .filter((stated) => {
      const written = writtenAt(stated, calculation)
      if (written?.hasMinus !== (minusOf(text, bound).text !== '')) return false
      return isExact
        ? written.digits === digitsIn(text, bound)?.text
        : isHonest(bound, written.value)
    })
}

/** Undefined if the gate would refuse the calculation in that figure's place. */
export function writtenAt(
  { figure: { bound }, decimals }: Stated,
  calculation: Calculation,
  edits: Edit[] = [],
): Written | undefined {
  const { text, language } = calculation
  const own = digitsIn(text, bound)
  if (!own) return undefined
  const slotted = edited(text, [
    ...edits,
    { ...minusOf(text, bound), text: '' },
    { ...own, text: RESULT },
  ])
  const done = workedOut(slotted, calculation, decimals)
  if ('problem' in done) return undefined
  const [before = '', after = ''] = slotted.split(RESULT)
  const put = done.text.slice(before.length, done.text.length - after.length)
  const [number = ''] = NUMBER.exec(put) ?? []
  const [amount] = number ? readDigits(number, [language]) : []
  if (!amount) return undefined
  const value = done.working.value / (bound.mention.scale ?? 1)
  // Where its sentence has no scale, the gate gives a large result a word of its own.
  const isRescaled = amount.value > 0 && Math.abs(value) > 100 * amount.value
  const digits = isRescaled
    ? Math.round(Math.abs(value)).toLocaleString(messages[language].locale)
    : number
  return { digits, hasMinus: put.startsWith('-'), value }
}

export function workedOut(
  text: string,
  { method, operands, language, beside }: Calculation,
  decimals?: number,
): ReturnType<typeof workOut> {
  return workOut({ formula: '', ...method, text, decimals }, operands, language, beside)
}

/** A writer may round a result further, and release 0.1.0 rounded by other rules. */
function isHonest(bound: Bound, value: number): boolean {
  const [low, high] = honestValues(amountIn(bound), { ...bound.mention, bound: 'about' })
  return Math.abs(value) >= low && Math.abs(value) <= high
}
