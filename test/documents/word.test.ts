import { expect, test } from 'vitest'
import { textOf } from '../../src/documents/document.ts'
import { officeFile } from './office-files.ts'
import { readOne } from './reading.ts'

const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
const run = (text: string): string => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`
const paragraph = (text: string, properties = ''): string =>
  `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`
const clause = (text: string, list: number, depth = 0): string =>
  paragraph(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`)
const level = (depth: number, format: string, pattern: string, more = ''): string =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${pattern}"/></w:lvl>`

const NUMBERING = `<w:numbering ${W}>
  <w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'lowerLetter', '(%2)')}</w:abstractNum>
  <w:abstractNum w:abstractNumId="1">${level(0, 'upperRoman', 'BAB %1')}${level(1, 'decimal', '%1.%2', '<w:isLgl/>')}
    ${level(2, 'decimal', 'Pasal %3', '<w:lvlRestart w:val="0"/>')}</w:abstractNum>
  <w:abstractNum w:abstractNumId="2">${level(0, 'bullet', '•')}</w:abstractNum>
  <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
  <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
  <w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
  <w:num w:numId="4"><w:abstractNumId w:val="2"/></w:num></w:numbering>`
const STYLES = `<w:styles ${W}><w:style w:type="paragraph" w:styleId="Heading1">
  <w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style></w:styles>`

async function linesOf(...body: string[]): Promise<string[] | undefined> {
  const file = officeFile({
    'word/document.xml': `<w:document ${W}><w:body>${body.join('')}</w:body></w:document>`,
    'word/numbering.xml': NUMBERING,
    'word/styles.xml': STYLES,
  })
  return (await readOne('a.docx', file)).document?.blocks.map(textOf)
}

test('clauses count on past a table and a paragraph, and start again where Word does', async () => {
  const table = `<w:tbl><w:tr><w:tc>${paragraph('Tabel.')}</w:tc></w:tr></w:tbl>`
  const lines = await linesOf(
    ...[clause('A', 1), clause('B', 1, 1), clause('C', 1, 1), table, clause('D', 1)],
    ...[clause('E', 1, 1), paragraph('Sela.'), clause('F', 4), clause('G', 1)],
    ...[clause('H', 2), clause('I', 2)],
  )
  expect(lines?.join('|')).toBe('1. A|(a) B|(b) C|Tabel.|2. D|(a) E|Sela.|F|3. G|1. H|2. I')
})

test('a heading is numbered by its style, and articles count on through chapters', async () => {
  const chapter = (text: string): string => paragraph(text, '<w:pStyle w:val="Heading1"/>')
  const lines = await linesOf(
    chapter('A'),
    clause('B', 3, 2),
    chapter('C'),
    clause('D', 3, 1),
    clause('E', 3, 2),
  )
  expect(lines).toEqual(['BAB I A', 'Pasal 1 B', 'BAB II C', '2.1 D', 'Pasal 2 E'])
})

const math = (text: string): string => `<m:r><m:t>${text}</m:t></m:r>`

test.each([
  [math('r&lt;') + math('4.5%'), 'r<4.5%'],
  [`${math('1')}<m:f><m:num>${math('1')}</m:num><m:den>${math('a+b')}</m:den></m:f>`, '1 1/(a+b)'],
  [
    `<m:sSup><m:e><m:d><m:e>${math('1+r')}</m:e></m:d></m:e><m:sup>${math('12')}</m:sup></m:sSup>`,
    '(1+r)^12',
  ],
  [`<m:rad><m:deg/><m:e>${math('2')}</m:e></m:rad>`, '√2'],
])('an equation is read in its sentence', async (equation, text) => {
  const sentence = `<w:p>${run('Jadi ')}<m:oMath>${equation}</m:oMath>${run(' berlaku.')}</w:p>`
  expect(await linesOf(sentence)).toEqual([`Jadi ${text} berlaku.`])
})
