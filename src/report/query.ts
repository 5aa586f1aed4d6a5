import type { Messages } from '../i18n/en.ts'

// What is kept of a query whose result is evidence: enough to show its working, and to run it again.

/** Some of a table's rows or cells, and the first few of them as written. */
export interface Sampled {
  count: number
  examples: string[]
}

/** How a figure such as 1.250 was read, where only the whole numbers beside it told. */
export interface AssumedMark {
  example: string
  isDecimal: boolean
}

/** A column's rows do not add up to the table's own total. Both figures have a decimal point. */
export interface Mismatch {
  sum: string
  total: string
}

/** Stands before the number of a row that has no label, among the examples of totals. */
export const UNLABELLED = '#'

/** How much of one table a query read. */
export interface Coverage {
  name: string
  /** Its totals count only where the query asked for them. */
  rows: number
  /** Those that passed the filters and joins, where that can be told. */
  covered?: number
  /** The totals that would have passed too. */
  totalsLeftOut?: Sampled
  /** If it adds up or averages anything: the table's ordinary rows that equal the sum of those above them. */
  possibleTotals?: Sampled
  /** Cells of the columns that it names which are neither empty nor of their column's type. */
  unread?: (Sampled & { column: string })[]
  assumed?: (AssumedMark & { column: string })[]
  /** Of the columns that it names, if it adds up or averages anything. */
  mismatches?: (Mismatch & { column: string })[]
  /** Lines of a CSV file with more cells than it has columns. */
  unsplit?: Sampled
  /** Its headings, where no column's type shows that they are not one more row. */
  assumedHeadings?: Sampled
}

export interface Query<Origin> {
  sql: string
  /** Of the cells of all its tables. */
  dataHash: string
  tables: (Coverage & Origin)[]
  /** The size of its result, and how much of that was kept. */
  rowCount: number
  rowsShown: number
}

/** Numbers that say what a query asked. A claim may repeat them, but they are not its results. */
export interface QueryTerms {
  thresholds: number[]
  counts: number[]
  years: number[]
}

/** What a reader must know beside a result: a sentence for each table and for each thing left out. */
export function coverageLines(
  { tables, rowCount, rowsShown }: Pick<Query<unknown>, 'tables' | 'rowCount' | 'rowsShown'>,
  { query: words }: Messages,
): string[] {
  const lines = tables.flatMap(
    ({
      name,
      rows,
      covered,
      totalsLeftOut,
      possibleTotals,
      mismatches = [],
      unread = [],
      assumed = [],
      unsplit,
      assumedHeadings,
    }) => [
      covered === undefined ? words.from(name, rows) : words.covered(name, covered, rows),
      ...(assumedHeadings ? [words.assumedHeadings(name, listed(assumedHeadings))] : []),
      ...(totalsLeftOut
        ? [words.totals(totalsLeftOut.count, listed(totalsLeftOut, words.row), name)]
        : []),
      ...(possibleTotals ? [words.possibleTotals(listed(possibleTotals, words.row), name)] : []),
      ...mismatches.map(({ column, sum, total }) => words.mismatch(column, name, sum, total)),
      ...unread.map((one) => words.unread(one.column, one.count, listed(one))),
      ...assumed.map((one) => words.assumed(one.column, one.example, one.isDecimal)),
      ...(unsplit ? [words.unsplit(unsplit.count, listed(unsplit))] : []),
    ],
  )
  return rowsShown < rowCount ? [...lines, words.cut(rowsShown, rowCount)] : lines
}

/** `rowName` is for examples that are rows. */
export function listed({ count, examples }: Sampled, rowName?: (row: number) => string): string {
  const names = examples.map((text) => {
    const row = text.startsWith(UNLABELLED) && Number(text.slice(UNLABELLED.length))
    return row && rowName ? rowName(row) : `“${text}”`
  })
  return [...names, ...(count > examples.length ? ['…'] : [])].join(', ')
}
