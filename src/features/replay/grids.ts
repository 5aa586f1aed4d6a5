import type { PlacedRow } from '../../documents/compare/cells.ts'
import { plain } from '../../documents/compare/words.ts'
import type { Document } from '../../documents/document.ts'
import { unstamped } from '../../documents/lines/lines.ts'
import { type NamedTable, tablesOf } from '../../documents/tables/named.ts'
import { unique } from '../../lib/text.ts'
import type { Position } from '../../report/source.ts'
import { statesMeasure } from '../../report/tables/measure.ts'
import type { Row, Table } from '../../report/tables/table.ts'
import { add } from './current-source.ts'

// The names by which tables, rows and columns are found again.

/** One of today's tables, with its rows by their labels. */
export interface Grid extends NamedTable {
  rows: (PlacedRow & { labels: string[] })[]
  /** A row with no label is under the empty one. */
  byLabel: Map<string, number[]>
  /** Whether two of its rows have the same labels in one section. */
  hasTwins: boolean
}

const BRACKETS = / ?\([^()]*\)/g
const FOOTNOTE_MARKS = /[*†‡¹²³⁴⁵⁶⁷⁸⁹⁾]+|\^\d\)?|\((?:\d|[a-z])\)|(?<=\p{L} ?)\d\)$/gu
/** An inserted row renumbers the rest. */
const SERIAL = /^\d{1,3}\.?$/
const LEADING_SERIAL = /^\d{1,3}[.)] (?=\p{L})/u
const MAX_LABEL_CHARACTERS = 120

const grids = new WeakMap<Document, Grid[]>()

export function gridsOf(document: Document): Grid[] {
  const all = grids.get(document) ?? tablesOf(document).map(gridOf)
  grids.set(document, all)
  return all
}

/** Equal for two names that differ only in typography, footnote marks, or the unit in their brackets. */
export function keyOf(name: string): string {
  const bare = withoutMeasure(name.replace(FOOTNOTE_MARKS, '').replace(LEADING_SERIAL, ''))
  return plain(bare)
    .toLowerCase()
    .replace(/[.:]+$/, '')
}

export function withoutMeasure(name: string): string {
  return name.replace(BRACKETS, (note) => (statesMeasure(note) ? '' : note))
}

/** The cells that name a row, in the order of their columns. */
export function labelsOf({ columns }: Pick<Table, 'columns'>, { cells }: Row): string[] {
  const labels = cells.filter((text, at) => {
    const { holds, isOfUnits } = columns[at] ?? {}
    return text && holds !== 'figures' && !isOfUnits
  })
  const naming = labels.filter((text) => !SERIAL.test(text) && text.length <= MAX_LABEL_CHARACTERS)
  return (naming.length > 0 ? naming : labels).map(keyOf)
}

/** A table's title and caption, without its sheet's name and its time stamps. */
export function titlesOf(table: Pick<Table, 'title' | 'caption'>, { sheet }: Position): string[] {
  const lines = [...table.title, ...table.caption].filter((one) => one !== sheet && unstamped(one))
  return lines.map(withoutMeasure).filter(Boolean)
}

function gridOf(table: NamedTable): Grid {
  const rows = table.blocks.flatMap((block) =>
    block.table.rows.map((row) => ({ row, block, labels: labelsOf(block.table, row) })),
  )
  const byLabel = new Map<string, number[]>()
  rows.forEach(({ labels }, at) => {
    for (const label of labels.length > 0 ? unique(labels) : ['']) add(byLabel, label, at)
  })
  const names = new Set(rows.map(({ row, labels }) => [row.section, ...labels].join('\n')))
  return { ...table, rows, byLabel, hasTwins: names.size < rows.length }
}
