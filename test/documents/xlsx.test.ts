import { expect, test } from 'vitest'
import { displayed, inFullIfScaled } from '../../src/documents/readers/number-format.ts'
import { readDigits } from '../../src/report/figures/digits.ts'
import { cellsOf } from '../../src/report/tables/cell.ts'
import { compact } from '../../src/report/tables/table.ts'
import { DETAILS, sheet, workbook } from './office-files.ts'
import { readOne } from './reading.ts'

test('every visible sheet is read under its name, past one that is only a chart', async () => {
  const table = sheet([
    ['Merek', 'Unit'],
    ['A', 1],
  ])
  const file = workbook({ Jawa: table, Grafik: '<chartsheet/>', Rahasia: table, Bali: table })
  expect(await readOne('a.xlsx', file)).toMatchObject({
    source: DETAILS,
    excerpts: [
      { sheet: 'Jawa', text: 'Jawa\nMerek: A; Unit: 1' },
      { sheet: 'Bali', text: 'Bali\nMerek: A; Unit: 1' },
    ],
  })
})

test('cells keep their formats, and a formula gives its result', async () => {
  const values = [
    '<c s="1"><v>0.081</v></c>',
    '<c s="2"><v>45323</v></c>',
    '<c s="3"><v>8.1</v></c>',
    '<c><f>1-1</f><v>0</v></c>',
  ]
  const file = workbook({ Data: sheet([['Pangsa', 'Tanggal', 'Naik', 'Sisa'], values]) })
  expect((await readOne('a.xlsx', file)).texts).toEqual([
    'Data\nPangsa: 8.10%; Tanggal: 2024-02-01; Naik: 8.1%; Sisa: 0',
  ])
})

test('merged cells reach every column and row that they cover', async () => {
  const rows = [['Penjualan'], ['Merek', 'Unit', ''], ['', 2023, 2024], ['A', 1, 2], ['', 3, 4]]
  const file = workbook({ Data: sheet(rows, ['A1:C1', 'A2:A3', 'B2:C2', 'A4:A5']) })
  expect((await readOne('a.xlsx', file)).texts).toEqual([
    'Penjualan\nMerek: A; Unit 2023: 1; Unit 2024: 2\nMerek: A; Unit 2023: 3; Unit 2024: 4',
  ])
})

test.each([
  [1250, '#,##0', '1250'],
  [1250.5, '_-[$Rp-421]* #,##0.00_-', 'Rp1250.50'],
  [1250, '"$"#,##0', '$1250'],
  [1.25, '0.000', '1.2500'],
  [1.23456, '0.000', '1.2346'],
  [1.234, 'General', '1.2340'],
  [0.125, 'General', '0.125'],
  [0.1 + 0.2, 'General', '0.3'],
  [1_234_567_890_123, 'General', '1234567890123'],
  [2_500_000, '0.0,," juta"', '2.5 juta'],
  [45_600_000, '#,##0,', '45600'],
  [45_600_000, '#,##0," ribu"', '45600 ribu'],
  [-1250, '#,##0;(#,##0)', '-1250'],
  [-0.05, '0%;[Red]0%', '-5%'],
  [45444, 'mmm-yy', '2024-06'],
  [45323.5, 'd/m/yy h:mm', '2024-02-01 12:00'],
  [45323, '[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', '2024-02-01'],
])('%d in the format %s is written as %s', (value, pattern, text) => {
  expect(displayed(value, pattern)).toBe(text)
})

test.each([
  [45_600_000, '#,##0,', '45600000'],
  [-45_600_000, '"Rp"#,##0,,_);("Rp"#,##0,,)', '-Rp45600000'],
  [45_600_000, '#,##0," ribu"', ''],
])('%d in the format %s is "%s" in full', (value, pattern, text) => {
  expect(inFullIfScaled(value, pattern)).toBe(text)
})

test.each([
  ['Sales (in thousands)', 'Sales (in thousands)\nRegion: North; 2024: 45600'],
  ['Sales', 'Sales\nRegion: North; 2024: 45600000'],
])('under "%s", a format that shows thousands is counted once', async (title, text) => {
  const rows = [[title], ['Region', 2024], ['North', '<c s="5"><v>45600000</v></c>']]
  const { texts, cells } = await readOne('a.xlsx', workbook({ Data: sheet(rows) }))
  expect(texts).toEqual([text])
  expect(cells.map(({ value, scale = 1 }) => value * scale)).toEqual([45_600_000])
})

test('a number has the same value for an Indonesian reader and an English one', () => {
  for (const value of [1.25, 12.345, 999.999, 1250, 1250.5, 1_250_000]) {
    for (const pattern of ['General', '#,##0.000', '#,##0.0##']) {
      const amounts = readDigits(displayed(value, pattern), ['id', 'en'])
      expect(amounts.map((amount) => amount.value)).toEqual([value])
    }
  }
})

