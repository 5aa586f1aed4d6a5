import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startVisitor } from '../../src/app.ts'
import { readConfig } from '../../src/config.ts'
import { createLog } from '../../src/log.ts'

/** Creating an embedded database takes seconds, so tests copy one. */
export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'riset-test-'))
  const config = readConfig({ RISET_DATA_DIR: join(scratch, 'template'), RISET_SEARCH: 'none' })
  await (await startVisitor(config, {}, createLog('error'))).close()
  provide('scratch', scratch)
  return () => rmSync(scratch, { recursive: true, force: true })
}
