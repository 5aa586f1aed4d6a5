import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import {
  createFetcher,
  type FetchOptions,
  MAX_HTML_BYTES,
} from '../../src/connectors/web/fetcher.ts'
import { MAX_FILE_BYTES } from '../../src/documents/readers/size.ts'
import { startFakeSite } from '../support/fake-site.ts'
import { causeOf, signal, started } from './web-support.ts'

async function startListedSite(allowsPublic = false) {
  const site = await started(startFakeSite())
  const fetch = { allowsPublic, hosts: [site.host] }
  const fetcher = createFetcher({ fetch, contact: 'ops@tim.example' })
  onTestFinished(fetcher.close)
  const get = (url: string, options?: Partial<FetchOptions>) =>
    fetcher.get(new URL(url), { signal, ...options })
  return { site, get }
}

test('a redirect is followed under an honest name, and without its cookie', async () => {
  const { site, get } = await startListedSite()
  const target = site.serve('/b', 'Isi')
  const headers = { location: '/b', 'set-cookie': 'id=1' }
  const reply = await get(site.serve('/a', { status: 301, headers }))
  expect([reply.url.href, reply.bytes.toString()]).toEqual([target, 'Isi'])
  expect(site.journal[1]?.headers['user-agent']).toBe('Riset/0.2 (ops@tim.example)')
  expect(site.journal[1]?.headers.cookie).toBeUndefined()
})

test('a conditional request for what has not changed gives 304', async () => {
  const { site, get } = await startListedSite()
  const url = site.serve('/feed.xml', '<rss/>')
  const { etag } = (await get(url)).headers
  expect((await get(url, { etag })).status).toBe(304)
})

test.each(['127.0.0.1', 'localhost'])(
  'an unlisted server at %s gets no request, directly or by a redirect',
  async (name) => {
    const { site, get } = await startListedSite(true)
    const inner = await started(startFakeSite())
    const url = inner.serve('/rahasia', 'Rahasia').replace('127.0.0.1', name)
    expect(await causeOf(get(url))).toBe('refused-address')
    expect(await causeOf(get(site.redirect('/a', url)))).toBe('refused-address')
    expect(inner.journal).toEqual([])
  },
)

test('a redirect to another scheme, or with a password, is refused', async () => {
  const { site, get } = await startListedSite()
  for (const target of ['data:text/html,a', `http://me:secret@${site.host}/b`]) {
    expect(await causeOf(get(site.redirect('/a', target)))).toBe('refused-address')
  }
})

test('a loop of redirects ends', async () => {
  const { site, get } = await startListedSite()
  expect(await causeOf(get(site.redirect('/a', '/a')))).toBe('unreachable')
  expect(site.journal).toHaveLength(6)
})

test('a file that is announced as too large is refused before it arrives', async () => {
  const { site, get } = await startListedSite()
  const url = site.serve('/a.pdf', (_, response) =>
    response.writeHead(200, { 'content-length': MAX_FILE_BYTES + 1 }).write('%PDF'),
  )
  expect(await causeOf(get(url))).toBe('too-large')
})

test('size counts after decompression, and a page may be smaller than a file', async () => {
  const { site, get } = await startListedSite()
  const body = gzipSync(Buffer.alloc(MAX_HTML_BYTES + 1))
  const packed = { body, headers: { 'content-encoding': 'gzip' } }
  expect(await causeOf(get(site.serve('/a.html', packed)))).toBe('too-large')
  expect((await get(site.serve('/a.pdf', packed))).bytes.length).toBe(MAX_HTML_BYTES + 1)
})

test('a body that never ends is given up on', async () => {
  const { site, get } = await startListedSite()
  const url = site.serve('/a', (_, response) => response.write('<p>'))
  expect(await causeOf(get(url, { timeLimitMs: 100 }))).toBe('unreachable')
})

test('a body that breaks off is not taken for the whole', async () => {
  const { site, get } = await startListedSite()
  const url = site.serve('/a', (_, response) =>
    response.writeHead(200, { 'content-length': 99 }).write('<p>', () => response.destroy()),
  )
  expect(await causeOf(get(url))).toBe('unreachable')
})
