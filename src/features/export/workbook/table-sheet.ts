import type { Messages } from '../../../i18n/en.ts'
import { grouped, unique } from '../../../lib/text.ts'
import type { Line } from '../../../report/report.ts'
import { measureIn } from '../../../report/tables/measure.ts'
import { placesIn } from '../../../report/text/wording.ts'
import { periodLabel } from '../chart/periods.ts'
import type { Worked } from './calculations-sheet.ts'
import type { Figures } from './figures.ts'
import { type Context, numbersOf, placesOf, targetOf } from './figures-sheet.ts'
import { measureOf, restated } from './quantity.ts'
import {
  type Cell,
  following,
  headerOf,
  type Mention,
  type Row,
  type Sheet,
  type Target,
} from './sheet.ts'
import { labelWidthOf, type TableValue } from './table-values.ts'

export interface Table {
  name: string
  title: string
  headings: string[]
  values: TableValue[][][]
  notes: string[]
}

/** A value, with the cell that it follows and where it is from. */
interface Entry extends TableValue {
  target?: Target
  origin?: string
}

/** A row has an entry for each column of the report's table, or none where a cell has no further value. */
type Entries = (Entry | undefined)[]

interface Column {
  heading: string
  width: number
  holdsFigures?: boolean
  cellOf(row: Entries): Cell | string
  /** What stands in its place in the grid of sources. */
  originOf(row: Entries): Cell | string
}

/** Figures that lie further apart, as sales and earnings per share do, keep their own scales. */
const MOST_SPREAD = 1e6
const WIDTH = { least: 12, values: 27, most: 48 }

/** A grid of numbers, and below it the same grid with the source and the place of each. */
export function tableSheet(
  { name, title, headings, values, notes }: Table,
  figures: Figures,
  worked: Map<Line, Worked>,
  context: Context,
): Sheet {
  const { words } = context
  const labels = labelWidthOf(values)
  const rows = values.flatMap((row) => {
    const height = Math.max(...row.map(({ length }) => length))
    return Array.from({ length: height }, (_, nth) =>
      row.map((cell, at) => {
        const value = cell[at < labels ? 0 : nth]
        return value && entryOf(value, figures, worked, context)
      }),
    )
  })
  const columns = columnsOf(headings, labels, rows, words)
  const flushRight = columns.flatMap(({ holdsFigures }, at) => (holdsFigures ? at : []))
  const names = columns.map(({ heading }) => heading)
  const remarks = [...notes, ...(rows.length > values.length ? [words.workbook.severalValues] : [])]
  return {
    name,
    widths: columns.map(({ width }) => width),
    frozenColumns: Math.min(labels, 1),
    rows: [
      { text: title, look: 'title' },
      headerOf(names, ...flushRight),
      ...rows.map((row) => columns.map((column) => column.cellOf(row))),
      ...remarks.map((text): Row => ({ text, look: 'note' })),
      [],
      { text: words.workbook.places, look: 'heading' },
      ...rows.map((row) => columns.map((column) => column.originOf(row))),
    ],
  }
}

function entryOf(
  value: TableValue,
  figures: Figures,
  worked: Map<Line, Worked>,
  context: Context,
): Entry {
  const { line, quantity } = value
  if (!line) return value
  const figure = figures.behind(line)
  if (figure && quantity) {
    const target = targetOf(figure, context.words)
    const origin = `${context.words.workbook.figure} ${figure.n} · ${placesOf([figure], context)}`
    const exact = restated(figure.quantity, quantity)
    // The table's note names the values that the check found no unit for.
    const unit = line.cell?.unit === '' ? quantity.unit : exact.unit
    return { ...value, quantity: { ...exact, unit }, target, origin }
  }
  const { mention, results = [] } = worked.get(line) ?? {}
  const origin = citedIn(line, mention, figures, context)
  const [target, another] = results
  if (!quantity || !target || another) return { ...value, origin }
  const exact = { ...restated(target.quantity, quantity), step: quantity.step }
  return { ...value, quantity: exact, target, origin }
}

/** For a value that is not one figure of a source: its passages, and its calculation or its figures. */
function citedIn(
  line: Line,
  calculation: Mention | undefined,
  figures: Figures,
  { words }: Context,
): string {
  const places = line.citations.map((one) => `[${one.source}] ${placesIn([one], words).join(', ')}`)
  const numbers = numbersOf(figures.of(line), words)
  const lead = calculation?.text ?? (numbers.text && `${words.workbook.figure} ${numbers.text}`)
  const text = [lead, unique(places.map((place) => place.trim())).join('; ')].filter(Boolean)
  return text.join(' · ')
}

