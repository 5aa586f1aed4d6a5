import { dominantLanguage } from '../../i18n/known-words.ts'
import type { Language } from '../../i18n/language.ts'
import { unique } from '../../lib/text.ts'
import { isYearLike } from './dates.ts'
import type { InTable } from './evidence.ts'
import { type Mention, writtenValue } from './mention.ts'
import { readMentions } from './read.ts'
import { isHyphen, keyAt, type Tokens, tokenize } from './tokens.ts'
import { YEARS } from './units.ts'

const STEM_LETTERS = 4

export function mayBeTally(tokens: Tokens, mention: Mention): boolean {
  const isSmall = !mention.scale && mention.amounts.every(({ value }) => value < 10)
  return tokens[mention.first]?.kind === 'word' && isSmall && isCount(mention)
}

/** "The best in three years" counts a table's periods, and no cell holds that number. */
export function countsPeriods(tokens: Tokens, mention: Mention, tables: InTable[][]): boolean {
  if (mention.scale) return false
  const isDuration = mention.units.some(({ dimension }) => dimension === YEARS.dimension)
  const isDefinite = keyAt(tokens, mention.first - 1) === 'the'
  const isSpelt = tokens[mention.first]?.kind === 'word'
  // Digits need both signs of it: "across the 2 years".
  if (!(isSpelt ? isDuration || isDefinite : isDuration && isDefinite)) return false
  const periodsIn = (table: InTable[]): number =>
    unique(table.flatMap(({ cell }) => cell.period ?? [])).length
  return tables.some((table) => periodsIn(table) >= Math.max(writtenValue(mention), 2))
}

/**
 * A writer who reads three names may say "three suspects", and no passage holds that number. This
 * gives the test for such a tally: a spelled count below ten, of something that the evidence does
 * not count itself. Nouns can be compared only in one language, so other evidence must have the noun.
 */
export function tallyTest(
  texts: readonly string[],
  language: Language,
): (tokens: Tokens, mention: Mention) => boolean {
  const languages = new Set(texts.flatMap((text) => dominantLanguage(text) ?? []))
  const isInLanguage = languages.size === 1 && languages.has(language)
  const all = texts.map(tokenize)
  const stemOf = (noun: string): string => noun.slice(0, STEM_LETTERS)
  const counted = new Set(
    all.flatMap((tokens) =>
      readMentions(tokens, [language])
        .filter(isCount)
        .flatMap((mention) => nounsOf(tokens, mention).map(stemOf)),
    ),
  )
  return (tokens, mention) => {
    const nouns = nounsOf(tokens, mention)
    const isComparable = isInLanguage || all.flat().some(({ key }) => key === nouns[0])
    return isComparable && nouns.length > 0 && !nouns.some((noun) => counted.has(stemOf(noun)))
  }
}

function isCount({ units, isIncidental, amounts }: Mention): boolean {
  return units.length === 0 && (!isIncidental || amounts[0]?.value === 1)
}

/** The two words after a number ("two new plants", not "Note 2 – Plants"), and the heading before it ("Plants: 2"). */
function nounsOf(tokens: Tokens, { first, next }: Mention): string[] {
  const heading =
    keyAt(tokens, first - 1) === ':' ? tokens.slice(Math.max(0, first - 3), first) : []
  const following = tokens.slice(next, next + 4)
  const end = following.findIndex(
    ({ kind, startsLine }, at) => startsLine || (kind === 'symbol' && !isHyphen(tokens, next + at)),
  )
  const words = following
    .slice(0, end < 0 ? undefined : end)
    .filter(({ key }) => key !== 'fy' && !isYearLike(key))
  return [...heading, ...words.slice(0, 2)]
    .filter(({ kind, key }) => kind === 'word' && key.length >= STEM_LETTERS)
    .map(({ key }) => key)
}
