import { type Bound, subjectOf } from '../clauses.ts'
import type { InProse } from '../evidence.ts'
import { isSameKind } from '../in-prose.ts'
import { isSupported, sizeOf } from '../match.ts'
import { isPercent, PERCENT, POINTS, type Unit } from '../mention.ts'
import { calculate, type Operation } from '../operations.ts'
import type { Outcome } from '../outcome.ts'
import { signingOfChange } from '../signs.ts'
import { shared } from '../words.ts'
import { cuedOperations, uncuedOperations } from './cues.ts'

// Operations on two figures of one sentence: the claim's own, or a source's.

type Pair = readonly [Bound, Bound]

/** "From 40 to 50, a rise of 25%" needs only the claim's own figures, which are checked by themselves. */
export function fromOwnFigures(figure: Bound, others: Bound[]): Outcome[] {
  const cued = cuedOperations(figure)
  const operations = [...cued, ...uncuedOperations(figure)]
  return pairsIn(others).flatMap((pair) =>
    operations.flatMap((operation): Outcome | [] => {
      if (!gives(operation, pair, figure)) return []
      if (operation === 'share' || !cued.includes(operation))
        return { status: 'open', doubt: 'calculation' }
      const signing = signingOfPair(figure, pair)
      if (signing === 'direction') return { status: 'refused', fault: 'direction' }
      return signing === 'same' ? { status: 'matched' } : { status: 'open', doubt: 'sign' }
    }),
  )
}

/** The change between two figures that a source gives for the claim's subject, in one sentence. */
export function fromSourcesSentence(figure: Bound, prose: InProse[]): Outcome | undefined {
  if (!figure.direction) return undefined
  const subject = subjectOf(figure)
  const movements = cuedOperations(figure).filter((operation) => operation !== 'share')
  const isGiven = (pair: Pair): boolean =>
    movements.some((operation) => gives(operation, pair, figure)) &&
    signingOfPair(figure, pair) === 'same'
  const found = prose.find(
    ({ sentence, evidence }) =>
      !evidence.isHearsay &&
      shared(subject, sentence.words) * 2 > subject.size &&
      pairsIn(sentence.figures).some(isGiven),
  )
  return found && { status: 'open', doubt: 'calculation', found }
}

/** The operation that gives a figure from two others, as the two checks above found it. */
export function pairGiving(
  figure: Bound,
  others: Bound[],
): { operation: Operation; pair: Pair } | undefined {
  const operations = [...cuedOperations(figure), ...uncuedOperations(figure)]
  return operations
    .flatMap((operation) => pairsIn(others).map((pair) => ({ operation, pair })))
    .find(({ operation, pair }) => gives(operation, pair, figure))
}

/** By their periods, or else by "from" and "to". */
export function isEarlier(one: Bound, other: Bound): boolean {
  if (one.period && other.period && one.period !== other.period) return one.period < other.period
  return one.role === 'from' && other.role !== 'from'
}

function pairsIn(figures: Bound[]): Pair[] {
  return figures.flatMap((one) =>
    figures
      .filter((other) => other !== one && isSameKind(one.mention, other.mention))
      .map((other) => [one, other] as const),
  )
}

function gives(operation: Operation, [first, second]: Pair, { mention }: Bound): boolean {
  const isMovement = operation === 'change' || operation === 'growth'
  if (isMovement ? !isEarlier(first, second) : operation !== 'share') return false
  const value = calculate(operation, [sizeOf(first.mention), sizeOf(second.mention)])
  if (value === undefined) return false
  const units = operation === 'change' ? unitsOfChange(first) : [PERCENT]
  const amounts = [{ value: Math.abs(value), step: 0 }]
  return isSupported({ ...mention, sign: undefined }, { first: 0, next: 0, amounts, units })
}

function unitsOfChange({ mention: { units } }: Bound): Unit[] {
  return units.some(isPercent) ? [POINTS] : units.map((unit) => ({ ...unit, factor: 1 }))
}

function signingOfPair(figure: Bound, [first, second]: Pair): ReturnType<typeof signingOfChange> {
  const [from, to] = [sizeOf(first.mention), sizeOf(second.mention)]
  return signingOfChange(figure, to - from, [from, to])
}
