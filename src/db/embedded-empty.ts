import { existsSync } from 'node:fs'
import { readFile, rename, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { PGlite } from '@electric-sql/pglite'

// initdb takes seconds and always gives the same files, so the build runs it once and keeps them.

const { dependencies }: { dependencies: Record<string, string> } = createRequire(import.meta.url)(
  '../../package.json',
)
const NAME = `empty-pglite-${dependencies['@electric-sql/pglite']}.tar.gz`
const ARCHIVE = fileURLToPath(new URL(`../../dist/db/${NAME}`, import.meta.url))

export async function buildEmptyDatabase(): Promise<void> {
  if (existsSync(ARCHIVE)) return
  const db = await PGlite.create()
  const archive = await db.dumpDataDir('gzip').finally(() => db.close())
  await writeFile(`${ARCHIVE}.new`, Buffer.from(await archive.arrayBuffer()))
  await rename(`${ARCHIVE}.new`, ARCHIVE)
}

/** For PGlite's `loadDataDir`. After `tsc` alone there is none, and PGlite runs initdb. */
export async function readEmptyDatabase(): Promise<Blob | undefined> {
  if (!existsSync(ARCHIVE)) return undefined
  return new Blob([await readFile(ARCHIVE)], { type: 'application/x-gzip' })
}
