import type { DuckDBConnection } from '@duckdb/node-api'
import { type Coverage, type Sampled, UNLABELLED } from '../../report/query.ts'
import { type Database, numbered, ROW_NUMBER } from './database.ts'
import type { Read } from './guard.ts'
import { quoted, type Schema, type SqlColumn } from './result.ts'
import type { Traced } from './trace.ts'
import type { TableRef } from './tree.ts'
import { IS_TOTAL, MAX_EXAMPLES, sampled } from './typing.ts'

// Which rows of a table a query goes over. Its own FROM and WHERE are run again to count them.

export interface Survey {
  covered: number
  totals: Sampled | undefined
  /** For each column of mixed units, those that the rows have. */
  units: Map<SqlColumn, string[]>
  /** The days and years that the rows span, and the names that they all share. */
  scope: string[]
}

/** A join that its query cuts short may have too many rows to count. */
const MAX_SURVEY_MS = 2000
const MAX_SCOPE_CHARACTERS = 80

/** Undefined where that cannot be told, as of a subquery that rests on the row outside it. */
export async function survey(
  database: Database,
  connection: DuckDBConnection,
  { table, hasTotals, ref, select, ctes }: Read,
  { columns }: Schema,
): Promise<Survey | undefined> {
  if (!select?.from_table) return undefined
  const alias = ref.alias || ref.table_name || ''
  const name = numbered(table)
  const withNumbers = (one: TableRef): TableRef => {
    if (one === ref) return { ...ref, alias, table_name: name, qualified_name: { path: [name] } }
    const { left, right } = one
    return left && right ? { ...one, left: withNumbers(left), right: withNumbers(right) } : one
  }
  const rows = await database.write({
    ...(await database.parse(`select ${quoted(alias)}.*`)),
    from_table: withNumbers(select.from_table.type === 'PIVOT' ? ref : select.from_table),
    cte_map: { map: ctes },
    where_clause: select.where_clause,
  })

  const kept = hasTotals ? `${ROW_NUMBER} is not null` : `not ${IS_TOTAL}`
  const row = select.from_table === ref ? ROW_NUMBER : `distinct ${ROW_NUMBER}`
  const names = columns.filter(
    (one) =>
      !one.measure && !one.problem && !columns.some(({ units }) => units?.column === one.name),
  )
  const mixed = columns.filter(({ units }) => units)
  const label = `concat_ws(', ', ${["''", ...names.map((one) => quoted(one.name))].join()})[3:]`
  const parts = [
    `count(${row}) filter (${kept})`,
    `count(${row}) filter (not (${kept}))`,
    `arg_min(coalesce(nullif(${label}, ''), '${UNLABELLED}' || (${ROW_NUMBER} + 1)), ${ROW_NUMBER}, ${MAX_EXAMPLES}) filter (not (${kept}))`,
    ...mixed.map(
      ({ name: own, units }) =>
        `list(distinct coalesce(${quoted(units?.column ?? '')}, '')) filter (${kept} and ${quoted(own)} is not null)`,
    ),
    ...names.map(
      (one) =>
        `[${['min', 'max'].map((end) => `${end}(${quoted(one.name)}) filter (${kept})`).join()}]::varchar[]`,
    ),
  ]
  const deadline = setTimeout(() => connection.interrupt(), MAX_SURVEY_MS)
  const reader = await connection
    .runAndReadAll(`select ${parts.join()} from (${rows})`)
    .catch(() => connection.run('rollback; begin transaction read only').then(() => undefined))
    .finally(() => clearTimeout(deadline))
  if (!reader) return undefined
  const [covered, totals, ...lists] = reader.getRowsJson()[0] ?? []
  const [labels, ...rest] = lists.map((list) =>
    Array.isArray(list) ? list.flatMap((one) => (typeof one === 'string' ? one : [])) : [],
  )
  return {
    covered: Number(covered),
    totals: sampled(labels, Number(totals)),
    units: new Map(mixed.map((column, at) => [column, rest[at]?.sort() ?? []])),
    scope: names.flatMap((column, at) => scopeOf(column, rest[mixed.length + at] ?? [])),
  }
}

function scopeOf({ heading, type }: SqlColumn, [least, most]: string[]): string[] {
  if (!least || !most || least.length > MAX_SCOPE_CHARACTERS) return []
  const isOfYears = type === 'BIGINT' && [least, most].every((one) => /^(?:19|20)\d\d$/.test(one))
  const isOfTime = isOfYears || type === 'DATE' || type === 'TIMESTAMP'
  if (!isOfTime && least !== most) return []
  const ends = new Set([least, most].map((one) => (isOfTime ? one.slice(0, 10) : one)))
  return [`${heading && `${heading}: `}${[...ends].join(' – ')}`]
}

/** Of one table, from all the places where a query reads it. */
export function coverageOf(
  name: string,
  schema: Schema,
  reads: (Read & { survey: Survey | undefined })[],
  { used, isCombining }: Pick<Traced, 'used' | 'isCombining'>,
): Coverage {
  const main = reads.some((one) => !one.isInCondition)
    ? reads.filter((one) => !one.isInCondition)
    : reads
  const hasTotals = main.some((one) => one.hasTotals)
  const rows = schema.rows + (hasTotals ? (schema.totals?.count ?? 0) : 0)
  const counts = main.map((one) => one.survey?.covered)
  const covered = counts.length === 1 ? counts[0] : counts.find((count) => count === rows)
  const leftOut = main.map(({ survey: own }) => (own ? own.totals : schema.totals)).filter(Boolean)
  const totalsLeftOut = leftOut.length > 1 ? schema.totals : leftOut[0]
  const unread = schema.columns.flatMap((column) =>
    column.unread && used.has(column) ? { column: column.name, ...column.unread } : [],
  )
  const assumed = schema.columns.flatMap((column) =>
    column.assumed && used.has(column) ? { column: column.name, ...column.assumed } : [],
  )
  const mismatches = schema.columns.flatMap((column) =>
    column.mismatch && isCombining && used.has(column)
      ? { column: column.name, ...column.mismatch }
      : [],
  )
  return {
    name,
    rows,
    ...(covered !== undefined && { covered }),
    ...(totalsLeftOut && !hasTotals && { totalsLeftOut }),
    ...(schema.possibleTotals && isCombining && { possibleTotals: schema.possibleTotals }),
    ...(mismatches.length > 0 && { mismatches }),
    ...(unread.length > 0 && { unread }),
    ...(assumed.length > 0 && { assumed }),
    ...(schema.unsplit && { unsplit: schema.unsplit }),
    ...(schema.assumedHeadings && { assumedHeadings: schema.assumedHeadings }),
  }
}
