import { expect, test } from 'vitest'
import { timestamp } from '../../support/github-payloads.ts'
import { gitHubWith, HOUR_MS, setUp, signal } from './setup.ts'

function aged(ageMs: number): { created_at: string; updated_at: string } {
  return { created_at: timestamp(-ageMs), updated_at: timestamp(-ageMs) }
}

test('the interval depends on the credentials and the webhook', () => {
  const configs = [{}, { token: 't' }, { token: 't', webhookSecret: 's' }, { pollSeconds: 5 }]
  const intervals = configs.map((config) => gitHubWith(config).poller.intervalMs)
  expect(intervals).toEqual([900_000, 60_000, 300_000, 5000])
})

test('a poll finds each happening under the key that its webhook has', async () => {
  const { repo, hear, poll } = await setUp()
  const [run, issue, pull] = [repo.run(), repo.openIssue(), repo.openPull()]
  const alerts = [repo.alert(), repo.alert('code_scanning'), repo.alert('secret_scanning')]
  const stages = [
    () => [run, issue, pull, repo.release(), ...alerts],
    () => [repo.rerun(run), repo.label(issue, 'bug'), repo.close(issue), repo.merge(pull)],
    () => [repo.reopen(issue), ...alerts.map((alert) => repo.fixAlert(alert))],
  ]
  for (const stage of stages) {
    const heard = await Promise.all(stage().map(hear))
    const { events } = await poll()
    for (const event of heard) {
      expect(events.map(({ key, change }) => [key, change])).toContainEqual([
        event?.key,
        event?.change,
      ])
    }
    expect(events.filter(({ subject }) => subject === '#2')).not.toContainEqual(
      expect.objectContaining({ type: 'issue' }),
    )
  }
})

test('a repository where nothing has changed costs no quota', async () => {
  const { fake, repo, poll } = await setUp()
  repo.run()
  const { watchTarget } = await poll()
  fake.requests.length = 0
  expect(await poll()).toMatchObject({ watchTarget, events: [] })
  expect(fake.requests.map(({ status }) => status)).toEqual(Array(12).fill(304))
})

test('nothing from before the watch is returned, though it was commented on since', async () => {
  const { repo, poll } = await setUp()
  repo.run({}, aged(3 * HOUR_MS))
  repo.comment(repo.openIssue({ labels: ['bug'] }, aged(3 * HOUR_MS)))
  repo.release({}, { draft: true })
  expect((await poll()).events).toEqual([])
})

test('what is long known is not returned again, but a late label is found', async () => {
  const { repo, poll } = await setUp()
  repo.run({}, aged(HOUR_MS))
  const issue = repo.openIssue({}, aged(HOUR_MS))
  expect((await poll()).events).toHaveLength(2)
  repo.run({ conclusion: null })
  repo.label(issue, 'bug')
  expect((await poll()).events).toMatchObject([{ change: 'labeled', added: 'bug' }])
})

test('a draft is opened when it is marked ready, however old it is', async () => {
  const { repo, hear, poll } = await setUp()
  const draft = repo.openPull({ draft: true }, aged(3 * HOUR_MS))
  expect(await hear(draft)).toBeUndefined()
  expect((await poll()).events).toEqual([])
  const ready = await hear(repo.markReady(draft))
  expect(ready).toMatchObject({ key: '#1:opened', change: 'opened' })
  expect((await poll()).events).toEqual([ready])
})

test('a burst is read page by page, oldest first, up to a bound that it reports', async () => {
  const { repo, poll } = await setUp()
  const runs = Array.from({ length: 520 }, () => repo.run())
  for (let count = 0; count < 110; count++) repo.alert()
  const { events, isCut } = await poll()
  expect(isCut).toBe(true)
  expect(events.filter(({ type }) => type === 'alert')).toHaveLength(110)
  expect(events.filter(({ type }) => type === 'run').map(({ key }) => key)).toEqual(
    runs.slice(20).map(({ subject }) => `run:${subject.id}:1`),
  )
})

