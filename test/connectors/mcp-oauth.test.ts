import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { visit } from '../../src/cli/login.ts'
import { readConfig } from '../../src/config/config.ts'
import { openConnection } from '../../src/connectors/mcp/connection.ts'
import { authorize } from '../../src/connectors/mcp/oauth/authorize.ts'
import { keyOf, oauthServerOf } from '../../src/connectors/mcp/oauth/credentials.ts'
import { listenForRedirect } from '../../src/connectors/mcp/oauth/redirect.ts'
import { openSignIns, refreshesEnded } from '../../src/connectors/mcp/oauth/sign-ins.ts'
import { answeringSignIns, openStore, queryOn } from '../../src/connectors/mcp/oauth/store.ts'
import { dump } from '../../src/db/backup/dump.ts'
import { openDatabase } from '../../src/db/database.ts'
import { startUp } from '../../src/lib/closers.ts'
import { createLog } from '../../src/lib/log.ts'
import { tablesIn } from '../db/fixtures.ts'
import { callCli } from '../support/cli.ts'
import { startFakeOAuth } from '../support/fake-oauth.ts'
import { honourLoans } from '../support/kept-postgres.ts'
import { sendJson } from '../support/loopback-server.ts'
import { borrowStorage, newFolder } from '../support/storage.ts'

const log = createLog('silent')
const CLIENT = { client_id: 'ours', client_secret: 'open-sesame' }
const OWN = { clientId: 'ours', clientSecret: 'open-sesame' }

const settingsFor = (mcpServers) => ({
  RISET_MCP_CONFIG: join(newFolder({ 'mcp.json': JSON.stringify({ mcpServers }) }), 'mcp.json'),
})
const configOf = (wiki) => readConfig(settingsFor({ wiki })).mcpServers[0]

async function authorized(fake, entry = {}, browse = fake.approve) {
  const redirect = await listenForRedirect()
  const server = oauthServerOf(configOf({ url: fake.url, ...entry }))
  return authorize(server, redirect, async (address) => {
    await fetch(await browse(address, redirect))
    return redirect.arrived
  }).finally(redirect.close)
}

function gate() {
  const made = {}
  made.opened = new Promise((resolve) => {
    made.open = resolve
  })
  return made
}

describe('signing in', () => {
  test('registers a client, and asks for the scope of the challenge and for a refresh token', async () => {
    const fake = await startFakeOAuth()
    const { accessToken, refreshToken } = await authorized(fake)
    expect([accessToken, refreshToken]).toEqual(fake.issued)
    expect(fake.asked).toMatchObject([{ scope: 'read offline_access', resource: fake.url }])
  })

  test('uses a configured client and scopes, and does not store its secret', async () => {
    const fake = await startFakeOAuth({ client: CLIENT })
    await expect(authorized(fake)).rejects.toThrow(/does not register clients.*"clientId"/)
    const credentials = await authorized(fake, { oauth: { ...OWN, scopes: ['write'] } })
    expect(fake.asked).toMatchObject([{ client_id: 'ours', scope: 'write offline_access' }])
    expect(JSON.stringify(credentials)).not.toContain(OWN.clientSecret)
  })

  test('asks Google for a refresh token in its own way', async () => {
    const metadata = { authorization_endpoint: 'https://accounts.google.com/o/oauth2/v2/auth' }
    const onlyRead = (address) => Promise.reject(new Error(address.search))
    await expect(authorized(await startFakeOAuth({ metadata }), {}, onlyRead)).rejects.toThrow(
      /prompt=consent.*access_type=offline/,
    )
  })

  test('takes no redirect with another state, and goes on waiting for the right one', async () => {
    const fake = await startFakeOAuth()
    await authorized(fake, {}, async (address, redirect) => {
      expect((await fetch(`${redirect.url}?code=old&state=earlier`)).status).toBe(400)
      expect(redirect.take(address.href)).toBe(false)
      return fake.approve(address)
    })
    expect(fake.issued).toHaveLength(2)
  })

  test.each([
    ['error=access_denied&error_description=No', 'was refused (access_denied: No)'],
    ['code=any&iss=elsewhere', /could not get its tokens \(.*issuer/i],
  ])('says why it ends with %s', async (parameters, reason) => {
    const browse = (_address, { url, state }) => `${url}?${parameters}&state=${state}`
    await expect(authorized(await startFakeOAuth(), {}, browse)).rejects.toThrow(reason)
  })

  test.each([
    [{ metadata: null }, 'offers no OAuth sign-in'],
    [{ metadata: { token_endpoint: 'http://wiki.invalid/token' } }, 'does not use https'],
    [{ resource: 'https://wiki.invalid/mcp' }, 'not for its "url"'],
  ])('shows no address for a server with %j', async (options, reason) => {
    const browse = () => Promise.reject(new Error('an address was shown'))
    await expect(authorized(await startFakeOAuth(options), {}, browse)).rejects.toThrow(reason)
  })

  test('ends when nobody comes, and names a port that is taken', async () => {
    const redirect = await listenForRedirect()
    const printing = vi.spyOn(console, 'log').mockReturnValue()
    onTestFinished(() => [redirect.close(), printing.mockRestore()])
    await expect(visit(new URL(redirect.url), redirect, 1)).rejects.toThrow('Nobody signed in')
    await expect(listenForRedirect(Number(new URL(redirect.url).port))).rejects.toThrow(
      /EADDRINUSE.*callbackPort/,
    )
  })

  test.each([
    ['nope', 'There is no MCP server nope. RISET_MCP_CONFIG names files, keyed.'],
    ['Files', 'files is a stdio server'],
    ['keyed', 'keyed has an Authorization header'],
  ])('riset login %s is refused', async (name, reason) => {
    const keyed = { url: 'http://127.0.0.1:1/mcp', headers: { authorization: 'Bearer abc' } }
    const ended = await callCli(['login', name], settingsFor({ files: { command: 'x' }, keyed }))
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) })
  })

  test.each([{ clientSecret: 'alone' }, { clientID: 'misspelt' }, { callbackPort: 70_000 }, 'yes'])(
    'an "oauth" of %j is refused',
    (oauth) => {
      expect(() => configOf({ url: 'http://127.0.0.1:1/mcp', oauth })).toThrow('"oauth"')
    },
  )
})

