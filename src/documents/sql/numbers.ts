import { messages } from '../../i18n/messages.ts'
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
}

/** How to read all the cells of one shape. */
interface Reading {
  digits: number
  decimals: number
  sign: string
  /** Whether it has a scale of its own, as "1,5 juta" does, which is multiplied out. */
  isScaled: boolean
}

const ANY_BUT_A_FIRST_ZERO = /(?<=\d)\d|[1-9]/g
const SCIENTIFIC = /^[-+]?\d(?:[.,]\d+)?e[-+]?\d\d?$/i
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
  { texts, exact }: { texts: string[]; exact: string[] },
  rowAt: (row: number) => Row | undefined,
): Numbers | { problem: string } | undefined {
  const shapes = texts.map((text) => text.replace(ANY_BUT_A_FIRST_ZERO, '1'))
  const distinct = [...new Set(shapes)]
  if (distinct.some((shape) => /^0\d+$/.test(shape))) return undefined
  const mark = table.columns[index]?.decimalMark ?? markOf(distinct)
  const doubtful = mark ? undefined : distinct.find((one) => isAmbiguous(digitsOf(one) ?? ''))
  if (doubtful) return { problem: ambiguityOf(texts[shapes.indexOf(doubtful)] ?? '') }

  const readings = new Map(distinct.map((shape) => [shape, readingOf(shape, mark)]))
  const values = texts.map((text, row) => {
    const reading = readings.get(shapes[row] ?? '')
    if (exact[row] && !reading?.isScaled) return inFull(Number(exact[row]))
    if (reading) return decimalOf(text, reading)
    return SCIENTIFIC.test(text) ? inFull(Number(text.replace(',', '.'))) : ''
  })
  const words = texts.filter((text, row) => text && !values[row] && !isPlaceholder(text))
  if (words.length > values.filter(Boolean).length) return undefined

  const measures: Record<string, Measure> = {}
  const known = new Map<string, string>()
  let isByRow = false
  const units = shapes.map((shape, row) => {
    if (!values[row]) return ''
    const context = rowAt(row)
    const key = context ? [shape, context.section, ...context.cells].join('\n') : shape
    if (!known.has(key)) {
      const reading = readings.get(shape)
      const measure = measureOf(table, index, reading ? shape : '1', context)
      if (reading?.isScaled) measure.scale = 1
      const unit = unitText(measure, messages.en)
      isByRow ||= context !== undefined
      measures[unit] ??= measure
      known.set(key, unit)
    }
    return known.get(key) ?? ''
  })
  // "Rp" is often written on only some of a column's amounts. A few percentages are another thing.
  const [only, other] = Object.keys(measures).filter(Boolean)
  const isRare = only === '%' && units.filter(Boolean).length * 2 < values.filter(Boolean).length
  if (only && !other && !isByRow && !isRare) delete measures['']
  const isMixed = Object.keys(measures).length > 1
  return { values, type: typeOf(values), measures, ...(isMixed && { units }) }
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
    isScaled: scale !== 1,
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
  const { unit, currency, scale } =
    cellAt({ ...table, columns }, { ...context, cells }, index) ?? {}
  return { ...(unit && { unit }), ...(currency && { currency }), ...(scale && { scale }) }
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
