import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js'
import { expect, test } from 'vitest'
import { readOne } from './reading.ts'

const CLEAN = 'Merek,Unit,Harga\nCitroën,755,"1.250,5"\nWuling,12,"98,25"\n'
const SEMICOLONS = 'Merek;Unit;Harga\nCitroën;755;1.250,5\nWuling;12;98,25\n'
const ROWS = 'Merek: Citroën; Unit: 755; Harga: 1.250,5\nMerek: Wuling; Unit: 12; Harga: 98,25'

async function textsOf(content: string | Uint8Array): Promise<string[]> {
  return (await readOne('a.csv', content)).texts
}

test.each([
  ['commas', CLEAN],
  ['semicolons and decimal commas', SEMICOLONS],
  ['tabs', SEMICOLONS.replaceAll(';', '\t')],
  ['a declared separator', `sep=;\r\n${SEMICOLONS}`],
  ['Windows line ends and a byte-order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['empty rows', `\n;;\n${SEMICOLONS.replaceAll('\n', '\n;;\n')}`],
  ['empty columns', SEMICOLONS.replaceAll(';', ';;').replace(/^(?=.)/gm, ';')],
  ['a rule below the headings', SEMICOLONS.replace('\n', '\n--;--;--\n')],
  ['its headings repeated', SEMICOLONS.replace('Wuling', 'Merek;Unit;Harga\nWuling')],
  ['values guarded against Excel', SEMICOLONS.replace('755', '="755"')],
])('a table saved with %s gives the same rows', async (_, content) => {
  expect(await textsOf(content)).toEqual([ROWS])
})

test('a title and notes with commas in them do not hide the semicolons', async () => {
  const file = `Penjualan, 2024\n(juta Rp)\n\n${SEMICOLONS}Sumber: BPS, diolah\n`
  expect(await readOne('a.csv', file)).toMatchObject({
    source: { title: 'Penjualan, 2024' },
    texts: [`Penjualan, 2024\n(juta Rp)\n${ROWS}\nSumber: BPS, diolah`],
  })
})

test.each([
  ['Periode:;2024', 'Periode: 2024'],
  ['Periode;2024', 'Periode 2024'],
  ['# Diekspor: 2024', '# Diekspor: 2024'],
])('the line "%s" above the headings is not taken for them', async (line, text) => {
  expect(await textsOf(`${line}\n${SEMICOLONS}`)).toEqual([`${text}\n${ROWS}`])
})

test.each([
  [
    'two rows of headings',
    'Merek,Unit,\n,2023,2024\nA,1,2',
    'Merek: A; Unit 2023: 1; Unit 2024: 2',
  ],
  [
    'years above headings',
    '2023,,2024,\nUnit,Laba,Unit,Laba\n1,2,3,4',
    '2023 Unit: 1; 2023 Laba: 2; 2024 Unit: 3; 2024 Laba: 4',
  ],
  [
    'three rows of headings',
    'Provinsi,Inflasi (Persen),\n,2024,\n,Februari,Maret\nBALI,,3.67\nACEH,2.33,',
    'Provinsi: BALI; Inflasi (Persen) 2024 Maret: 3.67\n' +
      'Provinsi: ACEH; Inflasi (Persen) 2024 Februari: 2.33',
  ],
  ['a row of units', 'Merek,Pangsa,Naik\n,%,%\nA,1,2', 'Merek: A; Pangsa %: 1; Naik %: 2'],
  ['numbered columns', 'Merek,Unit\n(1),(2)\nA,5', 'Merek: A; Unit: 5'],
  ['ranges as headings', 'Kota,18-24,25+\nA,5,6', 'Kota: A; 18-24: 5; 25+: 6'],
  ['a year not yet filled in', 'Kota,2024,2025\nA,5,', 'Kota: A; 2024: 5'],
  ['no headings', '2023,17,1\n2024,77,2', '2023; 17; 1\n2024; 77; 2'],
  [
    'only words',
    'Nama,Kota,\nAni,Bogor,baru\nBudi,Depok,',
    'Nama: Ani; Kota: Bogor; baru\nNama: Budi; Kota: Depok',
  ],
  ['one column of decimal commas', 'Harga\n1,5\n2,25', 'Harga\n1,5\n2,25'],
  [
    'missing values after a gap',
    'Merek,Unit\nA,1\n\nB,n/a\nC,3',
    'Merek: A; Unit: 1\nMerek: B; Unit: n/a\nMerek: C; Unit: 3',
  ],
  [
    'an unquoted comma in a figure',
    'Merek,Unit\nA,1,250\nB,7',
    'Merek,Unit: A,1,250\nMerek: B; Unit: 7',
  ],
])('a table with %s keeps each figure with its meaning', async (_, content, text) => {
  expect(await textsOf(content)).toEqual([text])
})

test('a second table has its own headings, and does not borrow the first one’s title', async () => {
  expect(await textsOf('Unit 2024\nMerek,Unit\nA,1\nSumber: BPS\n\nKota,Gerai\nBogor,3')).toEqual([
    'Unit 2024\nMerek: A; Unit: 1\nSumber: BPS',
    'Kota: Bogor; Gerai: 3',
  ])
})

test('tables that stand side by side are read one after the other', async () => {
  expect(await textsOf('Merek,Unit,,Kota,Unit\nA,1,,Bogor,3')).toEqual([
    'Merek: A; Unit: 1',
    'Kota: Bogor; Unit: 3',
  ])
})

test('every part of a wide row has the title, the row’s name and its own headings', async () => {
  const headings = Array.from({ length: 60 }, (_, index) => `Penjualan PT. Maju ${index}x`)
  const row = ['1', 'Chery', ...headings.map(() => '5'), 'Laku keras. '.repeat(90)]
  const texts = await textsOf(
    `Judul\n${['No', 'Merek', ...headings, 'Ulasan'].join()}\n${row.join()}`,
  )
  for (const text of texts) {
    expect(text).toMatch(
      /^Judul\nNo: 1; Merek: Chery; (?:Penjualan PT\. Maju \d+x: 5|Ulasan: Laku)/,
    )
    expect(text.length).toBeLessThanOrEqual(600)
  }
  for (const heading of headings) expect(texts.join()).toContain(`${heading}: 5`)
})

test('a title too long to repeat is given once in full, and then cut short', async () => {
  const title = `Jumlah ${'kendaraan '.repeat(30)}baru`
  const [whole, rows] = await textsOf(`${title}\nMerek,Unit\nA,1`)
  expect(whole).toBe(title)
  expect(rows).toMatch(/^Jumlah kendaraan .*…\nMerek: A; Unit: 1$/)
})

test.each(['é', '£12', '€5', '30°C', '5 m²', '½ kg', '“A” – B'])(
  'a short file with %s in it is read from Windows and from UTF-8 alike',
  async (text) => {
    const csv = `Merek;Unit\r\n${text};1`
    const windows = createSinglebyteEncoder('windows-1252')(csv)
    for (const bytes of [csv, windows]) {
      expect((await readOne('a.csv', bytes)).texts.join()).toContain(text)
    }
  },
)

test('one accent at the end of a long file from Windows is read', async () => {
  const bytes = Buffer.from(`${'Laba naik. '.repeat(40_000)}Café.`, 'latin1')
  expect((await readOne('a.txt', bytes)).texts.at(-1)).toMatch(/Café\.$/)
})

test('a fence around a file is no part of it', async () => {
  expect(await textsOf(`\`\`\`csv\n${CLEAN}\n\`\`\`\n`)).toEqual([ROWS])
})

test('a file is read in the encoding that its server names, and refused if it is in another', async () => {
  const bytes = Buffer.from(CLEAN, 'latin1')
  const mistaken = { contentType: 'text/csv; charset=utf-8' }
  expect((await readOne('a.csv', bytes, mistaken)).cause).toBe('encoding')
  const contentType = 'text/csv; charset="windows-1252"'
  expect((await readOne('export', bytes, { contentType })).texts).toEqual([ROWS])
})

test('a quote that never closes is reported, and does not swallow the rows below', async () => {
  expect((await readOne('a.csv', 'Merek,Unit\nA,1\n"B,2\nC,3')).cause).toBe('damaged')
})

test.each([
  'Kota;Harga;Stok\nBogor;10;5\n\nBekasi;habis;habis\nSerang;14;7',
  'Kota;Harga;Stok\nBogor;10;5\n\nBekasi;Habis;Habis\nSerang;14;7',
  'Kota;Harga\nBogor;10\n\nBekasi;Habis\nSerang;14',
  'Negara;2022;2023\nMesir;1500;1600\n\nJepang;2019;2020\nItalia;900;950',
])('an empty row does not turn the next row into headings: %j', async (content) => {
  expect(await textsOf(content)).toEqual(await textsOf(content.replace('\n\n', '\n')))
})

test.each([
  ['Kota;laba;laba bersih', 'Kota: B; laba: 3; laba bersih: 4'],
  ['Merek;Unit;Gerai', 'Merek: B; Unit: 3; Gerai: 4'],
  ['Merek;2023;2024', 'Merek: B; 2023: 3; 2024: 4'],
])('%s after an empty row heads a new table', async (line, text) => {
  expect((await textsOf(`Kota;Harga;Stok\nA;1;2\n\n${line}\nB;3;4`))[1]).toBe(text)
})

test('a title above two tables that stand side by side belongs to both', async () => {
  expect(await textsOf('Semen\nMerek,Harga,,Merek,Harga\nA,60,,B,55')).toEqual([
    'Semen\nMerek: A; Harga: 60',
    'Semen\nMerek: B; Harga: 55',
  ])
})
