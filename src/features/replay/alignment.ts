import { isSameCell } from '../../documents/compare/cells.ts'
import type { TableBlock } from '../../documents/document.ts'
import { isWithin, type Words, wordsOfLabel } from '../../report/figures/words.ts'
import { periodIn } from '../../report/tables/period.ts'
import type { Column, Row } from '../../report/tables/table.ts'
import { type Grid, keyOf, labelsOf } from './grids.ts'

// Some quoted rows laid over one of today's tables. A cell's own value never says which row it is in:
// a twin may still have the value that the cited row has lost.

/** Today's rows that could be a quoted one. With none it is gone, unless `isUnclear`. */
export interface RowChoice {
  rows: number[]
  isUnclear?: boolean
}

export interface Alignment {
  grid: Grid
  /** Today's column for each quoted one. */
  columns: (number | 'unclear' | undefined)[]
  /** Whether any quoted row has a row with its label here. */
  hasLabels: boolean
  /** How many of the quoted figures stand under their labels, this cell aside. */
  agreement(row: number, column: number): { same: number; of: number }
  /** Whether this cell's value stands under its labels. */
  hasValue(row: number, column: number): boolean
  choose(row: number, column: number): RowChoice
}

interface Match {
  /** Its place among today's rows. */
  at: number
  hasSameLabels: boolean
  hasSameSection: boolean
  /** The quoted columns in which it has the same value. */
  same: number[]
}

/** In a ledger one label may have thousands of rows. */
const MOST_MATCHES = 500

export function align(quoted: TableBlock, grid: Grid): Alignment {
  const { table } = quoted
  const labels = table.rows.map((row) => labelsOf(table, row))
  const named = table.rows.map((row, at) => namedLike(row, labels[at] ?? [], table.columns, grid))
  const isSame = (row: number, column: number, at: number, now: number): boolean => {
    const [then, today] = [table.rows[row], grid.rows[at]]
    if (!then?.cells[column] || !today) return false
    return isSameCell([
      { row: then, block: quoted, column },
      { ...today, column: now },
    ])
  }
  const columns = columnsOf(
    table.columns,
    grid.columns,
    (column, now) =>
      named.filter((all, row) => all.some((at) => isSame(row, column, at, now))).length,
  )
  const figures = table.rows.map(({ cells }) =>
    table.columns.flatMap(({ holds }, column) =>
      holds === 'figures' && cells[column] ? column : [],
    ),
  )
  const matches = named.map((all, row) =>
    all.map((at): Match => {
      const today = grid.rows[at]
      return {
        at,
        hasSameLabels: today?.labels.toSorted().join() === labels[row]?.toSorted().join(),
        hasSameSection: keyOf(today?.row.section ?? '') === keyOf(table.rows[row]?.section ?? ''),
        same: (figures[row] ?? []).filter((column) => {
          const now = columns[column]
          return typeof now === 'number' && isSame(row, column, at, now)
        }),
      }
    }),
  )
  const hasValue = (row: number, column: number): boolean =>
    matches[row]?.some(({ same }) => same.includes(column)) === true
  // A column that has rolled out of a table says nothing against its being that table.
  const compared = figures.flatMap((all, row) =>
    all.flatMap((column) => (columns[column] === undefined ? [] : { row, column })),
  )
  const standing = compared.filter(({ row, column }) => hasValue(row, column))

  const byPlace = matches.map((all) => new Map(all.map((match) => [match.at, match])))

  /** 2 for each neighbour that is beside it as it was, and 1 if only its label is. */
  const neighboursOf = (row: number, { at }: Match): number =>
    [-1, 1].reduce((sum, side) => {
      const beside = byPlace[row + side]?.get(at + side)
      if (!beside?.hasSameLabels) return sum
      return sum + 1 + Number(beside.same.length === figures[row + side]?.length)
    }, 0)

  function choose(row: number, column: number): RowChoice {
    const othersIn = (all: number[] = []): number => all.filter((one) => one !== column).length
    const others = othersIn(figures[row]?.filter((one) => columns[one] !== undefined))
    const rankOf = (one: number, match: Match): number[] => [
      Number(match.hasSameLabels),
      Number(match.hasSameSection),
      othersIn(match.same),
      neighboursOf(one, match),
    ]
    const isOwn = (match: Match): boolean => match.same.includes(column)
    const isAnchored = (match: Match): boolean =>
      2 * othersIn(match.same) > others || neighboursOf(row, match) >= 2
    const isPossible = (match: Match): boolean => {
      if (match.hasSameLabels && match.hasSameSection) return true
      const isWording = !figures[row]?.includes(column)
      return othersIn(match.same) === others && (others > 0 || isOwn(match) || isWording)
    }
    /** How well the other quoted rows fit one of today's. */
    const rivalsFor = ({ at }: Match): number[][] =>
      byPlace.flatMap((all, other) => {
        const match = all.get(at)
        return match && other !== row ? [rankOf(other, match)] : []
      })
    const possible = (matches[row] ?? []).filter(isPossible)
    const free = possible.filter((match) =>
      rivalsFor(match).every((rank) => compare(rank, rankOf(row, match)) <= 0),
    )
    const [first] = free.toSorted((one, other) => compare(rankOf(row, other), rankOf(row, one)))
    if (!first)
      return { rows: [], isUnclear: possible.some((one) => one.hasSameSection && isOwn(one)) }
    const rank = rankOf(row, first)
    const best = free.filter((match) => compare(rankOf(row, match), rank) === 0)
    const sharers = rivalsFor(first).filter((rival) => compare(rival, rank) === 0).length
    // Rows that only their neighbours tell apart may have been sorted.
    const hasOldValueElsewhere =
      !isOwn(first) &&
      possible.some((one) => isOwn(one) && compare(rankOf(row, one).slice(0, 3), rank) >= 0)
    const hasTwin = rivalsFor(first).some(([hasLabels, hasSection]) => hasLabels && hasSection)
    const isLoose = (grid.hasTwins || hasTwin) && !isAnchored(first) && !isOwn(first)
    // Of two rows that were alike, one is left, or one is revised.
    const isContested = sharers > 0 && (!isOwn(first) || best.length <= sharers)
    return hasOldValueElsewhere || isLoose || isContested
      ? { rows: [], isUnclear: true }
      : { rows: best.map(({ at }) => at) }
  }

  return {
    grid,
    columns,
    hasLabels: named.some((all) => all.length > 0),
    hasValue,
    choose,
    agreement(row, column) {
      const isOther = (one: { row: number; column: number }): boolean =>
        one.row !== row || one.column !== column
      return { same: standing.filter(isOther).length, of: compared.filter(isOther).length }
    },
  }
}

