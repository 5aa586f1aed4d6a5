import { overlapOf } from '../../lib/text.ts'
import type { Bound } from '../../report/figures/clauses.ts'
import { isSameKind } from '../../report/figures/in-prose.ts'
import { sizeOf as amountOf } from '../../report/figures/match.ts'
import { writtenValue } from '../../report/figures/mention.ts'
import { isSameAmount } from '../../report/figures/quantities.ts'
import { isWithin, shared, type Words } from '../../report/figures/words.ts'
import { hasSameContext, isOneField } from './context.ts'
import { type Figure, type Line, unstamped } from './lines.ts'

// When two lines say the same, and when one has taken the other's place.

/** The share of their words that two lines must have in common to be on one subject. */
export const RELATED = 0.5
/** How far "about 17,000" may be from the exact figure that it stands for. */
const MOST_ROUNDING = 0.01
/** Only ever keeps two sentences apart. */
const NEGATION =
  /\b(?:not?|cannot|never|neither|none|without|tidak|tak|belum|bukan|batal|tanpa)\b|n['’]t\b/gi

/** Code knows this only if the words, the lines above and the figures are all the same. */
export function saysTheSame(
  { line, figures }: Pick<Line, 'figures'> & { line: Line },
  other: Line,
): boolean {
  if (line.wording !== other.wording || !hasSameContext(line, other)) return false
  // Rows with one label are known only by their other cells.
  const compared = line.row === undefined || line.isRepeated ? line.figures : figures
  return (
    compared.every((figure) => {
      const now = counterpartOf(figure, line, other)
      return now && isWrittenAlike(figure, now) && isSameFigure(figure, now)
    }) && lostCaption(line, other).length === 0
  )
}

/** "5 mW" is not "5 MW", nor version 2.1 version 2.10. Only a figure that became rough has other digits. */
function isWrittenAlike(one: Figure, other: Figure): boolean {
  const isRounded = one.bound?.mention.bound !== other.bound?.mention.bound
  const ignored = isRounded ? /[\d.,\s]/g : /[.,\s]/g
  return one.text.replace(ignored, '') === other.text.replace(ignored, '')
}

/** Only a section's first passage has its heading, so prose may lose that by being cut elsewhere. */
export function lostCaption({ caption }: Line, other: Line): string[] {
  if (other.row === undefined && other.caption.length === 0) return []
  if (caption.every((line) => other.caption.includes(line))) return []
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
  if (one.bound && other.bound) return isOneAmount(one.bound, other.bound)
  const [size, otherSize] = [sizeOf(one), sizeOf(other)]
  return Math.abs(size - otherSize) <= Math.abs(size) * 4 * Number.EPSILON
}

/** A rough figure may stand for an exact one that is close to it, but not for another rough one. */
function isOneAmount(one: Bound, other: Bound): boolean {
  const [size = 0, otherSize = 0] = [one, other].map(({ mention }) => Math.abs(amountOf(mention)))
  const isOneRough = !one.mention.bound !== !other.mention.bound
  if (isOneRough && Math.abs(size - otherSize) <= size * MOST_ROUNDING)
    return isSameAmount(one, other)
  return isSameAmount(asExact(one), asExact(other))
}

function asExact(figure: Bound): Bound {
  const { mention } = figure
  return mention.bound ? { ...figure, mention: { ...mention, bound: undefined } } : figure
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
  if (line.wording === later.wording) {
    // A line of a list is known by its first figures, such as a model and a size.
    const first = line.figures.findIndex(
      (figure) => !isSameFigure(figure, counterpartOf(figure, line, later)),
    )
    const isElsewhere = !hasSameContext(line, later) || lostCaption(line, later).length > 0
    return (isElsewhere ? 4 : 5) + (first < 0 ? line.figures.length : first) / 100
  }
  if (isOneField(line, later)) return 4.5
  const kept = line.figures.filter((figure) => holds(later, figure)).length
  if (isOneSeries(line, later))
    return line.figures.length > 0 && precedes(later, line) ? 0 : 3 + kept / 100
  if (!areNested(new Set(line.periods), new Set(later.periods)) && line.figures.length > 0) return 0
  const overlap = overlapOf(new Set(line.words), new Set(later.words))
  if (kept > 0) return kept === line.figures.length || overlap >= RELATED ? 2 + overlap : 0
  // With other words and other figures it is another item, as a second brand in a price list is.
  const isRevised = line.figures.length === 0 || areNested(line.words, later.words)
  return isRevised && overlap >= RELATED ? 1 + overlap : 0
}

/** The same words, for whatever period. */
export function isOneSeries(line: Line, other: Line): boolean {
  const isNamed =
    line.words.size > 0 || (line.row !== undefined && line.caption.join() === other.caption.join())
  const isAlike =
    line.words.size === other.words.size && shared(line.words, other.words) === line.words.size
  return isNamed && isAlike && [...line.words].join() === [...other.words].join()
}

export function precedes({ period }: Line, other: Line): boolean {
  return period !== undefined && other.period !== undefined && period < other.period
}

export function isNegatedAlike(line: Line, other: Line): boolean {
  return line.text.match(NEGATION)?.length === other.text.match(NEGATION)?.length
}

export function holds({ figures }: Line, figure: Figure): boolean {
  return figures.some((one) => isSameValue(one, figure))
}

function sizeOf(figure: Figure): number {
  return valueIn(figure) * scaleOf(figure)
}

export function areNested(one: Words, other: Words): boolean {
  return one.size === 0 || other.size === 0 || isWithin(one, other) || isWithin(other, one)
}
