import { sql } from 'kysely'
import { UsageError } from '../../lib/errors.ts'
import { listApplied } from '../migrate.ts'
import type { Db } from '../schema.ts'
import { type Column, keptRowsOf, listColumns, listTables } from './contents.ts'
import { type Entry, FORMAT, type Head, type Row, writeEntries } from './file.ts'

const ROWS_AT_ONCE = 50

/** Writes the database as it stands at one moment, while others go on using it. */
export function dump(db: Db, file: string): Promise<void> {
  const snapshot = db.withoutPlugins().transaction().setIsolationLevel('repeatable read')
  return snapshot.execute(async (transaction) => {
    if ((await listTables(transaction)).length === 0) {
      throw new UsageError('The database holds nothing of Riset’s to back up.')
    }
    // Any server must read a value's text as this one meant it.
    await sql`set local datestyle = 'ISO'; set local extra_float_digits = 3`.execute(transaction)
    await writeEntries(file, entriesOf(transaction))
  })
}

async function* entriesOf(db: Db): AsyncGenerator<Head | Entry> {
  yield { type: 'riset-backup', format: FORMAT, migrations: await listApplied(db) }
  for (const name of await listTables(db)) {
    const columns = await listColumns(db, name)
    const names = columns.map((column) => column.name)
    yield { type: 'table', name, columns: names, sequences: await sequencesOf(db, columns) }
    yield* rowsOf(db, name, names)
  }
  yield { type: 'end' }
}

async function* rowsOf(db: Db, table: string, columns: string[]): AsyncGenerator<Entry> {
  const values = sql.join(columns.map((name) => sql`${sql.id(name)}::text`))
  await sql`
    declare backup no scroll cursor for
    select to_json(array[${values}]) as row from ${keptRowsOf(table)}
  `.execute(db)
  // A few documents of a million rows would outgrow the one string that an entry is written as.
  const count = table.endsWith('attachments') ? 1 : ROWS_AT_ONCE
  for (;;) {
    const { rows } = await sql<{ row: Row }>`fetch ${sql.lit(count)} from backup`.execute(db)
    if (rows.length === 0) break
    yield { type: 'rows', rows: rows.map(({ row }) => row) }
  }
  await sql`close backup`.execute(db)
}

/** The highest id would not do: a digest's mark can lie beyond every row that is left. */
async function sequencesOf(db: Db, columns: Column[]): Promise<Record<string, string>> {
  const sequences: Record<string, string> = {}
  for (const { name, sequence } of columns) {
    if (!sequence) continue
    const { rows } = await sql<{ last: string }>`
      select last_value::text as last from ${sql.raw(sequence)} where is_called
    `.execute(db)
    if (rows[0]) sequences[name] = rows[0].last
  }
  return sequences
}
