import { readXlsx } from 'hucre/xlsx'
import { type Content, tidy, UnreadableError } from '../document.ts'
import { type HtmlNode, tagsIn } from './dom.ts'
import { detailsOf, mainPathOf, openOffice, relationIdOf, relationsOf, xmlOf } from './office.ts'
import { workbookContent } from './workbook.ts'
import { type Parts, zipParts } from './zip.ts'

const TOO_MANY_CELLS = / over the \d+ limit/

export async function readWorkbook(bytes: Uint8Array): Promise<Content> {
  const parts = openOffice(bytes)
  const chartSheets = chartSheetsOf(parts)
  const hiddenSheets: string[] = []
  const { sheets, dateSystem } = await readXlsx(zipParts(parts), {
    readStyles: true,
    sheets: ({ index, name, hidden, veryHidden }) => {
      if (hidden || veryHidden) hiddenSheets.push(tidy(name))
      return !hidden && !veryHidden && !chartSheets.has(index)
    },
  }).catch((error: Error) => {
    throw new UnreadableError(TOO_MANY_CELLS.test(error.message) ? 'too-complex' : 'damaged')
  })
  return { ...detailsOf(parts), ...workbookContent(sheets, hiddenSheets, dateSystem === '1904') }
}

/** hucre takes a sheet that is only a chart for a missing one, and refuses the workbook. */
function chartSheetsOf(parts: Parts): Set<number> {
  const path = mainPathOf(parts)
  const types = new Map(relationsOf(parts, path).map(({ id, type }) => [id, type]))
  const isChart = (sheet: HtmlNode): boolean => types.get(relationIdOf(sheet)) !== 'worksheet'
  const sheets = tagsIn(xmlOf(parts, path), 'sheet')
  return new Set(sheets.flatMap((sheet, index) => (isChart(sheet) ? [index] : [])))
}
