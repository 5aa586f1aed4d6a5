import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { AssumedMark } from '../../report/query.ts'
import { cellAt } from '../../report/tables/cell.ts'
import {
  decimalMarkOf,
  digitsOf,
  isAmbiguous,
  isPlaceholder,
  readFigure,
} from '../../report/tables/figure.ts'
import type { Column, DecimalMark, Measure, Row, Table } from '../../report/tables/table.ts'
import { unitText } from './result.ts'

// A column of figures as exact decimals. Cells that differ only in their digits are read once.

export interface Numbers {
  /** With a decimal point and no other mark. Empty for a cell that is not a number. */
  values: string[]
  type: string
  /** By the text of each unit that occurs. */
  measures: Record<string, Measure>
  /** Each row's, where there are several. */
  units?: string[]
  assumed?: AssumedMark
}

/** How to read all the cells of one shape. */
interface Reading {
  digits: number
  decimals: number
  sign: string
  /** Its own, as "1,5 juta" has, which is multiplied out. */
  scale: number
}

const ANY_BUT_A_FIRST_ZERO = /(?<=\d)\d|[1-9]/g
const SCIENTIFIC = /^[-+]?\d(?:[.,]\d+)?e[-+]?\d\d?$/i
const PHONE_NUMBER = /^\+?(?:\d[ ()-]{0,2}){9,15}$/
const BARE_NUMBER = /^[-+−(]?[\d.,]+\)?$/
const FRACTION = /^\D?0?[.,]/
const MAX_BIGINT_DIGITS = 18
/** With more, the product of two would not fit a DECIMAL. */
const MAX_DECIMALS = 10
const MAX_WHOLE_DIGITS = 28

/**
 * Undefined for a column of codes or of words. `rowAt` gives what else a row says of its unit, if
 * anything.
 */
export function readNumbers(
  table: Table,
  index: number,
  { texts, exact, isOfWorkbook }: { texts: string[]; exact: string[]; isOfWorkbook: boolean },
  rowAt: (row: number) => Row | undefined,
): Numbers | { problem: string } | undefined {
  const shapes = texts.map((text) => text.replace(ANY_BUT_A_FIRST_ZERO, '1'))
  const distinct = unique(shapes)
  if (areCodes(distinct)) return undefined
  const mark = table.columns[index]?.decimalMark ?? markOf(distinct)
  const doubtful = mark ? undefined : distinct.find((one) => isAmbiguous(digitsOf(one) ?? ''))
  if (doubtful) return { problem: ambiguityOf(texts[shapes.indexOf(doubtful)] ?? '') }

  const readings = new Map(distinct.map((shape) => [shape, readingOf(shape, mark)]))
  const values = texts.map((text, row) => {
    const reading = readings.get(shapes[row] ?? '')
    if (exact[row]) return inFull(Number(exact[row]) * (reading?.scale ?? 1))
    if (reading) return decimalOf(text, reading)
    return SCIENTIFIC.test(text) ? inFull(Number(text.replace(',', '.'))) : ''
  })
  const words = texts.filter((text, row) => text && !values[row] && !isPlaceholder(text))
  if (words.length > values.filter(Boolean).length) return undefined

  const measures: Record<string, Measure> = {}
  const known = new Map<string, string>()
  const percentages = shapes.filter((shape, row) => values[row] && shape.includes('%')).length
  const count = values.filter(Boolean).length
  // Accounts print % on their first row only. A workbook's 0.2 beside 30% may as well be 20%.
  const mayBeShare = (shape: string): boolean =>
    BARE_NUMBER.test(shape) &&
    /[1-9]/.test(shape) &&
    (isOfWorkbook ? percentages > 0 : percentages * 2 > count && FRACTION.test(shape))
  let isByRow = false
  const units = shapes.map((shape, row) => {
    if (!values[row]) return ''
    const context = rowAt(row)
    const key = context ? [shape, context.section, ...context.cells].join('\n') : shape
    if (!known.has(key)) {
      const reading = readings.get(shape)
      const stating = mayBeShare(shape) ? withoutPercent(table, index) : table
      const measure = measureOf(stating, index, reading ? shape : '1', context)
      if (reading && reading.scale !== 1) measure.scale = 1
      const unit = unitText(measure, messages.en)
      isByRow ||= context !== undefined
      measures[unit] ??= measure
      known.set(key, unit)
    }
    return known.get(key) ?? ''
  })
  // "Rp" is often written on only some of a column's amounts. A few percentages are another thing.
  const [only, other] = Object.keys(measures).filter(Boolean)
  const isApart =
    only === '%' && (units.filter(Boolean).length * 2 < count || distinct.some(mayBeShare))
  if (only && !other && !isByRow && !isApart) delete measures['']
  const isMixed = Object.keys(measures).length > 1
  const assumed = table.columns[index]?.isMarkAssumed && assumedIn(texts, mark)
  return {
    values,
    type: typeOf(values),
    measures,
    ...(isMixed && { units }),
    ...(assumed && { assumed }),
  }
}

