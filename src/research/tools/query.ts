import { z } from 'zod'
import { findTables } from '../../documents/outline.ts'
import { resultExcerpts } from '../../documents/sql/excerpts.ts'
import { QueryError, type SqlTable } from '../../documents/sql/result.ts'
import { schemaText } from '../../documents/sql/schema-text.ts'
import { unique } from '../../lib/text.ts'
import { inert, paragraphs, tag } from '../agents/prompt.ts'
import { type Tool, ToolError } from './tool.ts'

const MAX_DOCUMENTS = 10
const MAX_ROWS = 60
const MAX_TABLES_DESCRIBED = 8

const input = z.object({
  documents: z.array(z.string()).min(1).max(MAX_DOCUMENTS),
  sql: z.string().nullish().describe('One DuckDB SELECT. Leave it out to see the columns'),
  table: z.string().nullish().describe('Without sql: the one to show'),
})

export const query: Tool<z.output<typeof input>> = {
  id: 'query',
  description: 'Runs SQL over all the rows of documents’ tables. Its result can be cited.',
  input,
  async execute({ documents: ids, sql, table }, { run, open, keep }) {
    const documents = await Promise.all(unique(ids).map(open))
    const { sql: engine, signal } = run.documents
    try {
      if (!sql)
        return { passages: [], remark: described(await engine.describe(documents, signal), table) }
      const result = await engine.query(documents, sql, { signal, maxRows: MAX_ROWS })
      const passages = await keep(resultExcerpts(result, run.request.language))
      return { passages, remark: '' }
    } catch (error) {
      throw error instanceof QueryError ? new ToolError(inert(error.message)) : error
    }
  },
}

function described(all: SqlTable[], wanted: string | null | undefined): string {
  const tables = wanted ? findTables(all, wanted) : all
  if (tables.length === 0) throw new ToolError('There is no such table. Read the outline.')
  const others = tables.slice(MAX_TABLES_DESCRIBED).map(({ name }) => name)
  return paragraphs(
    ...tables.slice(0, MAX_TABLES_DESCRIBED).map((one) => tag('table', schemaText(one))),
    others.length > 0 && `${others.length} more tables are not shown. Name one with "table".`,
  )
}
