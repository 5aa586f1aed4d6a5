import { type Generated, sql } from 'kysely'
import type { Compared, Excerpt, Omission, Passage, Source } from '../../report/source.ts'
import { compact, type Table } from '../../report/tables/table.ts'
import type { Json } from '../json.ts'
import type { Db } from '../schema.ts'

// A source is stored with each passage, since a page's title and date can change between readings.

export interface PassagesTable {
  threadId: string
  number: number
  /** Kept with each passage as it was when read, since a page's title and date can change. */
  source: Json<Source>
  page: number | null
  slide: number | null
  sheet: string | null
  isOcr: Generated<boolean>
  text: string
  tableRows: Json<Table | null, string | undefined>
  omissions: Json<Omission[] | null, string | undefined>
  query: Json<NonNullable<Excerpt['query']> | null, string | undefined>
  comparison: Json<Compared | null, string | undefined>
  readAt: Generated<Date>
  isOutdated: Generated<boolean>
}

declare module '../schema.ts' {
  interface Tables {
    passages: PassagesTable
  }
}

const idOf = (number: number): string => `p${number}`

export const numberOf = (id: string): number => Number(id.slice(1))

/** Stores excerpts under the numbers after `last`. Only the thread's owner may, one at a time. */
export async function appendPassages(
  db: Db,
  threadId: string,
  last: number,
  given: Excerpt[],
): Promise<Passage[]> {
  const excerpts = given.map((one) => (one.table ? { ...one, table: compact(one.table) } : one))
  const rows = excerpts.map(
    ({ source, page, slide, sheet, isOcr, text, table, omissions, query, comparison }, index) => ({
      threadId,
      number: last + index + 1,
      source: JSON.stringify(source),
      page,
      slide,
      sheet,
      isOcr: isOcr ?? false,
      text,
      tableRows: JSON.stringify(table),
      omissions: JSON.stringify(omissions),
      query: JSON.stringify(query),
      comparison: JSON.stringify(comparison),
    }),
  )
  if (rows.length > 0) await db.insertInto('passages').values(rows).execute()
  const readAt = new Date().toISOString()
  return excerpts.map((excerpt, index) => ({
    ...excerpt,
    readAt,
    id: idOf(last + index + 1),
  }))
}

export async function deletePassages(db: Db, threadId: string, ids: string[]): Promise<void> {
  await db
    .deleteFrom('passages')
    .where('threadId', '=', threadId)
    .where(sql<boolean>`number = any(${ids.map(numberOf)}::integer[])`)
    .execute()
}

export async function markOutdated(db: Db, threadId: string, ids: string[]): Promise<void> {
  await db
    .updateTable('passages')
    .set({ isOutdated: true })
    .where('threadId', '=', threadId)
    .where(sql<boolean>`number = any(${ids.map(numberOf)}::integer[])`)
    .execute()
}

export async function listPassages(db: Db, threadId: string): Promise<Passage[]> {
  const rows = await db
    .selectFrom('passages')
    .selectAll()
    .where('threadId', '=', threadId)
    .orderBy('number')
    .execute()
  return rows.map((row) => ({
    readAt: row.readAt.toISOString(),
    id: idOf(row.number),
    source: row.source,
    text: row.text,
    page: row.page ?? undefined,
    slide: row.slide ?? undefined,
    sheet: row.sheet ?? undefined,
    ...(row.isOcr && { isOcr: true }),
    table: row.tableRows ?? undefined,
    omissions: row.omissions ?? undefined,
    ...(row.query && { query: row.query }),
    ...(row.comparison && { comparison: row.comparison }),
    ...(row.isOutdated && { isOutdated: true }),
  }))
}
