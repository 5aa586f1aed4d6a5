import { type Kysely, type RawBuilder, sql } from 'kysely'
import type { Db } from '../schema.ts'
import { QUEUES } from '../tables/jobs.ts'

// Names here are the database's own, so every `db` must be without plugins.

type TableKey = Db extends Kysely<infer Tables> ? keyof Tables : never

/** Each comes after those that it refers to. A table that is missing here does not compile. */
export const OWN_TABLES = Object.values({
  watchTargets: 'origins',
  events: 'events',
  threads: 'threads',
  runs: 'runs',
  turns: 'turns',
  posts: 'posts',
  slices: 'slices',
  searches: 'searches',
  passages: 'passages',
  modelCalls: 'model_calls',
  attachments: 'attachments',
  storedDocuments: 'stored_documents',
  messages: 'messages',
  watches: 'watches',
  subjects: 'subjects',
  notifications: 'notifications',
  schedules: 'schedules',
  baselines: 'baselines',
  corrections: 'corrections',
  spend: 'spend',
  warnings: 'warnings',
  changes: 'changes',
  pauses: 'pauses',
  editPace: 'edit_pace',
  sessions: 'sessions',
  signIns: 'sign_ins',
  feedback: 'feedback',
  githubLogins: 'github_logins',
} satisfies Record<TableKey, string>)

/** Triggers fill these from the others, in a restore too. */
export const DERIVED_TABLES = ['noted_events', 'noted_counts']

const JOBS = 'pgboss.job'

/** The rest is pg-boss's bookkeeping. */
const JOB_COLUMNS = new Set(
  `id name data state priority singleton_key group_id policy created_on start_after started_on
  retry_count retry_limit retry_delay retry_backoff retry_delay_max
  expire_seconds deletion_seconds heartbeat_seconds`.split(/\s+/),
)

export interface Column {
  name: string
  type: string
  /** For one that is generated. */
  sequence: string | null
}

/** Those that exist: an older release's database has fewer. */
export async function listTables(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select 'mastra.' || tablename as name from pg_tables where schemaname = 'mastra' order by 1
  `.execute(db)
  const wanted = [...OWN_TABLES, ...rows.map(({ name }) => name), JOBS]
  const existing = await sql<{ name: string }>`
    select name from unnest(${wanted}::text[]) with ordinality as wanted (name, place)
    where to_regclass(name) is not null order by place
  `.execute(db)
  return existing.rows.map(({ name }) => name)
}

/** None if there is no such table. */
export async function listColumns(db: Db, table: string): Promise<Column[]> {
  const { rows } = await sql<Column>`
    select attname as name, format_type(atttypid, atttypmod) as type,
      pg_get_serial_sequence(${table}, attname) as sequence
    from pg_attribute
    where attrelid = to_regclass(${table}) and attnum > 0 and not attisdropped
    order by attnum
  `.execute(db)
  return table === JOBS ? rows.filter(({ name }) => JOB_COLUMNS.has(name)) : rows
}

/** The rows of a table that a backup holds. A terminal's own queues end with its process. */
export function keptRowsOf(table: string): RawBuilder<unknown> {
  // A backup is not encrypted, and a refresh token that is used again can revoke its successor.
  if (table === 'sign_ins') return sql`sign_ins where false`
  return table === JOBS
    ? sql`pgboss.job where state < 'completed' and name in (${sql.join(QUEUES.map((name) => sql.lit(name)))})`
    : sql.table(table)
}
