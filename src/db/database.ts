import { CamelCasePlugin, Kysely, PostgresDialect } from 'kysely'
import { Pool } from 'pg'
import type { Closers } from '../closers.ts'
import type { StorageConfig } from '../config.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import { badSetting } from '../settings.ts'
import { type Role, startEmbedded } from './embedded.ts'
import type { Answerer } from './lock.ts'
import { migrate } from './migrate.ts'
import type { Db } from './schema.ts'

export interface Database {
  /** With the embedded database this has one connection: never await it inside a transaction. */
  pool: Pool
  db: Db
  isEmbedded: boolean
}

const CONNECT_TIMEOUT_MS = 10_000
const VACUUM_INTERVAL_MS = 60 * 60 * 1000

export async function openDatabase(
  storage: StorageConfig,
  { role, answer = async () => '' }: { role: Role; answer?: Answerer },
  closers: Closers,
  log: Log,
): Promise<Database> {
  const isEmbedded = storage.type === 'embedded'
  const pool = new Pool(
    isEmbedded
      ? await startEmbedded(storage.folder, { role, answer }, closers, log)
      : { connectionString: storage.url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS },
  )
  closers.add(() => pool.end())
  // A lost connection emits an error, on the pool if idle and else on itself. Unheard, it is fatal.
  const warn = (error: unknown): void => log.warn({ err: error }, 'database fault')
  pool.on('error', warn).on('connect', (client) => client.on('error', warn))

  if (isEmbedded) {
    // PGlite has no autovacuum.
    const timer = setInterval(() => void pool.query('vacuum').catch(warn), VACUUM_INTERVAL_MS)
    closers.add(() => clearInterval(timer))
  } else {
    await pool.query('select').catch((error: NodeJS.ErrnoException) => {
      throw badSetting('DATABASE_URL', `cannot be used (${messageOf(error) || error.code})`, error)
    })
  }

  const db: Db = new Kysely({
    dialect: new PostgresDialect({ pool }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  })
  await migrate(db)
  return { pool, db, isEmbedded }
}
