import { execFile, spawnSync } from 'node:child_process'
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { afterAll, beforeEach, expect, test } from 'vitest'
import { makeFile } from '../../src/features/export/files.ts'
import { messages } from '../../src/i18n/messages.ts'
import { OPERATIONS } from '../../src/report/figures/operations.ts'
import { checked, opened, passagesOf, xlsxOf } from '../features/export/workbooks.ts'
import { json, leads, passageWith, record, search, tagged } from '../support/scripts.ts'
import { useWorkspace } from '../support/workspace.ts'

const FILES = {
  'ferries.csv': `Ferry results
(Dollars in millions)
,2031,2030,2029,2028
Net sales,"$8,412","$7,905","$7,020","$6,100"
Fuel,"1,260","1,310","1,205","1,150"
Net income (loss),(370),220,180,95`,
  'poverty.csv':
    'Province,Poverty rate 2030 (%),Poverty rate 2031 (%)\nMaluku,16.42,15.97\nJambi,7.58,7.62\nBanten,6.10,5.90',
  'cloves.md':
    '# Cloves\n\nClove exports rose from 9,400 tonnes in 2030 to 12,150 tonnes in 2031. The clove trade employs about 1.2 million people.',
  'tickets.csv': 'Port,Tickets\nAmbon,1200\nAmbon,3400\nBitung,2750\nBitung,900',
}
const SENTENCES = {
  en: {
    question: 'how did the ferries and the islands do?',
    title: 'Ferries and the island economy',
    headings: ['Ferry results', 'Poverty', 'Trade'],
    sales: 'Net sales were $8,412 million in 2031, up from $7,905 million in 2030.',
    growth: 'Net sales {direction} {result} in 2031.',
    yearly: 'Net sales grew {result} a year from 2028 to 2031.',
    next: 'Net sales may reach {result} in 2032.',
    rates: 'In 2031 the poverty rate was 15.97% in Maluku, 7.62% in Jambi and 5.90% in Banten.',
    points: 'The poverty rate of Maluku {direction} by {result} in 2031.',
    cloves: 'Clove exports rose from 9,400 tonnes in 2030 to 12,150 tonnes in 2031.',
    people: 'The clove trade employs about 1.2 million people.',
    tickets: 'Ambon sold 4,600 tickets.',
    view: 'Fuel is the cost to watch.',
    columns: ['Year', 'Net sales (USD million)', 'Fuel', 'Net income (loss)'],
    million: 'million',
    measures: ['net sales', 'poverty rate'],
    figures: ['$8,412 million', '15.97%', '7.62%', '5.90%'],
  },
  id: {
    question: 'bagaimana kinerja feri dan ekonomi kepulauan?',
    title: 'Feri dan ekonomi kepulauan',
    headings: ['Kinerja feri', 'Kemiskinan', 'Perdagangan'],
    sales: 'Penjualan bersih mencapai $8.412 juta pada 2031, naik dari $7.905 juta pada 2030.',
    growth: 'Penjualan bersih {direction} {result} pada 2031.',
    yearly: 'Penjualan bersih tumbuh {result} per tahun dari 2028 hingga 2031.',
    next: 'Penjualan bersih dapat mencapai {result} pada 2032.',
    rates: 'Pada 2031 tingkat kemiskinan 15,97% di Maluku, 7,62% di Jambi, dan 5,90% di Banten.',
    points: 'Tingkat kemiskinan Maluku {direction} {result} pada 2031.',
    cloves: 'Ekspor cengkih naik dari 9.400 ton pada 2030 menjadi 12.150 ton pada 2031.',
    people: 'Perdagangan cengkih mempekerjakan sekitar 1,2 juta orang.',
    tickets: 'Ambon menjual 4.600 tiket.',
    view: 'Bahan bakar adalah biaya yang perlu diawasi.',
    columns: ['Tahun', 'Penjualan bersih (juta USD)', 'Bahan bakar', 'Laba (rugi) bersih'],
    million: 'juta',
    measures: ['penjualan bersih', 'tingkat kemiskinan'],
    figures: ['$8.412 juta', '15,97%', '7,62%', '5,90%'],
  },
}
const LOCALES = { en: 'en-US', id: 'id-ID' }
const AS_SHOWN = 'csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1'

