import type { ChildProcess } from 'node:child_process'
import { createHash } from 'node:crypto'
import { giveWay } from '../../lib/give-way.ts'
import { sha256 } from '../../lib/sha256.ts'
import { untilAborted } from '../../lib/waiting.ts'
import { positionOf } from '../../report/source.ts'
import { type Document, omissionsOf, type TableBlock } from '../document.ts'
import { answerOf, createProcesses } from '../processes.ts'
import { tablesOf, untaken } from '../tables/named.ts'
import { headOf } from './cells.ts'
import type { Calls, Reply } from './process.ts'
import { type Origin, QueryError, type QueryResult, type Schema, type SqlTable } from './result.ts'

export interface SqlLimits {
  /** For one query, once its tables are loaded. */
  timeMs: number
  /** For loading one table. */
  loadMs: number
  memoryMb: number
}

export interface QueryOptions {
  signal?: AbortSignal
  /** More rows than these are counted, and not returned. */
  maxRows?: number
  /** For a query that is run again: what each of the tables was called then. */
  names?: string[]
}

/** Read-only SQL over the tables of documents. */
export interface Sql {
  describe(documents: Document[], signal?: AbortSignal): Promise<SqlTable[]>
  /** Loads only the tables that it names. Throws a `QueryError` if it is refused or fails. */
  query(documents: Document[], text: string, options?: QueryOptions): Promise<QueryResult>
  close(): Promise<void>
}

interface Named {
  name: string
  origin: Origin
  blocks: TableBlock[]
}

type Call = <Name extends keyof Calls>(
  name: Name,
  input: Parameters<Calls[Name]>[0],
) => Promise<ReturnType<Calls[Name]>>

const LIMITS: SqlLimits = { timeMs: 15_000, loadMs: 120_000, memoryMb: 2048 }
const MAX_PROCESSES = 2
/** Loaded tables go with their process, so it outlasts a model's pause between two queries. */
const IDLE_MS = 180_000
const MAX_ROWS = 100
const MAX_SQL_CHARACTERS = 4000

const hashes = new WeakMap<TableBlock, string>()

export function createSql(limits: Partial<SqlLimits> = {}): Sql {
  const { timeMs, loadMs, memoryMb } = { ...LIMITS, ...limits }
  const processes = createProcesses({
    name: 'query engine',
    program: 'sql/process.js',
    args: [String(memoryMb)],
    count: MAX_PROCESSES,
    // With less room, V8 collects its garbage before the process as a whole reaches the limit.
    heapMb: Math.floor(memoryMb * 0.6),
    idleMs: IDLE_MS,
  })

  function callsTo(child: ChildProcess, signal?: AbortSignal): Call {
    return async (name, input) => {
      signal?.throwIfAborted()
      const isQuery = name === 'query'
      const limitMs = isQuery ? timeMs : loadMs
      const answering = answerOf<Reply<typeof name>>(child, limitMs, signal)
      // It fails only if the process has ended, which is reported with its cause.
      child.send({ name, input }, () => undefined)
      const answer = await answering
      if (answer instanceof Error) throw answer
      if ('value' in answer) return answer.value
      if ('refusal' in answer) throw new QueryError(answer.refusal)
      child.kill('SIGKILL')
      const need =
        answer.killedFor === 'time' ? `${limitMs / 1000} seconds` : `${memoryMb} MB of memory`
      throw new QueryError(
        isQuery
          ? `The query was stopped: it needed more than ${need}. Filter or group earlier, and give each join a condition.`
          : `The tables could not be loaded: that needed more than ${need}.`,
      )
    }
  }

  function inProcess<Result>(
    work: (call: Call) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return untilAborted(
      processes.use((child) => work(callsTo(child, signal)), signal),
      signal,
    )
  }

  return {
    async describe(documents, signal) {
      const tables = namedIn(documents)
      if (tables.length === 0) return []
      return inProcess(async (call) => {
        const described: SqlTable[] = []
        for (const { name, origin, blocks } of tables)
          described.push({ name, ...(await load(call, blocks, [])), ...origin })
        return described
      }, signal)
    },
    async query(documents, text, { signal, maxRows = MAX_ROWS, names: given = [] } = {}) {
      const sql = text.trim()
      if (sql.length > MAX_SQL_CHARACTERS)
        throw new QueryError(`A query may have at most ${MAX_SQL_CHARACTERS} characters.`)
      if (/[\0\p{Cs}]/u.test(sql))
        throw new QueryError('The query has a character that is not text.')
      const all = namedIn(documents).map((one, at) => ({ ...one, name: given[at] ?? one.name }))
      return inProcess(async (call) => {
        const names = await call('tablesIn', { sql, names: all.map(({ name }) => name) })
        const used = names.flatMap((name) => all.find((one) => one.name === name) ?? [])
        const tables: { name: string; hash: string }[] = []
        for (const { name, blocks } of used) tables.push({ name, hash: await hashOf(blocks) })
        const needed = tables.map(({ hash }) => hash)
        for (const { blocks } of used) await load(call, blocks, needed)
        const { coverage, ...result } = await call('query', { sql, tables, maxRows })
        return {
          ...result,
          sql,
          dataHash: sha256(needed.join()),
          tables: used.flatMap(({ name, origin }) =>
            coverage.filter((one) => one.name === name).map((one) => ({ ...one, ...origin })),
          ),
        }
      }, signal)
    },
    close: processes.close,
  }
}

/**
 * Of two documents' tables with one name, the later gets a number. So does `sales` beside a table called
 * `sales_all`, so that no name means two things.
 */
function namedIn(documents: Document[]): Named[] {
  const all = documents.map((document) => ({ document, tables: tablesOf(document) }))
  const names = all.flatMap(({ tables }) => tables.map(({ name }) => name))
  const taken = new Set(names.flatMap((name) => /^(.+)_all$/.exec(name)?.[1] ?? []))
  return all.flatMap(({ document, tables }) =>
    tables.map(({ name, title, caption, blocks, ...table }) => {
      const omissions = omissionsOf(document).filter(
        ({ cause, sheet }) => cause !== 'long-table' && (!sheet || sheet === table.sheet),
      )
      const source = blocks[0]?.source ?? document.source
      const origin = { source, ...positionOf(table), title, caption, omissions }
      return { name: untaken(name, taken), origin, blocks }
    }),
  )
}

/** A block at a time, since a message is copied in one step. Packed ones stay packed. */
async function load(call: Call, blocks: TableBlock[], needed: string[]): Promise<Schema> {
  const hash = await hashOf(blocks)
  const loaded = await call('find', hash)
  if (loaded) return loaded
  for (const [index, block] of blocks.entries()) await call('add', { block, isFirst: index === 0 })
  return call('load', { hash, needed })
}

async function hashOf(blocks: TableBlock[]): Promise<string> {
  const whole = createHash('sha256')
  for (const block of blocks) {
    if (!hashes.has(block)) {
      const cells = JSON.stringify([headOf(block), block.table.rows, block.packed?.data])
      hashes.set(block, sha256(cells))
      await giveWay()
    }
    whole.update(hashes.get(block) ?? '')
  }
  return whole.digest('hex')
}
