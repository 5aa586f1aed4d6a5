import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { examine } from '../../../src/cli/doctor/examine.ts'
import type { Environment } from '../../../src/config/settings.ts'
import { lockFolder } from '../../../src/db/lock.ts'
import { isoDay } from '../../../src/lib/text.ts'
import { searchWith } from '../../connectors/support.ts'
import { startFakeGitHub } from '../../support/fake-github.ts'
import { startFakeModel } from '../../support/fake-model.ts'
import { startFakeSearxng } from '../../support/fake-searxng.ts'
import { APP_TOKEN, BOT_TOKEN, startFakeSlack } from '../../support/fake-slack.ts'
import { startFakeTavily } from '../../support/fake-tavily.ts'
import { startFakeWikipedia } from '../../support/fake-wikipedia.ts'
import { sendJson, startLoopbackServer } from '../../support/loopback-server.ts'
import { newFolder, newStorage } from '../../support/storage.ts'

const BOTH_CALLS = {
  toolCalls: [
    ['look_up', { city: 'Bandung' }],
    ['look_up', { city: 'Medan' }],
  ],
}

async function using<Fake extends { close(): unknown }>(starting: Promise<Fake>): Promise<Fake> {
  const fake = await starting
  onTestFinished(async () => void (await fake.close()))
  return fake
}

async function doctor(
  settings: Environment,
  limitMs?: number,
): Promise<{ isWell: boolean; text: string }> {
  const lines: string[] = []
  const environment = { PORT: '0', RISET_SEARCH: 'none', RISET_DATA_DIR: newFolder(), ...settings }
  const isWell = await examine(environment, (line) => lines.push(line), limitMs)
  return { isWell, text: lines.join('\n').replace(/ +/g, ' ') }
}

function slackAt({ url }: { url: string }): Environment {
  return { SLACK_API_URL: `${url}/api/`, SLACK_BOT_TOKEN: BOT_TOKEN, SLACK_APP_TOKEN: APP_TOKEN }
}

test('what is not set up is skipped and says so, and no database is made', async () => {
  const folder = join(newFolder(), 'data')

  const { isWell, text } = await doctor({ RISET_DATA_DIR: folder })

  for (const name of ['Library', 'Search, wikipedia', 'GitHub', 'Models']) {
    expect(text).toContain(`skipped ${name}: `)
  }
  expect(text).toContain('warning Slack: no token is set')
  expect(isWell).toBe(true)
  expect(existsSync(folder)).toBe(false)
})

test('a sound set-up passes, with a warning for the model that has no price', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  const searxng = await using(startFakeSearxng())
  const model = await using(startFakeModel())
  searxng.pages.push({ title: 'Indonesia', text: 'Indonesia is an archipelago.' })
  model.play({ observer: () => BOTH_CALLS })

  const { isWell, text } = await doctor({
    ...slackAt(slack),
    ...searxng.env,
    ...model.env,
    ...(await newStorage()),
    RISET_FAST_MODEL: 'openai/gpt-5-mini',
    RISET_LIBRARY: newFolder({ 'notes.md': 'Notes' }),
  })

  const names = ['Slack', 'Slack scopes', 'Slack events', 'Library', 'Search, searxng']
  for (const name of [...names, 'Model fake/main', 'Model openai/gpt-5-mini']) {
    expect(text).toContain(`ok ${name}: `)
  }
  expect(text).toMatch(/ok Database: .*Postgres \d+ answers/)
  expect(text.match(/^warning.*/gm)).toEqual([expect.stringMatching(/fake\/main.*no known price/)])
  expect(isWell).toBe(true)
})

test.each([
  [undefined, /warning Contact: RISET_CONTACT is not set.* 10 requests.*\n → Set RISET_CONTACT/],
  ['Research team', /warning Contact: RISET_CONTACT holds no e-mail address or URL/],
  ['https://tim.example', /ok Contact: Wikipedia allows 200 requests/],
])('Wikipedia is tried with one request, and the contact %s is judged', async (contact, line) => {
  const wikipedia = await using(startFakeWikipedia())
  wikipedia.pages.push(
    ...['Indonesia', 'Java'].map((title) => ({ title, text: 'Indonesia.', language: 'en' })),
  )

  const { isWell, text } = await doctor({ ...wikipedia.env, RISET_CONTACT: contact })

  expect(text).toContain('ok Search, wikipedia: ')
  expect(text).toMatch(line)
  expect(wikipedia.requests).toHaveLength(1)
  expect(isWell).toBe(true)
})

