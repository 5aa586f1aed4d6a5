import { detectLanguage } from '../../src/i18n/detect.ts'
import type { Language } from '../../src/i18n/language.ts'
import { CURRENCY_SIGNS } from '../../src/report/figures/currencies.ts'
import {
  COUNT,
  isMoney,
  isPercent,
  isPeriod,
  isShare,
  isYear,
  type Mention,
  type Unit,
} from '../../src/report/figures/mention.ts'
import { isNegativeWord } from '../../src/report/figures/qualifiers.ts'
import { readMentions } from '../../src/report/figures/read.ts'
import { SCALE_WORDS } from '../../src/report/figures/scales.ts'
import { namesGain, namesLoss } from '../../src/report/figures/stated-sign.ts'
import { keyAt, type Token, tokenize } from '../../src/report/figures/tokens.ts'
import { unitsIn } from '../../src/report/figures/units.ts'
import type { Question } from './questions.ts'

// Whether a figure in an answer is the expected one. bench/README.md gives the rules.

interface Measure {
  unit: Unit | undefined
  scale: number | undefined
}

/** `value` and `step`, the worth of its last digit, are before sign, scale and unit. */
interface Figure extends Measure {
  value: number
  step: number
  mention: Mention
}

export interface Expected extends Figure {
  isScaleAsked: boolean
  areDecimalsAsked: boolean
  asksForFall: boolean
  /** The question's own figures, which an answer may repeat. */
  inQuestion: Figure[]
}

export interface Stated extends Figure {
  sentence: string
  wordBefore: string
}

/** As in the figure check: "$2 billion" is no report of $1,577 million. */
const MOST_ROUNDING = 0.1
/** Absorbs the error of binary fractions. */
const SLACK = 1 + 1e-9

/** Undefined if it holds something that is neither a scale nor a unit. */
export function readMeasure(written: string): Measure | undefined {
  const tokens = tokenize(written)
  const scale = tokens.map(scaleNamed).find(Boolean)
  const rest = tokens.filter((token) => !scaleNamed(token))
  const [unit] =
    CURRENCY_SIGNS.from(rest, 0)?.value ?? unitsIn(written.slice(rest[0]?.start ?? Infinity))
  return unit || rest.length === 0 ? { unit, scale } : undefined
}

function scaleNamed({ key }: Token): number | undefined {
  return SCALE_WORDS.from(tokenize(key.replace(/(?<=...)(?:s|an)$/, '')), 0)?.value
}

/** Undefined unless the whole of the expected answer is one figure. */
export function expectedOf({ question, answer, unit, decimals }: Question): Expected | undefined {
  const language = typeof answer === 'number' ? 'en' : detectLanguage(question)
  const tokens = tokenize(String(answer).replace(/\.\s*$/, ''))
  const [mention] = readMentions(tokens, [language])
  if (mention?.first !== 0 || mention.next < tokens.length) return undefined
  if (isPeriod(mention) && !isYear(mention)) return undefined
  const own = figureOf(mention)
  const given = unit === undefined ? undefined : readMeasure(unit)
  const named = own.scale || isShare(own.unit) ? undefined : scaleAskedIn(question, language)
  const asked = given ? given.scale : named
  const step = asked && !own.scale ? unpaddedStep(own) : own.step
  const scale = asked ?? own.scale
  const toScale = own.scale && scale ? own.scale / scale : 1
  return {
    mention,
    scale,
    unit: own.unit ?? given?.unit,
    value: own.value * toScale,
    step: decimals === undefined ? step * toScale : 10 ** -decimals,
    isScaleAsked: asked !== undefined,
    areDecimalsAsked: decimals !== undefined,
    inQuestion: figuresIn(question, language),
    asksForFall: tokenize(question).some(({ key }) => isNegativeWord(key)),
  }
}

/** "In USD millions", but not "above $5 million". */
function scaleAskedIn(question: string, language: Language): number | undefined {
  const tokens = tokenize(question)
  const mentions = readMentions(tokens, [language]).filter(({ isIncidental }) => !isIncidental)
  const free = tokens.filter(
    (_, at) => !mentions.some(({ first, next }) => first < at && at < next),
  )
  const [scale, other] = new Set(free.flatMap((token) => scaleNamed(token) ?? []))
  return other ? undefined : scale
}

