import { z } from 'zod'
import { omissionsOf } from '../../documents/document.ts'
import { findTables } from '../../documents/outline.ts'
import type { QueryResult, SqlTable } from '../../documents/sql/result.ts'
import { schemaText } from '../../documents/sql/schema-text.ts'
import type { Sql } from '../../documents/sql/sql.ts'
import { LANGUAGES } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { UsageError } from '../../lib/errors.ts'
import { giveWay } from '../../lib/give-way.ts'
import { clip } from '../../lib/text.ts'
import { notRead } from '../../report/omissions.ts'
import { coverageLines } from '../../report/query.ts'
import { type Documents, idOf } from './documents.ts'
import { documentId } from './reading.ts'
import { fitting } from './size.ts'
import { READ_ONLY, type Result, type Tool, tool } from './tool.ts'

const MAX_DOCUMENTS = 10
const MAX_ROWS = 1000
const MAX_CLAIMS = 20
const MAX_CLAIM_CHARACTERS = 1000
const MAX_NAMES_CHARACTERS = 4000
/** A double holds any number of so many digits. */
const EXACT_DIGITS = 15

const ids = z.array(documentId).min(1).max(MAX_DOCUMENTS).describe('Documents that search found')

export function queryTool(documents: Documents, engine: Sql): Tool {
  return tool({
    name: 'query',
    description:
      'Runs one read-only SQL query over all the rows of documents’ tables. Without sql, it lists the tables and their columns.',
    input: z.object({
      ids,
      sql: z.string().optional().describe('One SELECT, in DuckDB’s dialect'),
      table: z
        .string()
        .max(200)
        .optional()
        .describe('Without sql: the name or caption of the one to list'),
    }),
    annotations: READ_ONLY,
    async call({ ids, sql, table }, signal) {
      const opened = await documents.openAll(ids, signal)
      if (!sql) return listing(await engine.describe(opened, signal), table)
      return rowsOf(await engine.query(opened, sql, { signal, maxRows: MAX_ROWS }))
    },
  })
}

function listing(all: SqlTable[], wanted: string | undefined): Result {
  const found = wanted ? findTables(all, wanted) : all
  if (wanted && found.length === 0)
    throw new UsageError(`No table is called “${wanted}”. Without table, they are listed.`)
  const tables = fitting(
    found.map((table) => ({
      name: table.name,
      id: idOf(table.source.location),
      rows: table.rows,
      columns: table.columns.map(({ name, type, unit }) => ({ name, type, unit })),
      description: schemaText(table),
    })),
  )
  const others = found.slice(tables.length).map(({ name }) => name)
  const names = clip(others.join(', '), MAX_NAMES_CHARACTERS)
  const more = `${others.length} more did not fit. List one with table: ${names}`
  return { tables, notes: [...(others.length > 0 ? [more] : []), ...omittedFrom(found)] }
}

function rowsOf(result: QueryResult): Result {
  const { columns, rowCount, tables } = result
  const rows = fitting(
    result.rows.map((row) => row.map((value, at) => valueIn(value, columns[at]?.type))),
  )
  const shown = { ...result, rowsShown: rows.length }
  return {
    columns: columns.map(({ name }) => name),
    rows,
    rowCount,
    isCut: rows.length < rowCount,
    notes: [...coverageLines(shown, messages.en), ...omittedFrom(tables)],
  }
}

/** A number that a double would round stays a string of its digits. */
function valueIn(value: string | null, type: string | undefined): unknown {
  if (value === null || type === 'text') return value
  if (type === 'boolean') return value === 'true'
  const number = Number(value)
  const digits = value.replace(/\D/g, '').replace(/^0+|0+$/g, '')
  const isExact = digits.length <= EXACT_DIGITS || String(number) === value
  return Number.isFinite(number) && isExact ? number : value
}

function omittedFrom(tables: Pick<SqlTable, 'source' | 'omissions'>[]): string[] {
  const omitted = tables.flatMap(({ source: { location }, omissions }) =>
    omissions.map((one) => ({ ...one, location })),
  )
  return notRead(omitted, messages.en)
}

export function verifyTool(documents: Documents): Tool {
  return tool({
    name: 'verify',
    description:
      'Checks the figures of claims against documents, by code. Each claim is matched, open (the figure may be there, but code cannot tell that the words mean it) or refused, with the reason.',
    input: z.object({
      claims: z.array(z.string().min(1).max(MAX_CLAIM_CHARACTERS)).min(1).max(MAX_CLAIMS),
      ids,
      language: z.enum(LANGUAGES).optional().describe('Whose separators the claims use'),
    }),
    annotations: READ_ONLY,
    async call({ claims, ids, language }, signal) {
      const opened = await documents.openAll(ids, signal)
      const [{ verifyChosen }, { passageChooser }] = await Promise.all([
        import('../../features/verify/claim.ts'),
        import('../../features/verify/rows.ts'),
      ])
      const choosers = opened.map(passageChooser)
      const checked: Result[] = []
      for (const claim of claims) {
        await giveWay()
        signal.throwIfAborted()
        const chosen = choosers.map((choose) => choose(claim))
        checked.push({ claim, ...verifyChosen(claim, chosen, language) })
      }
      const tables = opened.map((one) => ({ source: one.source, omissions: omissionsOf(one) }))
      return { claims: checked, notes: omittedFrom(tables) }
    },
  })
}
