import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { connectDatabase } from '../../src/db/database.ts'
import { probeStoring } from '../../src/db/probe.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createLog } from '../../src/lib/log.ts'
import { newEmbeddedStorage, newFolder } from '../support/storage.ts'
import { until } from '../support/workspace.ts'

const FAKE_DISK = fileURLToPath(new URL('../support/fake-disk.cjs', import.meta.url))

function newDisk() {
  const disk = newFolder()
  vi.stubEnv('FAKE_DISK', disk)
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(FAKE_DISK)}`)
  return disk
}

async function open(folder) {
  const lines = []
  const log = createLog('warn', {}, { write: (line) => lines.push(line) })
  const database = await startUp((closers) =>
    connectDatabase({ type: 'embedded', folder }, { role: 'server' }, closers, log),
  )
  onTestFinished(database.close)
  const sql = async (text) => (await database.pool.query(text)).rows
  return { ...database, sql, logged: () => lines.join('') }
}

/** A file that was never synced comes back empty, and so does a folder. */
function afterPowerCut(disk, id = 'root', folder = newFolder()) {
  const kept = (name) => join(disk, 'synced', name)
  const entries = existsSync(kept(id)) ? JSON.parse(readFileSync(kept(id), 'utf8')) : []
  for (const entry of entries) {
    const path = join(folder, entry.name)
    if (entry.isFolder) {
      mkdirSync(path, { mode: 0o700 })
      afterPowerCut(disk, entry.id, path)
    } else if (existsSync(kept(entry.id))) copyFileSync(kept(entry.id), path)
    else writeFileSync(path, '')
  }
  return folder
}

test('what was committed survives a power cut, in a new database and in a new log file', async () => {
  const disk = newDisk()
  mkdirSync(join(disk, 'synced'))
  const { sql } = await open(join(disk, 'live', 'data'))
  await sql(`create table notes as select 'before the checkpoint' as text`)
  await sql('checkpoint')
  await sql('select pg_switch_wal()')
  await sql(`insert into notes values ('in the new log file')`)
  const left = afterPowerCut(disk)

  vi.unstubAllEnvs()
  expect(await (await open(join(left, 'data'))).sql('table notes')).toEqual([
    { text: 'before the checkpoint' },
    { text: 'in the new log file' },
  ])
})

test('a disk that is full when a new log file is needed is named, and used again once freed', async () => {
  const disk = newDisk()
  const { sql, pool, logged, canWork } = await open(newEmbeddedStorage().RISET_DATA_DIR)
  await sql(`create table kept as select 'before' as text`)
  await probeStoring(pool)

  writeFileSync(join(disk, 'full'), '')
  await expect(probeStoring(pool)).rejects.toThrow(/No space left on device/)
  await expect(sql(`select pg_switch_wal(); insert into kept values ('refused')`)).rejects.toThrow()
  await until(() => /No space left on device.*has stopped/.test(logged()))
  await until(() => /No space left on device.*cannot be opened yet/.test(logged()))
  expect(await canWork()).toBe(false)

  rmSync(join(disk, 'full'))
  await until(() => logged().includes('has recovered'))
  await probeStoring(pool)
  await sql(`insert into kept values ('after')`)
  expect(await sql('table kept')).toEqual([{ text: 'before' }, { text: 'after' }])
})

test('a checkpoint is made each hour, so that old log files go', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const { sql } = await open(newEmbeddedStorage().RISET_DATA_DIR)
  await sql('create table kept ()')
  const [{ lsn }] = await sql('select pg_current_wal_lsn() as lsn')
  const isCovered = `select from pg_control_checkpoint() where redo_lsn >= '${lsn}'`
  expect(await sql(isCovered)).toEqual([])

  vi.advanceTimersByTime(60 * 60 * 1000)
  await until(async () => (await sql(isCovered)).length === 1)
})
