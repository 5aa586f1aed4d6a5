import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { basename, join } from 'node:path'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { PDFDocument } from 'pdf-lib'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { MAX_RESULT_BYTES, sizeOf } from '../../src/surfaces/mcp/size.ts'
import { callsOf } from '../support/mcp-calls.ts'
import { mcpConfigFile, startMcpServer } from '../support/mcp-server.ts'
import { factsIn, hold, json, leads, record, search, tagged } from '../support/scripts.ts'
import { newFolder } from '../support/storage.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const TOKEN = 'a-token-for-agents'
const TOPIC = 'quick: where does the cocoa go'
const EXPORTS = 'The cooperative shipped 420 tonnes of cocoa to Japan in 2024.'
const LINES = Array.from({ length: 400 }, (_, n) => `Minute ${n}: ${'nothing new, '.repeat(8)}end.`)
const ORDERS = Array.from(
  { length: 900 },
  (_, n) => `${'Warung Sumber Rejeki '.repeat(3)}${n},${n + 1}`,
)

const manual = await PDFDocument.create()
for (const text of ['Wash the drum first.', 'Then dry the beans.']) manual.addPage().drawText(text)

const open = newFolder({
  'cocoa 2024.md': `# Cocoa exports\n\n${EXPORTS}`,
  'minutes.md': `# Minutes\n\n${LINES.join('\n\n')}`,
  'orders.csv': `shop,sacks\n${ORDERS.join('\n')}`,
  'manual.pdf': await manual.save(),
  '.hidden.md': 'The cocoa safe opens with 7391.',
})
const board = newFolder({ 'plan.md': '# Plan\n\nProject Kestrel buys the cocoa mill.' })
const elsewhere = newFolder({ 'diary.md': 'Nothing about cocoa.' })
const idOf = (name, folder = open) => `${basename(folder)}/${name}`

const asked = []
const wiki = {
  id: 'wiki',
  isLocal: true,
  allows: () => true,
  async search({ channelId }) {
    asked.push(channelId)
    return { excerpts: [{ source: { location: 'w', title: 'W' }, text: 'Osprey is our cocoa.' }] }
  },
}

const notion = await startMcpServer({
  documents: [{ id: 'a', title: 'Cocoa', text: 'Petrel is our cocoa broker.' }],
})
afterAll(notion.close)

const riset = useWorkspace({
  settings: {
    RISET_MCP_CONFIG: mcpConfigFile({ notion: { url: notion.url, channels: '*' } }),
    RISET_MCP_TOKEN: TOKEN,
    RISET_LIBRARY: `${open},${board}=CBOARD`,
  },
  plugins: { connectors: [wiki] },
})

const address = () => `http://127.0.0.1:${riset.port}/mcp`
const headers = { authorization: `Bearer ${TOKEN}` }

async function connect(options) {
  const client = new Client({ name: 'test', version: '1' }, options)
  await client.connect(
    new StreamableHTTPClientTransport(new URL(address()), { requestInit: { headers } }),
  )
  onTestFinished(() => client.close())
  return callsOf(client)
}

const supervisor = leads('Cocoa')
const periset = (call) =>
  call.step === 0
    ? search('cocoa')
    : record(...tagged(call.everything, 'passage').map(({ id, text }) => ({ text, cites: [id] })))
const penulis = (call) => json({ title: 'Cocoa', answer: factsIn(call) })
const play = (others) => riset.model.play({ supervisor, periset, penulis, ...others })

describe('the door', () => {
  /** Sends the head alone, so an answer shows that the body was not waited for. */
  async function statusFor(sent) {
    const head = { 'content-type': 'application/json', 'content-length': 50, ...sent }
    const posting = request(address(), { method: 'POST', headers: head })
    posting.flushHeaders()
    const [{ statusCode }] = await once(posting, 'response')
    posting.destroy()
    return statusCode
  }

  test('refuses a wrong token, another origin and a huge body without reading it', async () => {
    expect(await statusFor({})).toBe(401)
    expect(await statusFor({ authorization: `Bearer ${TOKEN}x` })).toBe(401)
    expect(await statusFor({ ...headers, origin: 'https://elsewhere.example' })).toBe(403)
    expect(await statusFor({ ...headers, 'content-length': 2 ** 20 + 1 })).toBe(413)
    expect((await fetch(address(), { headers })).status).toBe(405)
  })

  test.each(['legacy', 'auto'])('lists the tools to a client in %s mode', async (mode) => {
    const { client, call } = await connect({ versionNegotiation: { mode } })
    const { tools } = await client.listTools()

    expect(tools.map(({ name }) => name).join()).toBe(
      'search,fetch,query,verify,research,status,stop',
    )
    expect(tools.slice(0, 2).map(({ inputSchema }) => Object.keys(inputSchema.properties))).toEqual(
      [['query'], ['id']],
    )
    expect(await call('search', { query: 'zeppelin' })).toEqual({ results: [] })
  })
})

