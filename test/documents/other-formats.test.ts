import { CFB, utils, write } from '@e965/xlsx'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { readOne } from './reading.ts'

const ROWS = 'Merek: A; Unit: 5\nMerek: B; Unit: 7'
const HTML_TABLE = '<table><tr><th>Merek<th>Unit<tr><td>A<td>5<tr><td>B<td>7</table>'
const TOKEN = `ghp_${'a1B2'.repeat(9)}`

function xls(bookType: 'biff8' | 'xlml' | 'xlsx', date1904 = false): Buffer {
  const sheet = utils.aoa_to_sheet([
    ['Merek', 'Ekspor', '', 'Tanggal'],
    ['', 'Unit', 'Pangsa', ''],
    [
      'A',
      { t: 'n', v: 1250, z: '#,##0' },
      { t: 'n', v: 0.081, z: '0.0%' },
      { t: 'n', v: date1904 ? 43_861 : 45_323, z: 'd/m/yy' },
    ],
  ])
  sheet['!merges'] = ['B1:C1', 'A1:A2', 'D1:D2'].map(utils.decode_range)
  const book = utils.book_new(sheet, 'Data')
  utils.book_append_sheet(book, utils.aoa_to_sheet([['Gaji', 9]]), 'Rahasia')
  book.Workbook = { Sheets: [{}, { Hidden: 1 }], WBProps: { date1904 } }
  return write(book, { type: 'buffer', bookType })
}

test.each([
  ['Excel 97', xls('biff8')],
  ['Excel 97 with dates from 1904', xls('biff8', true)],
  ['Excel 2007', xls('xlsx')],
])(
  'an .xls file of %s keeps merges, formats and dates, and names its hidden sheet',
  async (_, file) => {
    expect(await readOne('a.xls', file)).toMatchObject({
      texts: ['Data\nMerek: A; Ekspor Unit: 1250; Ekspor Pangsa: 8.1%; Tanggal: 2024-02-01'],
      document: { omissions: [{ cause: 'hidden-sheets', parts: ['Rahasia'] }] },
    })
  },
)

test.each([
  ['a.xls', HTML_TABLE],
  ['a.doc', `\ufeff<html>${HTML_TABLE}`],
  ['a.xls', Buffer.from('\ufeffMerek\tUnit\r\nA\t5\r\nB\t7', 'utf16le')],
  ['a.doc', 'Merek\tUnit\nA\t5\nB\t7'],
  ['a.doc', `MIME-Version: 1.0\nContent-Type: text/html\n\n${HTML_TABLE}`],
])('another format under the name %s is read as what it is', async (name, content) => {
  expect((await readOne(name, content)).texts).toEqual([ROWS])
})

test('a CSV file that its server calls a workbook is read as CSV', async () => {
  const contentType = 'application/vnd.ms-excel'
  expect((await readOne('a.csv', 'Merek,Unit\nA,5\nB,7', { contentType })).texts).toEqual([ROWS])
})

function openDocument(body: string, styles = '', entry = ''): Uint8Array {
  const files = {
    'META-INF/manifest.xml': `<manifest:manifest><manifest:file-entry manifest:full-path="content.xml">${entry}</manifest:file-entry></manifest:manifest>`,
    'styles.xml': '<office:document-styles/>',
    'meta.xml':
      '<office:meta><dc:title>Laba</dc:title><dc:date>2024-06-17T08:00:00</dc:date></office:meta>',
    'content.xml': `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body>${body}</office:body></office:document-content>`,
  }
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])),
  )
}

const cell = (text: string, attributes = 'office:value-type="string"'): string =>
  `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`
const row = (cells: string[], attributes = ''): string =>
  `<table:table-row ${attributes}>${cells.map((one) => (one.startsWith('<') ? one : cell(one))).join('')}</table:table-row>`

test('an .ods file follows its formats, and leaves out and names what is hidden', async () => {
  const styles = `<number:percentage-style style:name="N1"><number:number number:decimal-places="1" number:min-decimal-places="1" number:min-integer-digits="1"/><number:text>%</number:text></number:percentage-style>
    <style:style style:name="ce1" style:family="table-cell" style:data-style-name="N1"/>
    <style:style style:name="ta2" style:family="table"><style:table-properties table:display="false"/></style:style>`
  const share = cell(
    '8,1%',
    'table:style-name="ce1" office:value-type="percentage" office:value="0.081"',
  )
  const day = cell('01/02/24', 'office:value-type="date" office:date-value="2024-02-01"')
  const body = `<office:spreadsheet><table:table table:name="Data">
    <table:table-column table:number-columns-repeated="3"/><table:table-column table:visibility="collapse"/>
    ${row(['Merek', 'Pangsa', 'Tanggal', 'Kode'])}${row(['Lama', share, day], 'table:visibility="collapse"')}
    ${row(['A', share, day, 'X'], 'table:visibility="filter"')}
    ${row(['<table:table-cell table:number-columns-repeated="1024"/>'], 'table:number-rows-repeated="1048570"')}</table:table>
    <table:table table:name="Rahasia" table:style-name="ta2">${row(['Gaji'])}</table:table></office:spreadsheet>`
  const { texts, document } = await readOne('a.ods', openDocument(body, styles))
  expect(texts).toEqual(['Data\nMerek: A; Pangsa: 8.1%; Tanggal: 2024-02-01'])
  expect(document?.omissions?.map(({ parts }) => parts)).toEqual([['Rahasia'], ['2'], ['D']])
})

