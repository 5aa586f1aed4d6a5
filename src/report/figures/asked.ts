import type { QueryTerms } from '../query.ts'
import type { Bound } from './clauses.ts'
import type { Evidence } from './evidence.ts'
import { isYear, type Mention, writtenValue } from './mention.ts'

/** What follows a threshold that is itself included, or the first end of a range. */
const OPENS_RANGE =
  /^ ?(?:[-–] ?\d|(?:to|and|hingga|sampai|dan) \D{0,4}\d|(?:or|atau) (?:more|less|lebih|kurang)|ke (?:atas|bawah))/
const CLOSES_RANGE = /\d\S*(?: ?[-–] ?| (?:to|and|hingga|sampai|dan) )$/

/**
 * Whether a figure only says what a cited query asked, as in "the 5 highest of 34" or "above 7% in
 * 2021". No cell holds such a figure, so the editor judges it by the query.
 */
export function repeatsQuery(figure: Bound, evidence: readonly Evidence[]): boolean {
  return evidence.some(({ query }) => query && isAmong(figure, query.terms))
}

function isAmong(figure: Bound, { thresholds, counts, years }: QueryTerms): boolean {
  const { mention } = figure
  const value = writtenValue(mention)
  if (isYear(mention) && years.includes(value)) return true
  if (isLimit(figure) && sizesOf(mention).some((size) => thresholds.includes(size))) return true
  const isCount = !mention.scale && (mention.units.length === 0 || isYear(mention))
  return isCount && counts.includes(value) && !endsSentence(figure)
}

function sizesOf({ amounts, scale = 1 }: Mention): number[] {
  return amounts.flatMap(({ value }) => [value, value * scale])
}

function isLimit({ mention, text, sentence }: Bound): boolean {
  if (mention.bound === 'above' || mention.bound === 'below') return true
  const at = sentence.text.indexOf(text)
  return (
    OPENS_RANGE.test(sentence.text.slice(at + text.length)) ||
    CLOSES_RANGE.test(sentence.text.slice(0, at))
  )
}

/** In "the mean is 34" it is given as the result, while "34 provinces" and "6 of 34" count rows. */
function endsSentence({ text, sentence }: Bound): boolean {
  const said = sentence.text.replace(/\W+$/, '')
  return said.endsWith(text) && !/\b(?:of|dari|top) $/i.test(said.slice(0, -text.length))
}
