import definitions from '@octokit/webhooks-examples' with { type: 'json' }
import { expect, onTestFinished, test, vi } from 'vitest'
import type { Delivery } from '../../../src/providers/provider.ts'
import { signed } from '../../support/fake-github.ts'
import { FakeRepository } from '../../support/fake-repository.ts'
import { startEmulator } from '../../support/github-emulator.ts'
import { startLoopbackServer } from '../../support/loopback-server.ts'
import { gitHubWith, setUp } from './setup.ts'

const secret = 'a secret'
const github = gitHubWith({ webhookSecret: secret })

async function receive(name: string, payload: unknown, form = false): Promise<unknown> {
  return github.receive?.(signed({ name, payload }, { secret, form }))
}

test('every published example is accepted, and alike in both encodings', async () => {
  const types = new Set<string | undefined>()
  for (const { name, examples } of definitions) {
    for (const payload of examples) {
      const received = await github.receive?.(signed({ name, payload }, { secret }))
      expect(await receive(name, payload, true)).toEqual(received)
      types.add(received?.event?.type)
    }
  }
  expect([...types]).toEqual(
    expect.arrayContaining(['run', 'issue', 'pull', 'release', 'alert', 'push']),
  )
})

test("an independent emulator's deliveries are accepted", async () => {
  const deliveries: Delivery[] = []
  const hook = await startLoopbackServer(({ headers }, response, body) => {
    deliveries.push({ headers, body: Buffer.from(body) })
    response.end()
  })
  onTestFinished(hook.close)
  const { send } = await startEmulator({ auto_init: true })
  const events = ['issues', 'pull_request', 'release', 'push']
  await send('POST', '/hooks', { events, config: { url: hook.url, secret, content_type: 'json' } })
  await send('POST', '/issues', { title: 'Slow' })
  await send('POST', '/issues/1/labels', { labels: ['bug'] })
  await send('PATCH', '/issues/1', { state: 'closed' })
  await send('PUT', '/contents/a.txt', { message: 'Add a', content: 'YQ==' })
  await send('POST', '/pulls', { title: 'Faster', head: 'feature', base: 'main' })
  await send('POST', '/releases', { tag_name: 'v1' })
  await vi.waitFor(async () => {
    const received = await Promise.all(deliveries.map(async (each) => github.receive?.(each)))
    expect(received.map((each) => each?.event?.type)).toEqual(
      expect.arrayContaining(['issue', 'push', 'pull', 'release']),
    )
  })
})

test('there is no receiver without a secret', () => {
  expect(gitHubWith({})).not.toHaveProperty('receive')
})

test.each([undefined, '', 'sha256=é', `sha256=${'0'.repeat(64)}`])(
  'the signature %j is refused before the body is parsed',
  async (signature) => {
    for (const body of [Buffer.from('not JSON'), Buffer.alloc(0)]) {
      const headers = { 'x-github-event': 'push', 'x-hub-signature-256': signature }
      await expect(github.receive?.({ headers, body })).rejects.toMatchObject({ status: 401 })
    }
  },
)

test('a body that cannot be used is refused with the cause', async () => {
  const repository = new FakeRepository().json
  const refusal = (cause: string): object => ({
    status: 400,
    message: expect.stringContaining(cause),
  })
  await expect(receive('push', '{')).rejects.toMatchObject(refusal('not JSON'))
  await expect(receive('push', 'null')).rejects.toMatchObject(refusal('expected object'))
  await expect(receive('issues', { action: 'opened', repository })).rejects.toMatchObject(
    refusal('issue ('),
  )
})

test('what Riset does not use gives only its origin, if it has one', async () => {
  const repository = { ...new FakeRepository().json, visibility: 'internal' }
  expect(await receive('ping', { zen: 'Hello' })).toBeUndefined()
  expect(await receive('workflow_run', { action: 'requested', repository })).toEqual({
    watchTarget: expect.objectContaining({ id: `${repository.id}`, isPrivate: true }),
    repository,
  })
})

