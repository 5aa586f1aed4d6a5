import { LRUCache } from 'lru-cache'
import type { Language } from '../../i18n/language.ts'
import { sentencesOf } from '../../i18n/sentences.ts'
import { type Bound, bind } from '../../report/figures/clauses.ts'
import { separatorStyles } from '../../report/figures/digits.ts'
import { isPeriod } from '../../report/figures/mention.ts'
import { type Found, isInTable } from '../../report/figures/outcome.ts'
import { dissect } from '../../report/figures/quantities.ts'
import { tokenize } from '../../report/figures/tokens.ts'
import { isReporting, type Words, wordsIn, wordsOf } from '../../report/figures/words.ts'
import type { Excerpt } from '../../report/source.ts'
import { type Cell, cellAt } from '../../report/tables/cell.ts'
import { statesMeasure } from '../../report/tables/measure.ts'
import { periodIn } from '../../report/tables/period.ts'
import type { Row, Table } from '../../report/tables/table.ts'
import { withoutStamps } from '../snapshots/stamps.ts'
import { rowText } from '../tables/text.ts'
import { type Context, isSentence, withContext } from './context.ts'

// A passage as the sentences and rows that are compared, each figure bound to its clause or its cell.

export type Figure = {
  text: string
  /** What tells it from the others of its line: its heading, or its clause's words and period. */
  name: string
} & ({ cell: Cell; column: number; bound?: never } | { bound: Bound; cell?: never })

export interface Line extends Context {
  text: string
  excerpt: Excerpt
  /** Its place in the passage's table, if it is a row. */
  row?: number
  /** The lines above it that say what it is about, and in what unit. */
  caption: string[]
  figures: Figure[]
  /** Equal for two lines that differ only in their amounts, their time stamps or a date moved to the front. */
  wording: string
  /** Those that carry its meaning, in order and without dates. */
  words: Words
  /** The years, months and days that it names, and the one period that they make. */
  periods: string[]
  period: string | undefined
}

const FOOTNOTE = /\[\d{1,2}\]/g
const read = new WeakMap<Excerpt, Line[]>()
/** A stored baseline has a copy of a passage for each of its facts. */
const copies = new LRUCache<string, Line[]>({
  maxSize: 500_000,
  sizeCalculation: (_, key) => key.length,
})
const styles = new WeakMap<Excerpt, readonly Language[]>()

/** Without captions, and without lines that are nothing but a time stamp. */
export function linesOf(excerpt: Excerpt): Line[] {
  const known = read.get(excerpt)
  if (known) return known
  const key = JSON.stringify([excerpt.text, excerpt.table])
  const first = copies.get(key) ?? [...withContext(rowsOf(excerpt)), ...proseOf(excerpt)]
  copies.set(key, first)
  const lines = first.map((line) => ({ ...line, excerpt }))
  read.set(excerpt, lines)
  return lines
}

/** Whether a place that the figure check found is this figure of this line. */
export function isAt(found: Found, line: Line, figure: Figure): boolean {
  if (isInTable(found))
    return line.row === found.row && !!figure.cell && figure.column === found.column
  const { text } = found.sentence
  return figure.text === found.text && (text.includes(line.text) || line.text.includes(text))
}

/** A line or a caption as it is compared. A count of visitors may be the very fact that is followed. */
export function unstamped(text: string, label = ''): string {
  return withoutStamps(text, label, { keepsCounters: true })
}

function rowsOf(excerpt: Excerpt): Line[] {
  const { table } = excerpt
  if (!table?.rows) return []
  const isKept = (line: string): boolean => unstamped(line) !== ''
  const kept = {
    ...table,
    title: table.title.filter(isKept),
    caption: table.caption.filter(isKept),
  }
  return table.rows.map((row, index) => ({
    ...rowOf(kept, row),
    excerpt,
    row: index,
    caption: [...kept.title, ...kept.caption],
  }))
}

function rowOf(table: Table, row: Row): Omit<Line, 'excerpt' | 'caption'> {
  const figures: Figure[] = []
  const labels = [row.section ?? '']
  const entries = [...labels]
  table.columns.forEach(({ heading }, column) => {
    const [text, cell] = [row.cells[column], cellAt(table, row, column)]
    const twins = table.columns.slice(0, column).filter((one) => one.heading === heading)
    const name = `${twins.length} ${heading}`
    if (cell) figures.push({ text: cell.text, name, cell, column })
    else if (text && (!heading || unstamped(`${heading}: ${text}`))) {
      labels.push(text)
      entries.push(name, text)
    }
  })
  const label = labels.join('; ')
  return {
    text: rowText(table, row),
    figures,
    wording: JSON.stringify(entries),
    words: wordsIn(label),
    periods: dissect(label).periods,
    period: periodIn(label),
  }
}

