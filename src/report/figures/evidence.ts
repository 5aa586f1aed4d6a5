import { LRUCache } from 'lru-cache'
import { grouped, unique } from '../../lib/text.ts'
import type { Excerpt } from '../source.ts'
import { type Cell, cellAt } from '../tables/cell.ts'
import { yearsIn } from '../tables/period.ts'
import type { Table } from '../tables/table.ts'
import { type Bound, bind, withoutRepeats } from './clauses.ts'
import { separatorStyles } from './digits.ts'
import { tokenize } from './tokens.ts'
import { type Words, wordsIn, wordsOfLabel } from './words.ts'

// The figures that some evidence holds, each bound to its cell or its clause.

/** A passage, or any other text that a claim may draw on. */
export interface Evidence extends Partial<Excerpt> {
  text: string
  id?: string
  /** People's own words, which nobody has checked. */
  isHearsay?: true
}

export interface InProse extends Bound {
  evidence: Evidence
  /** Whether it is part of a table's label, heading or caption, or of a source's details. */
  isName?: true
}

export interface InTable {
  evidence: Evidence
  cell: Cell
  /** Within the passage's own table. */
  row: number
  column: number
  /** The words of its label, its section and its heading. */
  label: Words
  section: Words
  heading: Words
  /** All of the table's cells that are in evidence, by row and by column. It is among both. */
  inRow: InTable[]
  inColumn: InTable[]
  table: Table
  /** The words of its table's title and caption, and of its source's title. */
  context: Words
}

export interface Figures {
  prose: InProse[]
  /** By table. */
  tables: InTable[][]
}

/** A run checks each of its claims against the same few passages. */
const bound = new LRUCache<string, Bound[]>({
  maxSize: 200_000,
  sizeCalculation: (_, text) => text.length + 1,
})
const read = new WeakMap<readonly Evidence[], Figures>()

export function figuresOf(all: readonly Evidence[]): Figures {
  const known = read.get(all)
  if (known) return known
  const parts = all.filter(({ table }) => table)
  const figures = { prose: all.flatMap(proseOf), tables: grouped(parts, tableKeyOf).map(cellsOf) }
  read.set(all, figures)
  return figures
}

export function contextOf({ source, sheet = '', table }: Evidence): Words {
  const { title = [], caption = [], columns = [] } = table ?? {}
  const corners = columns.filter(({ holds }) => holds !== 'figures').map(({ heading }) => heading)
  const names = [source?.title, source?.publisher, source?.location.replace(/[\W_]+/g, ' ')]
  return wordsIn([...names, sheet, ...title, ...caption, ...corners].join('\n'))
}

function proseOf(evidence: Evidence): InProse[] {
  const { source, sheet = '', query } = evidence
  // A query's result has no notes below its rows.
  const text = query ? '' : evidence.text
  const table = query && evidence.table ? withoutOwnWords(evidence.table) : evidence.table
  // A claim may say who reported a figure and when, so the source's own details count too.
  const details = source ? [sheet, source.title, source.publisher ?? '', source.date ?? ''] : []
  const names = [...details, ...(table ? namesIn(table) : [])]
  return [
    ...(table ? sentencesIn(table, text) : [text])
      .flatMap(bindText)
      .map((one) => ({ ...one, evidence })),
    ...unique(names)
      .flatMap(bindText)
      .map((one) => ({ ...one, evidence, isName: true as const })),
  ]
}

/** Of the labels that a query wrote itself only the years are kept, which it took from the data. */
function withoutOwnWords(table: Table): Table {
  const kept = (cell: string, at: number): string =>
    table.columns[at]?.isFromQuery ? yearsIn(cell).join(', ') : cell
  return { ...table, rows: table.rows.map(({ cells }) => ({ cells: cells.map(kept) })) }
}

function namesIn({ title, caption, columns, rows }: Table): string[] {
  const labels = rows.flatMap(({ cells, section = '' }) => [
    section,
    ...cells.filter((_, index) => columns[index]?.holds !== 'figures' && isShort(cells[index])),
  ])
  const names = [...title, ...caption, ...columns.map(({ heading }) => heading), ...labels]
  // In "2019 RMB", the figure reader would take the year for an amount.
  return [...names, ...names.flatMap(yearsIn)]
}

/** Cells that are neither a name nor one number, and the notes below the last row. */
function sentencesIn(table: Table, text: string): string[] {
  const others = table.rows.flatMap((row) =>
    row.cells.flatMap((cell, index) => {
      const { heading = '', holds } = table.columns[index] ?? {}
      const isRead = holds === 'figures' ? cellAt(table, row, index) : isShort(cell)
      return isRead || !cell ? [] : [heading ? `${heading}: ${cell}` : cell]
    }),
  )
  const last = table.rows.at(-1)?.cells.findLast(Boolean) ?? ''
  const lines = text.split('\n')
  return [...others, lines.slice(lines.findLastIndex((line) => line.endsWith(last)) + 1).join('\n')]
}

function isShort(cell = ''): boolean {
  return cell.length <= 120
}

function bindText(text: string): Bound[] {
  const known = bound.get(text)
  if (known) return known
  // "17 051" may be one number or two cells, so such a passage is read both ways.
  const joined = text.replace(/(?<=\b\d{1,3}) (?=\d{3}\b)/g, '\u202f')
  const all = unique([text, joined]).flatMap((one) => {
    const tokens = tokenize(one)
    return withoutRepeats(bind(one, separatorStyles(one, tokens), tokens))
  })
  bound.set(text, all)
  return all
}

function tableKeyOf({ source, page, slide, sheet, table, query }: Evidence): string {
  return JSON.stringify([
    query?.sql,
    source?.location,
    source?.readOn,
    page,
    slide,
    sheet,
    table?.title,
    table?.caption,
    table?.columns.map(({ heading }) => heading).filter(Boolean),
  ])
}

/** The passages of one table, put together again. */
function cellsOf(parts: Evidence[]): InTable[] {
  const columns = new Map<string, InTable[]>()
  const headings = new Map<string, Words>()
  const context = contextOf(parts[0] ?? { text: '' })
  return parts.flatMap((evidence) => {
    const { table } = evidence
    return (table?.rows ?? []).flatMap((written, row) => {
      const inRow: InTable[] = []
      let names: Pick<InTable, 'label' | 'section'> | undefined
      written.cells.forEach((_, column) => {
        const cell = table && cellAt(table, written, column, evidence.sheet !== undefined)
        if (!table || !cell) return
        const twins = table.columns.slice(0, column).filter((one) => one.heading === cell.heading)
        const key = `${twins.length} ${cell.heading}`
        const inColumn = columns.get(key) ?? []
        const heading = headings.get(cell.heading) ?? wordsOfLabel(cell.heading)
        names ??= { label: wordsOfLabel(cell.label), section: wordsOfLabel(cell.section) }
        const one = {
          evidence,
          cell,
          row,
          column,
          ...names,
          heading,
          inRow,
          inColumn,
          table,
          context,
        }
        inRow.push(one)
        inColumn.push(one)
        columns.set(key, inColumn)
        headings.set(cell.heading, heading)
      })
      return inRow
    })
  })
}
