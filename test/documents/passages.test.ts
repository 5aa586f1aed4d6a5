import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Block } from '../../src/documents/document.ts'
import { passagesOf } from '../../src/documents/passages.ts'
import { withCaptions } from '../../src/documents/tables/captions.ts'
import { tableBlocks } from '../../src/documents/tables/from-grid.ts'
import { gridRow } from '../../src/documents/tables/grid.ts'
import { cutToFit, sentencesOf } from '../../src/i18n/sentences.ts'
import { unsupportedFigures } from '../../src/report/figures/check.ts'

function textsOf(...blocks: Block[]): string[] {
  const source = { location: 'a.md', title: 'A' }
  return [...passagesOf({ source, blocks: withCaptions(blocks) })].map(
    ({ excerpt }) => excerpt.text,
  )
}
const heading = (text: string, page?: number): Block => ({ kind: 'heading', text, page })
const paragraph = (text: string, page?: number): Block => ({ kind: 'paragraph', text, page })
const table = (rows: string[], position = {}): Block[] =>
  tableBlocks(rows.map((row, n) => gridRow(row.split('|'), n))).map((one) => ({
    ...one,
    ...position,
  }))

test('a sentence does not end at an abbreviation, an initial or inside a figure', () => {
  const sentences = [
    '1. Laba PT. Maju di Jl. Merdeka mencapai Rp. 1.250,5 miliar.[2]',
    'Menurut Dr. B.J. Santoso, laba itu naik pada 2023.',
    'Benarkah?',
  ]
  expect(sentencesOf(sentences.join(' '))).toEqual(sentences)
})

test('an endless sentence is not cut between a figure and its currency or unit', () => {
  for (let size = 20; size < 40; size += 1) {
    const parts = cutToFit('laba bersih perusahaan naik Rp 1.250,5 miliar tahun ini', size)
    expect(parts.some((part) => part.includes('Rp 1.250,5 miliar'))).toBe(true)
  }
})

test('passages fit, and together give back the text', () => {
  const word = fc.constantFrom('Laba', 'naik.', 'PT.', 'Rp', '1.250,5', 'lalu,', 'x'.repeat(70))
  const text = fc.array(word, { minLength: 1, maxLength: 400, size: 'max' })
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (wordLists) => {
      const paragraphs = wordLists.map((words) => words.join(' '))
      const texts = textsOf(heading('Judul'), ...paragraphs.map((each) => paragraph(each)))
      expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(600)
      expect(texts.join(' ').replaceAll('\n', ' ')).toBe(`Judul ${paragraphs.join(' ')}`)
    }),
  )
})

test('headings go with the text below them, and never stand alone', () => {
  expect(
    textsOf(
      heading('BAB I'),
      heading('Pasal 1'),
      paragraph('Satu.'),
      heading('Pasal 2'),
      paragraph('Dua.'),
      heading('Lampiran'),
    ),
  ).toEqual(['BAB I\nPasal 1\nSatu.', 'Pasal 2\nDua.'])
})

test('a passage holds text from one page only', () => {
  expect(
    textsOf(
      paragraph('Satu.', 1),
      paragraph('Dua.', 2),
      heading('Judul', 2),
      paragraph('Tiga.', 3),
    ),
  ).toEqual(['Satu.', 'Dua.', 'Tiga.'])
})

test('each part of a long table repeats its heading', () => {
  const rows = Array.from({ length: 60 }, (_, n) => `Kota ${n} Raya|${n}`)
  const texts = textsOf(heading('Penjualan 2024'), ...table(['Kota|Unit', ...rows]))
  expect(texts.length).toBeGreaterThan(1)
  for (const text of texts) expect(text).toMatch(/^Penjualan 2024\nKota: /)
})

