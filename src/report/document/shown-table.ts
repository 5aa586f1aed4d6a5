import type { Messages } from '../../i18n/en.ts'
import { unique } from '../../lib/text.ts'
import type { CellValue, ReportTable, TableCell, TableRow } from '../cells.ts'
import type { Line } from '../report.ts'
import { statesMeasure } from '../tables/measure.ts'
import { periodIn } from '../tables/period.ts'

/** A piece of a cell, as plain text. The marks of its line follow it. */
export interface Piece {
  text: string
  line?: Line
}

export interface ShownTable {
  headings: string[]
  rows: Piece[][][]
  /** Which figures have no unit in their sources, where that could mislead. */
  note: string | undefined
}

const NO_DATA = '–'

/** A period stands once in its column's heading if all the column's values have it, or else beside each. */
export function shownTable(table: ReportTable<Line>, { report: words }: Messages): ShownTable {
  const names = table.header.cells ?? []
  const body = table.body ?? (table.rows ?? []).map(splitRow)
  const width = names.length - (body[0]?.cells.length ?? 0)
  const columns = names
    .slice(width)
    .map((_, at) => body.flatMap(({ cells }) => cells[at]?.lines ?? []).flatMap(valueIn))
  const shared = columns.map((values) => {
    const [period, ...others] = unique(values.map(untoldPeriod))
    return others.length === 0 ? period : undefined
  })
  const piecesOf = ({ lines, absence }: TableCell<Line>, at: number): Piece[] => {
    const values = lines.flatMap((line) =>
      valueIn(line).map((one) => ({
        text: dated(one.text, shared[at] ? undefined : untoldPeriod(one)),
        line,
      })),
    )
    const pieces = absence ? [...values, { text: words.cell[absence] }] : values
    return pieces.length > 0 ? pieces : [{ text: NO_DATA }]
  }
  return {
    headings: names.map((name, at) => dated(name, shared[at - width])),
    rows: body.map(({ label, cells }) => [
      ...names.slice(0, width).map((_, at) => [{ text: label?.cells?.[at] ?? '' }]),
      ...cells.map(piecesOf),
    ]),
    note: noteOn(columns, words),
  }
}

function valueIn({ cell }: Line): CellValue[] {
  return cell ? [cell] : []
}

function dated(text: string, period: string | undefined): string {
  return period ? `${text} (${period})` : text
}

function untoldPeriod({ text, subject, measure, period }: CellValue): string | undefined {
  // A row called "February 2021" has told the period of a value that is dated to its first day,
  // and a column called "2021" that of a value dated to the year's end.
  const tells = (told: string | undefined): boolean =>
    told !== undefined && [told, `${told}-01`, `${told}-12-31`].includes(period ?? '')
  return [text, subject, measure].map(periodIn).some(tells) ? undefined : period
}

/** Whole numbers to which neither the sources nor the report give a unit or a scale. */
function holdsCounts(values: CellValue[]): boolean {
  return values.every(
    ({ text, value, unit, measure }) =>
      unit === undefined ||
      (unit === '' && Number.isInteger(value) && /^[\d.,]+$/.test(text) && !statesMeasure(measure)),
  )
}

function noteOn(all: CellValue[][], words: Messages['report']): string | undefined {
  const columns = all.filter((values) => !holdsCounts(values))
  if (!columns.flat().some(({ unit }) => unit === '')) return undefined
  if (!all.flat().some(({ unit }) => unit)) return words.noUnits
  const names = columns.flatMap((values) => {
    const bare = values.filter(({ unit }) => unit === '')
    const subjects = unique(bare.map(({ subject }) => subject)).join(', ')
    if (!bare[0]) return []
    return bare.length < values.length ? `${bare[0].measure} (${subjects})` : bare[0].measure
  })
  return words.noUnitFor(names.join('; '))
}

/** A row that is one claim shows its citations in each of its values. */
function splitRow(row: Line): TableRow<Line> {
  const { cells: texts = [] } = row
  const width = Math.min(1, texts.length - 1)
  const cells = texts.slice(width).map((text) => ({
    lines: text && text !== NO_DATA ? [{ ...row, cell: { text, subject: '', measure: '' } }] : [],
  }))
  return { label: row, cells }
}
