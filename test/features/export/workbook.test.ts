import { strFromU8, unzipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { formulaFor } from '../../../src/features/export/workbook/formulas.ts'
import { toXlsx } from '../../../src/features/export/workbook/xlsx.ts'
import { messages } from '../../../src/i18n/messages.ts'
import { quotePassages } from '../../../src/report/assemble.ts'
import { documentOf } from '../../../src/report/document/from-outcome.ts'
import { fact, outcomeOf, reportFullOf, reportOf, sampleReport } from '../../support/outcomes.ts'
import { checked, opened, passagesOf, xlsxOf } from './workbooks.ts'

const passages = await passagesOf({
  'ferries.csv': `Ferry results
"(Dollars in millions, except per share amounts)"
,2031,2030
Net sales,"$8,412","$7,905"
Fuel,"1,260","1,260"
Net income (loss),(370),220
Earnings per share,2.15,1.90`,
  'poverty.csv':
    'Province,Poverty rate 2030 (%),Poverty rate 2031 (%)\nMaluku,16.42,15.97\nJambi,7.58,7.60',
  'cloves.md':
    'Clove exports were 12,150 tonnes in 2031. Clove prices fell 7.5% in 2031. The trade employs more than 1.2 million people. Its office has the postal code 97128.',
  'customs.md': 'Clove exports were 12,150 tonnes in 2031, customs said.',
  'audit.md': 'Net sales were $8.1 billion in 2031.',
  'catch.md':
    'The boat landed 2 tonnes of tuna. It also landed 500 kg of squid. Rule 55/2019 allows it.',
  'beras.csv':
    'Produksi beras (ribu ton)\nProvinsi;2030;2031\nMaluku;1.250,5;1.310,0\nJambi;980,2;-',
})
const [ferries, poverty, cloves] = [['ferries.csv'], ['poverty.csv'], ['cloves.md']]
const input = (figure, label, cites = ferries, name = undefined) => ({ figure, label, cites, name })
const sales = [
  input('$8,412 million', 'net sales in 2031', ferries, 'now'),
  input('$7,905 million', 'net sales in 2030', ferries, 'old'),
]
const estimate = (text, method, inputs) => ({ kind: 'estimate', text, ...method, inputs })
const SALES = { text: 'Net sales were $8.4 billion in 2031.', cites: ferries }

async function bookOf(written, table = undefined) {
  const report = checked({ answer: [SALES], ...written }, passages, 'en', table)
  expect(report.removed).toEqual([])
  return opened(await xlsxOf(report))
}

const tableOf = async (columns, rows, cites = ferries) =>
  bookOf({ sections: [{ table: { columns, rows: rows.map((cells) => ({ cells, cites })) } }] })
/** From the period to the value in full. */
const figuresIn = ({ rows }, sheet = 'Figures') =>
  rows(sheet)
    .slice(3)
    .map((row) => row.slice(2, 8).join('|'))
const gridOf = ({ rows }, height, sheet = 'Table 1') => rows(sheet).slice(1, height + 2)
const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([path, one]) => [path, strFromU8(one)]))

