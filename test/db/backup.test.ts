import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, describe, expect, test } from 'vitest'
import { backUpTo, restoreFrom } from '../../src/cli/backup.ts'
import { readConfig } from '../../src/config/config.ts'
import { DERIVED_TABLES, OWN_TABLES } from '../../src/db/backup/contents.ts'
import { dump } from '../../src/db/backup/dump.ts'
import { verifyBackup } from '../../src/db/backup/file.ts'
import { load } from '../../src/db/backup/load.ts'
import { recordGoalChange } from '../../src/db/tables/changes.ts'
import { holdEdits } from '../../src/db/tables/edit-pace.ts'
import { createLog } from '../../src/lib/log.ts'
import { startFakeGitHub } from '../support/fake-github.ts'
import { newFolder } from '../support/folders.ts'
import { useWorkspace } from '../support/workspace.ts'
import { channelsFor, entriesIn, FIXTURES, fixture, tablesIn } from './fixtures.ts'

// The fixtures come from an embedded database, so under TEST_DATABASE_URL this is the move to Postgres.

const log = createLog('silent')
const newPath = () => join(newFolder(), 'backup.gz')
const packed = (entries) => gzipSync(entries.map((entry) => JSON.stringify(entry)).join('\n'))

function saved(bytes) {
  const file = newPath()
  writeFileSync(file, bytes)
  return file
}

describe.each(FIXTURES)('%s', (name) => {
  // A fixture's repository and feed are long gone, so their polls must stay in here.
  const riset = useWorkspace({
    isStarted: false,
    isOnDisk: true,
    async settings() {
      riset.github = await startFakeGitHub()
      return { ...riset.github.env, RISET_FETCH: 'none' }
    },
  })
  afterAll(() => riset.github.close())
  const storage = () => readConfig(riset.env).storage

  test('is restored whole: a new backup has its every row and sequence, for its owner alone', async () => {
    const again = newPath()
    await restoreFrom(fixture(name), storage(), log)
    await backUpTo(again, storage(), log)

    const { 'pgboss.job': _jobs, ...before } = tablesIn(fixture(name))
    const after = tablesIn(again)
    // Postgres writes a time in its own zone.
    const plain = (row, columns) =>
      columns.map((one) =>
        /^[\d-]+ [\d:.]+[+-]\d/.test(row[one]) ? Date.parse(row[one]) : row[one],
      )
    for (const { name: table, columns, rows, sequences } of Object.values(before)) {
      const sorted = (all) => all.map((row) => JSON.stringify(plain(row, columns))).sort()
      expect(sorted(after[table].rows), table).toEqual(sorted(rows))
      expect(after[table].sequences).toMatchObject(sequences)
    }
    expect(statSync(again).mode & 0o777).toBe(0o600)
  })

  test('finishes its run in flight without researching again, and its threads carry on', async () => {
    const { CFLIGHT, CREPORT, CSCHEDULE, CWATCH } = channelsFor(riset.slack, fixture(name))
    riset.time = new Date('2027-01-12T00:00Z')
    await riset.start()
    await riset.settled()
    expect(riset.threadIn(CFLIGHT).text).toContain('3 klaim diperiksa')
    expect(riset.model.callsBy('periset')).toEqual([])

    expect((await riset.followUp(CREPORT, '<@UBOT> berapa pada 2023?')).text).toContain('17.051')
    expect((await riset.command(CREPORT, 'memory')).text).toContain('Kami menjual skuter')
    expect((await riset.command(CWATCH, 'list')).text).toContain('acme/shop')
    expect((await riset.command(CSCHEDULE, 'daftar')).text).toContain('Senin')
  })

  test('withholds what one of its threads read in the library, once that channel is shared', async () => {
    const { CFLIGHT } = channelsFor(riset.slack, fixture(name))
    CFLIGHT.isShared = true
    const { text, calls } = await riset.followUp(CFLIGHT, '<@UBOT> berapa pada 2023?')

    expect([text, calls]).toEqual([expect.stringContaining('Jawaban saya tahan'), []])
  })

  test('is refused by a database that is not empty, and no backup overwrites a file', async () => {
    const { db } = riset.server.database
    const file = fixture(name)
    await expect(load(db, file, await verifyBackup(file))).rejects.toThrow('is not empty')
    const precious = saved('precious')
    await expect(dump(db, precious)).rejects.toThrow('never overwrites')
    expect(readFileSync(precious, 'utf8')).toBe('precious')
  })

  test.skipIf(process.env.TEST_DATABASE_URL)(
    'a backup says to stop riset serve first',
    async () => {
      const file = newPath()
      await expect(backUpTo(file, storage(), log)).rejects.toThrow(/riset serve is using.*Stop it/)
      expect(existsSync(file)).toBe(false)
    },
  )
})