/** As numbers, 007 would lose its zeros and a telephone number its plus. */
function areCodes(shapes: string[]): boolean {
  if (shapes.some((shape) => /^0\d+$/.test(shape))) return true
  const filled = shapes.filter((shape) => shape && !isPlaceholder(shape))
  return (
    filled.some((shape) => /^\+(?:\D*\d){10}/.test(shape)) &&
    filled.every((shape) => PHONE_NUMBER.test(shape))
  )
}

function assumedIn(texts: string[], mark: DecimalMark | undefined): AssumedMark | undefined {
  const example = digitsOf(texts.find((text) => isAmbiguous(digitsOf(text) ?? '')) ?? '')
  return example && mark ? { example, isDecimal: example.includes(mark) } : undefined
}

/** So that only a cell or its row can say that it is a percentage. */
function withoutPercent(table: Table, index: number): Table {
  if (measureOf(table, index, '1').unit !== '%') return table
  const columns = table.columns.map((one, at) =>
    at === index ? { ...one, heading: '', sign: undefined } : one,
  )
  return { ...table, measure: {}, columns }
}

/** The readers take 1.2E+03 for a code. With the sign of its exponent, it is how programs write a number. */
export function isOfExponents(texts: string[]): boolean {
  const sample = texts.slice(0, 200).filter(Boolean)
  return (
    sample.filter((text) => SCIENTIFIC.test(text) && /e[-+]/i.test(text)).length * 2 >=
    Math.max(sample.length, 1)
  )
}

/** Fifteen digits, which a double holds, with no exponent. */
export function inFull(value: number): string {
  const text = String(Number(value.toPrecision(15)))
  if (!text.includes('e')) return text
  return value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 15 })
}

function markOf(shapes: string[]): DecimalMark | undefined {
  const [mark, other] = new Set(shapes.flatMap((one) => decimalMarkOf(digitsOf(one) ?? '') ?? []))
  return other ? undefined : mark
}

function ambiguityOf(example: string): string {
  const mark = example.includes(',') ? ',' : '.'
  return `its notation is ambiguous: nothing tells whether the “${mark}” of ${example} marks thousands or decimals. Say which, as in replace(COLUMN, '${mark}', '')::decimal for thousands`
}

function readingOf(shape: string, mark: DecimalMark | undefined): Reading | undefined {
  const figure = readFigure(shape, mark)
  if (!figure) return undefined
  const { value, step, scale = 1 } = figure
  return {
    digits: digitsOf(shape)?.replace(/\D/g, '').length ?? 0,
    decimals: Math.round(-Math.log10(step * scale)),
    sign: value < 0 ? '-' : '',
    scale,
  }
}

function decimalOf(text: string, { digits, decimals, sign }: Reading): string {
  const all = text.length === digits ? text : text.replace(/\D/g, '').slice(0, digits)
  if (decimals <= 0) return sign + all + '0'.repeat(-decimals)
  return `${sign}${all.slice(0, -decimals) || '0'}.${all.slice(-decimals)}`
}

function measureOf(table: Table, index: number, text: string, context?: Row): Measure {
  const cells = table.columns.map((_, at) => (at === index ? text : (context?.cells[at] ?? '')))
  const columns = table.columns.map(
    (one, at): Column => (at === index ? { ...one, holds: 'figures' } : one),
  )
  const { unit, currency, scale, isAssumed } =
    cellAt({ ...table, columns }, { ...context, cells }, index) ?? {}
  return {
    ...(unit && { unit }),
    ...(currency && { currency }),
    ...(scale && { scale }),
    ...(isAssumed && { isAssumed }),
  }
}

function typeOf(values: string[]): string {
  let [whole, decimals] = [0, 0]
  for (const value of values) {
    const point = value.indexOf('.')
    whole = Math.max(whole, point < 0 ? value.length : point)
    if (point >= 0) decimals = Math.max(decimals, value.length - point - 1)
  }
  if (decimals > MAX_DECIMALS || whole > MAX_WHOLE_DIGITS) return 'DOUBLE'
  return decimals === 0 && whole <= MAX_BIGINT_DIGITS ? 'BIGINT' : `DECIMAL(38,${decimals})`
}
