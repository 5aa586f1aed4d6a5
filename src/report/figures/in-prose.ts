import type { Bound } from './clauses.ts'
import { contextOf, type InProse } from './evidence.ts'
import { overlaps } from './in-table.ts'
import { isSupported } from './match.ts'
import { isPeriod, type Mention } from './mention.ts'
import type { Outcome } from './outcome.ts'
import { isReporting, shared, type Words, wordsIn } from './words.ts'

// One figure of a claim against one figure of a sentence.

const SCALES = [undefined, 1e3, 1e6, 1e9, 1e12]

/** Undefined if its digits are not the figure's. `all` are the figures of the same evidence. */
export function againstClause(figure: Bound, found: InProse, all: InProse[]): Outcome | undefined {
  const { mention } = figure
  if (!isSupported(mention, found.mention)) return slipOf(figure, found)
  if (found.evidence.isHearsay) return { status: 'open', doubt: 'hearsay', found }
  if (isPeriod(mention) || isPeriod(found.mention)) return { status: 'matched', found }
  const said = telling(figure.sentence.words)
  if (found.isName) {
    const isNamed =
      shared(found.sentence.words, figure.sentence.words) === found.sentence.words.size
    return isNamed ? { status: 'matched', found } : { status: 'open', doubt: 'words', found }
  }
  const rivals = all.filter(
    (one) =>
      one.evidence === found.evidence &&
      !one.isName &&
      isSameKind(one.mention, found.mention) &&
      !isSupported(mention, one.mention),
  )
  const { period, direction } = figure
  const isOtherPeriod = (one: Bound): boolean =>
    Boolean(period && one.period && !overlaps(period, one.period))
  if (isOtherPeriod(found)) {
    const meant = rivals.find(
      (one) =>
        shared(said, one.sentence.words) >= shared(said, found.sentence.words) &&
        one.period &&
        !isOtherPeriod(one),
    )
    return meant
      ? { status: 'refused', fault: 'period', found, meant }
      : { status: 'open', doubt: 'period', found }
  }
  if (direction && found.direction && direction !== found.direction) {
    const isSameSubject =
      shared(said, found.sentence.words) === said.size && figure.role === found.role
    return isSameSubject
      ? { status: 'refused', fault: 'direction', found }
      : { status: 'open', doubt: 'sign', found }
  }
  if (found.mention.amounts.length > 1) return { status: 'open', doubt: 'notation', found }
  if (
    new Set(found.mention.units.map(({ factor }) => factor)).size > 1 ||
    (found.mention.bound && !mention.bound)
  )
    return { status: 'open', doubt: 'unit', found }
  const known = [
    found.sentence.words,
    contextOf(found.evidence),
    wordsIn(found.evidence.text.split('\n', 1)[0]?.slice(0, 200) ?? ''),
  ]
  const overlapOf = (one: Bound): number =>
    shared(said, subjectOf(one)) * 2 + shared(said, one.sentence.words)
  const isOwn =
    [...said].every((word) => known.some((words) => words.has(word))) &&
    rivals.every(
      (one) =>
        isOtherPeriod(one) ||
        (one.role === 'from' && figure.role !== 'from') ||
        overlapOf(one) < overlapOf(found),
    )
  if (!isOwn || (direction && !found.direction)) return { status: 'open', doubt: 'words', found }
  const isDated = period
    ? found.period?.startsWith(period)
    : !found.period || figure.sentence.years.length === 0
  return isDated ? { status: 'matched', found } : { status: 'open', doubt: 'period', found }
}

/** The same digits with another sign or scale, or with a unit that a bare cell of a flattened table leaves out. */
function slipOf({ mention }: Bound, found: InProse): Outcome | undefined {
  if (isPeriod(mention) || isPeriod(found.mention) || found.evidence.isHearsay) return undefined
  if (isSupported({ ...mention, sign: 'either' }, found.mention))
    return { status: 'refused', fault: 'sign', found }
  const digits = found.mention.amounts.map(({ value }) => value)
  if (!mention.amounts.some(({ value }) => digits.includes(value))) return undefined
  const isBare = found.mention.units.length === 0 && !found.mention.scale
  if (isBare && found.sentence.text.includes(`: ${found.text}`) && mention.sign !== 'negative')
    return { status: 'open', doubt: 'unit', found }
  const isRescaled = SCALES.some((scale) => isSupported({ ...mention, scale }, found.mention))
  return { status: 'refused', fault: isRescaled ? 'scale' : 'unit', found }
}

/** A figure with no words of its own has the subject of the one before it. */
function subjectOf(figure: Bound): Words {
  const { figures } = figure.sentence
  const upTo = figures.slice(0, figures.findIndex(({ start }) => start === figure.start) + 1)
  return upTo.map(({ clause }) => telling(clause)).findLast(({ size }) => size > 0) ?? figure.clause
}

function telling(words: Words): Words {
  return new Set([...words].filter((word) => !isReporting(word)))
}

export function isSameKind(one: Mention, other: Mention): boolean {
  return (
    !isPeriod(one) && !one.isIncidental && one.units[0]?.dimension === other.units[0]?.dimension
  )
}
