import { thingsExcepted } from '../figures/headings.ts'
import { telling, wordsIn, wordsOfLabel } from '../figures/words.ts'
import { digitsOf, type Figure, isAmbiguous, readFigure } from './figure.ts'
import { bracketsIn, measureIn, statesMeasure } from './measure.ts'
import { isRelative, namesMonth, periodIn, withoutBaseYear, yearsIn } from './period.ts'
import type { Column, Measure, Row, Table } from './table.ts'

/** A figure of a table, with all that the table says of it. What cannot be told is left out. */
export interface Cell extends Figure {
  /** As written. */
  text: string
  label: string
  section: string
  heading: string
  period?: string
  /** To calculate with: what a workbook holds, where `value` is the rounded number that it shows. */
  exact?: number
  /** Its value was read with a thousands mark, which may be a decimal one. */
  isAmbiguous?: true
  /** A bare 0.2 among percentages, which may be 0.2% or 20%. */
  mayBeFraction?: true
}

/** A bare 40 among percentages is not 4,000%. */
const MAX_FRACTION = 10
const CENT = 0.01

const PER_SHARE = /\bper (?:\w+ ){0,3}(?:share|saham)\b|\bEPS\b/i
const PER = /(?<!\bas )\bper\b(?! ?(?:cent|\d))/i
const SHARE_COUNT =
  /\b(?:average|number of)\b.*\bshares\b|\bshares (?:outstanding|used|issued and)|\b(?:jumlah|lembar) saham\b/i
/** "Dividends ($1.20 per share)" and "Common stock, 5,000 shares issued" speak of amounts of their own. */
const OWN_AMOUNT = /\p{Sc} ?[\d.]|\d,\d{3}/u
const PERCENT_ROW =
  /(?<!\d ?)%|^(?:as a )?(?:per ?cent(?:age)?|persentase)\b|\bpercent(?:age)? (?:growth|change)/i
const FLAG = /^(?:true|false)$/
const COUNTED = /\((units?|orang|jiwa|buah|people|persons)\)/i
/** In "Three months ended June 30", these say when, and not what. */
const OF_A_PERIOD = /^(?:\d+|three|six|nine|twelve|week|month|quarter|bulan|triwulan|kuartal)$/

/** By column. Each cell of a long table may ask. */
const percentages = new WeakMap<Row[], number[]>()
const names = new WeakMap<Column, string[]>()

/** Scaled, without its sign. */
export function sizeOfCell({ value, scale = 1 }: Cell): number {
  return Math.abs(value) * scale
}

export function cellsOf(table: Table): Cell[] {
  return table.rows.flatMap((row) =>
    row.cells.flatMap((_, index) => cellAt(table, row, index) ?? []),
  )
}

/** Undefined for a label, and for a cell that is not one number. */
export function cellAt(
  table: Table,
  row: Row,
  index: number,
  isOfWorkbook = false,
): Cell | undefined {
  const column = table.columns[index]
  const text = row.cells[index] ?? ''
  const figure = column?.holds === 'figures' && readFigure(text, column.decimalMark)
  if (!column || !figure) return undefined
  const { section = '' } = row
  const label = labelOf(table, row)
  const period = periodOf(table, row, column)
  const { value, step, ...own } = figure
  const stated = [own, unitOfRow(table, row, index)]
  const measure = measureOf(stated, table, column, { label, section, step })
  const mayBeFraction =
    !column.measure &&
    measure.unit === '%' &&
    value !== 0 &&
    Math.abs(value) < (isOfWorkbook ? MAX_FRACTION : 1) &&
    ![...stated, measureInLabel(label)].some(({ unit }) => unit === '%') &&
    // Printed accounts have the % on their first row only.
    (isOfWorkbook
      ? column.sign === '%' || percentagesIn(table, index) > 0
      : 2 * percentagesIn(table, index) > table.rows.length)
  return {
    text,
    label,
    section,
    heading: column.heading,
    value,
    step,
    ...(row.exact?.[index] && { exact: Number(row.exact[index]) }),
    ...(column.measure ?? measure),
    ...(mayBeFraction && { mayBeFraction }),
    ...(period && { period }),
    ...(column.isAmbiguous && isAmbiguous(digitsOf(text) ?? '') && { isAmbiguous: true }),
  }
}