describe('the sheet of figures', () => {
  test('has each as its source gives it, with its sign, scale, bound and precision', async () => {
    const book = await bookOf({
      answer: [
        SALES,
        { text: 'The net loss was $370 million in 2031.', cites: ferries },
        { text: 'The poverty rate of Jambi was 7.6% in 2031.', cites: poverty },
        { text: 'Clove prices fell 7.5% in 2031.', cites: cloves },
        { text: 'The trade employs more than 1.2 million people.', cites: cloves },
        { text: 'Its office has the postal code 97128.', cites: cloves },
      ],
    })

    expect(figuresIn(book)).toEqual([
      '2031||8,412|million|USD|8,412,000,000',
      '2031||-370|million|USD|-370,000,000',
      '2031||7.60%||%|7.60%',
      '2031||-7.5%||%|-7.5%',
      '|at least|1.2|million|people|1,200,000',
      '||97128|||97128',
    ])
    expect(book.at('Figures', 'E6')).toMatchObject({ t: 'n', v: 0.076 })
    expect(book.rows('Figures')[3].slice(8, 10)).toEqual([
      '[1] Ferry results',
      expect.stringContaining('row “Net sales”, column “2031”: “$8,412”'),
    ])
  })

  test('has a figure once, however many claims, cells, inputs and sources give it', async () => {
    const exports = { text: 'Clove exports were 12,150 tonnes in 2031.' }
    const rows = ['2030', '2031'].map((year) => ({ cells: [year, '1,260'], cites: ferries }))
    const book = await bookOf({
      answer: [
        SALES,
        estimate('Net sales {direction} {result}.', { operation: 'growth' }, sales),
        { ...exports, cites: [...cloves, 'customs.md'] },
        { ...exports, cites: cloves },
      ],
      sections: [{ table: { columns: ['Year', 'Fuel (USD million)'], rows } }],
    })

    expect(figuresIn(book).map((row) => row.split('|', 3).join(' '))).toEqual([
      '2031  8,412',
      '2030  7,905',
      '2031  12,150',
      '2030  1,260',
      '2031  1,260',
    ])
    expect(book.rows('Figures')[5][8]).toBe('[2] cloves\n[3] customs')
    expect(book.rows('Report').map((row) => row.slice(2).join(' '))).toEqual(
      expect.arrayContaining(['1 ', '1, 2 Calculation 1', '3 ', '4, 5 Table 1']),
    )
    expect(book.at('Report', 'C7').l.Target).toBe("#'Figures'!E6")
  })

  test('has the cells and the sentences of a report of quotes', async () => {
    const quoted = ['beras.csv', 'catch.md'].map((id) => passages.get(id))
    const book = opened(await xlsxOf(quotePassages(quoted, []), 'id'))

    expect(figuresIn(book, 'Angka')).toEqual([
      '2030||1,250.5|ribu|ton|1,250,500',
      '2031||1,310.0|ribu|ton|1,310,000',
      '2030||980.2|ribu|ton|980,200',
      '||2||tonnes|2',
      '||500||kg|500',
    ])
    expect(book.rows('Angka')[5][9]).toContain('baris “Jambi”, kolom “2030”')
  })

  test('says so where a quote’s 1.250 may be either of two numbers', async () => {
    const [bare] = (await passagesOf({ 'a.csv': 'X,2030\nXA,1.250\nXB,2.375' })).values()
    const { rows } = opened(await xlsxOf(quotePassages([bare], [])))

    expect(rows('Figures')[3][9]).toContain('Its mark may part thousands or decimals')
  })
})

describe('a table', () => {
  test('is a grid of numbers that follow their figures, scaled once, with the place of each', async () => {
    const book = await tableOf(
      ['Year', 'Net sales (USD billion)', 'Fuel', 'Net loss'],
      [['2031', '8.4', '$1,260 million', '$370 million']],
    )

    expect(gridOf(book, 1)).toEqual([
      ['Year', 'Net sales (USD billion)', 'Fuel (USD million)', 'Net loss (USD million)'],
      ['2031', '8.412', '1,260', '370'],
    ])
    expect(['A3', 'B3', 'C3', 'D3'].map((one) => book.at('Table 1', one))).toMatchObject([
      { t: 'n', v: 2031 },
      { f: "'Figures'!E4/1000", v: 8.412 },
      { f: "'Figures'!E5", v: 1260 },
      { f: "-'Figures'!E6", v: 370 },
    ])
    expect(book.rows('Table 1').at(-1)[2]).toBe('Figure 2 · [1] row “Fuel”, column “2031”')
  })

  test('whose rows differ in unit has it in each row, and keeps a value with words as text', async () => {
    const book = await tableOf(
      ['Measure', '2031', '2030'],
      [
        ['Net sales', '$8,412 million', '$7,905 million'],
        ['Fuel (USD million)', '1,260', 'also $1,260 million, as before'],
        ['Earnings per share', '$2.15', '$1.90'],
      ],
    )

    expect(gridOf(book, 3)).toEqual([
      ['Measure', 'Unit', '2031', '2030'],
      ['Net sales', 'USD million', '8,412', '7,905'],
      ['Fuel (USD million)', 'USD million', '1,260', 'also $1,260 million, as before'],
      ['Earnings per share', 'USD', '2.15', '1.90'],
    ])
  })

  test('gives each of a cell’s values a row, and says what was not found', async () => {
    const value = (text, cites, period) => ({ text, cites, period })
    const both = [
      value('$8.1 billion', ['audit.md'], '2031'),
      value('$7,905 million', ferries, '2030'),
    ]
    const rows = [
      { cells: ['Ferry', both, []], cites: [] },
      { cells: ['Trade', [], [value('>1.2 million', cloves)]], cites: [] },
    ]
    const book = await bookOf({}, { columns: ['', 'Net sales', 'Employs'], rows })

    expect(gridOf(book, 3)).toEqual([
      ['', 'Net sales (USD million)', 'Period', 'Employs (million)'],
      ['Ferry', '8,100', '2031', 'not found'],
      ['Ferry', '7,905', '2030', ''],
      ['Trade', 'not found', '', '≥ 1.2'],
    ])
    expect(book.rows('Table 1')[6][0]).toContain('Do not add them up')
  })

  test('has a value that was worked out follow its calculation', async () => {
    const book = await tableOf(['Item', 'Growth from 2030 to 2031'], [['Net sales', '6.4%']])

    expect(book.at('Table 1', 'B3')).toMatchObject({ f: "'Calculations'!C7", w: '6.4%' })
  })
})

