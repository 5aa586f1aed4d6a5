import { createRequire } from 'node:module'
import type { CellObject, WorkBook, WorkSheet } from '@e965/xlsx'
import type { Cell, CellValue, Sheet } from 'hucre'
import { getFormatDateInfo, isDateFormat } from 'numfmt'
import { type Content, tidy, UnreadableError } from '../document.ts'
import { statedDetails } from './office.ts'
import { workbookContent } from './workbook.ts'

/** Only its CommonJS build loads the code pages that Excel 95 wrote in. */
const sheetJs: typeof import('@e965/xlsx') = createRequire(import.meta.url)('@e965/xlsx')

const DAYS_FROM_1900_TO_1904 = 1462
const MAX_CELLS = 20_000_000

export function readXls(bytes: Uint8Array): Content {
  const book = openWorkbook(bytes)
  const { Title, Author, ModifiedDate, CreatedDate } = book.Props ?? {}
  const date = new Date(ModifiedDate ?? CreatedDate ?? Number.NaN).toJSON() ?? undefined
  const hidden = book.SheetNames.filter((_, index) => book.Workbook?.Sheets?.[index]?.Hidden)
  return {
    ...statedDetails(Title, Author, date),
    ...workbookContent(sheetsOf(book, hidden), hidden.map(tidy)),
  }
}

export function openWorkbook(bytes: Uint8Array): WorkBook {
  // Which rows and columns are hidden comes with the styles.
  const options = { dense: true, cellNF: true, cellStyles: true, cellFormula: true }
  try {
    return sheetJs.read(Buffer.from(bytes), options)
  } catch (error) {
    const isLocked = error instanceof Error && /password|encrypt/i.test(error.message)
    throw isLocked ? new UnreadableError('locked') : error
  }
}

/** The sheets that are not hidden, as those of an .xlsx file are given. */
export function sheetsOf(book: WorkBook, hidden: string[]): Sheet[] {
  const isFrom1904 = book.Workbook?.WBProps?.date1904 === true
  return book.SheetNames.flatMap((name) => {
    const sheet = book.Sheets[name]
    const isShown = sheet && sheet['!type'] !== 'chart' && !hidden.includes(name)
    return isShown ? sheetOf(name, sheet, isFrom1904) : []
  })
}

function sheetOf(name: string, sheet: WorkSheet, isFrom1904: boolean): Sheet {
  const data: (CellObject[] | undefined)[] = sheet['!data'] ?? []
  const width = data.reduce((widest, row) => Math.max(widest, row?.length ?? 0), 0)
  if (width * data.length > MAX_CELLS) throw new UnreadableError('too-complex')
  const cells = new Map<string, Cell>()
  const rows = Array.from(data, (line, row) =>
    Array.from({ length: width }, (_, column) => {
      const cell = line?.[column]
      const value = cell ? valueIn(cell, isFrom1904) : null
      if (typeof value === 'number' && (typeof cell?.z === 'string' || cell?.f)) {
        const style = typeof cell.z === 'string' ? { numFmt: cell.z } : undefined
        cells.set(`${row},${column}`, { value, type: 'number', style, formula: cell.f })
      }
      return value
    }),
  )
  const filter = sheet['!autofilter']?.ref
  return {
    name,
    rows,
    cells,
    merges: sheet['!merges']?.map(({ s, e }) => ({
      startRow: s.r,
      endRow: e.r,
      startCol: s.c,
      endCol: e.c,
    })),
    columns: Array.from(sheet['!cols'] ?? [], (column) => ({ hidden: column?.hidden })),
    rowDefs: new Map(
      Array.from(sheet['!rows'] ?? [], (row, number) => [
        number,
        { hidden: row?.hidden, outlineLevel: row?.level },
      ]),
    ),
    ...(filter && { autoFilter: { range: filter } }),
  }
}

function valueIn(
  { t: type, v: value, w: shown, z: pattern }: CellObject,
  isFrom1904: boolean,
): CellValue {
  if (type === 'e') return shown ?? null
  if (type === 'z') return null
  if (!isFrom1904 || typeof value !== 'number' || typeof pattern !== 'string') return value ?? null
  const { year, month, day } = getFormatDateInfo(isDateFormat(pattern) ? pattern : 'General')
  return year || month || day ? value + DAYS_FROM_1900_TO_1904 : value
}
