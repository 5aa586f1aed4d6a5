import type { Mismatch } from '../../report/query.ts'
import { inFull } from './numbers.ts'
import {
  depthOf,
  type Extent,
  groupTotals,
  type HintedRows,
  MAX_ROWS_TRIED,
  outlineTotals,
  type Rows,
  runTotals,
} from './subtotals.ts'
import { type Figure, figuresOf, isSumOf } from './sums.ts'
import {
  hintsOf,
  isBareSummary,
  isGrandTotal,
  isOfWhich,
  isRecord,
  isSubtotal,
  statedIn,
} from './total-labels.ts'

// Which rows of a table would count others twice. Formulas and plain labels say so, arithmetic finds
// the rest, and the table's own grand total is the check on both.

export interface Totals {
  totals: Set<number>
  /** Rows that are kept, though they may be totals. */
  doubtful?: number[]
  /** By column of figures. */
  mismatches: (Mismatch | undefined)[]
}

/** With `order`, the rows that have figures. */
interface Table extends HintedRows {
  order: number[]
}

/** A mean, a median, the extremes and a count, with room to spare. */
const MAX_SUMMARY_ROWS = 8

export function totalsOf(rows: Rows): Totals {
  if (rows.count < 2 || rows.figures.length === 0) return { totals: new Set(), mismatches: [] }
  const hints = hintsOf(rows)
  const order = [...hints.keys()].filter((row) => rows.figures.some((column) => column.at(row)))
  const table = { ...rows, hints, order }
  const stated = new Set([
    ...[...rows.marks].flatMap(([row, { isAggregate }]) => (isAggregate ? row : [])),
    ...rows.labels.flatMap((column) => statedIn(column, rows, order)),
  ])
  const totals = new Set(stated)
  const add = (found: Iterable<number>): void => {
    for (const row of found) totals.add(row)
  }
  add(ofWhichRows(table))
  const outlined = longer(outlineTotals(table, order), outlineTotals(table, order.toReversed()))
  add(outlined)
  const rest = without(order, totals)
  const above = groupTotals(table, rest)
  const heads = longer(areSeveral(table, above) ? above : [], groupTotals(table, rest.toReversed()))
  add(heads)
  const open = order.filter((row) => stated.has(row) || !totals.has(row))
  const extents = new Map([
    ...[...outlined, ...heads].map((row): [number, Extent] => [row, 'some']),
    ...runTotals(table, open, { stated }),
  ])
  add(extents.keys())
  add(totalsAbove(table, without(order, totals)))
  add(summariesBelow(table, totals, extents))
  const grand = grandTotalOf(table, totals, extents)
  if (grand !== undefined) return reconciled(table, grand, totals, stated)
  return { totals, doubtful: unprovedSums(table, totals), mismatches: [] }
}

/** Rows that equal all those since the last total, in too few digits to rule out chance. */
function unprovedSums(table: Table, totals: Set<number>): number[] {
  if (table.count > MAX_ROWS_TRIED) return []
  let sums: number[] = []
  let parts = 0
  return table.order.filter((row) => {
    const own = figuresOf(table.figures, row)
    const isSum =
      parts > 1 &&
      own.length > 0 &&
      own.every((one) => isSumOf(one, sums[one.column] ?? 0, parts)) &&
      !isRecord(table, row)
    if (isSum || totals.has(row)) {
      sums = []
      parts = 0
      return !totals.has(row)
    }
    for (const { column, value } of own) sums[column] = (sums[column] ?? 0) + value
    parts += 1
    return false
  })
}

function without(order: number[], rows: Set<number>): number[] {
  return rows.size > 0 ? order.filter((row) => !rows.has(row)) : order
}

/** A table has its totals above their parts or below them, and the way that explains more is taken. */
function longer(above: number[], below: number[]): number[] {
  return above.length >= below.length ? above : below
}

