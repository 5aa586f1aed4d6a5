import { wordSet } from '../../i18n/word-set.ts'
import type { QueryTerms } from '../query.ts'
import type { Bound } from './clauses.ts'
import type { Evidence, InProse } from './evidence.ts'
import { isSameKind } from './in-prose.ts'
import { isYear, type Mention, writtenValue } from './mention.ts'
import { isExact } from './nearest.ts'
import type { Outcome } from './outcome.ts'
import { keyAt, type Tokens } from './tokens.ts'

const WITHIN_RANGE = wordSet('- – to and hingga sampai dan')
/** As in "15% or more" and "15% ke atas". */
const AFTER_THRESHOLD = wordSet('or atau ke')
const BEFORE_COUNT = wordSet('of the top dari')

/**
 * Whether a figure only says what a cited query asked, as in "the 5 highest of 34" or "above 7% in
 * 2021". No cell holds such a figure, so the editor judges it by the query.
 */
export function repeatsQuery(tokens: Tokens, mention: Mention, all: readonly Evidence[]): boolean {
  return all.some(({ query }) => query && isAmong(tokens, mention, query.terms))
}

/** Whether it is the "more than 20%" that people asked about, and no source has that very value. */
export function repeatsThreshold(figure: Bound, { found }: Outcome, prose: InProse[]): boolean {
  if (!isLimit(figure.mention)) return false
  if (found && !found.evidence.isHearsay && isExact(figure, found)) return false
  return prose.some(
    (one) =>
      one.evidence.isHearsay &&
      isLimit(one.mention) &&
      isSameKind(one.mention, figure.mention) &&
      isExact(figure, one),
  )
}

function isLimit({ bound }: Mention): boolean {
  return bound === 'above' || bound === 'below'
}

function isAmong(tokens: Tokens, mention: Mention, terms: QueryTerms): boolean {
  const { amounts, scale = 1, units, first, next } = mention
  const value = writtenValue(mention)
  if (isYear(mention) && terms.years.includes(value)) return true
  const sizes = amounts.flatMap((amount) => [amount.value, amount.value * scale])
  if (isThreshold(tokens, mention) && sizes.some((size) => terms.thresholds.includes(size)))
    return true
  // "34 provinces" and "6 of 34" count rows, while "the mean is 34" gives a result.
  const countsRows = tokens[next]?.kind === 'word' || BEFORE_COUNT.has(keyAt(tokens, first - 1))
  const isPlain = scale === 1 && (units.length === 0 || isYear(mention))
  return countsRows && isPlain && terms.counts.includes(value)
}

function isThreshold(tokens: Tokens, mention: Mention): boolean {
  const { first, next } = mention
  if (isLimit(mention) || AFTER_THRESHOLD.has(keyAt(tokens, next))) return true
  const isRange = (link: number, start: number): boolean =>
    WITHIN_RANGE.has(keyAt(tokens, link)) &&
    tokens.slice(Math.max(0, start), start + 2).some(({ kind }) => kind === 'digits')
  return isRange(next, next + 1) || isRange(first - 1, first - 3)
}
