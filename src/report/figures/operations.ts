export const OPERATIONS = [
  'change',
  'growth',
  'compound-growth',
  'share',
  'ratio',
  'sum',
  'mean',
] as const

export type Operation = (typeof OPERATIONS)[number]

/** Those whose result is in percent. */
export const IN_PERCENT: readonly Operation[] = ['growth', 'compound-growth', 'share']

/** Those that go from an earlier value to a later one. */
export const MOVEMENTS: readonly Operation[] = ['change', 'growth', 'compound-growth']

/**
 * A change goes from the first value to the second, `years` later. A share and a ratio are of the first in
 * the second. Undefined where it has no meaning, as growth from nothing has none.
 */
export function calculate(operation: Operation, values: number[], years = 1): number | undefined {
  const [first = Number.NaN, second = Number.NaN] = values
  const sum = values.reduce((total, value) => total + value, 0)
  const results: Record<Operation, number> = {
    change: second - first,
    growth: ((second - first) / Math.abs(first)) * 100,
    'compound-growth': first > 0 ? ((second / first) ** (1 / years) - 1) * 100 : Number.NaN,
    share: (first / second) * 100,
    ratio: first / second,
    sum,
    mean: sum / values.length,
  }
  const result = results[operation]
  return Number.isFinite(result) ? Number(result.toPrecision(14)) : undefined
}
