import {
  CLOCK,
  COUNT,
  DECADE,
  dayOf,
  isDay,
  type Mention,
  ORDINAL,
  type Unit,
  writtenValue,
  YEAR,
  YEAR_OR_COUNT,
} from './mention.ts'
import { honestValues, type Interval } from './rounding.ts'

const DAYS = Array.from({ length: 12 }, (_, month) => dayOf(month + 1))

/** Kinds that are written alike. The same number as one of these supports the kind on the left. */
const STAND_INS = new Map<string, readonly Unit[]>([
  [COUNT.dimension, [YEAR_OR_COUNT, ORDINAL]],
  [YEAR.dimension, [YEAR_OR_COUNT]],
  [YEAR_OR_COUNT.dimension, [YEAR, COUNT]],
  [ORDINAL.dimension, [COUNT, ...DAYS]],
  [CLOCK.dimension, [COUNT]],
  ...DAYS.map(({ dimension }) => [dimension, [ORDINAL]] as const),
])
const NEVER_ROUNDED = new Set([DECADE, YEAR, YEAR_OR_COUNT, ORDINAL, CLOCK])

/** Absorbs the error of binary fractions: 1.1 × 1,000 is not quite 1,100. */
const EPSILON = 1e-14

/** Whether a figure is a stated one, in the same unit and currency, exactly or honestly rounded. */
export function isSupported(mention: Mention, stated: Mention): boolean {
  const { years } = mention
  const isInPeriod = (kind: Unit): boolean =>
    years !== undefined && hasValueBetween(stated, kind, ...years)
  if ([DECADE, YEAR, YEAR_OR_COUNT].some(isInPeriod)) return true
  return unitsOf(mention).some((unit) =>
    mention.amounts.some((amount) => {
      const holds = (kind: Unit, [low, high]: Interval): boolean =>
        factorsOf(mention, unit).some((factor) =>
          hasValueBetween(stated, kind, low * factor, high * factor),
        )
      const exact: Interval = [amount.value, amount.value]
      const honest = NEVER_ROUNDED.has(unit) || isDay(unit) ? exact : honestValues(amount, mention)
      const standIns = STAND_INS.get(unit.dimension) ?? []
      return holds(unit, honest) || standIns.some((kind) => holds(kind, exact))
    }),
  )
}

/** Its likeliest value, signed and scaled, in the base unit of its dimension. */
export function sizeOf(mention: Mention): number {
  const [unit = COUNT] = mention.units
  return writtenValue(mention) * (factorsOf(mention, unit)[0] ?? 1)
}

function unitsOf({ units }: Mention): readonly Unit[] {
  return units.length > 0 ? units : [COUNT]
}

function factorsOf({ scale = 1, sign }: Mention, unit: Unit): number[] {
  const factor = scale * unit.factor
  if (sign === 'either') return [factor, -factor]
  return [sign === 'negative' ? -factor : factor]
}

function hasValueBetween(stated: Mention, kind: Unit, one: number, other: number): boolean {
  const margin = Math.abs(one) * EPSILON
  const [low, high] = [Math.min(one, other) - margin, Math.max(one, other) + margin]
  return unitsOf(stated).some(
    (unit) =>
      unit.dimension === kind.dimension &&
      factorsOf(stated, unit).some((factor) =>
        stated.amounts.some(({ value }) => value * factor >= low && value * factor <= high),
      ),
  )
}