test('an empty folder is named, and so is a subfolder that is no longer mounted', async () => {
  const [empty, docs] = [newFolder({}), newFolder({ 'a.md': 'Notes' })]
  mkdirSync(join(docs, 'nas'))
  renameSync(join(newFolder({ 'b.md': 'Notes' }), 'b.md'), join(docs, 'nas/b.md'))
  const settings = { RISET_LIBRARY: `${empty},${docs}`, RISET_DATA_DIR: newFolder() }
  await (await searchWith(settings))('notes')
  const bare = newFolder({})
  renameSync(join(docs, 'nas'), join(newFolder({}), 'away'))
  renameSync(bare, join(docs, 'nas'))

  const { text } = await doctor(settings)

  expect(text).toContain(`warning Library: ${empty} is empty`)
  expect(text).toContain(`warning Library: ${docs}/nas is empty`)
})

test('every invalid setting is named at once, without its value, and nobody is called', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  const mistakes = { PORT: 'eighty', DATABASE_URL: 'mysql://u:hunter22@db', RISET_MODLE: 'a/b' }

  const { isWell, text } = await doctor({ ...slackAt(slack), ...mistakes })

  expect(text).toContain('failed Settings: PORT is not valid\n → Give a free port number')
  expect(text).toContain('DATABASE_URL is not valid')
  expect(text).toContain('warning Settings: RISET_MODLE is not a setting')
  expect(text).not.toMatch(/eighty|hunter22/)
  expect([isWell, slack.calls]).toEqual([false, []])
})

test.each([
  'RISET_PERSON_TOKENS=500.000',
  'RISET_RUN_USD=1.000',
  'RISET_RUN_USD=2,50',
  'RISET_RUN_USD=0',
])('a limit such as %s, which could be misread, is refused', async (line) => {
  const [name, value] = line.split('=')
  expect((await doctor({ [name]: value })).text).toContain(`failed Settings: ${name} is not valid`)
})

test('a port that another program has fails, and a listed channel that Riset cannot see warns', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  const other = await using(
    startLoopbackServer((_request, response) => sendJson(response, 200, {})),
  )
  const { id } = slack.addChannel()
  const settings = { PORT: new URL(other.url).port, RISET_CHANNELS: `${id},CNOSUCH,dm` }

  const { isWell, text } = await doctor({ ...slackAt(slack), ...settings })

  expect(text).toContain('failed Port: PORT cannot be listened on')
  expect(text.match(/^\w+ Channel \w+/gm)).toEqual([`ok Channel ${id}`, 'warning Channel CNOSUCH'])
  expect(isWell).toBe(false)
})

test('an app without the scopes for group direct messages passes, and is told what they would add', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  for (const scope of ['mpim:read', 'mpim:history']) slack.scopes.delete(scope)
  const { id } = slack.addChannel({ type: 'mpim' })

  const { isWell, text } = await doctor({ ...slackAt(slack), RISET_CHANNELS: id })

  expect(text).toMatch(
    /warning Slack scopes: .*mpim:read, mpim:history.*group direct.*\n.*reinstall/,
  )
  expect(text).toContain('cannot see it without mpim:read')
  expect(isWell).toBe(true)
})

test('an app that is not yet an agent passes, and is told what that would add', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  slack.scopes.delete('assistant:write')

  const { isWell, text } = await doctor(slackAt(slack))

  expect(text).toMatch(/warning Slack scopes: .*assistant:write.*stop button\n.*reinstall/)
  expect(isWell).toBe(true)
})

test('a passing error of Slack’s is not blamed on the token', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  slack.suffer('org_login_required', () => true, Infinity)

  expect((await doctor(slackAt(slack))).text).toMatch(/not available just now.*org_login_required/)
})

