import { withoutStamps } from '../../../documents/snapshots/stamps.ts'
import { rowText } from '../../../documents/tables/text.ts'
import { sentencesOf } from '../../../i18n/sentences.ts'
import { type Bound, bind } from '../../../report/figures/clauses.ts'
import { separatorStyles } from '../../../report/figures/digits.ts'
import { isPeriod } from '../../../report/figures/mention.ts'
import { dissect } from '../../../report/figures/quantities.ts'
import { tokenize } from '../../../report/figures/tokens.ts'
import { isReporting, type Words, wordsIn, wordsOf } from '../../../report/figures/words.ts'
import type { Excerpt } from '../../../report/source.ts'
import { type Cell, cellAt } from '../../../report/tables/cell.ts'
import { statesMeasure } from '../../../report/tables/measure.ts'
import { periodIn } from '../../../report/tables/period.ts'
import type { Row, Table } from '../../../report/tables/table.ts'

// A passage as the sentences and rows that are compared, each figure bound to its clause or its cell.

export type Figure = {
  text: string
  /** What tells it from the others of its line: its heading, or its clause's words and period. */
  name: string
} & ({ cell: Cell; column: number; bound?: never } | { bound: Bound; cell?: never })

export interface Line {
  text: string
  excerpt: Excerpt
  /** Its place in the passage's table, if it is a row. */
  row?: number
  /** The lines above it that say what it is about, and in what unit. */
  caption: string[]
  figures: Figure[]
  /** Equal for two lines that differ only in their amounts, their time stamps or where a date stands. */
  wording: string
  /** Those that carry its meaning, in order and without dates. */
  words: Words
  /** The years, months and days that it names, and the one period that they make. */
  periods: string[]
  period: string | undefined
}

const SENTENCE_END = /[.!?]["'”’)]*$/
const read = new WeakMap<Excerpt, Line[]>()

/** Without captions, and without lines that are nothing but a time stamp. */
export function linesOf(excerpt: Excerpt): Line[] {
  const lines = read.get(excerpt) ?? [...rowsOf(excerpt), ...proseOf(excerpt)]
  read.set(excerpt, lines)
  return lines
}

/** A line or a caption as it is compared. A count of visitors may be the very fact that is followed. */
export function unstamped(text: string, label = ''): string {
  return withoutStamps(text, label, { keepsCounters: true })
}

export function isSentence(text: string): boolean {
  return SENTENCE_END.test(text)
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
  table.columns.forEach(({ heading }, column) => {
    const [text, cell] = [row.cells[column], cellAt(table, row, column)]
    const twins = table.columns.slice(0, column).filter((one) => one.heading === heading)
    if (cell) figures.push({ text: cell.text, name: `${twins.length} ${heading}`, cell, column })
    else if (text && (!heading || unstamped(`${heading}: ${text}`))) labels.push(text)
  })
  const label = labels.join('; ')
  return {
    text: rowText(table, row),
    figures,
    wording: label.toLowerCase(),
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
  return written.flatMap((whole, index) => {
    const lines = sentencesOf(whole)
      .filter((text) => unstamped(text, written[index - 1]))
      .map((text) => sentenceOf(text, excerpt, [...caption], written[index - 1]))
    const isCaption =
      index < written.length - 1 &&
      lines.length === 1 &&
      lines[0]?.figures.length === 0 &&
      ((index === 0 && !isSentence(whole)) || statesMeasure(whole))
    if (isCaption) caption.push(whole)
    return isCaption ? [] : lines
  })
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
  const amounts = bind(plain, separatorStyles(excerpt.text, tokenize(excerpt.text)), tokens).filter(
    ({ mention }) => !mention.isIncidental && !isPeriod(mention),
  )
  // The "about" of a rounded amount is weighed with that amount.
  const rest = tokens.filter(
    (_, at) =>
      !amounts.some(
        ({ mention: { first, next, bound } }) =>
          first - Number(bound === 'about') <= at && at < next,
      ),
  )
  const dated = rest.map((one) => (one.isJoined ? '' : ' ') + one.text).join('')
  const words = wordsOf(rest)
  const all = rest.filter(({ kind }) => kind !== 'symbol').map(({ key }) => key)
  return {
    text,
    excerpt,
    caption,
    figures: amounts.map((bound) => ({ text: bound.text, name: nameOf(bound), bound })),
    wording: JSON.stringify([[...words], all.sort(), amounts.map(({ period }) => period)]),
    words,
    periods: dissect(dated).periods,
    period: periodIn(dated),
  }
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
