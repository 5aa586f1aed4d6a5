import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { COMMAND_FLAGS } from './v8-flags.ts'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const LIBRARY = fileURLToPath(new URL('../../examples/library', import.meta.url))

/** Creating an embedded database takes seconds, so tests copy the one that an empty chat leaves. */
export default function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'riset-test-'))
  const chat = [...COMMAND_FLAGS, MAIN, 'chat', '--offline', '--library', LIBRARY]
  const env = { RISET_DATA_DIR: join(scratch, 'template') }
  execFileSync(process.execPath, chat, { env, cwd: scratch, input: '' })
  provide('scratch', scratch)
  return () => rmSync(scratch, { recursive: true, force: true })
}
