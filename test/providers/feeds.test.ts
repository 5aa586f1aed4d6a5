import { describe, expect, test } from 'vitest'
import { masksFor, targetAt } from '../../src/documents/snapshots/address.ts'
import { readSnapshot } from '../../src/documents/snapshots/read.ts'
import { compareFeed } from '../../src/providers/feeds/new-items.ts'
import { newsOf } from '../../src/providers/feeds/news-event.ts'
import { comparePage } from '../../src/providers/feeds/page-changes.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { rssFeed } from '../support/fake-site.ts'

const HOUR_MS = 3_600_000
const address = 'https://shop.example/news'
const read = (body) => readSnapshot({ bytes: Buffer.from(body), name: 'a.html', url: address })
const page = (html) =>
  `<html><body><h1>Acme</h1><p>We sell hosting to small firms.</p>${html}</body></html>`

/** What is new in each version after the first, at one poll an hour. */
async function newsIn(...versions) {
  const found = []
  let memory: unknown
  for (const [hour, version] of versions.entries()) {
    const snapshot = await read(Array.isArray(version) ? rssFeed(...version) : page(version))
    const compared = snapshot.items
      ? compareFeed(memory, snapshot.items, hour * HOUR_MS)
      : comparePage(memory, snapshot, hour * HOUR_MS)
    memory = JSON.parse(JSON.stringify(compared.memory))
    found.push(compared.entries)
  }
  expect(found[0]).toEqual([])
  return found.slice(1)
}

/** The two versions of a text that has {old|new} in it. */
const versionsOf = (text) => ['$1', '$2'].map((side) => text.replace(/\{(.*?)\|(.*?)\}/g, side))

