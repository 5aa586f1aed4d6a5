import type { RowMarks, Table } from '../../report/tables/table.ts'
import type { TableBlock } from '../document.ts'
import { rowsIn } from '../tables/packed.ts'

/** A table's cells by column. Each block's are one string, since millions of small ones would fill the heap. */
export interface Cells {
  head: Table
  isOfWorkbook: boolean
  rowCount: number
  add(block: TableBlock): void
  texts(column: number): string[]
  /** Empty if a workbook holds no more than it shows. */
  exact(column: number): string[]
  /** Empty if no row has one. */
  sections(): string[]
  /** By row, for those that have any. */
  marks: Map<number, RowMarks>
}

export const SEPARATOR = '\n'
/** As East Asian keyboards type them. */
const WIDE_NUMBER = /[，－．０-９]*[０-９]/g

/** All but its rows that bears on how a table is loaded. The line over a lone column is its heading. */
export function headOf({ table, sheet }: TableBlock): Pick<Cells, 'head' | 'isOfWorkbook'> {
  const { measure, title, columns: own } = table
  const columns = own.map((column) =>
    own.length === 1 ? { ...column, heading: column.heading || (title.at(-1) ?? '') } : column,
  )
  const head = { title: [], caption: [], measure, columns, rows: [] }
  return { head, isOfWorkbook: sheet !== undefined }
}

export function createCells(first: TableBlock): Cells {
  const { table } = first
  const texts = table.columns.map((): string[] => [])
  const exact = table.columns.map((): string[] => [])
  const sections: string[] = []
  const all = (parts: string[] = []): string[] =>
    parts.length > 0 ? parts.join(SEPARATOR).split(SEPARATOR) : []
  const ifAny = (parts: string[] = []): string[] =>
    parts.some((part) => part.trim()) ? all(parts) : []
  const cells: Cells = {
    ...headOf(first),
    rowCount: 0,
    marks: new Map(),
    add(block) {
      const rows = rowsIn(block)
      if (rows.length === 0) return
      for (const [at, { marks }] of rows.entries())
        if (marks) cells.marks.set(cells.rowCount + at, marks)
      cells.rowCount += rows.length
      sections.push(oneString(rows.map(({ section }) => section)))
      table.columns.forEach((_, at) => {
        texts[at]?.push(oneString(rows.map((row) => row.cells[at])))
        exact[at]?.push(oneString(rows.map((row) => row.exact?.[at])))
      })
    },
    texts: (column) => all(texts[column]),
    exact: (column) => ifAny(exact[column]),
    sections: () => ifAny(sections),
  }
  return cells
}

/** One column's values in one string. */
export interface Values {
  at(row: number): string
  /** Those of some rows, with separators between them. */
  joined(start: number, end: number): string
  all(): string[]
}

export function valuesOf(texts: string[]): Values {
  const whole = texts.join(SEPARATOR)
  const count = texts.length
  const starts = new Uint32Array(count + 1)
  for (let row = 0; row < count; row++)
    starts[row + 1] = (starts[row] ?? 0) + (texts[row]?.length ?? 0) + SEPARATOR.length
  const joined = (start: number, end: number): string =>
    whole.slice(starts[start], (starts[Math.min(end, count)] ?? 0) - SEPARATOR.length)
  return { joined, at: (row) => joined(row, row + 1), all: () => whole.split(SEPARATOR) }
}

function oneString(texts: (string | undefined)[]): string {
  return texts
    .map((text) => (text?.includes(SEPARATOR) ? text.replaceAll(SEPARATOR, ' ') : text))
    .join(SEPARATOR)
    .replace(WIDE_NUMBER, (number) => number.normalize('NFKC'))
}
