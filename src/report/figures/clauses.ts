import type { Language } from '../../i18n/language.ts'
import { wordSet } from '../../i18n/word-set.ts'
import { unique } from '../../lib/text.ts'
import { periodIn, yearsIn } from '../tables/period.ts'
import { isYearLike } from './dates.ts'
import { isPeriod, type Mention } from './mention.ts'
import { readMentions } from './read.ts'
import { keyAt, type Tokens, tokenize } from './tokens.ts'
import { type Direction, directionAt, type Words, wordsOf } from './words.ts'

/** A figure with what its clause and its sentence say of it. */
export interface Bound {
  mention: Mention
  /** As written, and where that starts in the whole. */
  text: string
  start: number
  /** The period that its clause gives it. */
  period?: string
  /** Whether it is where a change starts, or where it ends: from 5 to 7. */
  role?: 'from' | 'to'
  direction?: Direction
  clause: Words
  sentence: Sentence
}

export interface Sentence {
  text: string
  words: Words
  years: string[]
  /** Its amounts, in order: not its dates. */
  figures: Bound[]
  /** With "respectively", a figure's subject does not stand beside it. */
  isListed: boolean
}

interface Span {
  first: number
  next: number
}

/** Each begins a new phrase, with at most one period. */
const FROM = wordSet(
  'from than compared versus vs against since dari daripada dibandingkan dibanding sejak',
)
const TO = wordSet('to menjadi jadi ke')
const JOINS = wordSet(', ; and or dan atau serta between antara')
/** Each also begins a new statement, with a direction of its own. */
const TURNS = wordSet(
  'while whereas but although though despite sedangkan sementara tetapi namun tapi meski meskipun',
)
const LISTED = /\brespectively\b|\b(?:masing-masing|berturut-turut)\b/i

/** Every number of a text. `styles` says whose separators it uses. */
export function bind(text: string, styles: readonly Language[], tokens = tokenize(text)): Bound[] {
  const mentions = readMentions(tokens, styles)
  let at = 0
  return sentenceSpansOf(tokens, mentions).flatMap((span) => {
    const start = at
    while ((mentions[at]?.first ?? Infinity) < span.next) at += 1
    return at > start ? bindSentence(text, tokens, span, mentions.slice(start, at)) : []
  })
}

function sentenceSpansOf(tokens: Tokens, mentions: readonly Mention[]): Span[] {
  const inside = new Set(mentions.flatMap(({ first, next }) => range(first + 1, next)))
  const starts = tokens.flatMap((token, index) => {
    const isAfterStop =
      /^[.!?]$/.test(keyAt(tokens, index - 1)) && !token.isJoined && /^\p{Lu}/u.test(token.text)
    const isAbbreviation = /^\p{Lu}\p{L}{0,2}$/u.test(tokens[index - 2]?.text ?? '')
    return token.startsLine || (isAfterStop && !isAbbreviation && !inside.has(index)) ? [index] : []
  })
  return starts.map((first, index) => ({ first, next: starts[index + 1] ?? tokens.length }))
}

