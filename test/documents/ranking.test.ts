import { describe, expect, test } from 'vitest'
import { type Block, type Content, documentOf } from '../../src/documents/document.ts'
import { indexDocuments, languagesIn } from '../../src/documents/passage-index.ts'
import { rank } from '../../src/documents/ranking.ts'
import type { Excerpt } from '../../src/report/source.ts'
import { readOne } from './reading.ts'

/** Long enough to be a passage of its own. */
const padded = (text: string): string =>
  `${text} ${'Lorem ipsum dolor sit amet. '.repeat(8)}`.trim()

function paged(location: string, pages: string[][], details: Partial<Content> = {}) {
  const blocks = pages.flatMap((texts, index) =>
    texts.map((text): Block => ({ kind: 'paragraph', text: padded(text), page: index + 1 })),
  )
  return documentOf({ blocks, ...details }, location, location.replace(/.*\/|\.pdf$/g, ''))
}

async function searchOf(texts: Record<string, string>) {
  const read = await Promise.all(Object.entries(texts).map(([name, text]) => readOne(name, text)))
  const index = await indexDocuments(read.map(({ document }) => document))
  return (query: string, limit = 10): Excerpt[] => rank(query, [index], limit)
}

const placesOf = (hits: Excerpt[]): string[] =>
  hits.map(({ source, page }) => `${source.location}${page ? ` ${page}` : ''}`)

describe('a document', async () => {
  const debt = ['Long-term debt was 9,657.']
  const index = await indexDocuments([
    paged('ACME_2018_10K.pdf', [['Annual report'], debt]),
    paged('ACME_2019_10K.pdf', [['Annual report'], ['Long-term debt has risen since 2018.']]),
    paged('BLUEHERON_2018.pdf', [['Blue Heron Inc.'], debt]),
    paged('Zenith/annualReport2018.pdf', [['To our owners'], debt]),
    paged('scan7.pdf', [['Kestrel Mining'], debt], { pageCount: 40 }),
  ])

  test.each([
    ['ACME debt FY2018', 'ACME_2018_10K.pdf 2'],
    ['ACME debt FY19', 'ACME_2019_10K.pdf 2'],
    ['Heron long-term debt', 'BLUEHERON_2018.pdf 2'],
    ['Zenith debt', 'Zenith/annualReport2018.pdf 2'],
    ['Kestrel long-term debt', 'scan7.pdf 2'],
  ])('is known by its name, its folder and its first page: "%s"', (query, place) => {
    expect(placesOf(rank(query, [index], 10))[0]).toBe(place)
  })

  test('is found by its name alone, but not for a subject that it lacks', () => {
    expect(placesOf(rank('ACME', [index], 10))).toEqual([
      'ACME_2018_10K.pdf 1',
      'ACME_2019_10K.pdf 1',
    ])
    expect(rank('ACME volcano', [index], 10)).toEqual([])
  })
})

test.each([
  ['ACME_2018_10K.pdf', '0000012345-19-000010', 'ACME 2018 10K'],
  ['ACME_2018_10K.pdf', 'Acme in 2018', 'Acme in 2018'],
  ['scan_0042.pdf', '0000012345-19-000010', 'Office of Filings'],
  ['filings_acme.pdf', undefined, 'Office of Filings'],
])('%s, with the stated title %s, is cited as "%s"', (name, title, cited) => {
  const blocks: Block[] = [
    { kind: 'heading', text: 'Office of Filings', page: 1 },
    { kind: 'paragraph', text: 'Acme Inc.', page: 1 },
  ]
  expect(documentOf({ title, blocks }, name, name).source.title).toBe(cited)
})

test('the top of a page counts for the passages below it', async () => {
  const pages = [
    ['Opening'],
    ['Notes', 'Other', 'Inventories were 40.'],
    ['Balance sheet', 'Assets', 'Inventories were 41.'],
  ]
  const hits = rank('inventories balance sheet', [await indexDocuments([paged('a.pdf', pages)])], 9)
  expect(hits.find(({ text }) => text.startsWith('Inventories'))?.page).toBe(3)
})

test('one page does not fill the list, and its other passages follow', async () => {
  const crowded = Array.from({ length: 80 }, (_, n) => `Nickel exports, nickel exports ${n}.`)
  const pages = [['Opening'], crowded, ['Other', 'Exports of nickel fell.']]
  const hits = rank('nickel exports', [await indexDocuments([paged('a.pdf', pages)])], 5)
  expect(hits.map(({ page }) => page).sort()).toEqual([2, 2, 2, 2, 3])
})

test('a long table keeps each row that was asked for, and leaves room for other files', async () => {
  const rows = Array.from({ length: 3000 }, (_, n) => `Desa${n},${n % 9}`)
  const search = await searchOf({
    'a.csv': ['village,unemployment_rate', ...rows].join('\n'),
    'b.txt': 'The rate of unemployment was measured in August, by a survey of households.',
  })
  const texts = search('unemployment rate Desa7 Desa1500 Desa2900', 3).map(({ text }) => text)
  for (const row of ['Desa7;', 'Desa1500;', 'Desa2900;']) expect(texts.join()).toContain(row)
  expect(placesOf(search('unemployment rate'))).toContain('b.txt')
})

describe('across languages', async () => {
  const english = {
    'flow.txt': 'The cash flow of the company was positive.',
    'air.txt': 'The air in the city is clean.',
    'word.txt': 'It was a study of photosynthesis.',
  }
  const indonesian = {
    'beras.txt': 'Harga beras di pasar itu naik.',
    'minum.txt': 'Warga di desa itu kekurangan air.',
    'kata.txt': 'Ini adalah kajian tentang kromatografi.',
  }
  const search = await searchOf({ ...english, ...indonesian })

  test.each([
    ['What is the price of rice?', 'beras.txt'],
    ['arus kas perusahaan', 'flow.txt'],
    ['Apa itu fotosintesis?', 'word.txt'],
    ['What is chromatography?', 'kata.txt'],
  ])('"%s" finds %s', (query, location) => {
    expect(placesOf(search(query))[0]).toBe(location)
  })

  test('a translation counts only in documents of its language', () => {
    expect(placesOf(search('Where is the water?'))).toEqual(['minum.txt'])
  })

  test('a query on another subject finds nothing', () => {
    expect(search('What is the price of gold in London?')).toEqual([])
    expect(search('jadwal kereta di kota Bandung')).toEqual([])
  })

  test('an index tells its languages, and has both if its words do not tell', async () => {
    const indexOf = async (text: string) =>
      indexDocuments([(await readOne('a.txt', text)).document])
    const [en, id, neither] = await Promise.all(
      [english['flow.txt'], indonesian['beras.txt'], 'Wuling 626'].map(indexOf),
    )
    expect([[en], [id], [en, id], [neither], []].map(languagesIn)).toEqual([
      ['en'],
      ['id'],
      ['id', 'en'],
      ['id', 'en'],
      [],
    ])
  })
})
