import { setTimeout as sleep } from 'node:timers/promises'
import { Kysely, PostgresDialect } from 'kysely'
import { Pool, type PoolConfig } from 'pg'
import type { StorageConfig } from '../config/config.ts'
import { badSetting } from '../config/settings.ts'
import { type Closers, repeat } from '../lib/closers.ts'
import { messageOf } from '../lib/errors.ts'
import { showLife } from '../lib/liveness.ts'
import type { Log } from '../lib/log.ts'
import { onNewConnection, watchedConnections } from './connections.ts'
import { type Opener, startEmbedded } from './embedded.ts'
import { EmbeddedPool } from './embedded-pool.ts'
import { migrate } from './migrate.ts'
import { probeStoring } from './probe.ts'
import type { Db } from './schema.ts'
import { StoredNames } from './stored-names.ts'

export interface Database {
  /** With the embedded database this has one connection: never await it inside a transaction. */
  pool: Pool
  db: Db
  isEmbedded: boolean
  /** Nothing that is stored outlasts this process. */
  isTemporary: boolean
  /** Whether a process that started now could use it, whatever state this one's pool is in. */
  canWork(): Promise<boolean>
  /** For creating tables and queues, which only one process may do at a time. */
  setUp<Value>(work: () => Promise<Value>): Promise<Value>
}

const UPKEEP_INTERVAL_MS = 60 * 60 * 1000
/** “riset” in ASCII. */
const SET_UP_LOCK = 0x72_69_73_65_74
const SET_UP_POLL_MS = 100

/** Connects, and brings Riset's tables up to this release. */
export async function openDatabase(
  ...given: Parameters<typeof connectDatabase>
): Promise<Database> {
  const database = await connectDatabase(...given)
  await database.setUp(() => migrate(database.db))
  return database
}

export async function connectDatabase(
  storage: StorageConfig,
  opener: Opener,
  closers: Closers,
  log: Log,
): Promise<Database> {
  const isEmbedded = storage.type === 'embedded'
  const { connection, isTemporary, canWork } = isEmbedded
    ? await startEmbedded(storage.folder, opener, closers, log)
    : serverAt(storage.url, opener, closers, log)
  const pool = isEmbedded ? new EmbeddedPool(connection) : new Pool(connection)
  closers.add(() => pool.end())
  // A lost connection emits an error, on the pool if idle and else on itself. Unheard, it is fatal.
  const warn = (error: unknown): void => log.warn({ err: error }, 'database fault')
  pool.on('error', warn).on('connect', (client) => client.on('error', warn))

  if (isEmbedded) {
    // PGlite has no autovacuum, and no checkpointer: its write-ahead log would fill the disk.
    const upkeep = (): Promise<unknown> =>
      pool.query('vacuum').finally(() => pool.query('checkpoint'))
    repeat(upkeep, UPKEEP_INTERVAL_MS, closers, warn)
  } else {
    await pool.query('select').catch((error: NodeJS.ErrnoException) => {
      throw badSetting('DATABASE_URL', `cannot be used (${messageOf(error) || error.code})`, error)
    })
  }

  const db: Db = new Kysely({
    dialect: new PostgresDialect({ pool }),
    plugins: [new StoredNames()],
    log: showLife,
  })
  // The embedded database has one opener, and no second connection to hold a lock on.
  const setUp: Database['setUp'] = (work) => (isEmbedded ? work() : underLock(pool, work, log))
  return { pool, db, isEmbedded, isTemporary, canWork, setUp }
}

function serverAt(
  url: string,
  { role }: Opener,
  closers: Closers,
  log: Log,
): Pick<Database, 'isTemporary' | 'canWork'> & { connection: PoolConfig } {
  return {
    connection: watchedConnections(url, role, closers, log),
    isTemporary: false,
    canWork: () =>
      onNewConnection(url, probeStoring).then(
        () => true,
        () => false,
      ),
  }
}

async function underLock<Value>(pool: Pool, work: () => Promise<Value>, log: Log): Promise<Value> {
  const client = await pool.connect()
  // It polls: Mastra builds indexes concurrently, which waits for any statement that is blocked.
  const isTaken = async (): Promise<boolean> =>
    (await client.query('select where pg_try_advisory_lock($1)', [SET_UP_LOCK])).rowCount === 1
  try {
    for (let tries = 1; !(await isTaken()); tries += 1) {
      if (tries % 100 === 0) log.warn('waiting for another process to set up the database')
      await sleep(SET_UP_POLL_MS)
    }
    return await work()
  } finally {
    // Ending the connection frees the lock, whatever state it is in.
    client.release(true)
  }
}