/** "Of which rice" is counted in the row above it, unless that is a total. */
function ofWhichRows(table: Table): number[] {
  let isUnderRow = false
  return table.order.filter((row) => {
    if (isOfWhich(table, row)) return isUnderRow
    isUnderRow = !table.hints[row]
    return false
  })
}

/**
 * Revenue is the sum of the costs and the profit below it, and is no total, however many segments
 * have one. So an ordinary row above its parts must be one of several, with different names.
 */
function areSeveral({ labels }: Table, rows: number[]): boolean {
  return labels.some(({ texts }) => rows.some((row) => texts[row] !== texts[rows[0] ?? 0]))
}

function totalsAbove(table: Table, order: number[]): number[] {
  const found = runTotals(table, order.toReversed())
  const ordinary = [...found.keys()].filter((row) => !table.hints[row])
  const isUsual = areSeveral(table, ordinary)
  // Of two rows below it, one is as often a remainder.
  const isWhole = (row: number): boolean =>
    order.length > 3 && row === order[0] && found.get(row) === 'all'
  return [...found.keys()].filter((row) => table.hints[row] || isUsual || isWhole(row))
}

/** The rows that follow a closing total or mean, and are the mean, the largest or the like of the rows above it. */
function summariesBelow(table: Table, totals: Set<number>, extents: Map<number, Extent>): number[] {
  const { order, figures, hints } = table
  const tail = order.slice(2).slice(-MAX_SUMMARY_ROWS)
  const lastSum = tail.findLastIndex((row) => extents.has(row))
  const start = tail.findIndex(
    (row, at) =>
      at >= lastSum &&
      (isBareSummary(table, row) ||
        (hints[row] === 'total' && extents.get(row) === 'all' && !isSubtotal(table, row))),
  )
  const [first, ...later] = start < 0 ? [] : tail.slice(start)
  if (first === undefined || later.length === 0) return []
  const members = order.filter((row) => row < first && !totals.has(row))
  const statistics = figures.map((column) =>
    statisticsOf(members.flatMap((row) => column.at(row) || [])),
  )
  const unused = new Set(statistics[0]?.keys())
  const isStatistic = (row: number): boolean => {
    const own = figuresOf(figures, row)
    const kind = [...unused].find((one) => {
      const agreeing = own.filter(
        ({ column, value, step }) =>
          Math.abs((statistics[column]?.[one] ?? 0) - value) <= step * 0.501,
      )
      return agreeing.length * 2 > own.length
    })
    return kind !== undefined && unused.delete(kind)
  }
  if (!isStatistic(first) && !totals.has(first)) return []
  const end = later.findIndex(
    (row) => !isStatistic(row) && !totals.has(row) && hints[row] !== 'total',
  )
  const run = end < 0 ? later : later.slice(0, end)
  // One row that equals the largest may be chance, unless nothing else follows a plain "Total".
  const isSure = run.length > 1 || (end < 0 && isBareSummary(table, first))
  return isSure ? [first, ...run] : run.filter((row) => hints[row] === 'total')
}

function statisticsOf(texts: string[]): number[] {
  const values = Float64Array.from(texts, Number).sort()
  const { length } = values
  const sum = values.reduce((all, one) => all + one, 0)
  const median = ((values[(length - 1) >> 1] ?? 0) + (values[length >> 1] ?? 0)) / 2
  return [sum, sum / length, values.at(-1) ?? 0, values[0] ?? 0, median, length]
}

