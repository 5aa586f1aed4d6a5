import { wordSet } from '../../i18n/word-set.ts'
import { ascending, unique } from '../../lib/text.ts'
import { isYearLike } from './dates.ts'
import type { Mention } from './mention.ts'
import { keyAt, type Tokens } from './tokens.ts'
import { type Direction, directionAt } from './words.ts'

// Where sentences and their phrases begin, and what the little words before a figure make of it.

export interface Span {
  first: number
  next: number
}

/** Where a change starts, or where it ends: from 5 to 7. */
export type Role = 'from' | 'to'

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
const ANDS = wordSet('; and dan serta')
const BOUNDS = wordSet('more less fewer lebih kurang')
/** They may stand between "from" or "to" and its figure. */
const FILLERS = wordSet('to with dengan about around just only sekitar hanya a an the ( $ -')
const MOST_FILLERS = 2
/** A sentence's figures are weighed against each other, so a longer run of them is cut. */
const MOST_FIGURES = 30

export function sentencesIn(tokens: Tokens, mentions: readonly Mention[]): Span[] {
  const inside = new Set(mentions.flatMap(({ first, next }) => range(first + 1, next)))
  const starts = tokens.flatMap(({ startsLine }, index) =>
    startsLine || (isAfterStop(tokens, index) && !inside.has(index)) ? [index] : [],
  )
  return spansFrom(ascending([...starts, ...cutsIn(starts, mentions)]), tokens.length)
}

function cutsIn(starts: number[], mentions: readonly Mention[]): number[] {
  let [sentence, count] = [0, 0]
  return unique(mentions.map(({ first }) => first)).filter((first) => {
    while ((starts[sentence + 1] ?? Infinity) <= first) [sentence, count] = [sentence + 1, 0]
    count += 1
    return count > 1 && count % MOST_FIGURES === 1
  })
}

function isAfterStop(tokens: Tokens, index: number): boolean {
  const token = tokens[index]
  if (!token || token.isJoined || !/^[.!?]$/.test(keyAt(tokens, index - 1))) return false
  const isAbbreviation = /^\p{Lu}\p{L}{0,2}$/u.test(tokens[index - 2]?.text ?? '')
  return /^\p{Lu}/u.test(token.text) && !isAbbreviation
}

export function phrasesIn(tokens: Tokens, sentence: Span, mentions: readonly Mention[]): Span[] {
  const isInFigure = (index: number): boolean =>
    mentions.some(({ first, next }) => first < index && index < next)
  const starts = range(sentence.first + 1, sentence.next).filter(
    (index) => startsPhrase(tokens, index) && !isInFigure(index),
  )
  return spansFrom([sentence.first, ...starts], sentence.next)
}

/** Not within "June 30, 2023", "more than" or "compared to". */
function startsPhrase(tokens: Tokens, index: number): boolean {
  const [before, key] = [keyAt(tokens, index - 1), keyAt(tokens, index)]
  if (key === ',') return !(/^\d\d?$/.test(before) && /^\d{4}$/.test(keyAt(tokens, index + 1)))
  if (key === 'than' || key === 'dari') return !BOUNDS.has(before)
  if (key === 'to') return !FROM.has(before)
  return [FROM, TO, JOINS, TURNS].some((words) => words.has(key))
}

/** Whether a phrase gives what something is compared with, as "since 2019" does. */
export function isBase(tokens: Tokens, phrase: Span): boolean {
  return FROM.has(keyAt(tokens, phrase.first))
}

export function isJoinedOn(tokens: Tokens, phrase: Span): boolean {
  return JOINS.has(keyAt(tokens, phrase.first))
}

/** Only a figure that follows the word closely: not that of "revenue from services was 5". */
export function roleOf(tokens: Tokens, phrase: Span, { first }: Mention): Role | undefined {
  const between = tokens.slice(phrase.first + 1, first)
  const isClose = between.length <= MOST_FILLERS && between.every(({ key }) => FILLERS.has(key))
  if (first === phrase.first || !isClose) return undefined
  if (isBase(tokens, phrase)) return 'from'
  return TO.has(keyAt(tokens, phrase.first)) ? 'to' : undefined
}

/** The word just after it, as in "a 5% drop", or else the nearest before it in the same statement. */
export function directionOf(
  tokens: Tokens,
  sentence: Span,
  mention: Mention,
): Direction | undefined {
  const index = directionIndexOf(tokens, sentence, mention)
  return index === undefined ? undefined : directionAt(tokens, index)
}

/** Where that word stands. */
export function directionIndexOf(
  tokens: Tokens,
  sentence: Span,
  { first, next }: Mention,
): number | undefined {
  if (next < sentence.next && directionAt(tokens, next)) return next
  for (let index = first - 1; index >= sentence.first; index--) {
    if (startsStatement(tokens, index)) return undefined
    if (directionAt(tokens, index)) return index
  }
  return undefined
}

/** Not the "and" of "between 2022 and 2023". */
function startsStatement(tokens: Tokens, index: number): boolean {
  const key = keyAt(tokens, index)
  return TURNS.has(key) || (ANDS.has(key) && !isYearLike(keyAt(tokens, index + 1)))
}

function spansFrom(starts: number[], end: number): Span[] {
  return starts.map((first, index) => ({ first, next: starts[index + 1] ?? end }))
}

export function range(first: number, next: number): number[] {
  return Array.from({ length: Math.max(next - first, 0) }, (_, index) => first + index)
}
