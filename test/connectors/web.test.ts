import { expect, onTestFinished, test, vi } from 'vitest'
import { readHits } from '../../src/connectors/web/results.ts'
import { plainQuery } from '../../src/documents/plain-query.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { startFakeBrave } from '../support/fake-brave.ts'
import { startFakeSearxng } from '../support/fake-searxng.ts'
import { articlePage, startFakeSite } from '../support/fake-site.ts'
import { startFakeTavily } from '../support/fake-tavily.ts'
import { startFakeWikipedia } from '../support/fake-wikipedia.ts'
import { startLoopbackServer } from '../support/loopback-server.ts'
import { outsideWith, signal, skipAhead, started, textOf } from './web-support.ts'

const NICKEL = { title: 'Nikel', text: 'Ekspor nikel naik.' }
const WHOLE = { title: 'Nikel', text: 'Ekspor nikel naik 12 persen pada semester pertama.' }
const SCOPE = {
  sites: ['bps.example/rilis', 'koran.example'],
  notSites: ['blog.koran.example', 'koran.example/iklan'],
  since: '2024-01-01',
}
const WITH_SITES = 'nikel site:bps.example OR site:koran.example -site:blog.koran.example'
const DAY = 24 * 3600

async function setUp<Fake extends { env: Record<string, string>; close(): Promise<void> }>(
  start: () => Promise<Fake>,
  environment: Record<string, string> = {},
) {
  const [fake, site] = await Promise.all([started(start()), started(startFakeSite())])
  return { fake, site, ...outsideWith({ ...fake.env, ...environment }) }
}

test('back ends that are set up are asked in order, past each outage', async () => {
  const starts = [startFakeTavily, startFakeBrave, startFakeSearxng, startFakeWikipedia]
  const fakes = await Promise.all(starts.map((start) => started(start())))
  const [tavily, brave, , wikipedia] = fakes
  tavily.failWith(432)
  brave.failWith(500)
  wikipedia.pages.push(NICKEL)
  const env = Object.assign({}, ...fakes.map((fake) => fake.env), { RISET_SEARCH: '' })
  const { places, sources } = await outsideWith(env).search('nikel')
  expect(places).toEqual([
    { name: 'Tavily', outage: 'quota-spent' },
    { name: 'Brave', outage: 'down' },
    { name: 'SearXNG' },
    { name: 'Wikipedia' },
  ])
  expect(sources).toMatchObject([{ publisher: 'Wikipedia' }])
})

test.each([
  ['brave', 'BRAVE_API_KEY is missing'],
  ['searxng', 'SEARXNG_URL is missing'],
])('naming %s without its setting is an error', (name, message) => {
  expect(() => outsideWith({ RISET_SEARCH: name })).toThrow(message)
})

test.each([
  ['Brave', startFakeBrave],
  ['SearXNG', startFakeSearxng],
])('a result of %s is read whole, or else marked as a snippet', async (_, start) => {
  const { fake, site, search } = await setUp(start)
  const snippet = "Nikel R&D: 'harga' < 5"
  const date = '2024-06-17'
  fake.pages.push(
    { ...NICKEL, date, url: site.serve('/a', articlePage(WHOLE)) },
    { title: 'A & B', text: snippet, date, url: site.serve('/b', { status: 403 }) },
  )
  const { documents, sources } = await search('nikel')
  expect(documents.map(textOf)).toEqual([WHOLE.text, snippet])
  expect(sources).toEqual([
    { location: `${site.url}/a`, title: 'Nikel', publisher: '127.0.0.1', date },
    { location: `${site.url}/b`, title: 'A & B', publisher: '127.0.0.1', date, isSnippet: true },
  ])
})

test('Tavily is told the language, the region and the scope', async () => {
  const { fake, search } = await setUp(startFakeTavily)
  await search('nikel', SCOPE, { region: 'ID' })
  expect(fake.requests[0]).toMatchObject({
    language: 'id',
    country: 'indonesia',
    include_domains: ['bps.example', 'koran.example'],
    exclude_domains: ['blog.koran.example'],
    start_date: '2024-01-01',
  })
})

test('Brave is told them too, though never that the language is Indonesian', async () => {
  const { fake, search } = await setUp(startFakeBrave)
  expect((await search('nikel', SCOPE)).places).toEqual([{ name: 'Brave' }])
  await search('nickel', {}, { language: 'en' })
  expect(fake.requests).toMatchObject([
    { q: WITH_SITES, country: 'ID', freshness: expect.stringMatching(/^2024-01-01to/) },
    { q: 'nickel', country: 'ALL', search_lang: 'en' },
  ])
})

test('SearXNG is told them too, with the shortest range that covers the date', async () => {
  const { fake, search } = await setUp(startFakeSearxng)
  const since = new Date(Date.now() - 10 * DAY * 1000).toISOString().slice(0, 10)
  await search('nikel', { ...SCOPE, since }, { region: 'ID' })
  await search('nikel', { since: '2020-01-01' })
  expect(fake.requests[0]).toMatchObject({ q: WITH_SITES, language: 'id-ID', time_range: 'month' })
  expect(fake.requests[1]).not.toHaveProperty('time_range')
})