test('an .odt file keeps its numbers, notes and merged cells, and loses comments', async () => {
  const styles = `<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="a" style:num-suffix=")"/></text:list-style>`
  const list = (text: string): string =>
    `<text:list text:style-name="L" text:continue-numbering="true"><text:list-item><text:p>${text}</text:p></text:list-item></text:list>`
  const note =
    '<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Sementara.</text:p></text:note-body></text:note>'
  const body = `<text:h text:outline-level="1">Pasar</text:h>${list(`Naik<text:s/>8${note}`)}
    <table:table>${row(['', cell('Unit', 'table:number-columns-spanned="2"'), '<table:covered-table-cell/>'])}
    ${row(['Merek', '2023', '2024'])}${row(['A', '5', '7'])}</table:table>
    ${list('Turun.<office:annotation><text:p>Cek.</text:p></office:annotation>')}`
  expect(await readOne('a.odt', openDocument(body, styles))).toMatchObject({
    source: { title: 'Laba', date: '2024-06-17' },
    texts: [
      'Pasar\na) Naik 8\nSementara.',
      'Pasar\nMerek: A; Unit 2023: 5; Unit 2024: 7\nb) Turun.',
    ],
  })
})

test.each([
  ['6in', [{ cause: 'pictures' }]],
  ['4cm', undefined],
])('a picture %s wide in an .odt file is named as %j', async (width, omissions) => {
  const body = `<text:p>Laba.<draw:frame svg:width="${width}" svg:height="40mm"><draw:image/></draw:frame></text:p>`
  expect((await readOne('a.odt', openDocument(body, ''))).document?.omissions).toEqual(omissions)
})

test.each(['a.odt', 'a.ods'])('%s with a password is locked', async (name) => {
  const file = openDocument('', '', '<manifest:encryption-data/>')
  expect((await readOne(name, file)).cause).toBe('locked')
})

/** The least that Word 97's format asks for: a header, and one piece of text. */
function doc(text: string): Buffer {
  const header = Buffer.alloc(1024)
  header.writeUInt16LE(0xa5ec, 0)
  header.writeUInt32LE(text.length, 0x4c)
  const pieces = Buffer.alloc(21)
  pieces.writeUInt8(2, 0)
  pieces.writeUInt32LE(16, 1)
  pieces.writeUInt32LE(text.length, 9)
  pieces.writeUInt32LE(header.length, 15)
  const file = CFB.utils.cfb_new()
  CFB.utils.cfb_add(file, 'WordDocument', Buffer.concat([header, Buffer.from(text, 'utf16le')]))
  CFB.utils.cfb_add(file, '0Table', pieces)
  return Buffer.from(CFB.write(file, { type: 'buffer' }))
}

test.each([
  ['Naik – 5%.\rMerek\tUnit\t\nA\t5\t\nB\t7\t\n', ['Naik – 5%.', ROWS]],
  ['Merek\tJenis\tUnit\t\nA\tMobil\rlistrik\t5\t\n', ['Merek: A; Jenis: Mobil listrik; Unit: 5']],
  ['Merek\tUnit\t\nA\t5\t7\t\n', ['Merek; Unit\nA; 5; 7']],
])('a .doc table has headings only where its rows line up', async (text, texts) => {
  expect((await readOne('a.doc', doc(text))).texts).toEqual(texts)
})

const RTF = String.raw`{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}}
{\info{\title Laba}}{\*\generator Word;}{\header Kop\par}
\pard\outlinelevel0 Pasar\par\pard Caf\'e9 \u8364?5 {\f1\'e4\'e0} \{a\}{\v lama} 10{\super 6}{\footnote Sementara.}.\par
\trowd\clvmgf\cellx1000\cellx3000\pard\intbl Merek\cell Unit\cell\row
\trowd\clvmrg\cellx1000\cellx2000\cellx3000\cell 2023\cell 2024\cell\row
\trowd\cellx1000\cellx2000\cellx3000 A\cell 5\cell 7\cell\row}`

