import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { searchChecks } from '../../src/cli/doctor/search.ts'
import { readConfig } from '../../src/config/config.ts'
import { openStatistics } from '../../src/connectors/statistics/tool.ts'
import { measureOf, unitOf } from '../../src/connectors/statistics/unit.ts'
import { chooseBackEnds } from '../../src/connectors/web/back-ends/registry.ts'
import { createCells } from '../../src/documents/sql/cells.ts'
import { typedTable } from '../../src/documents/sql/typing.ts'
import { tablesOf } from '../../src/documents/tables/named.ts'
import { figuresOfFact } from '../../src/report/checks.ts'
import { isPeriod } from '../../src/report/figures/mention.ts'
import { ANYWHERE } from '../../src/report/scope.ts'
import { cellsOf } from '../../src/report/tables/cell.ts'
import { guarded } from '../../src/research/guard.ts'
import { searchAll } from '../../src/research/search.ts'
import { BPS_KEY, startFakeStatistics } from '../support/fake-statistics.ts'

const fake = await startFakeStatistics()
afterAll(fake.close)

const { signal } = new AbortController()
const logged = []
const log = { warn: (line) => logged.push(line) }
beforeEach(() => {
  fake.reset()
  logged.length = 0
})

function configWith(settings) {
  const { search } = readConfig({ ...fake.env, ...settings })
  return { ...search, comtrade: { ...search.comtrade, gapMs: 0 } }
}
const open = (settings) => openStatistics(configWith(settings), log)
const queryIn = (scope) => ({ text: '', limit: 12, scope: { ...ANYWHERE, ...scope }, signal })
const call = (input, scope, tool = open()) => searchAll([tool], queryIn(scope), input)
const documentOf = async (input) => (await call(input)).documents[0]
const gridOf = ({ blocks: [{ table }] }) => [
  table.columns.map(({ heading }) => heading),
  ...table.rows.map(({ cells }) => cells),
]
const sent = (words) => fake.requests.filter((one) => one.includes(words))

const PEOPLE = { series: 'bps:1975' }
const SALES = { series: 'bps:1' }
const GROWTH = { series: 'worldbank:NY.GDP.MKTP.KD.ZG', countries: ['mys', 'ID'], from: 2021 }
const GDP = { series: 'worldbank:NY.GDP.MKTP.CD', countries: ['IDN', 'MYS', 'EAS'], to: 2023 }
const COFFEE = { series: 'comtrade:0901', flow: 'exports', partners: ['all'], from: 2022 }

describe('finding a series', () => {
  test('lists ids that have the most of the words, and sends its words only to BPS', async () => {
    const tool = open()
    const remarkOn = async (find) => (await call({ find }, {}, tool)).remark

    expect(await remarkOn('penduduk')).toContain(
      'BPS, 1 of 1:\nbps:1975 Jumlah Penduduk Pertengahan Tahun (Ribu Jiwa)\nWorld Bank has none',
    )
    expect(await remarkOn('GDP')).toMatch(/2 of 2:\nworldbank:NY.GDP/)
    expect(await remarkOn('GDP growth')).toContain('1 of 1:\nworldbank:NY.GDP.MKTP.KD.ZG GDP')
    expect(await remarkOn('coffee')).toMatch(/2 of 2:\ncomtrade:0901 Coffee.*\ncomtrade:09 Coffee/)
    expect(fake.requests.filter((one) => !one.startsWith('bps/'))).toHaveLength(2)
  })

  test('follows three pages of BPS, and says how many there are', async () => {
    expect((await call({ find: 'harga' })).remark).toContain('BPS, 30 of 35:')
  })
})

