import { wordSet } from '../../i18n/word-set.ts'
import { readMonth } from './calendar.ts'
import { firstRow } from './cells.ts'
import { CURRENCY_SIGNS } from './currencies.ts'
import type { Unit } from './mention.ts'
import { type Found, keyAt, type Tokens } from './tokens.ts'

/** Whether a table's amounts of money take its scale. */
export type MoneyReading = 'scaled' | 'plain' | 'either'

const MOST_TOKENS = 8
const MOST_TABLE_TOKENS = 300
const OF_PERIODS = wordSet(
  'as of at for the fiscal year years quarter three six nine months ended per tahun yang berakhir',
)
/** Money, or the title of a financial statement. */
const OF_MONEY =
  /\b(?:amounts|revenues?|net sales|income|profits?|costs?|expenses?|cash|assets|liabilities|debt|statements?|balance sheets?|pendapatan|laba|biaya|beban|kas|aset|utang|neraca)\b/
const OF_COUNTS =
  /\b(?:number|units?|shares|options|subscribers|users|customers|passengers|population|lembar|pelanggan|pengguna|penumpang|penduduk)\b/

/** The index at which the words start that a note is attached to: "Subscribers (millions)". */
function subjectStart(tokens: Tokens, note: number): number {
  let start = note
  while (start > note - MOST_TOKENS && tokens[start]?.startsLine === false) {
    if (/^[.;|(]$/.test(keyAt(tokens, start - 1))) break
    start -= 1
  }
  return start
}

/** A scale with no unit may be that of something counted, beside which the money is a price. */
export function moneyUnder(
  tokens: Tokens,
  note: number,
  { value, next }: Found<{ units: readonly Unit[] }>,
): MoneyReading {
  const words = tokens
    .slice(subjectStart(tokens, note), note)
    .filter((token) => token.kind === 'word' && !CURRENCY_SIGNS.from([token], 0))
    .filter((token) => !OF_PERIODS.has(token.key) && !readMonth([token], 0))
    .map(({ key }) => key)
  if (value.units.length > 0 || words.length === 0) return 'scaled'
  const [isOfMoney, isOfCounts] = [OF_MONEY, OF_COUNTS].map((kind) => kind.test(words.join(' ')))
  if (isOfMoney && !isOfCounts) return 'scaled'
  const table = tokens.slice(next, next + MOST_TABLE_TOKENS)
  const { cells, amounts } = firstRow(table, 0)
  if (isOfCounts && !isOfMoney) return amounts > 0 && amounts < cells ? 'plain' : 'either'
  // Words that come again name one row or column. Other words above a row of money are a title.
  const comesAgain = table.some(({ key }) => key === words.at(-1))
  return amounts > 0 && amounts === cells && (isOfMoney || !comesAgain) ? 'scaled' : 'either'
}