test.each(['a.rtf', 'a.doc'])(
  'RTF named %s keeps its letters, notes and merged cells',
  async (name) => {
    expect(await readOne(name, RTF)).toMatchObject({
      source: { title: 'Laba' },
      texts: [
        'Pasar\nCafé €5 да {a} 10^6.\nSementara.',
        'Pasar\nMerek: A; Unit 2023: 5; Unit 2024: 7',
      ],
    })
  },
)

test('RTF that is cut short is damaged', async () => {
  expect((await readOne('a.rtf', RTF.slice(0, -20))).cause).toBe('damaged')
})

test('an e-mail gives one body, reads or names its attachments, and is masked', async () => {
  const part = (headers: string, body: string): string => `--b\n${headers}\n\n${body}\n`
  const file = (name: string, body: string): string =>
    part(
      `Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"`,
      body,
    )
  const email = `From: Sari <sari@example.com>\nSubject: =?utf-8?q?Laba_caf=C3=A9?=
Date: Mon, 17 Jun 2024 01:00:00 +0700\nContent-Type: multipart/mixed; boundary=b\n
${part('Content-Type: multipart/alternative; boundary=c', `--c\n\nPolos.\n--c\nContent-Type: text/html\n\n<p>Pakai ${TOKEN}.</p>\n--c--`)}${file('unit.csv', 'Merek,Unit\nA,5\nB,7')}${file('a.zip', 'PK')}${file('prod.env', 'A=b')}--b--`
  expect(await readOne('a.eml', email)).toMatchObject({
    source: { title: 'Laba café', publisher: 'Sari', date: '2024-06-17' },
    texts: ['Laba café\nFrom: Sari, sari@example.com\nPakai [masked].', `unit.csv\n${ROWS}`],
    document: {
      omissions: [
        { cause: 'unsupported', parts: ['a.zip'] },
        { cause: 'secret', parts: ['prod.env'] },
      ],
    },
  })
})

test('a token in a cell of a newly read format is masked', async () => {
  const { texts } = await readOne('a.xls', `Nama\tKunci\nCI\t${TOKEN}`)
  expect(texts).toEqual(['Nama: CI; Kunci: [masked]'])
})

test('an e-mail that an editor saved keeps its headers and its body', async () => {
  const { texts } = await readOne('a.eml', '\ufeffSubject: Laba\r\rNaik.\r')
  expect(texts).toEqual(['Laba\nNaik.'])
})

test.each([
  ['a.md', `Token: akses. Pakai ${TOKEN}.`, 'Token: akses. Pakai [masked].'],
  ['a.html', `<p>Pakai ${TOKEN}.</p>`, 'Pakai [masked].'],
  ['a.csv', `Nama,Kunci\nCI,${TOKEN}`, 'Nama: CI; Kunci: [masked]'],
])('a token of a known form is masked in %s too', async (name, content, text) => {
  expect((await readOne(name, content)).texts).toEqual([text])
})

test.each([
  ['Windows-1251', 'cff0e8e1fbebfc20e2fbf0eef1ebe0'],
  ['GBK', 'c0fbc8f3d4f6b3a4c1cb'],
  ['Shift JIS', '9798897682aa919d82a682dc82b582bd'],
])('text in %s that does not say so is refused, and not garbled', async (_, hex) => {
  const bytes = Buffer.concat([Buffer.from('Laba: '), Buffer.from(hex, 'hex')])
  expect((await readOne('a.txt', bytes)).cause).toBe('encoding')
})

test('a picture that is attached to an e-mail is named as a scan that was not read', async () => {
  const png =
    'iVBORw0KGgoAAAANSUhEUgAAAMgAAADIAQAAAACFI5MzAAAAHElEQVR42u3BgQAAAADDoPlTX+EAVQEAAAAAfAYUUAABxFrmKwAAAABJRU5ErkJggg=='
  const email = `Subject: Laba\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nTerlampir.\n--b
Content-Type: image/png\nContent-Transfer-Encoding: base64\nContent-Disposition: attachment; filename="nota.png"\n\n${png}\n--b--`
  expect((await readOne('a.eml', email)).document?.omissions).toEqual([
    { cause: 'partly-scanned', parts: ['nota.png'] },
  ])
})

test('a formula of an OpenDocument sheet that was never calculated is named', async () => {
  const rows = [
    ['Merek', 'Unit'],
    ['A', '5'],
    ['B', '<table:table-cell table:formula="of:=[.B2]*2"/>'],
  ]
  const file = openDocument(
    `<office:spreadsheet><table:table table:name="S">${rows.map((cells) => row(cells)).join('')}</table:table></office:spreadsheet>`,
  )
  expect((await readOne('a.ods', file)).document?.omissions).toEqual([
    { cause: 'uncalculated', sheet: 'S' },
  ])
})
