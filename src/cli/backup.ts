import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { loadEnvironment, readConfig, type StorageConfig } from '../config/config.ts'
import { dump } from '../db/backup/dump.ts'
import { verifyBackup } from '../db/backup/file.ts'
import { load, refuseUnlessEmpty } from '../db/backup/load.ts'
import { connectDatabase, type Database } from '../db/database.ts'
import { askOwner } from '../db/embedded.ts'
import { migrate } from '../db/migrate.ts'
import { withClosers } from '../lib/closers.ts'
import { SettingError, UsageError } from '../lib/errors.ts'
import { createPlainLog, type Log } from '../lib/log.ts'

export async function backup(file: string): Promise<void> {
  const { storage, logLevel } = readConfig(loadEnvironment())
  await backUpTo(file, storage, createPlainLog(logLevel ?? 'warn'))
  console.log(`Backed up ${nameOf(storage)} to ${file}.`)
}

export async function restore(file: string): Promise<void> {
  const { storage, logLevel } = readConfig(loadEnvironment())
  await restoreFrom(file, storage, createPlainLog(logLevel ?? 'warn'))
  console.log(`Restored ${file} into ${nameOf(storage)}.`)
}

export async function backUpTo(file: string, storage: StorageConfig, log: Log): Promise<void> {
  // Opening it would make a new one, and its backup would look like any other.
  if (storage.type === 'embedded' && !existsSync(join(storage.folder, 'postgres'))) {
    const problem = `(${storage.folder}) holds no database to back up`
    throw new SettingError('RISET_DATA_DIR', problem, 'Give the folder that riset serve uses')
  }
  await withDatabase(storage, log, ({ db }) => dump(db, file))
}

export async function restoreFrom(file: string, storage: StorageConfig, log: Log): Promise<void> {
  const head = await verifyBackup(file)
  await withDatabase(storage, log, async (database) => {
    await refuseUnlessEmpty(database.db.withoutPlugins())
    await database.setUp(() => createTables(database, log))
    await load(database.db, file, head)
  })
}

/** Mastra and pg-boss make their own. Both are slow to load, and a backup needs neither. */
async function createTables(database: Database, log: Log): Promise<void> {
  await migrate(database.db)
  const { openMemoryStore } = await import('../research/agents/memory.ts')
  const { openQueues } = await import('../threads/queue.ts')
  await openMemoryStore(database.pool)
  await withClosers((closers) => openQueues(database, { isPrivate: false }, closers, log))
}

async function withDatabase(
  storage: StorageConfig,
  log: Log,
  work: (database: Database) => Promise<void>,
): Promise<void> {
  if (storage.type === 'embedded' && (await askOwner(storage.folder, '')) === 'server') {
    throw new UsageError(
      `riset serve is using ${nameOf(storage)}, which only one process can open. Stop it, run this again, and start it: its work will go on.`,
    )
  }
  await withClosers(async (closers) => {
    // A terminal command would be given a temporary database if another process had this one.
    await work(await connectDatabase(storage, { role: 'server' }, closers, log))
  })
}

export function nameOf(storage: StorageConfig): string {
  return storage.type === 'embedded'
    ? `the embedded database in ${storage.folder}`
    : 'the Postgres at DATABASE_URL'
}
