import { isAt, type Line, linesOf } from '../../documents/lines/lines.ts'
import { messages } from '../../i18n/messages.ts'
import { type Found, isInTable } from '../../report/figures/outcome.ts'
import { shared, type Words } from '../../report/figures/words.ts'
import { verdictOnCell } from './cells.ts'
import type { Quote } from './current-source.ts'
import { type Use, verdictOnName, verdictOnSentence } from './sentences.ts'
import { type PlaceVerdict, unclear } from './verdict.ts'

// From the place where the figure check finds a figure in a quote, to what has become of that place.

/** `use` has the claim's words. */
export function verdictOnPlace(found: Found, quotes: Quote[], use: Use): PlaceVerdict {
  const quote = quoteOf(found, quotes)
  if (!quote || isHistory(quote)) return { type: 'holds' }
  return asUsed(verdictIn(quote, found, use), quote, use.words)
}

export function quoteOf({ evidence }: Found, quotes: Quote[]): Quote | undefined {
  return quotes.find((quote) => quote === evidence)
}

/** An earlier version is what a report says that it was, and cannot change. */
export function isHistory({ source }: Quote): boolean {
  return source.readOn !== undefined || source.isEarlier === true
}

export function lineOf(found: Found, quote: Quote): Line | undefined {
  return linesOf(quote).find((line) =>
    isInTable(found) ? line.row === found.row : line.figures.some((one) => isAt(found, line, one)),
  )
}

/** A place that has lost a word which the claim uses may no longer count what the claim says. */
export function asUsed(
  verdict: PlaceVerdict,
  quote: Quote,
  words: Words | undefined,
): PlaceVerdict {
  if (verdict.type === 'uncheckable') return verdict
  if (verdict.type === 'changed' && quote.rerun?.doubt) return quote.rerun.doubt
  const { lostWords = new Set<string>() } = verdict
  if (!words || shared(words, lostWords) === 0) return verdict
  return verdict.type === 'changed'
    ? { ...verdict, value: undefined }
    : unclear(messages[quote.language].replay.renamed(quote.source.title))
}

function verdictIn(quote: Quote, found: Found, use: Use): PlaceVerdict {
  if (isInTable(found)) return verdictOnCell(quote, found.row, found.column)
  const line = lineOf(found, quote)
  const alike = (all: { text: string }[]): { text: string }[] =>
    all.filter(({ text }) => text === found.text)
  if (line) {
    // "5% in Java and 5% in Bali" has one figure twice.
    const nth = alike(found.sentence.figures.filter(({ start }) => start < found.start)).length
    const figures = line.figures.filter(({ text }) => text === found.text)
    return verdictOnSentence(quote, line, { ...use, figure: figures[nth] ?? figures[0] })
  }
  const { text } = found.sentence
  for (const [row, { cells }] of (quote.table?.rows ?? []).entries()) {
    const column = cells.findIndex(
      (cell) => cell.includes(found.text) && (text.includes(cell) || cell.includes(text)),
    )
    if (column >= 0) return verdictOnCell(quote, row, column)
  }
  const holder = linesOf(quote).find((one) => one.row === undefined && one.text.includes(text))
  return holder ? verdictOnSentence(quote, holder, use) : verdictOnName(quote, text)
}
