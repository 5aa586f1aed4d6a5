import { expect, test } from 'vitest'
import { createOriginals, withOriginalsFirst } from '../../src/documents/copies.ts'
import type { Document } from '../../src/documents/document.ts'
import { pageKeyOf } from '../../src/lib/canonical.ts'
import type { Source } from '../../src/report/source.ts'

const QUOTE =
  '“Kami melihat minat masyarakat terhadap kendaraan listrik terus tumbuh seiring ' +
  'bertambahnya pilihan model, turunnya harga baterai dan meluasnya jaringan pengisian daya ' +
  'di kota besar maupun di sepanjang jalan tol, sehingga kami tetap yakin pada sasaran ' +
  'tahun ini,” kata ketua asosiasi.'
const STORY = [
  'Penjualan mobil listrik di Indonesia mencapai 4.310 unit pada bulan lalu, menurut data ' +
    'yang dirilis asosiasi industri pada 17 Juni 2024 di Jakarta.',
  'Kenaikan itu terutama ditopang oleh merek asal Tiongkok yang mulai merakit kendaraannya ' +
    'di dalam negeri dan menikmati potongan pajak pertambahan nilai dari pemerintah.',
  QUOTE,
  'Pangsa kendaraan listrik kini sebesar 6,1 persen dari seluruh pasar, sedangkan penjualan ' +
    'mobil bermesin bensin masih tertekan oleh tingginya suku bunga kredit.',
  'Para analis memperkirakan persaingan harga akan makin ketat pada paruh kedua karena ' +
    'beberapa pabrik baru di Jawa Barat dijadwalkan mulai beroperasi.',
  'Pemerintah belum memutuskan apakah insentif impor akan diperpanjang, dan sejumlah ' +
    'produsen meminta kepastian sebelum menambah investasi mereka di sini.',
]
const OTHER_STORY = [
  'Perusahaan listrik negara akan membangun ratusan stasiun pengisian baru di Sumatra dan ' +
    'Sulawesi sebelum musim mudik tiba.',
  'Proyek tersebut dibiayai bersama mitra swasta yang menyediakan lahan di pusat belanja ' +
    'serta tempat istirahat.',
]
const FOOTER =
  'Dapatkan berita pilihan setiap hari langsung di ponsel Anda dengan mengikuti saluran ' +
  'kami, dan jangan lupa berlangganan buletin pagi. Dilarang mengutip isi situs ini tanpa ' +
  'izin tertulis dari redaksi.'

function page(address: string, texts: string[], details: Partial<Source> = {}): Document {
  const blocks = texts.map((text) => ({ kind: 'paragraph' as const, text }))
  return { source: { location: `https://${address}`, title: address, ...details }, blocks }
}

function areOne(first: Document, second: Document): boolean {
  const originals = createOriginals()
  return originals(first) === originals(second)
}

const edited = (...edits: [string, string][]) =>
  STORY.map((text) => edits.reduce((result, [from, to]) => result.replace(from, to), text))

test.each([
  ['under another byline and footer', ['Oleh Sari, 18 Juni 2024 09.15 WIB', ...STORY, FOOTER]],
  ['lightly edited', edited(['terutama', 'antara lain'], ['makin', 'kian'], ['kini', 'sekarang'])],
  ['with its own dateline and number format', edited(['17 Juni', '18 Juni'], ['4.310', '4,310'])],
  ['cut short', STORY.slice(0, 2)],
  ['divided into other paragraphs', [STORY.join(' ')]],
])('a copy %s counts as its original', (_, texts) => {
  const original = page('antara.example/a', ['Pewarta: Budi', ...STORY])
  expect(areOne(original, page('koran.example/b', texts))).toBe(true)
})

test.each([
  ['shares a quote', [QUOTE, OTHER_STORY[0]]],
  ['shares boilerplate', [...OTHER_STORY, FOOTER]],
  ['is next month’s version', edited(['4.310', '5.020'], ['6,1', '6,8'])],
  ['differs in one figure', edited(['6,1', '6,8'])],
])('an article that %s is a source of its own', (_, texts) => {
  const first = page('antara.example/a', [...STORY, FOOTER])
  expect(areOne(first, page('koran.example/b', texts))).toBe(false)
})

