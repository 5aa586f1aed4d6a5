import { unique } from '../../lib/text.ts'
import type { TableBlock } from '../document.ts'
import { type Killed, superviseSelf } from '../processes.ts'
import { type Cells, createCells } from './cells.ts'
import { openDatabase } from './database.ts'
import { readsIn } from './guard.ts'
import { QueryError, type Schema } from './result.ts'
import { type Answer, type Asked, runQuery } from './run.ts'
import { typedTable } from './typing.ts'

// A child process that holds tables in DuckDB, and answers one call at a time.

export interface Calls {
  /** Those of the names that a query reads. */
  tablesIn(input: { sql: string; names: string[] }): Promise<string[]>
  find(hash: string): Schema | undefined
  add(input: { block: TableBlock; isFirst: boolean }): void
  /** Loads the blocks that were added. To make room, it drops no table that is `needed`. */
  load(input: { hash: string; needed: string[] }): Promise<Schema>
  query(asked: Asked): Promise<Answer>
}

export type Reply<Name extends keyof Calls> =
  { value: Awaited<ReturnType<Calls[Name]>> } | { refusal: string } | Killed

const OUT_OF_MEMORY = /^Out of Memory Error|bad_alloc|allocation fail/i

const memoryMb = Number(process.argv[2])
superviseSelf(memoryMb * 1024 ** 2)
const opening = openDatabase(memoryMb)
let cells: Cells | undefined

async function answer(name: keyof Calls, input: never): Promise<unknown> {
  const database = await opening
  const calls: Calls = {
    async tablesIn({ sql, names }) {
      return unique(readsIn(await database.parse(sql), names).map(({ table }) => table))
    },
    find: database.find,
    add({ block, isFirst }) {
      if (isFirst) cells = createCells(block)
      cells?.add(block)
    },
    async load({ hash, needed }) {
      if (!cells) throw new Error('No rows were added.')
      const table = typedTable(cells)
      cells = undefined
      await database.store(hash, table, needed)
      return table.schema
    },
    query: (asked) => runQuery(database, asked),
  }
  return calls[name](input)
}

/** An error loses its class on the way to the parent. */
function failureOf(error: unknown): Reply<never> | Error {
  if (!(error instanceof Error)) return new Error(String(error))
  if (OUT_OF_MEMORY.test(error.message)) return { killedFor: 'memory' }
  return error instanceof QueryError ? { refusal: error.message } : error
}

process.on('message', ({ name, input }: { name: keyof Calls; input: never }) => {
  void answer(name, input)
    .then((value) => ({ value }), failureOf)
    .then((reply) => process.send?.(reply))
})