test('a missing scope and each refused Slack token come with their remedies', async () => {
  const slack = await using(startFakeSlack('ws://127.0.0.1'))
  slack.scopes.delete('files:write')

  const first = await doctor({ ...slackAt(slack), SLACK_APP_TOKEN: 'xapp-wrong' })
  const second = await doctor({ ...slackAt(slack), SLACK_BOT_TOKEN: 'xoxb-wrong' })

  expect(first.text).toMatch(/the app lacks files:write\n → .*reinstall/)
  expect(first.text).toMatch(/SLACK_APP_TOKEN was refused.*\n → .*connections:write/)
  expect(second.text).toMatch(/SLACK_BOT_TOKEN was refused.*\n → Copy.*\nskipped Slack scopes/)
})

test('the process that has the embedded database is asked about it', async () => {
  const folder = newFolder({ postgres: 'Opening this would fail.' })
  const lock = await lockFolder(folder, async () => '[]')
  onTestFinished(() => ('release' in lock ? lock.release() : undefined))

  const { text } = await doctor({ RISET_DATA_DIR: folder })

  expect(text).toContain('ok Database: the embedded one answers, through the Riset that has it')
})

test('each place that cannot be searched fails alone, and says why', async () => {
  const searxng = await using(startFakeSearxng())
  const tavily = await using(startFakeTavily())
  searxng.failWith(403)

  const { text } = await doctor({
    ...searxng.env,
    ...tavily.env,
    TAVILY_API_KEY: 'wrong-key',
    RISET_SEARCH: 'searxng,tavily,bing',
    RISET_LIBRARY: join(newFolder(), 'absent'),
  })

  expect(text).toMatch(/failed Library: .*does not exist/)
  expect(text).toMatch(/failed Search, searxng: .*Add json under search.formats/)
  expect(text).toMatch(/failed Search, tavily: .*TAVILY_API_KEY.*\n → Copy the key again/)
  expect(text).toMatch(/failed Search, bing: .*\n → Choose from/)
  expect(text).toContain('4 failed.')
})

test('GitHub’s refusal of a token, of an App’s key and of a repository are told apart', async () => {
  const github = await using(startFakeGitHub())
  const { privateKey } = github.app()

  const { text } = await doctor({
    ...github.env,
    GITHUB_TOKEN: 'wrong-token',
    GITHUB_APP_ID: '1',
    GITHUB_APP_PRIVATE_KEY: privateKey,
    RISET_GITHUB_PRIVATE_REPOS: 'acme/api,other/*',
  })

  expect(text).toContain('failed GitHub token: GITHUB_TOKEN was refused')
  expect(text).toContain('failed GitHub App: GitHub refused its key')
  expect(text).toContain('failed GitHub, acme/api: its workflow runs cannot be read')
  expect(github.faults).toEqual([])
})

test('a permission that a token lacks is named, and so are the events of the webhook', async () => {
  const github = await using(startFakeGitHub())
  github.addRepository({ name: 'acme/api', isPrivate: true })

  const { text } = await doctor({ ...github.env, RISET_GITHUB_PRIVATE_REPOS: 'acme/api' })

  expect(text).toContain('GitHub, acme/api: its workflow runs can be read, but not its Checks\n')
  expect(text).toMatch(/ok GitHub webhook: .*check runs, .*statuses, deployment statuses/)
})

test('a token that GitHub accepts is shown by its owner', async () => {
  const github = await using(
    startLoopbackServer(({ url }, response) =>
      sendJson(response, url === '/user' ? 200 : 404, { login: 'riset-bot' }),
    ),
  )

  const { text } = await doctor({ GITHUB_API_URL: github.url, GITHUB_TOKEN: 'a-token' })

  expect(text).toContain('ok GitHub token: it belongs to riset-bot')
})

test('a model that only talks fails, and a key that a provider repeats is not printed', async () => {
  const model = await using(startFakeModel())
  const replies: Record<string, object> = {
    talker: { text: 'Bandung is a city.' },
    single: { toolCalls: BOTH_CALLS.toolCalls.slice(1) },
    busy: { busy: 'refusal', waitMs: 30_000 },
    locked: { status: 401, error: `Incorrect key ${model.env.RISET_MODEL_KEY}` },
  }
  model.play({ observer: (call: { model: string }) => replies[call.model] })

  const { text } = await doctor({ ...model.env, RISET_MODEL: 'a/talker,a/single,a/locked,a/busy' })

  expect(text).toContain('failed Model a/talker: it answered, but did not call the tool')
  expect(text).toMatch(/failed Model a\/busy: .*Too many requests.*\n → .*rate limit/)
  expect(text).toContain('ok Model a/single: it calls one tool at a time')
  expect(text).toMatch(
    /failed Model a\/locked: .*Incorrect key \[masked\].*\n → Correct RISET_MODEL_KEY/,
  )
})