/** The row that speaks for the whole table: by its label, or else by its place at an end. */
function grandTotalOf(
  table: Table,
  totals: Set<number>,
  extents: Map<number, Extent>,
): number | undefined {
  const { order, hints, sections } = table
  const worded = order.filter((row) => hints[row] === 'total' && !isSubtotal(table, row))
  const bare = worded.filter((row) => totals.has(row) && isBareSummary(table, row))
  const named =
    worded.findLast((row) => isGrandTotal(table, row)) ?? (bare.length === 1 ? bare[0] : undefined)
  if (named !== undefined) return named
  const closing = order.slice(order.findLastIndex((row) => !totals.has(row)) + 1)
  const ends = [...closing, ...order.slice(-1), ...order.slice(0, 1)].filter((row) => {
    if (extents.has(row)) return extents.get(row) === 'all' && closing.includes(row)
    return !sections[row] && !isSubtotal(table, row) && !bare.includes(row)
  })
  const unexplained = without(worded, totals)
  return (
    ends.find((row) => hints[row] === 'total' && unexplained.every((other) => other === row)) ??
    ends.find(
      (row) => closing.includes(row) && (closing.length === totals.size || extents.has(row)),
    )
  )
}

/** Where the rows that are kept do not add up to the grand total, a marking by which they do is preferred. */
function reconciled(table: Table, grand: number, totals: Set<number>, stated: Set<number>): Totals {
  const others = table.order.filter((row) => row !== grand)
  const check = checked(table, grand, without(others, totals))
  if (check.missed > 0) {
    const rest = without(others, stated)
    for (const found of otherMarkings(table, rest, totals)) {
      const marking = new Set([...stated, grand, ...found])
      const { agreed, missed, mismatches } = checked(table, grand, without(others, marking))
      if (agreed > check.agreed && agreed >= missed) return { totals: marking, mismatches }
    }
  }
  const isSum = check.agreed > 0 && check.missed === 0 && others.length > 1
  return { totals: isSum ? totals.add(grand) : totals, mismatches: check.mismatches }
}

/** Those that would need more proof, were there no grand total to check them by. */
function* otherMarkings(table: Table, order: number[], totals: Set<number>): Generator<number[]> {
  const labelled = [...totals].filter((row) => table.hints[row])
  yield labelled
  for (const way of [order, order.toReversed()]) {
    yield groupTotals(table, way, true)
    if (table.count <= MAX_ROWS_TRIED) yield [...runTotals(table, way, { isLenient: true }).keys()]
  }
  // Rows that are set in may be only some of the parts of the row above them.
  const kept = without(order, totals)
  const outermost = kept.reduce((least, row) => Math.min(least, depthOf(table, row)), Infinity)
  yield [...totals, ...kept.filter((row) => depthOf(table, row) > outermost)]
}

/** In how many columns the rows add up to the grand total, and in which they should and do not. */
function checked(
  table: Table,
  grand: number,
  kept: number[],
): { agreed: number; missed: number; mismatches: Totals['mismatches'] } {
  const columns = figuresOf(table.figures, grand).map((figure) =>
    tallied(table, figure, grand, kept),
  )
  const agreed = columns.filter(({ agrees }) => agrees).length
  const mismatches: Totals['mismatches'] = []
  for (const { column, value, sum, least, most, agrees } of columns) {
    // A rate or a price in a row of totals lies among those of the rows. So may a sum of gains and losses.
    const isAmong = value >= Math.min(least, 0) && value <= Math.max(most, 0)
    const mayBeNet = least < 0 && most > 0 && agreed === 0 && table.hints[grand] === 'total'
    const isEmpty = least === 0 && most === 0
    if (agrees || isEmpty || (isAmong && !mayBeNet)) continue
    mismatches[column] = { sum: inFull(Number(sum.toPrecision(13))), total: inFull(value) }
  }
  return { agreed, missed: mismatches.filter(Boolean).length, mismatches }
}

function tallied(
  { figures }: Table,
  figure: Figure,
  grand: number,
  kept: number[],
): Figure & { sum: number; least: number; most: number; agrees: boolean } {
  const isFirst = (kept[0] ?? 0) > grand
  let [sum, least, most] = [0, Infinity, -Infinity]
  for (const row of kept) {
    const value = Number(figures[figure.column]?.at(row))
    sum += value
    if (row > grand && !isFirst) continue
    least = Math.min(least, value)
    most = Math.max(most, value)
  }
  return { ...figure, sum, least, most, agrees: isSumOf(figure, sum, kept.length) }
}