test('rows below a long text start a passage of their own, under their title', () => {
  const prose = `Laba ${'naik '.repeat(100)}terus.`
  const caption = [paragraph('Tabel 2. Unit'), paragraph('(ribu)')]
  const rows = table(['Kota|Unit', 'Bogor|5'])
  expect(textsOf(heading('Pasar'), paragraph(prose), ...caption, ...rows).at(-1)).toBe(
    'Pasar\nTabel 2. Unit\n(ribu)\nKota: Bogor; Unit: 5',
  )
})

test('a sheet’s name that leaves a passage no room is not repeated above its rows', () => {
  const rows = table(['Kota|Unit', 'Bogor|5'], { sheet: 'x'.repeat(700) })
  expect(textsOf(...rows)).toEqual(['Kota: Bogor; Unit: 5'])
})

function passing(claims: string[], texts: string[]): string[] {
  return claims.filter((claim) =>
    texts.some((text) => unsupportedFigures(claim, 'en', [text]).length === 0),
  )
}

const FREIGHT = ['|2031|2030', 'Freight|$ 48,115|$ 45,020']

test('a table’s scale goes with each passage of its figures, and no further', () => {
  const depots = Array.from(
    { length: 40 },
    (_, n) => `Depot ${n} and its yards|7,1${n % 10}0|6,2${n % 10}0`,
  )
  const texts = textsOf(
    paragraph('(Millions, except per share amounts)', 1),
    ...table([...FREIGHT, 'Depots:||', ...depots, 'Total|$ 91,300|$ 88,450'], { page: 1 }),
    heading('Fares', 1),
    paragraph('Tickets are sold at the prices that the board sets yearly.', 1),
    ...table(['Season ticket|$ 1,150|$ 1,090'], { page: 1 }),
    heading('Vans (in thousands)', 1),
    ...table(['Leased|$ 2,400|$ 2,100'], { page: 1 }),
    paragraph('Permit $ 3,750 $ 3,600', 2),
  )
  const right = ['$48,115 million', '$7,190 million', '$91.3 billion', '$1,150', '$3,750']
  const wrong = ['$48,115', '$91,300', '$1,150 million', '$3,750 thousand']
  expect(passing([...right, ...wrong], texts)).toEqual(right)
})

test.each([
  [
    'under a heading of its own',
    [heading('Board fees', 1), ...table(['Member|Fee', 'Ayu|$ 64,000'], { page: 1 })],
    '$64,000',
  ],
  ['on the next page', table(['Abroad|64,000|61,200'], { page: 2 }), '$64,000 million'],
  [
    'on the next page, with its headings',
    table(['|2031|2030', 'Loans|$ 64,000|$ 61,200'], { page: 2 }),
    '$64,000 million',
  ],
  [
    'on the next page, with other headings',
    table(['|Fee|Travel', 'Ayu|$ 64,000|$ 9,100'], { page: 2 }),
    '$64,000',
  ],
])('below a table in millions, a figure %s has the right scale', (_where, below, supported) => {
  const first = [paragraph('(Dollars in millions)', 1), ...table(FREIGHT, { page: 1 })]
  const texts = textsOf(...first, ...below)
  expect(passing(['$64,000', '$64,000 million'], texts.slice(-1))).toEqual([supported])
})

test('a scale is repeated with the counted thing that it is attached to', () => {
  const texts = textsOf(
    paragraph('The table shows the options held by staff (in thousands):', 1),
    ...table(['|Number|Exercise price', 'Held at year end|41.5|$ 87'], { page: 1 }),
  )
  expect(passing(['41,500', '$87'], texts.slice(-1))).toEqual(['41,500', '$87'])
})

test('a price that is cut off from its table’s whole numbers can still be quoted', () => {
  const freight = Array.from({ length: 14 }, () => FREIGHT[1])
  const texts = textsOf(
    paragraph('(Millions, except per share amounts)', 1),
    ...table([FREIGHT[0], ...freight, 'Dividends per share|$ 1.35|$ 1.20'], { page: 1 }),
  )
  expect(texts).toHaveLength(2)
  expect(passing(['$1.35'], texts.slice(-1))).toEqual(['$1.35'])
})
