import { clip, unique } from '../../lib/text.ts'
import { type Sampled, UNLABELLED } from '../../report/query.ts'
import { isPlaceholder } from '../../report/tables/figure.ts'
import { namesMonth, yearsIn } from '../../report/tables/period.ts'
import type { Column, Row, Table } from '../../report/tables/table.ts'
import { identifier, untaken } from '../tables/named.ts'
import { type Cells, type Values, valuesOf } from './cells.ts'
import { readDates, readTimes } from './dates.ts'
import { isOfExponents, type Numbers, readNumbers } from './numbers.ts'
import type { Schema, SqlColumn } from './result.ts'
import { totalsOf } from './totals.ts'

// Gives each column of a table its name, its type and its values.

export interface TypedTable {
  schema: Schema
  /** By column, as DuckDB reads them for its type. An empty one is NULL. */
  values: Values[]
  totals: Set<number>
}

interface Typed extends Omit<SqlColumn, 'name' | 'heading' | 'samples' | 'unit'> {
  values: string[]
  unit?: string
}

export const IS_TOTAL = 'is_total'
export const MAX_EXAMPLES = 5
const MAX_EXAMPLE_CHARACTERS = 60
const SAMPLES = 3
/** A longer table is a list of records, whose labels do not state units. */
const MAX_STATEMENT_ROWS = 2000
const OF_CURRENCIES = /^(?:currency|ccy|mata[ _]uang|valuta)(?:[ _]code)?$/i
const WHOLE_NUMBER = /^(?:0|[1-9]\d{0,14})$/
const MARKED_YEAR = /^(\d{4}) ?[*)]+$/

export function typedTable(cells: Cells): TypedTable {
  const { head, rowCount, isOfWorkbook } = cells
  const sections = cells.sections()
  const read = head.columns.map((column, index) => {
    const texts = cells.texts(index)
    const own = { texts, exact: cells.exact(index), isOfWorkbook }
    const numbers =
      column.holds === 'figures' || isOfExponents(texts)
        ? readNumbers(head, index, own, contextsOf(cells, column, sections))
        : undefined
    if (!numbers || 'problem' in numbers) return { column, texts, problem: numbers?.problem }
    const unread = unreadOf(texts, numbers.values)
    // Twenty columns of a million small strings would not fit in memory.
    return { column, texts: [], numbers: { ...numbers, values: valuesOf(numbers.values) }, unread }
  })
  const unsplit = isOfUnsplitLines(head) ? sampled(read.pop()?.texts.filter(Boolean)) : undefined
  const labels = read.filter(({ numbers, problem }) => !numbers && !problem)
  const figures = read.flatMap(({ numbers, problem, texts }, index) => {
    // An ambiguous column adds up the same in either notation.
    if (problem) return { index, values: valuesOf(texts.map((text) => text.replace(/\D/g, ''))) }
    return numbers ? { index, values: numbers.values } : []
  })
  const { totals, doubtful, mismatches } = totalsOf({
    count: rowCount,
    labels: labels.map(({ column: { heading, holds }, texts }) => ({
      heading,
      texts,
      isOfPeriods: holds === 'periods',
    })),
    figures: figures.map(({ values }) => values),
    marks: cells.marks,
    sections,
  })

  const taken = new Set([IS_TOTAL])
  const columns: SqlColumn[] = []
  const values: Values[] = []
  function add(name: string, heading: string, { values: own, unit, ...typed }: Typed): void {
    columns.push({ name, heading, unit: unit || null, samples: samplesOf(own), ...typed })
    values.push(valuesOf(own))
  }
  for (const [index, { column, texts, numbers, unread, problem }] of read.entries()) {
    const { heading } = column
    const own = numbers?.values.all() ?? texts
    if (!heading && !own.some(Boolean)) continue
    const name = untaken(nameOf(column, index, numbers?.measures, taken), taken)
    if (!numbers) {
      add(
        name,
        heading,
        problem
          ? { type: 'VARCHAR', values: texts, problem }
          : { ...asLabels(texts, totals), isOfUnits: column.isOfUnits },
      )
      continue
    }
    const { measures, units, ...typed } = { ...numbers, values: own }
    const [[unit, measure] = ['', {}]] = Object.entries(measures)
    const mismatch = mismatches[figures.findIndex((one) => one.index === index)]
    if (units) {
      const beside = untaken(`${name}_unit`, taken)
      add(name, heading, { ...typed, measure: {}, unread, units: { column: beside, measures } })
      add(beside, '', { type: 'VARCHAR', values: units })
    } else add(name, heading, { ...typed, unit, measure, unread, mismatch })
  }
  addUnitsBeside(columns, values)
  if (sections.length > 0) add(untaken('section', taken), '', { type: 'VARCHAR', values: sections })

  const labelOf = (row: number): string =>
    labels.flatMap(({ texts }) => texts[row] || []).join(', ') || `${UNLABELLED}${row + 1}`
  const named = sampled([...totals].sort((one, other) => one - other).map(labelOf))
  return {
    schema: {
      rows: rowCount - totals.size,
      columns,
      totals: named,
      possibleTotals: sampled(doubtful?.map(labelOf)),
      unsplit,
      assumedHeadings: assumedHeadingsOf(head, columns),
    },
    values,
    totals,
  }
}

