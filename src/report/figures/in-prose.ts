import { wordSet } from '../../i18n/word-set.ts'
import { type Bound, subjectOf } from './clauses.ts'
import { overlaps } from './dating.ts'
import { contextOf, type InProse } from './evidence.ts'
import { isSupported } from './match.ts'
import { isPeriod, isPoints, type Mention, PERCENT } from './mention.ts'
import { isExact } from './nearest.ts'
import type { Doubt, Outcome } from './outcome.ts'
import { SCALES } from './scales.ts'
import { isForecast, isNegated, shared, telling, type Words, wordsIn } from './words.ts'

// One figure of a claim against one figure of a sentence.

/** What is itself in percent, so that its change is in points. */
const RATES = wordSet('margin marjin rate ratio rasio tingkat pangsa')

/** Undefined if its digits are not the figure's. `all` are the figures of the same evidence. */
export function againstClause(figure: Bound, found: InProse, all: InProse[]): Outcome | undefined {
  const { mention, direction } = figure
  if (!isSupported(mention, found.mention)) return slipOf(figure, found)
  const matched: Outcome = { status: 'matched', found }
  const open = (doubt: Doubt): Outcome => ({ status: 'open', doubt, found })
  if (found.evidence.isHearsay) return open('hearsay')
  if (isPeriod(mention) || isPeriod(found.mention)) return matched
  if (found.isName) {
    const { words } = found.sentence
    const isNamed = telling(words).size > 0 && isWhollySaid(words, figure.sentence.words)
    return isNamed ? matched : open('words')
  }

  const said = telling(figure.sentence.words)
  const rivals = all.filter((one) => isRival(one, found) && !isSupported(mention, one.mention))
  if (isOtherPeriod(figure, found)) {
    const overlap = shared(said, found.sentence.words)
    const meant = rivals.find(
      (one) =>
        one.period && !isOtherPeriod(figure, one) && shared(said, one.sentence.words) >= overlap,
    )
    return meant ? { status: 'refused', fault: 'period', found, meant } : open('period')
  }
  if (direction && found.direction && direction !== found.direction) {
    const isSameSubject = isWhollySaid(said, found.sentence.words) && figure.role === found.role
    return isSameSubject ? { status: 'refused', fault: 'direction', found } : open('sign')
  }
  if (found.mention.amounts.length > 1) return open('notation')
  const hasTwoSizes = new Set(found.mention.units.map(({ factor }) => factor)).size > 1
  if (hasTwoSizes || (found.mention.bound && !mention.bound)) return open('unit')
  if (!isToldAlike(figure, found) || !isBestNamed(figure, found, rivals)) return open('words')
  if (addsNothing(figure, found)) return isSamePeriod(figure, found) ? matched : open('period')
  const subject = subjectOf(figure)
  const isNamed = shared(subject, found.sentence.words) * 2 >= Math.max(subject.size, 1)
  const onlyAddsWords = isNamed && isExact(figure, found) && isSamePeriod(figure, found)
  return { status: 'open', doubt: 'words', found, onlyAddsWords }
}

function isWhollySaid(words: Words, within: Words): boolean {
  return shared(words, within) === words.size
}

function isRival(one: InProse, found: InProse): boolean {
  return one.evidence === found.evidence && !one.isName && isSameKind(one.mention, found.mention)
}

function isOtherPeriod({ period }: Bound, one: Bound): boolean {
  return Boolean(period && one.period && !overlaps(period, one.period))
}

function isSamePeriod({ period, sentence }: Bound, found: Bound): boolean {
  if (period) return found.period?.startsWith(period) === true
  return !found.period || sentence.years.length === 0
}

function isToldAlike(figure: Bound, found: InProse): boolean {
  if (isNegated(figure.clause) !== isNegated(found.clause)) return false
  if (isForecast(found.sentence.words) && !isForecast(figure.sentence.words)) return false
  // "Rose by 5" is neither "was 5" nor "rose to 5".
  return !figure.direction || (found.direction !== undefined && !figure.role === !found.role)
}

/** Whether the claim adds nothing to the sentence, its passage's first line and its source's name. */
function addsNothing(figure: Bound, found: InProse): boolean {
  const firstLine = found.evidence.text.split('\n', 1)[0]?.slice(0, 200) ?? ''
  const known = [found.sentence.words, contextOf(found.evidence), wordsIn(firstLine)]
  return [...telling(figure.sentence.words)].every((word) => known.some((words) => words.has(word)))
}

/** Whether the claim's words are nearer to this figure than to any other that they could mean. */
function isBestNamed(figure: Bound, found: InProse, rivals: InProse[]): boolean {
  const said = telling(figure.sentence.words)
  const overlapOf = (one: Bound): number =>
    shared(said, subjectOf(one)) * 2 + shared(said, one.sentence.words)
  const couldBeMeant = (one: Bound): boolean =>
    !isOtherPeriod(figure, one) && (one.role !== 'from' || figure.role === 'from')
  return rivals.filter(couldBeMeant).every((one) => overlapOf(one) < overlapOf(found))
}

/** The same digits with another sign or scale, or with a unit that a bare cell of a flattened table leaves out. */
function slipOf(figure: Bound, found: InProse): Outcome | undefined {
  const { mention } = figure
  if (isPeriod(mention) || isPeriod(found.mention) || found.evidence.isHearsay) return undefined
  if (isSupported({ ...mention, sign: 'either' }, found.mention))
    return { status: 'refused', fault: 'sign', found }
  if (mayMeanPoints(figure, found)) return { status: 'open', doubt: 'unit', found }
  const digits = found.mention.amounts.map(({ value }) => value)
  if (!mention.amounts.some(({ value }) => digits.includes(value))) return undefined
  const isBare = found.mention.units.length === 0 && !found.mention.scale
  if (isBare && found.sentence.text.includes(`: ${found.text}`) && mention.sign !== 'negative')
    return { status: 'open', doubt: 'unit', found }
  const isRescaled = SCALES.some((scale) => isSupported({ ...mention, scale }, found.mention))
  return { status: 'refused', fault: isRescaled ? 'scale' : 'unit', found }
}

/** Sources write "cut the margin by 2 percent" for points. "To 2 percent" is a level. */
function mayMeanPoints({ mention, direction }: Bound, found: InProse): boolean {
  const units = mention.units.filter(isPoints).map(({ factor }) => ({ ...PERCENT, factor }))
  if (units.length === 0 || found.role || shared(RATES, found.sentence.words) === 0) return false
  if (direction && found.direction && direction !== found.direction) return false
  return isSupported({ ...mention, units }, found.mention)
}

export function isSameKind(one: Mention, other: Mention): boolean {
  return (
    !isPeriod(one) && !one.isIncidental && one.units[0]?.dimension === other.units[0]?.dimension
  )
}
