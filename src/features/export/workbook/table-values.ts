import type { Language } from '../../../i18n/language.ts'
import { namedScale } from '../../../report/calculation/operand.ts'
import { type Quantity, quantityOf, tidy } from '../../../report/cited-amounts.ts'
import { type Sentence, type TablePart, textOf } from '../../../report/document/document.ts'
import { type Bound, bind } from '../../../report/figures/clauses.ts'
import { isPeriod } from '../../../report/figures/mention.ts'
import { readBound } from '../../../report/figures/qualifiers.ts'
import { tokenize } from '../../../report/figures/tokens.ts'
import type { Line } from '../../../report/report.ts'
import { bracketsIn, measureIn } from '../../../report/tables/measure.ts'
import { isPeriod as isDate } from '../../../report/tables/period.ts'

/** One value of a report's table, or the words in its place. */
export interface TableValue {
  /** As the report shows it, without its marks. */
  text: string
  line?: Line
  /** Its row and its column. */
  name: string
  /** Set if it is one figure and no more. It has the unit and the scale of its heading or its row. */
  quantity?: Quantity
  /** Whether its heading or its row states its scale, so that it can be shown in no other. */
  isScaleStated?: boolean
  /** Where neither its heading nor its row tells it. */
  period?: string
}

/** The "ships" of "2,300 ships", or the "/kg" of "Rp 12.000/kg". */
const COUNTED = /^(?:\/ ?|per )?\p{L}+$/u

/** By row and by column. */
export function valuesOf({ headings, rows }: TablePart, language: Language): TableValue[][][] {
  const width = labelWidthOf(rows)
  return rows.map((row) => {
    const labels = row.slice(0, width).map((cell) => textOf(cell.flatMap(({ spans }) => spans)))
    return row.map((cell, at) =>
      cell.map((sentence) => valueIn(sentence, labels.join(', '), headings[at] ?? '', language)),
    )
  })
}

/** How many first columns name the rows. */
export function labelWidthOf(rows: { line?: Line }[][][]): number {
  const firsts = rows.map((row) => row.findIndex((cell) => cell.some(({ line }) => line)))
  return Math.min(...firsts.filter((at) => at >= 0), rows[0]?.length ?? 0)
}

function valueIn(
  { spans, line }: Sentence,
  label: string,
  heading: string,
  language: Language,
): TableValue {
  const text = spans[0]?.text ?? ''
  const { cell } = line ?? {}
  const names = cell?.measure ? [cell.subject, cell.measure] : [label, heading]
  const value = {
    text,
    line,
    name: names.filter((name) => name && name !== cell?.period).join(', '),
  }
  // Four digits are a year, unless the check has found them in a cell or a clause of amounts.
  const isYear = cell?.value === undefined && isDate(cell?.text ?? '')
  const written = cell && !isYear ? figureIn(cell.text, language) : undefined
  if (!cell || !written) return value

  const stated = { ...measureIn(bracketsIn(label)), ...measureIn(heading) }
  const statedUnit = stated.currency ?? stated.unit
  const unit = written.unit || statedUnit || cell.unit || ''
  const isStated = unit !== '%' && Boolean(stated.scale ?? statedUnit)
  const unwritten = written.scale === 1 && unit !== '%' ? scaleLeftOut(written, stated, cell) : 1
  const own = written.scale * unwritten
  const quantity = {
    ...written,
    amount: tidy(written.amount * unwritten),
    step: written.step * unwritten,
    scale: namedScale(own > 1 ? (stated.scale ?? own) : 1),
    unit,
  }
  const isScaleStated = isStated && quantity.scale === (stated.scale ?? 1)
  return { ...value, quantity, isScaleStated, period: text === cell.text ? undefined : cell.period }
}

/** A heading's "in millions" may not be meant for every row. Where the check has kept the value, that tells. */
function scaleLeftOut(
  { amount }: Quantity,
  { scale = 1 }: { scale?: number },
  { value }: { value?: number },
): number {
  if (!value || !amount) return scale
  const distance = (one: number): number => Math.abs(Math.log(Math.abs((amount * one) / value)))
  return distance(1) < distance(scale) && distance(1) < 1 ? 1 : scale
}

function figureIn(text: string, language: Language): Quantity | undefined {
  const [figure, another] = bind(text, [language])
  if (!figure || another || !isAmount(figure)) return undefined
  const before = text.slice(0, figure.start).trim()
  const after = text.slice(figure.start + figure.text.length).trim()
  const quantity = quantityOf(figure)
  if (before === '(' && after === ')') return { ...quantity, amount: -quantity.amount }
  if (!['', '+'].includes(before) && !isOnlyBound(text, figure)) return undefined
  if (after === '') return quantity
  if (!COUNTED.test(after) || quantity.unit === '%') return undefined
  return { ...quantity, unit: `${quantity.unit} ${after}`.trim().replace(' /', '/') }
}

/** A code keeps its zeros, and a number in words or an ordinal reads better as it is. */
function isAmount({ text, mention }: Bound): boolean {
  const isCode = /^0\d/.test(text) || mention.units.some(({ dimension }) => /^\d/.test(dimension))
  return /\d/.test(text) && !isCode && (!isPeriod(mention) || /^\d{4}$/.test(text))
}

/** Whether all that stands before a figure is "about" or the like: then it means something else without its first word. */
function isOnlyBound(text: string, { mention }: Bound): boolean {
  const shorter = { ...mention, first: mention.first - 1, next: mention.next - 1 }
  return Boolean(mention.bound) && readBound(tokenize(text).slice(1), shorter) !== mention.bound
}
