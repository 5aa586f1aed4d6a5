import { expect, test } from 'vitest'
import { readSnapshot } from '../../src/documents/snapshots/read.ts'
import { rssFeed } from '../support/fake-site.ts'

const url = 'https://news.example/feed'
const read = (body, contentType = 'text/html') =>
  readSnapshot({ bytes: Buffer.from(body), name: '/feed', contentType, url })

const RSS = rssFeed({
  title: 'Café & co',
  text: '<p>Up <b>5%</b></p><script>x()</script>',
  link: '/a',
})
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><id>1</id>
  <title type="html">Café &amp;amp; co</title><link rel="edit" href="/edit"/><link href="/a"/>
  <content type="xhtml"><div><p>Up 5%</p></div></content></entry></feed>`
const RDF = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
  <channel><title>News</title></channel>
  <item><title>Café &amp; co</title><link>/a</link><description>Up 5%</description></item></rdf:RDF>`
const JSON_FEED = JSON.stringify({
  version: 'https://jsonfeed.org/version/1.1',
  title: 'News',
  items: [{ id: '1', title: 'Café & co', url: '/a', content_text: 'Up 5%' }],
})

test.each([
  ['RSS', RSS],
  ['Atom', ATOM],
  ['RSS 1.0', RDF],
  ['JSON Feed', JSON_FEED],
  ['a feed after a comment and a style sheet', `\n<?xml-stylesheet href="a"?><!-- x -->${ATOM}`],
  [
    'a feed whose words are in media:description',
    ATOM.replace(
      /<content.*content>/,
      '<media:group xmlns:media="http://search.yahoo.com/mrss/"><media:description>Up 5%</media:description></media:group>',
    ),
  ],
  ['a feed in UTF-16', Buffer.from(`\ufeff${RSS}`, 'utf16le')],
  ['a feed in Latin-1', Buffer.from(RSS.replace('?>', ' encoding="ISO-8859-1"?>'), 'latin1')],
])('%s is read as plain text, whatever type its server gives it', async (_name, body) => {
  expect(await read(body)).toMatchObject({
    type: 'feed',
    title: 'News',
    items: [{ title: 'Café & co', text: 'Up 5%', url: 'https://news.example/a' }],
  })
})

test('a title that only looks like HTML is kept, and a link that is no web address is not', async () => {
  const { items } = await read(rssFeed({ title: 'Vec<T> is faster', link: 'javascript:x()' }))
  expect(items).toMatchObject([{ title: 'Vec<T> is faster', url: undefined }])
})

test('a date is read though its spaces do not break', async () => {
  const { items } = await read(
    rssFeed({ title: 'A', date: 'Mon, 02\u00a0Mar\u00a02026 10:00 GMT' }),
  )
  expect(items[0].date).toBe('2026-03-02')
})

test.each([
  [0xff, 'application/rss+xml; charset=utf-8'],
  [0x92, 'text/xml'],
  [0x00, 'text/xml'],
])('the invalid byte %d spoils nothing else in a feed served as %s', async (byte, type) => {
  const body = Buffer.from(rssFeed({ title: 'Bad # byte' }, { title: 'Café' }))
  body[body.indexOf('#')] = byte
  expect((await read(body, type)).items).toMatchObject([
    { title: expect.stringMatching(/^Bad.*byte$/) },
    { title: 'Café' },
  ])
})

test.each([
  ['data', '{"homepage": "https://jsonfeed.org"}', 'text/html'],
  ['data', '\ufeff[1, 2]', 'text/plain'],
  ['data', '<status up="true"/>', 'application/xml'],
  ['data', '<?xml version="1.0"?><status>up</status>', 'text/html'],
  ['page', '<?xml version="1.0"?><html><body><p>We are up.</p></body></html>', 'text/html'],
  ['page', '<p>We are up.</p>', 'text/html'],
  ['page', '[1] We are up.', 'text/plain'],
])('%s is what %s is, served as %s', async (type, body, contentType) => {
  expect((await read(body, contentType)).type).toBe(type)
})

test('a feed with no items is a feed', async () => {
  expect(await read(rssFeed())).toMatchObject({ type: 'feed', items: [] })
})

test('of a feed that grows at its end, the newest items are read', async () => {
  const old = Array.from({ length: 1000 }, (_, n) => ({ title: `Old ${n}`, date: '2020-01-01' }))
  const { items } = await read(rssFeed(...old, { title: 'New', date: '2026-01-01' }))
  expect([items.length, items[0].title]).toEqual([1000, 'New'])
})

test('a document is compared by its text', async () => {
  const { passages } = await read('Plan,Price\nPro,99', 'text/csv')
  expect(passages).toMatchObject([{ text: expect.stringMatching(/Pro.*99/) }])
})

test.each([
  ['damaged', RSS.slice(0, -60)],
  ['damaged', '{"plans": [1, 2', 'application/json'],
  ['damaged', '<status><api>up</api><web>', 'text/xml'],
  ['no-text', ''],
  ['no-text', '<body><nav>Home</nav><div id="app"></div></body>'],
  ['no-text', '<body><p>Please enable JavaScript.</p></body>'],
  ['unsupported', 'GIF89a', 'image/gif'],
  ['too-large', Array.from({ length: 5001 }, (_, n) => `Item ${n}`).join('\n\n'), 'text/plain'],
])('what cannot be watched is refused as %s (%#)', async (reason, body, type) => {
  await expect(read(body, type)).rejects.toMatchObject({ reason })
})
