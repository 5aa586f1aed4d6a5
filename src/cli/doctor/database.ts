import { existsSync } from 'node:fs'
import { access, constants, stat } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { Pool, type PoolConfig } from 'pg'
import type { StorageConfig } from '../../config/config.ts'
import { badSetting } from '../../config/settings.ts'
import { askOwner, startEmbedded } from '../../db/embedded.ts'
import { withClosers } from '../../lib/closers.ts'
import type { Log } from '../../lib/log.ts'
import { RECENT_RUNS } from '../../research/inquiry.ts'
import { type Check, failed, ok, type Result, warning } from './check.ts'

interface Facts {
  version: number
  mayCreate: boolean
  isStandby: boolean
  hasTables: boolean
}

const MIN_VERSION = 15
/** It has to be compiled and started first. */
const EMBEDDED_PATIENCE = 2
const FACTS = `select
  current_setting('server_version_num')::integer / 10000 as version,
  has_database_privilege(current_database(), 'create')
    and has_schema_privilege('public', 'create') as "mayCreate",
  pg_is_in_recovery() as "isStandby",
  to_regclass('kysely_migration') is not null as "hasTables"`

/** It neither creates a database nor migrates one. */
export function databaseCheck(storage: StorageConfig, log: Log): Check {
  return storage.type === 'postgres'
    ? {
        name: 'Database',
        remedy:
          'See that Postgres is running, that the database exists (createdb makes it), and that DATABASE_URL has its address and password',
        run: () => judgePostgres({ connectionString: storage.url }, 'Postgres'),
      }
    : {
        name: 'Database',
        remedy: 'Restart the Riset that uses RISET_DATA_DIR, or restore a backup to a new folder',
        patience: EMBEDDED_PATIENCE,
        run: () => judgeEmbedded(resolve(storage.folder), log),
      }
}

async function judgeEmbedded(folder: string, log: Log): Promise<Result> {
  if (!(await isWritable(folder))) throw badSetting('RISET_DATA_DIR', 'cannot be written to')
  if (!existsSync(join(folder, 'postgres'))) {
    return ok(`an embedded one will be made in ${folder} at the first start`)
  }
  const answer = await askOwner(folder, RECENT_RUNS)
  if (answer) return ok('the embedded one answers, through the Riset that has it open')
  if (answer === '')
    return warning(
      'the Riset that has it did not answer',
      'If that is starting, try again. Otherwise restart it',
    )
  return withClosers(async (closers) => {
    const { connection } = await startEmbedded(folder, { role: 'terminal' }, closers, log)
    return judgePostgres(connection, 'embedded Postgres')
  })
}

/** A folder that is not there yet is judged by the nearest one that is. */
async function isWritable(folder: string): Promise<boolean> {
  if (!existsSync(folder)) return isWritable(dirname(folder))
  const mayWrite = await access(folder, constants.W_OK).then(
    () => true,
    () => false,
  )
  return mayWrite && (await stat(folder)).isDirectory()
}

async function judgePostgres(connection: PoolConfig, kind: string): Promise<Result> {
  const pool = new Pool(connection)
  // A lost connection also fails the query, which says why.
  pool.on('error', () => undefined)
  try {
    const [facts] = (await pool.query<Facts>(FACTS)).rows
    if (!facts) throw new Error('it gave an empty answer')
    const name = `${kind} ${facts.version}`
    const tables = facts.hasTables ? 'has Riset’s tables' : 'will get its tables at the first start'
    return faultIn(facts, name) ?? ok(`${name} answers, and ${tables}`)
  } finally {
    await pool.end()
  }
}

function faultIn({ version, isStandby, mayCreate }: Facts, name: string): Result | undefined {
  if (version < MIN_VERSION) return failed(`${name} is too old`, `Use ${MIN_VERSION} or later`)
  if (isStandby) return failed(`${name} is a standby`, 'Point DATABASE_URL at the primary')
  if (mayCreate) return undefined
  return failed(
    'the user may not create schemas and tables',
    'Make the user its owner: ALTER DATABASE name OWNER TO user',
  )
}
