import { isAt, type Line, linesOf } from '../../documents/lines/lines.ts'
import { messages } from '../../i18n/messages.ts'
import { type Found, isInTable } from '../../report/figures/outcome.ts'
import { shared, type Words } from '../../report/figures/words.ts'
import { fateOfCell } from './cells.ts'
import { type Fate, type Quote, unclear } from './fate.ts'
import { fateOfName, fateOfSentence, type Use } from './sentences.ts'

// From the place where the figure check finds a figure in a quote, to what has become of that place.

/** `use` has the claim's words. */
export function fateOfPlace(found: Found, quotes: Quote[], use: Use): Fate {
  const quote = quoteOf(found, quotes)
  if (!quote || isHistory(quote)) return { type: 'same' }
  return asUsed(fateIn(quote, found, use), quote, use.words)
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
export function asUsed(fate: Fate, quote: Quote, words: Words | undefined): Fate {
  if (fate.type === 'unknown') return fate
  if (fate.type === 'changed' && quote.rerun?.doubt) return quote.rerun.doubt
  const { lostWords = new Set<string>() } = fate
  if (!words || shared(words, lostWords) === 0) return fate
  return fate.type === 'changed'
    ? { ...fate, value: undefined }
    : unclear(messages[quote.language].replay.renamed(quote.source.title))
}

function fateIn(quote: Quote, found: Found, use: Use): Fate {
  if (isInTable(found)) return fateOfCell(quote, found.row, found.column)
  const line = lineOf(found, quote)
  const alike = (all: { text: string }[]): { text: string }[] =>
    all.filter(({ text }) => text === found.text)
  if (line) {
    // "5% in Java and 5% in Bali" has one figure twice.
    const nth = alike(found.sentence.figures.filter(({ start }) => start < found.start)).length
    const figures = line.figures.filter(({ text }) => text === found.text)
    return fateOfSentence(quote, line, { ...use, figure: figures[nth] ?? figures[0] })
  }
  const { text } = found.sentence
  for (const [row, { cells }] of (quote.table?.rows ?? []).entries()) {
    const column = cells.findIndex(
      (cell) => cell.includes(found.text) && (text.includes(cell) || cell.includes(text)),
    )
    if (column >= 0) return fateOfCell(quote, row, column)
  }
  const holder = linesOf(quote).find((one) => one.row === undefined && one.text.includes(text))
  return holder ? fateOfSentence(quote, holder, use) : fateOfName(quote, text)
}
