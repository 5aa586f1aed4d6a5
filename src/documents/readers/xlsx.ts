import { readXlsx } from 'hucre/xlsx'
import { type Content, tidy, UnreadableError } from '../document.ts'
import { tagsIn } from './dom.ts'
import { detailsOf, mainPathOf, openOffice, relationIdOf, relationsOf, xmlOf } from './office.ts'
import { MAX_WORKBOOK } from './size.ts'
import { workbookContent } from './workbook.ts'
import { type Parts, zipParts } from './zip.ts'

const TOO_MANY_CELLS = / over the \d+ limit/
const CELL_TAG = /<(?:\w+:)?c[\s>]/g

export async function readWorkbook(bytes: Uint8Array): Promise<Content> {
  const parts = openOffice(bytes, {
    maxBytes: MAX_WORKBOOK.unpackedBytes,
    cause: 'workbook-too-large',
  })
  const details = detailsOf(parts)
  const cellCounts = cellCountsOf(parts)
  const zip = zipParts(parts)
  parts.clear()
  const hiddenSheets: string[] = []
  let cellCount = 0
  const { sheets, dateSystem } = await readXlsx(zip, {
    readStyles: true,
    sheets: ({ index, name, hidden, veryHidden }) => {
      if (hidden || veryHidden) hiddenSheets.push(tidy(name))
      const count = hidden || veryHidden ? undefined : cellCounts[index]
      cellCount += count ?? 0
      if (cellCount > MAX_WORKBOOK.cells) throw new UnreadableError('workbook-too-large')
      return count !== undefined
    },
  }).catch((error: Error) => {
    if (error instanceof UnreadableError) throw error
    throw new UnreadableError(TOO_MANY_CELLS.test(error.message) ? 'too-complex' : 'damaged')
  })
  return { ...details, ...workbookContent(sheets, hiddenSheets, dateSystem === '1904') }
}

/** Undefined for a sheet that is only a chart, which hucre takes for a missing one and refuses. */
function cellCountsOf(parts: Parts): (number | undefined)[] {
  const path = mainPathOf(parts)
  const relations = new Map(relationsOf(parts, path).map((one) => [one.id, one]))
  return tagsIn(xmlOf(parts, path), 'sheet').map((sheet) => {
    const relation = relations.get(relationIdOf(sheet))
    if (relation?.type !== 'worksheet') return undefined
    const xml = new TextDecoder().decode(parts.get(relation.path))
    let count = 0
    while (CELL_TAG.test(xml)) count += 1
    return count
  })
}
