import { Document, ImageRun, Packer, Paragraph } from 'docx'
import { expect, test } from 'vitest'
import { DETAILS, officeFile, R, relations } from './office-files.ts'
import { readOne } from './reading.ts'

const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
const run = (text: string): string => `<w:r><w:t>${text}</w:t></w:r>`
const paragraph = (text: string): string => `<w:p>${run(text)}</w:p>`
const heading = (text: string): string =>
  `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run(text)}</w:p>`

function docx(body: string): Uint8Array {
  return officeFile({
    'word/document.xml': `<w:document ${W}><w:body>${body}</w:body></w:document>`,
    'word/footnotes.xml': `<w:footnotes ${W}><w:footnote w:id="2">
      ${paragraph('Angka sementara.')}</w:footnote></w:footnotes>`,
  })
}

test('a Word file keeps a footnote beside its paragraph, and loses deleted text', async () => {
  const changed = `<w:p>${run('Laba ')}<w:del><w:r><w:delText>turun</w:delText></w:r></w:del>
    <w:ins>${run('naik 8')}</w:ins><w:r><w:footnoteReference w:id="2"/></w:r></w:p>`
  const file = docx(heading('Laba') + changed + heading('Pasar') + paragraph('Ramai.'))
  expect(await readOne('a.docx', file)).toMatchObject({
    source: DETAILS,
    texts: ['Laba\nLaba naik 8\nAngka sementara.', 'Pasar\nRamai.'],
  })
})

test('a Word table keeps its caption and headings, even with no figures in it', async () => {
  const rows = [
    ['Merek', 'Kota', 'Status'],
    ['A', 'Bogor', 'Buka'],
  ]
  const cells = rows.map((row) => row.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join(''))
  const table = `<w:tbl><w:tr>${cells.join('</w:tr><w:tr>')}</w:tr></w:tbl>`
  const file = docx(paragraph('Lihat tabel.') + paragraph('Tabel 1. Gerai') + table)
  expect((await readOne('a.docx', file)).texts).toEqual([
    'Lihat tabel.',
    'Tabel 1. Gerai\nMerek: A; Kota: Bogor; Status: Buka',
  ])
})

const line = (text: string): string => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`
const shape = (role: string, text: string): string =>
  `<p:sp><p:ph type="${role}"/><p:txBody>${line(text)}</p:txBody></p:sp>`
const points = (...values: string[]): string =>
  values.map((value, index) => `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`).join('')

test('slides are read in the order shown, with their tables, notes and charts', async () => {
  const row = (...texts: string[]): string =>
    `<a:tr>${texts.map((text) => `<a:tc>${line(text)}</a:tc>`).join('')}</a:tr>`
  const order = [2, 1, 0].map((index) => `<p:sldId id="9${index}" r:id="r${index}"/>`).join('')
  const file = officeFile({
    'ppt/deck.xml': `<p:presentation ${R}><p:sldIdLst>${order}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/deck.xml.rels': relations(
      ['slide', '1.xml'],
      ['slide', '2.xml'],
      ['slide', '/ppt/3.xml'],
    ),
    'ppt/1.xml': `<p:sld>${shape('sldNum', '3')}
      <a:tbl>${row('Merek', 'Unit')}${row('A', '5')}</a:tbl>${shape('title', 'Pasar')}</p:sld>`,
    'ppt/_rels/1.xml.rels': relations(['chart', '../chart.xml'], ['notesSlide', 'notes.xml']),
    'ppt/notes.xml': `<p:notes>${shape('body', 'Data Mei.')}</p:notes>`,
    'chart.xml': `<c:chart><c:title><c:rich>${line('Pangsa')}</c:rich></c:title><c:ser>
      <c:tx>${points('BEV')}</c:tx><c:cat>${points('2023', '2024')}</c:cat><c:val><c:numCache>
      <c:formatCode>0.0%</c:formatCode>${points('0.02', '0.081')}</c:numCache>
      </c:val></c:ser></c:chart>`,
    'ppt/2.xml': `<p:sld show="0">${shape('body', 'Draf')}</p:sld>`,
    'ppt/3.xml': `<p:sld>${shape('ctrTitle', 'Laba naik 8%')}</p:sld>`,
  })
  expect(await readOne('a.pptx', file)).toMatchObject({
    source: DETAILS,
    excerpts: [
      { slide: 1, text: 'Laba naik 8%' },
      { slide: 3, text: 'Pasar\nMerek: A; Unit: 5' },
      { slide: 3, text: 'Data Mei.' },
      { slide: 3, text: 'Pasar\nPangsa\n2023; BEV: 2.0%\n2024; BEV: 8.1%' },
    ],
  })
})

