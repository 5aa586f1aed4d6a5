import { sql } from 'kysely'
import { Client } from 'pg'
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { connectDatabase } from '../../src/db/database.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createLog } from '../../src/lib/log.ts'
import { pass } from '../support/intervals.ts'
import { hold, writes } from '../support/scripts.ts'
import { startSilentProxy } from '../support/silent-proxy.ts'
import { newStorage } from '../support/storage.ts'
import { TOPIC, until, useWorkspace } from '../support/workspace.ts'

const onPostgres = describe.runIf(process.env.TEST_DATABASE_URL)
/** Those with one key: the set-up lock and the test's own. */
const LOCKS = `select from pg_locks where locktype = 'advisory' and objsubid = 1
  and database = (select oid from pg_database where datname = current_database())`

onPostgres('when open connections go silent', () => {
  let proxy = null
  afterAll(() => proxy.close())
  const riset = useWorkspace({
    async settings() {
      proxy = await startSilentProxy((await newStorage()).DATABASE_URL)
      return { DATABASE_URL: proxy.url }
    },
  })

  test('a run under way and a later request each end in one report', async () => {
    const [before, after] = [riset.slack.addChannel(), riset.slack.addChannel()]
    const writing = hold(writes)
    riset.model.play({ penulis: writing.behaviour })
    await riset.command(before, `cepat: ${TOPIC}`)
    await writing.reached
    // As many as the pool holds, so that no new one is opened by chance.
    await Promise.all(Array.from({ length: 10 }, () => riset.sql('select pg_sleep(0.1)')))
    proxy.silence()
    writing.release()

    const status = async (path) => (await fetch(`http://127.0.0.1:${riset.port}/${path}`)).status
    expect([await status('readyz'), await status('healthz')]).toEqual([503, 200])
    await until(async () => (await status('readyz')) === 200)
    await riset.command(after, `cepat: ${TOPIC}`)
    await riset.settled()
    for (const channel of [before, after]) {
      expect(riset.threadIn(channel).replies).toHaveLength(1)
      expect(riset.threadIn(channel).text).toContain('1 klaim diperiksa')
    }
  })
})

onPostgres('a pool', () => {
  async function open() {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    onTestFinished(() => void vi.useRealTimers())
    const { DATABASE_URL } = await newStorage()
    const proxy = await startSilentProxy(DATABASE_URL)
    const other = new Client(DATABASE_URL)
    await other.connect()
    const storage = { type: 'postgres', url: proxy.url }
    const database = await startUp((closers) =>
      connectDatabase(storage, { role: 'server' }, closers, createLog('silent')),
    )
    onTestFinished(() => Promise.all([database.close(), other.end()]).then(proxy.close))
    return { ...database, proxy, other }
  }

  test('waits for a slow statement, and keeps the set-up lock meanwhile', async () => {
    const { pool, setUp, other } = await open()
    await other.query('select pg_advisory_lock(1)')
    await setUp(async () => {
      const slow = pool.query('select pg_advisory_xact_lock(1)')
      await until(async () => (await other.query(`${LOCKS} and not granted`)).rowCount === 1)
      await pass(60_000, 1000)
      expect((await other.query(LOCKS)).rowCount).toBe(3)
      await other.query('select pg_advisory_unlock(1)')
      await slow
    })
  })

  test('frees the set-up lock of a connection that went silent', async () => {
    const { setUp, proxy, other } = await open()
    await setUp(async () => proxy.silence())
    expect((await other.query(LOCKS)).rowCount).toBe(1)

    await pass(60_000, 1000, async () => (await other.query(LOCKS)).rowCount === 0)
    await until(async () => (await other.query(LOCKS)).rowCount === 0)
  })

  test('leaves a connection whose server has become a standby', async () => {
    const { db } = await open()
    const write = () => db.schema.createTable('kept').addColumn('n', 'integer').execute()
    await sql`set default_transaction_read_only = on`.execute(db)

    await expect(write()).rejects.toThrow(/read-only/)
    await vi.waitFor(write)
  })
})
