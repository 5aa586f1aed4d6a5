import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { examine } from '../../src/cli/doctor/examine.ts'
import { callCli, startCli } from '../support/cli.ts'
import { startFakeOAuth } from '../support/fake-oauth.ts'
import { newEmbeddedStorage, newFolder } from '../support/storage.ts'
import { until, useWorkspace } from '../support/workspace.ts'

function settingsFor({ url }) {
  const mcpServers = { Wiki: { url, channels: ['*'] } }
  const folder = newFolder({ 'mcp.json': JSON.stringify({ mcpServers }) })
  return { RISET_MCP_CONFIG: join(folder, 'mcp.json') }
}

async function doctor(settings) {
  const lines = []
  await examine({ ...settings, RISET_SEARCH: 'none', PORT: '0' }, (line) => lines.push(line))
  return lines.join('\n')
}

async function login(fake, settings, deliver) {
  const { child, output, ended } = startCli(['login', 'Wiki'], settings)
  const [address] = await until(() => /^http\S+(?=\n)/m.exec(output.stdout))
  await deliver(await fake.approve(address), child.stdin)
  const { code, stdout, stderr } = await ended
  expect([code, stdout]).toEqual([0, expect.stringContaining('Signed in to wiki.')])
  for (const token of fake.issued) expect(stdout + stderr).not.toContain(token)
  return stderr
}

test('with no bot running, a pasted address signs in, and later commands refresh it', async () => {
  const fake = await startFakeOAuth()
  const settings = { ...newEmbeddedStorage(), ...settingsFor(fake) }
  const said = await login(fake, settings, (back, stdin) => stdin.write(`what?\n${back}\n`))
  expect(said).toContain('That does not answer this sign-in')

  fake.expire()
  const found = await callCli(['search', '--lang', 'en', 'warehouse scooters'], settings)
  expect(found.stdout).toContain('412 scooters. It was asked with [masked].')
  expect(fake.refreshes).toBe(1)
  expect(await doctor(settings)).toMatch(/ok +Database: .*has Riset’s tables.*ok +MCP, wiki/s)
})

describe('while the bot has the database', () => {
  const riset = useWorkspace({ isStarted: false, isOnDisk: true })

  test('it uses a new sign-in at once, and so do other commands', async () => {
    const fake = await startFakeOAuth()
    Object.assign(riset.env, settingsFor(fake))
    await riset.start()
    const { RISET_DATA_DIR, DATABASE_URL = '', RISET_MCP_CONFIG } = riset.env
    const settings = { RISET_DATA_DIR, DATABASE_URL, RISET_MCP_CONFIG }
    const passages = async () => {
      await riset.ask('quick: scooters in the warehouse')
      return JSON.stringify(await riset.sql('select * from passages'))
    }
    expect(await passages()).not.toContain('412 scooters')
    expect(JSON.stringify(riset.logged.splice(0))).toContain('Run riset login wiki')
    expect(await doctor(settings)).toMatch(/failed +MCP, wiki: .*\n +→ Run riset login wiki\./)

    await login(fake, settings, (back) => fetch(back))
    const stored = await passages()
    expect(stored).toContain('412 scooters')
    for (const token of fake.issued) expect(stored).not.toContain(token)

    fake.expire()
    const asked = await callCli(['ask', '--lang', 'en', 'scooters in the warehouse'], settings)
    expect(asked.stdout).toContain('412 scooters')
    expect(await doctor(settings)).toMatch(/ok +MCP, wiki/)
    expect(fake).toMatchObject({ refreshes: 1, reuses: 0 })

    fake.revoke()
    expect(await doctor(settings)).toMatch(/expired or was revoked\n +→ Run riset login wiki\./)
    expect((await callCli(['login', 'wiki', '--forget'], settings)).code).toBe(0)
    expect(await riset.sql('select from sign_ins')).toEqual([])
    expect((await callCli(['login', 'wiki', '--forget'], settings)).code).toBe(2)
  })
})
