import { afterAll, beforeEach, expect, test } from 'vitest'
import { z } from 'zod'
import { mcpConfigFile, startMcpServer, textResult } from '../support/mcp-server.ts'
import {
  factsIn,
  followsUp,
  json,
  leads,
  record,
  research,
  search,
  TOOLS,
  tagged,
  write,
} from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const PLAN = 'Project Kestrel ships 420 tonnes of cocoa to Japan.'
const REASON = 'The state must be either open or closed'
const QUICK = 'quick: where does the cocoa go'
const ORDERS = Array.from({ length: 900 }, (_, n) => ({ buyer: `Buyer ${n}`, tonnes: 1000 + n }))

const wiki = await startMcpServer({
  documents: [{ id: 'plan', title: 'Cocoa plan', text: PLAN, url: 'https://wiki.example/plan' }],
})
const erp = await startMcpServer({
  tools: {
    orders: {
      input: z.object({ state: z.string().describe('Open or closed'), limit: z.int().optional() }),
      run: ({ state }) =>
        state === 'open' ? textResult(ORDERS) : { ...textResult(REASON), isError: true },
    },
  },
})
const dead = await startMcpServer()
dead.status = 503
afterAll(() => Promise.all([wiki.close(), erp.close(), dead.close()]))

const SERVERS = {
  wiki: { url: wiki.url, channels: '*' },
  erp: { url: erp.url, tools: ['orders'], channels: ['*'] },
  dead: { url: dead.url, tools: ['report'], channels: ['*'] },
  mine: { url: wiki.url },
}
const riset = useWorkspace({ settings: { RISET_MCP_CONFIG: mcpConfigFile(SERVERS) } })

const calls = (...toolCalls) => ({ toolCalls })
const orders = (state) => ['erp__orders', { state }]
const recordLast = (call) => {
  const [{ id, text }] = tagged(call.results.at(-1), 'passage')
  return record({ text: text.split('\n').at(-1), cites: [id] })
}
const play = (steps, supervisor = leads('Cocoa')) =>
  riset.model.play({
    supervisor,
    periset: (call) => steps[call.step] ?? recordLast(call),
    penulis: (call) => json({ title: 'Cocoa', answer: factsIn(call) }),
  })
const researcher = () => riset.model.callsBy('periset').at(-1)

beforeEach(() => {
  for (const server of [wiki, erp]) server.calls.length = 0
})

test('a server is cited, gets its own words back, and gets no other’s', async () => {
  play([
    search('cocoa Japan'),
    calls(orders(PLAN)),
    calls(orders('all')),
    calls(orders(REASON)),
    search(REASON),
    search(PLAN),
  ])
  const { text, outcome } = await riset.ask('where does the cocoa go. Do not search the web.')

  expect(researcher().tools).toEqual([...TOOLS, 'erp__orders', 'recordFindings'])
  const offered = researcher().body.tools.find((one) => one.function.name === 'erp__orders')
  expect(offered.function.parameters).toMatchObject({
    properties: { state: { type: 'string', description: 'Open or closed' } },
    required: ['state'],
  })
  expect(wiki.calls).toEqual([
    ['search', { query: 'cocoa Japan' }],
    ['fetch', { id: 'plan' }],
    ['search', { query: PLAN }],
  ])
  expect(erp.calls.map(([, { state }]) => state)).toEqual(['all', REASON])
  expect(researcher().results[2]).toContain(`<tool-error>${REASON}</tool-error>`)
  expect(await riset.sql('select from passages where text like $1', `%${REASON}%`)).toEqual([])
  expect(text).toContain('[Cocoa plan](https://wiki.example/plan) · wiki')
  expect(text).toContain('dead (unavailable)')
  expect(outcome.searched).toContainEqual({ name: 'erp', outage: 'refused' })
})

test('neither a shared channel nor in:web uses a server', async () => {
  const steps = [search('mobil listrik cocoa'), calls(['list', {}]), record()]
  play(steps)
  const { text } = await riset.ask(QUICK, riset.slack.addChannel({ isShared: true }))
  expect(text.match(/Private sources were not used: this channel is shared/g)).toHaveLength(1)
  expect(text).not.toMatch(/\b(?:wiki|erp|orders)\b/)
  expect(text).not.toContain('mine')
  await riset.ask(`${QUICK} in:web`)

  expect(wiki.calls).toEqual([])
  expect(riset.model.callsBy('periset').flatMap(({ tools }) => tools)).not.toContain('erp__orders')
})

test('a result is queried whole after a restart, and withheld once its server is removed', async () => {
  play([calls(orders('open'))])
  const { channel, text } = await riset.ask(QUICK)
  expect(text).toContain('orders · erp · asked for “state: open”')
  await riset.start()
  const sql = 'select sum(tonnes) from orders'
  play(
    [calls(['list', { name: 'orders' }]), calls(['query', { documents: ['d1'], sql }])],
    followsUp(research('Total'), write()),
  )

  expect((await riset.followUp(channel, 'and how many tonnes in all?')).text).toMatch(/1,?304,?550/)
  expect(tagged(researcher().results[0], 'document')).toMatchObject([{ id: 'd1' }])
  expect(erp.calls).toHaveLength(1)

  await riset.start({ RISET_MCP_CONFIG: mcpConfigFile({ wiki: SERVERS.wiki }) })
  expect((await riset.followUp(channel, 'and the largest?')).text).toContain('I have withheld')
})
