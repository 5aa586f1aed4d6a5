import { cutToFit } from '../../i18n/sentences.ts'
import { clip } from '../../lib/text.ts'
import type { Column, Row, Table } from '../../report/tables/table.ts'

// A table as text in which each row makes sense alone: "Heading: cell; Heading: cell".

export interface RowPart {
  text: string
  /** With only the cells that the text has. */
  row: Row
}

interface Entry {
  column: number
  heading: string
  text: string
}

const MAX_NAME_CHARACTERS = 100
const MAX_NAME_CELLS = 3
const MAX_COLUMN_HEADING_CHARACTERS = 120
const SEPARATOR = '; '

export function rowText(table: Table, row: Row): string {
  return entriesOf(table, row).map(written).join(SEPARATOR)
}

/** The inverse of `rowText`, as far as text allows: a cell may have a separator of its own. `start` is that of its text. */
export function parseRowText(line: string): { heading: string; text: string; start: number }[] {
  let end = -SEPARATOR.length
  return line.split(SEPARATOR).map((part) => {
    const colon = part.lastIndexOf(': ')
    const [heading, text] = colon < 0 ? ['', part] : [part.slice(0, colon), part.slice(colon + 2)]
    end += SEPARATOR.length + part.length
    return { heading, text, start: end - text.length }
  })
}

/** Its caption, and its rows under their sections. Its title stands in the document as headings. */
export function tableLines(table: Table): string[] {
  const rows = table.rows.flatMap((row, position) => {
    const isNew = row.section && row.section !== table.rows[position - 1]?.section
    return [...(isNew ? [`${row.section}:`] : []), rowText(table, row)]
  })
  return [...table.caption, ...rows]
}

/** Cuts a row between cells. Each part opens with the cells that name the row. */
export function cutRow(table: Table, row: Row, maxCharacters: number): RowPart[] {
  const text = rowText(table, row)
  if (text.length <= maxCharacters) return [{ text, row }]
  const entries = entriesOf(table, row)
  const naming = namingEntriesOf(entries, table.columns)
  const room = maxCharacters - naming.map((entry) => written(entry) + SEPARATOR).join('').length
  const parts: Entry[][] = []
  let left = 0
  for (const entry of entries.slice(naming.length).flatMap((one) => cutEntry(one, room))) {
    const { length } = written(entry)
    if (length > left) {
      parts.push([...naming])
      left = room
    }
    parts.at(-1)?.push(entry)
    left -= length + SEPARATOR.length
  }
  return parts.map((part) => {
    const cells: string[] = []
    for (const entry of part) cells[entry.column] = entry.text
    const own: Row = { ...row, cells: Array.from(cells, (cell) => cell ?? '') }
    if (row.exact) own.exact = own.cells.map((cell, at) => (cell && row.exact?.[at]) || '')
    return { text: part.map(written).join(SEPARATOR), row: own }
  })
}

function entriesOf({ columns }: Table, { cells }: Row): Entry[] {
  return cells.flatMap((text, column) =>
    text ? [{ column, heading: columns[column]?.heading ?? '', text }] : [],
  )
}

/** The first cell, or the first few if the row opens with a serial number or a date, or has a unit. */
function namingEntriesOf(entries: Entry[], columns: Column[]): Entry[] {
  const firstWorded = entries.slice(0, MAX_NAME_CELLS).findIndex(({ text }) => /\p{L}/u.test(text))
  const unit = entries
    .slice(0, MAX_NAME_CELLS)
    .findIndex(({ column }) => columns[column]?.isOfUnits)
  const naming = entries.slice(0, Math.max(firstWorded, unit, 0) + 1)
  while (naming.map(written).join(SEPARATOR).length > MAX_NAME_CHARACTERS) naming.pop()
  return naming
}

function cutEntry(entry: Entry, maxCharacters: number): Entry[] {
  if (written(entry).length <= maxCharacters) return [entry]
  const heading = clip(entry.heading, MAX_COLUMN_HEADING_CHARACTERS)
  const room = Math.max(maxCharacters - `${heading}: `.length, 1)
  return cutToFit(entry.text, room).map((text) => ({ ...entry, heading, text }))
}

function written({ heading, text }: Entry): string {
  return heading ? `${heading}: ${text}` : text
}