/** In a passage of rows, that is the notes below the last. */
function proseOf(excerpt: Excerpt): Line[] {
  const all = excerpt.text.split('\n')
  const last = excerpt.table?.rows?.at(-1)
  const end = last && excerpt.table ? all.lastIndexOf(rowText(excerpt.table, last)) : -1
  const written = last && end < 0 ? [] : all.slice(end + 1)
  const caption: string[] = []
  const sentences = written.flatMap((whole, index) => {
    const lines = sentencesOf(whole)
      .filter((text) => unstamped(text, written[index - 1]))
      .map((text) => sentenceOf(text, excerpt, [...caption], written[index - 1]))
    const isCaption =
      index < written.length - 1 &&
      lines.length === 1 &&
      lines[0]?.figures.length === 0 &&
      ((index === 0 && !isSentence(whole)) || statesMeasure(whole))
    if (isCaption) caption.push(whole)
    return lines.map((line) => ({ ...line, isCaption }))
  })
  return withContext(sentences).filter(({ isCaption }) => !isCaption)
}

/** `excerpt` shows whose separators it uses, and `label` is the line above it. */
export function sentenceOf(
  text: string,
  excerpt: Excerpt,
  caption: string[] = [],
  label = '',
): Line {
  const plain = blankStamps(text, label)
  const tokens = tokenize(plain)
  const amounts = bind(plain, stylesOf(excerpt), tokens).filter(
    ({ mention }) => !mention.isIncidental && !isPeriod(mention),
  )
  // The "about" of a rounded amount is weighed with that amount.
  const spans = amounts.map(({ mention: { first, next, bound } }) => ({
    first: first - Number(bound === 'about'),
    next,
  }))
  const rest = tokens.filter((_, at) => !spans.some(({ first, next }) => first <= at && at < next))
  const between = [...spans, undefined].map((span, at) =>
    plain.slice(tokens[(spans[at - 1]?.next ?? 0) - 1]?.end, span && tokens[span.first]?.start),
  )
  const dated = rest.map((one) => (one.isJoined ? '' : ' ') + one.text).join('')
  const words = wordsOf(rest)
  return {
    text,
    excerpt,
    caption,
    figures: amounts.map((bound) => ({ text: bound.text, name: nameOf(bound), bound })),
    wording: JSON.stringify([wordingOf(between.join('\0')), amounts.map(({ period }) => period)]),
    words,
    periods: dissect(dated).periods,
    period: periodIn(dated),
  }
}

/** Every word and sign counts, in its order. Only "In 2023, sales fell" is "Sales fell in 2023". */
function wordingOf(text: string): string {
  const plain = text.replace(FOOTNOTE, '').replace(/\s+/g, ' ').trim().replace(/\.$/, '')
  const [, opening = '', rest = ''] = /^([^,\0]+), (.+)$/.exec(plain) ?? []
  const isDate = periodIn(opening) && wordsIn(opening).size === 0 && !periodIn(rest)
  return (isDate ? [rest, opening] : [plain])
    .map((part) => part.replace(/^./, (first) => first.toLowerCase()))
    .join(' ')
}

function stylesOf(excerpt: Excerpt): readonly Language[] {
  const own = styles.get(excerpt) ?? separatorStyles(excerpt.text, tokenize(excerpt.text))
  styles.set(excerpt, own)
  return own
}

function blankStamps(text: string, label: string): string {
  const kept = new Set(tokenize(unstamped(text, label)).map(({ key }) => key))
  return tokenize(text)
    .filter(({ key, kind }) => kind !== 'symbol' && !kept.has(key))
    .reduce(
      (all, { start, end }) => all.slice(0, start) + ' '.repeat(end - start) + all.slice(end),
      text,
    )
}

function nameOf({ clause, period, role }: Bound): string {
  const words = [...clause].filter((word) => !isReporting(word))
  return JSON.stringify([words.sort(), period, role === 'from'])
}
