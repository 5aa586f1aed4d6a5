import { COUNT, type Mention, POINTS } from '../../../report/figures/mention.ts'
import { dissect, type Quantity } from '../../../report/figures/quantities.ts'
import { honestValues, type Interval } from '../../../report/figures/rounding.ts'

/** A number in a sum. */
export interface Term {
  text: string
  start: number
  dimension: string
  value: number
  /** What it may have been rounded from. */
  range: Interval
  /** As the result of a sum: the values of which it is no misstatement. */
  tolerance: Interval
}

/** A sentence in lower case, with a mark in place of each term, so that patterns can read it. */
export interface Shape {
  text: string
  terms: Term[]
}

export interface Span {
  text: string
  start: number
}

/** A result that a text states, beside the one that its own figures give. */
export interface Sum {
  stated: Term
  first: Term
  working: string
  value: number
  unit: 'percent' | 'points' | 'times' | 'amount'
  /** One for each fair reading of the words. */
  readings: Interval[]
  /** The way that the figures went, where the words say the opposite. */
  instead?: 'rise' | 'fall'
}

const MARK = '§'
export const TIMES = 'times'

const HEDGE =
  /\b(?:about|around|roughly|approximately|some|nearly|almost|over|more than|less than|under|just|only|at least|sekitar|kira-kira|kurang lebih|hampir|nyaris|lebih dari|kurang dari|hanya|sebesar|sebanyak) (?=§)/g
const MULTIPLE =
  /\b(?:(?<word>doubled|tripled|quadrupled)|(?<count>\d+(?:[.,]\d{1,2})?|two|three|four|five|ten|dua|tiga|empat|lima|sepuluh)(?:-?fold| kali lipat|x lipat| times|x))\b/gi
const COUNTS: Record<string, number> = {
  ...{ doubled: 2, tripled: 3, quadrupled: 4, two: 2, three: 3, four: 4, five: 5, ten: 10 },
  ...{ dua: 2, tiga: 3, empat: 4, lima: 5, sepuluh: 10 },
}

export function shapesOf(text: string, sentences: Span[]): Shape[] {
  const multiples = [...text.matchAll(MULTIPLE)].map(multipleOf)
  const rest = text.replace(MULTIPLE, ({ length }) => '_'.repeat(length))
  const all = [...multiples, ...dissect(rest).quantities.map(termOf)]
  all.sort((one, other) => one.start - other.start)
  return sentences.map((sentence) => shapeOf(sentence, all))
}

function shapeOf({ text, start }: Span, all: Term[]): Shape {
  const terms = all.filter((term) => term.start >= start && term.start < start + text.length)
  const ends = [start, ...terms.map((term) => term.start + term.text.length)]
  const between = ends.map((end, n) =>
    text.slice(end - start, (terms[n]?.start ?? Infinity) - start).replaceAll(MARK, ' '),
  )
  const marked = between.join(MARK).toLowerCase().replace(/[*_]/g, '')
  // Twice, for "just over" and the like.
  return { text: marked.replace(HEDGE, '').replace(HEDGE, ''), terms }
}

/** The terms whose marks stand in a match. */
export function termsIn({ text, terms }: Shape, match: RegExpExecArray): Term[] {
  const first = marksIn(text.slice(0, match.index))
  return terms.slice(first, first + marksIn(match[0]))
}

export function marksIn(text: string): number {
  return text.split(MARK).length - 1
}

export function ratioOf({ range: top }: Term, { range: bottom }: Term): Interval {
  return [top[0] / bottom[1], top[1] / bottom[0]]
}

function termOf({ text, start, mention }: Quantity): Term {
  const { amounts, units, scale = 1, sign, bound } = mention
  const unit = units.find(({ dimension }) => dimension === POINTS.dimension) ?? units[0] ?? COUNT
  const [amount = { value: Number.NaN, step: 1 }, another] = amounts
  // Digits that can be read two ways prove nothing, and no sum holds a term that is not a number.
  const factor = another && another.value !== amount.value ? Number.NaN : scale * unit.factor
  const scaled = ([low, high]: Interval): Interval => [low * factor, high * factor]
  const [low, high] = honestValues(amount, { ...mention, bound: bound ?? 'about' })
  // People also cut a result short: 303.7% becomes 303%.
  const rounded: Interval = [
    Math.min(low, amount.value - amount.step / 2),
    Math.max(high, amount.value + amount.step * 0.99),
  ]
  return {
    text,
    start,
    dimension: unit.dimension,
    value: amount.value * factor * (sign === 'negative' ? -1 : 1),
    range: scaled(honestValues(amount, mention)),
    tolerance: scaled(opened(rounded, bound)),
  }
}

function opened([low, high]: Interval, bound: Mention['bound']): Interval {
  return [bound === 'below' ? 0 : low, bound === 'above' ? Infinity : high]
}

function multipleOf({ 0: text, index: start, groups, input }: RegExpExecArray): Term {
  const written = (groups?.word ?? groups?.count ?? '').toLowerCase()
  const value = COUNTS[written] ?? Number(written.replace(',', '.'))
  const room = Number.isInteger(value) ? Math.min(0.5, value * 0.15) : 0.1
  const before = input.slice(Math.max(0, start - 12), start)
  const bound = /(?:more than|over|at least|lebih dari) $/i.test(before) ? 'above' : undefined
  const tolerance = opened([value - room, value + room], bound)
  return { text, start, dimension: TIMES, value, range: [value, value], tolerance }
}
