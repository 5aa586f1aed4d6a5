import { afterAll, beforeAll, expect, test } from 'vitest'
import { openDatabase } from '../../src/db/database.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createLog, withIds } from '../../src/lib/log.ts'
import { newEmbeddedStorage } from '../support/storage.ts'

let database = null
const sql = async (text, ...values) => (await database.pool.query(text, values)).rows

beforeAll(async () => {
  const storage = { type: 'embedded', folder: newEmbeddedStorage().RISET_DATA_DIR }
  database = await startUp((closers) =>
    openDatabase(storage, { role: 'server' }, closers, createLog('silent')),
  )
})

afterAll(() => database.close())

test('input waits behind one statement of the runs, however many they have waiting', async () => {
  const order = []
  const query = (name) => sql('select').then(() => order.push(name))
  const held = await database.pool.connect()
  const ofRuns = ['a', 'b', 'c'].map((run) => withIds({ run }, () => query(run)))
  await new Promise(setImmediate)
  const ofInput = query('input')
  held.release()
  await Promise.all([...ofRuns, ofInput])

  expect(order).toEqual(['a', 'input', 'b', 'c'])
})

test('a statement that failed works once its cause is gone', async () => {
  await expect(sql('select n from later')).rejects.toThrow(/does not exist/)
  await sql('create table later as select 7 as n')

  expect(await sql('select n from later')).toEqual([{ n: 7 }])
})

test('a statement is prepared once, and again on a new connection', async () => {
  const text = 'select $1::int as n'
  const prepared = () => sql('select from pg_prepared_statements where statement = $1', text)
  await sql(text, 1)
  await sql(text, 2)
  expect(await prepared()).toHaveLength(1)

  const client = await database.pool.connect()
  client.release(true)
  expect(await sql(text, 3)).toEqual([{ n: 3 }])
})

test('a value larger than the socket’s buffers goes there and back', async () => {
  const large = 'kopi'.repeat(500_000)

  expect(await sql('select $1::text as large', large)).toEqual([{ large }])
})

test('statements that keep changing are not all kept', async () => {
  for (let n = 0; n < 700; n += 1) expect(await sql(`select ${n} as n`)).toEqual([{ n }])

  expect((await sql('select from pg_prepared_statements')).length).toBeLessThan(600)
})