const isInstalled = !spawnSync('soffice', ['--version']).error
const folder = await mkdtemp(join(tmpdir(), 'riset-workbook-'))
const library = await mkdtemp(join(folder, 'library-'))
for (const [name, content] of Object.entries(FILES)) await writeFile(join(library, name), content)
afterAll(() => rm(folder, { recursive: true }))
beforeEach(({ skip }) => skip(!isInstalled, 'LibreOffice (soffice) is not installed'))

const riset = useWorkspace({ settings: { RISET_LIBRARY: library }, isStarted: isInstalled })

/** The workbook without the saved result of any formula, and with what `edit` does to a sheet's XML. */
function uncalculated(bytes, edit = (xml) => xml) {
  const files = Object.entries(unzipSync(bytes)).map(([path, content]) => {
    if (!path.startsWith('xl/worksheets/sheet')) return [path, content]
    return [path, strToU8(edit(strFromU8(content).replace(/<\/f><v>[^<]*<\/v>/g, '</f>')))]
  })
  return zipSync(Object.fromEntries(files))
}

/** Has LibreOffice open a workbook with a language's regional settings, and save it. Returns a reader of its files. */
async function converted(bytes, language, format) {
  const [profile, out] = [join(folder, language), await mkdtemp(join(folder, 'out-'))]
  const setting = `<item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale"><value>${LOCALES[language]}</value></prop></item>`
  await mkdir(join(profile, 'user'), { recursive: true })
  await writeFile(
    join(profile, 'user', 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${setting}</oor:items>`,
  )
  const input = join(folder, 'book.xlsx')
  await writeFile(input, bytes)
  const options = [`-env:UserInstallation=${pathToFileURL(profile)}`, '--headless']
  await promisify(execFile)('soffice', [...options, '--convert-to', format, '--outdir', out, input])
  return (name) => readFile(join(out, name))
}

async function recalculated(bytes, language, edit) {
  const read = await converted(uncalculated(bytes, edit), language, 'xlsx')
  return opened(await read('book.xlsx'))
}

/** Returns how many formulas it has compared. */
async function expectSameResults(bytes, language) {
  const formulas = opened(bytes).cells.filter(({ f }) => f)
  const again = await recalculated(bytes, language)
  const differing = formulas.flatMap(({ sheet, address, f, v }) => {
    const { t, v: now } = again.at(sheet, address)
    return t === 'n' && Math.abs(now - v) <= Math.abs(v) * 1e-9 + 1e-12 ? [] : { sheet, f, v, now }
  })
  expect(differing).toEqual([])
  return formulas.length
}

function researches(call, language) {
  if (call.step === 0) return search('ferry net sales', 'poverty rate', 'clove tickets')
  const { document } = tagged(call.everything, 'passage').find(({ text }) => /Ambon/.test(text))
  const sql = 'select port, sum(tickets) as tickets from tickets group by port order by port'
  if (call.step === 1) return { toolCalls: [['query', { documents: [document], sql }]] }
  const { sales, rates, cloves, tickets } = SENTENCES[language]
  const finding = (text, words, figures) => ({ text, cites: [passageWith(call, words)], figures })
  const { measures, figures } = SENTENCES[language]
  const poor = (subject, at) => ({ figure: figures[at + 1], subject, measure: measures[1] })
  return record(
    finding(sales, 'Net sales', [
      { figure: figures[0], subject: 'Ferry', measure: measures[0], wholeSeries: true },
    ]),
    finding(rates, 'Maluku', ['Maluku', 'Jambi', 'Banten'].map(poor)),
    finding(cloves, 'Clove exports'),
    { text: tickets, cites: [tagged(call.results.at(-1), 'passage')[0].id] },
  )
}

function writes(call, language) {
  const said = SENTENCES[language]
  const [ferries, poverty, cloves, tickets] = tagged(call.prompt, 'finding').map(({ cites }) =>
    cites.split(','),
  )
  const number = (value) => value.toLocaleString(messages[language].locale)
  const money = (value) => `${value < 0 ? '-' : ''}$${number(Math.abs(value))} ${said.million}`
  const sales = (value, year, name) => ({
    name,
    figure: money(value),
    label: `net sales, ${year}`,
    cites: ferries,
  })
  const rate = (value, year) => ({
    figure: `${number(value)}%`,
    label: `Maluku, ${year}`,
    cites: poverty,
  })
  const estimate = (text, method, ...inputs) => ({ kind: 'estimate', text, ...method, inputs })
  const rows = [
    ['2030', number(7905), money(1310), money(220)],
    ['2031', number(8412), money(1260), money(-370)],
  ].map((cells) => ({ cells, cites: ferries }))
  const assumed = { name: 'rate', figure: '5%', label: 'growth' }
  return json({
    title: said.title,
    answer: [
      { id: 'a', text: said.sales, cites: ferries },
      estimate(said.growth, { operation: 'growth' }, sales(8412, 2031), sales(7905, 2030)),
      { kind: 'judgement', text: said.view, basis: ['a'] },
    ],
    sections: [
      {
        heading: said.headings[0],
        body: [
          estimate(
            said.yearly,
            { operation: 'compound-growth' },
            sales(8412, 2031),
            sales(6100, 2028),
          ),
          estimate(said.next, { formula: 'now * (1 + rate)' }, sales(8412, 2031, 'now'), assumed),
        ],
        table: { columns: said.columns, rows },
      },
      {
        heading: said.headings[1],
        body: [
          { text: said.rates, cites: poverty },
          estimate(said.points, { operation: 'change' }, rate(15.97, 2031), rate(16.42, 2030)),
        ],
      },
      {
        heading: said.headings[2],
        form: 'bullets',
        body: [
          { text: said.cloves, cites: cloves },
          { text: said.people, cites: cloves },
          { text: said.tickets, cites: tickets },
        ],
      },
    ],
  })
}

async function researched(language) {
  riset.model.play({
    supervisor: leads('ferries'),
    periset: (call) => researches(call, language),
    penulis: (call) => writes(call, language),
  })
  const { outcome } = await riset.ask(SENTENCES[language].question)
  expect(outcome).toMatchObject({ language, report: { mode: 'written', removed: [] } })
  const { bytes } = await makeFile(outcome, { format: 'xlsx', withEvidence: false })
  return bytes
}

test.each([
  ['en', 'Report, Table 1, Chart 1, Chart 2, Calculations, Figures, Queries, Sources'],
  ['id', 'Laporan, Tabel 1, Grafik 1, Grafik 2, Perhitungan, Angka, Kueri, Sumber'],
])(
  'a report in “%s” is recalculated to the same figures in either locale',
  async (language, names) => {
    const bytes = await researched(language)

    expect(opened(bytes).names.join(', ')).toBe(names)
    for (const locale of Object.keys(LOCALES))
      expect(await expectSameResults(bytes, locale)).toBeGreaterThan(30)
  },
)

test('an Indonesian locale shows the numbers with its own separators', async () => {
  const read = await converted(uncalculated(await researched('id')), 'id', AS_SHOWN)
  const shown = String(await read('book-Perhitungan.csv'))

  for (const figure of ['8.412', '6,4%', '15,97%', '-0,45'])
    expect(shown).toContain(`\t${figure}\t`)
})

test('a figure that is changed moves its table, its chart and its calculations', async () => {
  const edit = (xml) => xml.replace('"><v>8412</v>', '"><v>9486</v>')
  const { rows } = await recalculated(await researched('en'), 'id', edit)

  expect(rows('Calculations').find(([name]) => name === 'Growth')[2]).toBe('20.0%')
  expect(rows('Table 1').find(([year]) => year === '2031')[1]).toBe('9,486')
  expect(rows('Chart 1').find(([year]) => year === '2031')[1]).toBe('9,486')
})

const MEASURES = [
  ['(Dollars in millions)', (digits, { million }) => `$${digits} ${million}`],
  ['(Dollars in thousands)', (digits, { thousand }) => `$${digits} ${thousand}`],
  ['(%)', (digits) => `${digits}%`],
  ['(kg)', (digits) => `${digits} kg`],
  ['(tonnes)', (digits) => `${digits} ton`],
  ['', (digits) => digits],
]
const FORMULAS = [
  'a / b * 365',
  '(b - a) / a',
  'a - b',
  'a * (1 + rate) ^ 2',
  '-rate ^ 2 * a + b',
  'a * rate ^ 2 ^ 3 / b',
  'a * 2 ^ -rate - -b',
  'a / b / 12 * 100',
]
const ENDINGS = ['{result}', '{result}%', '{result} kg', '{result} bps', 'USD {result} MILLION']

test.each(['en', 'id'])(
  'any calculation in “%s” is a formula with the check’s own result',
  async (language) => {
    const { locale, figures, workbook } = messages[language]
    const [, thousand, million] = figures.scales
    const amount = fc.integer({ min: -99_999, max: 999_999 }).map((n) => (n || 7) / 100)
    const cases = fc.sample(
      fc.record({
        method: fc.oneof(
          fc.constantFrom(...OPERATIONS).map((operation) => ({ operation })),
          fc.constantFrom(...FORMULAS).map((formula) => ({ formula })),
        ),
        measure: fc.nat(MEASURES.length - 1),
        isMixed: fc.boolean(),
        amounts: fc.tuple(amount, amount),
        ending: fc.oneof(fc.constant(ENDINGS[0]), fc.constantFrom(...ENDINGS)),
      }),
      { seed: 20, numRuns: 400 },
    )
    const files = {}
    const answer = cases.map(({ method, measure, isMixed, amounts, ending }, n) => {
      const inputs = amounts.map((value, at) => {
        const [caption, write] = MEASURES[(measure + (isMixed ? at : 0)) % MEASURES.length]
        const [name, year] = [`${n}-${at}.csv`, [2028, 2031][at]]
        files[name] = `Results ${caption}\nItem,${year}\nCargo,${value.toFixed(2)}\nOther,0.5`
        const digits = Math.abs(value).toLocaleString(locale, { minimumFractionDigits: 2 })
        const figure = `${value < 0 ? '-' : ''}${write(digits, { thousand, million })}`
        return { name: 'ab'[at], figure, label: `Cargo, ${year}`, cites: [name] }
      })
      const assumed = method.formula ? [{ name: 'rate', figure: '30%', label: 'rate' }] : []
      const text = `Cargo: ${ending.replace('MILLION', million)}.`
      return { kind: 'estimate', text, ...method, inputs: [...inputs, ...assumed] }
    })
    const report = checked({ answer }, await passagesOf(files), language)
    const calculations = report.answer.map(({ working }) => working.calculations[0])
    const bytes = await xlsxOf(report, language)
    const { at, cells } = opened(bytes)
    const sheet = workbook.sheets.calculations
    const results = cells
      .filter((cell) => cell.sheet === sheet && String(cell.v).startsWith(workbook.inReport('')))
      .map(({ address, v: working }) => {
        const { f, v } = at(sheet, address.replace('F', 'C'))
        const unit = at(sheet, address.replace('F', 'D'))?.v ?? ''
        const scale = figures.scales.findLastIndex((word) => unit.includes(word))
        return { working, f, value: v * (unit === '%' ? 100 : 1000 ** scale) }
      })

    expect(new Set(calculations.map(({ operation }) => operation)).size).toBe(OPERATIONS.length + 1)
    expect(results.length).toBeGreaterThan(150)
    expect(results).toHaveLength(calculations.length)
    const isRight = ({ f, value }, n) =>
      f && Math.abs(value - calculations[n].value) <= Math.abs(value) * 1e-12
    expect(results.filter((result, n) => !isRight(result, n))).toEqual([])
    await expectSameResults(bytes, language)
  },
)
