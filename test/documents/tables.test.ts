import { describe, expect, test } from 'vitest'
import { readContent } from '../../src/documents/readers/read.ts'
import { withCaptions } from '../../src/documents/tables/captions.ts'
import { tableBlocks } from '../../src/documents/tables/from-grid.ts'
import { gridRow } from '../../src/documents/tables/grid.ts'
import { cellsOf } from '../../src/report/tables/cell.ts'
import { readFigure } from '../../src/report/tables/figure.ts'
import { measureIn } from '../../src/report/tables/measure.ts'
import { periodIn } from '../../src/report/tables/period.ts'
import { readOne, tablesIn } from './reading.ts'

const csv = (...lines) => readOne('a.csv', lines.join('\n'))
const cellOf = ({ cells }, text) => cells.find((cell) => cell.text === text)
const html = (...rows) =>
  readOne('a.html', `<table>${rows.map((row) => `<tr>${row}`).join('')}</table>`)

test.each([
  ['1,250.5', { value: 1250.5, step: 0.1 }],
  ['Rp 1.250.000,-', { value: 1_250_000, step: 1, currency: 'IDR' }],
  ['$(20)', { value: -20, step: 1, currency: 'USD' }],
  ['(0.3)%', { value: -0.3, step: 0.1, unit: '%' }],
  ['−4,5', { value: -4.5, step: 0.1 }],
  ['£3.2m', { value: 3.2, step: 0.1, currency: 'GBP', scale: 1e6 }],
  ['45600 ribu', { value: 45_600, step: 1, scale: 1e3 }],
  ['12 500', { value: 12_500, step: 1 }],
  ['718 (1)', { value: 718, step: 1 }],
  ['5,1*', { value: 5.1, step: 0.1 }],
  ['5,1 2)', { value: 5.1, step: 0.1 }],
  ['3400.50-', { value: -3400.5, step: 0.01 }],
  ['Q3', undefined],
  ['<5', undefined],
  ['18-24', undefined],
  ['2024-06-17', undefined],
])('the cell %s is %j', (text, figure) => expect(readFigure(text)).toEqual(figure))

test.each([
  ['(Dollars in millions)', { currency: 'USD', scale: 1e6 }],
  ['In millions of CHF', { currency: 'CHF', scale: 1e6 }],
  ["2019 $'000", { currency: 'USD', scale: 1e3 }],
  ['Luas (000 ha)', { unit: 'ha', scale: 1e3 }],
  ['Nilai (Rp 000)', { currency: 'IDR', scale: 1e3 }],
  ['Towns (over 5 000 people)', {}],
  ['2019 €m', { currency: 'EUR', scale: 1e6 }],
  ['Pendapatan (Rp miliar)', { currency: 'IDR', scale: 1e9 }],
  ['Luas (ribu ha)', { scale: 1e3, unit: 'ha' }],
  ['Penduduk (ribu jiwa)', { scale: 1e3, unit: 'jiwa' }],
  ['Persentase penduduk miskin', { unit: '%' }],
  ['(in millions, shares in thousands)', { scale: 1e6, shareScale: 1e3 }],
  ['(Millions, except per share data)', { scale: 1e6, exceptions: 'per share data' }],
  ['Towns of over 5 million', {}],
  ['Deaths per million', {}],
  ['Notes at 4.5%', {}],
  ['Property (PP&E)', {}],
])('"%s" states %j', (text, measure) => expect(measureIn(text)).toEqual(measure))

test.each([
  ['FY2018', '2018'],
  ['Three Months Ended June 30, 2023', '2023-06-30'],
  ['2026 Februari', '2026-02'],
  ['Triwulan III 2024', '2024-Q3'],
  ['Januari–Juni 2023', '2023-01/2023-06'],
  ['2023/24', '2023/2024'],
  ['17.06.2024', '2024-06-17'],
  ['6/17/2024', '2024-06-17'],
  ['2024/6/7', '2024-06-07'],
  ['01/02/2024', '2024'],
  ['2022 vs 2021', undefined],
  ['1,2019', undefined],
])('"%s" names the period %s', (text, period) => expect(periodIn(text)).toBe(period))

test('a statistics office’s export gives each figure its measure, unit and period', async () => {
  const read = await csv(
    '34 Provinsi,,',
    ',Jagung Menurut Provinsi,',
    ',Luas Panen (ha),Produksi (ton)',
    ',2023,2023',
    'JAMBI,1204.5,7301.25',
    'BALI,88.1,402.7',
  )
  expect(read.source.title).toBe('Jagung Menurut Provinsi')
  expect(read.cells).toHaveLength(4)
  expect(cellOf(read, '7301.25')).toEqual({
    text: '7301.25',
    label: 'JAMBI',
    section: '',
    heading: 'Produksi (ton) 2023',
    period: '2023',
    unit: 'ton',
    value: 7301.25,
    step: 0.01,
  })
})

