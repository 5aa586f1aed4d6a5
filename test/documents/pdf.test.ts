import { drawObject, PDFDocument, PDFHexString, scale, translate } from 'pdf-lib'
import { expect, test } from 'vitest'
import { messages } from '../../src/i18n/messages.ts'
import { omissionText } from '../../src/report/omissions.ts'
import { readOne } from './reading.ts'

type Drawn = [text: string, fromTop: number, fromLeft?: number]

async function pdfOf(pages: Drawn[][], change?: (pdf: PDFDocument) => void): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false })
  for (const texts of pages) {
    const page = pdf.addPage([600, 800])
    for (const [text, fromTop, x = 50] of texts)
      page.drawText(text, { x, y: 750 - fromTop, size: 10 })
  }
  change?.(pdf)
  return pdf.save({ useObjectStreams: false })
}

test('articles keep their headings and pages, without the running footer', async () => {
  const pages = ['satu', 'dua', 'tiga'].map((word, index): Drawn[] => [
    [`Halaman ${index + 1} dari 3`, 700],
    [`Pasal ${index * 2 + 7}`, 0],
    ['Izin berlaku selama', 24],
    [`${word} tahun.`, 36],
  ])
  const { excerpts } = await readOne('a.pdf', await pdfOf(pages))
  expect(excerpts.map(({ page, text }) => [page, text])).toEqual([
    [1, 'Pasal 7\nIzin berlaku selama satu tahun.'],
    [2, 'Pasal 9\nIzin berlaku selama dua tahun.'],
    [3, 'Pasal 11\nIzin berlaku selama tiga tahun.'],
  ])
})

test('articles that happen to follow the page numbers are not taken for a header', async () => {
  const pages = ['Satu.', 'Dua.', 'Tiga.'].map((text, index): Drawn[] => [
    [`Pasal ${index + 1}`, 0],
    [text, 24],
  ])
  expect((await readOne('a.pdf', await pdfOf(pages))).texts[1]).toBe('Pasal 2\nDua.')
})

test('a word broken at a line end is mended, and a doubled word keeps its hyphen', async () => {
  const page: Drawn[] = [
    ['Aturan ken-', 0],
    ['daraan ada di undang-', 12],
    ['undang.', 24],
  ]
  expect((await readOne('a.pdf', await pdfOf([page]))).texts).toEqual([
    'Aturan kendaraan ada di undang-undang.',
  ])
})

test('two columns are read one after the other', async () => {
  const page: Drawn[] = [
    ['Laba naik', 0],
    ['pada bulan', 12],
    ['Mei dan', 0, 300],
    ['Juni.', 12, 300],
  ]
  expect((await readOne('a.pdf', await pdfOf([page]))).texts).toEqual([
    'Laba naik pada bulan Mei dan Juni.',
  ])
})

test('the rows of a table keep their headings', async () => {
  const page = [
    ['Tahun', 'Unit'],
    ['2023', '17051'],
    ['2024', '77078'],
  ].flatMap((row, line) => row.map((text, column): Drawn => [text, line * 14, 50 + column * 100]))
  expect((await readOne('a.pdf', await pdfOf([page]))).texts).toEqual([
    'Tahun: 2023; Unit: 17051\nTahun: 2024; Unit: 77078',
  ])
})

const SAVED = { date: '2024-06-17', isFileDate: true }

test.each([
  ['Laba', 'Tim mencatat laba 2023.', { title: 'Laba', publisher: 'Tim', ...SAVED }],
  ['Laba', 'Laba timah naik.', { title: 'Laba', ...SAVED }],
  ['Microsoft Word - draf.docx', 'Laba naik.', { title: 'a' }],
])('metadata titled "%s", over "%s", describes the source as %o', async (title, text, details) => {
  const bytes = await pdfOf([[[text, 0]]], (pdf) => {
    pdf.setTitle(title)
    pdf.setAuthor('Tim')
    pdf.setCreationDate(new Date('2024-06-17'))
  })
  expect((await readOne('a.pdf', bytes)).source).toEqual({ location: 'a.pdf', ...details })
})

test('a PDF with no text is reported as such', async () => {
  expect((await readOne('a.pdf', await pdfOf([[]]))).cause).toBe('no-text')
})

test('a PDF that needs a password is reported as locked', async () => {
  const bytes = await pdfOf([[['Rahasia.', 0]]], ({ context }) => {
    const hash = PDFHexString.of('ab'.repeat(32))
    const encryption = context.obj({ Filter: 'Standard', V: 1, R: 2, O: hash, U: hash, P: -4 })
    context.trailerInfo.Encrypt = context.register(encryption)
    context.trailerInfo.ID = context.obj([hash, hash])
  })
  expect((await readOne('a.pdf', bytes)).cause).toBe('locked')
})

test('pages that are only pictures are listed, and blank ones are not', async () => {
  const bytes = await pdfOf([[['Laba naik.', 0]], [], []], (pdf) => {
    const picture = { Subtype: 'Image', Width: 1, Height: 1, BitsPerComponent: 8 }
    const stream = pdf.context.stream('x', { ...picture, ColorSpace: 'DeviceGray' })
    const page = pdf.getPage(2)
    const name = page.node.newXObject('Scan', pdf.context.register(stream))
    page.pushOperators(scale(300, 300), drawObject(name))
  })
  expect((await readOne('a.pdf', bytes)).document?.scannedPages).toEqual([3])
})

test('a few words on a large picture are a scan, and beside a logo are not', async () => {
  const stamp: Drawn[] = [['Dipindai dengan PindaiKu', 740]]
  const pictured = (size: number) => (pdf: PDFDocument) => {
    const picture = { Subtype: 'Image', Width: 1, Height: 1, BitsPerComponent: 8 }
    const stream = pdf.context.stream('x', { ...picture, ColorSpace: 'DeviceGray' })
    const page = pdf.getPage(0)
    const name = page.node.newXObject('Scan', pdf.context.register(stream))
    page.pushOperators(scale(size, size), drawObject(name))
  }
  expect((await readOne('a.pdf', await pdfOf([stamp], pictured(600)))).cause).toBe('no-text')
  expect((await readOne('a.pdf', await pdfOf([stamp], pictured(60)))).texts).toHaveLength(1)
  const mixed = await readOne('a.pdf', await pdfOf([stamp, [['Laba naik.', 0]]], pictured(600)))
  expect(mixed).toMatchObject({ texts: ['Laba naik.'], document: { scannedPages: [1] } })
})

test.each([
  ['a chart', [100, 300, 400, 200], ['pictures on pages 2']],
  ['a logo', [100, 300, 90, 90], undefined],
  ['a letterhead', [0, 710, 600, 90], undefined],
  ['a background', [0, 0, 600, 800], undefined],
] as const)('%s among typed text is named if it may say something', async (_, box, named) => {
  const [x, y, width, height] = box
  const text = 'Laba naik pada bulan Mei dan Juni karena harga kopi di pasar dunia terus membaik.'
  const bytes = await pdfOf([[['Ringkasan.', 100]], [[text, 100]]], (pdf) => {
    const picture = { Subtype: 'Image', Width: 1, Height: 1, BitsPerComponent: 8 }
    const stream = pdf.context.stream('x', { ...picture, ColorSpace: 'DeviceGray' })
    const page = pdf.getPage(1)
    const name = page.node.newXObject('Picture', pdf.context.register(stream))
    page.pushOperators(translate(x, y), scale(width, height), drawObject(name))
  })
  const { document } = await readOne('a.pdf', bytes)
  expect(document?.omissions?.map((one) => omissionText(one, messages.en))).toEqual(named)
})