describe('a calculation', () => {
  const rates = [input('15.97%', 'Maluku, 2031', poverty), input('16.42%', 'Maluku, 2030', poverty)]
  const landed = [input('2 tonnes', 'tuna', ['catch.md']), input('500 kg', 'squid', ['catch.md'])]
  const assumed = input('5%', 'growth', [], 'rate')

  test.each([
    [{ operation: 'growth' }, sales, '(C6-C5)/ABS(C5)', '6.4%', '%'],
    [{ operation: 'change' }, sales, 'C6-C5', '507', 'USD million'],
    [{ operation: 'change' }, rates, '(C6-C5)*100', '-0.45', 'percentage points'],
    [{ operation: 'mean' }, rates, 'AVERAGE(C5,C6)', '16.195%', '%'],
    [{ operation: 'sum' }, landed, 'SUM(C5*1000,C6)/1000', '2.5', 'tonnes'],
    [
      { formula: 'now * (1 + rate)' },
      [sales[0], assumed],
      '((C5*1000000)*(1+C6))/1000000000',
      '8.8',
      'USD billion',
    ],
  ])(
    'by %j is a formula over its inputs, with the report’s result',
    async (method, inputs, f, w, unit) => {
      const book = await bookOf({ answer: [estimate('It comes to {result}.', method, inputs)] })

      expect(book.at('Calculations', 'C5').f).toMatch(/^'Figures'!E\d$/)
      expect(book.at('Calculations', 'C7')).toMatchObject({ f, w })
      expect(book.at('Calculations', 'D7').v).toBe(unit)
    },
  )

  test('has an assumption to be changed in one cell', async () => {
    const answer = ['now', 'old'].map((name) =>
      estimate('It may reach {result}.', { formula: `${name} * (1 + rate)` }, [...sales, assumed]),
    )
    const { at } = await bookOf({ answer })

    expect(at('Calculations', 'C6')).toMatchObject({ v: 0.05, w: '5%' })
    expect(at('Calculations', 'C6').f).toBeUndefined()
    expect(at('Calculations', 'F6').v).toContain('Assumption')
    expect(at('Calculations', 'C11').f).toBe("'Calculations'!C6")
  })

  const plain = (amount) => ({ amount, step: 1, scale: 1, unit: '' })
  const three = [{ address: 'C5', name: 'a', unit: '', quantity: plain(3) }]

  test.each([
    ['- a ^ 2', -9, '-(C5^2)'],
    ['2 ^ a ^ 2', 512, '2^(C5^2)'],
    ['a + B7', 3, undefined],
    ['abs ( a )', 3, undefined],
    ['a + WEBSERVICE ( "x" )', 3, undefined],
    ['a * 2', 7, undefined],
  ])('“%s” that came to %d is written as %s', (formula, result, expected) => {
    expect(formulaFor({ formula }, three, plain(result))).toBe(expected)
  })
})