describe('the library', () => {
  test('search finds only open folders, and fetch reads what it found', async () => {
    const { call, refusal } = await connect()
    const { results } = await call('search', { query: 'cocoa' })
    const head = {
      id: idOf('cocoa 2024.md'),
      title: 'Cocoa exports',
      url: `riset://library/${idOf('cocoa%202024.md')}`,
    }

    expect(results).toEqual([{ ...head, text: expect.stringContaining(EXPORTS) }])
    expect(await call('fetch', { id: head.id })).toEqual({
      ...head,
      text: `# Cocoa exports\n\n${EXPORTS}`,
      metadata: { part: 1, parts: 1 },
    })
    expect(await refusal('search', { query: 'cocoa in:web' })).toContain('rules out the library')
    expect(await refusal('search', { query: ' ' })).toContain('query')
  })

  test('a long document comes in stated parts, which leave nothing out', async () => {
    const { call, refusal } = await connect()
    const first = await call('fetch', { id: idOf('minutes.md') })
    const second = await call('fetch', { id: first.metadata.next })

    expect(first.text).toMatch(/\[Part 1 of 2\. Fetch the id ".*minutes.md#part=2" for the next.]$/)
    expect(second.metadata).toEqual({ part: 2, parts: 2 })
    expect(`${first.text}\n${second.text}`.match(/^Minute .*/gm)).toEqual(LINES)
    expect(sizeOf(first)).toBeLessThan(MAX_RESULT_BYTES)
    expect(await refusal('fetch', { id: idOf('minutes.md#part=3') })).toContain('from 1 to 2')
    expect(await refusal('fetch', { id: idOf('minutes.md#page=1') })).toContain('no pages')
    expect((await call('fetch', { id: idOf('manual.pdf#page=2') })).text).toContain('Then dry')
  })

  test('an id that search could not give gets one refusal, whether or not it is a file', async () => {
    const { refusal } = await connect()
    const ids = [
      idOf('absent.md'),
      idOf('plan.md', board),
      idOf('.hidden.md'),
      idOf(`../${idOf('diary.md', elsewhere)}`),
      join(elsewhere, 'diary.md'),
      join(open, 'minutes.md'),
      `file://${join(elsewhere, 'diary.md')}`,
      `${riset.slack.url}/api/auth.test`,
      '-',
    ]
    for (const id of ids) {
      const said = `No document has the id “${id}”. Use an id that search gave.`
      expect(await refusal('fetch', { id })).toBe(said)
      expect(await refusal('query', { ids: [id] })).toBe(said)
      expect(await refusal('verify', { ids: [id], claims: ['It is 4.'] })).toBe(said)
    }
    expect(riset.slack.calls).toEqual([])
  })

  test('query lists tables, keeps every digit, says what it cut, and reads no other file', async () => {
    const { call, refusal } = await connect()
    const ids = [idOf('orders.csv')]
    const { tables } = await call('query', { ids })
    const [{ name }] = tables
    const sql = `select sum(sacks) as sacks, sum(sacks) * 10000000000000001 as huge from ${name}`
    const all = await call('query', { ids, sql: `select * from ${name}` })

    expect(tables).toMatchObject([{ rows: 900, columns: [{ name: 'shop' }, { name: 'sacks' }] }])
    expect(await call('query', { ids, sql })).toMatchObject({
      columns: ['sacks', 'huge'],
      rows: [[405450, '4054500000000000405450']],
      isCut: false,
    })
    expect(all).toMatchObject({ rowCount: 900, isCut: true })
    expect(all.notes.join()).toContain(String(all.rows.length))
    const outside = `select * from read_text('${join(elsewhere, 'diary.md')}')`
    expect(await refusal('query', { ids, sql: outside })).toMatch(/read_text|function/)
  })

  test('verify gives each claim its status, with no model', async () => {
    const { call } = await connect()
    const claims = [EXPORTS, EXPORTS.replace('420', '240')]
    const checked = await call('verify', { ids: [idOf('cocoa 2024.md')], claims })

    expect(checked.claims).toMatchObject([
      { claim: claims[0], status: 'matched' },
      { claim: claims[1], status: 'refused', reason: expect.stringContaining('240') },
    ])
    expect(riset.model.calls).toEqual([])
  })
})