describe('a page', () => {
  test.each([
    '<p>Last updated: {3 March|4 April} 2026</p>',
    '<p>Last updated {2026-03-03T10:00:00Z|2026-03-04T11:30:09Z}</p>',
    '<p>This page was last modified on {March 3|April 14}, 2026 at {9:05 AM|10:15 PM}.</p>',
    '<p>Terakhir diperbarui: {Senin, 2 Maret|Selasa, 3 Maret} 2026 pukul {09.00|14.30} WIB</p>',
    '<p>{Monday, 2|Tuesday, 3} March 2026 | {10:00|11:00} WIB</p>',
    '<p>Pro costs $9. Updated {03/03/2026|04/03/2026}.</p>',
    '<h2>Harga per {2|3} Maret 2026</h2><p>Rp 5.000</p>',
    '<p>Posted {3 hours ago|yesterday} · {1,204|1,311} views</p>',
    '<p>Posted {3 hours|2 days} ago by Sari</p>',
    '<li>Aturan baru pinjaman ({5 menit yang lalu|sejam lalu}) · Dilihat {12|98} kali</li>',
    '<p>Views: {12|13}</p><p>Pengunjung hari ini: {1.200|1.305}</p>',
    '<p><span>{12|13} views</span> <span>{2|3} comments</span></p>',
    '<p>© {2025|2026} Acme</p>',
    '<div class="ad-slot">{Cheap flights from $99|Buy shoes today}</div>',
    '<div id="iklan_atas">{Kredit motor murah|Diskon 50%}</div><aside>{One|Two}</aside>',
    '<p>Advertisement: {cheap flights|new shoes}</p><p>Baca juga: {Satu|Dua}</p>',
    '<ul class="related-posts"><li>{One story|Another}</li></ul>',
    '<ol>{<li>Free support</li><li>10 GB</li>|<li>10 GB</li><li>Free support</li>}</ol>',
    '{<h2>A</h2><p>$1</p><h2>B</h2><p>$2</p>|<h2>B</h2><p>$2</p><h2>A</h2><p>$1</p>}',
    '<a href="/a?utm_source={x|y}">The rules</a><script>nonce={1|2}</script>',
    '<a href="/prices.pdf?v={17|18}">Download the price list</a>',
    '<a href="https://cdn{1|2}.example/p.pdf?Expires={1|2}&Signature={a|b}">Prices</a>',
    '<a href="/{a1b2c3d4e5f6a7b8|0f9e8d7c6b5a4f3e}/p.pdf;jsessionid={A|B}">Prices</a>',
    '<a href="/download.php?id=7&PHPSESSID={a|b}&_={1|2}">Prices</a>',
    '<a href="/wiki?oldid={1|2}">Permanent link</a><a href="/story/{1|2}">Random story</a>',
    '<button>Like {9|1.2k}</button><button hidden>{One|Two}</button>',
    '<nav><button>{Sign in|Sign out}</button></nav>',
    '<ul>{<li>Tea <button>Buy</button></li>|}<li>Milk <button>Sold out</button></li>{|<li>Tea <button>Buy</button></li>}</ul>',
  ])('has not changed in %s', async (text) => {
    expect(await newsIn(...versionsOf(text))).toEqual([[]])
  })

  test.each([
    'Pro costs Rp {99.000|129.000} a month.',
    'Applications close on {3 March|14 April} 2026.',
    'Laporan disampaikan paling lambat {31 Maret|30 April} 2026.',
    'The results will be published on {3|9} March 2026.',
    'Tarif baru berlaku per {1 Maret|1 April} 2026.',
    'As of {1 March|1 April} 2026, the fee is 2%.',
    'Deadline — {3|9} March 2026',
    'The webinar is at {10:00|11:00} WIB.',
    'Pro includes {10,000|5,000} views a month.',
    'Refunds take {3|14} days.',
    'Updated: version {1.2.3|1.2.4}',
    'Updated 3 March 2026: the fee is {2|3}%.',
    'Rp {9.50|9.75}',
  ])('has changed in “%s”', async (sentence) => {
    const [before, text] = versionsOf(sentence)
    expect(await newsIn(`<p>${before}</p>`, `<p>${text}</p>`)).toEqual([
      [{ title: 'Acme', before, text }],
    ])
  })

  test.each([
    [
      '<a href="/prices-{2026|2027}.pdf?sig={a|b}">Download the price list</a>',
      'Acme › Download the price list',
      '/prices-2026.pdf',
      '/prices-2027.pdf',
    ],
    ['<a href="/unduh?id={7|8}&s={a|b}">Tarif</a>', 'Acme › Tarif', '/unduh?id=7', '/unduh?id=8'],
    ['<h2>Kettle</h2><button>{Sold out|Add to cart}</button>', 'Kettle', 'Sold out', 'Add to cart'],
    [
      '<div><h2>Kettle</h2><input type="submit" value="{Habis|Beli}"></div>',
      'Kettle',
      'Habis',
      'Beli',
    ],
    [
      '<div><h2>Pro</h2><button>Buy for {$9|$12}</button></div>',
      'Pro',
      'Buy for $9',
      'Buy for $12',
    ],
    [
      ['Buy', '{Sold out|Buy}', 'Sold out']
        .map(
          (label, n) => `<div><p>Tea ${n}</p><div>Quantity <button>${label}</button></div></div>`,
        )
        .join(''),
      'Tea 1',
      'Sold out',
      'Buy',
    ],
  ])('has a changed link or button in %s', async (html, title, before, text) => {
    expect(await newsIn(...versionsOf(html))).toEqual([
      [{ title: expect.stringContaining(title), before, text }],
    ])
  })

  test('a date alone is a change under a label that makes it a deadline', async () => {
    const [found] = await newsIn(...versionsOf('<dt>Batas waktu</dt><dd>{3|9} Maret 2026</dd>'))
    expect(found).toMatchObject([{ before: '3 Maret 2026', text: '9 Maret 2026' }])
  })

  test.each([
    '<h2>PLAN</h2><p>PRICE</p>',
    '<h2>PLAN</h2><h3>PRICE</h3>',
    '<div>PLAN</div><div>PRICE</div>',
  ])('two plans that swap their prices keep their names in %s', async (card) => {
    const cards = (...prices) =>
      prices
        .map((price, n) => card.replace('PLAN', ['Basic', 'Pro'][n]).replace('PRICE', price))
        .join('')
    expect((await newsIn(cards('$5', '$9'), cards('$9', '$5')))[0]).toEqual([
      { title: expect.stringContaining('Basic'), before: '$5', text: '$9' },
      { title: expect.stringContaining('Pro'), before: '$9', text: '$5' },
    ])
  })

  test('a new link or numbered row is the only change in its list', async () => {
    const links =
      '<ul>{|<li><a href="/2">Rule 2 on lending</a></li>}<li><a href="/1">Rule 1</a></li></ul>'
    const rows =
      '<table><tr><th>No</th><th>Judul</th><th>Dilihat</th></tr>{|<tr><td>1</td><td>Baru</td><td>1</td></tr>}' +
      '<tr><td>{1|2}</td><td>Lama</td><td>{5|8}</td></tr></table>'
    const [found] = await newsIn(...versionsOf(links + rows))
    expect(found.map(({ text }) => text)).toEqual([
      'Rule 2 on lending',
      expect.stringContaining('Baru'),
    ])
  })

  test('a class that only looks like an advertisement’s hides nothing', async () => {
    const [found] = await newsIn(...versionsOf('<p class="css-1ad3 lead">Pro costs {$9|$12}.</p>'))
    expect(found).toHaveLength(1)
  })

  test('a removed passage is a change', async () => {
    expect(await newsIn('<p>Shipping is free.</p>', '')).toMatchObject([
      [{ text: '', before: 'Shipping is free.' }],
    ])
  })

  test('one that flips is told once each way, and again only when it has settled for a day', async () => {
    const [a, b] = versionsOf('<p>Pro costs {$9|$12} a month.</p>')
    const found = await newsIn(a, b, a, b, a, ...Array.from({ length: 26 }, () => b))
    expect(found.flatMap((entries, poll) => (entries.length > 0 ? poll : []))).toEqual([0, 1, 28])
  })
})

