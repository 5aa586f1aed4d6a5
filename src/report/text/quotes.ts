import { sentencesOf } from '../../i18n/sentences.ts'
import { termsOf } from '../../i18n/terms.ts'
import { agrees, dissect, type Quantity, reports } from '../figures/quantities.ts'
import { addressesIn, isMessageLink, isWebAddress, siteNamesIn } from '../links.ts'
import type { Citation, Line } from '../report.ts'

/** A stretch of a quote. Joined, they give it back. */
export interface Stretch {
  text: string
  /** Whether it is one of the claim's figures. */
  isMarked: boolean
}

/** A browser matches whole words, and a few at each end are enough to find a sentence. */
const WORDS_AT_EACH_END = 4
const MAX_FRAGMENT_CHARACTERS = 300

export function highlighted(citation: Citation, line: Line): Stretch[] {
  const { quote } = citation
  const stretches: Stretch[] = []
  let end = 0
  for (const [start, next] of marksOf(citation, line)) {
    if (start < end) continue
    stretches.push({ text: quote.slice(end, start), isMarked: false })
    end = next
    stretches.push({ text: quote.slice(start, end), isMarked: true })
  }
  return [...stretches, { text: quote.slice(end), isMarked: false }].filter(({ text }) => text)
}

/** An address that opens at the cited page, or at the quoted words. Undefined for a source that has none. */
export function linkTo(location: string, citation: Citation, line: Line): string | undefined {
  if (!isWebAddress(location)) return undefined
  if (location.includes('#') || isMessageLink(location) || citation.slide || citation.sheet)
    return location
  if (citation.page) return `${location}#page=${citation.page}`
  const words = tellingWords(citation, line).split(' ')
  const ends =
    words.length > 2 * WORDS_AT_EACH_END
      ? [words.slice(0, WORDS_AT_EACH_END), words.slice(-WORDS_AT_EACH_END)]
      : [words]
  const fragment = ends
    .map((end) => encodeURIComponent(end.join(' ')).replaceAll('-', '%2D'))
    .join()
  return fragment && fragment.length <= MAX_FRAGMENT_CHARACTERS
    ? `${location}#:~:text=${fragment}`
    : location
}

/** The sentence or the cell that bears most on the claim. Neither spans two blocks of the page. */
function tellingWords(citation: Citation, line: Line): string {
  const { quote, cells = [] } = citation
  const terms = new Set(termsOf(line.text))
  const figures = [
    ...cells.map(({ text }) => text),
    ...marksOf(citation, line).map(([start, end]) => quote.slice(start, end)),
  ]
  const weigh = (piece: string): number =>
    10 * figures.filter((figure) => piece.includes(figure)).length +
    termsOf(piece).filter((term) => terms.has(term)).length
  // An address that a page plants is never repeated, even within a link.
  const pieces = quote
    .split(/\n| \| /)
    .flatMap((part) => sentencesOf(part.trim()))
    .filter((piece) => addressesIn(piece).length + siteNamesIn(piece).length === 0)
  return pieces.reduce(
    (best, piece) => (weigh(piece) > weigh(best) ? piece : best),
    pieces[0] ?? '',
  )
}

/**
 * The check binds no figure to a source that gives it more roughly, as one that confirms it may.
 * A citation that was stored without marks has all of its like numbers marked.
 */
function marksOf({ quote, marks, table }: Citation, line: Line): NonNullable<Citation['marks']> {
  if (marks && (marks.length > 0 || table)) return marks
  const figures = figuresOf(line, quote, marks ? isRougher : agrees)
  return figures.map(({ text, start }) => [start, start + text.length])
}

function isRougher(claimed: Quantity, given: Quantity): boolean {
  return reports(given, claimed) && !reports(claimed, given)
}

function figuresOf({ text, working, was }: Line, quote: string, isLike: typeof agrees): Quantity[] {
  if (text === quote) return dissect(quote).quantities
  const said = [text, was?.text ?? '', ...(working?.inputs.map(({ figure }) => figure) ?? [])]
  const claimed = said.flatMap((part) => dissect(part).quantities)
  return dissect(quote).quantities.filter((given) => claimed.some((one) => isLike(one, given)))
}
