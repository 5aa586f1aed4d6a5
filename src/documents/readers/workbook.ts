import type { Cell, CellValue, MergeRange, Sheet } from 'hucre'
import type { Omission } from '../../report/source.ts'
import { type Block, type Content, tidy } from '../document.ts'
import { type GridRow, gridRow } from '../tables/grid.ts'
import { sheetBlocks } from '../tables/sheet.ts'
import { displayed, exactIfRounded, inFullIfScaled } from './number-format.ts'
import { hiddenIn, withoutHidden } from './xlsx-hidden.ts'

const DAY_MS = 86_400_000
const EPOCH_1904 = Date.UTC(1904, 0, 1)
const EPOCH_1900 = Date.UTC(1899, 11, 30)
/** Excel counts a 29 February 1900, so earlier days are one out. */
const AFTER_FALSE_LEAP_DAY = Date.UTC(1900, 2, 1)

/** What the visible sheets of a workbook show, whatever format they were saved in. */
export function workbookContent(
  sheets: Sheet[],
  hiddenSheets: string[],
  isFrom1904 = false,
): Content {
  const omissions: Omission[] =
    hiddenSheets.length > 0 ? [{ cause: 'hidden-sheets', parts: hiddenSheets }] : []
  const blocks = sheets.flatMap((sheet) => {
    const grid = gridOf(sheet, isFrom1904)
    omissions.push(...hiddenIn(grid, sheet))
    return blocksOf(sheet, grid)
  })
  return { blocks, ...(omissions.length > 0 && { omissions }) }
}

function blocksOf(sheet: Sheet, grid: GridRow[]): Block[] {
  const boxes = (sheet.textBoxes ?? []).map(({ text }) => tidy(text)).filter(Boolean)
  const blocks = [
    ...sheetBlocks(withoutHidden(grid, sheet)),
    ...boxes.map((text): Block => ({ kind: 'paragraph', text })),
  ]
  const name = tidy(sheet.name)
  return blocks.map((block) => ({ ...block, sheet: name }))
}

function gridOf(sheet: Sheet, isFrom1904: boolean): GridRow[] {
  const cellAt = (row: number, column: number): Cell | undefined =>
    sheet.cells?.get(`${row},${column}`)
  const texts = sheet.rows.map((values, row) =>
    values.map((value, column) => {
      const cell = cellAt(row, column)
      return textOf(unstruck(value, cell), cell?.style?.numFmt, isFrom1904)
    }),
  )
  const spills = applyMerges(sheet, texts)
  return texts.map((cells, number) => {
    const row = gridRow(cells, number)
    const isBold = row.filled.every((column) => cellAt(number, column)?.style?.font?.bold)
    const byColumn = (write: typeof exactIfRounded): string[] | undefined => {
      const written = cells.map((text, column) => {
        const value = sheet.rows[number]?.[column]
        const pattern = cellAt(number, column)?.style?.numFmt
        return text && pattern && typeof value === 'number' ? write(value, pattern, text) : ''
      })
      return written.some(Boolean) ? written : undefined
    }
    const { indent = 0 } = cellAt(number, row.filled[0] ?? 0)?.style?.alignment ?? {}
    return {
      ...row,
      isBold,
      indent,
      spills: spills.get(number),
      inFull: byColumn(inFullIfScaled),
      exact: byColumn(exactIfRounded),
    }
  })
}

function unstruck(value: CellValue, cell: Cell | undefined): CellValue {
  const font = cell?.style?.font
  if (!cell?.richText) return font?.strikethrough ? null : value
  return cell.richText.map((run) => ((run.font ?? font)?.strikethrough ? ' ' : run.text)).join('')
}

/** Repeats each merged cell down its rows, and gives what reaches across each row. */
function applyMerges(sheet: Sheet, texts: string[][]): Map<number, string[]> {
  const merges = [...(sheet.merges ?? []), ...centredAcross(sheet, texts)]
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

/** "Centre across selection" shows a cell over the empty ones to its right that are aligned so too. */
function centredAcross({ cells }: Sheet, texts: string[][]): MergeRange[] {
  const isCentred = (row: number, column: number): boolean =>
    cells?.get(`${row},${column}`)?.style?.alignment?.horizontal === 'centerContinuous'
  return texts.flatMap((line, row) =>
    line.flatMap((text, startCol) => {
      if (!text || !isCentred(row, startCol)) return []
      let endCol = startCol
      while (!line[endCol + 1] && isCentred(row, endCol + 1)) endCol += 1
      return endCol > startCol ? { startRow: row, endRow: row, startCol, endCol } : []
    }),
  )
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
