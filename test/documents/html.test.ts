import { expect, test } from 'vitest'
import { readOne } from './reading.ts'

test.each([
  [
    'heading cells',
    '<tr><th>Tahun</th><th>Unit</th></tr><tr><td>2024</td><td>77078</td></tr>',
    'Tahun: 2024; Unit: 77078',
  ],
  ['no end tags', '<TR><TD>Tahun<TD>Unit<TR><TD>2024<TD>77078', 'Tahun: 2024; Unit: 77078'],
  [
    'no headings',
    '<tr><td>2023</td><td>17</td></tr><tr><td>2024</td><td>77078</td></tr>',
    '2023; 17\n2024; 77078',
  ],
  ['one row', '<tr><td>2024</td><td>77078</td></tr>', '2024\n77078'],
  [
    'merged cells',
    '<tr><th rowspan=2>Merek<th colspan=2>Unit<tr><th>2023<th>2024<tr><td rowspan=2>A<td>1<td>2<tr><td><td>4',
    'Merek: A; Unit 2023: 1; Unit 2024: 2\nMerek: A; Unit 2024: 4',
  ],
])('the cells of a minified table with %s stay apart', async (_, rows, text) => {
  expect((await readOne('a.html', `<table>${rows}</table>`)).texts).toEqual([text])
})

test('a page is read in the encoding that it declares', async () => {
  const page = Buffer.from('<meta charset="windows-1252"><p>Caf\xe9 \x80 5.</p>', 'latin1')
  expect((await readOne('a.htm', page)).texts).toEqual(['Café € 5.'])
})

test('scripts, menus, comments and hidden text are left out', async () => {
  const page = `<title>T</title><script>a()</script><nav>Menu</nav><div><a href="/">Beranda</a></div>
    <!-- draf --><p hidden>Lama</p><p>Laba <b>na</b>ik.</p><div id="comments">Setuju</div>`
  expect((await readOne('a.html', page)).texts).toEqual(['Laba naik.'])
})

test('a raised number or a line break never lengthens a figure', async () => {
  const page = '<p>10<sup>6</sup> pada 2023<sup><a href="#n">1</a></sup> dan 20<br>24</p>'
  expect((await readOne('a.html', page)).texts).toEqual(['10^6 pada 2023 dan 20 24'])
})

test.each([
  '<META PROPERTY="article:published_time" CONTENT="2024-06-17T08:00:00+07:00">',
  '<script type="application/ld+json">{"@graph":[{"datePublished":"2024-06-17"}]}</script>',
])('a page is described by its metadata: %s', async (date) => {
  const page = `<title>Laba &amp; rugi</title><meta property="og:site_name" content="Koran">${date}<p>Naik.</p>`
  expect((await readOne('a.html', page)).source).toEqual({
    location: 'a.html',
    title: 'Laba & rugi',
    publisher: 'Koran',
    date: '2024-06-17',
  })
})

test.each([
  ['Please enable JavaScript to continue.', 'no-text'],
  ['Aktifkan JavaScript. Lalu muat ulang halaman ini.', 'no-text'],
  ['Ekspor sawit turun. Please enable JavaScript to comment.', undefined],
  ['JavaScript is required by 62% of employers.', undefined],
])('a page that says only "%s" has the cause %s', async (text, cause) => {
  const page = `<html><body><h1>Sawit</h1><p>${text}</p></body></html>`
  expect((await readOne('a.html', page, { url: 'https://example.com/a' })).cause).toBe(cause)
})

test('a cell that is only a picture says what the picture stands for', async () => {
  const page = `<table><tr><th>Paket<th>Ekspor<th>API</tr>
    <tr><td><img alt="Logo">Dasar<td><img alt="Ya"><td><img alt="Tidak"></tr>
    <tr><td><img alt="Pro"><td><img alt="Ya"><td><img alt="Ya"></tr></table>`
  expect((await readOne('a.html', page)).texts).toEqual([
    'Paket: Dasar; Ekspor: Ya; API: Tidak\nPaket: Pro; Ekspor: Ya; API: Ya',
  ])
})
