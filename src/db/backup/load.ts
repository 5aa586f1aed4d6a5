import { sql } from 'kysely'
import { UsageError } from '../../lib/errors.ts'
import { applyMigrations, MIGRATION_NAMES } from '../migrate.ts'
import type { Db } from '../schema.ts'
import { KEEP_WAITING_SECONDS } from '../tables/jobs.ts'
import {
  type Column,
  DERIVED_TABLES,
  keptRowsOf,
  listColumns,
  listTables,
  OWN_TABLES,
} from './contents.ts'
import { type Head, type Row, readEntries, type TableEntry } from './file.ts'

type Insert = (rows: Row[]) => Promise<unknown>

/**
 * Fills an empty database in one transaction. Riset's tables are made as the backup's release had
 * them, filled, and then migrated. Mastra's tables and the queues must be there already.
 */
export function load(db: Db, file: string, { migrations }: Head): Promise<void> {
  return db
    .withoutPlugins()
    .transaction()
    .execute(async (transaction) => {
      const ownTables = sql.join([...OWN_TABLES, ...DERIVED_TABLES].map((name) => sql.table(name)))
      await sql`lock table ${ownTables}`.execute(transaction)
      await refuseUnlessEmpty(transaction)
      await sql`drop table ${ownTables}`.execute(transaction)
      await applyMigrations(transaction, migrations)
      await fill(transaction, file)
      await applyMigrations(transaction, MIGRATION_NAMES.slice(migrations.length))
      await releaseJobs(transaction)
    })
}

export async function refuseUnlessEmpty(db: Db): Promise<void> {
  for (const table of await listTables(db)) {
    const { rows } = await sql`select 1 from ${keptRowsOf(table)} limit 1`.execute(db)
    if (rows.length === 0) continue
    throw new UsageError(
      `The database is not empty: ${table} has rows. Set RISET_DATA_DIR to a new folder, or DATABASE_URL to a new database.`,
    )
  }
}

async function fill(db: Db, file: string): Promise<void> {
  let insert: Insert = () => Promise.reject(new UsageError(`${file} is damaged.`))
  for await (const entry of readEntries(file)) {
    if (entry.type === 'rows') await insert(entry.rows)
    if (entry.type !== 'table') continue
    const columns = await columnsFor(db, entry)
    await setSequences(db, entry, columns)
    insert = (rows) => insertRows(db, entry.name, columns, rows)
  }
}

/** Mastra's tables change without a migration of Riset's, so only their columns tell their age. */
async function columnsFor(db: Db, { name: table, columns }: TableEntry): Promise<Column[]> {
  const known = await listColumns(db, table)
  return columns.map((name) => {
    const column = known.find((one) => one.name === name)
    if (column) return column
    throw new UsageError(
      `The backup has ${table}.${name}, so a newer release of Riset made it. Upgrade, then restore it.`,
    )
  })
}

async function setSequences(db: Db, { sequences }: TableEntry, all: Column[]): Promise<void> {
  for (const { name, sequence } of all) {
    const last = sequences[name]
    if (last) await sql`select setval(${sequence}, ${last})`.execute(db)
  }
}

function insertRows(db: Db, table: string, columns: Column[], rows: Row[]): Promise<unknown> {
  const names = columns.map(({ name }) => sql.id(name))
  const values = columns.map(
    ({ type }, index) => sql`(value ->> ${sql.lit(index)})::${sql.raw(type)}`,
  )
  return sql`
    insert into ${sql.table(table)} (${sql.join(names)}) overriding system value
    select ${sql.join(values)} from jsonb_array_elements(${JSON.stringify(rows)}::jsonb)
  `.execute(db)
}

/** Nobody holds a job now. A post may have gone out since, and only a retry looks for it first. */
async function releaseJobs(db: Db): Promise<void> {
  await sql`
    update pgboss.job set state = 'retry', start_after = now() where state = 'active';
    update pgboss.job set keep_until = now() + make_interval(secs => ${sql.lit(KEEP_WAITING_SECONDS)});
    update pgboss.job set started_on = now() where name = 'posts' and started_on is null
  `.execute(db)
}