/** In "$8.70" for billions, the zero only fills the cents. Two digits always count. */
function unpaddedStep({ value, step }: Figure): number {
  let [digits, coarser] = [Math.round(value / step), step]
  while (coarser * SLACK < 1 && digits >= 100 && digits % 10 === 0) {
    digits /= 10
    coarser *= 10
  }
  return coarser
}

function figureOf(mention: Mention): Figure {
  const { value = 0, step = 1 } = mention.amounts[0] ?? {}
  const [unit] = isYear(mention) ? [] : mention.units
  return { value, step, mention, scale: mention.scale, unit: unit === COUNT ? undefined : unit }
}

/** The amounts of a sentence, in order, and its years if one is expected. */
export function figuresIn(sentence: string, language: Language, expected?: Expected): Stated[] {
  const tokens = tokenize(sentence)
  const wantsYear = expected !== undefined && isYear(expected.mention)
  return readMentions(tokens, [language])
    .filter((one) => !one.isIncidental && (!isPeriod(one) || (wantsYear && isYear(one))))
    .map((one) => ({ ...figureOf(one), sentence, wordBefore: keyAt(tokens, one.first - 1) }))
}

/** Whether a reader could take it for the answer: money for money, a share for a share. */
export function isOfKind({ value, unit, scale, step }: Stated, expected: Expected): boolean {
  if (expected.inQuestion.some((one) => one.value === value && one.scale === scale)) return false
  if (!expected.unit) return !unit || (isMoney(unit) ? Boolean(expected.scale) : !isShare(unit))
  if (!unit) return scale !== undefined || step < 1
  const alike = [isMoney, isShare].some((is) => expected.unit && is(unit) && is(expected.unit))
  return alike || unit.dimension === expected.unit.dimension
}

export interface Match {
  hasUnit: boolean
  isPrecise: boolean
  /** False when words alone decide whether the two have one sign. */
  isSignSure: boolean
}

/** Undefined if it is another value. */
export function matchOf(stated: Stated, expected: Expected): Match | undefined {
  const factor = factorBetween(stated.unit, expected.unit)
  const sign = signingOf(stated, expected)
  const isBound = stated.mention.bound === 'above' || stated.mention.bound === 'below'
  if (!factor || sign === 'opposite') return undefined
  if (isBound && stated.mention.bound !== expected.mention.bound) return undefined

  const inFull = (factor * (stated.scale ?? 1)) / (expected.scale ?? 1)
  // The right digits with no scale are the right value, without its unit.
  const ratio = [inFull, ...(stated.scale ? [] : [factor])].find((each) => {
    const own = Math.min((stated.step * each) / 2, expected.value * MOST_ROUNDING)
    const room = Math.max(own, expected.step / 2)
    return Math.abs(stated.value * each - expected.value) <= room * SLACK
  })
  if (ratio === undefined) return undefined
  const coarseness = (stated.step * ratio) / expected.step
  const hasDigits = coarseness <= SLACK && (!expected.areDecimalsAsked || coarseness * SLACK >= 1)
  return {
    hasUnit: ratio === inFull && (!expected.unit || stated.unit !== undefined),
    isPrecise: hasDigits && (!expected.isScaleAsked || ratio === factor),
    isSignSure: sign === 'same',
  }
}

/** What turns a stated value into the expected unit. Undefined if nothing does. */
function factorBetween(stated: Unit | undefined, expected: Unit | undefined): number | undefined {
  if (!stated) return 1
  if (!expected) return isPercent(stated) ? 0.01 : 1
  return stated.dimension === expected.dimension ? stated.factor / expected.factor : undefined
}

function signingOf(stated: Stated, expected: Expected): 'same' | 'unsure' | 'opposite' {
  const { mention, unit, sentence, wordBefore } = stated
  const isLevel = mention.sign === 'either' && /^(?:to|menjadi|ke)$/.test(wordBefore)
  const sign = isLevel ? undefined : mention.sign
  if (expected.mention.sign === 'negative') return sign ? 'same' : 'opposite'
  if (!sign || (sign === 'either' && expected.asksForFall)) return 'same'
  // Accounts show what is paid out as negative, and an answer key says that it was so much.
  if (unit && isMoney(unit)) return namesGain(sentence) || namesLoss(sentence) ? 'unsure' : 'same'
  return sign === 'either' ? 'unsure' : 'opposite'
}
