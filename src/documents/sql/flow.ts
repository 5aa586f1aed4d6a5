import { messages } from '../../i18n/messages.ts'
import { unique } from '../../lib/text.ts'
import type { Measure } from '../../report/tables/table.ts'
import { type Operation, QueryError, type SqlColumn, unitText } from './result.ts'

// What an expression's value is made of, and how that changes when values are put together.

export interface Flow {
  /** A `label` is the query's own text, and a `flag` a condition's yes or no, perhaps as 1 or 0. */
  kind: 'data' | 'constant' | 'label' | 'flag' | 'null'
  /** What reaches it that is not from the data. */
  invented?: string
  /** A constant's. */
  value?: number
  /** Whether it is data that may have the query's own text in it. */
  hasLabel?: boolean
  headings: string[]
  /** Set for figures, before `factor`. */
  measure?: Measure
  /** The power of ten that it has been multiplied by. */
  factor: number
  /** Set for a quotient: whether its sides have one unit. */
  ratio?: 'like' | 'unlike'
  /** Set if its rows differ in unit: what to tell whoever adds them up. */
  mixed?: string
  /** The columns by which a mixed one can be grouped into single units. */
  unitsIn?: string[]
  /** The expressions that it is the sum of. */
  terms?: string[]
  operation?: Operation
  /** Whether arithmetic has made it something that its headings do not name. */
  isComputed?: boolean
  /** Set while it is a table's column, unchanged. */
  column?: SqlColumn
  /** The tables whose columns it is made from. A count of rows adds `ANY_TABLE`. */
  tables?: string[]
}

export const ANY_TABLE = '*'
export const NOTHING: Flow = { kind: 'null', headings: [], factor: 1 }
export const FLAG: Flow = { ...NOTHING, kind: 'flag' }
export const LABEL: Flow = { ...NOTHING, kind: 'label' }

export function invented(what: string): Flow {
  return { ...NOTHING, kind: 'data', invented: what }
}

/** Why it cannot stand as a figure, if it cannot. */
export function faultOf(flow: Flow): string | undefined {
  if (flow.invented) return flow.invented
  if (flow.kind === 'constant') return `the constant ${flow.value}`
  return flow.kind === 'label' || flow.hasLabel
    ? 'a number made from the query’s own text'
    : undefined
}

/** A new figure, of unknown unit. */
export function computed(inputs: Flow[]): Flow {
  const fault = inputs.map(faultOf).find(Boolean)
  if (fault) return invented(fault)
  if (!inputs.some(({ kind }) => kind === 'data')) return invented('a number made from no column')
  const headings = unique(inputs.flatMap((one) => one.headings))
  const mixed = inputs.find((one) => one.mixed)?.mixed
  return { kind: 'data', headings, measure: {}, factor: 1, mixed, isComputed: true }
}

/** Any one of several, as the branches of a CASE or the sides of a UNION are. */
export function either(flows: Flow[]): Flow {
  const some = flows.filter(({ kind }) => kind !== 'null')
  const [first = NOTHING, second] = some
  if (!second) return first
  const fault = some.find((one) => one.invented ?? one.kind === 'constant')
  if (fault) return invented(faultOf(fault) ?? '')
  const data = some.filter(({ kind }) => kind === 'data')
  const hasLabel = some.some((one) => one.kind === 'label' || one.hasLabel)
  const [main] = data
  if (!main) return hasLabel ? LABEL : FLAG
  if (main.measure && some.some(({ kind }) => kind === 'flag')) return invented('the constant 1')
  const isAlike = data.every((one) => sizeOf(one) === sizeOf(main) && one.ratio === main.ratio)
  const clash = data.find((one) => clashes(one, main))
  return {
    ...(isAlike ? main : { ...NOTHING, kind: 'data', measure: {} }),
    hasLabel,
    isComputed: data.some((one) => one.isComputed),
    tables: unique(some.flatMap(({ tables = [] }) => tables)),
    headings: unique(data.flatMap(({ headings }) => headings)),
    operation: data.every((one) => one.operation === main.operation) ? main.operation : undefined,
    mixed: data.find((one) => one.mixed)?.mixed ?? (clash && differing(main, clash)),
    unitsIn: undefined,
    column: undefined,
  }
}

/** As `either`, where 0 may stand for nothing, and 1 for yes. */
export function chosen(flows: Flow[]): Flow {
  const some = flows.filter(({ value }) => value !== 0)
  if (some.every(({ kind }) => kind === 'null')) return either(flows)
  return either(some.map((one) => (one.value === 1 ? FLAG : one)))
}

