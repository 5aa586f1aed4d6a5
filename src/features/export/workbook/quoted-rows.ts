import type { Block } from '../../../documents/document.ts'
import { withCaptions } from '../../../documents/tables/captions.ts'
import { columnsOf } from '../../../documents/tables/columns.ts'
import { gridRow } from '../../../documents/tables/grid.ts'
import { settleNotation } from '../../../documents/tables/notation.ts'
import { parseRowText } from '../../../documents/tables/text.ts'
import { unique } from '../../../lib/text.ts'
import { type Cell, cellAt } from '../../../report/tables/cell.ts'
import { isPlaceholder, readFigure } from '../../../report/tables/figure.ts'

// A report of quotes, and one that 0.1.0 stored, keep a table only as text, in the form of
// documents/tables/text.ts. This reads that back into cells.

export interface QuotedRows {
  /** Each with where its text starts in the quote. */
  cells: (Cell & { start: number })[]
  caption: string[]
  /** Where the last row ends. Any notes follow. */
  end: number
}

interface Entry {
  heading: string
  /** Tells apart the columns of one heading. */
  key: string
  text: string
  start: number
}

/** Opens a passage of rows below the one that has the table's currency sign. */
const SIGN_LINE = /^\(([A-Z]{0,2}\p{Sc}|Rp)\)\n/u

export function quotedRowsIn(quote: string): QuotedRows | undefined {
  const lines = [...quote.matchAll(/^.*$/gm)].map(({ 0: text, index }) => ({
    text,
    end: index + text.length,
    entries: entriesOf(text, index),
  }))
  const first = lines.findIndex(({ entries }) => isRow(entries))
  if (first < 0) return undefined
  const opening = lines[first - 1]?.text.endsWith(':') ? first - 1 : first
  let section = ''
  const rows = lines.slice(opening).flatMap((line) => {
    if (isRow(line.entries)) return { ...line, section }
    if (line.text === '' || line.text.endsWith(':')) section = line.text.slice(0, -1)
    return []
  })

  const all = rows.flatMap(({ entries }) => entries)
  const keys = unique(all.map(({ key }) => key))
  const placed = rows.map(({ entries }) =>
    keys.map((key) => entries.find((one) => one.key === key)),
  )
  const grid = placed.map((row, at) => ({
    ...gridRow(
      row.map((entry) => entry?.text ?? ''),
      at,
    ),
    section: rows[at]?.section,
  }))
  const headings = keys.map((key) => all.find((one) => one.key === key)?.heading ?? '')
  const [, sign] = SIGN_LINE.exec(quote) ?? []
  const caption = lines.slice(sign ? 1 : 0, opening).map(({ text }) => text)
  const columns = columnsOf(headings, grid, keys.length).map((column) => ({ sign, ...column }))
  const blocks: Block[] = withCaptions([
    { kind: 'table', table: { title: [], caption, measure: {}, columns, rows: grid } },
  ])
  settleNotation(blocks)
  const [block] = blocks
  if (block?.kind !== 'table') return undefined
  const cells = grid.flatMap((row, at) =>
    keys.flatMap((_, column) => {
      const cell = cellAt(block.table, row, column)
      return cell ? { ...cell, start: placed[at]?.[column]?.start ?? 0 } : []
    }),
  )
  return cells.length > 0 ? { cells, caption, end: rows.at(-1)?.end ?? 0 } : undefined
}

function entriesOf(line: string, lineStart: number): Entry[] {
  const counts = new Map<string, number>()
  return parseRowText(line).map(({ heading, text, start }) => {
    const count = counts.get(heading) ?? 0
    counts.set(heading, count + 1)
    return { heading, key: `${count} ${heading}`, text, start: lineStart + start }
  })
}

function isRow([, ...others]: Entry[]): boolean {
  const isValue = ({ text }: Entry): boolean => Boolean(readFigure(text)) || isPlaceholder(text)
  return others.some(isValue) && others.every((one) => one.heading || isValue(one))
}