const COMPOUND = Buffer.from('d0cf11e0a1b11ae1', 'hex')

test.each([
  ['locked', Buffer.concat([COMPOUND, Buffer.from('EncryptedPackage', 'utf16le')])],
  ['unsupported', COMPOUND],
  ['damaged', 'Bukan berkas Office.'],
  ['damaged', docx(paragraph('Laba.')).subarray(0, 700)],
  ['no-text', ''],
])('an Office file that is %s is named so', async (cause, content) => {
  for (const name of ['a.docx', 'a.xlsx', 'a.pptx']) {
    expect((await readOne(name, content)).cause).toBe(cause)
  }
})

test('a Word file with nothing written in it has no text', async () => {
  expect((await readOne('a.docx', docx('<w:p/>'))).cause).toBe('no-text')
})

test('hidden text in a Word file is left out', async () => {
  const styled = (style: string, text: string): string =>
    `<w:r><w:rPr>${style}</w:rPr><w:t>${text}</w:t></w:r>`
  const runs = styled('<w:vanish/>', 'Draf') + styled('<w:vanish w:val="0"/>', 'naik.')
  const file = docx(`<w:p>${run('Laba ')}${runs}</w:p>`)
  expect((await readOne('a.docx', file)).texts).toEqual(['Laba naik.'])
})

test('figures in a row of boxes keep the names below them', async () => {
  const box = (text: string, index: number): string =>
    `<p:sp><a:xfrm><a:off x="${(index % 2) * 30}" y="${index < 2 ? 0 : 9}"/>
      <a:ext cx="20" cy="7"/></a:xfrm>${line(text)}</p:sp>`
  const file = officeFile({
    'deck.xml': `<p:presentation ${R}><p:sldIdLst><p:sldId r:id="r0"/></p:sldIdLst>
      </p:presentation>`,
    '_rels/deck.xml.rels': relations(['slide', '1.xml']),
    '1.xml': `<p:sld>${['45%', '30%', 'GoPay', 'OVO'].map(box).join('')}</p:sld>`,
  })
  expect((await readOne('a.pptx', file)).texts).toEqual(['GoPay: 45%\nOVO: 30%'])
})

test('text that a Word style hides or strikes out is left out, unless its run says otherwise', async () => {
  const styled = (format: string, text: string): string =>
    `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`
  const file = officeFile({
    'word/document.xml': `<w:document ${W}><w:body>
      <w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>${run('Rahasia.')}${styled('<w:vanish w:val="0"/>', 'Terbuka.')}</w:p>
      <w:p>${run('Laba ')}${styled('<w:rStyle w:val="Old"/>', 'turun ')}${run('naik.')}</w:p></w:body></w:document>`,
    'word/_rels/document.xml.rels': relations(['styles', 'styles.xml']),
    'word/styles.xml': `<w:styles ${W}>
      <w:style w:type="paragraph" w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>
      <w:style w:type="paragraph" w:styleId="Note"><w:basedOn w:val="Hidden"/></w:style>
      <w:style w:type="character" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style></w:styles>`,
  })
  expect((await readOne('a.docx', file)).texts).toEqual(['Terbuka.\nLaba naik.'])
})

test('a Word file’s chart is read, under its own title and not the last chapter’s', async () => {
  const file = officeFile({
    'word/document.xml': `<w:document ${W}><w:body>${heading('Biaya')}${paragraph('Naik.')}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relations(['chart', 'chart.xml']),
    'word/chart.xml': `<c:chart><c:title><c:rich>${line('Pangsa')}</c:rich></c:title><c:ser>
      <c:tx>${points('BEV')}</c:tx><c:cat>${points('2023', '2024')}</c:cat>
      <c:val><c:numCache>${points('2', '8')}</c:numCache></c:val></c:ser></c:chart>`,
  })
  expect((await readOne('a.docx', file)).texts).toEqual([
    'Biaya\nNaik.',
    'Pangsa\n2023; BEV: 2\n2024; BEV: 8',
  ])
})

test.each([
  [15, [{ cause: 'pictures' }]],
  [3, undefined],
])('a picture %d cm wide in a Word file is named as %j', async (width, omissions) => {
  const image = new ImageRun({
    type: 'png',
    data: Buffer.from('png'),
    transformation: { width: width * 38, height: 200 },
  })
  const children = [new Paragraph('Lihat tabel.'), new Paragraph({ children: [image] })]
  const file = await Packer.toBuffer(new Document({ sections: [{ children }] }))
  expect((await readOne('a.docx', file)).document?.omissions).toEqual(omissions)
})