/** `keys` tell the two expressions apart. */
export function arithmetic(sign: string, [left, right]: [Flow, Flow], keys: string[]): Flow {
  if (sign !== '*' && keys[0] === keys[1])
    return { ...invented('a value set against itself'), mixed: left.mixed }
  if (sign === '+' || sign === '-') return added(sign, left, right, keys)
  if (sign === '*' && isPowerOfTen(left.value)) return scaled(right, Math.abs(left.value))
  if (isPowerOfTen(right.value))
    return scaled(left, sign === '*' ? Math.abs(right.value) : 1 / Math.abs(right.value))
  if (sign === '/' && left.terms && left.terms.length === right.value)
    return { ...left, terms: undefined, operation: 'avg' }
  const result = { ...computed([left, right]), mixed: left.mixed ?? right.mixed }
  if (result.invented) return result
  if (sign === '*') return { ...result, factor: left.factor * right.factor }
  const factor = rounded(left.factor / right.factor)
  if (right.operation === 'count' && left.operation === 'sum')
    return { ...left, factor, operation: 'avg' }
  const isLike = unitOf(left.measure) === unitOf(right.measure)
  return { ...result, factor, ratio: isLike ? 'like' : 'unlike', mixed: undefined }
}

/** What the figures of an output column count. Scaling changes their scale, and never their size. */
export function measureOf({ measure, factor, ratio }: Flow): Measure | undefined {
  if (ratio) return ratio === 'like' && factor === 100 ? { unit: '%' } : {}
  if (!measure || factor === 1) return measure
  // A column with no unit may hold fractions.
  if (measure.unit === '%' || (factor === 100 && !unitOf(measure))) return {}
  return { ...measure, scale: rounded((measure.scale ?? 1) / factor) }
}

function added(sign: string, left: Flow, right: Flow, keys: string[]): Flow {
  // Growth is a quotient less one, and the rest of a share is the whole less it.
  const [constant, other] = left.kind === 'constant' ? [left, right] : [right, left]
  const whole = other.ratio ? other.factor : other.measure?.unit === '%' ? 100 : undefined
  if (sign === '-' && whole && constant.value === whole && !other.terms)
    return { ...other, terms: [], operation: undefined, column: undefined, isComputed: true }

  if (clashes(left, right)) throw new QueryError(differing(left, right))
  const terms = [left, right].flatMap((one, at) =>
    one.terms?.length ? one.terms : (keys[at] ?? ''),
  )
  if (unique(terms).length < terms.length) return invented('a value added to itself')
  const isAlike = sizeOf(left) === sizeOf(right)
  if (left.factor !== right.factor && !isAlike && !faultOf(left) && !faultOf(right))
    return invented('a sum of values multiplied by different constants')
  if (left.kind === 'flag' && right.kind === 'flag') return { ...left, terms }
  const result = { ...computed([left, right]), mixed: left.mixed ?? right.mixed }
  if (result.invented) return result
  const { measure = {}, factor, ratio } = left
  return { ...result, factor, ...(isAlike && { measure, ratio }), ...(sign === '+' && { terms }) }
}

function scaled(flow: Flow, by: number): Flow {
  const fault = faultOf(flow)
  if (fault) return { ...invented(fault), mixed: flow.mixed }
  const factor = rounded(flow.factor * by)
  if (Math.abs(Math.log10(factor)) > 12) return invented(`the constant ${factor}`)
  return { ...flow, measure: flow.measure ?? {}, factor, column: undefined }
}

function isPowerOfTen(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(Math.log10(Math.abs(value)))
}

function rounded(factor: number): number {
  return Number(factor.toPrecision(1))
}

function unitOf(measure: Measure = {}): string {
  return unitText(measure, messages.en)
}

function sizeOf(flow: Flow): string {
  return unitOf(measureOf(flow))
}

/** Men and women may be added, whatever their columns call them. Dollars and rupiah may not. */
function clashes(one: Flow, other: Flow): boolean {
  if (!unitOf(one.measure) || !unitOf(other.measure) || one.ratio || other.ratio) return false
  const [a = {}, b = {}] = [measureOf(one), measureOf(other)]
  const isOtherMoney = Boolean(a.currency && b.currency) && a.currency !== b.currency
  return isOtherMoney || (a.scale ?? 1) !== (b.scale ?? 1)
}

function differing(one: Flow, other: Flow): string {
  const [a, b] = [one, other].map((flow) => `“${flow.headings.join(', ')}” (${sizeOf(flow)})`)
  return `${a} and ${b} differ in unit or scale, so they cannot be added up. Bring them to one scale first, or keep them apart.`
}
