import { runsOf, unique } from '../../lib/text.ts'
import { measureIn, statesMeasure } from '../../report/tables/measure.ts'
import { namesMonth, yearsIn } from '../../report/tables/period.ts'
import { type GridRow, hasOneCell, lineOf, textsOf } from './grid.ts'
import { numbersColumns } from './headings.ts'

/** A table's heading rows, read. */
export interface Headings {
  /** One for each column. */
  columns: string[]
  /** What they say of the whole table. */
  caption: string[]
}

/** A corner can tell what the other headings are, and not what the rows are. */
const OF_PERIODS = /^(?:fiscal )?(?:tahun|years?|period[e]?|bulan|months?)$|\b(?:ended|ending)\b/i

/** `stub` is the first column that is used. */
export function headingsOf(rows: GridRow[], stub: number, stubHoldsPeriods: boolean): Headings {
  const tiers: string[][] = []
  const overYears = linesOverYears(rows, stub)
  for (const row of rows
    .filter((one) => !numbersColumns(one) && !overYears.includes(one))
    .toReversed())
    tiers.unshift(spread(row, stub, tiers[0]))
  const caption = overYears.map(lineOf)
  for (const tier of tiers) {
    const corner = tier[stub] ?? ''
    if (stubHoldsPeriods || !isNote(corner, tiers)) continue
    caption.push(corner)
    tier[stub] = ''
  }
  for (const tier of tiers.slice(0, -1)) {
    const shared = sharedBy(tier, tiers.at(-1) ?? [], stub)
    if (!shared) continue
    caption.push(shared)
    tier.fill('', stub + 1)
  }
  const length = Math.max(0, ...tiers.map((tier) => tier.length))
  const columns = Array.from({ length }, (_, column) =>
    unique(tiers.map((tier) => tier[column] ?? '').filter(Boolean))
      .map(withUnitBracketed)
      .join(' '),
  )
  const said = [...columns, ...caption].join('\n')
  const unplaced = rows.filter(
    (row) => !numbersColumns(row) && textsOf(row).some((text) => !said.includes(text)),
  )
  return { columns, caption: unique([...caption, ...unplaced.map(lineOf)]) }
}

/** Below a heading, "ha" is its unit, and a unit is known by its brackets. */
function withUnitBracketed(text: string, tier: number): string {
  const isUnit = tier > 0 && !statesMeasure(text) && measureIn(`(${text})`).unit !== undefined
  return isUnit && /^\p{Ll}/u.test(text) ? `(${text})` : text
}

/** Where every column is a year, a lone line above or below them is of them all, wherever it was typed. */
function linesOverYears(rows: GridRow[], stub: number): GridRow[] {
  const isOfYears = ({ cells, filled }: GridRow): boolean => {
    const over = filled.filter((column) => column > stub)
    return over.length > 1 && over.every((column) => yearsIn(cells[column] ?? '').length === 1)
  }
  const years = rows.find(isOfYears)
  const isLone = (row: GridRow): boolean =>
    hasOneCell(row) &&
    !row.spills &&
    years?.filled.includes(row.filled[0] ?? 0) === true &&
    row.filled[0] !== stub
  const isUnique = new Set(years && textsOf(years)).size === years?.filled.length
  const isOfAll = (row: GridRow): boolean =>
    row.number < (years?.number ?? 0)
      ? lineOf(row).includes(' ') || row.filled[0] !== years?.filled.find((column) => column > stub)
      : measureIn(lineOf(row)).scale !== undefined
  return rows.filter(
    (row) => isUnique && isLone(row) && isOfAll(row) && yearsIn(lineOf(row)).length === 0,
  )
}

function isNote(corner: string, tiers: string[][]): boolean {
  const isOfTable =
    /^[([]|^(?:in|dalam|dollars|amounts|\p{Sc}|Rp)\b/iu.test(corner) || /\bin \w+s\b/i.test(corner)
  if (isOfTable && (statesMeasure(corner) || /^\(.*\)$/.test(corner))) return true
  const hasYears = tiers.flat().some((text) => text !== corner && yearsIn(text).length > 0)
  return hasYears && (OF_PERIODS.test(corner) || namesMonth(corner))
}

/** A tier that says the same over every column is said once. A year stays with its months. */
function sharedBy(tier: string[], lowest: string[], stub: number): string | undefined {
  const over = lowest.flatMap((text, column) => (text && column > stub ? [tier[column] ?? ''] : []))
  const [first, ...others] = unique(over)
  const isTitle = first && first.split(' ').length > 2 && yearsIn(first).length === 0
  return isTitle && over.length > 1 && others.length === 0 ? first : undefined
}

/** Gives each column the heading that it shares with its neighbours. Only a merge says so outright. */
function spread({ cells, spills }: GridRow, stub: number, below: string[] = []): string[] {
  const length = Math.max(cells.length, below.length, spills?.length ?? 0)
  const tier = Array.from({ length }, (_, column) => cells[column] || spills?.[column] || '')
  if (spills) return tier
  const headed = below.flatMap((text, column) => (text ? [column] : []))
  const groups = groupsOf(
    headed.filter((column) => column > stub || repeats(column, below)),
    below,
  )
  const labelsOver = (group: number[]): string[] =>
    group.map((at) => tier[at] ?? '').filter(Boolean)
  const isCentred = (group: number[]): boolean => {
    const [label, other] = labelsOver(group)
    if (!label || other) return false
    const isDate = yearsIn(label).length > 0 && group.every((at) => !yearsIn(below[at] ?? '')[0])
    return groups.length > 1 || isDate
  }
  if (groups.length > 0 && groups.every(isCentred)) {
    for (const group of groups) {
      const [label = ''] = labelsOver(group)
      for (const column of group) tier[column] = label
    }
    return tier
  }
  const [first = 0] = groups[0] ?? []
  // A year that is neither centred nor over the first column could belong to any, so none gets it.
  const dated = groups.flat().filter((at) => yearsIn(tier[at] ?? '')[0])
  const hasGaps = groups.flat().some((at) => !tier[at] && at > (dated[0] ?? 0))
  if (!tier[first] && dated.length > 1 && hasGaps)
    return tier.map((text, column) => (column > stub && below[column] ? '' : text))
  // Otherwise it stands over the first of its columns, as a merged cell does in a CSV file.
  for (const column of groups.flat().slice(1))
    if (!tier[column] && below[column - 1]) tier[column] = tier[column - 1] ?? ''
  return tier
}

function repeats(column: number, headings: string[]): boolean {
  return headings.lastIndexOf(headings[column] ?? '') > column
}

/** Columns in the groups that their headings show by coming round again: Q1 Q2, Q1 Q2. */
export function groupsOf(columns: number[], headings: string[]): number[][] {
  return runsOf(columns, (column, group) => {
    const heading = headings[column]
    const isAgain = heading !== headings[column - 1] && group.some((at) => headings[at] === heading)
    return !isAgain
  })
}
