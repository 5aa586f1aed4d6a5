import { execFile } from 'node:child_process'
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { lock } from 'proper-lockfile'
import { inject } from 'vitest'
import { COMMAND_FLAGS } from './v8-flags.ts'

// Setting a database up takes seconds, so tests copy the data folder that an empty chat leaves.
// The first worker to import this makes it, and a run that needs no database never does.

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))
const LIBRARY = fileURLToPath(new URL('../../examples/library', import.meta.url))
const scratch = inject('scratch')

export const TEMPLATE = join(scratch, 'template')

async function makeTemplate() {
  const chat = [...COMMAND_FLAGS, MAIN, 'chat', '--offline', '--library', LIBRARY]
  const env = { RISET_DATA_DIR: `${TEMPLATE}.new` }
  const chatting = promisify(execFile)(process.execPath, chat, { env, cwd: scratch })
  chatting.child.stdin.end()
  await chatting
  renameSync(env.RISET_DATA_DIR, TEMPLATE)
}

const retries = { retries: 3000, factor: 1, minTimeout: 100 }
const release = await lock(TEMPLATE, { realpath: false, stale: 300_000, retries })
try {
  if (!existsSync(TEMPLATE)) await makeTemplate()
} finally {
  await release()
}
