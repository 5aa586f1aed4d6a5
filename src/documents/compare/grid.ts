import { giveWay } from '../../lib/give-way.ts'
import { overlapOf } from '../../lib/text.ts'
import { hasValue } from '../tables/grid.ts'
import type { NamedTable } from '../tables/named.ts'
import { rowsIn } from '../tables/packed.ts'
import { type PlacedRow, valueIn } from './cells.ts'
import {
  both,
  byKey,
  type Pairing,
  pairAlike,
  pairEqual,
  pairingOf,
  type Side,
  type Sides,
} from './pairing.ts'
import { plain } from './words.ts'

// Which column and which row of one table is which of another.

export interface Grid {
  table: NamedTable
  rows: PlacedRow[]
}

export interface GridColumn {
  index: number
  heading: string
  isFigures: boolean
}

export type Columns = Sides<GridColumn>[]

/** The share of their values that a renamed column, or a row with another label, must have kept. */
const LIKENESS = { column: 0.5, row: 0.6 }
const MAX_VALUES_SAMPLED = 2000
const MAX_KEY_COLUMNS = 3

export async function gridOf(table: NamedTable): Promise<Grid> {
  const rows: PlacedRow[] = []
  for (const block of table.blocks) {
    for (const row of rowsIn(block)) rows.push({ row, block })
    await giveWay()
  }
  return { table, rows }
}

/** By heading, then by values, then by a heading apart from its unit. */
export async function pairColumns(grids: Sides<Grid>): Promise<Pairing<GridColumn>> {
  const pairing = pairingOf(both(grids, columnsOf))
  // One year's rates may be much like another's, so a figure counts only in its own row.
  const valuesOf = ({ index, isFigures }: GridColumn, side: Side): Set<string> => {
    const { table, rows } = grids[side]
    const label = isFigures ? table.columns.findIndex(({ holds }) => holds !== 'figures') : -1
    const values = rows.slice(0, MAX_VALUES_SAMPLED).flatMap((one) => {
      const value = valueIn({ ...one, column: index })
      return hasValue(value) ? `${one.row.cells[label] ?? ''} ${value}` : []
    })
    return new Set(values)
  }
  await pairEqual(pairing, ({ heading }) => plain(heading) || undefined, valuesOf)
  await pairAlike(pairing, valuesOf, LIKENESS.column)
  await pairEqual(pairing, ({ heading, isFigures }) =>
    heading ? plain(heading.toLowerCase().replace(/\([^()]*\)/g, '')) : String(isFigures),
  )
  await pairEqual(pairing, ({ index, isFigures }) => (index === 0 && !isFigures ? '' : undefined))
  return pairing
}

/** A column that only counts the rows says where they stand, unless nothing else names them. */
export function withoutSerials(grids: Sides<Grid>, columns: Columns): Columns {
  const counts = ({ index }: GridColumn, side: Side): boolean => {
    let last = 0
    const isNext = (cell = ''): boolean => !cell || cell.replace(/[.)]$/, '') === String(++last)
    return index === 0 && grids[side].rows.every(({ row }) => isNext(row.cells[index]))
  }
  const others = columns.filter((pair) => !both(pair, counts).every(Boolean))
  return others.some(namesRows) ? others : columns
}

