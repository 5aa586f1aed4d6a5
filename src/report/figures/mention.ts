/** A number as written. `step` is the worth of its last digit: 0.1 for 8.4, 1,000 for "seribu". */
export interface Amount {
  value: number
  step: number
}

/** Figures compare only within a dimension. `factor` converts to the dimension's base unit. */
export interface Unit {
  dimension: string
  factor: number
}

export type Bound = 'about' | 'above' | 'below' | 'nearly'

/** One number in a text. Where the text is ambiguous it has several amounts or units. */
export interface Mention {
  /** Its first token, and the first one after it. */
  first: number
  next: number
  amounts: readonly Amount[]
  /** Empty for a plain count. */
  units: readonly Unit[]
  scale?: number | undefined
  bound?: Bound | undefined
  /** The first and last year of a decade or a century. Any year between them supports it. */
  years?: readonly [number, number]
  /** "Fell 2%" is `either`: it may be written elsewhere as 2% or as -2%. */
  sign?: 'negative' | 'either' | undefined
  /** Ordinary language, such as "one" or "kedua": it can support a figure but needs no support. */
  isIncidental?: boolean
}

export function unit(dimension: string, factor = 1): Unit {
  return { dimension, factor }
}

export function whole(value: number): Amount[] {
  return [{ value, step: 1 }]
}

/** The likeliest reading of its digits or words, before sign, scale and unit. */
export function writtenValue({ amounts }: Mention): number {
  return amounts[0]?.value ?? 0
}

export const COUNT = unit('count')
export const PERCENT = unit('percent')
export const POINTS = unit('percentage points')
export const ORDINAL = unit('ordinal')
export const CLOCK = unit('clock')
export const YEAR = unit('year')
/** Four digits that nothing around them explains: 1827 may be a year or a number of cars. */
export const YEAR_OR_COUNT = unit('year or count')
export const DECADE = unit('decade')

export function isPercent({ dimension }: Pick<Unit, 'dimension'>): boolean {
  return dimension === PERCENT.dimension
}

export function isPoints({ dimension }: Unit): boolean {
  return dimension === POINTS.dimension
}

export function isShare(one: Unit | undefined): boolean {
  return one !== undefined && (isPercent(one) || isPoints(one))
}

export function isYear({ units }: Mention): boolean {
  return units.some((each) => each === YEAR || each === YEAR_OR_COUNT || each === DECADE)
}

export function dayOf(month: number): Unit {
  return unit(`day of ${month}`)
}

export function isDay({ dimension }: Unit): boolean {
  return dimension.startsWith('day of ')
}

export function currency(code: string, factor = 1): Unit {
  return unit(`money in ${code}`, factor)
}

export function isMoney({ dimension }: Unit): boolean {
  return dimension.startsWith('money in ')
}

/** A year, a day, a time or a place in an order, as opposed to an amount. */
export function isPeriod(mention: Mention): boolean {
  return (
    isYear(mention) || mention.units.some((one) => one === ORDINAL || one === CLOCK || isDay(one))
  )
}
