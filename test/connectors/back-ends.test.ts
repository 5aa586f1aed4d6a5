import type { ServerResponse } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { askBackEnd } from '../../src/connectors/web/back-ends/back-end.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { startFakeWikipedia } from '../support/fake-wikipedia.ts'
import { newFolder } from '../support/folders.ts'
import { sendJson, startLoopbackServer } from '../support/loopback-server.ts'
import { locationsOf, log, searchWith } from './support.ts'

const NICKEL = { title: 'Nikel', text: 'Ekspor nikel naik tajam.', date: '2024-06-17' }

async function startBoth() {
  const [tavily, wikipedia] = await Promise.all([startFakeTavily(), startFakeWikipedia()])
  onTestFinished(tavily.close)
  onTestFinished(wikipedia.close)
  return { tavily, wikipedia, env: { ...tavily.env, ...wikipedia.env, RISET_SEARCH: undefined } }
}

async function searchAnswering(answer: (response: ServerResponse) => unknown) {
  const server = await startLoopbackServer((_, response) => answer(response))
  onTestFinished(server.close)
  return searchWith({ RISET_SEARCH: 'tavily', TAVILY_API_URL: server.url, TAVILY_API_KEY: 'key' })
}

test('a back end with a key comes first, and when it answers no other is asked', async () => {
  const { tavily, wikipedia, env } = await startBoth()
  const text = `${'Cuaca cerah. '.repeat(80)}\n\n## Tambang\n\n${NICKEL.text}`
  tavily.pages.push({ ...NICKEL, text, url: 'https://www.koran.example/nikel' })
  const source = {
    location: 'https://www.koran.example/nikel',
    title: 'Nikel',
    publisher: 'koran.example',
    date: '2024-06-17',
  }
  expect(await (await searchWith(env))('ekspor nikel')).toMatchObject({
    excerpts: [{ source, text: `Tambang\n${NICKEL.text}` }],
    places: [{ name: 'Tavily' }],
    skipped: [],
  })
  expect(wikipedia.requests).toEqual([])
})

test.each([
  [401, 'bad-key'],
  [429, 'rate-limited'],
  [432, 'quota-spent'],
  [433, 'quota-spent'],
  [500, 'down'],
])('status %i from Tavily is reported as %s, and Wikipedia is asked', async (status, outage) => {
  const { tavily, wikipedia, env } = await startBoth()
  tavily.failWith(status)
  wikipedia.pages.push(NICKEL)
  const result = await (await searchWith(env))('ekspor nikel')
  expect(result.places).toEqual([{ name: 'Tavily', outage }, { name: 'Wikipedia' }])
  expect(locationsOf(result)).toEqual(['https://id.wikipedia.org/wiki/Nikel'])
})

test('results that are beside the point, or not on the web, count as none', async () => {
  const { tavily, env } = await startBoth()
  tavily.pages.push({ title: 'Kopi', text: 'Ekspor kopi turun.' })
  for (const url of ['javascript:alert(1)', 'file:///nikel', 'nikel'])
    tavily.pages.push({ ...NICKEL, url })
  expect(await (await searchWith(env))('ekspor nikel tajam')).toMatchObject({
    excerpts: [],
    places: [{ name: 'Tavily' }, { name: 'Wikipedia' }],
  })
})

test('library and web passages are ranked together', async () => {
  const { tavily } = await startBoth()
  tavily.pages.push({ ...NICKEL, url: 'https://koran.example/' })
  const folder = newFolder({
    'a.md': 'Ekspor nikel stabil.',
    'b.md': 'Harga ekspor nikel naik tajam.',
  })
  const search = await searchWith({ ...tavily.env, RISET_LIBRARY: folder })
  expect(locationsOf(await search('harga ekspor nikel naik'))).toEqual([
    'b.md',
    'https://koran.example/',
    'a.md',
  ])
})

test('a very long question is shortened to what each service takes', async () => {
  const { env } = await startBoth()
  const question = Array.from({ length: 200 }, (_, n) => `kata${n}`).join(' ')
  const { places } = await (await searchWith(env))(question)
  expect(places).toEqual([{ name: 'Tavily' }, { name: 'Wikipedia' }])
})

