import { type Kysely, sql } from 'kysely'

// Postgres writes a key as "key": and escapes every quote within a string, so no text is touched.
const TROUBLE = ['"trouble": ', '"providerError": ']

const CHANGES: [table: string, column: string, ...change: string[]][] = [
  ['runs', 'notebook', '"commission": ', '"writeRequest": '],
  ['posts', 'content', '"type": "bulletin"', '"type": "eventCard"'],
  ['posts', 'content', '"originKeys": ', '"targetKeys": '],
  ['posts', 'content', '"isFromOrigins": ', '"isFromTargets": '],
  ['origins', 'cursor', ...TROUBLE],
  ['events', 'examination', ...TROUBLE],
]

export async function jsonKeys(db: Kysely<unknown>): Promise<void> {
  for (const [table, name, before, after] of CHANGES) {
    const column = sql.ref(name)
    await sql`update ${sql.table(table)} set ${column} = replace(${column}::text, ${before}, ${after})::jsonb
      where strpos(${column}::text, ${before}) > 0`.execute(db)
  }
}
