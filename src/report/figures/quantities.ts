import { readMonth } from './calendar.ts'
import { separatorStyles } from './digits.ts'
import { isSupported } from './match.ts'
import { isPeriod, type Mention } from './mention.ts'
import { readMentions } from './read.ts'
import { type Tokens, tokenize } from './tokens.ts'

export interface Quantity {
  /** As written. */
  text: string
  /** Where it starts in the whole. */
  start: number
  mention: Mention
}

/** A text in three parts: how much, when, and of what. */
export interface Dissected {
  quantities: Quantity[]
  /** Its years, quarters, months and days. */
  periods: string[]
  /** What is left of it. */
  words: string
}

/** Found apart, since `readMentions` takes "Q1" and "semester 2" for names. */
const PART_OF_YEAR = /\b(?:[QH]|(?:kuartal|triwulan|semester) )(?:[1-4]|IV|I{1,3})\b/gi

export function dissect(given: string): Dissected {
  const parts = (given.match(PART_OF_YEAR) ?? []).map(partOfYear)
  const text = given.replace(PART_OF_YEAR, ({ length }) => ' '.repeat(length))
  const tokens = tokenize(text)
  const mentions = readMentions(tokens, separatorStyles(given, tokenize(given)))
  const counted = mentions.filter((mention) => !mention.isIncidental && !isPeriod(mention))
  const months = tokens.flatMap((_, index) => monthAt(tokens, index) ?? [])
  const isWord = (index: number): boolean =>
    !monthAt(tokens, index) && !mentions.some(({ first, next }) => first <= index && index < next)
  return {
    quantities: counted.map((mention) => ({
      mention,
      start: tokens[mention.first]?.start ?? 0,
      text: text.slice(tokens[mention.first]?.start, tokens[mention.next - 1]?.end),
    })),
    periods: [
      ...parts,
      ...months,
      ...mentions.filter(isPeriod).map(({ amounts }) => `${amounts[0]?.value}`),
    ],
    words: tokens.flatMap((token, index) => (isWord(index) ? token.text : [])).join(' '),
  }
}

/** Rounding is allowed for only where words such as "about" say so: Rp 20 juta to Rp 20,4 juta is a rise. */
export function isSameAmount(one: Quantity, other: Quantity): boolean {
  const [fits, isFitted] = [reports(one, other), reports(other, one)]
  const isRough = ({ mention }: Quantity): boolean => mention.bound !== undefined
  return (fits && isFitted) || (fits && isRough(one)) || (isFitted && isRough(other))
}

/** Whether one is the other, or an honest rounding of it. */
export function reports({ mention }: Quantity, other: Quantity): boolean {
  return isSupported(mention, other.mention)
}

/** Rounding is not disagreement, whichever of the two is rounded. */
export function agrees(one: Quantity, other: Quantity): boolean {
  return reports(one, other) || reports(other, one)
}

function monthAt(tokens: Tokens, index: number): string | undefined {
  const month = readMonth(tokens, index)
  return month && `month ${month.value}`
}

function partOfYear(written: string): string {
  const number = /(?:\d|IV|I+)$/i.exec(written)?.[0].toUpperCase() ?? ''
  const kind = /^[hs]/i.test(written) ? 'half' : 'quarter'
  return `${kind} ${['I', 'II', 'III', 'IV'].indexOf(number) + 1 || number}`
}
