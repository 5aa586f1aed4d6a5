import type { IncomingMessage } from 'node:http'
import { z } from 'zod'
import { sendJson, startLoopbackServer } from './loopback-server.ts'

// BPS, the World Bank and UN Comtrade on one loopback server. All figures are invented.

export const BPS_KEY = '0f3c9a17be5d42e68a0c71d94b2e5f68'

type Id = 'bps' | 'worldbank' | 'comtrade'
type Given = Record<string, string>
/** A text is sent as HTML. */
type Answer = [status: number, body: unknown, headers?: Record<string, string>]

export interface FakeStatistics {
  /** Turns all three on. Comtrade is asked only every four seconds, so quick tests use the others. */
  env: Record<string, string>
  /** Each as `publisher/path?query`, decoded. */
  requests: string[]
  /** Gives a publisher's next answers in place of its own, one for each request. */
  answerWith(id: Id, ...answers: Answer[]): void
  reset(): void
  close(): Promise<void>
}

export async function startFakeStatistics(): Promise<FakeStatistics> {
  const requests: string[] = []
  const forced = new Map<string, Answer[]>()

  function answer({ url = '', headers }: IncomingMessage): Answer {
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1')
    const [, id = '', ...rest] = pathname.split('/')
    const [path, given] = [rest.join('/'), Object.fromEntries(searchParams)]
    requests.push(decodeURIComponent(url.slice(1)))
    const next = forced.get(id)?.shift()
    if (next) return next
    if (id === 'worldbank') return worldBank(path, given)
    if (id === 'comtrade') return comtrade(path, given)
    // Its firewall turns the usual names of HTTP libraries away.
    if (/^(?:node|undici|curl|$)/.test(headers['user-agent'] ?? ''))
      return [403, '<h1>Blocked</h1>']
    return path === 'v1/api/list' ? [200, bps(given)] : [404, '<h1>Not found</h1>']
  }

  const server = await startLoopbackServer((request, response) => {
    const [status, body, headers = {}] = answer(request)
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
    if (typeof body !== 'string') return sendJson(response, status, body)
    response.writeHead(status, { 'content-type': 'text/html' }).end(body)
  })
  return {
    env: {
      RISET_SEARCH: 'bps,worldbank,comtrade',
      BPS_API_KEY: BPS_KEY,
      BPS_API_URL: `${server.url}/bps/v1/api`,
      WORLD_BANK_API_URL: `${server.url}/worldbank/v2`,
      COMTRADE_API_URL: `${server.url}/comtrade`,
    },
    requests,
    answerWith: (id, ...answers) => void forced.set(id, answers),
    reset() {
      requests.length = 0
      forced.clear()
    },
    close: server.close,
  }
}

const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, n) => from + n)

const classes = (labels: Record<number, string>) =>
  Object.entries(labels).map(([val, label]) => ({ val: Number(val), label }))

interface BpsTable {
  title: string
  unit: string
  years: number[]
  vervar: Record<number, string>
  turvar?: Record<number, string>
  turtahun?: Record<number, string>
  figure(row: number, year: number, kind: number, part: number): number | string | undefined
}

const PEOPLE: Record<number, number> = { 1100: 5400.125, 5100: 4300.5, 9999: 270_000.25 }

