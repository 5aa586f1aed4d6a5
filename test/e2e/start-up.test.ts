import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { openDatabase } from '../../src/db/database.ts'
import { lockFolder } from '../../src/db/lock.ts'
import { startUp } from '../../src/lib/closers.ts'
import { newEmbeddedStorage, newFolder, newStorage } from '../support/storage.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({ transport: 'socket', isStarted: false })
const noEndpoint = { RISET_MODEL_URL: '', RISET_MODEL_KEY: '' }
const log = { warn: vi.fn() }
const open = (folder, role) =>
  startUp((closers) => openDatabase({ type: 'embedded', folder }, { role }, closers, log))

test.each([
  [
    { SLACK_BOT_TOKEN: 'xoxb-wrong' },
    /^SLACK_BOT_TOKEN was refused by Slack \(invalid_auth\)\. Copy/,
  ],
  [{ SLACK_APP_TOKEN: 'xapp-wrong' }, /^SLACK_APP_TOKEN was refused by Slack.*connections:write/],
  [{ SLACK_API_URL: 'http://127.0.0.1:1/' }, /^SLACK_API_URL cannot be reached/],
  [{ DATABASE_URL: 'postgres://127.0.0.1:1/riset' }, /^DATABASE_URL cannot be used.*ECONNREFUSED/],
  [{ RISET_LIBRARY: 'absent' }, /^RISET_LIBRARY .*absent/],
  [{ RISET_SEARCH: 'altavista' }, /^RISET_SEARCH .*altavista.*wikipedia/],
  [
    { ...noEndpoint, RISET_MODEL: 'ollama/llama3' },
    /^RISET_MODEL names the provider “ollama”.*RISET_MODEL_URL/,
  ],
  [{ ...noEndpoint, RISET_MODEL: 'anthropic/any' }, /^ANTHROPIC_API_KEY is missing\. Set it/],
])('a wrong setting stops start-up with its name and remedy: %o', async (settings, message) => {
  await expect(riset.start(settings)).rejects.toThrow(message)
})

test('start-up waits while Slack is moving the workspace', async () => {
  const isGreeting = ({ method }) => method === 'auth.test'
  riset.slack.suffer('org_login_required', isGreeting, 3)
  await riset.start()

  expect(riset.slack.calls.filter(isGreeting)).toHaveLength(4)
})

test('a port that is taken stops start-up, and leaves nothing open', async () => {
  const PORT = new URL(riset.slack.url).port
  const storage = await newStorage()
  await expect(riset.start({ ...storage, PORT })).rejects.toThrow(/^PORT cannot be listened on/)

  await riset.start(storage)
  expect((await riset.ask('cepat: mobil listrik')).replies).toHaveLength(1)
})

test('a second server on one embedded database is refused, however long its path', async () => {
  const folder = join(newFolder(), 'long-'.repeat(30))
  renameSync(newEmbeddedStorage().RISET_DATA_DIR, folder)
  const first = await open(folder, 'server')

  await expect(open(folder, 'server')).rejects.toThrow(/^RISET_DATA_DIR is in use by another/)
  await first.close()
})

test('a server waits for a visitor, and then finds what that stored', async () => {
  const folder = newEmbeddedStorage().RISET_DATA_DIR
  const terminal = await open(folder, 'terminal')
  await terminal.pool.query('create table kept as select 7 as n')
  const starting = open(folder, 'server')
  await until(() => log.warn.mock.calls.length > 0)
  await terminal.close()

  const server = await starting
  expect((await server.pool.query('select n from kept')).rows).toEqual([{ n: 7 }])
  await server.close()
})

test('of several that reach for a folder at once, one gets it', async () => {
  const folder = newFolder({ 'lock.sock': 'left by a process that was killed' })
  const locks = await Promise.all([1, 2, 3, 4].map(() => lockFolder(folder, async () => 'server')))

  const held = locks.filter((lock) => lock.release)
  expect(held).toHaveLength(1)
  await held[0].release()
})