test('Wikipedia answers a natural question from both editions, without their link lists', async () => {
  const { wikipedia } = await startBoth()
  const text =
    'Logam.\n\n== Niaga ==\nEkspor nikel Sulawesi naik.\n\n== Pranala luar ==\nEkspor nikel Sulawesi'
  wikipedia.pages.push(
    { ...NICKEL, text },
    { title: 'Nickel', text: 'Sulawesi: ekspor nikel.', language: 'en' },
  )
  const search = await searchWith({ ...wikipedia.env, RISET_CONTACT: 'ops@tim.example' })
  const { excerpts } = await search(
    'Tolong jelaskan, bagaimana perkembangan ekspor nikel dari Sulawesi?',
  )
  expect(excerpts.map((excerpt) => [excerpt.text, excerpt.source.date]).sort()).toEqual([
    ['Niaga\nEkspor nikel Sulawesi naik.', '2024-06-17'],
    ['Sulawesi: ekspor nikel.', undefined],
  ])
  expect(wikipedia.requests[0]?.userAgent).toMatch(/^Riset\/\S+ \(ops@tim\.example\)$/)
})

test('searches that run together stay within three requests to Wikipedia', async () => {
  const { wikipedia } = await startBoth()
  wikipedia.pages.push(...['A', 'B', 'C'].map((title) => ({ ...NICKEL, title })))
  const search = await searchWith({ ...wikipedia.env, RISET_CONTACT: 'ops@tim.example' })
  const results = await Promise.all([1, 2, 3, 4].map(() => search('ekspor nikel')))
  expect(results.map(({ excerpts }) => excerpts.length)).toEqual([3, 3, 3, 3])
  expect(wikipedia.requests.filter(({ isThrottled }) => isThrottled)).toEqual([])
})

test.each([
  [200, 'down'],
  [403, 'down'],
  [429, 'rate-limited'],
])('an error from Wikipedia with status %i is reported as %s', async (status, outage) => {
  const { wikipedia } = await startBoth()
  wikipedia.failWith(status)
  const { places } = await (await searchWith(wikipedia.env))('nikel')
  expect(places).toEqual([{ name: 'Wikipedia', outage }])
})

test.each([
  { retryAfter: '0', refusals: 1, requests: 2, outage: undefined },
  { retryAfter: '0', refusals: 9, requests: 2, outage: 'rate-limited' },
  { retryAfter: '600', refusals: 1, requests: 1, outage: 'rate-limited' },
])('only a short Retry-After is honoured, and once: %o', async (expected) => {
  let requests = 0
  const search = await searchAnswering((response) => {
    requests += 1
    if (requests > expected.refusals) sendJson(response, 200, { results: [] })
    else response.writeHead(429, { 'retry-after': expected.retryAfter }).end()
  })
  expect((await search('nikel')).places[0]?.outage).toBe(expected.outage)
  expect(requests).toBe(expected.requests)
})

test.each<[string, (response: ServerResponse) => unknown]>([
  ['a login page', (response) => response.end('<html>Masuk</html>')],
  ['JSON of another shape', (response) => sendJson(response, 200, { hits: [] })],
  ['a dropped connection', (response) => response.destroy()],
  [
    'an oversized answer',
    (response) => sendJson(response, 200, { results: [], pad: 'x'.repeat(11e6) }),
  ],
])('%s is an outage, not an empty result', async (_, answer) => {
  const search = await searchAnswering(answer)
  expect((await search('nikel')).places).toEqual([{ name: 'Tavily', outage: 'down' }])
})

test('a page that Tavily could not fetch is quoted from its snippet', async () => {
  const results = [
    { url: 'https://koran.example/a', title: null, content: NICKEL.text, raw_content: null },
  ]
  const search = await searchAnswering((response) => sendJson(response, 200, { results }))
  expect((await search('nikel')).excerpts).toMatchObject([
    { text: NICKEL.text, source: { title: 'koran.example', isSnippet: true } },
  ])
})

test('a back end that never answers is given up on', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const asking = askBackEnd(
    { name: 'Silent', find: () => new Promise(() => {}) },
    { text: 'nikel', language: 'id', scope: ANYWHERE, signal: new AbortController().signal },
    log,
  )
  await vi.runAllTimersAsync()
  expect(await asking).toEqual({ hits: [], outage: 'down' })
  expect(log.warn).toHaveBeenLastCalledWith('Silent failed: no answer in time')
})

test('an abort rejects a search that is under way', async () => {
  const stop = new AbortController()
  const search = await searchAnswering(() => stop.abort(new Error('Stopped')))
  await expect(search('nikel', { signal: stop.signal })).rejects.toThrow('Stopped')
})
