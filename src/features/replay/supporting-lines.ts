import { type Line, linesOf } from '../../documents/lines/lines.ts'
import { translated } from '../../i18n/dictionary.ts'
import { LANGUAGES } from '../../i18n/language.ts'
import { termsOf } from '../../i18n/terms.ts'
import { unique } from '../../lib/text.ts'
import { figuresOf } from '../../report/figures/evidence.ts'
import { type Words, wordsIn } from '../../report/figures/words.ts'
import { cellAt } from '../../report/tables/cell.ts'
import { yearsIn } from '../../report/tables/period.ts'
import { verdictOnCell } from './cells.ts'
import type { Quote } from './current-source.ts'
import { asUsed, isHistory } from './places.ts'
import { verdictsOnRanks } from './ranks.ts'
import { type Use, verdictOnName, verdictOnSentence } from './sentences.ts'
import { changed, type PlaceVerdict, perhaps, type Verdict } from './verdict.ts'

// What a claim says beside its figures rests on the sentences and the rows that have its words.

/** A line of one of the claim's quotes. */
interface Cited {
  quote: Quote
  line: Line
}

/** A further line must have so many of the claim's words that no other has. */
const MIN_NEW_TERMS = 2

/** For a claim that is its passage: every sentence and every cell must stand. */
export function verdictsOnQuote(quotes: Quote[]): Verdict[] {
  return quotes
    .filter((quote) => !isHistory(quote))
    .flatMap((quote) => {
      const lines = linesOf(quote)
      const verdicts = lines.flatMap((line) => verdictsOnLine({ quote, line }, {}))
      const own =
        lines.length > 0 || quote.mayHaveRows ? verdicts : [verdictOnName(quote, quote.text)]
      return own.map((verdict) => verdictOf(verdict, quote))
    })
}

/** `stated` are the lines that its figures are from. */
export function verdictsOnWording(
  text: string,
  quotes: Quote[],
  stated: Line[],
  hasFigures: boolean,
): Verdict[] {
  const all = quotes.flatMap((quote) => linesOf(quote).map((line) => ({ quote, line })))
  const candidates = all.filter(
    ({ line }) => !stated.includes(line) && !(hasFigures && line.row !== undefined),
  )
  const { chosen, isSure } = restingOn(text, candidates, stated, hasFigures)
  const use = { words: wordsIn(text), isContext: hasFigures }
  const found = chosen
    .filter(({ quote }) => !isHistory(quote))
    .flatMap((one) =>
      verdictsOnLine(one, use, yearsIn(text)).map((place) => ({
        ...one,
        verdict: verdictOf(place, one.quote),
      })),
    )
  const verdicts = found.map(({ verdict }) => verdict)
  if (all.length === 0 && !hasFigures) return verdictsOnQuote(quotes)
  const isSaid = (verdict: Verdict): boolean =>
    verdict.type === 'changed' && (!hasFigures || verdict.changes.some(({ to }) => to))
  if (!isSure && verdicts.every(isSaid)) return verdicts
  const cells = figuresOf(quotes)
    .tables.flat()
    .filter((cell) =>
      chosen.some(({ quote, line }) => cell.evidence === quote && cell.row === line.row),
    )
  const ranks = verdictsOnRanks(text, cells, quotes)
  const own = found.map(({ verdict, quote, line }) => {
    if (verdict.type !== 'changed' || (isSure && isSaid(verdict))) return verdict
    // A passage of rows has many that the claim is not about.
    const unjudged = line.row === undefined ? verdict.changes.filter(({ to }) => to) : []
    return { ...perhaps(verdict, quote.language), unjudged }
  })
  return [...own, ...ranks]
}

/** The fewest lines that have the claim's words. Where its words do not tell, that is all of them. */
function restingOn(
  text: string,
  lines: Cited[],
  stated: Line[],
  hasFigures: boolean,
): { chosen: Cited[]; isSure: boolean } {
  const termsIn = (line: Line): string[] => termsOf(line.text)
  const termsAround = ({ caption, excerpt }: Line): string[] =>
    termsOf([excerpt.source.title, ...caption].join('\n'))
  const known = new Set(stated.flatMap((line) => [...termsIn(line), ...termsAround(line)]))
  const terms = lines.map(({ line }) => new Set(termsIn(line)))
  const cover = (wording: string): { chosen: Cited[]; share: number; isTied: boolean } => {
    const all = unique(termsOf(wording))
    let left = all.filter((term) => !known.has(term))
    const chosen: Cited[] = []
    let isTied = false
    for (;;) {
      const gains = terms.map((own) => left.filter((term) => own.has(term)).length)
      const most = Math.max(0, ...gains)
      const best = lines.filter((_, at) => gains[at] === most)
      // A row is named by one word.
      const least =
        hasFigures || (chosen.length > 0 && best[0]?.line.row === undefined) ? MIN_NEW_TERMS : 1
      if (most < least) break
      const [first] = best
      const own = terms[gains.indexOf(most)]
      const taken = left.filter((term) => own?.has(term))
      const twins = best.filter((one) =>
        taken.every((term) => terms[lines.indexOf(one)]?.has(term)),
      )
      isTied ||= twins.length > 1
      chosen.push(...twins)
      const around = new Set(first ? termsAround(first.line) : [])
      left = left.filter((term) => !own?.has(term) && !around.has(term))
    }
    return { chosen, isTied, share: 1 - left.length / (all.length || 1) }
  }
  const own = cover(text)
  const others =
    hasFigures || own.share >= 0.5
      ? []
      : LANGUAGES.map((language) => cover(translated(text, language)))
  const best = others.reduce((one, other) => (other.share > one.share ? other : one), own)
  if (!hasFigures && best.share < 0.5) return { chosen: lines, isSure: false }
  return { chosen: best.chosen, isSure: !best.isTied }
}

/** Of a row, the cells of the years that the claim names, if it has any. */
function verdictsOnLine(
  { quote, line }: Cited,
  use: Use & { words?: Words },
  years: string[] = [],
): PlaceVerdict[] {
  const { table } = quote
  const { row: at } = line
  const row = at === undefined ? undefined : table?.rows[at]
  if (!table || !row || at === undefined)
    return [asUsed(verdictOnSentence(quote, line, use), quote, use.words)]
  const filled = row.cells.flatMap((text, column) => (text ? column : []))
  const values = filled.filter((column) => table.columns[column]?.holds === 'figures')
  const said =
    values.length > 0
      ? filled.filter(
          (column) => !/^\d{1,3}\.?$/.test(row.cells[column] ?? '') || values.includes(column),
        )
      : filled
  // "Rose in 2031" rests on the year before too.
  const isMeant = (column: number): boolean => {
    const year = Number(cellAt(table, row, column)?.period?.slice(0, 4))
    return !year || years.length === 0 || years.some((one) => [0, 1].includes(Number(one) - year))
  }
  const isLabel = (column: number): boolean =>
    values.length > 0 && column === said[0] && !values.includes(column)
  return said
    .filter((column) => isMeant(column) && !isLabel(column))
    .map((column) => asUsed(verdictOnCell(quote, at, column), quote, use.words))
}

function verdictOf(verdict: PlaceVerdict, { language }: Quote): Verdict {
  if (verdict.type === 'uncheckable') return verdict
  return verdict.type === 'holds' ? { type: 'holds' } : changed([verdict.change], language)
}
