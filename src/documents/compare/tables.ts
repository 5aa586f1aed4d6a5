import { giveWay } from '../../lib/give-way.ts'
import { positionOf } from '../../report/source.ts'
import { labelOf } from '../../report/tables/cell.ts'
import type { NamedTable } from '../tables/named.ts'
import { rowText } from '../tables/text.ts'
import { isSameCell, type PlacedCell, type PlacedRow, textOf, unrounded, valueIn } from './cells.ts'
import { type Found, MAX_LISTED, type Outcome, type Shown } from './found.ts'
import { type Grid, type GridColumn, pairColumns, pairRows, withoutSerials } from './grid.ts'
import { both, type Side, type Sides } from './pairing.ts'
import { editsBetween, plain } from './words.ts'

type InTable = Omit<Found, 'at'>

/** Of a column or a table that only one version has. */
const ROWS_SHOWN = 3
const LONG_CELL_CHARACTERS = 60

/** `at` is where the newer table stands. */
export async function compareTables(grids: Sides<Grid>, at: number): Promise<Outcome> {
  const outcome: Outcome = { found: [], count: 0, shared: 0 }
  const section = nameOf(grids[1].table)
  function add(describe: () => InTable): void {
    outcome.count += 1
    if (outcome.count <= MAX_LISTED)
      outcome.found.push({ ...(section && { section }), ...describe(), at })
  }

  const paired = await pairColumns(grids)
  const inOrder = [...paired.pairs].sort((a, b) => a[1].index - b[1].index)
  const shownColumn = ({ index }: GridColumn, side: Side): Shown => openingOf(grids[side], index)
  for (const pair of inOrder) {
    const [was, now] = both(pair, ({ heading }) => heading)
    if (plain(was) !== plain(now))
      add(() => ({ type: 'changed', of: 'column', was, now, shown: both(pair, shownColumn) }))
  }
  for (const side of [0, 1] as const) {
    for (const one of paired.left[side])
      add(() => onlyIn(side, 'column', one.heading, shownColumn(one, side)))
  }

  const columns = withoutSerials(grids, inOrder)
  const { pairs, left } = await pairRows(grids, columns)
  const isRegrouped = regrouping(grids)
  for (const older of grids[0].rows) {
    await giveWay()
    const newer = pairs.get(older)
    if (!newer) continue
    const rows: Sides<PlacedRow> = [older, newer]
    if (isRegrouped(rows)) add(() => regrouped(rows, grids))
    for (const pair of columns) {
      const cells = both(rows, (one, side) => ({ ...one, column: pair[side].index }))
      if (!isUntouched(cells) && !isSameCell(cells)) add(() => changedCell(cells))
      else if (textOf(cells[0])) outcome.shared += 1
    }
  }
  for (const side of [0, 1] as const) {
    for (const one of left[side]) {
      add(() => onlyIn(side, 'row', rowText(one.block.table, one.row), shownRows([one])))
      await giveWay()
    }
  }
  return outcome
}

/** A table that only one version has. */
export function loneTable(grid: Grid, side: Side): InTable {
  const { table } = grid
  const headings = table.columns.flatMap(({ heading }) => heading || []).join('; ')
  const name = [nameOf(table), headings].filter(Boolean).join(': ') || table.name
  return onlyIn(side, 'table', name, openingOf(grid))
}

export function renamedSheet(grids: Sides<Grid>): InTable[] {
  const [was, now] = both(grids, ({ table }) => table.sheet)
  if (!was || !now || was === now) return []
  return [{ type: 'changed', of: 'sheet', was, now, shown: both(grids, (one) => openingOf(one)) }]
}

function onlyIn(side: Side, of: Found['of'], text: string, shown: Shown): InTable {
  return side === 0
    ? { type: 'removed', of, was: text, now: '', shown: [shown, undefined] }
    : { type: 'added', of, was: '', now: text, shown: [undefined, shown] }
}

/** Most cells are, and need not be read as numbers. */
function isUntouched([one, other]: Sides<PlacedCell>): boolean {
  return (
    textOf(one) === textOf(other) &&
    one.row.exact?.[one.column] === other.row.exact?.[other.column] &&
    one.block.table.columns[one.column]?.decimalMark ===
      other.block.table.columns[other.column]?.decimalMark
  )
}

function changedCell(given: Sides<PlacedCell>): InTable {
  const looksSame = valueIn(given[0]) === valueIn(given[1])
  const cells = looksSame ? both(given, unrounded) : given
  const [was, now] = both(cells, textOf)
  const { block, row, column: index } = cells[1]
  const label = labelOf(block.table, {
    cells: row.cells.map((cell, at) => (at === index ? '' : cell)),
  })
  const name = [row.section, label || (index > 0 && row.cells[0])].filter(Boolean).join(', ')
  const column = block.table.columns[index]?.heading
  const values = both(cells, (cell) => Number(valueIn(cell)))
  const isReadApart = plain(was) === plain(now) && Math.abs(values[0] - values[1]) > 0
  return {
    type: 'changed',
    of: 'cell',
    was,
    now,
    ...(name && { row: name }),
    ...(column && { column }),
    ...(isReadApart && { values: [values[0], values[1]] }),
    ...(was.length > LONG_CELL_CHARACTERS && { edits: editsBetween(was, now) }),
    shown: both(cells, (cell) => ({ ...shownRows([cell]), column: cell.column })),
  }
}

/** Whether a row stands under another line of its table. A line that was reworded counts once. */
function regrouping(grids: Sides<Grid>): (rows: Sides<PlacedRow>) => boolean {
  const kept = new Set(grids[1].rows.map(({ row }) => row.section ?? ''))
  const told = new Set<string>()
  return (rows) => {
    const [was, now] = both(rows, ({ row }) => row.section ?? '')
    if (was === now || plain(was) === plain(now) || told.has(`${was}\n${now}`)) return false
    if (!kept.has(was)) told.add(`${was}\n${now}`)
    return true
  }
}

function regrouped(rows: Sides<PlacedRow>, grids: Sides<Grid>): InTable {
  const [was, now] = both(rows, ({ row }) => row.section ?? '')
  const shown = both(rows, (one) => shownRows([one]))
  return grids[1].rows.some(({ row }) => (row.section ?? '') === was)
    ? { type: 'moved', of: 'row', row: labelOf(rows[1].block.table, rows[1].row), was, now, shown }
    : { type: 'changed', of: 'section', was, now, shown }
}

/** A table's first rows: whole, or their labels and one column. */
function openingOf({ table, rows }: Grid, column?: number): Shown {
  if (column === undefined) return shownRows(rows.slice(0, ROWS_SHOWN))
  const isShown = (at: number): boolean => at === column || table.columns[at]?.holds !== 'figures'
  const filled = rows.filter(({ row }) => row.cells[column])
  const first = (filled.length > 0 ? filled : rows).slice(0, ROWS_SHOWN)
  return shownRows(
    first.map(({ block, row }) => ({
      block,
      row: { ...row, cells: row.cells.map((cell, at) => (isShown(at) ? cell : '')) },
    })),
  )
}

function shownRows(rows: PlacedRow[]): Shown {
  const block = rows[0]?.block
  if (!block) return { blocks: [] }
  const own = rows.flatMap((one) => (one.block === block ? one.row : []))
  return { blocks: [{ kind: 'table', table: { ...block.table, rows: own }, ...positionOf(block) }] }
}

function nameOf({ sheet, title, caption }: NamedTable): string {
  return sheet ?? title.at(-1) ?? caption[0] ?? ''
}