describe('a table', () => {
  test('of BPS has the nation first and its gaps, with no more years a request than are allowed', async () => {
    const document = await documentOf(PEOPLE)

    expect(gridOf(document)).toEqual([
      ['Provinsi', '2021', '2022', '2023', '2024'],
      ['INDONESIA', '278,000.25', '279,000.25', '280,000.25', '281,000.25'],
      ['ACEH', '5,480.125', '5,490.125', '5,500.125', '5,510.125'],
      ['BALI', '4,380.5', '–', '4,400.5', '4,410.5'],
    ])
    expect(document.blocks[1].text).toBe('Hasil proyeksi & survei.')
    expect(document.source).toMatchObject({ publisher: 'BPS', date: '2025-02-17' })
    expect(document.source.location).toBe(
      'https://www.bps.go.id/id/statistics-table/2/MTk3NSMy/jumlah-penduduk-pertengahan-tahun.html#series=1975&from=2021&to=2024/bps',
    )
    expect(gridOf(await documentOf({ ...PEOPLE, to: 2013 }))[0]).toEqual(['Provinsi', '2013'])
  })

  test('of BPS has each figure in its place, though ids differ in width', async () => {
    const cells = cellsOf((await documentOf(SALES)).blocks[0].table)
    const at = (label, heading) =>
      cells.find((one) => one.label === label && one.heading === heading)

    expect(cells).toHaveLength(24)
    expect(at('Arabika', 'Jumlah, Januari 2023')).toMatchObject({
      value: 1335.01,
      period: '2023-01',
    })
    expect(at('Robusta', 'Perkotaan, Tahunan 2024')).toMatchObject({
      value: 11_402.13,
      period: '2024',
      currency: 'IDR',
      scale: 1e9,
    })
  })

  test('of BPS takes its unit from its title, where it is said to have none', async () => {
    expect((await documentOf({ series: 'bps:3' })).blocks[0].table).toMatchObject({
      caption: ['Nilai Ekspor (Juta US$)'],
      measure: { scale: 1e6, currency: 'USD' },
    })
  })

  test.each([
    ['Luas Panen', '000 Ha', { scale: 1e3, unit: 'Ha' }],
    ['Luas Panen (000 Ha) (Angka Tetap)', '', { scale: 1e3, unit: 'Ha' }],
    ['Ekspor (Juta US$)', 'US$', { scale: 1e6, currency: 'USD' }],
    ['Pertumbuhan Ekspor (Juta US$)', 'Persen', { unit: '%' }],
    ['Kelahiran (per 1.000 Penduduk)', '', {}],
    ['Indeks (2000=100)', '', {}],
  ])('called “%s”, in “%s”, counts %j', (title, unit, measure) => {
    expect(measureOf(unitOf(title, unit))).toEqual(measure)
  })

  test('of BPS has no figure where two cells have one key', async () => {
    expect(gridOf(await documentOf({ series: 'bps:2' })).slice(1)).toEqual([
      ['Kakao', '103', '–'],
      ['Teh', '–', '1,223'],
    ])
  })

  test('of the World Bank leaves out years that have no figure yet', async () => {
    const document = await documentOf(GROWTH)

    expect(gridOf(document)).toEqual([
      ['Country', '2021', '2022', '2023'],
      ['Indonesia', '3.703', '5.307', '5.048'],
      ['Malaysia', '3.3', '–', '3.6'],
    ])
    expect(document.source).toMatchObject({ publisher: 'World Bank', date: '2025-07-01' })
    expect(document.source.location).toContain('/indicator/NY.GDP.MKTP.KD.ZG?locations=ID-MY#')
  })

  test('of Comtrade has totals only, by name and by size, and takes no weight of 0 for a weight', async () => {
    const document = await documentOf(COFFEE)

    expect(gridOf(document).map((row) => row.slice(1, 5))).toEqual([
      ['Partner', 'Value 2023 (US$)', 'Net weight 2023 (kg)', 'Value 2022 (US$)'],
      ['World', '916,000,000', '276,000,000', '458,000,000'],
      ['USA', '215,500,000', '36,600,000', '107,750,000'],
      ['Japan', '63,000,000', '–', '31,500,000'],
    ])
    expect(document.source).toMatchObject({ publisher: 'UN Comtrade', date: '2024-03-05' })
    expect(gridOf(await documentOf({ ...COFFEE, partners: ['USA'] }))[1][2]).toBe('215,500,000')
  })

  test.each([
    [PEOPLE, 'bps', ['INDONESIA']],
    [GDP, 'worldbank', ['East Asia & Pacific']],
    [COFFEE, 'comtrade', ['Indonesia, World']],
    [{ ...COFFEE, partners: null }, 'comtrade', undefined],
  ])('keeps its aggregates out of sums: %j', async (input, name, totals) => {
    const [table] = tablesOf(await documentOf(input))
    const cells = createCells(table.blocks[0])
    cells.add(table.blocks[0])

    expect(table.name).toBe(name)
    expect(typedTable(cells).schema.totals?.examples).toEqual(totals)
  })

  test.each([
    [{ ...COFFEE, series: 'comtrade:AG4', partners: null, from: 2023 }, 'preview', 1, true],
    [{ series: 'worldbank:SP.POP.TOTL', countries: ['all'], to: 2024 }, '/all/', 3, false],
    [
      { series: 'worldbank:SP.POP.TOTL', countries: ['all'], from: 1995, to: 2024 },
      '/all/',
      5,
      true,
    ],
  ])('says in each passage whether it is cut short: %j', async (input, path, requests, isCut) => {
    const last = (await call(input)).excerpts.at(-1)

    expect(sent(path)).toHaveLength(requests)
    expect(last.text.includes('Incomplete')).toBe(isCut)
    expect(last.omissions).toEqual(isCut ? [{ cause: 'cut-short' }] : undefined)
  })

  test.each([PEOPLE, GROWTH, COFFEE])(
    'is opened again by its location alone: %j',
    async (input) => {
      const document = await documentOf(input)

      expect(await open().read(document.source.location, queryIn())).toEqual(document)
    },
  )

  test('is not opened from another site’s address, or once it has gone', async () => {
    const { location } = (await documentOf(PEOPLE)).source
    const read = (address) => open().read(address, queryIn())

    expect(await read(location.replace('www.bps.go.id', 'news.example'))).toBeUndefined()
    await expect(read(location.replace('=1975', '=7'))).rejects.toMatchObject({
      reason: 'not-found',
    })
    fake.answerWith('bps', [500, {}])
    await expect(read(location)).rejects.toMatchObject({ reason: 'unreachable' })
  })
})