function bindSentence(text: string, tokens: Tokens, span: Span, mentions: Mention[]): Bound[] {
  const textOf = ({ first, next }: Span): string =>
    text.slice(tokens[first]?.start, tokens[next - 1]?.end)
  const amounts = mentions.filter((mention) => !isPeriod(mention) && !mention.isIncidental)
  const isAmount = (index: number): boolean =>
    amounts.some((one) => one.first <= index && index < one.next)
  /** A span's text, in which no amount can be taken for a year. */
  const datesOf = ({ first, next }: Span): string =>
    range(first, next)
      .map((index) =>
        isAmount(index) ? ' ' : (tokens[index]?.isJoined ? '' : ' ') + tokens[index]?.text,
      )
      .join('')
  const wordsIn = ({ first, next }: Span, own?: Span): Words =>
    wordsOf(
      tokens
        .slice(first, next)
        .filter((_, at) =>
          own ? first + at < own.first || first + at >= own.next : !isAmount(first + at),
        ),
    )

  const phrases = phrasesOf(tokens, span, mentions)
  const phraseOf = ({ first }: Span): Span => phrases.findLast((one) => one.first <= first) ?? span
  const whole = textOf(span)
  const sentence: Sentence = {
    text: whole,
    words: wordsIn(span),
    years: yearsIn(datesOf(span)),
    figures: [],
    isListed: LISTED.test(whole),
  }
  const loose = phrases.filter((phrase) => !amounts.some((one) => phraseOf(one) === phrase))
  const dated = loose.flatMap((phrase) => {
    const period = periodIn(datesOf(phrase))
    return period ? { period, phrase } : []
  })

  function periodOf(mention: Mention, role: Bound['role']): string | undefined {
    if (sentence.isListed) {
      const years = unique(datesOf(span).match(/\b(?:19|20)\d\d\b/g) ?? [])
      return years.length === amounts.length || years.length === 1
        ? (years[amounts.indexOf(mention)] ?? years[0])
        : undefined
    }
    const own = datesOf(phraseOf(mention))
    if (yearsIn(own).length > 0) return periodIn(own)
    // "In 2024, sales rose to 7 from 5" gives its year to the first figure alone.
    const [only, other] = dated
    const isBase = only && FROM.has(keyAt(tokens, only.phrase.first))
    if (!only || other || isBase || role === 'from') return undefined
    const isBefore = only.phrase.first < mention.first
    const hasOwn = amounts.some(
      (one) =>
        one !== mention &&
        yearsIn(datesOf(phraseOf(one))).length > 0 &&
        roleOf(tokens, phraseOf(one), one) !== 'from',
    )
    return (isBefore || amounts.length === 1) && !hasOwn ? only.period : undefined
  }

  return mentions.map((mention) => {
    const start = tokens[mention.first]?.start ?? 0
    const common = { mention, text: textOf(mention), start, sentence }
    const position = amounts.indexOf(mention)
    if (position < 0) return { ...common, clause: sentence.words }
    const [before, after] = [amounts[position - 1], amounts[position + 1]]
    const clause = {
      first: before ? Math.min(phraseOf(before).next, mention.first) : span.first,
      next: after ? Math.min(phraseOf(mention).next, after.first) : span.next,
    }
    const role = roleOf(tokens, phraseOf(mention), mention)
    const direction = directionOf(tokens, span, mention)
    const figure = {
      ...common,
      role,
      direction,
      period: periodOf(mention, role),
      clause: wordsIn(clause),
    }
    sentence.figures.push(figure)
    return figure
  })
}

function phrasesOf(tokens: Tokens, span: Span, mentions: Mention[]): Span[] {
  const starts = range(span.first, span.next).filter((index) => {
    const key = keyAt(tokens, index)
    if (index === span.first) return true
    if (![FROM, TO, JOINS, TURNS].some((words) => words.has(key))) return false
    // Not within "June 30, 2023" or "Q1 to Q3", nor the "with" of "compared with".
    const isInDate =
      key === ',' &&
      tokens[index - 1]?.kind === 'digits' &&
      /^\d{4}$/.test(keyAt(tokens, index + 1)) &&
      keyAt(tokens, index - 1).length < 3
    const isBound =
      key === 'than' || key === 'dari'
        ? /^(?:more|less|fewer|lebih|kurang)$/.test(keyAt(tokens, index - 1))
        : false
    const isOfFrom = key === 'to' && FROM.has(keyAt(tokens, index - 1))
    return (
      !isInDate &&
      !isBound &&
      !isOfFrom &&
      !mentions.some(({ first, next }) => first < index && index < next)
    )
  })
  return starts.map((first, index) => ({ first, next: starts[index + 1] ?? span.next }))
}

/** Only a figure that follows the word closely: not that of "revenue from services was 5". */
function roleOf(tokens: Tokens, phrase: Span, mention: Mention): Bound['role'] {
  if (mention.first - phrase.first > 3 || mention.first === phrase.first) return undefined
  const between = tokens.slice(phrase.first + 1, mention.first)
  if (
    between.some(
      ({ key }) =>
        !/^(?:to|with|dengan|about|around|just|only|sekitar|hanya|a|an|[($-])$/.test(key),
    )
  )
    return undefined
  const key = keyAt(tokens, phrase.first)
  return FROM.has(key) ? 'from' : TO.has(key) ? 'to' : undefined
}

/** The word just after it, as in "a 5% drop", or else the nearest before it in the same statement. */
function directionOf(tokens: Tokens, span: Span, { first, next }: Mention): Direction | undefined {
  const after = next < span.next ? directionAt(tokens, next) : undefined
  if (after) return after
  for (let index = first - 1; index >= span.first; index--) {
    const key = keyAt(tokens, index)
    const isBetweenYears = isYearLike(keyAt(tokens, index + 1))
    if (TURNS.has(key) || (/^(?:;|and|dan|serta)$/.test(key) && !isBetweenYears)) return undefined
    const direction = directionAt(tokens, index)
    if (direction) return direction
  }
  return undefined
}

function range(first: number, next: number): number[] {
  return Array.from({ length: Math.max(next - first, 0) }, (_, index) => first + index)
}