const BPS_TABLES: Record<string, BpsTable> = {
  // Indonesia has 281,000.25 thousand people in 2024. Bali has no figure for 2022.
  1975: {
    title: 'Jumlah Penduduk Pertengahan Tahun',
    unit: 'Ribu Jiwa',
    years: range(2013, 2024),
    vervar: { 1100: 'ACEH', 5100: 'BALI', 9999: '<b>INDONESIA</b>' },
    figure: (row, year) =>
      row === 5100 && year === 2022
        ? ''
        : (PEOPLE[row] ?? 0) + (year - 2013) * (row === 9999 ? 1000 : 10),
  },
  // Its ids have one digit or two, so its keys cannot be split by position.
  1: {
    title: 'Nilai Penjualan Kopi',
    unit: 'Milyar Rupiah',
    years: [2023, 2024],
    vervar: { 1: 'Arabika', 11: 'Robusta' },
    turvar: { 2: 'Perkotaan', 35: 'Jumlah' },
    turtahun: { 1: 'Januari', 11: 'November', 13: 'Tahunan' },
    figure: (row, year, kind, part) => row * 1000 + (year - 2020) * 100 + kind + part / 100,
  },
  // Row 1 of class 23 has the key of row 12 of class 3.
  2: {
    title: 'Luas Kebun',
    unit: 'Ha',
    years: [2024],
    vervar: { 1: 'Kakao', 12: 'Teh' },
    turvar: { 3: 'Rakyat', 23: 'Negara' },
    figure: (row, _year, kind) => row * 100 + kind,
  },
  3: {
    title: 'Nilai Ekspor (Juta US$)',
    unit: 'Tidak Ada Satuan',
    years: [2024],
    vervar: { 1: 'Migas' },
    figure: () => 15_876.9,
  },
  ...Object.fromEntries(
    range(301, 335).map((id): [number, BpsTable] => [
      id,
      { title: `Harga ${id}`, unit: '', years: [], vervar: {}, figure: () => undefined },
    ]),
  ),
}

const BpsRequest = z.strictObject({
  model: z.enum(['var', 'th', 'data']),
  domain: z.literal('0000'),
  lang: z.enum(['ind', 'eng']).optional(),
  key: z.string(),
  page: z.coerce.number().int().min(1).default(1),
  keyword: z.string().default(''),
  var: z.string().regex(/^\d+$/).optional(),
  th: z
    .string()
    .regex(/^\d+(?:;\d+)*$/)
    .optional(),
})

/** Its errors have status 200. */
function bps(given: Given): unknown {
  const error = (message: string) => ({ status: 'Error', message })
  const nothing = { status: 'OK', 'data-availability': 'list-not-available', data: '' }
  const available = { status: 'OK', 'data-availability': 'available' }
  if (given.key !== BPS_KEY)
    return error('You are not Allowed to take this action. Please re-check your key')
  const request = BpsRequest.safeParse(given).data
  if (!request) return error('A parameter is wrong or missing.')
  const { model, page, keyword, th } = request
  const paged = (all: unknown[]): unknown => {
    const some = all.slice((page - 1) * 10, page * 10)
    const pages = Math.ceil(all.length / 10)
    const paging = { page, pages, per_page: 10, count: some.length, total: all.length }
    return some.length > 0 ? { ...available, data: [paging, some] } : nothing
  }
  if (model === 'var') {
    const all = Object.entries(BPS_TABLES).map(([id, { title, unit }]) => ({
      var_id: Number(id),
      title,
      unit,
    }))
    return paged(all.filter(({ title }) => title.toLowerCase().includes(keyword.toLowerCase())))
  }
  const table = BPS_TABLES[request.var ?? '']
  if (!table) return nothing
  if (model === 'th')
    return paged(table.years.toReversed().map((year) => ({ th_id: year - 1900, th: `${year}` })))
  if (!th) return error('The th parameter is required.')
  const ids = th.split(';').map(Number)
  if (ids.length > 3)
    return error("The maximum allowed number of years for the 'th' parameter is 3.")
  const years = table.years.filter((year) => ids.includes(year - 1900))
  const vervar = classes(table.vervar)
  const turvar = classes(table.turvar ?? { 0: 'Tidak ada' })
  const turtahun = classes(table.turtahun ?? { 0: 'Tahun' })
  const figures = vervar.flatMap(({ val: row }) =>
    turvar.flatMap(({ val: kind }) =>
      years.flatMap((year) =>
        turtahun.map(({ val: part }) => [
          [row, request.var, kind, year - 1900, part].join(''),
          table.figure(row, year, kind, part),
        ]),
      ),
    ),
  )
  const note = '<p>Hasil proyeksi &amp; survei.</p>'
  return {
    ...available,
    last_update: '2025-02-17 09:30:00',
    var: [{ val: Number(request.var), label: table.title, unit: table.unit, decimal: '', note }],
    labelvervar: table.turvar ? 'Jenis' : 'Provinsi',
    vervar,
    turvar,
    tahun: years.map((year) => ({ val: year - 1900, label: `${year}` })),
    turtahun,
    datacontent: Object.fromEntries(figures),
  }
}