describe('a figure', () => {
  const RATE = { series: 'worldbank:PA.NUS.FCRF' }
  const shared = open()

  test.each([
    [PEOPLE, 'id', 'Jumlah penduduk Indonesia pada 2024 adalah 281 juta jiwa.', 'matched'],
    [PEOPLE, 'id', 'Jumlah penduduk Aceh pada 2024 adalah 5.510,125 ribu jiwa.', 'matched'],
    [PEOPLE, 'id', 'Jumlah penduduk Indonesia pada 2024 adalah 281 ribu jiwa.', 'refused'],
    [
      SALES,
      'id',
      'Nilai penjualan Robusta perkotaan pada November 2024 Rp 11,4 triliun.',
      'matched',
    ],
    [GROWTH, 'en', 'Indonesia’s GDP growth was 5.05% in 2023.', 'matched'],
    // A translation is bound to its cell, and only its words are left to the editor.
    [GROWTH, 'id', 'Pertumbuhan PDB Indonesia 5,048% pada 2023.', 'words'],
    [GROWTH, 'id', 'Pertumbuhan PDB Indonesia 5.048 pada 2023.', 'refused'],
    [GROWTH, 'en', 'Indonesia’s GDP growth was 5.05% in 2022.', 'refused'],
    [GDP, 'en', 'Indonesia’s GDP was $1.37 trillion in 2023.', 'matched'],
    [GDP, 'id', 'PDB Indonesia US$1,37 triliun pada 2023.', 'words'],
    [GDP, 'id', 'PDB Indonesia US$1,37 miliar pada 2023.', 'refused'],
    [PEOPLE, 'en', 'Indonesia had 281 million people in 2024.', 'words'],
    [GDP, 'id', 'PDB Indonesia Rp 1,37 triliun pada 2023.', 'refused'],
    [RATE, 'en', 'Indonesia’s official exchange rate was 15,237 in 2023.', 'matched'],
    [
      COFFEE,
      'en',
      'Indonesia’s coffee exports to the USA had a value of $215.5 million in 2023.',
      'matched',
    ],
    [
      COFFEE,
      'en',
      'The net weight of coffee exports to the USA was 36,600 tonnes in 2023.',
      'matched',
    ],
  ])('of %j, in %s: “%s” is %s', async (input, language, text, expected) => {
    const { excerpts } = await call(input, {}, shared)
    const passages = new Map(excerpts.map((one, n) => [`p${n}`, { ...one, id: `p${n}` }]))
    const context = { language, passages, askerWords: [] }
    const figures = figuresOfFact({ text, cites: [...passages.keys()] }, context)
    const [{ status, doubt }] = figures.filter(({ bound }) => !isPeriod(bound.mention))

    expect(doubt ?? status).toBe(expected)
  })
})

