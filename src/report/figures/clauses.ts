import type { Language } from '../../i18n/language.ts'
import { wordSet } from '../../i18n/word-set.ts'
import { unique } from '../../lib/text.ts'
import { periodIn, yearsIn } from '../tables/period.ts'
import { isPeriod, type Mention } from './mention.ts'
import { continuesList } from './qualifiers.ts'
import { readMentions } from './read.ts'
import {
  directionOf,
  isBase,
  isJoinedOn,
  phrasesIn,
  type Role,
  range,
  roleOf,
  type Span,
  sentencesIn,
} from './spans.ts'
import { keyAt, type Tokens, tokenize } from './tokens.ts'
import { type Direction, telling, type Words, wordsOf } from './words.ts'

/** A figure with what its clause and its sentence say of it. */
export interface Bound {
  mention: Mention
  /** As written, and where that starts in the whole. */
  text: string
  start: number
  /** The period that its clause gives it. */
  period?: string
  role?: Role
  direction?: Direction
  clause: Words
  /** The words that lead up to it with no comma or conjunction between, or its own item of a list. */
  lead?: Words
  sentence: Sentence
}

export interface Sentence {
  text: string
  words: Words
  years: string[]
  /** Its words in capitals, without their stops and ampersands. */
  abbreviations: string[]
  /** Its amounts, in order: not its dates. */
  figures: Bound[]
  /** With "respectively", a figure's subject does not stand beside it. */
  isListed: boolean
}

/** A sentence in tokens. */
interface Parsed {
  tokens: Tokens
  span: Span
  phrases: Span[]
  amounts: Mention[]
}

const RELATIVE = wordSet('that which yang')
const LISTED = /\brespectively\b|\b(?:masing-masing|berturut-turut)\b/i

/** Every number of a text. `styles` says whose separators it uses. */
export function bind(text: string, styles: readonly Language[], tokens = tokenize(text)): Bound[] {
  const mentions = readMentions(tokens, styles)
  let at = 0
  return sentencesIn(tokens, mentions).flatMap((span) => {
    const start = at
    while ((mentions[at]?.first ?? Infinity) < span.next) at += 1
    return at > start ? bindSentence(text, tokens, span, mentions.slice(start, at)) : []
  })
}

/** Without the figures of a sentence that only repeats an earlier one. */
export function withoutRepeats(figures: Bound[]): Bound[] {
  const firsts = new Map<string, Sentence>()
  return figures.filter(({ sentence }) => {
    if (!firsts.has(sentence.text)) firsts.set(sentence.text, sentence)
    return firsts.get(sentence.text) === sentence
  })
}

/** A figure with no words of its own has the subject of the one before it. */
export function subjectOf({ sentence, start, clause }: Bound): Words {
  const upTo = sentence.figures.filter((one) => one.start <= start)
  return upTo.map((one) => telling(one.clause)).findLast(({ size }) => size > 0) ?? telling(clause)
}

function bindSentence(text: string, tokens: Tokens, span: Span, mentions: Mention[]): Bound[] {
  const textOf = ({ first, next }: Span): string =>
    text.slice(tokens[first]?.start, tokens[next - 1]?.end)
  const amounts = mentions.filter((mention) => !isPeriod(mention) && !mention.isIncidental)
  const parsed = { tokens, span, amounts, phrases: phrasesIn(tokens, span, mentions) }
  const sentence: Sentence = {
    text: textOf(span),
    words: wordsIn(parsed, span),
    years: yearsIn(datesIn(parsed, span)),
    abbreviations:
      textOf(span)
        .replace(/[&.]/g, '')
        .match(/\b\p{Lu}{2,6}\b/gu) ?? [],
    figures: [],
    isListed: LISTED.test(textOf(span)),
  }
  const periods = sentence.isListed ? listedPeriods(parsed) : periodsOf(parsed)
  const leads = sentence.isListed ? listedSubjects(parsed) : leadsOf(parsed)
  return mentions.map((mention) => {
    const start = tokens[mention.first]?.start ?? 0
    const common = { mention, text: textOf(mention), start, sentence }
    const position = amounts.indexOf(mention)
    if (position < 0) return { ...common, clause: sentence.words }
    const before = sentence.figures.at(-1)
    const isItem = before && !before.role && continuesList(tokens, before.mention, mention)
    const figure: Bound = {
      ...common,
      role: roleIn(parsed, mention),
      direction: directionOf(tokens, span, mention) ?? (isItem ? before.direction : undefined),
      period: periods[position],
      clause: wordsIn(parsed, clauseOf(parsed, mention, position)),
      lead: leads[position],
    }
    sentence.figures.push(figure)
    return figure
  })
}

