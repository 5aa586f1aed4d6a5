import { expect, test } from 'vitest'
import { readSnapshot } from '../../src/documents/snapshots/read.ts'
import { Cursor } from '../../src/providers/feeds/cursor.ts'
import { compareData, countersIn, volatileIn } from '../../src/providers/feeds/data-changes.ts'

const FIRST = Date.parse('2026-03-10T10:00:00Z')
const SECOND = Date.parse('2026-03-10T10:30:00Z')

const read = async (body) =>
  (await readSnapshot({ bytes: Buffer.from(body), name: '/status', url: 'https://a.example/' }))
    .root

/** The two versions of a text that has «old|new» in it. */
const versionsOf = (text) => ['$1', '$2'].map((side) => text.replace(/«(.*?)\|(.*?)»/g, side))

async function changesIn(text, volatile = [], instruction = '') {
  const [before, now] = await Promise.all(versionsOf(text).map(read))
  const memory = { ...compareData(undefined, before, FIRST).memory, counters: countersIn(before) }
  const stored = Cursor.parse(JSON.parse(JSON.stringify({ memory, at: FIRST })))
  const { entries } = compareData(stored.memory, now, SECOND, volatile, instruction)
  return entries.map(({ title, before = '', text }) => `${title}: ${before} → ${text}`)
}

test.each([
  '«{"a": 1, "b": 2}|{"b": 2, "a": 1}»',
  '[«{"x": 1}, {"x": 2}|{"x": 2}, {"x": 1}»]',
  '{"requestId": "«a|b»", "nonce": «1|2», "last_serial": «7|8»}',
  '{"ref": "«3f2b8c1e-0d4a-4b6e-9c1f-2a7d5e8b9c0d|9a1c7e5f-2b3d-4e8a-8f6c-1d0b3a5c7e9f»"}',
  '{"price_updated_at": "«2020-01-01|2031-01-01»"}',
  '{"t": «1773136800|1773138600», "seen": "«2026-03-10T09:12:00Z|2026-03-10T10:01:00Z»"}',
  '{"date": "«2026-03-09|2026-03-10»"}',
  '{"expires_at": "«2026-03-17T10:00:07Z|2026-03-17T10:30:09Z»"}',
  '{"viewCount": «7|9», "downloads": {"last_day": «1|2»}}',
  '{"file": "https://a.example/p.pdf?sig=«a|b»", "note": "Generated at «10:00|10:30» UTC"}',
  '<status generated="«2026-03-10T10:00:00Z|2026-03-10T10:30:00Z»"><!-- «a|b» --><api>up</api></status>',
  '<s>«<c name="A">up</c><c name="B">down</c>|<c name="B">down</c> <c name="A">up</c>»</s>',
])('nothing has changed in %s', async (text) => {
  expect(await changesIn(text)).toEqual([])
})

test.each([
  ['{"dist-tags": {"latest": "«1.9.0|1.10.0»"}}', 'dist-tags › latest: 1.9.0 → 1.10.0'],
  ['{"version": "«2026.3.9|2026.3.10»"}', 'version: 2026.3.9 → 2026.3.10'],
  ['{"harga": «1773136800|1773138600»}', 'harga: 1773136800 → 1773138600'],
  ['{"price_per_token": «1|2»}', 'price_per_token: 1 → 2'],
  ['{"downloads": «100|50»}', 'downloads: 100 → 50'],
  ['{"uptime": «99.9|97.2»}', 'uptime: 99.9 → 97.2'],
  ['{"latency": «20|900»}', 'latency: 20 → 900'],
  ['{"rev": «1200|1500»}', 'rev: 1200 → 1500'],
  ['{"token": "«BTC|ETH»"}', 'token: BTC → ETH'],
  ['{"max_views": «10|20»}', 'max_views: 10 → 20'],
  ['{"deadline": "«2026-03-09|2026-03-10»"}', 'deadline: 2026-03-09 → 2026-03-10'],
  ['{"eol": "«2027-01-01|2027-06-01»"}', 'eol: 2027-01-01 → 2027-06-01'],
  ['{"due": "2026-03-10T«12:00|12:30»Z"}', 'due: 2026-03-10T12:00Z → 2026-03-10T12:30Z'],
  [
    '{"parts": [«{"name": "Web", "status": "up"}, |»{"name": "API", "status": "«up|down»"}«|, {"name": "Web", "status": "up"}»]}',
    'parts › API › status: up → down',
  ],
  ['[{"name": "A", "group": 1, "up": «1|0»}, {"name": "A", "group": 2, "up": 1}]', 'A › up: 1 → 0'],
  ['[{"id": 7, "name": "«Pro|Plus»"}]', 'Plus › name: Pro → Plus'],
  [
    '{"incidents": [«|{"name": "Outage", "impact": "major"}»]}',
    'incidents › Outage:  → name: Outage; impact: major',
  ],
  ['{"regions": ["Bali"«, "Aceh"|»]}', 'regions: Aceh → '],
  ['<s><c name="A">up</c><c name="B"><![CDATA[«up|down»]]></c></s>', 's › c › B: up → down'],
  ['<s><api state="«up|down»"/><note>A &amp; B</note></s>', 's › api › state: up → down'],
])('%s is told as “%s”', async (text, change) => {
  expect(await changesIn(text)).toEqual([change])
})

test.each(['name', 'paket'])(
  'two records that swap prices are each known by their %s',
  async (key) => {
    expect(
      await changesIn(`[{"${key}": "Basic", "price": «5|9»}, {"${key}": "Pro", "price": «9|5»}]`),
    ).toEqual(['Basic › price: 5 → 9', 'Pro › price: 9 → 5'])
  },
)

test('what differs between two reads in a row is ignored from then on, unless it is a price', async () => {
  const text = '{"meta": {"served": «1|2»}, "price": «5|6», "health": "«up|down»"}'
  const [root, again] = await Promise.all(versionsOf(text).map(read))
  const volatile = volatileIn(root, again)

  expect(volatile).toEqual(['meta › served'])
  expect(await changesIn(text, volatile)).toEqual(['price: 5 → 6', 'health: up → down'])
})

test('one record’s restless value does not silence the others of its list', async () => {
  const listOf = (workers) =>
    `[{"name": "served", "value": «1|2»}, {"name": "workers", "value": ${workers}}]`
  const [root, again] = await Promise.all(versionsOf(listOf(8)).map(read))

  expect(await changesIn(listOf('«8|0»'), volatileIn(root, again))).toEqual([
    'workers › value: 8 → 0',
  ])
})

test('a counter that rises is passed over only if it was named at the start, and nobody asks for it', async () => {
  const text = '{"downloads": «100|500», "stats": {"viewCount": «7|9»}}'
  const [before, now] = await Promise.all(versionsOf(text).map(read))

  expect(countersIn(before)).toEqual(['downloads', 'viewCount'])
  expect(await changesIn(text, [], 'the plan’s downloads')).toEqual(['downloads: 100 → 500'])
  expect(
    compareData(compareData(undefined, before, FIRST).memory, now, SECOND).entries,
  ).toHaveLength(2)
})