describe('a feed', () => {
  const one = { title: 'One', text: 'First.', link: '/1', guid: 'a', date: '2026-03-02' }
  const two = { title: 'Two', text: 'Second.', link: '/2', date: '2026-03-03' }

  test.each([
    ['are reordered', [one, two]],
    ['get a new date', [two, { ...one, date: '2026-04-01' }]],
    ['get a new date in their id', [two, { ...one, guid: 'a-2026-04-01' }]],
    ['get tracking parameters', [{ ...two, link: '/2?utm_source=x&ref=rss#xtor=1' }, one]],
    ['are corrected', [two, { ...one, title: 'One!' }]],
    [
      'are followed by one from before the watch',
      [two, one, { title: 'Zero', date: '2025-01-01' }],
    ],
  ])('has nothing new when its items %s', async (_how, items) => {
    expect(await newsIn([two, one], items)).toEqual([[]])
  })

  test.each([
    '<small>{Mar 3, 10:00|Mar 4, 11:30} UTC</small><br>Investigating - Payments fail.',
    'Points: {12|40} # Comments: {3|9}',
    'A new rule. {3 hours|2 days} ago, {1,204|1,311} views',
    'See https://a.example/rule?utm_source={x|y}&t={1|2}',
    'We {recieved|received} the filing.',
    `Views: {9|100000} ${'word '.repeat(400)}`,
  ])('has nothing new when an item says %.60s', async (text) => {
    expect(await newsIn(...versionsOf(text).map((text) => [{ ...one, text }]))).toEqual([[]])
  })

  test.each([
    '{Investigating|Resolved} - Payments fail.',
    'The fault is {unresolved|resolved}.',
    'The fine is Rp 5 {million|billion}.',
    'The levy is {7.5|75}%.',
    'Applications close on {3|9} March 2026.',
    'Pro includes {10,000|5,000} views a month.',
  ])('tells once of an item that says %s', async (text) => {
    const [before, now] = versionsOf(text).map((text) => [two, { ...one, text }])
    expect(await newsIn(before, now, now)).toMatchObject([
      [{ text: now[1].text, isEdit: true }],
      [],
    ])
  })

  test('an item that flips is told once each way, and again the next day', async () => {
    const [up, down] = ['Up', 'Down'].map((title) => [{ ...one, title }])
    const found = await newsIn(up, down, up, ...Array.from({ length: 24 }, () => down))
    expect(found.flatMap((entries, poll) => (entries.length > 0 ? poll : []))).toEqual([0, 1, 23])
  })

  test.each([
    ['an id', (text) => ({ title: text, guid: 'same' })],
    ['an id, a link and a title', (text) => ({ title: 'Notice', text, guid: 'same' })],
  ])('whose items share %s gains one at a time', async (_what, itemOf) => {
    const [a, b, c] = ['Tin', 'Coal', 'Gold'].map(itemOf)
    const found = await newsIn([a], [b, a], [c, b, a], [a, b, c])
    expect(found.map((entries) => entries.map(({ title, text }) => text || title))).toEqual([
      ['Coal'],
      ['Gold'],
      [],
    ])
  })

  test('that other readers wrote down has only its new items told', async () => {
    const [a, b, c] = ['Tin', 'Coal', 'Gold'].map((title) => ({ title, guid: 'same' }))
    const { items } = await read(rssFeed(c, b, a, one))
    const known = { type: 'feed', seen: [items[1].keys[1], items[3].keys[0]] }
    expect(compareFeed(known, items, 0).entries).toMatchObject([{ title: 'Gold' }])
  })

  test('an item that comes back is not new', async () => {
    expect(await newsIn([two, one], [], [one, two])).toEqual([[], []])
  })

  test.each([
    ['shares its link with another', { title: 'Three', link: '/1', guid: 'c' }],
    ['shares its title with another', { title: 'Two', text: 'Second.', link: '/2?id=3' }],
    ['is backdated', { title: 'Three', date: '2020-01-01' }],
  ])('an item is new though it %s, and counts once', async (_how, item) => {
    expect(await newsIn([two, one], [item, item, two, one])).toMatchObject([
      [{ title: item.title }],
    ])
  })
})