/** A unit stands in its column's heading, or once in its row, or else beside its value. So does a period. */
function columnsOf(headings: string[], labels: number, rows: Entries[], words: Messages): Column[] {
  const { unit, period } = words.workbook.columns
  const measuresOf = (entries: Entries): string[] =>
    unique(entries.flatMap((one) => (one?.quantity ? measureOf(one.quantity, words) : [])))
  const inColumn = (at: number): Entries => rows.map((row) => row[at])
  for (const at of headings.keys()) alignScales(inColumn(at))
  const isByRow =
    headings.length - labels > 1 &&
    headings.some((_, at) => measuresOf(inColumn(at)).length > 1) &&
    rows.every((row) => measuresOf(alignedCopyOf(row)).length <= 1)
  if (isByRow) for (const row of rows) alignScales(row)

  const beside = (heading: string, textOf: (row: Entries) => string): Column => ({
    heading,
    width: widthFor([heading, ...rows.map(textOf)]),
    cellOf: textOf,
    originOf: () => '',
  })
  return headings.flatMap((heading, at): Column[] => {
    const entries = inColumn(at)
    const texts = entries.map((one) => (one && !one.quantity ? one.text : ''))
    if (at < labels) {
      const label = beside(heading, (row) => row[at]?.text ?? '')
      const units = isByRow && at === labels - 1
      return [
        { ...label, originOf: label.cellOf },
        ...(units ? [beside(unit, (row) => measuresOf(row).join(', '))] : []),
      ]
    }
    const measures = isByRow ? [] : measuresOf(entries)
    const holdsFigures = entries.some((one) => one?.quantity)
    const isDated = entries.some((one) => one?.period)
    return [
      {
        heading: measures.length === 1 ? withMeasure(heading, entries, words) : heading,
        width: Math.max(WIDTH.values, widthFor(texts)),
        holdsFigures,
        cellOf: (row) => cellOf(row[at], holdsFigures),
        originOf: (row) => ({ text: row[at]?.origin, look: 'aside' }),
      },
      ...(measures.length > 1 ? [beside(unit, (row) => measuresOf([row[at]]).join())] : []),
      ...(isDated ? [beside(period, (row) => periodLabel(row[at]?.period ?? '', words))] : []),
    ]
  })
}

/** 850 million and 1.2 billion become 850 and 1,200, so that they can be added up and sorted. */
function alignScales(entries: Entries): void {
  const free = entries.flatMap((one) => (one?.quantity && !one.isScaleStated ? one.quantity : []))
  for (const alike of grouped(free, ({ unit }) => unit)) {
    const sizes = alike.flatMap(({ amount }) => Math.abs(amount) || [])
    if (Math.max(...sizes) > Math.min(...sizes) * MOST_SPREAD) continue
    const scale = Math.min(...alike.map((one) => one.scale))
    for (const quantity of alike) quantity.scale = scale
  }
}

function alignedCopyOf(entries: Entries): Entries {
  const copies = entries.map((one) => one?.quantity && { ...one, quantity: { ...one.quantity } })
  alignScales(copies)
  return copies
}

function withMeasure(heading: string, entries: Entries, words: Messages): string {
  const { quantity } = entries.find((one) => one?.quantity) ?? {}
  if (!quantity) return heading
  const { scale = 1, currency, unit = currency ?? '' } = measureIn(heading)
  const isTold = unit === quantity.unit || heading.toLowerCase() === quantity.unit.toLowerCase()
  const untold = { ...quantity, scale: 1, ...(isTold && { unit: '' }) }
  const measure = measureOf(scale === quantity.scale ? untold : quantity, words)
  return measure ? `${heading} (${measure})`.trim() : heading
}

function cellOf(entry: Entry | undefined, isFlushRight: boolean): Cell {
  const { quantity, target, text, line } = entry ?? {}
  if (quantity) return target ? following(target, quantity) : { quantity }
  return { text, isFlushRight, look: line ? undefined : 'note' }
}

function widthFor(texts: string[]): number {
  const longest = Math.max(...texts.map(({ length }) => length))
  return Math.min(Math.max(longest + 4, WIDTH.least), WIDTH.most)
}