test('signs in cells of their own join their figures, under the right year and section', async () => {
  const read = await html(
    '<td>ASSETS<td colspan=3>2031<td colspan=3>2030',
    '<td>Land<td>$<td>2,700<td><td>$<td>2,100<td>',
    '<td>Write-downs<td colspan=2>(35<td>)<td colspan=2>(12<td>)',
    '<td>LIABILITIES<td colspan=6>',
    '<td>Loans<td>$<td>618<td><td>$<td>540<td>',
  )
  expect(read.texts).toEqual([
    'ASSETS:\nLand; 2031: $2,700; 2030: $2,100\nWrite-downs; 2031: (35); 2030: (12)\n' +
      'LIABILITIES:\nLoans; 2031: $618; 2030: $540',
  ])
  expect(cellOf(read, '(12)')).toMatchObject({ value: -12, currency: 'USD', period: '2030' })
})

test.each([
  ['in the middle', ',,2022,,,2023,'],
  ['at the end', ',,,2022,,,2023'],
  ['at the start', ',2022,,,2023,,'],
])('a year that stands %s of its columns, unmerged, joins them all', async (_where, years) => {
  const { cells } = await csv(years, 'Kota,Jan,Feb,Mar,Jan,Feb,Mar', 'Solo,11,12,13,14,15,16')
  expect(cells.map(({ period }) => period).join(' ')).toBe(
    '2022-01 2022-02 2022-03 2023-01 2023-02 2023-03',
  )
})

test('a second table under the same headings has its own year', async () => {
  const half = (year, sales) => [
    `In millions of EUR,,${year}`,
    ',Sales,Profit',
    '',
    `North,${sales},9`,
    'South,4,2',
    '',
  ]
  const read = await csv(...half(2031, 750), ...half(2030, 640))
  expect(cellOf(read, '750')).toMatchObject({ period: '2031', scale: 1e6, currency: 'EUR' })
  expect(cellOf(read, '640')).toMatchObject({ period: '2030', scale: 1e6, currency: 'EUR' })
})

test('a caption’s scale does not reach percentages, amounts per share or what it excepts', async () => {
  const { cells } = await csv(
    '"(In millions, except per share data and stores)"',
    ',2031',
    'Sales,$900',
    'Costs,(410)',
    'Margin,54.4%',
    'Earnings per share,$1.20',
    'Stores,48',
    'Net income,$2.88',
  )
  expect(cells.map(({ value, scale }) => [value, scale])).toEqual([
    [900, 1e6],
    [-410, 1e6],
    [54.4, undefined],
    [1.2, 1],
    [48, undefined],
    [2.88, undefined],
  ])
})

test('a row whose figures are missing is no section, and a total ends one', async () => {
  const missing = await csv('Kota,2024', 'Solo,5', 'Tegal,', 'Blitar,7')
  expect(missing.cells.map(({ section }) => section)).toEqual(['', ''])
  const { cells } = await csv(',2024', 'Current:,', 'Cash,5', 'Total current,5', 'Land,7')
  expect(cells.map(({ section }) => section)).toEqual(['Current', 'Current', ''])
})

test('a date in its own column is its row’s period', async () => {
  const { cells } = await csv('city,date,rate', 'Solo,2021-02-01,5.5', 'Solo,2021-08-01,NA')
  expect(cells).toMatchObject([{ label: 'Solo, 2021-02-01', period: '2021-02-01', value: 5.5 }])
})

describe('1.250 in a column', () => {
  test.each([
    ['with a decimal comma', ['A;1.250;1', 'B;7,5;2'], 1250],
    ['with a decimal point', ['A;1.250;1', 'B;7.5;2'], 1.25],
    ['with whole numbers below a thousand', ['A;1.250;1', 'B;900;2'], 1250],
    ['with ungrouped thousands', ['A;1.250;1', 'B;43188;2'], 1.25],
    ['beside a column with a decimal comma', ['A;1.250;0,5', 'B;2.500;2'], 1250],
    ['of rupiah', ['A;Rp 1.250;1', 'B;Rp 2.500;2'], 1250],
  ])('%s has its value', async (_with, rows, value) => {
    const [first] = (await csv('x;y;z', ...rows)).cells
    expect(first.value).toBe(value)
    expect(first.isAmbiguous).toBeUndefined()
  })

  test('is settled by the document’s prose, or else recorded as ambiguous', async () => {
    const table = '| x | y |\n|-|-|\n| A | 1.250 |\n| B | 2.500 |'
    const settled = await readOne('a.md', `Rata-rata 3,75 per hari.\n\n${table}`)
    expect(settled.cells[0]).not.toHaveProperty('isAmbiguous')
    expect((await readOne('a.md', table)).cells[0]).toHaveProperty('isAmbiguous', true)
  })
})

