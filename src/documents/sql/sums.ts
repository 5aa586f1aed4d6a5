import type { Values } from './cells.ts'

// Whether a row is the sum of others, and how unlikely that is to be chance.

export interface Figure {
  column: number
  value: number
  /** What its last digit is worth. */
  step: number
}

/** Rows that a later one may be the sum of. */
export interface Stack {
  size(): number
  push(row: number): void
  /** A total takes the place of its parts, so that it can be a part in turn. */
  replace(parts: number, total: number): void
  /**
   * In how many digits these figures are the sums of the last rows. None, unless half of them are,
   * give or take rounding. With `isStrict`, all must be, and exactly.
   */
  proof(total: Figure[], parts: number, isStrict?: boolean): number
}

/** Enough of a total's parts to tell how round they are. */
const SAMPLE_PARTS = 30
const DIGITS_LOST_BY_A_MISS = 0.5
const LEAST_PROOF = 0.01

/** Without those that are zero or empty, which prove nothing. */
export function figuresOf(columns: Values[], row: number): Figure[] {
  return columns.flatMap((values, column) => {
    const text = values.at(row)
    const step = text.includes('.') ? 10 ** (text.indexOf('.') + 1 - text.length) : 1
    return Number(text) ? { column, value: Number(text), step } : []
  })
}

export function isSumOf({ value, step }: Figure, sum: number, parts: number): boolean {
  const rounding = parts > 1 ? Math.min(step * Math.sqrt(parts), Math.abs(value) / 200) : 0
  return isExactly(value, sum) || Math.abs(sum - value) <= rounding
}

function isExactly(value: number, sum: number): boolean {
  return Math.abs(sum - value) <= Math.abs(value) * 1e-11
}

export function createStack(columns: Values[], capacity: number): Stack {
  const rows = new Uint32Array(capacity)
  /** For each column, the sum of the first n rows. */
  const sums = columns.map(() => new Float64Array(capacity + 1))
  let size = 0
  const sumOf = (column: number, parts: number): number =>
    (sums[column]?.[size] ?? 0) - (sums[column]?.[size - parts] ?? 0)

  function push(row: number): void {
    sums.forEach((sum, column) => {
      sum[size + 1] = (sum[size] ?? 0) + Number(columns[column]?.at(row))
    })
    rows[size++] = row
  }

  function proof(total: Figure[], parts: number, isStrict = false): number {
    const agreeing = total.filter((figure) => {
      const sum = sumOf(figure.column, parts)
      return isStrict ? isExactly(figure.value, sum) : isSumOf(figure, sum, parts)
    })
    const misses = total.length - agreeing.length
    if (agreeing.length === 0 || misses > (isStrict ? 0 : agreeing.length)) return 0
    const sample = [...rows.subarray(size - Math.min(parts, SAMPLE_PARTS), size)]
    // Columns that are copies or multiples of each other agree together, so they count once.
    const byShares = new Map<string, number>()
    for (const figure of agreeing) {
      const { column, value, step } = figure
      const values = sample.map((row) => Number(columns[column]?.at(row)))
      const slack = isExactly(value, sumOf(column, parts)) ? 1 : 2 * Math.sqrt(parts)
      // 2,500 among multiples of 250 is as easily hit as 10 among whole numbers.
      const grain = values.reduce((all, one) => gcd(all, Math.round(Math.abs(one) / step)), 0) || 1
      const digits = Math.log10(Math.abs(value) / step / Math.max(grain, slack))
      byShares.set(values.map((one) => (one / value).toFixed(3)).join(), digits)
    }
    const digits = [...byShares.values()].reduce((sum, one) => sum + one)
    return Math.max(digits - misses * DIGITS_LOST_BY_A_MISS, LEAST_PROOF)
  }

  return {
    size: () => size,
    push,
    replace(parts, total) {
      size -= parts
      push(total)
    },
    proof,
  }
}

function gcd(one: number, other: number): number {
  return other ? gcd(other, one % other) : one
}