test('short articles of one site are not merged by its long footer', () => {
  const [one, other] = OTHER_STORY.map((text, n) => page(`koran.example/${n}`, [text, ...STORY]))
  expect(areOne(one, other)).toBe(false)
})

test('reports with the same prose and other figures in their tables stay apart', () => {
  const report = (site: string, row: string) => page(site, [...STORY, row])
  const may = report('a.example', 'Merek: Chery; Unit: 755')
  expect(areOne(may, report('b.example', 'Merek: Chery; Unit: 812'))).toBe(false)
})

test('a very long document is a copy only of the very same text', () => {
  const long = Array(500).fill(STORY).flat()
  const first = page('a.example/laporan.pdf', [...long, 'Total 10'])
  expect(areOne(first, page('b.example/laporan.pdf', [...long, 'Total 10']))).toBe(true)
  expect(areOne(first, page('b.example/laporan.pdf', [...long, 'Total 12']))).toBe(false)
})

test.each([
  ['http://www.koran.example/a/?id=1#isi', true],
  ['https://m.koran.example/a?utm_source=x&id=1&fbclid=y', true],
  ['https://amp.koran.example/amp/a?id=1', true],
  ['https://koran.example/a/amp/?id=1&amp=1&outputType=amp', true],
  ['https://koran.example/a?id=2', false],
  ['https://koran.example/a?id=1&page=2&100%', false],
  ['https://blog.koran.example/a?id=1', false],
  ['https://koran.example/A?id=1', false],
])('whether %s is the same page as the plain address: %s', (address, isSame) => {
  const plain = pageKeyOf(new URL('https://koran.example/a?id=1'))
  expect(pageKeyOf(new URL(address)) === plain).toBe(isSame)
})

test('a canonical merges two pages of its own site, if their text bears it out', () => {
  const canonical = 'https://koran.example/a'
  const article = page('koran.example/a', [...STORY, FOOTER])
  const printed = { ...page('koran.example/cetak/7', [...STORY, ...OTHER_STORY]), canonical }
  expect(areOne(article, printed)).toBe(true)
  expect(areOne(article, { ...page('koran.example/b', OTHER_STORY), canonical })).toBe(false)
})

test('a page cannot take the place of another site’s by naming it as its canonical', () => {
  const impostor = { ...page('tiruan.example/a', OTHER_STORY), canonical: 'https://bps.example/a' }
  const real = page('bps.example/a', STORY)
  expect([impostor, real].map(createOriginals())).toEqual([impostor, real])
})

test('a copy that was cut short does not stand in for a whole one that is found later', () => {
  const pages = [page('kabar.example/a', STORY.slice(0, 2)), page('koran.example/a', STORY)]
  expect(pages.map(createOriginals())).toEqual(pages)
})

test('a whole page takes over from its snippet, under the same address', () => {
  const snippet = page('koran.example/a', [STORY[0]], { isSnippet: true })
  const originals = createOriginals()
  const [, whole, again] = [snippet, page('www.koran.example/a/', STORY), snippet].map(originals)
  expect([whole.source.location, whole.blocks.length]).toEqual([snippet.source.location, 6])
  expect(again).toBe(whole)
})

test('the earliest whole copy comes first, where the best-ranked copy stood', () => {
  const documents = [
    page('tanpa-tanggal.example', STORY),
    page('lain.example', OTHER_STORY, { date: '2020-01-01' }),
    page('potongan.example', STORY.slice(0, 2), { date: '2024-06-16' }),
    page('salinan.example', [...STORY, FOOTER], { date: '2024-06-18' }),
    page('asli.example', STORY, { date: '2024-06-17' }),
  ]
  const kept = new Set(withOriginalsFirst(documents).map(createOriginals()))
  expect([...kept].map(({ source }) => source.title)).toEqual(['asli.example', 'lain.example'])
})