test('years that could belong to any of several columns are given to none', async () => {
  const { cells, texts } = await csv(',,2022,,2023', 'Kota,Beras,Gula,Kopi,Teh', 'Solo,11,12,13,14')
  expect(cells.map(({ heading }) => heading)).toEqual(['Beras', 'Gula', 'Kopi', 'Teh'])
  expect(cells[0].period).toBeUndefined()
  expect(texts[0]).toContain('2022 2023')
})

test('a unit that is typed under one of several years is that of them all', async () => {
  const { cells } = await csv(',,Year ended,', ',2031,2030,2029', ',,(in thousands),', 'Fees,5,6,7')
  expect(cells.map(({ heading, scale }) => `${heading} ${scale}`)).toEqual([
    '2031 1000',
    '2030 1000',
    '2029 1000',
  ])
})

test('a column of units stays apart from the year beside it', async () => {
  const { texts } = await csv(
    'Indikator,Tahun,Satuan,Nilai',
    'Inflasi,2023,%,3.7',
    'Upah,2023,Rp,9',
  )
  expect(texts[0]).toContain('Tahun: 2023; Satuan: %; Nilai: 3.7')
})

test('a first row whose figures are missing is no section', async () => {
  const { cells } = await csv('Kota,2024', 'Aceh,', 'Bali,5', 'Banten,7')
  expect(cells.map(({ section }) => section)).toEqual(['', ''])
})

test('a table’s headings count towards the limit on text once for each cell', async () => {
  const headings = Array.from({ length: 100 }, (_, n) => `${'Pertanyaan '.repeat(20)}${n}x`)
  const rows = Array.from({ length: 500 }, () => headings.map(() => 5).join())
  const bytes = Buffer.from([headings.join(), ...rows].join('\n'))
  expect((await readContent({ name: 'a.csv', bytes })).omissions).toEqual([
    { cause: 'long-table', rows: { searched: 44, total: 500 } },
  ])
  const page = [headings.join('|'), headings.map(() => '-').join('|'), ...rows].join('\n')
  expect((await readOne('a.md', page.replaceAll(',', '|'))).cause).toBe('too-large')
})

const facts = ({ cells }, ...keys) =>
  cells.map((cell) => keys.map((key) => cell[key] ?? '-').join(' '))

describe('a unit', () => {
  test.each([
    [
      'in a row below the headings',
      ['Desa;Luas;Nilai', 'Satuan;ha;Rp juta', 'Sari;12;7'],
      ['ha - -', '- IDR 1000000'],
    ],
    [
      'in a column of units',
      ['Output (in thousands)', 'Item;Unit;2031', 'Sales;EUR million;12', 'Staff;people;7'],
      ['- EUR 1000000', 'people - 1'],
    ],
    [
      'of a quantity, and not of its price',
      ['Barang;Volume;Satuan;Harga', 'Gula;5;kg;900'],
      ['kg - 1', '- - -'],
    ],
    [
      'in a note below',
      ['Item;2031', 'Sales;12', '', 'Note: all figures in EUR thousands'],
      ['- EUR 1000'],
    ],
    ['in brackets below', ['Pos;2031', 'Laba;12', '(dalam jutaan rupiah)'], ['- IDR 1000000']],
    [
      'of a row that counts something else',
      ['(Rp miliar)', 'Pos;2031', 'Laba;12', 'Staf (orang);7', 'Rasio (x);2'],
      ['- IDR 1000000000', 'orang - 1', 'x - 1'],
    ],
    [
      'that a title names for one column',
      ['Jumlah dan persentase petani', 'Desa;Jumlah;Persentase', 'Sari;812;14'],
      ['- - -', '% - -'],
    ],
    [
      'of months, which is no scale',
      ['Produk;Tenor (bln);Plafon (USD bln)', 'KPR;120;5'],
      ['- - -', '- USD 1000000000'],
    ],
    ['joined to its figure', ['Kanal;Pengikut', 'Radio;15K'], ['- - 1000']],
  ])('%s is read', async (_where, lines, expected) =>
    expect(facts(await csv(...lines), 'unit', 'currency', 'scale')).toEqual(expected),
  )

  test('between two tables is that of the second', async () => {
    const table = '| x | 2031 |\n|-|-|\n| A | 12 |'
    const read = await readOne('a.md', `${table}\n\n(in millions)\n\n${table}`)
    expect(facts(read, 'scale')).toEqual(['-', '1000000'])
  })

  test('above numbered notes reaches their tables of money on later pages, and no others', () => {
    const heading = (text, page) => ({ kind: 'heading', text, page })
    const table = (figure, page) =>
      tableBlocks([gridRow(['', '2031'], 0), gridRow(['Item', figure], 1)]).map((block) => ({
        ...block,
        page,
      }))
    const blocks = withCaptions([
      heading('Notes to the accounts', 1),
      { kind: 'paragraph', text: '(Dollars in millions)', page: 1 },
      heading('Note 1 Policies', 1),
      heading('Note 2 Loans', 2),
      ...table('$410', 2),
      heading('Options', 3),
      ...table('$12.50', 3),
      heading('Vessels', 3),
      ...table('48', 3),
      heading('Note 3 Leases', 4),
      ...table('$75', 4),
      heading('Pay of directors', 5),
      ...table('$90,000', 5),
    ])
    expect(facts({ cells: tablesIn(blocks).flatMap(cellsOf) }, 'scale')).toEqual([
      '1000000',
      '-',
      '-',
      '1000000',
      '-',
    ])
  })
})

