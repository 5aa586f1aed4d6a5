import type { Messages } from '../i18n/en.ts'
import { linesOfSection, type Outline } from './draft.ts'
import type { Line } from './report.ts'

export type Length = { pages: number } | { words: number }

/** What a page of the PDF holds beside its share of headings, charts and sources. */
const WORDS_PER_PAGE = 320
/** The prose that would fit in the height of a table's row. */
export const WORDS_PER_ROW = 16
const MAX_PAGES = 10
export const MAX_WORDS = MAX_PAGES * WORDS_PER_PAGE
/** The most that a model is asked for in one reply. Asked for more, it falls short or is cut off. */
export const MAX_WORDS_IN_REPLY = 900

/** How far a text may be from its length, as shares of that. */
const OVER = 1.1
const UNDER = 0.7

type Counted = Pick<Line, 'text' | 'cells' | 'cell'>

/** A length in words, within the limit. */
export function wordsFor(length: Length): number {
  return Math.min(inWords(length), MAX_WORDS)
}

export function isLong(length: Length): boolean {
  return wordsFor(length) > MAX_WORDS_IN_REPLY
}

export function isTooLong(words: number, wanted: number): boolean {
  return words > wanted * OVER
}

export function isTooShort(words: number, wanted: number): boolean {
  return words < wanted * UNDER
}

/** What some lines take of a length. Of pages, a table takes the room of its rows, however few words they have. */
export function sizeOf(lines: Counted[], length: Length | undefined): number {
  if (!length || !('pages' in length)) return countWords(lines)
  const inTables = lines.filter(({ cells, cell }) => cells ?? cell)
  const rows = inTables.filter(({ cells }) => cells).length
  return countWords(lines) + Math.max(rows * WORDS_PER_ROW - countWords(inTables), 0)
}

/** The words that are shown of some lines: of a table's value, not the names that it is checked with. */
export function countWords(lines: Counted[]): number {
  const shown = lines.map(({ text, cells, cell }) => cell?.text ?? cells?.join(' ') ?? text)
  return shown.join(' ').match(/\S+/g)?.length ?? 0
}

/** The lines that a length applies to. The gaps and the scope are notes on the text, as its sources are. */
export function textOf<One>({ title, answer, sections, disagreements }: Outline<One>): One[] {
  return [
    ...(title ? [title] : []),
    ...answer,
    ...sections.flatMap(linesOfSection),
    ...disagreements,
  ]
}

/** What the reader is told if they asked for more than a report may have. */
export function cappedText(asked: Length, { length }: Messages): string | undefined {
  if (inWords(asked) <= MAX_WORDS) return undefined
  return length.capped(lengthText(asked, length), lengthText(inUnitOf(asked, MAX_WORDS), length))
}

/** What they are told if a report has far fewer words than they asked for. */
export function unfilledText(
  asked: Length,
  words: number,
  { length }: Messages,
): string | undefined {
  if (!isTooShort(words, wordsFor(asked))) return undefined
  return length.unfilled(lengthText(asked, length), lengthText(inUnitOf(asked, words), length))
}

function inWords(length: Length): number {
  return 'words' in length ? length.words : Math.ceil(length.pages * WORDS_PER_PAGE)
}

/** In half pages, if pages were asked for and there is one. */
function inUnitOf(asked: Length, words: number): Length {
  return 'pages' in asked && words >= WORDS_PER_PAGE
    ? { pages: Math.round((2 * words) / WORDS_PER_PAGE) / 2 }
    : { words: Number(words.toPrecision(2)) }
}

function lengthText(length: Length, { pages, words }: Messages['length']): string {
  return 'words' in length ? words(length.words) : pages(length.pages)
}
