import { afterAll, expect, test } from 'vitest'
import { rssFeed, startFakeSite } from '../support/fake-site.ts'
import { json, tagged, write } from '../support/scripts.ts'
import { cardsIn, repliesTo } from '../support/watching.ts'
import { ASKER, until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({
  settings: async () => ({
    RISET_FETCH: sites.map(({ host }) => host).join(),
    RISET_FEED_POLL_SECONDS: '86400',
  }),
})
// Requests to one host are spaced out, so each address is on a site of its own.
const sites = await Promise.all(Array.from({ length: 6 }, startFakeSite))
const unused = [...sites]
afterAll(() => Promise.all(sites.map((site) => site.close())))

async function poll() {
  const isOpen = `select from origins join watches on origin_key = key
    where poll_at < now() + interval '1 hour'`
  await riset.sql('update origins set poll_at = now()')
  await until(async () => (await riset.sql(isOpen)).length === 0)
  await riset.settled()
}

let reads = 0

test.each([
  [
    'XML',
    'application/xml',
    (state) => `<status served="${reads}"><service name="Payments">${state}</service></status>`,
    /Payments\): Investigating.*Payments\): Resolved/s,
  ],
  [
    'JSON',
    'application/json',
    (state) => JSON.stringify({ served: reads, parts: [{ name: 'Payments', state }] }),
    /Payments › state\): Investigating.*Payments › state\): Resolved/s,
  ],
  [
    'a feed',
    'application/rss+xml',
    (state) => rssFeed({ title: 'Outage', guid: '1', text: `${state}. ${reads} views` }),
    /Updated: Outage.*Resolved/s,
  ],
  [
    'a button',
    'text/html',
    (state) => `<h1>Payments</h1><p>Our status.</p><button>${state}</button>`,
    /Before.*Investigating.*Now.*Resolved/s,
  ],
])('a status in %s is told when it changes, and no sooner', async (_name, type, bodyOf, note) => {
  riset.model.play({
    supervisor: () => write(),
    penulis({ prompt }) {
      const passages = tagged(prompt, 'passage')
      const text = passages.map((passage) => passage.text.replace('\n', ': ')).join(' ')
      return json({ answer: [{ id: 'a', text, cites: passages.map(({ id }) => id) }] })
    },
  })
  const channel = riset.slack.addChannel()
  let state = 'Investigating'
  const url = unused.pop().serve('/status', (_request, response) => {
    reads += 1
    response.setHeader('content-type', type).end(bodyOf(state))
  })
  expect((await riset.command(channel, `watch ${url}`)).text).toContain('Watching')
  await riset.settled()
  await poll()
  await poll()
  expect(channel.messages).toHaveLength(1)

  state = 'Resolved'
  await poll()
  expect(repliesTo(channel, cardsIn(channel)[0])).toMatch(note)
  await riset.sql('delete from watches')
})

test('a linked file that is replaced at the same path is told, and one that is only served again is not', async () => {
  riset.model.play({ supervisor: () => write() })
  const channel = riset.slack.addChannel()
  const site = unused.pop()
  let prices = 'Tea 5'
  const fileOf = (bodyOf) => (_request, response) => {
    reads += 1
    response.writeHead(200, { 'content-type': 'application/pdf', etag: `"${reads}"` }).end(bodyOf())
  }
  site.serve(
    '/prices.pdf',
    fileOf(() => prices),
  )
  site.serve(
    '/stamped.pdf',
    fileOf(() => `Made for request ${reads}`),
  )
  const url = site.serve('/list', (request, response) => {
    if (request.headers['if-none-match']) return response.writeHead(304).end()
    response
      .writeHead(200, { 'content-type': 'text/html', etag: '"1"' })
      .end(
        '<h1>Shop</h1><p>See <a href="/prices.pdf">our prices</a> and <a href="/stamped.pdf">terms</a>.</p>',
      )
  })
  await riset.command(channel, `watch ${url}`)
  await riset.settled()
  await poll()
  await poll()
  expect(channel.messages).toHaveLength(1)

  for (const next of ['Tea 7', 'Tea 9']) {
    prices = next
    await poll()
  }
  const told = await riset.sql(`select event from events where event::text like '%.pdf%'`)
  const entry = { text: '/prices.pdf', isEdit: true }
  expect(told.map(({ event }) => event.entries)).toMatchObject([[entry], [entry]])
  expect(repliesTo(channel, cardsIn(channel)[0])).toContain('was replaced')
  await riset.sql('delete from watches')
})

test('a deleted channel’s watch ends after 30 days, its secret address is erased, and its owner is told', async () => {
  const channel = riset.slack.addChannel()
  const secret = 'k3Jd9sLq0PzX7vBn2MfT'
  const url = unused.pop().serve('/feed', (_request, response) => {
    response
      .setHeader('content-type', 'application/rss+xml')
      .end(rssFeed({ title: 'A', guid: '1' }))
  })
  await riset.command(channel, `watch ${url}?token=${secret}`)
  await riset.settled()
  await poll()
  const holders = () => riset.sql(`select from origins where origins::text like '%${secret}%'`)
  expect(await holders()).toHaveLength(1)

  riset.slack.suffer('channel_not_found', ({ input }) => input.channel === channel.id, Infinity)
  await poll()
  expect(await holders()).toHaveLength(1)
  await riset.sql(`update origins set polled_at = now() - interval '31 days'`)
  await poll()
  await until(async () => (await holders()).length === 0)
  await riset.settled()
  expect(riset.slack.directWith(ASKER).messages.at(-1).text).toContain('I have ended your watch')
})