describe('an event', () => {
  const eventOf = (entries, more = {}) =>
    newsOf({ entries, change: 'published', after: 0, address, scope: ANYWHERE, ...more })[0]

  test('is bounded, and keeps what is likeliest to matter', () => {
    const entries = Array.from({ length: 200 }, (_, n) => ({
      title: n === 150 ? 'Nickel exports' : `Item ${n}`,
      text: 'word '.repeat(300),
    }))
    const event = eventOf(entries, { instruction: 'nickel' })
    expect([event.count, event.entries.length, event.title]).toEqual([200, 30, 'Nickel exports'])
    expect(JSON.stringify(event).length).toBeLessThan(14_000)
  })

  test('leaves out an item on a banned site', () => {
    const scope = { ...ANYWHERE, notSites: ['gossip.example'] }
    expect(
      eventOf([{ title: 'A', text: '', url: 'https://gossip.example/a' }], { scope }),
    ).toBeUndefined()
  })

  test.each(['?token=SECRET', '?u=SECRET', '/SECRET/rss', '/SECRET.xml'])(
    'has no secret of an address that ends in %s, and neither has its origin’s name',
    (end) => {
      const secret = 'a1b2c3d4e5f6a7b8c9d0'
      const given = address + end.replace('SECRET', secret)
      const { name, url } = targetAt(new URL(given), 'T:C')
      const event = eventOf([{ title: 'A', text: `Your key is ${secret}`, url: given }], {
        address: given,
      })
      expect(JSON.stringify([name, url, event])).not.toContain(secret)
    },
  )
})

