import type { Document } from '../documents/document.ts'
import { createParser } from '../documents/parser.ts'
import { QueryError, type QueryResult, type SqlTable } from '../documents/sql/result.ts'
import { schemaText } from '../documents/sql/schema-text.ts'
import { createSql } from '../documents/sql/sql.ts'
import { messages } from '../i18n/messages.ts'
import { UsageError } from '../lib/errors.ts'
import { oneLine, plainLines, unique } from '../lib/text.ts'
import { coverageLines } from '../report/query.ts'
import { leaveIfUnread } from './exit.ts'
import { readDocument } from './read-file.ts'

export interface QueryOptions {
  sql?: string
  json?: boolean
  maxRows?: string
}

const MAX_ROWS = { text: 1000, json: 100_000 }
/** A longer cell runs over, and does not widen its column. */
const MAX_WIDTH = 60

export async function query(paths: string[], options: QueryOptions): Promise<void> {
  const { json, maxRows = String(MAX_ROWS[json ? 'json' : 'text']) } = options
  if (!/^[1-9]\d*$/.test(maxRows)) throw new UsageError('--max-rows takes a number from 1 up.')
  const documents = await readAll(unique(paths))
  const sql = createSql()
  process.stdout.on('error', leaveIfUnread)
  try {
    if (options.sql === undefined) return printTables(await sql.describe(documents), options)
    const result = await sql.query(documents, options.sql, { maxRows: Number(maxRows) })
    console.log(json ? jsonOf(result) : plainLines(gridOf(result)))
    for (const line of coverageLines(result, messages.en))
      console.error(`riset: ${plainLines(line)}`)
    if (result.rowsShown < result.rowCount) console.error('riset: --max-rows N gives more.')
  } catch (error) {
    throw error instanceof QueryError ? new UsageError(plainLines(error.message)) : error
  } finally {
    await sql.close()
  }
}

async function readAll(paths: string[]): Promise<Document[]> {
  const parser = createParser()
  try {
    const documents: Document[] = []
    for (const path of paths)
      documents.push(await readDocument(path, undefined, parser, { isQueried: true }))
    return documents
  } finally {
    await parser.close()
  }
}

function printTables(tables: SqlTable[], { json }: QueryOptions): void {
  const listed = tables.map(({ name, rows, columns, totals, source, page, slide, sheet }) => ({
    name,
    rows,
    columns: columns.map(({ samples: _samples, measure: _measure, units, ...column }) => ({
      ...column,
      unitColumn: units?.column,
    })),
    totals,
    file: source.location,
    page: page ?? slide,
    sheet,
  }))
  if (json) console.log(JSON.stringify({ tables: listed }))
  else console.log(plainLines(tables.map(schemaText).join('\n\n')) || 'No table was found.')
}

/** Numbers are written digit for digit, since a double would round a large sum. */
function jsonOf({ columns, rows, rowCount, rowsShown, tables }: QueryResult): string {
  const written = rows.map((row) => {
    const values = row.map((value, at) =>
      value === null || columns[at]?.type === 'text' ? JSON.stringify(value) : value,
    )
    return `[${values.join()}]`
  })
  const coverage = tables.map(
    ({
      name,
      rows: all,
      covered,
      totalsLeftOut,
      possibleTotals,
      mismatches,
      unread,
      assumed,
      unsplit,
      assumedHeadings,
    }) => ({
      name,
      rows: all,
      covered,
      totalsLeftOut,
      possibleTotals,
      mismatches,
      unread,
      assumed,
      unsplit,
      assumedHeadings,
    }),
  )
  const rest = JSON.stringify({ rowCount, isCut: rowsShown < rowCount, coverage })
  const names = JSON.stringify(columns.map(({ name }) => name))
  return `{"columns":${names},"rows":[${written.join()}],${rest.slice(1)}`
}

function gridOf({ columns, rows }: QueryResult): string {
  const lines = [columns.map(({ name }) => name), ...rows].map((row) =>
    row.map((value) => oneLine(value ?? 'NULL')),
  )
  const widths = columns.map((_, at) =>
    lines.reduce((most, line) => Math.max(most, Math.min(line[at]?.length ?? 0, MAX_WIDTH)), 0),
  )
  const padded = (text: string, at: number): string =>
    columns[at]?.type === 'number' ? text.padStart(widths[at] ?? 0) : text.padEnd(widths[at] ?? 0)
  return lines.map((line) => line.map(padded).join('  ').trimEnd()).join('\n')
}