const COUNTRIES = [
  ['IDN', 'ID', 'Indonesia', 'EAS'],
  ['MYS', 'MY', 'Malaysia', 'EAS'],
  ['EAS', 'Z4', 'East Asia & Pacific', 'NA'],
  ...range(100, 299).map((n) => [`${n}`, `x${n}`, `Land ${n}`, 'ECS']),
].map(([id, iso2Code, name, region]) => ({
  id,
  iso2Code,
  name,
  region: { id: region, iso2code: region, value: region === 'NA' ? 'Aggregates' : 'A region' },
}))

const INDICATORS: Record<string, { name: string; values: Record<string, Record<number, number>> }> =
  {
    'NY.GDP.MKTP.KD.ZG': {
      name: 'GDP growth (annual %)',
      values: { IDN: { 2021: 3.703, 2022: 5.307, 2023: 5.048 }, MYS: { 2021: 3.3, 2023: 3.6 } },
    },
    'NY.GDP.MKTP.CD': {
      name: 'GDP (current US$)',
      values: {
        IDN: { 2022: 1_319_000_000_000, 2023: 1_371_171_152_331.16 },
        MYS: { 2022: 407_000_000_000, 2023: 400_000_000_000 },
        EAS: { 2022: 30_700_000_000_000, 2023: 30_900_000_000_000 },
      },
    },
    'PA.NUS.FCRF': {
      name: 'Official exchange rate (LCU per US$, period average)',
      values: { IDN: { 2023: 15_236.88 } },
    },
    'SP.POP.TOTL': { name: 'Population, total', values: { 100: { 2023: 1250 } } },
  }

const WorldBankRequest = z.strictObject({
  format: z.literal('json'),
  source: z.literal('2').optional(),
  page: z.coerce.number().int().min(1).default(1),
  per_page: z.coerce.number().int().min(1).max(32_767).default(50),
  date: z
    .string()
    .regex(/^\d{4}(?::\d{4})?$/)
    .default('1960:2024'),
})

/** Its errors have status 200 too, and a year with no figure is a row whose value is null. */
function worldBank(path: string, given: Given): Answer {
  if (given.format !== 'json') return [200, '<?xml version="1.0"?><wb:data/>']
  const value = 'The provided parameter value is not valid'
  const invalid: Answer = [200, [{ message: [{ id: '120', key: 'Invalid value', value }] }]]
  const request = WorldBankRequest.safeParse(given).data
  if (!request) return invalid
  const { page, per_page, date } = request
  const paged = (all: unknown[], more = {}): Answer => {
    const paging = { page, pages: Math.ceil(all.length / per_page), per_page, total: all.length }
    const some = all.slice((page - 1) * per_page, page * per_page)
    return [200, [{ ...paging, ...more }, all.length > 0 ? some : null]]
  }
  if (path === 'v2/country') return paged(COUNTRIES, { per_page: `${per_page}` })
  if (path === 'v2/indicator')
    return paged(Object.entries(INDICATORS).map(([id, { name }]) => ({ id, name, unit: '' })))
  const [, codes = '', id = ''] = /^v2\/country\/([^/]+)\/indicator\/([^/]+)$/.exec(path) ?? []
  const ids = codes.toUpperCase().split(';')
  const countries = COUNTRIES.filter((one) => codes === 'all' || ids.includes(one.id ?? ''))
  const indicator = INDICATORS[id]
  if (!indicator || countries.length < ids.length) return invalid
  const [from = 0, to = from] = date.split(':').map(Number)
  const years = range(1960, 2024).filter((year) => year >= from && year <= to)
  const rows = countries.flatMap((country) =>
    years.toReversed().map((year) => ({
      indicator: { id, value: indicator.name },
      country: { id: country.iso2Code, value: country.name },
      countryiso3code: country.id,
      date: `${year}`,
      value: indicator.values[country.id ?? '']?.[year] ?? null,
      unit: '',
      obs_status: '',
      decimal: 1,
    })),
  )
  return paged(rows, { sourceid: '2', lastupdated: '2025-07-01' })
}