test.each([
  ['/a1b2c3d4e5f6a7b8c9d0', 'feed', true, true],
  ['/a1b2c3d4e5f6a7b8c9d0', 'page', false, false],
  ['/a1b2c3d4e5f6a7b8c9d0', undefined, true, false],
  ['?id=a1b2c3d4e5f6a7b8c9d0&code=BBCA.JK', 'page', false, false],
  ['?key=a1b2c3d4e5f6a7b8c9d0', 'page', true, true],
  ['?token=opensesame', 'page', true, true],
  ['?key=1', 'feed', true, false],
])(
  'an address that ends in %s, of a %s, is private: %s, and erased: %s',
  (end, type, ...expected) => {
    const url = new URL(address + end)
    expect([targetAt(url, 'T:C', type).isPrivate, masksFor(url, type).length > 0]).toEqual(expected)
  },
)

describe('a page that other readers wrote down', () => {
  const TABLE = `<h2>Balance</h2><table><tr><th></th><th>2022</th><th>2023</th></tr>
    <tr><td>Cash at bank</td><td>$374</td><td>$410</td></tr>
    <tr><td>Loans</td><td>(52)</td><td>61</td></tr></table>`
  const WRITINGS = {
    'with signs apart': [
      '2022; 2023',
      'ASSETS: Cash at bank; 2022: $; 2022: 374; $; 410',
      'Loans; (52; ); 61',
    ],
    'as one paragraph': ['2022 2023 Cash at bank $374 $410 Loans (52) 61'],
    'with a wrapped label': ['2022 | 2023', 'Cash at', 'bank | 374 | 410', 'Loans | (52) | 61'],
  }

  async function newsFor(rows, html) {
    const old = rows.map((text) => ({ key: text, text, under: 'Balance' }))
    const passages = [...(await read(page('<h2>Balance</h2>'))).passages, ...old]
    const known = { type: 'page', passages, told: {} }
    return comparePage(known, await read(page(html)), 0).entries
  }

  test('has no news in the buttons and links that they left out', async () => {
    const now = await read(page('<button>Buy</button><a href="/a.pdf">Prices</a>'))
    const known = { type: 'page', passages: now.passages, told: {} }
    expect(comparePage(known, now, 0).entries).toEqual([])
  })

  test('has no news in the cells that are pictures, which they left empty', async () => {
    const table = `<h2>Balance</h2><table><tr><th>Report</th><th>Audited</th></tr>
      <tr><td>Annual</td><td><img alt="Yes"></td></tr><tr><td>Monthly</td><td><img alt="No"></td></tr></table>`
    expect(await newsFor(['Report: Annual', 'Report: Monthly'], table)).toEqual([])
  })

  test.each(Object.entries(WRITINGS))('%s has only its real changes told', async (_, rows) => {
    expect(await newsFor(rows, TABLE)).toEqual([])
    for (const [before, now] of [
      ['410', '415'],
      ['410', '374'],
      ['(52)', '52'],
      ['2023', '2024'],
    ]) {
      const news = await newsFor(rows, TABLE.replace(before, now))
      expect(news.map(({ text }) => text).join()).toContain(now)
    }
  })

  test('has two rows’ figures changing places told', async () => {
    const table =
      '<h2>Balance</h2><table><tr><th>Plan</th><th>Price</th></tr><tr><td>Basic</td><td>9</td></tr><tr><td>Pro</td><td>5</td></tr></table>'

    expect(await newsFor(['Plan; Price', 'Basic; 5', 'Pro; 9'], table)).toMatchObject([
      { before: 'Basic; 5', text: 'Plan: Basic; Price: 9' },
      { before: 'Pro; 9', text: 'Plan: Pro; Price: 5' },
    ])
  })
})
