import { expect, test } from 'vitest'
import type {
  Examination,
  PullEvent,
  RunEvent,
} from '../../../src/providers/repository/payloads.ts'
import type { FakeJob } from '../../support/fake-repository.ts'
import { setUp, signal } from './setup.ts'

const LOG = 'npm test\n##[error]Expected 3 but got 4\n'
const EXCERPT = { summary: expect.stringContaining('Expected 3 but got 4') }

async function examine(jobs: FakeJob[], until = signal): Promise<Examination> {
  const { repo, github, watchTarget, hear } = await setUp({ isPrivate: true })
  return github.examine(watchTarget, (await hear(repo.run({ jobs }))) as RunEvent, until)
}

test('the logs of the first three different jobs to fail are read', async () => {
  const { jobs } = await examine([
    { name: 'test (20)', step: 'Run tests', log: LOG },
    { name: 'test (22)', log: LOG },
    { name: 'lint', conclusion: 'timed_out', log: LOG },
    { name: 'build', log: LOG },
    ...Array.from({ length: 100 }, () => ({ name: 'fine', conclusion: 'success' })),
  ])
  expect(jobs.map(({ name, log }) => [name, Boolean(log)])).toEqual([
    ['test (20)', true],
    ['test (22)', false],
    ['lint', true],
    ['build', true],
  ])
  expect(jobs[0]).toMatchObject({ step: 'Run tests', log: EXCERPT })
})

test('a job that ran out of time counts, but not one that a failure cut short', async () => {
  const { jobs } = await examine([
    { name: 'hung', conclusion: 'cancelled', log: LOG },
    { name: 'gate', log: LOG },
    { name: 'cut short', conclusion: 'cancelled' },
  ])
  expect(jobs.map(({ name }) => name)).toEqual(['hung', 'gate'])
})

test('the token follows a rename, but not the redirect to the log', async () => {
  const { fake, repo, github, watchTarget, hear } = await setUp({ isPrivate: true })
  const run = (await hear(repo.run({ jobs: [{ name: 'test', log: LOG }] }))) as RunEvent
  repo.rename('acme/store')
  expect(await github.examine(watchTarget, run, signal)).toMatchObject({ jobs: [{ log: EXCERPT }] })
  expect(fake.faults).toEqual([])
})

test('a log that is late is asked for again', async () => {
  const { fake, repo, github, watchTarget, hear } = await setUp()
  const run = (await hear(repo.run({ jobs: [{ name: 'test', log: LOG }] }))) as RunEvent
  fake.failWith(404, { path: '/logs', times: 1 })
  expect(await github.examine(watchTarget, run, signal)).toMatchObject({ jobs: [{ log: EXCERPT }] })
  fake.failWith(403)
  expect(await github.examine(watchTarget, run, signal)).toEqual({
    jobs: [],
    providerError: 'forbidden',
  })
})

test('a log that is gone leaves its job with the reason', async () => {
  const { jobs } = await examine([
    { name: 'old', log: 410 },
    { name: 'missing', log: 404 },
  ])
  expect(jobs.map(({ providerError }) => providerError)).toEqual(['expired', 'not-found'])
})

test('a log that breaks off is not taken for the whole', async () => {
  async function* log(): AsyncGenerator<string> {
    yield LOG.repeat(10_000)
    throw new Error('Broken')
  }
  expect(await examine([{ name: 'test', log }])).toMatchObject({
    jobs: [{ providerError: 'down' }],
  })
})

test("stopping in the middle of a log gives the caller's reason", async () => {
  const caller = new AbortController()
  async function* log(): AsyncGenerator<string> {
    for (let count = 0; count < 20; count++) yield LOG.repeat(10_000)
    caller.abort('Stopped')
    await new Promise(() => {})
  }
  await expect(examine([{ name: 'test', log }], caller.signal)).rejects.toBe('Stopped')
})

test("an outside app's check runs are its jobs, and their output the log", async () => {
  const { repo, github, watchTarget, hear } = await setUp()
  const run = (await hear(repo.checkSuite({ jobs: [{ name: 'build', log: LOG }] }))) as RunEvent
  expect(await github.examine(watchTarget, run, signal)).toMatchObject({
    jobs: [{ name: 'build', log: EXCERPT }],
  })
})

test("changes are a pull request's files, or else the commit's", async () => {
  const { repo, github, watchTarget, hear } = await setUp()
  const many = Array.from({ length: 120 }, (_, index) => ({ path: `src/${index}.ts` }))
  const pull = (await hear(repo.openPull({ changes: many }))) as PullEvent
  const changes = [{ path: 'a.ts', patch: '+ a\n'.repeat(2000) }]
  const run = (await hear(repo.run({ changes }))) as RunEvent
  expect(await github.changes(watchTarget, pull, signal)).toHaveLength(100)
  expect(await github.changes(watchTarget, { ...run, pull: 1 }, signal)).toHaveLength(100)
  const [change] = await github.changes(watchTarget, run, signal)
  expect(change?.path).toBe('a.ts')
  expect(change?.patch?.length).toBeLessThanOrEqual(4000)
})

test('only a text file inside the repository is read', async () => {
  const path = 'app/[id]/{a}:b #1?.ts'
  const others = { 'logo.png': Buffer.from([137, 0]), 'big.txt': 'a'.repeat(1_100_000) }
  const files = { [path]: 'now', [`abc:${path}`]: 'then', ...others }
  const { fake, github, watchTarget } = await setUp({ files })
  for (const outside of ['../issues', '/etc/hosts', 'a/../../b', '..\\b', '', '.']) {
    expect(await github.file(watchTarget, { path: outside }, signal)).toBeUndefined()
  }
  expect(fake.requests).toEqual([])
  for (const other of ['app', 'missing.ts', '%2e%2e/issues', ...Object.keys(others)]) {
    expect(await github.file(watchTarget, { path: other }, signal)).toBeUndefined()
  }
  expect(await github.file(watchTarget, { path }, signal)).toMatchObject({ text: 'now' })
  expect(await github.file(watchTarget, { path, commit: 'abc' }, signal)).toEqual({
    text: 'then',
    url: expect.stringContaining('/acme/shop/blob/abc/app/'),
  })
})
