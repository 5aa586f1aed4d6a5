import { afterAll, expect, test } from 'vitest'
import { rssFeed, startFakeSite } from '../support/fake-site.ts'
import { json, tagged, write } from '../support/scripts.ts'
import { cardsIn, repliesTo } from '../support/watching.ts'
import { until, useWorkspace } from '../support/workspace.ts'

const riset = useWorkspace({
  settings: async () => ({
    RISET_FETCH: sites.map(({ host }) => host).join(),
    RISET_FEED_POLL_SECONDS: '86400',
  }),
})
// Requests to one host are spaced out, so each address is on a site of its own.
const sites = await Promise.all(Array.from({ length: 4 }, startFakeSite))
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
