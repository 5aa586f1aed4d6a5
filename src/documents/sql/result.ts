import type { Messages } from '../../i18n/en.ts'
import type { AssumedMark, Mismatch, Query, QueryTerms, Sampled } from '../../report/query.ts'
import type { Omission, Position, Source } from '../../report/source.ts'
import type { Measure, Table } from '../../report/tables/table.ts'

/** A query was refused or failed. The message says why, so that its author can correct it. */
export class QueryError extends Error {
  override readonly name = 'QueryError'
}

export interface SqlColumn {
  name: string
  /** DuckDB's. */
  type: string
  /** With its scale, as in `USD million`. Null if it is unknown, or differs by row. */
  unit: string | null
  heading: string
  samples: string[]
  /** Set for figures, as opposed to names, years and serial numbers. */
  measure?: Measure
  /** Set if its rows differ in unit: the column that has each row's, and what each of those means. */
  units?: { column: string; measures: Record<string, Measure> }
  /** Whether it is the table's own column of its rows' units. */
  isOfUnits?: true
  /** Why numbers or dates were left as text. */
  problem?: string
  /** Cells that are neither empty nor of its type. They are NULL. */
  unread?: Sampled
  assumed?: AssumedMark
  mismatch?: Mismatch
}

/** What loading makes of a table's cells. */
export interface Schema {
  /** Without its totals. */
  rows: number
  columns: SqlColumn[]
  /** Rows that only `<name>_all` has. */
  totals?: Sampled
  possibleTotals?: Sampled
  unsplit?: Sampled
  assumedHeadings?: Sampled
}

/** Where a table stands. */
export interface Origin extends Position, Pick<Table, 'title' | 'caption'> {
  source: Source
  omissions: Omission[]
}

export interface SqlTable extends Schema, Origin {
  name: string
}

export type Operation = keyof Messages['query']['operations']

export interface ResultColumn {
  name: string
  type: 'number' | 'boolean' | 'text'
  /** The headings of the columns that it is made from. */
  headings: string[]
  operation?: Operation
  isComputed?: boolean
  /** Set for figures. It is empty where the parse tree does not tell their unit. */
  measure?: Measure
  /** Whether its name is the query's own. */
  isAlias: boolean
  /** Whether its values may hold words that the query wrote. */
  isFromQuery: boolean
  /** Set if all the columns that it is made from are of one table. */
  table?: string
}

export interface QueryResult extends Query<Origin> {
  columns: ResultColumn[]
  /** A number is its digits, with a decimal point and no exponent, so that none is lost. */
  rows: (string | null)[][]
  /** What the rows covered have in common, such as "date: 2024-04-01 – 2024-04-30". */
  scope: string[]
  terms: QueryTerms
  /** Whether its outermost query has ORDER BY, and whether it has WHERE, HAVING or QUALIFY. */
  isOrdered: boolean
  isFiltered: boolean
  /** Set if it cannot be evidence: what reaches its output that is not from the data. */
  invented?: string
}

export function unitText({ currency, unit, scale = 1 }: Measure, { query }: Messages): string {
  const scales: Record<number, string | undefined> = query.scales
  const size = scale === 1 ? '' : (scales[scale] ?? `× ${scale}`)
  return [currency, size, unit].filter(Boolean).join(' ')
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}