function percentagesIn({ rows, columns }: Table, index: number): number {
  const counts =
    percentages.get(rows) ??
    columns.map((_, at) => rows.filter(({ cells }) => cells[at]?.includes('%')).length)
  percentages.set(rows, counts)
  return counts[index] ?? 0
}

/** A query's true or false says nothing without its column's name, unless it is all that tells the rows apart. */
export function labelOf({ columns }: Table, { cells }: Row): string {
  const labels = cells.flatMap((text, index) => {
    const { holds, heading, isFromQuery } = columns[index] ?? {}
    if (!text || holds === 'figures') return []
    return { text, heading, isFlag: isFromQuery && FLAG.test(text) }
  })
  const isNamed = labels.some(({ isFlag }) => !isFlag)
  return labels
    .flatMap(({ text, heading, isFlag }) => {
      if (!isFlag || !isNamed) return text
      return heading ? `${heading}: ${text}` : []
    })
    .join(', ')
}

/** The nearest that names a year: the heading, the row, its section, or the caption. */
function periodOf(table: Table, row: Row, { heading }: Column): string | undefined {
  const near = [heading, datesOf(table, row)].map(withoutBaseYear)
  const dated = near.find(hasYear) ?? datedLineAbove(table, row, heading)
  if (dated === undefined) return undefined
  // The year may stand in one place, and its month or quarter in another.
  const own = periodIn(dated)
  if (own?.length !== 4) return own
  const numbered = row.cells.flatMap((text, index) =>
    /^I[IV]{0,2}$/.test(text) ? `${table.columns[index]?.heading} ${text}` : [],
  )
  const undated = [...near, ...numbered, ...table.caption].filter((text) => !hasYear(text))
  const finer = undated.map((text) => periodIn(`${text} ${own}`))
  return finer.find((period) => period !== own) ?? own
}

function hasYear(text: string): boolean {
  return yearsIn(text).length > 0
}

/** Among other labels, a bare "April" or "Mei Lestari" is somebody's name. */
function datesOf({ columns }: Table, { cells }: Row): string {
  const isDate = (text: string, index: number): boolean =>
    columns[index]?.holds === 'periods' ||
    namesMonth(/\d/.test(text) ? text : text.replace(/^\S+/, ''))
  return cells.filter(isDate).join(' ')
}

/** The section or the title that dates a cell, unless something nearer puts that in doubt. */
function datedLineAbove(table: Table, row: Row, heading: string): string | undefined {
  const lines = [...table.title, ...table.caption, row.section ?? ''].map(withoutBaseYear)
  const line = lines.findLast(hasYear)
  if (line === undefined || isRelative(heading)) return undefined
  // A total below rows of several years is of none of them.
  const isOfYears = table.columns.some(
    ({ holds }, index) => holds === 'periods' && hasYear(table.rows[0]?.cells[index] ?? ''),
  )
  // Under a title of 2024, "Revenue 2023" is of 2023, but "Notes due 2030" is not of 2030.
  const named = yearsIn(withoutBaseYear(labelOf(table, row)))
  return isOfYears || named.some((year) => !yearsIn(line).includes(year)) ? undefined : line
}

/** The nearest statement wins, and one of another kind of thing ends the search. */
function measureOf(
  own: Measure[],
  table: Table,
  column: Column,
  row: Pick<Cell, 'label' | 'section' | 'step'>,
): Measure {
  const [ofColumn, ofRow] = [measureIn(column.heading), measureInLabel(row.label)]
  // "2024 ($)" names no thing to count, so it gives way to "Gross margin (%)".
  const isRowFirst = ofRow.unit && ofColumn.currency && hasYear(column.heading)
  const ofCaption = column.isBesideTitle ? {} : captionsMeasureFor(row, column, table)
  const stated = [
    ...own,
    ...(isRowFirst ? [ofRow, ofColumn] : [ofColumn, ofRow]),
    measureInLabel(row.section),
    isRateBesideAmounts(column, table) ? { unit: '%' } : ofCaption,
    SHARE_COUNT.test(`${row.section} ${row.label}`) ? {} : measureIn(`(${column.sign ?? ''})`),
  ]
  const kind = stated.find(({ unit, currency }) => unit ?? currency)
  const fits = ({ unit, currency }: Measure): boolean =>
    kind?.currency ? !unit : !currency && (!unit || unit === kind?.unit)
  const scale = kind?.unit === '%' ? undefined : stated.filter(fits).find((one) => one.scale)?.scale
  const isStated = (one: Measure): boolean => Boolean(one.unit ?? one.currency ?? one.scale)
  const isAssumed =
    !column.isOfSeries &&
    isStated(ofCaption) &&
    stated.filter(isStated).every((one) => one === ofCaption) &&
    isUnnamedAmongOthers(column, table)
  return {
    ...(kind?.currency ? { currency: kind.currency } : kind?.unit && { unit: kind.unit }),
    ...(scale && { scale }),
    ...(isAssumed && { isAssumed }),
  }
}