/** The surest signs first: all cells, the labels, a column that is a key, the figures, and most cells. */
export async function pairRows(grids: Sides<Grid>, columns: Columns): Promise<Pairing<PlacedRow>> {
  const pairing = pairingOf(both(grids, ({ rows }) => rows))
  const valuesIn = (some: Columns, one: PlacedRow, side: Side): string[] =>
    some.map((pair) => valueIn({ ...one, column: pair[side].index }))
  const keyIn =
    (some: Columns) =>
    (one: PlacedRow, side: Side): string | undefined => {
      const values = valuesIn(some, one, side)
      return values.some(hasValue) ? values.join('\n') : undefined
    }
  const featuresOf = (one: PlacedRow, side: Side): Set<string> =>
    new Set(
      valuesIn(columns, one, side).flatMap((value, at) =>
        hasValue(value) ? `${at} ${value}` : [],
      ),
    )
  const labelOf = keyIn(columns.filter(namesRows))

  /** By values that no other row has. A key has no others. */
  async function pairUnique(some: Columns, isKey: boolean): Promise<void> {
    if (pairing.left.some(({ size }) => size === 0)) return
    const keyOf = keyIn(some)
    const older = await byKey(grids[0].rows, (one) => keyOf(one, 0))
    const newer = await byKey(grids[1].rows, (one) => keyOf(one, 1))
    const repeats = (groups: typeof older): boolean =>
      [...groups.values()].some(({ length }) => length > 1)
    if (isKey && [older, newer].some(repeats)) return
    await pairEqual(pairing, (one, side) => {
      const key = keyOf(one, side) ?? ''
      return older.get(key)?.length === 1 && newer.get(key)?.length === 1 ? key : undefined
    })
  }

  await pairEqual(pairing, ({ row }, side) =>
    [row.section, ...columns.map((pair) => row.cells[pair[side].index])].join('\n'),
  )
  const inSection = (one: PlacedRow, side: Side): string | undefined =>
    labelOf(one, side)?.concat('\n', one.row.section ?? '')
  await pairEqual(pairing, inSection, featuresOf)
  await pairEqual(pairing, labelOf, featuresOf)
  const keys = columns.filter((pair, at) => at === 0 || namesRows(pair)).slice(0, MAX_KEY_COLUMNS)
  for (const key of keys) await pairUnique([key], true)
  await pairUnique(
    columns.filter((pair) => !namesRows(pair)),
    false,
  )
  await pairAlike(pairing, featuresOf, LIKENESS.row)
  return pairing
}

const TABLE_WEIGHTS = { names: 0.2, headings: 0.25, labels: 0.35, figures: 0.2 }
const MIN_TABLE_LIKENESS = 0.35
const MAX_CELLS_SAMPLED = 2000

/** By their names, captions, columns and content. A document's only table is the other's only one. */
export async function pairTables(grids: Sides<Grid[]>): Promise<Pairing<Grid>> {
  const pairing = pairingOf(grids)
  const traits = new Map<Grid, Set<string>[]>()
  for (const grid of grids.flat()) {
    traits.set(grid, traitsOf(grid))
    await giveWay()
  }
  const score = (older: Grid, newer: Grid): number => {
    let [sum, weights] = [0, 0]
    Object.values(TABLE_WEIGHTS).forEach((weight, at) => {
      const [one = new Set<string>(), other = new Set<string>()] = both(
        [older, newer],
        (grid) => traits.get(grid)?.[at],
      )
      sum += weight * overlapOf(one, other)
      if (one.size + other.size > 0) weights += weight
    })
    return sum / (weights || 1)
  }
  const featuresOf = (grid: Grid): Set<string> =>
    new Set(traits.get(grid)?.flatMap((some) => [...some]))
  await pairEqual(pairing, (grid) => [...featuresOf(grid)].join('\n'))
  await pairAlike(pairing, featuresOf, MIN_TABLE_LIKENESS, { score })
  if (grids.every(({ length }) => length === 1)) await pairEqual(pairing, () => '')
  return pairing
}

/** In the order of `TABLE_WEIGHTS`. */
function traitsOf({ table, rows }: Grid): Set<string>[] {
  const { sheet = '', title, caption, columns } = table
  const sample = rows.slice(0, Math.ceil(MAX_CELLS_SAMPLED / columns.length))
  const cellsOf = (isFigures: boolean): string[] =>
    columns.flatMap(({ holds }, column) =>
      (holds === 'figures') === isFigures ? sample.map((one) => valueIn({ ...one, column })) : [],
    )
  const names = [sheet, ...title.slice(-1), ...caption].map(plain)
  const headings = columns.map(({ heading }) => plain(heading))
  return [names, headings, cellsOf(false), cellsOf(true)].map(
    (some) => new Set(some.filter(hasValue)),
  )
}

function columnsOf({ table, rows }: Grid): GridColumn[] {
  return table.columns.flatMap(({ heading, holds }, index) =>
    heading || rows.some(({ row }) => row.cells[index])
      ? { index, heading, isFigures: holds === 'figures' }
      : [],
  )
}

function namesRows(pair: Sides<GridColumn>): boolean {
  return pair.every(({ isFigures }) => !isFigures)
}
