import type { RowMarks } from '../../report/tables/table.ts'
import type { Values } from './cells.ts'
import { createStack, figuresOf } from './sums.ts'
import { type Hint, isRecord, type Labelled } from './total-labels.ts'

// Three searches for rows that are sums of their neighbours. Each takes the rows to look at, in
// order. Given in reverse, they find the totals on the other side of their parts.

export interface Rows extends Labelled {
  /** Each column's numbers as decimals, empty where there is none. */
  figures: Values[]
  marks: Map<number, RowMarks>
}

export interface HintedRows extends Rows {
  hints: Hint[]
}

/** Whether a total is that of all the rows before it, or only of some. */
export type Extent = 'all' | 'some'

/** In a longer table, a row with an ordinary label is tried only at its end. No group is longer. */
export const MAX_ROWS_TRIED = 5000
/** Runs of up to this many rows are tried as a total's parts, and so are all since the last total. */
const MAX_RUN = 60
/** Of the groups within groups of a pivot table, the deepest first: it would also pass for a flatter one. */
const DEPTHS = [4, 3, 2, 1]
/** How many digits must agree in a single try. An ordinary row is lost if they agree by chance. */
const DIGITS = { total: 1.5, blank: 3, ordinary: 4, wholeTable: 3 }

/** Bold rows are above plain ones of the same level. */
export function depthOf({ marks }: Rows, row: number): number {
  const { level = 0, isBold } = marks.get(row) ?? {}
  return level * 2 + (isBold ? 0 : 1)
}

/** Rows that are the sum of just those that a workbook sets in after them. */
export function outlineTotals(rows: Rows, order: number[]): number[] {
  if (rows.marks.size === 0) return []
  const depths = order.map((row) => depthOf(rows, row))
  const stack = createStack(rows.figures, order.length)
  const open: number[] = []
  const found = order.toReversed().flatMap((row, back) => {
    const depth = depths[order.length - 1 - back] ?? 0
    const parts = open.length - 1 - open.findLastIndex((other) => other <= depth)
    const digits = parts > 0 ? stack.proof(figuresOf(rows.figures, row), parts) : 0
    stack.replace(parts, row)
    open.splice(open.length - parts, parts, depth)
    return digits > 0 ? { row, digits } : []
  })
  // Where nothing is set in, one bold row may only be highlighted.
  const isOutlined = found.length > 1 || depths.some((depth) => depth > 1)
  return found.flatMap(({ row, digits }) => (isOutlined || digits >= DIGITS.blank ? row : []))
}

/**
 * The heads of groups, if the whole table is groups that each open with their sum, as a pivot table
 * is. One last row may be the sum of the heads. With `isLenient`, any proof will do.
 */
export function groupTotals(rows: HintedRows, order: number[], isLenient = false): number[] {
  const figuresAt = (position: number) => figuresOf(rows.figures, order[position] ?? 0)

  function headsOf(depth: number, isStrict: boolean): number[] | undefined {
    const stack = createStack(rows.figures, order.length)
    const heads: number[] = []
    let [next, proved] = [0, 0]
    const skipZeros = (): void => {
      while (next < order.length && figuresAt(next).length === 0) next += 1
    }
    function readGroup(levels: number): boolean {
      const [row, total] = [order[next], figuresAt(next)]
      if (row === undefined) return false
      next += 1
      skipZeros()
      if (levels === 0) {
        stack.push(row)
        return true
      }
      if (!rows.hints[row] && isRecord(rows, row)) return false
      for (let parts = 1; parts <= MAX_ROWS_TRIED && readGroup(levels - 1); parts++) {
        const proof = stack.proof(total, parts, isStrict)
        if (proof === 0) continue
        // Each length that was tried was a chance to agree.
        proved += proof - Math.log10(parts)
        heads.push(row)
        stack.replace(parts, row)
        return true
      }
      return false
    }
    skipZeros()
    while (next < order.length - 1) if (!readGroup(depth)) return undefined
    const last = order.slice(next)
    if (last.length > 0 && !stack.proof(figuresAt(next), stack.size())) return undefined
    const isProved = isLenient || proved >= DIGITS.wholeTable
    return heads.length > 1 && isProved ? [...heads, ...last] : undefined
  }

  for (const depth of DEPTHS) {
    const heads = headsOf(depth, true) ?? headsOf(depth, false)
    if (heads) return heads
  }
  return []
}

/**
 * Rows that are the sum of a run of rows before them. A label lowers the proof that is needed, and
 * with `isLenient` any will do. Those that are `stated` are totals whatever they add up to.
 */
export function runTotals(
  rows: HintedRows,
  order: number[],
  { stated, isLenient }: { stated?: Set<number>; isLenient?: boolean } = {},
): Map<number, Extent> {
  const { figures, hints, count } = rows
  const found = new Map<number, Extent>()
  const stack = createStack(figures, order.length)
  const hinted = hints.filter(Boolean).length
  let sinceTotal = 0

  function partsOf(row: number, position: number): number | undefined {
    const isLast = position === order.length - 1
    const hint = rows.marks.get(row)?.isAggregate ? 'total' : hints[row]
    if (!hint && ((count > MAX_ROWS_TRIED && !isLast) || isRecord(rows, row))) return undefined
    const [total, open] = [figuresOf(figures, row), stack.size()]
    const short = Array.from({ length: Math.min(open, MAX_RUN) }, (_, at) => at + 1)
    return [sinceTotal, open, ...short].find((parts) => {
      const isWhole = parts === open || parts === sinceTotal
      if (parts < (hint === 'total' && isWhole ? 1 : 2)) return false
      const digits = stack.proof(total, parts)
      // A last row that follows subtotals may well be their sum.
      const isExpected = hint
        ? parts > 1 || found.size > 0 || !!stated?.has(row)
        : isLast && position > open && sinceTotal === 0
      if (digits === 0 || isLenient || (isWhole && isExpected)) return digits > 0
      if (hint) return digits >= DIGITS[hint] + Math.log10(hinted || 1)
      // The more rows there are, the less likely one of them is as large as all the others.
      if (isLast && parts === open && parts > 2)
        return digits + Math.log10(parts - 1) >= DIGITS.wholeTable
      return digits >= DIGITS.ordinary + Math.log10(count * short.length)
    })
  }

  order.forEach((row, position) => {
    const parts = partsOf(row, position)
    if (parts !== undefined) {
      found.set(row, parts === stack.size() ? 'all' : 'some')
      stack.replace(parts, row)
    } else if (!stated?.has(row)) stack.push(row)
    // A subtotal that is out of date is still a part of the total below it.
    else if (hints[row] === 'total' && sinceTotal > 0) stack.replace(sinceTotal, row)
    sinceTotal = found.has(row) || stated?.has(row) ? 0 : sinceTotal + 1
  })
  return found
}
