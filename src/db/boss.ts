import type { Pool, QueryResult } from 'pg'
import { type Db as BossDb, PgBoss } from 'pg-boss'
import type { Closers } from '../closers.ts'
import type { Log } from '../log.ts'
import type { Database } from './database.ts'

// How soon a dead replica's jobs are noticed. Both of pg-boss's intervals default to a minute.
const SUPERVISE_SECONDS = 2

export async function startBoss(database: Database, closers: Closers, log: Log): Promise<PgBoss> {
  const boss = new PgBoss({
    db: overPool(database.pool),
    backend: database.isEmbedded ? 'pglite' : 'postgres',
    schedule: false,
    superviseIntervalSeconds: SUPERVISE_SECONDS,
    monitorIntervalSeconds: SUPERVISE_SECONDS,
  })
  boss.on('error', (error) => log.error({ err: error }, 'job queue fault'))
  await boss.start()
  closers.add(() => boss.stop({ close: false }))
  return boss
}

/** pg-boss shares the pool: beside it, its own PGlite adapter loses writes to others' rollbacks. */
function overPool(pool: Pool): BossDb {
  return {
    async executeSql(text, values) {
      const client = await pool.connect()
      try {
        const results: QueryResult | QueryResult[] = await client.query(text, values)
        return { rows: [results].flat().flatMap((result) => result.rows) }
      } catch (error) {
        // A script that fails between its BEGIN and COMMIT leaves the connection unusable.
        await client.query('rollback').catch(() => undefined)
        throw error
      } finally {
        client.release()
      }
    },
  }
}
