import { readFileSync } from 'node:fs'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { z } from 'zod'
import { openPlugins } from '../../src/connectors/registry.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { searchAll } from '../../src/research/search.ts'
import { sendJson, startLoopbackServer } from '../support/loopback-server.ts'
import { exchangeRate } from '../support/plugins/exchange-rate.ts'
import { wiki } from '../support/plugins/wiki.ts'
import { factsIn, hold, json, leads, record, search, TOOLS, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const PLAN = 'Project Kestrel ships 420 tonnes of cocoa to Japan.'
const RATE = 'One USD buys 16250 IDR.'
const QUICK = 'quick: where does the cocoa go'

const requests = []
let isDown = false
const service = await startLoopbackServer(({ url }, response) => {
  requests.push(url)
  if (isDown) return sendJson(response, 503, {})
  if (url.startsWith('/rate?')) return sendJson(response, 200, { rate: 16250, date: '2026-12-30' })
  return sendJson(response, 200, [{ url: `${service.url}/plan`, title: 'Cocoa plan', text: PLAN }])
})
afterAll(service.close)

const closed = new Set()
const orders = {
  id: 'orders',
  description: 'Lists open orders.',
  input: z.object({}),
  isLocal: true,
  allows: (channelId) => !closed.has(channelId),
  execute: async () => [
    { source: { location: `${service.url}/orders`, title: 'Orders' }, text: PLAN },
  ],
}

const riset = useWorkspace({
  plugins: {
    connectors: [wiki(service.url)],
    tools: [exchangeRate(service.url), orders],
  },
})

const calls = (...toolCalls) => ({ toolCalls })
const rate = (from, to) => ['exchange-rate', { from, to }]

/** A researcher that takes these steps, and then records every passage that it was shown. */
const takes =
  (...steps) =>
  (call) =>
    steps[call.step] ??
    record(...tagged(call.everything, 'passage').map(({ id, text }) => ({ text, cites: [id] })))

const play = (periset) =>
  riset.model.play({
    supervisor: leads('Cocoa'),
    periset,
    penulis: (call) => json({ title: 'Cocoa', answer: factsIn(call) }),
  })
const both = takes(search('cocoa Japan'), calls(rate('USD', 'IDR')))
const lastResults = () => riset.model.callsBy('periset').at(-1).results

beforeEach(() => {
  requests.length = 0
  isDown = false
  play(both)
})

test('a connector and a tool are cited from Slack, and withheld once the channel is shared', async () => {
  const { channel, text, outcome } = await riset.ask(QUICK)

  const offered = [...TOOLS, 'exchange-rate', 'orders', 'recordFindings']
  expect(riset.model.callsBy('periset')[0].tools).toEqual(offered)
  expect(text).toContain(`${PLAN} [\\[1\\]](${service.url}/plan#`)
  expect(text).toContain(`${RATE} [\\[2\\]](${service.url}/rate?from=USD&to=IDR#`)
  expect(outcome.searched).toEqual(['library', 'wiki', 'exchange-rate'].map((name) => ({ name })))

  channel.isShared = true
  expect((await riset.followUp(channel, 'and how much?')).text).toContain('I have withheld')
})

test('a shared channel uses neither a private connector nor a private tool', async () => {
  const { text } = await riset.ask(QUICK, riset.slack.addChannel({ isShared: true }))

  expect(requests).toEqual(['/rate?from=USD&to=IDR'])
  expect(riset.model.callsBy('periset')[0].tools).not.toContain('orders')
  expect(text).toContain(RATE)
  expect(text.match(/Private sources were not used: this channel is shared/g)).toHaveLength(1)
  expect(text).not.toMatch(/\b(?:wiki|erp|orders)\b/)
  expect(JSON.stringify(riset.slack.calls)).not.toContain('Kestrel')
})

test('a private connector’s text does not go out in a tool’s input, and calls are counted together', async () => {
  const lists = [...'abcd'].map((name) => ['list', { name }])
  play(takes(search('cocoa Japan'), calls(rate(PLAN, 'IDR'), ...lists, rate('USD', 'IDR'))))
  const { outcome } = await riset.ask(QUICK)

  expect(requests).toEqual(['/search?q=cocoa%20Japan'])
  expect(outcome.searched).toContainEqual({ name: 'exchange-rate', outage: 'private-query' })
  expect(lastResults()[6]).toMatch(/^No more calls are allowed/)
})

test('a resumed run replays a call, and makes one with the same words in another order', async () => {
  const first = hold(takes(calls(rate('USD', 'IDR'))), ({ step }) => step === 1)
  play(first.behaviour)
  const channel = riset.slack.addChannel()
  await riset.command(channel, QUICK)
  await first.reached
  await riset.stop()
  play(takes(calls(rate('USD', 'IDR'), rate('IDR', 'USD'))))
  await riset.start()
  await riset.settled()

  expect(requests).toEqual(['/rate?from=USD&to=IDR', '/rate?from=IDR&to=USD'])
  expect(riset.threadIn(channel).text).toContain(RATE)
})

test('with the web ruled out, only what is local is asked or offered', async () => {
  play(takes(search('cocoa Japan'), calls(['orders', {}])))
  const { text } = await riset.ask(`${QUICK}. Do not search the web.`)

  expect(requests).toEqual([])
  expect(riset.model.callsBy('periset')[0].tools).toEqual([...TOOLS, 'orders', 'recordFindings'])
  expect(text).toContain(PLAN)
})

test('a plug-in that fails is an outage, and one that bars a channel is not offered there', async () => {
  isDown = true
  const channel = riset.slack.addChannel()
  closed.add(channel.id)
  const { outcome } = await riset.ask(QUICK, channel)

  expect(outcome).toMatchObject({ why: 'searchUnavailable', canRetry: true })
  expect(outcome.searched).toContainEqual({ name: 'wiki', outage: 'down' })
  expect(riset.logged).toContain('exchange-rate failed: The bank answered 503')
  expect(riset.model.callsBy('periset')[0].tools).not.toContain('orders')
})

test.each([
  [{ id: 'search' }, '“search” is taken'],
  [{ id: 'wiki' }, '“wiki” is taken'],
  [{ id: 'Open Orders' }, '“Open Orders” must be'],
  [{ input: z.string() }, 'orders must be a z.object'],
])('a bad tool is refused by name: %#', (fields, message) => {
  const plugins = { connectors: [wiki(service.url)], tools: [{ ...orders, ...fields }] }
  expect(() => openPlugins(plugins, riset.server.sources, console)).toThrow(message)
})

test('a tool’s area decides whether it is asked, and whether what it returns is kept', async () => {
  const plugins = { connectors: [], tools: [{ ...orders, area: 'web' }] }
  const { tools } = openPlugins(plugins, riset.server.sources, console)
  const { signal } = new AbortController()
  const foundIn = async (area) => {
    const scope = { ...ANYWHERE, areas: [area] }
    const { places, excerpts } = await searchAll(tools, { text: '', limit: 5, scope, signal }, {})
    return [places.length, excerpts.length]
  }

  expect([await foundIn('web'), await foundIn('library')]).toEqual([
    [1, 1],
    [0, 0],
  ])
})

test.each(['wiki', 'exchange-rate'])('the manual shows %s as it is tested', (name) => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
  const code = read(`../support/plugins/${name}.ts`).replace('../../../src/', '../../')
  expect(read('../../docs/extending.md')).toContain(code)
})