/** From the end of the phrase of the amount before it, to the end of its own. */
function clauseOf(parsed: Parsed, amount: Mention, position: number): Span {
  const { amounts, span } = parsed
  const [before, after] = [amounts[position - 1], amounts[position + 1]]
  return {
    first: before ? Math.min(phraseOf(parsed, before).next, amount.first) : span.first,
    next: after ? Math.min(phraseOf(parsed, amount).next, after.first) : span.next,
  }
}

function leadsOf(parsed: Parsed): (Words | undefined)[] {
  return parsed.amounts.map((amount, position) => {
    const phrase = phraseOf(parsed, amount)
    const first = Math.max(phrase.first, parsed.amounts[position - 1]?.next ?? 0)
    return isBase(parsed.tokens, phrase)
      ? undefined
      : wordsIn(parsed, { first, next: amount.first })
  })
}

/** The A and the B of "A and B were 5 and 7, respectively", if that is the sentence's only list. */
function listedSubjects(parsed: Parsed): Words[] {
  const { tokens, span, phrases, amounts } = parsed
  const [first, last] = [amounts[0]?.first ?? 0, amounts.at(-1)?.next ?? 0]
  const joins = phrases.filter((phrase) => isJoinedOn(tokens, phrase)).map((one) => one.first)
  if (joins.some((index) => index >= last && tokens[index]?.kind === 'word')) return []
  const starts = [span.first, ...joins.filter((index) => index < first)]
  const items = starts
    .map((start, index) => wordsIn(parsed, { first: start, next: starts[index + 1] ?? first }))
    .filter(({ size }) => size > 0)
  return items.length === amounts.length && listedYears(parsed).length <= 1 ? items : []
}

function listedPeriods(parsed: Parsed): (string | undefined)[] {
  const years = listedYears(parsed)
  if (years.length === 1) return parsed.amounts.map(() => years[0])
  return years.length === parsed.amounts.length ? years : []
}

function listedYears(parsed: Parsed): string[] {
  return unique(datesIn(parsed, parsed.span).match(/\b(?:19|20)\d\d\b/g) ?? [])
}

/** That of an amount's own phrase, or else the one that the sentence sets for all of them. */
function periodsOf(parsed: Parsed): (string | undefined)[] {
  const { amounts } = parsed
  const dates = amounts.map((amount) => datesIn(parsed, datedWith(parsed, amount)))
  const isDated = dates.map((text) => yearsIn(text).length > 0)
  const isStart = amounts.map((amount) => roleIn(parsed, amount) === 'from')
  const setting = isDated.some((dated, at) => dated && !isStart[at]) ? undefined : settingOf(parsed)
  return amounts.map((amount, at) => {
    if (isDated[at]) return periodIn(dates[at] ?? '')
    // "In 2024, sales rose to 7 from 5" does not give its year to the 5.
    if (!setting || isStart[at]) return undefined
    return setting.first < amount.first || amounts.length === 1 ? setting.period : undefined
  })
}

/** Its phrase, without what is said of a later amount alone: "7 included 2 that was paid in 2031". */
function datedWith(parsed: Parsed, amount: Mention): Span {
  const { first, next } = phraseOf(parsed, amount)
  const later = parsed.amounts.find((one) => one.first >= amount.next)
  const end = range(later?.next ?? next, next).find((at) => RELATIVE.has(keyAt(parsed.tokens, at)))
  return { first, next: end ?? next }
}

/** The only phrase with a period and no amount, such as "In 2024,". */
function settingOf(parsed: Parsed): { period: string; first: number } | undefined {
  const taken = new Set(parsed.amounts.map((amount) => phraseOf(parsed, amount)))
  const [only, another] = parsed.phrases.flatMap((phrase) => {
    const period = taken.has(phrase) ? undefined : periodIn(datesIn(parsed, phrase))
    return period ? { ...phrase, period } : []
  })
  return only && !another && !isBase(parsed.tokens, only) ? only : undefined
}

function phraseOf({ phrases, span }: Parsed, { first }: Span): Span {
  return phrases.findLast((phrase) => phrase.first <= first) ?? span
}

function roleIn(parsed: Parsed, amount: Mention): Role | undefined {
  return roleOf(parsed.tokens, phraseOf(parsed, amount), amount)
}

function wordsIn(parsed: Parsed, { first, next }: Span): Words {
  return wordsOf(parsed.tokens.slice(first, next).filter((_, at) => !isAmount(parsed, first + at)))
}

/** A span's text, in which no amount can be taken for a year. */
function datesIn(parsed: Parsed, { first, next }: Span): string {
  const pieces = range(first, next).map((index) => {
    const token = parsed.tokens[index]
    if (!token || isAmount(parsed, index)) return ' '
    return token.isJoined ? token.text : ` ${token.text}`
  })
  return pieces.join('')
}

function isAmount({ amounts }: Parsed, index: number): boolean {
  return amounts.some(({ first, next }) => first <= index && index < next)
}
