import { expect, test } from 'vitest'
import type { RunEvent } from '../../../src/providers/repository/payloads.ts'
import { timestamp } from '../../support/github-payloads.ts'
import { HOUR_MS, setUp, signal } from './setup.ts'

test('a poll finds a status, a check and a deployment as their webhooks tell them', async () => {
  const { fake, repo, hear, poll } = await setUp()
  const sent = [repo.results.status(), repo.results.check(), repo.results.deploy()]
  const heard = await Promise.all(sent.map(hear))
  const { events } = await poll(['ci'])
  for (const event of heard) expect(events).toContainEqual({ ...event, title: expect.any(String) })

  fake.requests.length = 0
  expect((await poll(['ci'])).events).toEqual([])
  expect(new Set(fake.requests.map(({ status }) => status))).toEqual(new Set([304]))
})

test.each([
  [{ feature: 'later', main: 'built' }, 'default-branch', 'main'],
  [{ feature: 'built', main: 'built' }, 'default-branch', 'main'],
  [{ feature: 'later', main: 'later' }, 'default-branch', 'main'],
  [{ main: 'later', feature: 'built' }, 'branch', 'feature'],
  [{ one: 'later', two: 'later' }, 'branch', undefined],
  [{}, 'pull', undefined],
])('a status of a commit in %j is on %s %s', async (branches, on, expected) => {
  const { repo, hear } = await setUp()
  const event = (await hear(repo.results.status({ commit: 'built', branches }))) as RunEvent
  expect([event.on, event.branch]).toEqual([on, expected])
})

test('a cursor from before these were read brings none of their old failures', async () => {
  const { github, repo, watchTarget } = await setUp()
  const at = timestamp(-HOUR_MS)
  const old = { created_at: at, updated_at: at }
  repo.results.status({}, old)
  repo.results.check({}, { started_at: at, completed_at: at })
  repo.results.deploy({}, old)
  const { subject: fresh } = repo.results.status()
  const cursor = { feeds: { runs: { readAt: Date.now() - 60_000 } } }
  const asked = { cursor, since: new Date(0), topics: [] }
  const { events } = await github.poller.poll(watchTarget, asked, signal)
  expect(events.map(({ key }) => key)).toEqual([`status:${fresh.id}`])
})

test('a list that is refused is not asked for again for an hour, and is named', async () => {
  const { fake, repo, poll } = await setUp({ isPrivate: true })
  repo.results.check()
  await poll()
  expect((await poll()).providerErrors).toEqual({ checks: 'forbidden' })
  const refused = (): number => fake.requests.filter(({ status }) => status === 403).length
  expect(refused()).toBe(1)
  fake.skipTime(HOUR_MS)
  await poll()
  expect(refused()).toBe(2)
})

test('the results of every recent head are read, and a poll says when there were too many', async () => {
  const { repo, poll } = await setUp()
  const { subject: first } = repo.results.status()
  for (let count = 0; count < 10; count++) repo.history.commit()
  expect(await poll(['ci'])).toMatchObject({
    events: [{ key: `status:${first.id}` }],
    isCut: false,
  })

  for (let count = 0; count < 100; count++) repo.history.commit()
  expect((await poll(['ci'])).isCut).toBe(true)
})

test('a pull request’s status and check are polled for a watch that asks, as their webhooks tell them', async () => {
  const { fake, repo, hear, poll } = await setUp()
  repo.history.commit()
  const { number, head } = repo.openPull().subject as {
    number: number
    head: { sha: string; ref: string }
  }
  const { sha: commit, ref: branch } = head
  repo.history.commit({ id: commit, branch })
  const sent = [
    repo.results.status({ commit, branches: { [branch]: commit } }),
    repo.results.check({ commit, branch }),
  ]
  const runsIn = async (topics: string[]): Promise<unknown[]> =>
    (await poll(topics)).events.filter(({ type }) => type === 'run')
  expect(await runsIn(['ci'])).toEqual([])

  const polled = await runsIn(['ci', 'pull-heads'])
  for (const { key, subject } of (await Promise.all(sent.map(hear))) as RunEvent[])
    expect(polled).toContainEqual(
      expect.objectContaining({ key, subject, on: 'pull', pull: number }),
    )
  fake.requests.length = 0
  await poll(['ci', 'pull-heads'])
  expect(new Set(fake.requests.map(({ status }) => status))).toEqual(new Set([304]))
})

test('without credentials a poll stays at five requests, and one for each version', async () => {
  const { fake, repo, poll } = await setUp({ config: () => ({ token: undefined }) })
  repo.results.tags.push('v1.0.0')
  repo.run({ branch: 'v1.0.0' })
  repo.run({ branch: 'feature' })
  expect((await poll(['ci'])).events).toMatchObject([{ on: 'tag' }, { on: 'branch' }])
  expect(fake.requests).toHaveLength(6)
})

test('a job whose log has expired is known by its annotations', async () => {
  const { repo, github, watchTarget, hear } = await setUp()
  const run = repo.run({ jobs: [{ name: 'test', log: 410 }] })
  repo.results.annotate(repo.jobs.get(`${run.subject.id}/1`)?.[0]?.id ?? 0, [
    { path: '.github', line: 1, message: 'Process completed with exit code 1.' },
    { path: 'src/a.ts', line: 4, message: 'x is not defined' },
  ])
  const { jobs } = await github.examine(watchTarget, (await hear(run)) as RunEvent, signal)
  expect(jobs[0]?.log?.lines).toMatchObject([{ text: 'src/a.ts:4: error: x is not defined' }])
})
