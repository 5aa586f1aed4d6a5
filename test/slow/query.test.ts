import { expect, onTestFinished, test } from 'vitest'
import { createSql } from '../../src/documents/sql/sql.ts'
import { sales } from '../documents/sql/querying.ts'

const ENDLESS = 'with recursive n(i) as (select 1 union all select 1 from n) select count(*) from n'
const COUNT = 'select count(*) from sales'

test.each([
  [ENDLESS, { timeMs: 2000 }, /stopped: it needed more than 2 seconds/],
  [
    'select repeat(provinsi, 100000000) from sales',
    { memoryMb: 256 },
    /more than 256 MB of memory/,
  ],
])('%s is ended, and the next query works', async (text, limits, cause) => {
  const sql = createSql(limits)
  onTestFinished(sql.close)
  const documents = [await sales()]
  await expect(sql.query(documents, text)).rejects.toThrow(cause)
  expect((await sql.query(documents, COUNT)).rows).toEqual([['3']])
})

test('a query that is no longer wanted ends, and others run beside it', async () => {
  const sql = createSql({ timeMs: 600_000 })
  onTestFinished(sql.close)
  const documents = [await sales()]
  const stopping = new AbortController()
  const endless = sql.query(documents, ENDLESS, { signal: stopping.signal })
  expect((await sql.query(documents, COUNT)).rows).toEqual([['3']])
  stopping.abort(new Error('Stopped'))
  await expect(endless).rejects.toThrow('Stopped')
  const both = await Promise.all([COUNT, COUNT].map((text) => sql.query(documents, text)))
  expect(both.map(({ rows }) => rows)).toEqual([[['3']], [['3']]])
})
