import type { CellValue, Sheet } from 'hucre'
import { readXlsx } from 'hucre/xlsx'
import { type Block, type Content, tidy, UnreadableError } from '../document.ts'
import { gridRow, type Row } from './grid.ts'
import { gridBlocks } from './grid-blocks.ts'
import { displayed } from './number-format.ts'
import { detailsOf, openOffice } from './office.ts'
import { zipParts } from './zip.ts'

const DAY_MS = 86_400_000
const EPOCH_1904 = Date.UTC(1904, 0, 1)
const EPOCH_1900 = Date.UTC(1899, 11, 30)
/** Excel counts a 29 February 1900, so earlier days are one out. */
const AFTER_FALSE_LEAP_DAY = Date.UTC(1900, 2, 1)

export async function readWorkbook(bytes: Uint8Array): Promise<Content> {
  const parts = openOffice(bytes)
  const { sheets, dateSystem } = await readXlsx(zipParts(parts), { readStyles: true }).catch(
    (error: Error) => {
      throw new UnreadableError(
        / over the \d+ limit/.test(error.message) ? 'too-complex' : 'damaged',
      )
    },
  )
  const visible = sheets.filter(({ hidden, veryHidden }) => !hidden && !veryHidden)
  const blocks = visible.flatMap((sheet) => sheetBlocks(sheet, dateSystem === '1904'))
  return { ...detailsOf(parts), blocks }
}

function sheetBlocks(sheet: Sheet, isFrom1904: boolean): Block[] {
  const boxes = (sheet.textBoxes ?? []).map(({ text }) => tidy(text)).filter(Boolean)
  const blocks = [
    ...gridBlocks(gridOf(sheet, isFrom1904)),
    ...boxes.map((text): Block => ({ kind: 'paragraph', text })),
  ]
  const name = tidy(sheet.name)
  return blocks.map((block) => ({ ...block, sheet: name }))
}

function gridOf(sheet: Sheet, isFrom1904: boolean): Row[] {
  const styleAt = (row: number, column: number) => sheet.cells?.get(`${row},${column}`)?.style
  const texts = sheet.rows.map((values, row) =>
    values.map((value, column) =>
      value === null ? '' : textOf(value, styleAt(row, column)?.numFmt, isFrom1904),
    ),
  )
  const spills = applyMerges(sheet, texts)
  return texts.map((cells, number) => {
    const row = gridRow(cells, number)
    const isBold = row.filled.every((column) => styleAt(number, column)?.font?.bold)
    return { ...row, isBold, spills: spills.get(number) }
  })
}

/** Repeats each merged cell down its rows, and gives what reaches across each row. */
function applyMerges({ merges = [] }: Sheet, texts: string[][]): Map<number, string[]> {
  const spills = new Map<number, string[]>()
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const text = texts[startRow]?.[startCol] ?? ''
    texts.slice(startRow, endRow + 1).forEach((cells, offset) => {
      cells.fill('', startCol, endCol + 1).fill(text, startCol, startCol + 1)
      if (endCol === startCol) return
      const spill = spills.get(startRow + offset) ?? cells.map(() => '')
      spills.set(startRow + offset, spill.fill(text, startCol + 1, endCol + 1))
    })
  }
  return spills
}

function textOf(value: CellValue, pattern: string | undefined, isFrom1904: boolean): string {
  if (typeof value === 'number') return displayed(value, pattern)
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE'
  if (!(value instanceof Date)) return tidy(value ?? '')
  const time = value.getTime()
  const isDuration = /\[[hms]+\]/i.test(pattern ?? '')
  const epoch = isFrom1904 && isDuration ? EPOCH_1904 : EPOCH_1900
  const serial = (time - epoch) / DAY_MS - (time < AFTER_FALSE_LEAP_DAY ? 1 : 0)
  return displayed(serial, pattern ?? 'yyyy-mm-dd')
}
