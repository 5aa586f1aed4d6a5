import {
  type DuckDBConnection,
  DuckDBIntervalValue,
  DuckDBTimeValue,
  DuckDBTypeId,
  type DuckDBValue,
} from '@duckdb/node-api'
import { messageOf } from '../../lib/errors.ts'
import { clip, unique } from '../../lib/text.ts'
import type { Coverage } from '../../report/query.ts'
import { problemText } from './calls.ts'
import { coverageOf, type Survey, survey } from './coverage.ts'
import type { Database } from './database.ts'
import { ANY_TABLE, FLAG, type Flow, measureOf } from './flow.ts'
import { type Read, readsIn } from './guard.ts'
import { inFull } from './numbers.ts'
import {
  QueryError,
  type QueryResult,
  type ResultColumn,
  type Schema,
  type SqlColumn,
} from './result.ts'
import { type Field, trace } from './trace.ts'
import { IS_TOTAL } from './typing.ts'

export interface Asked {
  sql: string
  tables: { name: string; hash: string }[]
  maxRows: number
}

export interface Answer extends Omit<QueryResult, 'sql' | 'dataHash' | 'tables'> {
  coverage: Coverage[]
}

type Surveyed = Read & { schema: Schema; survey: Survey | undefined }
type Output = Pick<QueryResult, 'rows' | 'rowCount'> & {
  columns: Pick<ResultColumn, 'name' | 'type'>[]
}

/** For each row that may be returned, and at the least. A result is copied to the parent in one step. */
const CHARACTERS = { aRow: 1000, least: 2_000_000 }
const MAX_ERROR_CHARACTERS = 600
const NUMBER_TYPE = /INT(?:EGER)?$|^(?:DECIMAL|DOUBLE|FLOAT|BIGNUM)$/

export async function runQuery(database: Database, asked: Asked): Promise<Answer> {
  const root = await database.parse(asked.sql)
  const schemas = new Map<string, Schema>()
  for (const { name, hash } of asked.tables) {
    const schema = database.find(hash)
    if (schema) schemas.set(name, schema)
  }
  const connection = await database.connect(asked.tables)
  try {
    const reads: Surveyed[] = []
    for (const read of readsIn(root, [...schemas.keys()])) {
      const schema = schemas.get(read.table)
      if (schema)
        reads.push({ ...read, schema, survey: await survey(database, connection, read, schema) })
    }
    const { fields, used, isCombining, terms } = trace(root, (ref) => {
      const read = reads.find((one) => one.ref === ref)
      return read && fieldsOf(read)
    })
    const output = await outputOf(connection, asked).catch((error: unknown) => {
      throw explained(error, schemas, used)
    })
    const main = reads.filter(({ isInCondition }) => !isInCondition)
    return {
      ...output,
      columns: output.columns.map((column, at) => described(column, fields[at])),
      rowsShown: output.rows.length,
      coverage: [...schemas].map(([name, schema]) =>
        coverageOf(
          name,
          schema,
          reads.filter(({ table }) => table === name),
          { used, isCombining },
        ),
      ),
      scope: unique(main.flatMap((one) => one.survey?.scope ?? [])),
      terms,
      isOrdered: (root.modifiers ?? []).some(({ orders }) => orders?.length),
      isFiltered: Boolean(root.where_clause ?? root.having ?? root.qualify),
      invented: inventedIn(fields, output.columns.length, reads.length > 0),
    }
  } finally {
    connection.closeSync()
  }
}

function fieldsOf({ table, schema, hasTotals, survey: own }: Surveyed): Field[] {
  const fields = schema.columns.map((column): Field => {
    const { name, heading, measure, units } = column
    const flow: Flow = {
      kind: 'data',
      headings: heading ? [heading] : [],
      factor: 1,
      measure,
      column,
      tables: [table],
    }
    if (!units) return { name, flow }
    const found = own?.units.get(column) ?? Object.keys(units.measures)
    if (found.length < 2)
      return { name, flow: { ...flow, measure: units.measures[found[0] ?? ''] ?? {} } }
    const listed = found.map((unit) => unit || 'none').join('; ')
    const mixed = `The rows of ${name} differ in unit (${listed}), so they cannot be added up or averaged. Keep those of one unit with WHERE, or group by ${units.column}.`
    const stated = schema.columns.flatMap((one) => (one.isOfUnits ? one.name : []))
    return { name, flow: { ...flow, mixed, unitsIn: [units.column, ...stated] } }
  })
  return hasTotals ? [...fields, { name: IS_TOTAL, flow: FLAG }] : fields
}

/** The rows beyond those that are kept are only counted. */
async function outputOf(connection: DuckDBConnection, { sql, maxRows }: Asked): Promise<Output> {
  const result = await connection.stream(sql)
  const columns = result.columnNames().map((name, at): Output['columns'][number] => {
    const type = DuckDBTypeId[result.columnTypeId(at)]
    return {
      name,
      type: type === 'BOOLEAN' ? 'boolean' : NUMBER_TYPE.test(type) ? 'number' : 'text',
    }
  })
  const rows: Output['rows'] = []
  let room = Math.max(maxRows * CHARACTERS.aRow, CHARACTERS.least)
  let rowCount = 0
  for await (const chunk of result) {
    rowCount += chunk.rowCount
    for (let at = 0; at < chunk.rowCount && rows.length < maxRows; at++) {
      const row = chunk.getRowValues(at).map(textOf)
      room -= row.reduce((sum, text) => sum + (text?.length ?? 0), 0)
      if (room < 0) throw new QueryError('The result is too large. Select fewer or shorter values.')
      rows.push(row)
    }
  }
  return { columns, rows, rowCount }
}

function textOf(value: DuckDBValue): string | null {
  if (typeof value === 'number') return Number.isFinite(value) ? inFull(value) : null
  if (value instanceof DuckDBTimeValue || value instanceof DuckDBIntervalValue)
    return String(value).replace(/(?<=\d:\d\d):00$/, '')
  return value === null ? null : String(value)
}

function explained(error: unknown, schemas: Map<string, Schema>, used: Set<SqlColumn>): QueryError {
  const [cause = ''] = messageOf(error).split(/\n\s*(?:LINE \d|Candidate)/)
  const listed = [...schemas].map(
    ([name, { columns }]) =>
      `The columns of ${name} are: ${columns.map((one) => one.name).join(', ')}.`,
  )
  const isUnknown = /not found|does not have a column|does not exist/.test(cause)
  const problems = [...used].filter(({ problem }) => problem).map(problemText)
  const lines = [clip(cause.trim(), MAX_ERROR_CHARACTERS), ...(isUnknown ? listed : problems)]
  return new QueryError(lines.join('\n'))
}

function described(column: Output['columns'][number], field: Field | undefined): ResultColumn {
  const { flow = FLAG, isAlias = false } = field ?? {}
  const isFromQuery = flow.kind !== 'data' || flow.hasLabel === true
  const measure = column.type === 'number' && !isFromQuery ? measureOf(flow) : undefined
  const { headings, operation, isComputed, tables: [first, second] = [] } = flow
  const table = second || first === ANY_TABLE ? undefined : first
  return { ...column, headings, operation, isComputed, measure, isAlias, isFromQuery, table }
}

function inventedIn(fields: Field[], width: number, hasTables: boolean): string | undefined {
  const faults = fields.map(({ flow }) =>
    flow.kind === 'constant' ? `the constant ${flow.value}` : flow.invented,
  )
  const fault = faults.find(Boolean)
  if (fault) return fault
  if (fields.length !== width) return 'columns that cannot be followed back to the tables'
  return hasTables ? undefined : 'nothing from any table'
}