test.each([
  [{}, 'Give "find" or "series".'],
  [{ series: 'imf:GDP' }, 'bps:CODE, worldbank:CODE, comtrade:CODE'],
  [{ series: 'bps:7' }, 'BPS: It has no such table.'],
  [{ ...PEOPLE, from: 2030 }, 'Ask within 2013 to 2024.'],
  [{ ...PEOPLE, countries: ['MYS'] }, 'It covers only Indonesia'],
  [{ series: 'worldbank:NO.SUCH' }, 'It has no such indicator.'],
  [{ series: 'worldbank:../../country' }, 'It has no such indicator.'],
  [{ ...GROWTH, countries: ['Atlantis'] }, 'no country “ATLANTIS”. Give ISO3 codes'],
  [{ ...GROWTH, from: 1970, to: 1980 }, 'no figures for that from 1970 to 1980'],
  [{ ...COFFEE, flow: null }, 'Give "flow"'],
  [{ ...COFFEE, series: 'comtrade:09,0901' }, 'Give one HS code'],
  [{ ...COFFEE, from: 2015 }, 'at most 6 years'],
  [{ ...COFFEE, countries: ['all'] }, 'Name the countries that report.'],
])('a wrong request is explained, and is no outage: %j', async (input, words) => {
  const { remark, places, excerpts } = await call(input)

  expect(remark).toContain(words)
  expect([excerpts, places.filter(({ outage }) => outage), logged]).toEqual([[], [], []])
})

describe('an outage', () => {
  test.each([
    ['worldbank', GROWTH, [200, [{ message: [{ id: '105', key: 'Unavailable' }] }]], 'down'],
    ['worldbank', GROWTH, [200, { rows: [] }], 'down'],
    ['comtrade', COFFEE, [403, { statusCode: 403 }], 'quota-spent'],
  ])('of %s is named: %#', async (id, input, answer, outage) => {
    const tool = open()
    await call(input, {}, tool)
    fake.answerWith(id, answer)

    expect((await call(input, {}, tool)).places).toMatchObject([{ outage }])
  })

  test('is none if Comtrade only asks for a slower pace', async () => {
    const tool = open()
    await call(COFFEE, {}, tool)
    fake.answerWith('comtrade', [429, { statusCode: 429 }])

    expect((await call(COFFEE, {}, tool)).documents).toHaveLength(1)
  })

  test('is none for tables that wait their turn, up to ten of them', async () => {
    const tool = open()
    const all = await Promise.all(Array.from({ length: 12 }, () => call(COFFEE, {}, tool)))

    expect(all.map(({ places }) => places[0].outage)).toEqual([...Array(11), 'rate-limited'])
    // Each table's requests come together: its list of years, and then those years.
    const order = fake.requests.flatMap((one) => /getDA|preview/.exec(one) ?? [])
    expect(order).toEqual(Array(11).fill(['getDA', 'preview', 'preview']).flat())
  })

  test('of one publisher leaves the others, and one that asks for a rest gets it', async () => {
    const tool = open()
    fake.answerWith('bps', [429, {}, { 'retry-after': '600' }])
    const { places, remark } = await call({ find: 'coffee' }, {}, tool)
    await call(PEOPLE, {}, tool)

    expect(places.map(({ outage }) => outage)).toEqual(['rate-limited', undefined, undefined])
    expect(remark).toContain('comtrade:0901')
    expect(sent('bps/')).toHaveLength(1)
  })

  test.each([
    [[200, { status: 'Error', message: `Bad request: /list/key/${BPS_KEY}/` }], 'Bad request'],
    [[200, `${BPS_KEY} is blocked`], 'not JSON'],
    [[302, {}, { location: `/bps/elsewhere?key=${BPS_KEY}` }], 'redirect'],
    [undefined, 'credentials'],
  ])('of BPS never shows its key: %#', async (answer, cause) => {
    if (answer) fake.answerWith('bps', answer)
    const url = fake.env.BPS_API_URL.replace('//', answer ? '//' : '//me:pw@')
    const result = await call(PEOPLE, {}, open({ BPS_API_URL: url }))

    expect(result.places).toEqual([{ name: 'BPS', outage: 'down' }])
    expect(logged.join()).toContain(cause)
    expect(JSON.stringify([result, logged])).not.toContain(BPS_KEY.slice(0, 8))
    expect(sent('elsewhere')).toEqual([])
  })
})

