import { plain } from '../../documents/compare/words.ts'
import { hasSameContext, isSentence } from '../../documents/lines/context.ts'
import { closeness, isSameFigure } from '../../documents/lines/likeness.ts'
import { type Figure, type Line, linesOf } from '../../documents/lines/lines.ts'
import { linesInBoth } from '../../documents/rewritten.ts'
import { overlapOf, uniqueBy } from '../../lib/text.ts'
import { telling } from '../../report/figures/words.ts'
import { addressesIn } from '../../report/links.ts'
import { type Excerpt, isSamePosition } from '../../report/source.ts'
import type { CurrentSource, Quote } from './current-source.ts'

/** Today's lines that could be a quoted one: those with its wording, or else the closest to it. */
export type Successors =
  | { type: 'standing' }
  /** It was saved as text, and may be a row that today's readers write otherwise. */
  | { type: 'unmatched' }
  | { type: 'alike' | 'reworded'; lines: Line[] }
  | { type: 'none'; isUnclear?: boolean }

/** With so many words of its own, a sentence is no other's namesake. */
const DISTINCT_WORDS = 6
/** A shorter fragment may stand anywhere by chance. */
const MIN_FRAGMENT_CHARACTERS = 60
/** The share of their telling words that two sentences on one thing have in common. */
const SAME_SUBJECT = 0.75
/** A `closeness` from which a line is known without its neighbours: it has the figures and half of the words. */
const SURELY_CLOSE = 2.5

/** `sought` is one of the line's figures. Its own value never says which line is the one. */
export function successorsOf(
  quote: Quote,
  today: CurrentSource,
  line: Line,
  sought?: Figure,
): Successors {
  if (today.unmoved(quote)) return { type: 'standing' }
  const passages = today.near(line.text, quote.text)
  const siblings = linesOf(quote).filter((one) => one !== line)
  const isSibling = (one: Line): boolean =>
    one.text !== line.text &&
    siblings.some((sibling) => sibling.text === one.text && hasSameContext(sibling, one))
  const free = passages
    .flatMap(linesOf)
    .filter((one) => one.row === undefined && !isSibling(one) && hasSameContext(line, one))
  const anchors = new Map(free.map((one) => [one, anchorOf(one, line, siblings)]))
  const anchor = (one: Line): number => anchors.get(one) ?? 0
  const inPlace = (one: Line): number => Number(isSamePosition(one.excerpt, quote))
  const isAnchored = (one: Line): boolean =>
    anchor(one) > 0 || (siblings.length === 0 && line.caption.length === 0)

  const isSame = (one: Line): boolean => plain(one.text) === plain(line.text)
  const isAlike = (one: Line): boolean => one.wording === line.wording || isSame(one)
  const agreement = (one: Line): number =>
    line.figures.filter((figure, at) => figure !== sought && isSameFigure(figure, one.figures[at]))
      .length
  const alike = best(free.filter(isAlike), anchor, agreement, inPlace)
  const reworded = best(
    free.filter((one) => !isAlike(one) && likeness(line, one) > 0),
    (one) => Number(anchor(one) > 0),
    (one) => Math.floor(10 * likeness(line, one)),
    anchor,
    inPlace,
  )
  const [like, close] = [alike[0], reworded[0]]
  // Its copy in a summary does not save a sentence that was rewritten where it stood.
  const isRewrittenInPlace =
    like && close && anchor(close) > anchor(like) && likeness(line, close) >= SURELY_CLOSE
  if (like && !isRewrittenInPlace) {
    const isAsNear = (one: Line): boolean =>
      quote.page ? inPlace(one) > 0 || (anchor(one) > 0 && inPlace(like) === 0) : anchor(one) > 0
    // A twin with other figures may have kept more of the neighbours that the two shared.
    if (!alike.some(isSame) && free.some((one) => isSame(one) && isAsNear(one)))
      return { type: 'none', isUnclear: true }
    const isKnown = isAnchored(like) || isSame(like) || line.words.size >= DISTINCT_WORDS
    return isKnown ? { type: 'alike', lines: alike } : { type: 'none', isUnclear: true }
  }
  if (!like && isCutOtherwise(line, passages, today, close)) return { type: 'standing' }
  if (!like && quote.mayHaveRows && mayBeRow(line))
    return isRewritten(line, passages) ? { type: 'standing' } : { type: 'unmatched' }
  // Earlier readers ran a page's header into its first sentence.
  if (quote.mayHaveRows && close && line.text.endsWith(close.text)) return { type: 'unmatched' }
  return close && (isAnchored(close) || likeness(line, close) >= SURELY_CLOSE)
    ? { type: 'reworded', lines: uniqueBy(reworded, ({ text }) => text) }
    : { type: 'none' }
}

/** How much of a quoted line's passage stands around a line of today. */
function anchorOf(one: Line, line: Line, siblings: Line[]): number {
  const beside = new Set(linesOf(one.excerpt).map(({ text }) => text))
  const hasCaption =
    line.caption.length > 0 && line.caption.every((text) => one.caption.includes(text))
  const isBelowSame = line.above !== undefined && line.above === one.above
  const standing = siblings.filter(({ text }) => beside.has(text)).length
  return standing + 2 * Number(hasCaption) + Number(isBelowSame)
}

/** A sentence may have another verb and another figure at once, and still be on the same thing. */
function likeness(line: Line, later: Line): number {
  const overlap = overlapOf(new Set(telling(line.words)), new Set(telling(later.words)))
  const isOnIt = overlap >= SAME_SUBJECT && line.periods.join() === later.periods.join()
  return Math.max(closeness(line, later), isOnIt ? 1 + overlap : 0)
}

/** Whether its words stand, but as no line: a passage or a page now ends within them, or they are a heading. */
function isCutOtherwise(
  line: Line,
  passages: Excerpt[],
  today: CurrentSource,
  close?: Line,
): boolean {
  const { text, needsAbove } = line
  const isFragment = !isSentence(text) || /^\p{Ll}/u.test(text)
  const isWithinText =
    text.length >= MIN_FRAGMENT_CHARACTERS &&
    (isFragment || !close || plain(text).includes(plain(close.text))) &&
    today.includes(text)
  const isHeading =
    !isSentence(text) && !needsAbove && passages.some((one) => one.text.split('\n').includes(text))
  return isWithinText || isHeading || today.isDescribedBy(text)
}

/** A line of a table of contents ends in dots too. */
function mayBeRow({ text }: Line): boolean {
  return !isSentence(text) || text.endsWith('...')
}

/** Whether it is a row or a table's heading that earlier readers wrote another way. */
function isRewritten({ text, figures }: Line, passages: Excerpt[]): boolean {
  // They also took a watermark for text.
  if (addressesIn(text).includes(text)) return true
  const tables = passages.filter(({ table }) => table).map((one) => one.text)
  const lines = tables.flatMap((one) => one.split('\n'))
  if (figures.length > 0) return linesInBoth([text], lines).has(text)
  const wordsOf = (one: string): string[] => one.toLowerCase().match(/\p{L}+|\d+/gu) ?? []
  const all = new Set(tables.flatMap(wordsOf))
  return wordsOf(text).every((word) => all.has(word))
}

/** Those that are highest by the first rank, and among them by the next. */
function best(lines: Line[], ...ranks: ((line: Line) => number)[]): Line[] {
  return ranks.reduce((left, rankOf) => {
    const most = Math.max(...left.map(rankOf))
    return left.filter((one) => rankOf(one) === most)
  }, lines)
}
