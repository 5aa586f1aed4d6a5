import { randomBytes } from 'node:crypto'
import { sql } from 'kysely'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readConfig } from '../../src/config/config.ts'
import { openDatabase } from '../../src/db/database.ts'
import { findDocument, settleAttachment } from '../../src/db/tables/attachments.ts'
import { newStorage } from '../support/storage.ts'

test('a document of several megabytes comes back byte for byte', async () => {
  const { storage } = readConfig(await newStorage())
  const closers = { add: (close) => onTestFinished(async () => void (await close())) }
  const { db } = await openDatabase(storage, { role: 'server' }, closers, {
    warn: vi.fn(),
    info: vi.fn(),
    debug: vi.fn(),
  })
  await sql`alter table attachments drop constraint attachments_thread_id_fkey`.execute(db)
  await sql`insert into attachments (thread_id, turn_id, url) values (gen_random_uuid(), 1, 'a')`.execute(
    db,
  )
  expect(await findDocument(db, '1')).toBeUndefined()

  const document = randomBytes(3 * 1024 * 1024 + 1)
  await settleAttachment(db, '1', { document, cause: null, readersVersion: 1 })
  expect((await findDocument(db, '1'))?.equals(document)).toBe(true)
})
