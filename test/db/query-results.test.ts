import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import { openDatabase } from '../../src/db/database.ts'
import { listPassages } from '../../src/db/tables/passages.ts'
import { deleteThread, findThread, insertThread } from '../../src/db/tables/threads.ts'
import { resultExcerpts } from '../../src/documents/sql/excerpts.ts'
import { openPassageStore } from '../../src/research/passage-store.ts'
import { privatePassages } from '../../src/research/screen.ts'
import { openSql, rates, sales } from '../documents/sql/querying.ts'
import { newStorage } from '../support/storage.ts'

const sql = openSql()

test('a result is stored with its query, is private if any of its tables is, and goes with its thread', async () => {
  const { storage } = readConfig(await newStorage())
  const closers = { add: (close) => onTestFinished(async () => void (await close())) }
  const log = { warn: vi.fn(), info: vi.fn(), debug: vi.fn() }
  const { db } = await openDatabase(storage, { role: 'server' }, closers, log)
  const threadId = randomUUID()
  await insertThread(db, { id: threadId, channel: 'local:terminal', language: 'en' })
  const run = { id: randomUUID(), threadId }
  const store = await openPassageStore(db, (work) => work(db), run, { replies: () => 0 })

  const source = { location: 'https://example.org/sales.csv', title: 'Sales' }
  const documents = [{ ...(await sales()), source }, await rates()]
  const admit = async (text) => store.admit(resultExcerpts(await sql.query(documents, text), 'en'))
  const join = 'select sum(units) from sales join rates using (provinsi)'
  const [first] = await admit(join)
  const [again] = await admit(join)
  const [other] = await admit(`${join} where units >= 0`)

  expect([again.id, other.id, other.text]).toEqual([first.id, 'p2', first.text])
  expect((await listPassages(db, threadId))[0]).toMatchObject({
    source,
    query: first.query,
    table: first.table,
  })
  expect((await findThread(db, { id: threadId })).libraryFiles).toEqual(['rates.csv'])
  expect(await privatePassages(db, threadId)).toHaveLength(2)
  await deleteThread(db, threadId)
  expect(await listPassages(db, threadId)).toEqual([])
})