export function sampled(texts: string[] = [], count = texts.length): Sampled | undefined {
  const examples = unique(texts).slice(0, MAX_EXAMPLES)
  return count > 0
    ? { count, examples: examples.map((text) => clip(text, MAX_EXAMPLE_CHARACTERS)) }
    : undefined
}

/** Over nothing but text, a row of headings looks like any other, and may be the first of a list that has none. */
function assumedHeadingsOf(head: Table, columns: SqlColumn[]): Sampled | undefined {
  const isAllText =
    head.columns.every(({ holds }) => holds === 'labels') &&
    columns.every(({ type, problem }) => type === 'VARCHAR' && !problem)
  return isAllText ? sampled(columns.flatMap(({ heading }) => heading || [])) : undefined
}

/** A column of currencies speaks of the amounts next to it, and one of units of a table's only figures. */
function addUnitsBeside(columns: SqlColumn[], values: Values[]): void {
  const isAlone = columns.filter(({ measure }) => measure).length === 1
  for (const [index, column] of columns.entries()) {
    if (!column.measure || column.unit || column.units) continue
    const at = columns.findIndex(({ heading, isOfUnits, type }, other) =>
      OF_CURRENCIES.test(heading) && type === 'VARCHAR'
        ? isAlone || Math.abs(other - index) === 1
        : isAlone && isOfUnits,
    )
    const units = unique(values[at]?.all() ?? [])
    const name = columns[at]?.name
    // The figures may be prices for each of those units, so their own stays unknown.
    if (name && units.filter(Boolean).length > 1)
      column.units = { column: name, measures: Object.fromEntries(units.map((unit) => [unit, {}])) }
  }
}

/** The reader keeps such lines whole, in a last column that has all the others' headings. */
function isOfUnsplitLines({ columns }: Table): boolean {
  const headings = columns.map(({ heading }) => heading)
  const last = headings.pop()
  return (
    headings.some(Boolean) && [',', ';', '\t', '|'].some((mark) => headings.join(mark) === last)
  )
}

/**
 * The cells of a row that may state the unit of its figures. Under "2024" a row's label says what is
 * counted, while under "Price" the "(kg)" of "Rice (kg)" is not the price's.
 */
function contextsOf(
  { head, rowCount, texts }: Cells,
  { heading }: Column,
  sections: string[],
): (row: number) => Row | undefined {
  const isAlone = head.columns.filter(({ holds }) => holds === 'figures').length === 1
  const isOpen = !heading || yearsIn(heading).length > 0 || namesMonth(heading)
  const isStatement =
    rowCount <= MAX_STATEMENT_ROWS && (isOpen || isAlone || head.measure.scale !== undefined)
  const telling = head.columns.map(({ holds, isOfUnits }, index) =>
    isOfUnits || (isStatement && holds === 'labels') ? texts(index) : [],
  )
  if (telling.every((column) => column.length === 0)) return () => undefined
  return (row) => ({
    cells: telling.map((column) => column[row] ?? ''),
    ...(isStatement && { section: sections[row] }),
  })
}

function nameOf(
  { heading, holds }: Column,
  index: number,
  measures: Numbers['measures'] | undefined,
  taken: Set<string>,
): string {
  const fallback = { labels: 'label', periods: 'period', figures: `column_${index + 1}` }[holds]
  const name = identifier(heading, fallback)
  return taken.has(name) && measures?.['%'] ? `${name}_percent` : name
}

/** The word "Total" under a column of years or days does not make it text. */
function asLabels(written: string[], totals: Set<number>): Typed {
  const texts =
    totals.size > 0 ? written.map((text, row) => (totals.has(row) ? '' : text)) : written
  const isWhole = (text: string): boolean =>
    WHOLE_NUMBER.test(text) || MARKED_YEAR.test(text) || isEmpty(text)
  if (texts.every(isWhole) && !texts.every(isEmpty))
    return { type: 'BIGINT', values: texts.map((text) => text.replace(/\D+/, '')) }
  const dates = readDates(texts) ?? readTimes(texts)
  if (dates && 'values' in dates) return { ...dates, unread: unreadOf(texts, dates.values) }
  return { type: 'VARCHAR', values: written.map((text) => (isEmpty(text) ? '' : text)), ...dates }
}

/** Among names, "NA" and "None" are names. */
function isEmpty(text: string): boolean {
  return /^[-–—]*$/.test(text)
}

/** A spreadsheet's #REF! stands where a figure should. */
function unreadOf(texts: string[], values: string[]): Sampled | undefined {
  return sampled(
    texts.filter((text, row) => text && !values[row] && (text[0] === '#' || !isPlaceholder(text))),
  )
}

function samplesOf(values: string[]): string[] {
  const found = new Set<string>()
  for (const value of values) if (value && found.add(value).size === SAMPLES) break
  return [...found].map((text) => clip(text, MAX_EXAMPLE_CHARACTERS))
}