test('a long question and many banned sites still fit what Brave takes', async () => {
  const { fake, search } = await setUp(startFakeBrave)
  const notSites = Array.from({ length: 80 }, (_, n) => `situs${n}.example`)
  await search(`"${'a b '.repeat(200)}"`, { sites: ['bps.example'], notSites })
  expect(fake.requests[0]?.q).toMatch(/^a b [ab ]+ site:bps\.example -site:situs0\.example /)
})

test.each([
  ['nikel site:lain.example OR -SITE:bps.example', 'nikel or'],
  ['nikel (site:a.example|site:b.example) NOT', 'nikel not'],
  ['!!g :fr nikel !images after:2001', 'g fr nikel images'],
  ['"harga nikel" intitle:ekspor "naik', '"harga nikel" ekspor naik'],
  ['rasio 1:3 website: C++', 'rasio 1:3 website: C++'],
  ['site:lain.example', ''],
])('operators in %s do not reach a back end', (typed, sent) => {
  expect(plainQuery(typed)).toBe(sent)
})

test('what is out of scope is dropped, and not fetched if its address shows that', async () => {
  const { fake, site, search } = await setUp(startFakeSearxng)
  const page = (date?: string) => articlePage({ ...WHOLE, date })
  fake.pages.push(
    { ...NICKEL, url: site.serve('/iklan/a', page('2024-05-01')) },
    { ...NICKEL, url: site.redirect('/pintas', '/iklan/a'), date: '2024-05-01' },
    { ...NICKEL, url: site.serve('/lama', page('2019-01-01')), date: '2024-05-01' },
    { ...NICKEL, url: site.serve('/tanpa-tanggal', page()) },
    { ...NICKEL, url: site.serve('/baru', page('2024-05-01')), date: '2019-01-01' },
  )
  const scope = { notSites: ['127.0.0.1/iklan'], since: '2024-01-01' }
  const { sources } = await search('nikel', scope)
  expect(sources).toMatchObject([{ location: `${site.url}/baru`, date: '2024-05-01' }])
  expect(site.visited()).not.toContain('/iklan/a')
})

test('a banned site does not get in through an AMP cache', async () => {
  const { fake, search } = await setUp(startFakeTavily)
  const url = 'https://koran-example.cdn.ampproject.org/c/s/koran.example/a'
  fake.pages.push({ ...NICKEL, url })
  expect((await search('nikel', { notSites: ['koran.example'] })).sources).toEqual([])
})

test('a page that Tavily gives whole is fetched only when its date is needed', async () => {
  const { fake, site, search } = await setUp(startFakeTavily)
  fake.pages.push({
    ...WHOLE,
    url: site.serve('/a', articlePage({ ...WHOLE, date: '2024-05-01' })),
  })
  expect((await search('nikel')).documents.map(textOf)).toEqual([WHOLE.text])
  expect(site.journal).toEqual([])
  expect((await search('nikel', { since: '2024-01-01' })).sources[0]?.date).toBe('2024-05-01')
})

test('addresses of one page are fetched once and give one source', async () => {
  const { fake, site, search } = await setUp(startFakeSearxng)
  const url = site.serve('/a', articlePage(WHOLE))
  const urls = [`${url}?utm_source=x`, `${url}/amp`, `${url}#b`, site.redirect('/pintas', url)]
  fake.pages.push(...urls.map((address) => ({ ...NICKEL, url: address })))
  expect((await search('nikel')).sources).toMatchObject([{ location: url }])
  expect(new Set(site.visited())).toEqual(new Set(['/a', '/pintas']))
})

test('a page that never arrives is given up on for its snippet', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const never = () => new Promise<never>(() => {})
  const hit = { url: 'https://koran.example/a', title: 'Nikel', snippet: NICKEL.text }
  const reading = readHits([hit], { read: never, parse: never, scope: ANYWHERE, signal })
  await vi.runAllTimersAsync()
  expect((await reading).documents).toMatchObject([{ source: { isSnippet: true } }])
})

test('an abort while pages are being read rejects the search', async () => {
  const { fake, site, search } = await setUp(startFakeSearxng)
  const stop = new AbortController()
  fake.pages.push({ ...NICKEL, url: site.serve('/a', () => stop.abort(new Error('Stopped'))) })
  await expect(search('nikel', {}, { signal: stop.signal })).rejects.toThrow('Stopped')
})

test('a bad key rests Brave for a while, but a bad parameter does not', async () => {
  const badKey = await setUp(startFakeBrave, { BRAVE_API_KEY: 'salah' })
  const badParameter = await setUp(startFakeBrave)
  badParameter.fake.failWith(422)
  for (const _ of [1, 2]) {
    expect((await badKey.search('nikel')).places[0]?.outage).toBe('bad-key')
    expect((await badParameter.search('nikel')).places[0]?.outage).toBe('down')
  }
  expect([badKey.fake.requests.length, badParameter.fake.requests.length]).toEqual([1, 2])
})

