import { dominantLanguage } from '../../i18n/known-words.ts'
import type { Language } from '../../i18n/language.ts'
import { unique } from '../../lib/text.ts'
import { separatorStyles } from './digits.ts'
import { indexValues, isSupported } from './match.ts'
import { isMoney, isYear, type Mention, PERCENT, POINTS, writtenValue } from './mention.ts'
import { readMentions } from './read.ts'
import { keyAt, type Tokens, tokenize } from './tokens.ts'

export interface Figure {
  /** As written, with its unit and scale. */
  text: string
  isYear: boolean
  /** Signed and scaled, in the unit as written. A percentage is a fraction: 8% is 0.08. */
  value: number
  /** Set for an amount of money. Equal for the same currency, however it is written. */
  currency: string | undefined
  /** Set if it would be supported with a minus. */
  lacksMinus?: true
}

interface ReadText {
  text: string
  tokens: Tokens
  mentions: readonly Mention[]
}

const STEM_LETTERS = 4

export function figuresIn(text: string, language: Language): Figure[] {
  return unsupportedFigures(text, language, [])
}

/**
 * The figures of a claim that no evidence string holds in the same unit and currency, exactly or
 * honestly rounded. With no evidence, that is all of them.
 */
export function unsupportedFigures(
  claim: string,
  language: Language,
  evidence: readonly string[],
): Figure[] {
  const tokens = tokenize(claim)
  const claimed = readMentions(tokens, [language]).filter(({ isIncidental }) => !isIncidental)
  if (claimed.length === 0) return []
  const passages = evidence.flatMap(readPassage)
  const values = indexValues(passages.flatMap(({ mentions }) => mentions))
  const unmatched = claimed.filter((mention) => !isSupported(mention, values))
  if (unmatched.length === 0) return []
  const isTally = tallyTest(passages, language)
  return unmatched
    .filter(
      (mention, index) => !isTally(tokens, mention) && !sharesText(mention, unmatched[index - 1]),
    )
    .map((mention) => {
      const figure = toFigure(mention, claim, tokens)
      const lacksMinus = isSupported({ ...mention, sign: 'negative' }, values)
      return lacksMinus ? { ...figure, lacksMinus } : figure
    })
}

/** The day and the year of 2024-06-17 are checked apart, but reported once. */
function sharesText(mention: Mention, other: Mention | undefined): boolean {
  return mention.first === other?.first && mention.next === other.next
}

function readPassage(passage: string): ReadText[] {
  // "17 051" may be one number or two cells, so such a passage is read both ways.
  const grouped = passage.replace(/(?<=\b\d{1,3}) (?=\d{3}\b)/g, '\u202f')
  return unique([passage, grouped]).map((text) => {
    const tokens = tokenize(text)
    return { text, tokens, mentions: readMentions(tokens, separatorStyles(text, tokens)) }
  })
}

function toFigure(mention: Mention, claim: string, tokens: Tokens): Figure {
  const { first, next, units, scale = 1, sign } = mention
  const [unit] = units
  const isShare = unit?.dimension === PERCENT.dimension || unit?.dimension === POINTS.dimension
  const size = writtenValue(mention) * scale * (isShare ? unit.factor / 100 : 1)
  return {
    text: claim.slice(tokens[first]?.start, tokens[next - 1]?.end),
    isYear: isYear(mention),
    currency: units.find(isMoney)?.dimension,
    value: Number((sign === 'negative' ? -size : size).toPrecision(15)),
  }
}

/**
 * A writer who reads three names may say "three suspects", and no passage holds that number. This
 * gives the test for such a tally: a spelled count below ten, of something that the evidence does
 * not count itself. Nouns can be compared only in one language, so other evidence excuses nothing.
 */
function tallyTest(
  passages: readonly ReadText[],
  language: Language,
): (tokens: Tokens, mention: Mention) => boolean {
  const languages = new Set(passages.flatMap(({ text }) => dominantLanguage(text) ?? []))
  if (languages.size !== 1 || !languages.has(language)) return () => false
  const counted = new Set(
    passages.flatMap(({ tokens, mentions }) =>
      mentions.filter(isCount).flatMap((mention) => nounsOf(tokens, mention)),
    ),
  )
  return (tokens, mention) => {
    const isSpelled = tokens[mention.first]?.kind === 'word'
    const isSmall = !mention.scale && mention.amounts.every(({ value }) => value < 10)
    if (!isSpelled || !isSmall || !isCount(mention)) return false
    const nouns = nounsOf(tokens, mention)
    return nouns.length > 0 && !nouns.some((noun) => counted.has(noun))
  }
}

function isCount({ units, isIncidental, amounts }: Mention): boolean {
  return units.length === 0 && (!isIncidental || amounts[0]?.value === 1)
}

/** The two words after a number ("two new plants"), and the heading before it ("Plants: 2"). */
function nounsOf(tokens: Tokens, { first, next }: Mention): string[] {
  const heading =
    keyAt(tokens, first - 1) === ':' ? tokens.slice(Math.max(0, first - 3), first) : []
  return [...heading, ...tokens.slice(next, next + 2)]
    .filter(({ kind, key }) => kind === 'word' && key.length >= STEM_LETTERS)
    .map(({ key }) => key.slice(0, STEM_LETTERS))
}