/** Today's rows that have all its labels, or else its first one and its periods. */
function namedLike(row: Row, labels: string[], columns: Column[], grid: Grid): number[] {
  const periods = row.cells.filter((text, at) => text && columns[at]?.holds === 'periods')
  const having = (wanted: string[]): number[] =>
    (grid.byLabel.get(labels[0] ?? '') ?? []).filter((at) =>
      wanted.every((label) => grid.rows[at]?.labels.includes(label)),
    )
  const whole = having(labels)
  return (whole.length > 0 ? whole : having(periods.map(keyOf))).slice(0, MOST_MATCHES)
}

/** `likeness` counts the quoted rows in which a column of then and one of now have the same value. */
function columnsOf(
  then: Column[],
  now: Column[],
  likeness: (column: number, now: number) => number,
): Alignment['columns'] {
  const indexes = (all: Column[], test: (one: Column) => boolean): number[] =>
    all.flatMap((one, at) => (test(one) ? at : []))
  const thenKeys = new Set(then.map(({ heading }) => keyOf(heading)))
  return then.map((own, column) => {
    const isOfKind = (one: Column): boolean =>
      own.heading !== '' || (one.holds === 'figures') === (own.holds === 'figures')
    const tests = [
      (one: Column) => one.heading === own.heading && isOfKind(one),
      (one: Column) => keyOf(one.heading) === keyOf(own.heading) && isOfKind(one),
      (one: Column) => !thenKeys.has(keyOf(one.heading)) && isRestated(own.heading, one.heading),
    ]
    const test = tests.find((one) => now.some(one))
    if (!test) return undefined
    const twins = indexes(then, (one) => one === own || test(one))
    const found = indexes(now, test)
    if (twins.length === 1 && found.length === 1) return found[0]
    const inOrder = twins.length === found.length ? found[twins.indexOf(column)] : undefined
    const [mine, another] = found.filter(
      (at) =>
        found.every((other) => other === at || likeness(column, at) > likeness(column, other)) &&
        twins.every((twin) => twin === column || likeness(column, at) > likeness(twin, at)),
    )
    return (another === undefined ? mine : undefined) ?? inOrder ?? 'unclear'
  })
}

/** "2024 (preliminary)" may become "2024 (final)" or "2024 restated". */
function isRestated(then: string, now: string): boolean {
  const [period, words, others] = [periodIn(then), wordsOfLabel(then), wordsOfLabel(now)]
  if (period !== periodIn(now) || (!period && words.size === 0)) return false
  const isPart = (part: Words, whole: Words): boolean =>
    isWithin(part, whole) || (period !== undefined && part.size === 0)
  return period
    ? isPart(words, others) || isPart(others, words)
    : [...words].join() === [...others].join()
}

/** By their first difference. */
function compare(one: number[], other: number[]): number {
  return one.reduce((by, n, at) => by || n - (other[at] ?? 0), 0)
}