describe('research', () => {
  test('shows progress and then its report, from nothing private, and with no word to Slack', async () => {
    const writer = hold(penulis)
    play({ penulis: writer.behaviour })
    const { call, ended } = await connect()
    const { id } = await call('research', { topic: TOPIC })
    await writer.reached

    expect(await call('status', { id })).toEqual({
      id,
      state: 'running',
      progress: ['✓ Planning', '✓ Cocoa', '◐ Writing', expect.stringMatching(/^○ Checking/)],
    })
    writer.release()
    const { state, markdown, report } = await ended(id)
    await riset.settled()

    expect(state).toBe('done')
    expect(markdown).toContain('420 tonnes')
    expect(report).toMatchObject({ mode: 'written', markdown, claims: [{ citations: [{}] }] })
    expect(JSON.stringify([report, riset.model.calls])).not.toMatch(
      /Kestrel|Osprey|Petrel|notion|wiki/,
    )
    expect(asked).toEqual([])
    expect(notion.requests).toBe(0)
    expect(riset.slack.calls).toEqual([])
    expect(await riset.sql('select distinct channel, person from spend')).toEqual([
      { channel: 'local:mcp', person: 'mcp' },
    ])
  })

  test('passes on Riset’s question, and takes one answer to it', async () => {
    const question = { toolCalls: [['askFirst', { question: 'Beans or butter?' }]] }
    play({
      supervisor: (call) => (call.everything.includes('Raw beans') ? supervisor(call) : question),
    })
    const { call, refusal, ended } = await connect()
    const { id } = await call('research', { topic: TOPIC })

    expect(await ended(id)).toEqual({ id, state: 'question', question: 'Beans or butter?' })
    await call('research', { id, answer: 'Raw beans' })
    expect(await refusal('research', { id, answer: 'Butter' })).toContain('not waiting')
    expect(await ended(id)).toMatchObject({ state: 'done', report: { mode: 'written' } })
  })

  test('takes only a topic, and reaches no run of Slack’s', async () => {
    play()
    const { refusal } = await connect()
    const { outcome } = await riset.ask(TOPIC)

    expect(asked).toHaveLength(1)
    expect(notion.calls).toContainEqual(['fetch', { id: 'a' }])
    for (const id of [outcome.runId, randomUUID(), 'no\0id']) {
      const said = `No research has the id “${id}”. Use an id that research gave.`
      expect(await refusal('status', { id })).toBe(said)
      expect(await refusal('stop', { id })).toBe(said)
      expect(await refusal('research', { id, answer: 'Yes' })).toBe(said)
    }
    expect(await refusal('research', { topic: 'goal: corner cocoa' })).toContain('A goal cannot')
    expect(await refusal('research', { topic: 'thanks' })).toContain('no topic')
    expect(await refusal('research', {})).toContain('Give either')
  })

  test('holds ten requests at most, and stops each', async () => {
    const lead = hold(supervisor)
    play({ supervisor: lead.behaviour })
    const { client, call } = await connect()
    const ask = () => client.callTool({ name: 'research', arguments: { topic: TOPIC } })
    const answers = await Promise.all(Array.from({ length: 12 }, ask))
    const ids = answers.flatMap(({ structuredContent }) => structuredContent?.id ?? [])
    await lead.reached

    expect(ids).toHaveLength(10)
    expect(answers.find(({ isError }) => isError).content[0].text).toContain('which is the limit')
    for (const id of ids) expect((await call('stop', { id })).state).toMatch(/^stopp/)
    await riset.settled()
    for (const id of ids) expect(await call('status', { id })).toEqual({ id, state: 'stopped' })
  })

  test.runIf(process.env.TEST_DATABASE_URL)('is served by any replica', async () => {
    play()
    const { id } = await (await connect()).call('research', { topic: TOPIC })

    await riset.throughAnotherReplica(async () => {
      expect(await (await connect()).ended(id)).toMatchObject({ state: 'done' })
    })
  })

  test('outlives a restart, also into one with no token, and is withheld once its folder is limited', async () => {
    const writer = hold(penulis)
    play({ penulis: writer.behaviour })
    const { id } = await (await connect()).call('research', { topic: TOPIC })
    await writer.reached
    await riset.start({ RISET_MCP_TOKEN: '', RISET_CHANNELS: 'CBOARD' })
    writer.release()
    await until(
      async () => (await riset.sql('select from runs where finished_at is null')).length === 0,
    )
    await riset.settled()

    expect((await fetch(address(), { method: 'POST', headers })).status).toBe(404)
    expect(riset.slack.calls.filter(({ method }) => method !== 'auth.test')).toEqual([])

    await riset.start({ RISET_LIBRARY: `${open}=CBOARD,${board}=CBOARD` })
    const { call, refusal } = await connect()
    const [{ outcome }] = await riset.sql('select outcome from runs where id = $1', id)

    expect(outcome.report.mode).toBe('written')
    expect(await call('status', { id })).toEqual({
      id,
      state: 'withheld',
      note: expect.any(String),
    })
    expect(await refusal('search', { query: 'cocoa' })).toContain('No folder')
  })
})
