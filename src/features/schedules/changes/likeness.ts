import { overlapOf } from '../../../lib/text.ts'
import type { Observation } from '../../../report/baseline.ts'
import { isSameKind } from '../../../report/figures/in-prose.ts'
import { writtenValue } from '../../../report/figures/mention.ts'
import { isSameAmount } from '../../../report/figures/quantities.ts'
import { isWithin, type Words, wordsIn } from '../../../report/figures/words.ts'
import type { Cited, Fact } from './cited.ts'
import { type Figure, type Line, unstamped } from './lines.ts'

// When two lines say the same, and when one has taken the other's place.

/** The share of their words that two lines must have in common to be on one subject. */
const RELATED = 0.5
/** Only ever keeps two sentences apart. */
const NEGATION = /\b(?:not?|never|tidak|tak|belum|bukan|batal)\b|n['’]t\b/i

/** Code knows this only if the words, the caption and the figures are all the same. */
export function saysTheSame({ line, figures }: Omit<Cited, 'isStated'>, other: Line): boolean {
  const compared = line.row === undefined ? line.figures : figures
  return (
    line.wording === other.wording &&
    lostCaption(line, other).length === 0 &&
    compared.every((figure) => isSameFigure(figure, counterpartOf(figure, line, other)))
  )
}

/** Only a section's first passage has its heading, so prose may lose that by being cut elsewhere. */
export function lostCaption({ caption }: Line, other: Line): string[] {
  if (other.row === undefined && other.caption.length === 0) return []
  const kept = other.caption.map((line) => unstamped(line))
  return caption.filter((line) => !kept.includes(unstamped(line)))
}

/** The figure of another line that has the same label and period. */
export function counterpartOf(figure: Figure, line: Line, other: Line): Figure | undefined {
  if (figure.bound && line.wording === other.wording)
    return other.figures[line.figures.indexOf(figure)]
  const [only, another] = other.figures.filter(
    (one) => one.name === figure.name && (one.cell || isOneKind(one, figure)),
  )
  return another ? undefined : only
}

export function isSameFigure(one: Figure, other: Figure | undefined): boolean {
  if (!other || !isSameValue(one, other)) return false
  if (one.cell && other.cell) return isOneKind(one, other)
  const [way, otherWay] = [one.bound?.direction, other.bound?.direction]
  return !way || !otherWay || way === otherWay
}

export function isSameValue(one: Figure, other: Figure): boolean {
  if (one.bound && other.bound) return isSameAmount(one.bound, other.bound)
  return sizeOf(one) === sizeOf(other)
}

export function isOneKind(one: Figure, other: Figure): boolean {
  if (one.bound && other.bound) return isSameKind(one.bound.mention, other.bound.mention)
  return one.cell?.unit === other.cell?.unit && one.cell?.currency === other.cell?.currency
}

/** With its sign, and before its scale. */
export function valueIn({ cell, bound }: Figure): number {
  if (cell) return cell.value
  return writtenValue(bound.mention) * (bound.mention.sign === 'negative' ? -1 : 1)
}

export function scaleOf({ cell, bound }: Figure): number {
  return (cell ? cell.scale : bound.mention.scale) ?? 1
}

/** How surely a later line has taken a line's place. Zero if nothing says so. */
export function closeness(line: Line, later: Line): number {
  const overlap = overlapOf(new Set(line.words), new Set(later.words))
  const kept = line.figures.filter((figure) => holds(later, figure)).length
  if (line.wording === later.wording) {
    // A line of a list is known by its first figures, such as a model and a size.
    const first = line.figures.findIndex(
      (figure) => !isSameFigure(figure, counterpartOf(figure, line, later)),
    )
    const isOtherTable = lostCaption(line, later).length > 0
    return (isOtherTable ? 4 : 5) + (first < 0 ? line.figures.length : first) / 100
  }
  if (isOneSeries(line, later))
    return line.figures.length > 0 && precedes(later, line) ? 0 : 3 + kept / 100
  if (!areNested(new Set(line.periods), new Set(later.periods)) && line.figures.length > 0) return 0
  if (kept > 0) return kept === line.figures.length || overlap >= RELATED ? 2 + overlap : 0
  // With other words and other figures it is another item, as a second brand in a price list is.
  const isRevised = line.figures.length === 0 || areNested(line.words, later.words)
  return isRevised && overlap >= RELATED ? 1 + overlap : 0
}

/** The same words, for whatever period. */
export function isOneSeries(line: Line, other: Line): boolean {
  const isNamed =
    line.words.size > 0 || (line.row !== undefined && line.caption.join() === other.caption.join())
  return isNamed && [...line.words].join() === [...other.words].join()
}

export function precedes({ period }: Line, other: Line): boolean {
  return period !== undefined && other.period !== undefined && period < other.period
}

/** Whether researchers gave two findings one subject and measure. */
function shareName(
  { measurement: one }: Observation,
  { measurement: other }: Observation,
): boolean {
  if (!one || !other) return false
  const [name, otherName] = [one, other].map(({ subject, measure }) =>
    [...wordsIn(`${subject} ${measure}`)].sort().join(),
  )
  return name === otherName
}

export function isSequel(one: Observation, later: Observation): boolean {
  return (
    shareName(one, later) && (one.measurement?.period ?? '') < (later.measurement?.period ?? '')
  )
}

export function areTwins(one: Observation, other: Observation): boolean {
  return shareName(one, other) && one.measurement?.period === other.measurement?.period
}

/** Whether a fact adds nothing to one that is known, as when a second source gives its figure. */
export function repeats(fact: Fact, known: Fact): boolean {
  const [line, other] = [fact.said, known.said]
  if (!line.figures.every((figure) => other.figures.some((one) => isSameFigure(figure, one))))
    return false
  if (line.figures.length > 0 && areTwins(fact.observation, known.observation)) return true
  const isSecondSource =
    line.figures.length > 0 && !shareSource(fact.observation, known.observation)
  return (
    NEGATION.test(line.text) === NEGATION.test(other.text) &&
    areNested(new Set(line.periods), new Set(other.periods)) &&
    overlapOf(new Set(line.words), new Set(other.words)) >= RELATED &&
    (isSecondSource || areNested(line.words, other.words))
  )
}

export function holds({ figures }: Line, figure: Figure): boolean {
  return figures.some((one) => isSameValue(one, figure))
}

export function shareSource(one: Observation, other: Observation): boolean {
  const locations = one.excerpts.map(({ source }) => source.location)
  return other.excerpts.some(({ source }) => locations.includes(source.location))
}

function sizeOf(figure: Figure): number {
  return Number((valueIn(figure) * scaleOf(figure)).toPrecision(15))
}

function areNested(one: Words, other: Words): boolean {
  return one.size === 0 || other.size === 0 || isWithin(one, other) || isWithin(other, one)
}
