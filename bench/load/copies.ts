import type { Pool } from 'pg'

/** For each table in turn, the columns in which a copy differs, as SQL over `copy` and `original`. */
export type Recipe = Record<string, Record<string, string>>

const UUID = '[0-9a-f]{8}((?:-[0-9a-f]{4}){3}-[0-9a-f]{12})'

export const ANOTHER_CHANNEL = { channel: `original.channel || 'X' || copy` }

/**
 * Multiplies the rows that Riset had written at the first call. Within one copy every UUID changes
 * in the same way, so its rows refer to each other.
 */
export async function addCopies(
  pool: Pool,
  recipe: Recipe,
  from: number,
  to: number,
): Promise<void> {
  for (const [table, changes] of Object.entries(recipe)) {
    const originals = `original_${table.replace('.', '_')}`
    const columns = await columnsOf(pool, table)
    const changed = Object.entries(changes).map(([column, value]) => `'${column}', ${value}`)
    await pool.query(`create table if not exists ${originals} as select * from ${table}`)
    await pool.query(`
      insert into ${table} (${columns})
      select ${columns.map((column) => `copied.${column}`)}
      from generate_series(${from}, ${to}) as copy, ${originals} as original,
        jsonb_populate_record(null::${table}, regexp_replace(
          to_jsonb(original)::text, '${UUID}', lpad(to_hex(copy), 8, '0') || '\\1', 'g'
        )::jsonb || jsonb_build_object(${changed})) as copied`)
  }
}

async function columnsOf(pool: Pool, table: string): Promise<string[]> {
  const { rows } = await pool.query<{ name: string }>(`
    select quote_ident(attname) as name from pg_attribute
    where attrelid = '${table}'::regclass and attnum > 0 and not attisdropped
      and attidentity = '' and attgenerated = ''`)
  return rows.map(({ name }) => name)
}

export async function countRows(pool: Pool, ...tables: string[]): Promise<string> {
  const counts = tables.map((table) => `(select count(*) from ${table}) || ' ${table}'`)
  const { rows } = await pool.query(`select concat_ws(', ', ${counts}) as counts`)
  return rows[0].counts
}
