import type { Sheet } from 'hucre'
import type { Omission } from '../../report/source.ts'
import { type Content, tidy } from '../document.ts'
import { detailsOf, openOpenDocument } from './office.ts'
import { workbookContent } from './workbook.ts'
import { openWorkbook, sheetsOf } from './xls.ts'
import { zipParts } from './zip.ts'

const HIDDEN_STYLE = /<style:style\s([^>]*)>\s*<style:table-properties\s[^>]*table:display="false"/g
/** SheetJS drops a formula that has no result. */
const UNCALCULATED =
  /<table:table-cell\s(?![^<>]*office:value-type=)[^<>]*table:formula="[^"<]*"[^<>]*(?:\/>|><\/)/
const SHEET_START = /(?=<table:table\s)/
const LINE_TAG = /<(\/?)table:table-(row-group|row|column)((?:\s[^>]*)?)>/g

/** SheetJS does not tell what is hidden in this format, so that is taken from the XML. */
export function readOds(bytes: Uint8Array): Content {
  const parts = openOpenDocument(bytes)
  const book = openWorkbook(zipParts(parts))
  const [styles = '', ...tables] = new TextDecoder()
    .decode(parts.get('content.xml'))
    .split(SHEET_START)
  const hiddenStyles = [...styles.matchAll(HIDDEN_STYLE)].map(([, tag = '']) =>
    valueIn(tag, 'style:name'),
  )
  const xmlOf = (name: string): string => tables[book.SheetNames.indexOf(name)] ?? ''
  const hidden = book.SheetNames.filter((name) =>
    hiddenStyles.includes(valueIn(xmlOf(name).split('>', 1).join(), 'table:style-name')),
  )
  const sheets = sheetsOf(book, hidden).map((sheet) => withHidden(sheet, xmlOf(sheet.name)))
  const content = workbookContent(sheets, hidden.map(tidy))
  const uncalculated = sheets
    .filter(({ name }) => UNCALCULATED.test(xmlOf(name)))
    .map(({ name }): Omission => ({ cause: 'uncalculated', sheet: tidy(name) }))
  const omissions = [...(content.omissions ?? []), ...uncalculated]
  return { ...detailsOf(parts), ...content, ...(omissions.length > 0 && { omissions }) }
}

function withHidden(sheet: Sheet, xml: string): Sheet {
  const rows: { hidden: boolean; outlineLevel: number }[] = []
  const columns: { hidden: boolean }[] = []
  let outlineLevel = 0
  for (const [, closing, kind, tag = ''] of xml.matchAll(LINE_TAG)) {
    if (kind === 'row-group') outlineLevel += closing ? -1 : 1
    if (kind === 'row-group' || closing) continue
    // A row that a filter hides is marked "filter".
    const line = { hidden: valueIn(tag, 'table:visibility') === 'collapse', outlineLevel }
    const [lines, used] = kind === 'row' ? [rows, sheet.rows] : [columns, sheet.rows[0] ?? []]
    const repeats = Number(valueIn(tag, `table:number-${kind}s-repeated`) || 1)
    const end = Math.min(lines.length + repeats, used.length)
    while (lines.length < end) lines.push(line)
  }
  return { ...sheet, columns, rowDefs: new Map(rows.entries()) }
}

function valueIn(tag: string, attribute: string): string {
  return tag.split(`${attribute}="`)[1]?.split('"')[0] ?? ''
}
