import {
  areNested,
  isNegatedAlike,
  isSameFigure,
  RELATED,
} from '../../../documents/lines/likeness.ts'
import { overlapOf } from '../../../lib/text.ts'
import type { Observation } from '../../../report/baseline.ts'
import { wordsIn } from '../../../report/figures/words.ts'
import type { Fact } from './cited.ts'

// When two observations are of one thing.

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
    isNegatedAlike(line, other) &&
    areNested(new Set(line.periods), new Set(other.periods)) &&
    overlapOf(new Set(line.words), new Set(other.words)) >= RELATED &&
    (isSecondSource || areNested(line.words, other.words))
  )
}

export function shareSource(one: Observation, other: Observation): boolean {
  const locations = one.excerpts.map(({ source }) => source.location)
  return other.excerpts.some(({ source }) => locations.includes(source.location))
}