test("a fork's branch named main is not taken for the repository's own", async () => {
  const { repo, hear } = await setUp()
  const expected = { on: 'pull', branch: 'budi:main', subject: 'run:1:budi:main', pull: undefined }
  expect(await hear(repo.run({ fork: 'budi', branch: 'main' }))).toMatchObject(expected)
  const deleted = repo.run({ actor: 'budi' }, { head_repository: null })
  expect(await hear(deleted)).toMatchObject(expected)
})

test('a run off main has the pull request that is aimed at this repository', async () => {
  const { repo, hear } = await setUp()
  const elsewhere = { pull_requests: [{ number: 3, base: { repo: { id: 1 } } }] }
  expect(await hear(repo.run({ pull: 7 }))).toMatchObject({ on: 'pull', pull: 7 })
  expect(await hear(repo.run({ branch: 'next' }, elsewhere))).toMatchObject({ pull: undefined })
  expect(await hear(repo.run({ pull: 7, branch: 'main' }, { event: 'push' }))).toMatchObject({
    on: 'default-branch',
    pull: undefined,
  })
})

test('a second attempt has its own key, and comes later', async () => {
  const { repo, hear } = await setUp()
  const run = repo.run({ conclusion: 'timed_out' })
  const { id } = run.subject
  const rerun = repo.rerun(run, { conclusion: 'success' })
  expect(await hear(run)).toMatchObject({ change: 'failed', key: `run:${id}:1`, isRerun: false })
  expect(await hear(rerun)).toMatchObject({ change: 'passed', order: [id, 2], isRerun: true })
})

test("only outside apps' check suites are runs", async () => {
  const { repo, hear } = await setUp()
  expect(
    await hear(repo.checkSuite({}, { app: { id: 1, slug: 'github-actions' } })),
  ).toBeUndefined()
  expect(await hear(repo.checkSuite({}, { head_branch: null, head_sha: 'abc' }))).toMatchObject({
    pipeline: 'CircleCI Checks',
    subject: 'run:app-7:abc',
    on: 'pull',
    branch: undefined,
  })
})

test('outside text is cleaned and cut, and an odd address is dropped', async () => {
  const { repo, hear } = await setUp()
  const text = { title: 'a\0b\nc', body: `\0${'word '.repeat(5000)}`, author: 'renovate[bot]' }
  const event = await hear(
    repo.openIssue(text, { html_url: 'javascript:1', type: { name: 'Bug' } }),
  )
  expect(event).toMatchObject({ title: 'a b c', url: undefined, labels: ['Bug'] })
  expect(event?.author?.isBot).toBe(true)
  expect(event).toHaveProperty('body', expect.stringMatching(/^word.*…$/))
})

test('a credential that was pasted into an issue is masked', async () => {
  const { repo, hear } = await setUp()
  const token = `ghp_${'a1B2c3'.repeat(6)}`
  const event = await hear(repo.openIssue({ title: `Try ${token}`, body: `Use ${token}` }))
  expect(JSON.stringify(event)).not.toContain(token)
})

test('an alert says what is affected, and never holds the secret', async () => {
  const { repo, hear } = await setUp()
  expect(await hear(repo.alert())).toMatchObject({
    body: expect.stringMatching(/^Package: lodash\n.*First patched version: 4\.17\.21\n/s),
  })
  const leak = JSON.stringify(await hear(repo.alert('secret_scanning')))
  expect(leak).toContain('Acme Key')
  expect(leak).not.toContain('the-leaked-value')
})

test('pushes and code scanning count only on the default branch', async () => {
  const { repo, hear } = await setUp()
  const elsewhere = { most_recent_instance: { ref: 'refs/pull/1/merge' } }
  expect(await hear(repo.alert('code_scanning', elsewhere))).toBeUndefined()
  expect(await hear(repo.push({ branch: 'next' }))).toBeUndefined()
  expect(await hear(repo.push({ title: 'Fix\n\nWhy' }))).toMatchObject({ title: 'Fix' })
})