describe('an empty database', () => {
  const riset = useWorkspace()
  const restore = async (entries) => {
    const file = saved(packed([...entries, { type: 'end' }]))
    await load(riset.server.database.db, file, await verifyBackup(file))
  }
  const [head] = entriesIn(fixture())
  const table = (name, row) => [
    { type: 'table', name, columns: Object.keys(row), sequences: {} },
    { type: 'rows', rows: [Object.values(row)] },
  ]
  const thread = { id: crypto.randomUUID(), channel: 'T1:C1\u2028\\n', language: 'id' }

  test('has no table that a backup would leave out', async () => {
    const tables = await riset.sql(
      `select tablename from pg_tables where schemaname = 'public' and tablename !~ '^kysely'`,
    )
    expect(tables.map(({ tablename }) => tablename).sort()).toEqual(
      [...OWN_TABLES, ...DERIVED_TABLES].sort(),
    )
  })

  test('stays empty when a restore fails halfway, and takes an older backup through the migrations', async () => {
    const rows = table('threads', { ...thread, channel: 'T1:C1' })
    const newer = table('mastra.mastra_threads', { id: 'a', mood: 'new' })
    await expect(restore([head, ...rows, ...newer])).rejects.toThrow('a newer release')
    expect(await riset.sql('select from threads')).toEqual([])

    await restore([{ ...head, migrations: head.migrations.slice(0, 1) }, ...rows])
    expect(await riset.sql('select id, origin_keys, goal from threads')).toEqual([
      { id: thread.id, origin_keys: [], goal: null },
    ])
  })

  test('gives a backup that reads back, whatever ends a line in its text', async () => {
    await riset.sql('update threads set channel = $1', thread.channel)
    const file = newPath()
    await dump(riset.server.database.db, file)
    await verifyBackup(file)
    expect(tablesIn(file).threads.rows).toMatchObject([thread])
  })
})

describe('this release’s backup', () => {
  const riset = useWorkspace()

  test('restores the pace of edits, and which thread a goal’s change quotes', async () => {
    const { db } = riset.server.database
    await holdEdits(db, 1000)
    await recordGoalChange(db, { id: crypto.randomUUID(), channel: 'T1:C1' }, 'U1', 'set', '“a”')
    const stored = () => riset.sql('select * from changes, edit_pace')
    const [before, file] = [await stored(), newPath()]
    await dump(db, file)
    await riset.sql('delete from changes; delete from edit_pace')
    await load(db, file, await verifyBackup(file))

    expect(before).toHaveLength(1)
    expect(await stored()).toEqual(before)
  })
})

describe('a file is refused before any database is made', () => {
  const bytes = readFileSync(fixture())
  const [head, ...rest] = entriesIn(fixture())

  test.each([
    ['cut', bytes.subarray(0, -4), 'is cut short'],
    ['empty', '', 'is cut short'],
    ['without its end', packed([head, ...rest.slice(0, -1)]), 'is cut short'],
    ['changed', bytes.map((byte, index) => (index === 9000 ? ~byte : byte)), 'is damaged'],
    ['something else', 'hello, world', 'is not a backup'],
    ['newer', packed([{ ...head, migrations: [...head.migrations, '9999'] }]), 'newer release'],
    ['missing', undefined, 'cannot be read'],
  ])('when it is %s', async (_fault, content, cause) => {
    const folder = join(newFolder(), 'data')
    const file = content === undefined ? newPath() : saved(content)
    await expect(restoreFrom(file, { type: 'embedded', folder }, log)).rejects.toThrow(cause)
    expect(existsSync(folder)).toBe(false)
  })
})

test('a folder with no database is not backed up as an empty one', async () => {
  const storage = { type: 'embedded', folder: newFolder() }
  await expect(backUpTo(newPath(), storage, log)).rejects.toThrow('holds no database')
})