test.each([
  [
    'a year typed once for its rows',
    ['Sales 2031', 'Year;Month;Units', '2030;Nov;1', ';Dec;2', '2031;Jan;3'],
    '2030-11 2030-12 2031-01',
  ],
  ['quarters in Roman numerals', ['Tahun;Triwulan;Unit', '2030;III;1', ';IV;2'], '2030-Q3 2030-Q4'],
  ['a last column of years', ['Produk;Unit;Tahun', 'Kopi;12;2030', 'Teh;14;2031'], '2030 2031'],
  ['counts that look like years', ['Toko;Unit', 'A;1950', 'B;2010', 'C;1999'], '- - -'],
  [
    'months as Excel shows them',
    ['Sales 2024', 'Item;Dec-23;Jan-24;Jun-30', 'Tea;1;2;3'],
    '2023-12 2024-01 2024-06',
  ],
  ['a column for last year', ['Kinerja 2031', 'Produk;Tahun ini;Tahun lalu', 'Teh;9;8'], '2031 -'],
  ['a row of another year', ['Results 2031', 'Item;Amount', 'Sales 2030;9', 'Costs;8'], '- 2031'],
  [
    'a total of several years',
    ['Sales 2031', 'Year;Units', '2030;9', '2031;8', 'Total;17'],
    '2030 2031 -',
  ],
  ['constant prices', ['PDRB harga konstan 2010, 2031', 'Sektor;Nilai', 'Tani;9'], '2031'],
  ['an index’s base', ['Prices (2018=100)', 'Town;Index', 'Solo;109'], '-'],
  [
    'people named after months',
    ['Rapor 2031', 'Nama;Nilai', 'Mei;8', 'Budi;9', 'Ani;7'],
    '2031 2031 2031',
  ],
])('with %s, figures get their own period or none', async (_with, lines, periods) =>
  expect(facts(await csv(...lines), 'period').join(' ')).toBe(periods),
)

test('a plain line above a table in a text is its title', async () => {
  const read = await readOne('a.md', 'Panen 2031 (ton)\n\n| Bulan | Padi |\n|-|-|\n| Mei | 12 |')
  expect(read.cells).toMatchObject([{ period: '2031-05', unit: 'ton' }])
})

test.each([
  ['classes', ['Umur;Orang', '0-4;12', '5-9;13'], ['0-4', '5-9']],
  ['codes', ['Kode;Kota;Unit', '11;Solo;12', '31;Tegal;13'], ['11, Solo', '31, Tegal']],
  ['serial numbers after empty columns', [';;No;Kota;Unit', ';;1;Solo;12'], ['1, Solo']],
  [
    'regions typed once',
    ['Pulau;Kota;Unit', 'Jawa;Solo;1', ';Tegal;2', 'Bali;Kuta;3', ';Ubud;4', ';Total;10'],
    ['Jawa, Solo', 'Jawa, Tegal', 'Bali, Kuta', 'Bali, Ubud', 'Total'],
  ],
])('%s name their rows', async (_what, lines, labels) =>
  expect(facts(await csv(...lines), 'label')).toEqual(labels),
)

test('a lettered line opens the section of the numbered rows below it', async () => {
  const read = await csv('No;Pos;Nilai', 'A;Masuk;', '1;Pajak;50', 'B;Keluar;', '1;Gaji;30')
  expect(facts(read, 'section', 'value')).toEqual(['A Masuk 50', 'B Keluar 30'])
})