/** Whether columns count different things, as "Revenue" and "Stores" do, and the title does not name this one. */
function isUnnamedAmongOthers(column: Column, { columns, title, caption }: Table): boolean {
  const own = nameOf(column)
  const differs = (name: string[]): boolean => name.length > 0 && name.join() !== own.join()
  if (own.length === 0 || !columns.some((other) => differs(nameOf(other)))) return false
  const said = wordsIn([...title, ...caption].join('\n'))
  return !own.every((word) => said.has(word))
}

/** The words of its heading that say what its figures count. */
function nameOf(column: Column): string[] {
  if (column.holds !== 'figures') return []
  const name =
    names.get(column) ??
    [...telling(wordsOfLabel(column.heading))].filter((word) => !OF_A_PERIOD.test(word))
  names.set(column, name)
  return name
}

/** A first row of "$40" and "21%" says that the caption's currency is not meant for the second column. */
function isRateBesideAmounts({ sign }: Column, { columns }: Table): boolean {
  return sign === '%' && columns.some((other) => other.sign && other.sign !== '%')
}

/** What a column of units says is the whole of it. In a price list, "kg" is only of the quantity before it. */
function unitOfRow({ columns }: Table, { cells }: Row, index: number): Measure {
  const at = columns.findIndex(({ isOfUnits }) => isOfUnits)
  const [unit = '', heading = ''] = [cells[at], columns[index]?.heading]
  if (!/[\p{L}%\p{Sc}]/u.test(unit) || statesMeasure(heading)) return {}
  const isOfRow = hasYear(heading) || namesMonth(heading) || statesMeasure(unit)
  if (!isOfRow && index !== at - 1) return {}
  return { scale: 1, ...(statesMeasure(`(${unit})`) ? measureIn(`(${unit})`) : { unit }) }
}

function measureInLabel(label: string): Measure {
  if (PERCENT_ROW.test(label)) return { unit: '%' }
  const [, counted] = COUNTED.exec(label) ?? []
  const measure = counted ? { unit: counted } : measureIn(bracketsIn(label))
  // A unit of its own, as in "Price (Rp)", is the whole of it.
  return (measure.unit ?? measure.currency) ? { scale: 1, ...measure } : measure
}

/** Amounts per share are never in millions, and the caption may except other rows. */
function captionsMeasureFor(
  { label, section, step }: Pick<Cell, 'label' | 'section' | 'step'>,
  { heading }: Column,
  { measure: { exceptions = '', shareScale, ...measure } }: Table,
): Measure {
  const { scale, ...unscaled } = measure
  if (PER_SHARE.test(heading)) return { ...unscaled, scale: scale && 1 }
  if (OWN_AMOUNT.test(label)) return measure
  const words = `${section} ${label}`
  if (SHARE_COUNT.test(words)) {
    const isExcepted = /share|saham/.test(
      exceptions.replace(/per[ -](?:\w+ )?(?:share|saham)/g, ''),
    )
    return { scale: shareScale ?? (isExcepted ? undefined : scale) }
  }
  if (PER_SHARE.test(words)) return { ...unscaled, scale: scale && 1 }
  const isExcepted = thingsExcepted(exceptions).some(
    (words) => !/share|saham/.test(words) && `${heading} ${label}`.toLowerCase().includes(words),
  )
  // The total of a section per share repeats an amount's label, and only its cents tell them apart.
  const mayBePerShare = step === CENT && PER_SHARE.test(exceptions)
  return PER.test(label) || isExcepted || mayBePerShare ? unscaled : measure
}
