import { Parser } from 'expr-eval-fork'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { unsupportedFigures } from './figures/check.ts'
import type { Estimate, EstimateInput } from './statement.ts'

export interface Worked {
  /** The estimate's sentence, with the result in it. */
  text: string
  /** The formula with figures in place of names, and what it comes to. */
  sum: string
  /** The inputs that the formula uses. */
  inputs: EstimateInput[]
}

export const RESULT = '{result}'

const ARITHMETIC = /^[\w\s.+\-*/^()]{1,300}$/
const TOKEN = /[a-z_]\w*|[\d.]+(?:e[+-]?\d+)?|\S/gi
const SIGNS = new Map(Object.entries({ '*': ' × ', '/': ' ÷ ', '+': ' + ', '-': ' − ' }))
const MILLION = 1_000_000
const CALENDAR = [24, 30, 52, 60, 365]

const parser = new Parser({ allowMemberAccess: false })

/** Does an estimate's arithmetic, or says why it cannot be done. */
export function workOut(estimate: Estimate, language: Language): Worked | { problem: string } {
  const { problem } = messages[language]
  const tokens: string[] = estimate.formula.match(TOKEN) ?? []
  const inputs = estimate.inputs.filter(({ name }) => tokens.includes(name))
  const unclear = inputs.find(({ figure }) => numberIn(figure, language) === undefined)
  const unnamed = tokens.filter((token) => /^[\d.]/.test(token) && !isConstant(Number(token)))

  if (!estimate.text.includes(RESULT)) return { problem: problem.noResult }
  if (unclear) return { problem: problem.input(unclear.name) }
  if (unnamed.length > 0) return { problem: problem.unnamedNumber(unnamed.join(', ')) }
  if (inputs.every(({ cites }) => cites.length === 0)) return { problem: problem.onlyAssumptions }

  const figures = new Map(inputs.map(({ name, figure }) => [name, figure]))
  const value = evaluate(estimate.formula, figures, language)
  if (value === undefined) return { problem: problem.formula }
  const isAssumed = inputs.some(({ cites }) => cites.length === 0)
  const rounded = round(value, isAssumed)
  const result = format(rounded, messages[language].locale)
  const shown = tokens.map((token) => figures.get(token) ?? SIGNS.get(token) ?? token).join('')
  const sum = `${shown} ${rounded === value ? '=' : '≈'} ${result}`
  return { text: estimate.text.replaceAll(RESULT, result), sum, inputs }
}

/** Counts, powers of ten and lengths of time may stand bare. Any other number must be an input. */
function isConstant(number: number): boolean {
  if (!Number.isInteger(number)) return false
  return number <= 12 || CALENDAR.includes(number) || Number.isInteger(Math.log10(number))
}

function evaluate(
  formula: string,
  figures: Map<string, string>,
  language: Language,
): number | undefined {
  // Names become numbers first, so the parser never sees a word that it could take for a function.
  const numeric = formula.replace(TOKEN, (token) => {
    const figure = figures.get(token)
    if (figure) return `(${numberIn(figure, language)})`
    return /^[a-z_]/i.test(token) ? '?' : token
  })
  if (!ARITHMETIC.test(numeric)) return undefined
  try {
    const value: unknown = parser.evaluate(numeric)
    return typeof value === 'number' && Number.isFinite(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** A percentage is a fraction here, so that the working is true as it is printed. */
function numberIn(text: string, language: Language): number | undefined {
  const [figure, another] = unsupportedFigures(text, language, [])
  if (!figure || another) return undefined
  return figure.value
}

/** A result claims no more precision than it has: little, if it rests on an assumption. */
function round(value: number, isAssumed: boolean): number {
  const size = Math.abs(value)
  if (isAssumed || size < 10) return Number(value.toPrecision(2))
  return Number.isInteger(value) && size < MILLION ? value : Number(value.toPrecision(3))
}

function format(value: number, locale: string): string {
  const notation = Math.abs(value) < MILLION ? 'standard' : 'compact'
  return value.toLocaleString(locale, {
    notation,
    compactDisplay: 'long',
    maximumSignificantDigits: 6,
  })
}