test('a slow run is found when it ends, though a hundred others have passed it', async () => {
  const { repo, poll } = await setUp()
  const { subject: slow } = repo.run({ conclusion: null }, aged(HOUR_MS))
  for (let count = 0; count < 100; count++) repo.run({}, aged(HOUR_MS / 2))
  await poll()
  Object.assign(slow, { status: 'completed', conclusion: 'failure', updated_at: timestamp() })
  expect((await poll()).events).toMatchObject([{ key: `run:${slow.id}:1` }])
})

test("a run with a name of its own still has its workflow's as its pipeline", async () => {
  const { repo, hear, poll } = await setUp()
  const run = repo.run({ workflow: 'Deploy' }, { name: 'Ship 1.2', display_title: 'Ship 1.2' })
  expect([await hear(run), ...(await poll()).events]).toMatchObject([
    { pipeline: 'Deploy' },
    { pipeline: 'Deploy' },
  ])
})

test('a malformed item does not hold up the others', async () => {
  const { repo, poll } = await setUp()
  repo.openIssue()
  repo.openIssue({}, { title: null, created_at: 'never' })
  expect((await poll()).events).toMatchObject([{ key: '#1:opened' }])
})

test("a rename is followed, but another repository's taking the name is not", async () => {
  const { fake, repo, poll } = await setUp({ isPrivate: true })
  await poll()
  repo.rename('acme/store')
  repo.run()
  expect(await poll()).toMatchObject({
    watchTarget: { name: 'acme/store' },
    events: [{ type: 'run' }],
  })
  fake.addRepository({ name: 'acme/shop' })
  await expect(poll()).rejects.toMatchObject({ providerError: 'not-found' })
})

test('a feed that is refused rests for an hour, and then catches up', async () => {
  const { fake, repo, poll } = await setUp()
  repo.run()
  fake.failWith(403, { path: '/actions/runs', times: 1 })
  expect((await poll()).providerErrors).toEqual({ ci: 'forbidden' })
  expect(await poll()).toMatchObject({ events: [], providerErrors: { ci: 'forbidden' } })
  fake.skipTime(HOUR_MS)
  const { events, providerErrors } = await poll()
  expect([events.length, providerErrors]).toEqual([1, {}])
})

test('security is in trouble only if no list of alerts can be read', async () => {
  const { fake, poll } = await setUp()
  fake.failWith(404, { path: '/code-scanning' })
  expect((await poll()).providerErrors).toEqual({})
  fake.failWith(403, { path: '/alerts' })
  expect((await poll()).providerErrors).toEqual({ security: 'forbidden' })
})

test('alerts are asked for only when they are wanted and there are credentials', async () => {
  const anonymous = await setUp({ config: (fake) => ({ token: undefined, app: fake.app() }) })
  anonymous.repo.hasApp = false
  expect((await anonymous.poll()).providerErrors).toEqual({ security: 'forbidden' })
  const { fake, poll } = await setUp()
  await poll(['ci'])
  expect(JSON.stringify([fake.requests, anonymous.fake.requests])).not.toContain('alerts')
})

test('a rate limit says when to come back', async () => {
  const { fake, poll } = await setUp()
  const retryAt = new Date(timestamp(HOUR_MS))
  fake.rateLimit(retryAt)
  await expect(poll()).rejects.toMatchObject({ providerError: 'rate-limited', retryAt })
  fake.failWith(403, { path: '/issues', headers: { 'retry-after': '30' } })
  await expect(poll()).rejects.toMatchObject({
    providerError: 'rate-limited',
    retryAt: expect.any(Date),
  })
})

test.each([
  [401, 'bad-key'],
  [429, 'rate-limited'],
  [502, 'down'],
])('a feed that answers %i ends the poll as %s', async (status, providerError) => {
  const { fake, poll } = await setUp()
  fake.failWith(status, { path: '/pulls' })
  await expect(poll()).rejects.toMatchObject({ name: 'Unavailable', providerError })
})

test('a cursor that cannot be read starts afresh', async () => {
  const { github, repo, watchTarget } = await setUp()
  const since = new Date()
  repo.run()
  const polled = await github.poller.poll(watchTarget, { cursor: [1], since, topics: [] }, signal)
  expect(polled.events).toHaveLength(1)
})
