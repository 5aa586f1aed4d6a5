import { expect, onTestFinished, test, vi } from 'vitest'
import { startLoopbackServer } from '../../support/loopback-server.ts'
import { gitHubWith, setUp, signal } from './setup.ts'

test.each([
  ['https://api.github.com', 'github.com'],
  ['https://api.acme.ghe.com/', 'acme.ghe.com'],
  ['https://api.acme.example:8443/api/v3', 'api.acme.example:8443'],
])('the API at %s has its pages on %s', (apiUrl, host) => {
  expect(gitHubWith({ apiUrl }).host).toBe(host)
})

test('an Enterprise Server is asked under its prefix, after a rename too', async () => {
  const { repo, github } = await setUp({
    prefix: '/api/v3',
    isPrivate: true,
    config: (fake) => ({ token: undefined, app: fake.app() }),
  })
  repo.rename('acme/store')
  expect(await github.findRepository('acme/shop', signal)).toMatchObject({
    id: `${repo.json.id}`,
    name: 'acme/store',
    isPrivate: true,
  })
})

test("what is no repository's name is not sent", async () => {
  const { fake, github } = await setUp()
  for (const name of ['acme', 'acme/..', '../user', 'acme/shop/issues', 'acme/shop?x']) {
    await expect(github.findRepository(name, signal)).rejects.toMatchObject({
      providerError: 'not-found',
    })
  }
  expect(fake.requests).toEqual([])
})

test("the App's token is kept, and replaced when it is revoked", async () => {
  const { fake, poll } = await setUp({ isPrivate: true, config: (fake) => ({ app: fake.app() }) })
  const exchanges = (): number => fake.requests.filter(({ method }) => method === 'POST').length
  await poll()
  await poll()
  expect(exchanges()).toBe(1)
  fake.revokeInstallationTokens()
  await poll()
  expect(exchanges()).toBe(2)
  expect(fake.requests.map(({ caller }) => caller)).not.toContain('token')
})

test('the token serves where the App is not installed', async () => {
  const { fake, github } = await setUp({ hasApp: false, config: (fake) => ({ app: fake.app() }) })
  await github.findRepository('acme/shop', signal)
  expect(fake.requests.map(({ caller }) => caller)).toEqual(['app', 'token'])
})

test('a lookup of the installation that fails is not remembered', async () => {
  const { fake, poll } = await setUp({ config: (fake) => ({ app: fake.app() }) })
  fake.failWith(500, { times: 1 })
  await expect(poll()).rejects.toMatchObject({ providerError: 'down' })
  await poll()
  expect(fake.requests.at(-1)?.caller).toBe('installation')
})

test('a private key that cannot sign is a bad key', async () => {
  const { poll } = await setUp({ config: () => ({ app: { id: '1', privateKey: 'nonsense' } }) })
  await expect(poll()).rejects.toMatchObject({ providerError: 'bad-key' })
})

test('a deprecation is not written to the console', async () => {
  const { fake, poll } = await setUp()
  const warn = vi.spyOn(console, 'warn')
  onTestFinished(() => warn.mockRestore())
  fake.failWith(500, { headers: { deprecation: 'true' } })
  await expect(poll()).rejects.toThrow()
  expect(warn).not.toHaveBeenCalled()
})

test('a silent server is down, unless the caller gave up first with a reason', async () => {
  const server = await startLoopbackServer(() => {})
  onTestFinished(server.close)
  const github = gitHubWith({ apiUrl: server.url })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const caller = new AbortController()
  const outcomes = Promise.allSettled(
    [signal, caller.signal].map((each) => github.findRepository('acme/shop', each)),
  )
  await vi.advanceTimersByTimeAsync(1)
  caller.abort('Stopped')
  await vi.advanceTimersByTimeAsync(15_000)
  expect(await outcomes).toMatchObject([
    { reason: { providerError: 'down' } },
    { reason: 'Stopped' },
  ])
})

test("a pull request's head is spelt as its runs spell it", async () => {
  const { repo, github, watchTarget, hear } = await setUp()
  repo.openIssue({ title: 'Slow' })
  repo.merge(repo.openPull({ fork: 'budi', branch: 'main' }))
  const pull = await github.findNumbered(watchTarget, 2, signal)
  expect(pull).toMatchObject({ type: 'pull', state: 'merged' })
  expect(await hear(repo.run({ fork: 'budi' }))).toMatchObject({ branch: pull.head })
  expect(await github.findNumbered(watchTarget, 1, signal)).toEqual({
    type: 'issue',
    title: 'Slow',
    state: 'open',
  })
  await expect(github.findNumbered(watchTarget, 3, signal)).rejects.toMatchObject({
    providerError: 'not-found',
  })
})
