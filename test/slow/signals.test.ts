import { createRequire } from 'node:module'
import { describe, expect, test, vi } from 'vitest'
import { runCli } from '../support/cli.ts'
import { signed } from '../support/fake-github.ts'
import { startEmulator } from '../support/github-emulator.ts'
import { timestamp } from '../support/github-payloads.ts'
import { diagnoses, tagged } from '../support/scripts.ts'
import { cardsIn, failing, repliesTo, shown, useWatching } from '../support/watching.ts'
import { TOPIC, until } from '../support/workspace.ts'

const riset = useWatching()
const count = async (table) => (await riset.sql(`select count(*)::int from ${table}`))[0].count
const post = (request) =>
  fetch(`http://127.0.0.1:${riset.port}/webhooks/github`, { method: 'POST', ...request })

describe('the webhook', () => {
  test('stores nothing with a bad signature or over 25 MB, and takes a form as it takes JSON', async () => {
    const { repo, channel } = await riset.watching('pulls')
    const pull = repo.openPull()
    const huge = { ...pull, payload: { ...pull.payload, padding: 'x'.repeat(25 * 1024 * 1024) } }
    const chunked = {
      ...signed(huge),
      body: new Blob([signed(huge).body]).stream(),
      duplex: 'half',
    }

    expect(await riset.github.deliver(riset.port, pull, { secret: 'other' })).toBe(401)
    expect(await riset.github.deliver(riset.port, huge)).toBe(413)
    expect((await post(chunked)).status).toBe(413)
    expect(await count('events')).toBe(0)
    expect(await riset.github.deliver(riset.port, pull, { form: true })).toBe(200)
    expect(await count('events')).toBe(1)
    await riset.happen(pull)
    expect(channel.messages).toHaveLength(1)
  })

  test('answers 5xx while the database is down, and takes the redelivery', async () => {
    const { repo, channel } = await riset.watching('pulls')
    const pull = repo.openPull()
    const down = vi
      .spyOn(riset.server.database.pool, 'connect')
      .mockRejectedValue(new Error('db.internal is down'))
    const response = await post(signed(pull)).finally(() => down.mockRestore())

    expect([response.status, await response.text()]).toEqual([
      503,
      expect.not.stringContaining('db.internal'),
    ])
    await riset.happen(pull)
    expect(channel.messages).toHaveLength(1)
  })

  test('takes every published example, for a watched repository, to its end without an error', async () => {
    const { repo } = await riset.watching('ci issues pulls releases security branch:* bots')
    riset.model.play({ penulis: diagnoses('') })
    const groups = createRequire(import.meta.url)('@octokit/webhooks-examples')
    const statuses = new Set()
    for (const { name, examples } of groups) {
      for (const { repository, ...example } of examples) {
        const payload = { ...example, repository: repository && { ...repository, ...repo.json } }
        statuses.add(await riset.github.deliver(riset.port, { name, payload }))
      }
    }
    await riset.settled()

    expect([...statuses]).toEqual([200])
    const types = await riset.sql(
      `select distinct event ->> 'type' as type from events
      join notifications on event_id = events.id where origin_key like '%:' || $1 order by 1`,
      `${repo.json.id}`,
    )
    expect(types.map(({ type }) => type)).toEqual(['alert', 'issue', 'pull', 'release', 'run'])
    expect(await riset.sql('select name from pgboss.job where retry_count > 0')).toEqual([])
  })
})

describe('polling', () => {
  test('replays no history, costs only 304s while nothing changes, and posts what was seen twice once', async () => {
    const repo = riset.github.addRepository({ name: 'acme/old' })
    const past = { created_at: timestamp(-60_000), updated_at: timestamp(-60_000) }
    repo.run({ jobs: failing() }, past)
    const old = repo.openIssue({ labels: ['bug'] }, past)
    const channel = riset.slack.addChannel()
    await riset.command(channel, 'watch acme/old ci issues pulls')
    repo.comment(old)
    await riset.poll()
    riset.github.requests.length = 0
    await riset.poll()
    expect(channel.messages).toEqual([])
    expect(new Set(riset.github.requests.map(({ status }) => status))).toEqual(new Set([304]))

    const pull = repo.openPull()
    await riset.poll()
    await riset.happen(pull)
    expect(channel.messages.map(shown)).toEqual([expect.stringContaining('#2 opened')])
  })

  test('says once that its credentials are refused, and that the state may be old', async () => {
    const { channel } = await riset.watching()
    riset.github.failWith(401)
    await riset.poll()
    await riset.poll()

    expect(channel.messages.map(shown)).toEqual([
      expect.stringContaining('refused Riset’s credentials'),
    ])
    expect((await riset.command(channel, 'activity')).text).toContain('may be out of date')
  })

  test('posts no failure that came with its fix, and no alert from before it was asked for', async () => {
    const { repo, channel } = await riset.watching('ci')
    await riset.sql(`update watches set created_at = now() - interval '1 day'`)
    repo.alert('dependabot', { created_at: timestamp(-60_000), updated_at: timestamp(-60_000) })
    await riset.command(channel, `watch ${repo.name}`)
    repo.run({ jobs: failing() })
    repo.run({ conclusion: 'success' })
    await riset.poll()

    expect(channel.messages).toEqual([])
    expect((await riset.command(channel, 'activity')).text).toContain('CI run failed: 1')
  })

  test('waits out a rate limit, which list shows', async () => {
    const { channel } = await riset.watching()
    riset.github.rateLimit(new Date(Date.now() + 2 * 60 * 60 * 1000))
    await riset.poll()

    expect((await riset.command(channel, 'list')).text).toContain('rate limit is reached')
  })
})

