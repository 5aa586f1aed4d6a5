import { randomUUID } from 'node:crypto'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from 'pg'
import { newFolder } from './folders.ts'
import { lendTo } from './kept-postgres.ts'
import { TEMPLATE } from './template.ts'

// V8 shares a module's compiled code among workers while the module is alive. Holding it here saves
// each embedded database that a test starts from compiling Postgres again.
const wasm = new URL('../../node_modules/@electric-sql/pglite/dist/pglite.wasm', import.meta.url)
globalThis.compiledPostgres ??= new WebAssembly.Module(readFileSync(wasm))

export { newFolder }

export function newEmbeddedStorage() {
  const folder = newFolder()
  cpSync(TEMPLATE, folder, { recursive: true })
  return { RISET_DATA_DIR: folder }
}

/** Settings for a new database: on the server in TEST_DATABASE_URL, or else an embedded one. */
export async function newStorage() {
  if (!process.env.TEST_DATABASE_URL) return newEmbeddedStorage()
  const url = new URL(process.env.TEST_DATABASE_URL)
  const name = `riset_test_${randomUUID().replaceAll('-', '')}`
  const client = new Client(url.href)
  await client.connect()
  await client.query(`create database ${name}`).finally(() => client.end())
  url.pathname = name
  return { DATABASE_URL: url.href, RISET_DATA_DIR: folderWithoutDatabase() }
}

/** Like `newStorage`, but servers in this process use a Postgres that is running already. */
export async function borrowStorage() {
  if (process.env.TEST_DATABASE_URL) return { env: await newStorage() }
  const folder = folderWithoutDatabase()
  const giveBack = lendTo(join(folder, 'postgres'))
  return { env: { RISET_DATA_DIR: folder }, giveBack }
}

/** It has the sample library parsed already. */
function folderWithoutDatabase() {
  const folder = newFolder()
  const filter = (path) => path !== join(TEMPLATE, 'postgres')
  cpSync(TEMPLATE, folder, { recursive: true, filter })
  return folder
}