test('an indicator, a year and a month make one heading', async () => {
  const rows = [
    ['Provinsi', 'Inflasi'],
    ['', 2024],
    ['', 'Maret', 'April'],
    ['BALI', 3.67, 4],
  ]
  const file = workbook({ Data: sheet(rows, ['A1:A3', 'B1:C1', 'B2:C2']) })
  expect((await readOne('a.xlsx', file)).texts).toEqual([
    'Data\nProvinsi: BALI; Inflasi 2024 Maret: 3.67; Inflasi 2024 April: 4',
  ])
})

test('a corner that is merged down past a title is the heading of the names', async () => {
  const rows = [
    ['34 Provinsi'],
    ['', 'Inflasi Menurut Kota (Persen)'],
    ['', 2025],
    ['', 'Mei', 'Juni'],
    ['BALI', 2.5, '-'],
  ]
  const file = workbook({ Data: sheet(rows, ['A1:A4', 'B2:C2', 'B3:C3']) })
  expect(await readOne('a.xlsx', file)).toMatchObject({
    texts: ['Data\nInflasi Menurut Kota (Persen)\n34 Provinsi: BALI; 2025 Mei: 2.5; 2025 Juni: -'],
    cells: [{ value: 2.5, unit: '%', period: '2025-05' }],
  })
})

test.each([
  ['by hand', '', ''],
  ['by a filter', '<autoFilter ref="A1:C4"/>', 'Merek: B; Unit: 5\n'],
])('hidden columns, struck cells, and a row hidden %s', async (_, filter, kept) => {
  const struck = '<c s="4"><v>777</v></c>'
  const xml = sheet([
    ['Merek', 'Draf', 'Unit'],
    ['A', 99, 10],
    ['B', 98, 5],
    ['C', 97, struck],
  ])
    .replace('<sheetData>', '<cols><col min="2" max="2" hidden="1"/></cols><sheetData>')
    .replace('<row r="3"', '<row r="3" hidden="1"')
    .replace('</sheetData>', `</sheetData>${filter}`)
  expect((await readOne('a.xlsx', workbook({ Data: xml }))).texts).toEqual([
    `Data\nMerek: A; Unit: 10\n${kept}Merek: C`,
  ])
})

test('a merged heading that starts in a hidden column still heads the others', async () => {
  const rows = [
    ['Merek', 'Unit', '', ''],
    ['', 2022, 2023, 2024],
    ['A', 1, 2, 3],
  ]
  const xml = sheet(rows, ['A1:A2', 'B1:D1']).replace(
    '<sheetData>',
    '<cols><col min="2" max="2" hidden="1"/></cols><sheetData>',
  )
  expect((await readOne('a.xlsx', workbook({ Data: xml }))).texts).toEqual([
    'Data\nMerek: A; Unit 2023: 2; Unit 2024: 3',
  ])
})

test('a heading that is centred across a selection heads all of its columns', async () => {
  const centred = (text: string): string => `<c s="6" t="inlineStr"><is><t>${text}</t></is></c>`
  const rows = [
    ['', centred('Ekspor'), '<c s="6"/>', centred('Impor'), '<c s="6"/>', ''],
    ['Barang', 'Ton', 'Nilai', 'Ton', 'Nilai', 'Stok'],
    ['Kopi', 1, 2, 3, 4, 5],
  ]
  expect((await readOne('a.xlsx', workbook({ Data: sheet(rows) }))).texts.join()).toContain(
    'Ekspor Ton: 1; Ekspor Nilai: 2; Impor Ton: 3; Impor Nilai: 4; Stok: 5',
  )
})

test('hidden sheets, rows and columns that hold something are recorded', async () => {
  const xml = sheet([['Merek', 'Draf', 'Unit'], ['A', 9, 1], ['B', 8, 2], ['C', 7, 3], []])
    .replace(
      '<sheetData>',
      '<cols><col min="2" max="2" hidden="1"/><col min="9" max="9" hidden="1"/></cols><sheetData>',
    )
    .replace(/<row r="[345]"/g, '$& hidden="1"')
  const { document } = await readOne('a.xlsx', workbook({ Data: xml, Rahasia: xml }))

  expect(document?.omissions).toEqual([
    { cause: 'hidden-sheets', parts: ['Rahasia'] },
    { cause: 'hidden-rows', parts: ['3–4'], sheet: 'Data' },
    { cause: 'hidden-columns', parts: ['B'], sheet: 'Data' },
  ])
})

test('a cell that shows a rounded number keeps the exact one, in the unit that it shows', async () => {
  const styled = (style: number, value: number): string => `<c s="${style}"><v>${value}</v></c>`
  const rows = [
    ['Kota', 'Pangsa', 'Omzet (ribu)', 'Laju'],
    ['Solo', styled(1, 0.123456), styled(5, 45_600_400), styled(3, -2.5)],
  ]
  const { excerpts } = await readOne('a.xlsx', workbook({ Data: sheet(rows) }))
  expect(cellsOf(compact(excerpts[0].table)).map(({ value, exact }) => [value, exact])).toEqual([
    [12.35, 12.3456],
    [45_600, 45_600.4],
    [-2.5, undefined],
  ])
})
