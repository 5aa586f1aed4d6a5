import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, rename, rm, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { lock } from 'proper-lockfile'
import { inject } from 'vitest'
import { DIST, modulesIn, ROOT } from './build.ts'
import { COMMAND_FLAGS } from './v8-flags.ts'

// Setting a database up takes seconds, so tests copy the data folder that an empty chat leaves: its
// tables, and the sample library parsed. It is kept between runs, named by all that it was made from.

const TEMPLATES = join(ROOT, 'node_modules/.cache/riset-templates')
const LIBRARY = join(ROOT, 'examples/library')
const CHAT = [join(DIST, 'cli/main.js'), 'chat', '--offline', '--library', LIBRARY]
// The code that writes to that folder is in these, or is imported by them.
const WRITING_FOLDERS = ['db', 'documents', 'connectors/library']
const MEMORY = 'research/agents/memory'
const RELATIVE_IMPORT = /(?:from |import ?\(?)['"](\.[^'"]+\.js)['"]/g
const KEEP_UNUSED_MS = 3_600_000

export const TEMPLATE = join(TEMPLATES, fingerprint())

function fingerprint(): string {
  const hash = createHash('sha256').update(CHAT.join())
  hash.update(readFileSync(join(ROOT, 'package-lock.json')))
  hash.update(readFileSync(join(ROOT, 'node_modules/.package-lock.json')))
  for (const name of readdirSync(LIBRARY, { recursive: true, encoding: 'utf8' }))
    hash.update(`${name} ${statSync(join(LIBRARY, name)).ctimeMs}`)
  const inFolders = WRITING_FOLDERS.flatMap((folder) =>
    modulesIn(join(DIST, folder), '.js').map((name) => join(folder, name)),
  )
  const files = new Set([...inFolders, MEMORY].sort().map((name) => join(DIST, `${name}.js`)))
  for (const file of files) {
    const code = readFileSync(file, 'utf8')
    hash.update(file).update(code)
    for (const [, path] of code.matchAll(RELATIVE_IMPORT)) files.add(join(dirname(file), path))
  }
  return hash.digest('hex').slice(0, 16)
}

async function makeTemplate(): Promise<void> {
  await mkdir(TEMPLATES, { recursive: true })
  await removeUnused()
  const draft = await mkdtemp(`${TEMPLATE}-`)
  const options = { env: { RISET_DATA_DIR: draft }, cwd: inject('scratch') }
  const chatting = promisify(execFile)(process.execPath, [...COMMAND_FLAGS, ...CHAT], options)
  chatting.child.stdin.end()
  await chatting
  await rename(draft, TEMPLATE).catch((error) => {
    // Another run may have been quicker.
    if (!existsSync(TEMPLATE)) throw error
  })
}

async function removeUnused(): Promise<void> {
  for (const name of await readdir(TEMPLATES)) {
    const path = join(TEMPLATES, name)
    const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - usedAt > KEEP_UNUSED_MS) await rm(path, { recursive: true, force: true })
  }
}

// The lock is the run's own, so that one that is killed holds up no other.
const retries = { retries: 3000, factor: 1, minTimeout: 100 }
const release = await lock(join(inject('scratch'), 'template'), {
  realpath: false,
  stale: 300_000,
  retries,
})
try {
  if (!existsSync(TEMPLATE)) await makeTemplate()
  await utimes(TEMPLATE, new Date(), new Date())
} finally {
  await release()
}
