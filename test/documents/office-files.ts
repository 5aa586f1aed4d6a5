import { strToU8, zipSync } from 'fflate'

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
const PROPERTIES = `<cp:coreProperties><dc:title>Laba &amp; rugi</dc:title>
  <dc:creator>Tim</dc:creator>
  <dcterms:modified>2024-06-17T08:00:00Z</dcterms:modified></cp:coreProperties>`

export const DETAILS = { title: 'Laba & rugi', date: '2024-06-17', isFileDate: true }
export const R = `xmlns:r="${RELATIONS}"`

/** Their ids are r0, r1 and so on. */
export function relations(...list: [type: string, target: string][]): string {
  const items = list.map(
    ([type, target], index) =>
      `<Relationship Id="r${index}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  )
  const namespace = 'http://schemas.openxmlformats.org/package/2006/relationships'
  return `<Relationships xmlns="${namespace}">${items.join('')}</Relationships>`
}

/** The first part is the main one. */
export function officeFile(parts: Record<string, string>): Uint8Array {
  const all = {
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': relations(
      ['officeDocument', Object.keys(parts)[0] ?? ''],
      ['core-properties', 'core.xml'],
    ),
    'core.xml': PROPERTIES,
    ...parts,
  }
  return zipSync(Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, strToU8(xml)])))
}

const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0\\%"/><numFmt numFmtId="165" formatCode="#,##0,"/></numFmts>
  <fonts><font/><font><strike/></font></fonts>
  <cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="14"/><xf numFmtId="164"/>
  <xf numFmtId="0" fontId="1"/><xf numFmtId="165"/>
  <xf numFmtId="0" applyAlignment="1"><alignment horizontal="centerContinuous"/></xf></cellXfs>
  </styleSheet>`

/** A string is a cell's text, unless it is a cell's XML. */
export function sheet(rows: (string | number)[][], merges: string[] = []): string {
  const cell = (value: string | number): string => {
    if (typeof value === 'number') return `<c><v>${value}</v></c>`
    return value.startsWith('<') ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`
  }
  const data = rows.map((row, index) => `<row r="${index + 1}">${row.map(cell).join('')}</row>`)
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('')
  return `<worksheet><sheetData>${data.join('')}</sheetData>
    <mergeCells>${merged}</mergeCells></worksheet>`
}

export function workbook(sheets: Record<string, string>): Uint8Array {
  const names = Object.keys(sheets)
  const list = names.map((name, index) => {
    const state = name === 'Rahasia' ? 'hidden' : 'visible'
    return `<sheet name="${name}" sheetId="${index + 1}" state="${state}" r:id="r${index}"/>`
  })
  const typeOf = (name: string): string => (name === 'Grafik' ? 'chartsheet' : 'worksheet')
  const targets = names.map((name): [string, string] => [typeOf(name), `${name}.xml`])
  return officeFile({
    'xl/workbook.xml': `<workbook ${R}><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(...targets, ['styles', 'styles.xml']),
    'xl/styles.xml': STYLES,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, sheets[name] ?? ''])),
  })
}