describe('a stored sign-in', () => {
  let borrowed = null
  let database = null
  let store = null
  // The second process has its own pool on Postgres, and else asks the first through its socket.
  let here = null
  let there = null

  beforeAll(async () => {
    honourLoans()
    borrowed = await borrowStorage()
    const { storage } = readConfig(borrowed.env)
    const answer = (question) => answeringSignIns(database.db, async () => '')(question)
    database = await startUp((closers) =>
      openDatabase(storage, { role: 'server', answer }, closers, log),
    )
    store = openStore(storage, log)
    ;[here, there] = [queryOn(database.db), store.query]
  })
  beforeEach(() => here('remove', { server: 'wiki' }))
  afterAll(async () => {
    await store.close()
    await database.close()
    borrowed.giveBack?.()
  })

  async function signIn(fake, entry = {}) {
    const credentials = JSON.stringify(await authorized(fake, entry))
    await there('save', { ...keyOf({ id: 'wiki', url: fake.url }), credentials })
  }

  async function signedIn(options, entry) {
    const fake = await startFakeOAuth(options)
    await signIn(fake, entry)
    return fake
  }

  function replica(entry, query = here, limits = {}) {
    const signIns = openSignIns({ query, close: async () => undefined }, { pollMs: 5, ...limits })
    const warnings = []
    const warn = (line) => warnings.push(line)
    const connection = openConnection(configOf(entry), { log: { warn }, signIns })
    onTestFinished(() => connection.close().then(signIns.close))
    const search = async () =>
      JSON.stringify(await connection.call('search', {}, new AbortController().signal))
    return { search, warnings, signIns }
  }

  test('is refreshed once for the parallel calls of two replicas, each time that it expires', async () => {
    const fake = await signedIn()
    const replicas = [here, there].map((query) => replica({ url: fake.url }, query))
    for (const refreshes of [0, 1, 2, 3]) {
      const calls = replicas.flatMap(({ search }) => [search(), search(), search(), search()])
      for (const result of await Promise.all(calls)) expect(result).toContain('412 scooters')
      expect(fake).toMatchObject({ refreshes, reuses: 0 })
      fake.expire()
    }
  })

  test('is not refreshed again for a refusal that comes late', async () => {
    const fake = await signedIn()
    const { search } = replica({ url: fake.url })
    await search()
    fake.expire()
    const [reached, late] = [gate(), gate()]
    fake.beforeRefusal = () => {
      fake.beforeRefusal = undefined
      reached.open()
      return late.opened
    }
    const slow = search()
    await reached.opened
    await search()
    late.open()
    expect(await slow).toContain('412 scooters')
    expect(fake.refreshes).toBe(1)
  })

  test('is refreshed before it is sent, once its time is up', async () => {
    const fake = await signedIn({ expiresIn: 0.0001 })
    Object.assign(fake, { expiresIn: 3600, presented: [] })
    await replica({ url: fake.url }).search()
    expect(new Set(fake.presented)).toEqual(new Set([`Bearer ${fake.issued[2]}`]))
  })

  test('leaves the database free during a refresh, which does not undo a newer sign-in', async () => {
    const fake = await signedIn()
    fake.expire()
    const [reached, slow] = [gate(), gate()]
    fake.beforeToken = (_response, { refresh_token }) => {
      reached.open()
      return refresh_token && slow.opened
    }
    const searching = replica({ url: fake.url }).search()
    await reached.opened
    await signIn(fake)
    slow.open()
    await searching
    expect(fake.presented.at(-1)).toBe(`Bearer ${fake.issued[2]}`)
  })

  test.each([
    ['HTTP 503', (response, form) => response.writeHead(503).end(form.refresh_token)],
    ['its reply is not valid', (response, form) => response.end(form.refresh_token)],
    ['slow_down', (response) => sendJson(response, 429, { error: 'slow_down' })],
    ['no answer in time', () => undefined, { requestMs: 20 }],
  ])('outlasts a failure of its refresh: %s', async (reason, fail, limits) => {
    const fake = await signedIn()
    fake.expire()
    fake.beforeToken = (...given) => {
      fail(...given)
      return true
    }
    const failure = await replica({ url: fake.url }, here, limits).search().catch(Object)
    expect(failure.outage).toBe('down')
    expect(failure.message).toContain(`could not be refreshed for now (${reason})`)
    fake.beforeToken = undefined
    expect(await replica({ url: fake.url }, there).search()).toContain('412 scooters')
  })

  test('is refreshed by another once the lock of a dead process has run out', async () => {
    const fake = await signedIn()
    fake.expire()
    const { version } = await here('find', keyOf({ id: 'wiki', url: fake.url }))
    await there('lock', { server: 'wiki', version, holder: crypto.randomUUID(), ms: 50 })
    expect(await replica({ url: fake.url }).search()).toContain('412 scooters')
  })

  test('keeps its new tokens through a fault of the database and a shutdown', async () => {
    const fake = await signedIn()
    fake.expire()
    const failed = gate()
    let faults = 1
    const faulty = (name, given) => {
      if (name !== 'replace' || faults-- <= 0) return here(name, given)
      failed.open()
      return Promise.reject(new Error('Connection terminated'))
    }
    const first = replica({ url: fake.url }, faulty)
    const searching = first.search()
    await failed.opened
    await first.signIns.close()
    await replica({ url: fake.url }, there).search()
    await searching
    expect(fake).toMatchObject({ refreshes: 1, reuses: 0 })
  })

  test('holds up a shutdown and an exit until a slow refresh is stored', async () => {
    const fake = await signedIn()
    fake.expire()
    const [reached, answered] = [gate(), gate()]
    fake.beforeToken = () => {
      reached.open()
      return answered.opened
    }
    const first = replica({ url: fake.url }, here, { storeMs: 0 })
    const searching = first.search()
    await reached.opened
    const ended = vi.fn()
    const ends = [first.signIns.close(), refreshesEnded()].map((one) => one.then(ended))
    await new Promise((resolve) => setTimeout(resolve, 20))
    expect(ended).not.toHaveBeenCalled()
    answered.open()
    await Promise.all([...ends, searching])
    await replica({ url: fake.url }, there).search()
    expect(fake).toMatchObject({ refreshes: 1, reuses: 0 })
  })

  test('that was revoked is an outage with its remedy, is tried no more, and a new one counts at once', async () => {
    const fake = await signedIn()
    const { search, warnings } = replica({ url: fake.url })
    await search()
    fake.revoke()
    fake.beforeToken = vi.fn()
    for (let tries = 0; tries < 3; tries += 1)
      await expect(search()).rejects.toMatchObject({ outage: 'bad-key' })
    expect(fake.beforeToken).toHaveBeenCalledOnce()
    expect(warnings.at(-1)).toMatch(/riset login wiki.*expired or was revoked/)
    for (const token of fake.issued) expect(warnings.join()).not.toContain(token)
    await signIn(fake)
    expect(await search()).toContain('412 scooters')
  })

  test('names the scope that it lacks', async () => {
    const fake = await signedIn()
    fake.neededScope = 'write'
    await expect(replica({ url: fake.url }).search()).rejects.toMatchObject({
      message: expect.stringContaining('write'),
      remedy: 'Add that scope to its oauth.scopes, and run riset login wiki',
    })
  })

  test('outlasts a wrong client secret', async () => {
    const fake = await signedIn({ client: CLIENT }, { oauth: OWN })
    fake.expire()
    const wrong = replica({ url: fake.url, oauth: { ...OWN, clientSecret: 'mistyped' } })
    await expect(wrong.search()).rejects.toThrow('secret was refused (invalid_client)')
    expect(await replica({ url: fake.url, oauth: OWN }).search()).toContain('412 scooters')
  })

  test('goes to no other URL, and replaces no static header', async () => {
    const fake = await signedIn()
    fake.presented = []
    await expect(replica({ url: `${fake.url}/v2` }).search()).rejects.toThrow('neither a sign-in')
    const keyed = replica({ url: fake.url, headers: { Authorization: 'Bearer static' } })
    expect((await keyed.search().catch(Object)).remedy).toBeUndefined()
    expect(new Set(fake.presented)).toEqual(new Set([undefined, 'Bearer static']))
    expect(fake.refreshes).toBe(0)
  })

  test('is masked in a result that repeats it, and is in no backup', async () => {
    const fake = await signedIn()
    expect(await replica({ url: fake.url }).search()).toContain('asked with [masked].')
    const file = join(newFolder(), 'backup.gz')
    await dump(database.db, file)
    expect(tablesIn(file).sign_ins.rows).toEqual([])
  })

  test('is looked for without making a database', async () => {
    const folder = join(newFolder(), 'data')
    const { query } = openStore({ type: 'embedded', folder }, log)
    expect(await query('find', { server: 'wiki', urlHash: '' })).toBeNull()
    expect(existsSync(folder)).toBe(false)
  })
})
