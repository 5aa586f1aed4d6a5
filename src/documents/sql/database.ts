import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api'
import { SEPARATOR } from './cells.ts'
import { ONLY_SELECT } from './guard.ts'
import { QueryError, quoted, type Schema } from './result.ts'
import type { QueryNode } from './tree.ts'
import { IS_TOTAL, type TypedTable } from './typing.ts'

// DuckDB, in memory and shut off from everything else. No cell is ever written to a file.

export interface Database {
  /** Refuses all but one SELECT. */
  parse(sql: string): Promise<QueryNode>
  write(node: QueryNode): Promise<string>
  find(hash: string): Schema | undefined
  store(hash: string, table: TypedTable, needed: string[]): Promise<void>
  /** A read-only connection on which these tables have these names. */
  connect(tables: { name: string; hash: string }[]): Promise<DuckDBConnection>
}

interface Parsed {
  error_type?: string
  error_message?: string
  statements?: { node: QueryNode }[]
}

/** Only a view that `numbered` names has it. */
export const ROW_NUMBER = quoted('#row')
const ROWS_AN_INSERT = 50_000
/** Beyond these, the tables that have gone unused the longest are dropped. */
const MOST_KEPT = { cells: 15_000_000, tables: 500 }
/** The last shuts the door on the others. */
const SETTINGS = [
  "TimeZone = 'UTC'",
  // The parse tree is walked by recursion.
  'max_expression_depth = 200',
  'ieee_floating_point_ops = false',
  'error_on_division_by_zero = false',
  'enable_external_access = false',
  'lock_configuration = true',
]

/** The view of a table with its totals, and with each row's number. No query can name it. */
export function numbered(table: string): string {
  return `${table}#`
}

/** DuckDB gets half of the memory, so that it mostly fails by itself before the process is killed. */
export async function openDatabase(memoryMb: number): Promise<Database> {
  const instance = await DuckDBInstance.create(':memory:', {
    // With more threads, ties and sums of doubles could come out differently each time.
    threads: '1',
    memory_limit: `${Math.floor(memoryMb / 2)}MiB`,
    temp_directory: '',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  })
  const own = await instance.connect()
  await own.run('create schema store')
  for (const setting of SETTINGS) await own.run(`set global ${setting}`)
  const schemas = new Map<string, Schema>()

  async function textOf(sql: string, input: string): Promise<string> {
    return String((await own.runAndReadAll(sql, [input])).getRows()[0]?.[0])
  }

  async function makeRoom(added: Schema, needed: string[]): Promise<void> {
    for (const hash of schemas.keys()) {
      const cells = [added, ...schemas.values()].reduce(
        (sum, { rows, columns }) => sum + rows * columns.length,
        0,
      )
      if (cells <= MOST_KEPT.cells && schemas.size < MOST_KEPT.tables) return
      if (needed.includes(hash)) continue
      schemas.delete(hash)
      await own.run(`drop table ${stored(hash)}`)
    }
  }

  return {
    async parse(sql) {
      const json = await textOf('select json_serialize_sql($1::varchar)', sql)
      const parsed: Parsed = JSON.parse(json, (key, value) =>
        key.startsWith('query_location') ? undefined : value,
      )
      if (parsed.error_type === 'parser')
        throw new QueryError(`The query cannot be parsed: ${parsed.error_message}`)
      const [first, second] = parsed.statements ?? []
      if (first && !second) return first.node
      throw new QueryError(ONLY_SELECT)
    },
    write: (node) =>
      textOf(
        'select json_deserialize_sql($1::varchar::json)',
        JSON.stringify({ error: false, statements: [{ node }] }),
      ),
    find(hash) {
      const schema = schemas.get(hash)
      if (schema && schemas.delete(hash)) schemas.set(hash, schema)
      return schema
    },
    async store(hash, { schema, values, totals }, needed) {
      await makeRoom(schema, needed)
      const columns = [...schema.columns, { name: IS_TOTAL, type: 'BOOLEAN' }]
      const declared = columns.map(({ name, type }) => `${quoted(name)} ${type}`)
      await own.run(`create or replace table ${stored(hash)} (${declared.join()})`)
      // One string for many cells is several times quicker than a call for each.
      const split = columns.map((_, at) => `unnest(string_split($${at + 1}, chr(10))) as c${at}`)
      const cast = columns.map(({ type }, at) => `nullif(c${at}, '')::${type}`)
      const insert = `insert into ${stored(hash)} select ${cast.join()} from (select ${split.join()})`
      const flags = Array.from({ length: schema.rows + totals.size }, (_, row) =>
        totals.has(row) ? 't' : 'f',
      )
      for (let start = 0; start < flags.length; start += ROWS_AN_INSERT) {
        const end = start + ROWS_AN_INSERT
        const parts = values.map((column) => column.joined(start, end))
        await own.run(insert, [...parts, flags.slice(start, end).join(SEPARATOR)])
      }
      schemas.set(hash, schema)
    },
    async connect(tables) {
      const connection = await instance.connect()
      const view = (name: string, select: string): Promise<unknown> =>
        connection.run(`create or replace temp view ${quoted(name)} as select ${select}`)
      for (const { name, hash } of tables) {
        await view(`${name}_all`, `* from ${stored(hash)}`)
        await view(numbered(name), `*, rowid as ${ROW_NUMBER} from ${stored(hash)}`)
        await view(name, `* exclude (${IS_TOTAL}) from ${stored(hash)} where not ${IS_TOTAL}`)
      }
      await connection.run('begin transaction read only')
      return connection
    },
  }
}

/** A query may name no schema, so it cannot reach the tables of others. */
function stored(hash: string): string {
  return `store.${quoted(hash)}`
}
