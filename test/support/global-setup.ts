import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startUp } from '../../src/closers.ts'
import { openDatabase } from '../../src/db/database.ts'
import { createLog } from '../../src/log.ts'

/** Creating an embedded database takes seconds, so tests copy one. */
export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'riset-test-'))
  const storage = { type: 'embedded', folder: join(scratch, 'template') }
  const opened = await startUp((closers) =>
    openDatabase(storage, 'server', closers, createLog('error')),
  )
  await opened.close()
  provide('scratch', scratch)
  return () => rmSync(scratch, { recursive: true, force: true })
}