const HEADINGS = range(1001, 1600).map(String)
const REFERENCE: Record<string, unknown[]> = {
  'Reporters.json': [
    { id: 360, text: 'Indonesia', reporterCodeIsoAlpha3: 'IDN', isGroup: false },
    {
      id: 841,
      text: 'USA and Puerto Rico (...1980)',
      reporterCodeIsoAlpha3: 'USA',
      entryExpiredDate: '1980-12-31T00:00:00',
      isGroup: false,
    },
    { id: 842, text: 'USA', reporterCodeIsoAlpha3: 'USA', isGroup: false },
  ],
  'partnerAreas.json': [
    { id: 0, text: 'World', PartnerCodeIsoAlpha3: 'W00', isGroup: true },
    { id: 392, text: 'Japan ', PartnerCodeIsoAlpha3: 'JPN', isGroup: false },
    { id: 840, text: 'United States of America', PartnerCodeIsoAlpha3: 'USA', isGroup: false },
    { id: 842, text: 'USA', PartnerCodeIsoAlpha3: 'USA', isGroup: false },
  ],
  'HS.json': [
    { id: 'TOTAL', text: 'Total - All H6 commodities', parent: '#' },
    { id: '09', text: '09 - Coffee, tea, mate and spices', parent: 'TOTAL' },
    { id: '0901', text: '0901 - Coffee, whether or not roasted or decaffeinated', parent: '09' },
    ...HEADINGS.map((id) => ({ id, text: `${id} - Goods`, parent: id.slice(0, 2) })),
  ],
}
/** Indonesia's exports of any one thing in 2023, in dollars and kilograms. Earlier years have half. */
const EXPORTS = [
  [0, 916_000_000, 276_000_000],
  [392, 63_000_000, 0],
  [842, 215_500_000, 36_600_000],
] as const

const numbers = z.string().regex(/^\d+(?:,\d+)*$/)
const PreviewRequest = z.strictObject({
  reporterCode: numbers,
  partnerCode: numbers.optional(),
  period: z.string().regex(/^\d{4}$/),
  flowCode: z.enum(['X', 'M']),
  cmdCode: z.string(),
  partner2Code: z.literal('0').optional(),
  motCode: z.literal('0').optional(),
  customsCode: z.literal('C00').optional(),
})

/** A preview takes one period, names nothing, stops at 500 rows, and lists breakdowns unless told not to. */
function comtrade(path: string, given: Given): Answer {
  const results = REFERENCE[path.replace('files/v1/app/reference/', '')]
  if (results) return [200, { results }]
  const sent = (data: unknown[]): Answer => [200, { count: data.length, data, error: '' }]
  const reports = given.reporterCode?.split(',').includes('360')
  if (path === 'public/v1/getDA/C/A/HS') {
    const released = (period: number) => ({
      period,
      reporterCode: 360,
      lastReleased: `${period + 1}-03-05T10:00:00.12`,
    })
    return sent(reports ? range(2015, 2023).map(released) : [])
  }
  if (path !== 'public/v1/preview/C/A/HS') return [404, { statusCode: 404, message: 'Not found' }]
  const request = PreviewRequest.safeParse(given).data
  if (!request) return [400, { error: 'Invalid parameter value' }]
  const { period, partnerCode, cmdCode, partner2Code, motCode, customsCode } = request
  const share = period === '2023' ? 1 : 0.5
  const flows = reports && request.flowCode === 'X' ? EXPORTS : []
  const totals = (cmdCode === 'AG4' ? HEADINGS : [cmdCode]).flatMap((code) =>
    flows
      .filter(([partner]) => partnerCode?.split(',').includes(`${partner}`) ?? true)
      .map(([partner, value, weight]) => ({
        period,
        reporterCode: 360,
        reporterDesc: null,
        partnerCode: partner,
        partnerDesc: null,
        cmdCode: code,
        cmdDesc: null,
        motCode: 0,
        primaryValue: value * share,
        netWgt: weight * share,
      })),
  )
  const bySea = totals.map((row) => ({ ...row, motCode: 2100, primaryValue: row.primaryValue / 2 }))
  return sent([...totals, ...(partner2Code && motCode && customsCode ? [] : bySea)].slice(0, 500))
}