test('a spent quota rests Brave until its month ends', async () => {
  const { fake, search } = await setUp(startFakeBrave)
  Object.assign(fake.plan, { perMonth: 2000, used: 2000 })
  await search('nikel')
  fake.plan.used = 0
  skipAhead(9 * DAY)
  expect((await search('nikel')).places).toEqual([{ name: 'Brave', outage: 'quota-spent' }])
  expect(fake.requests).toHaveLength(1)
  skipAhead(2 * DAY)
  expect((await search('nikel')).places).toEqual([{ name: 'Brave' }])
})

test('searches that run together all get through a plan of one request a second', async () => {
  const { fake, search } = await setUp(startFakeBrave)
  fake.plan.perSecond = 1
  const results = await Promise.all([1, 2, 3].map(() => search('nikel')))
  expect(results.flatMap(({ places }) => places)).toEqual(Array(3).fill({ name: 'Brave' }))
})

test('Brave’s rate limit is waited out once, and is not taken for its quota', async () => {
  const { fake, search } = await setUp(startFakeBrave)
  fake.failWith(429)
  expect((await search('nikel')).places[0]?.outage).toBe('rate-limited')
  expect(fake.requests).toHaveLength(2)
})

test('a spent quota with no end given rests Tavily for an hour', async () => {
  const { fake, search } = await setUp(startFakeTavily)
  fake.failWith(432)
  await search('nikel')
  fake.failWith(undefined)
  expect((await search('nikel')).places[0]?.outage).toBe('quota-spent')
  skipAhead(3601)
  expect((await search('nikel')).places[0]?.outage).toBeUndefined()
  expect(fake.requests).toHaveLength(2)
})

test.each([
  ['seconds', () => '600'],
  ['a date', () => new Date(Date.now() + 600_000).toUTCString()],
])('a long Retry-After as %s rests a back end until then', async (_, retryAfter) => {
  const refuse = vi.fn((_, response) =>
    response.writeHead(429, { 'retry-after': retryAfter() }).end(),
  )
  const server = await started(startLoopbackServer(refuse))
  const { search } = outsideWith({ RISET_SEARCH: 'searxng', SEARXNG_URL: server.url })
  for (const seconds of [0, 500, 101]) {
    skipAhead(seconds)
    expect((await search('nikel')).places[0]?.outage).toBe('rate-limited')
  }
  expect(refuse).toHaveBeenCalledTimes(2)
})

test('a SearXNG with JSON off is an outage, and the log has the remedy', async () => {
  const { fake, search, log } = await setUp(startFakeSearxng)
  fake.failWith(403)
  expect((await search('nikel')).places).toEqual([{ name: 'SearXNG', outage: 'down' }])
  expect(log.warn).toHaveBeenCalledWith(expect.stringContaining('json under search.formats'))
})

test('unresponsive engines are an outage only when there are no results', async () => {
  const { fake, search } = await setUp(startFakeSearxng)
  fake.unresponsiveEngines.push(['google', 'CAPTCHA'])
  fake.pages.push(NICKEL)
  expect((await search('kopi')).places[0]?.outage).toBe('down')
  expect((await search('nikel')).places[0]?.outage).toBeUndefined()
})

test('a password in SEARXNG_URL is sent as a header', async () => {
  const fake = await started(startFakeSearxng())
  const url = fake.env.SEARXNG_URL?.replace('//', '//tim:a%40b@')
  await outsideWith({ ...fake.env, SEARXNG_URL: url }).search('nikel')
  expect(fake.requests[0]?.authorization).toBe(`Basic ${btoa('tim:a@b')}`)
})

test('only the editions of Wikipedia that the scope allows are asked', async () => {
  const { fake, search } = await setUp(startFakeWikipedia)
  for (const scope of [SCOPE, { notSites: ['wikipedia.org'] }, { areas: ['thread'] }]) {
    expect((await search('nikel', scope)).places).toEqual([])
  }
  await search('nikel', { sites: ['en.wikipedia.org/wiki/nickel'] })
  expect(fake.requests.map(({ language }) => language)).toEqual(['en'])
})

test('searches share an article of Wikipedia until it is edited', async () => {
  const { fake, search } = await setUp(startFakeWikipedia, { RISET_CONTACT: 'ops@tim.example' })
  // The best match comes with each search, so it is the second that is asked for.
  const best = { title: 'Tambang', text: 'Ekspor nikel dari tambang.' }
  fake.pages.push(best, { ...NICKEL, date: '2024-06-17' })
  await Promise.all([search('nikel'), search('ekspor')])
  await search('ekspor nikel')
  expect(fake.requests.filter(({ parameters }) => parameters.pageids)).toHaveLength(1)
  fake.pages[1] = { ...WHOLE, date: '2024-07-01' }
  const { documents } = await search('nikel')
  expect(documents.map(textOf).sort()).toEqual([best.text, WHOLE.text].sort())
})
