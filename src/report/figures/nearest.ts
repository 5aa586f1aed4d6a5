import { uniqueBy } from '../../lib/text.ts'
import { sizeOfCell } from '../tables/cell.ts'
import type { Bound } from './clauses.ts'
import { overlaps } from './dating.ts'
import { sizeOf } from './match.ts'
import { writtenValue } from './mention.ts'
import { isAbbreviated } from './naming.ts'
import {
  ABSENT,
  bestOf,
  type Calculation,
  type Found,
  isInTable,
  type Outcome,
  rankOf,
} from './outcome.ts'
import { isMovementWord, isWithin, shared, telling, type Words, wordsIn } from './words.ts'

// Which place a figure is most likely from, of several that are as good.

type Open = Outcome & { status: 'open' }

const MOST_OTHER_PLACES = 2

const wordsOfPassages = new WeakMap<Found['evidence'], Words>()

/** The best outcome, and of those as good the one whose reason names the right place. */
export function nearestOf(figure: Bound, outcomes: Outcome[]): Outcome {
  const best = bestOf(outcomes) ?? ABSENT
  const open = outcomes.filter((one) => one.status === 'open')
  if (best.status === 'open') return likeliestOf(figure, open) ?? best
  const given = best.status === 'matched' && statedResultOf(figure, best, outcomes)
  if (given) return { ...best, found: given }
  const said = telling(figure.sentence.words)
  const near = outcomes.filter((one) => {
    const place = (one.status === 'refused' && one.meant) || placeOf(one)
    const words = isInTable(place) ? place.label : place?.sentence.words
    return one.status === best.status && (!words || shared(said, words) > 0)
  })
  return bestOf(near) ?? best
}

/** Whether a place has a figure's very value, and not one that rounds to it. */
export function isExact({ mention }: Bound, found: Found): boolean {
  const isSame = (one: number, other: number): boolean =>
    Math.abs(one).toPrecision(14) === Math.abs(other).toPrecision(14)
  return isInTable(found)
    ? isSame(writtenValue(mention) * (mention.scale ?? 1), sizeOfCell(found.cell))
    : isSame(sizeOf(mention), sizeOf(found.mention))
}

/** With the next likeliest places, since code cannot tell which is meant. */
function likeliestOf(figure: Bound, outcomes: Open[]): Open | undefined {
  const [first, ...rest] = outcomes
    .filter((outcome) => !statedResultOf(figure, outcome, outcomes))
    .map((outcome) => ({ outcome, order: orderOf(figure, outcome) }))
    .sort((one, other) => one.order.reduce((by, n, at) => by || n - (other.order[at] ?? 0), 0))
    .map(({ outcome }) => outcome)
  if (!first?.found) return first
  const places = [first, ...rest].flatMap(({ found }) =>
    found && !found.evidence.isHearsay ? found : [],
  )
  const others = uniqueBy(places, (found) =>
    isInTable(found) ? JSON.stringify(found.cell) : found.sentence.text,
  ).slice(1, 1 + MOST_OTHER_PLACES)
  return others.length > 0 ? { ...first, others } : first
}

/** Where the source gives a calculation's result itself: in an input's row, in a row of changes below it, or in words. */
function statedResultOf(
  figure: Bound,
  { calculation }: Outcome,
  all: Outcome[],
): Found | undefined {
  if (!calculation) return undefined
  const isOfInputs = (found: Found): boolean =>
    calculation.inputs.some(({ inRow, inColumn, label }) => {
      if (!isInTable(found))
        return !found.evidence.isHearsay && isWithin(label, found.sentence.words)
      const isOfChanges = telling(found.label).size === 0 && [...found.label].some(isMovementWord)
      return inRow.includes(found) || (isOfChanges && inColumn.includes(found))
    })
  // A claim names the row that changed, so the row of changes counts as another.
  const hasValue = (one: Outcome): boolean =>
    one.status === 'open' ? one.doubt !== 'unit' : one.status === 'refused' && one.fault === 'row'
  return all
    .filter((one) => !one.calculation && hasValue(one))
    .find(
      ({ found }) =>
        found &&
        isExact(figure, found) &&
        !(isInTable(found) && calculation.inputs.includes(found) && isAmount(calculation)) &&
        isOfInputs(found),
    )?.found
}

/** A rise from 5 to 10 is 5 by chance. */
function isAmount({ operation }: Calculation): boolean {
  return operation !== 'share' && operation !== 'ratio'
}

/** What counts against a place, the weightiest first. */
function orderOf(figure: Bound, outcome: Open): number[] {
  const { doubt, found, onlyAddsWords } = outcome
  const { mention, clause, sentence } = figure
  const place = placeOf(outcome)
  const own = place ? ownWords(place) : sentence.words
  const around = place && !isInTable(place) ? wordsAround(place) : own
  const period = isInTable(found) ? found.cell.period : found?.period
  const against = [
    doubt === 'hearsay',
    shared(telling(sentence.words), around) === 0 &&
      !(isInTable(place) && isAbbreviated(figure, place)),
    !mention.bound && !(found && isExact(figure, found)),
    Boolean(figure.period && period && !overlaps(figure.period, period)),
    !onlyAddsWords,
    !found,
  ]
  const nearness = shared(clause, own) * 2 + shared(clause, around)
  return [...against.map(Number), -nearness, -shared(sentence.words, own), rankOf(outcome)]
}

function placeOf({ found, calculation }: Outcome): Found | undefined {
  return found ?? calculation?.inputs[0]
}

function ownWords(found: Found): Words {
  return isInTable(found)
    ? new Set([...found.label, ...found.section, ...found.heading])
    : found.sentence.words
}

/** A sentence may leave its subject to the one before it. */
function wordsAround({ evidence }: Found): Words {
  const words = wordsOfPassages.get(evidence) ?? wordsIn(evidence.text)
  wordsOfPassages.set(evidence, words)
  return words
}
