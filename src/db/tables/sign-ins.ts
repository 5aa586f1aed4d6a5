import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import type { Db } from '../schema.ts'

/** One for each MCP server that `riset login` has signed in to. */
export interface SignInsTable {
  server: string
  /** Of the URL that the tokens are for. The URL itself may hold a key. */
  urlHash: string
  /** Changes whenever the credentials do. */
  version: string
  /** JSON, kept as text since Postgres quotes JSON that it refuses. Null once they are revoked. */
  credentials: string | null
  lockedBy: string | null
  lockedUntil: Date | null
}

declare module '../schema.ts' {
  interface Tables {
    signIns: SignInsTable
  }
}

export type SignIn = Pick<SignInsTable, 'version' | 'credentials'>
type Key = Pick<SignInsTable, 'server' | 'urlHash'>

interface Lock {
  server: string
  version: string
  holder: string
}

const UNLOCKED = { lockedBy: null, lockedUntil: null }

async function find(db: Db, { server, urlHash }: Key): Promise<SignIn | null> {
  const found = await db
    .selectFrom('signIns')
    .select(['version', 'credentials'])
    .where('server', '=', server)
    .where('urlHash', '=', urlHash)
    .executeTakeFirst()
  return found ?? null
}

async function save(db: Db, given: Key & { credentials: string }): Promise<null> {
  const { server, urlHash, credentials } = given
  const values = { urlHash, credentials, version: randomUUID(), ...UNLOCKED }
  await db
    .insertInto('signIns')
    .values({ server, ...values })
    .onConflict((conflict) => conflict.column('server').doUpdateSet(values))
    .execute()
  return null
}

async function remove(db: Db, { server }: { server: string }): Promise<boolean> {
  const result = await db.deleteFrom('signIns').where('server', '=', server).executeTakeFirst()
  return result.numDeletedRows > 0
}

const atVersion = (db: Db, { server, version }: Lock) =>
  db.updateTable('signIns').where('server', '=', server).where('version', '=', version)

/**
 * The lock is a mark in the row that runs out, by the database's clock. A transaction would hold
 * the embedded database's one connection for as long as the token endpoint takes.
 */
async function lock(db: Db, given: Lock & { ms: number }): Promise<boolean> {
  const lockedUntil = sql<Date>`now() + make_interval(secs => ${given.ms / 1000})`
  const { numUpdatedRows } = await atVersion(db, given)
    .set({ lockedBy: given.holder, lockedUntil })
    .where(sql<boolean>`(locked_until is null or locked_until <= now())`)
    .executeTakeFirst()
  return numUpdatedRows > 0
}

async function unlock(db: Db, given: Lock): Promise<null> {
  await atVersion(db, given).set(UNLOCKED).where('lockedBy', '=', given.holder).execute()
  return null
}

/** Also unlocks. It changes nothing if someone has signed in or out since that version. */
async function replace(db: Db, given: Lock & Pick<SignIn, 'credentials'>): Promise<null> {
  const values = { credentials: given.credentials, version: randomUUID(), ...UNLOCKED }
  await atVersion(db, given).set(values).execute()
  return null
}

/** Each takes and returns plain JSON, so that one process can run it for another. */
export const SIGN_IN_QUERIES = { find, save, remove, lock, unlock, replace }