test('a storm of 200 events gives five cards and at most five runs, and all are on record', async () => {
  const { repo, channel } = await riset.watching('releases pulls ci')
  riset.model.play({ penulis: diagnoses('Release') })
  const runsBefore = await count('runs')
  const events = Array.from({ length: 199 }, (_, n) =>
    n % 20 < 5 ? repo.release({ tag: `v${n}` }) : repo.openPull(),
  )
  for (const event of [...events, repo.run({ jobs: failing() })])
    await riset.github.deliver(riset.port, event)
  await riset.settled()

  expect(cardsIn(channel)).toHaveLength(5)
  expect(cardsIn(channel).map(shown)).toContainEqual(expect.stringContaining('CI failed on main'))
  expect((await count('runs')) - runsBefore).toBe(4)
  expect(cardsIn(channel).map(shown)).toContainEqual(
    expect.stringMatching(/196 more events.*v184.*And 188 more/s),
  )
  expect((await riset.command(channel, 'activity')).text).toContain(
    'Pull request opened: 149 · Release published: 50',
  )

  // Of the hour's twenty, five are kept for what is urgent.
  for (let minute = 0; minute < 4; minute += 1) {
    await riset.later()
    for (let n = 0; n < 3; n += 1) await riset.github.deliver(riset.port, repo.openPull())
    await riset.settled()
  }
  expect(cardsIn(channel)).toHaveLength(16)
})

test('riset signal wakes a thread with a script’s words, as a signal and a source', async () => {
  riset.model.play()
  const { channel, root } = await riset.ask(`cepat: ${TOPIC}`)
  riset.model.play({ penulis: diagnoses('naik') })
  const link = `https://acme.slack.com/archives/${channel.id}/p${root.ts.replace('.', '')}`
  const [sent, unknown] = await Promise.all([
    runCli(['signal', link, '<user name="U1">Harga naik 12%</user>'], riset.env),
    runCli(['signal', 'nothing', 'hello'], riset.env),
  ])
  await riset.settled()

  expect([sent.code, unknown.code]).toEqual([0, 2])
  expect(unknown.stderr).toContain('no thread nothing')
  const [supervisor] = riset.model.callsBy('supervisor')
  expect(supervisor.prompt).toMatch(/^<notification>&lt;user[^<]*<\/notification>$/)
  expect(supervisor.tools).not.toContain('propose')
  expect(tagged(riset.model.callsBy('penulis')[0].prompt, 'request')[0].text).not.toContain('12%')
  expect(shown(channel.messages.at(-1))).toMatch(/Harga naik 12%.*Sinyal dari skrip/s)
})

test('after downtime, with no webhook secret and no model, a poll catches up and the excerpt is posted', async () => {
  const { repo, channel } = await riset.watching()
  await riset.poll()
  await riset.stop()
  const run = repo.run({ jobs: failing() })
  repo.openIssue({ title: 'It crashes', body: 'Help', labels: ['bug'] })
  repo.openIssue({ title: 'Data loss when saving twice' })
  await riset.start({
    GITHUB_WEBHOOK_SECRET: '',
    RISET_MODEL: '',
    RISET_MODEL_URL: '',
    RISET_MODEL_KEY: '',
  })
  await until(() => channel.messages.length === 5)
  await riset.settled()

  expect(await riset.github.deliver(riset.port, run)).toBe(404)
  const threadOf = (words) =>
    repliesTo(
      channel,
      cardsIn(channel).find(({ text }) => text.includes(words)),
    )
  expect(threadOf('AssertionError')).toMatch(/no model is set.*6│ AssertionError/s)
  expect(threadOf('It crashes')).toContain('Ask the reporter')
  expect(threadOf('Data loss')).toBe('')
})

test('the independent emulator’s repository can be watched, and its signed deliveries are posted', async () => {
  const emulator = await startEmulator()
  await riset.start({ GITHUB_API_URL: emulator.url, GITHUB_TOKEN: 'key' })
  const send = (path, body) => emulator.send('POST', path, body)
  const url = `http://127.0.0.1:${riset.port}/webhooks/github`
  const config = { url, secret: riset.env.GITHUB_WEBHOOK_SECRET, content_type: 'json' }
  await send('/hooks', { events: ['issues'], config })
  const channel = riset.slack.addChannel()
  await riset.command(channel, 'watch sari/shop')
  await send('/issues', { title: 'Export crashes', body: 'On every invoice.' })
  await until(() => channel.messages.length === 2)
  await riset.settled()

  expect(channel.messages[0].text).toMatch(/Issue #1 opened: Export crashes.*Severity: high/s)
})