describe('outside text', () => {
  test.each([
    '=HYPERLINK("http://127.0.0.1","x")',
    '+1+1',
    '-2+3',
    '@SUM(A1)',
    '#N/A',
    '_x0041_x0042_ <b>&amp;',
    "[a]:*?/\\ 'History'",
  ])('%s stays as it is', async (text) => {
    const { cells, names, at } = opened(await xlsxOf(reportFullOf(text)))

    expect(names).toEqual(['Report', 'Chart 1', 'Table 1', 'Figures', 'Sources'])
    for (const cell of [at('Report', 'A1'), at('Table 1', 'B3'), at('Sources', 'B3')])
      expect(cell).toMatchObject({ t: 's', v: text })
    expect(cells.filter(({ f }) => f && !/^-?(?:'Figures'!)?E\d+$/.test(f))).toEqual([])
    expect(cells.filter(({ l }) => l && !l.Target.startsWith('#'))).toEqual([])
  })

  test('loses the characters that XML forbids', async () => {
    const bytes = await xlsxOf(reportFullOf('a\u0000\u000b\ud800\uffff\u202eb'))

    expect(opened(bytes).at('Table 1', 'B3').v).toBe('ab')
    for (const xml of Object.values(partsOf(bytes)))
      expect(xml).not.toMatch(/(?!\n)\p{Cc}|[\ufffd-\uffff\u202e]|_x00/u)
  })

  test('that is too long for a cell is whole in several rows', async () => {
    const text = 'tiada '.repeat(6000).trim()
    const { cells } = opened(await xlsxOf(reportOf({ answer: [{ ...fact(text), citations: [] }] })))
    const pieces = cells.filter(({ v }) => v?.startsWith?.('tiada')).map(({ v }) => v)

    expect(pieces.join('')).toBe(text)
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(2000)
  })

  test.each([
    [
      'https://bücher.example/a|b[1]%?q=é#x#y',
      'https://xn--bcher-kva.example/a%7Cb%5B1%5D%25?q=%C3%A9#x%23y',
    ],
    [`https://example.org/#${'a'.repeat(2100)}`, 'https://example.org/'],
    [`https://example.org/${'a'.repeat(2100)}`, undefined],
    ['file:///etc/hosts', undefined],
  ])('an address is linked only in a form that Excel takes (%#)', async (location, target) => {
    const report = reportOf({ answer: [fact('So.')], sources: [{ n: 1, title: 'A', location }] })
    const { at } = opened(await xlsxOf(report))

    expect(at('Sources', 'D3').v).toBe(location)
    expect(at('Sources', 'E3')?.l?.Target).toBe(target)
  })
})

describe('a report that 0.1.0 stored', async () => {
  const bytes = await xlsxOf(sampleReport(), 'id')
  const book = opened(bytes)

  test('has its table as numbers, and its result as a number that is said not to follow', () => {
    expect(['B3', 'C3'].map((one) => book.at('Tabel 1', one).v)).toEqual([15_429, 0.357])
    expect(book.at('Perhitungan', 'C7').v).toBe(64_782)
    expect(book.at('Perhitungan', 'F7').v).toContain('tidak menyimpan rumus')
  })

  test('has charts over cells, with a gap where a year has no figure', () => {
    const chart = partsOf(bytes)['xl/charts/chart1.xml']

    expect(chart).toContain('<c:lineChart>')
    expect(chart).toContain("<c:f>'Grafik 1'!$B$21:$B$25</c:f>")
    expect([21, 22, 23, 24, 25].map((row) => book.at('Grafik 1', `B${row}`)?.v)).toEqual([
      125,
      687,
      undefined,
      17_051,
      43_188,
    ])
  })

  test('gives a bare count the unit of its measurement', () => {
    expect(figuresIn(book, 'Angka')).toContain('2021||687||unit|687')
  })

  test('repeats its headers in print, under names that Excel takes', () => {
    expect(partsOf(bytes)['xl/workbook.xml']).toContain(">'Tabel 1'!$A:$A,'Tabel 1'!$2:$2<")
  })
})

test('a run that gave no report says why, on one sheet', async () => {
  const outcome = outcomeOf({ type: 'no-report', why: 'failed' }, { language: 'en' })
  const { names, rows } = opened(await toXlsx(documentOf(outcome)))

  expect(names).toEqual(['Report'])
  expect(rows('Report').flat()).toContain(messages.en.outcome.failed)
})