test('providers are asked over their own protocols, and what is or will be retired is named', async () => {
  const model = await using(startFakeModel())
  model.play({ observer: () => BOTH_CALLS })
  const inDays = (days) => isoDay(new Date(Date.now() + days * 24 * 3600 * 1000))
  Object.assign(model.retirements, {
    'gpt-4o': inDays(15),
    'gpt-6.1-terra': inDays(400),
    'claude-haiku-4-5-20251001': inDays(60),
  })
  const keys = { ...model.envOf('OPENAI'), ...model.envOf('ANTHROPIC') }
  for (const [name, value] of Object.entries(keys)) vi.stubEnv(name, value)

  const { text } = await doctor({
    ...keys,
    RISET_MODEL: 'openai/gpt-6.1-terra,openai/gpt-4o,anthropic/claude-haiku-4-5,deepseek/x',
    RISET_FAST_MODEL: 'openai/gpt-5-mini,anthropic/claude-sonnet-4-5',
  })

  expect(model.faults).toEqual([])
  for (const line of [
    'ok Model anthropic/claude-haiku-4-5: it called a tool',
    'failed Model deepseek/x: DEEPSEEK_API_KEY is missing',
    `ok Retirement of openai/gpt-6.1-terra: not until ${inDays(400)}`,
    'warning Model openai/gpt-6.1-terra: it has no known price',
    `warning Retirement of openai/gpt-4o: it will be retired on ${inDays(15)}`,
    `warning Retirement of anthropic/claude-haiku-4-5: it will be retired on ${inDays(60)}`,
    'warning Retirement of anthropic/claude-sonnet-4-5: it is deprecated',
  ]) {
    expect(text).toContain(line)
  }
  expect(text).toMatch(/warning Model openai\/gpt-5-mini: .*no such model.*terra does its work/)
  expect(text).not.toContain('ok Retirement of openai/gpt-5-mini')
})

test('a base URL that lacks its version is named, and so is the key that was refused', async () => {
  const model = await using(startFakeModel())
  const keys = { ...model.envOf('OPENAI'), ...model.envOf('ANTHROPIC'), OPENAI_API_KEY: 'wrong' }
  keys.ANTHROPIC_BASE_URL = new URL(keys.ANTHROPIC_BASE_URL).origin
  for (const [name, value] of Object.entries(keys)) vi.stubEnv(name, value)

  const { text } = await doctor({ ...keys, RISET_MODEL: 'openai/a,anthropic/b' })

  expect(text).toMatch(/failed Model openai\/a: .*\n → Correct OPENAI_API_KEY/)
  expect(text).toMatch(/failed Model anthropic\/b: .*\n → .*version to ANTHROPIC_BASE_URL/)
})

test.each([
  ['ollama/qwen3', { tokens: 4096, isTold: true }, 'failed'],
  ['local/qwen3', { tokens: 4096 }, 'failed'],
  ['local/qwen3', { tokens: 16_384 }, 'warning'],
  ['ollama/qwen3', { tokens: 32_768, isTold: true }, 'ok'],
])('the context of %s at %o is judged: %s', async (name, context, state) => {
  const model = await using(startFakeModel())
  model.play({
    observer: (call) => (call.everything.includes('Medan') ? BOTH_CALLS : { text: '?' }),
  })
  model.context = context

  const { text } = await doctor({ ...model.env, RISET_MODEL: name })

  expect(text).toContain(`${state} Context of ${name}: `)
  expect(text.includes('OLLAMA_CONTEXT_LENGTH')).toBe(state !== 'ok')
})

test('a service that never answers fails when its time is up', async () => {
  const silent = await using(startLoopbackServer(() => undefined))

  const { isWell, text } = await doctor({ RISET_SEARCH: 'searxng', SEARXNG_URL: silent.url }, 50)

  expect(text).toMatch(/failed Search, searxng: no answer in time\n → See that its URL/)
  expect(isWell).toBe(false)
})
