import type { Cell, CellValue, MergeRange, Sheet } from 'hucre'
import { DAY_MS } from '../../lib/durations.ts'
import type { Omission } from '../../report/source.ts'
import { type Block, type Content, tidy } from '../document.ts'
import { type GridRow, gridRow } from '../tables/grid.ts'
import { sheetBlocks } from '../tables/sheet.ts'
import { displayed, exactIfRounded, inFullIfScaled } from './number-format.ts'
import { rowMarker } from './row-marks.ts'
import { uncalculatedIn } from './uncalculated.ts'
import { hiddenIn, withoutHidden } from './xlsx-hidden.ts'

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
    omissions.push(...hiddenIn(grid, sheet), ...uncalculatedIn(sheet))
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
  const centred: MergeRange[] = []
  const rows = sheet.rows.map((values, row) => {
    const cells = values.map((_, column) => sheet.cells?.get(`${row},${column}`))
    const styles = cells.map((cell) => cell?.style)
    const texts = values.map((value, column) =>
      textOf(unstruck(value, cells[column]), styles[column]?.numFmt, isFrom1904),
    )
    centred.push(...centredAcross(row, texts, styles))
    return { values, styles, texts }
  })
  const spills = applyMerges(
    [...(sheet.merges ?? []), ...centred],
    rows.map(({ texts }) => texts),
  )
  const marksOf = rowMarker(sheet)
  return rows.map(({ values, styles, texts }, number) => {
    const { cells, filled } = gridRow(texts, number)
    const byColumn = (write: typeof exactIfRounded): string[] | undefined => {
      const written = cells.map((text, column) => {
        const [value, pattern = 'General'] = [values[column], styles[column]?.numFmt]
        return text && typeof value === 'number' ? write(value, pattern, text) : ''
      })
      return written.some(Boolean) ? written : undefined
    }
    return {
      cells,
      filled,
      number,
      isBold: filled.every((column) => styles[column]?.font?.bold),
      indent: styles[filled[0] ?? 0]?.alignment?.indent ?? 0,
      spills: spills.get(number),
      inFull: byColumn(inFullIfScaled),
      exact: byColumn(exactIfRounded),
      ...marksOf(number, filled),
    }
  })
}

function unstruck(value: CellValue, cell: Cell | undefined): CellValue {
  const font = cell?.style?.font
  if (!cell?.richText) return font?.strikethrough ? null : value
  return cell.richText.map((run) => ((run.font ?? font)?.strikethrough ? ' ' : run.text)).join('')
}

/** Repeats each merged cell down its rows, and gives what reaches across each row. */
function applyMerges(merges: MergeRange[], texts: string[][]): Map<number, string[]> {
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
function centredAcross(row: number, texts: string[], styles: Cell['style'][]): MergeRange[] {
  const isCentred = (column: number): boolean =>
    styles[column]?.alignment?.horizontal === 'centerContinuous'
  if (!styles.some((_, column) => isCentred(column))) return []
  return texts.flatMap((text, startCol) => {
    if (!text || !isCentred(startCol)) return []
    let endCol = startCol
    while (!texts[endCol + 1] && isCentred(endCol + 1)) endCol += 1
    return endCol > startCol ? { startRow: row, endRow: row, startCol, endCol } : []
  })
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