describe('limits', () => {
  test.each([
    [{ notSites: ['bps.go.id'] }, ['World Bank', 'UN Comtrade']],
    [{ sites: ['worldbank.org', 'kompas.com'] }, ['World Bank']],
    [{ sites: ['kompas.com'] }, []],
    [{ notSites: ['127.0.0.1'] }, []],
    [{ areas: ['library'] }, []],
  ])('%j leave %j, and nothing is sent to the rest', async (scope, names) => {
    const { location } = (await documentOf(PEOPLE)).source
    fake.reset()
    const { places } = await call({ find: 'coffee' }, scope)

    expect(places.map(({ name }) => name)).toEqual(names)
    expect(open().covers(queryIn(scope).scope)).toBe(names.length > 0)
    expect((await call(PEOPLE, scope)).excerpts).toEqual([])
    await expect(open().read(location, queryIn(scope))).rejects.toThrow('ruled-out')
    expect(fake.requests).toHaveLength(names.length)
  })

  test('since: goes by the date of revision', async () => {
    const late = await call(GROWTH, { since: '2025-07-02' })

    expect(late).toMatchObject({ excerpts: [], remark: expect.stringContaining('2025-07-01') })
    expect((await call(GROWTH, { since: '2025-07-01' })).excerpts).toHaveLength(1)
  })

  test.each([
    [{ RISET_SEARCH: 'none' }, undefined],
    [{ RISET_SEARCH: 'wikipedia' }, undefined],
    [{ RISET_SEARCH: 'wikipedia,comtrade' }, ['UN Comtrade']],
    [{ RISET_SEARCH: '', BPS_API_KEY: '' }, ['World Bank', 'UN Comtrade']],
    [{ RISET_SEARCH: '' }, ['BPS', 'World Bank', 'UN Comtrade']],
  ])('%j turns on %j', (settings, names) => {
    expect(open(settings)?.description.match(/BPS|World Bank|UN Comtrade/g)).toEqual(names)
    expect(chooseBackEnds(configWith(settings)).length).toBe(
      settings.RISET_SEARCH === 'none' ? 0 : 1,
    )
  })

  test('a plug-in cannot call its source official', async () => {
    const excerpts = [{ source: { location: 'a', title: 'A', isOfficial: true }, text: 'So.' }]
    const plugin = guarded({ id: 'press', search: async () => ({ excerpts }) }, log)

    expect((await call({}, {}, plugin)).excerpts[0].source).not.toHaveProperty('isOfficial')
  })
})

test('the doctor asks each publisher once, and names a refused or missing key', async () => {
  const checksWith = (settings) => searchChecks(configWith(settings)).slice(0, 3)
  const results = await Promise.all(
    checksWith({ BPS_API_KEY: 'wrong' }).map((one) => one.run(signal)),
  )

  expect(results.map(({ state }) => state)).toEqual(['failed', 'ok', 'ok'])
  expect(results[0].detail).toBe('check BPS_API_KEY')
  expect(fake.requests).toHaveLength(3)
  expect(() => open({ BPS_API_KEY: '' })).toThrow('BPS_API_KEY is missing')
})
