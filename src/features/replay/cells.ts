import { isSameCell, type PlacedCell, type PlacedRow } from '../../documents/compare/cells.ts'
import type { Document, TableBlock } from '../../documents/document.ts'
import { tableLines } from '../../documents/tables/text.ts'
import type { Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, unique } from '../../lib/text.ts'
import type { Change } from '../../report/correction.ts'
import { type Evidence, figuresOf } from '../../report/figures/evidence.ts'
import { amountOf } from '../../report/figures/explain.ts'
import { isWithin, telling, type Words, wordsIn } from '../../report/figures/words.ts'
import { isSamePosition, positionOf } from '../../report/source.ts'
import { type Cell, cellAt, labelOf } from '../../report/tables/cell.ts'
import type { Table } from '../../report/tables/table.ts'
import { absent } from './absence.ts'
import { type Alignment, align } from './alignment.ts'
import { type CurrentSource, isUncheckable, type Quote } from './current-source.ts'
import { type Grid, gridsOf, keyOf, titlesOf, withoutMeasure } from './grids.ts'
import type { Level } from './restate.ts'
import { agreedOn, type PlaceVerdict, unclear } from './verdict.ts'

// What has become of a quoted cell. It is found by its table's, row's and column's names, not by its position.

/** A quoted cell. `label` names it for people. */
interface Sought extends PlacedCell {
  quote: Quote
  today: CurrentSource
  /** Its row's place in the quote. */
  at: number
  label: string
}

/** So many rows of a table are checked together. */
const ROWS_AROUND = 60
const MAX_NAME_CHARACTERS = 80
/** Sums of the same floats differ in their last digits with their order. */
const DIGITS_COMPARED = 12

const alignments = new WeakMap<Quote, Alignment[]>()
const surroundings = new WeakMap<TableBlock, Map<number, Evidence[]>>()

export function verdictOnCell(quote: Quote, at: number, column: number): PlaceVerdict {
  const { today, table, language } = quote
  if (isUncheckable(today)) return today
  const row = table?.rows[at]
  const words = messages[language].replay
  if (!table || !row) return unclear(words.ambiguous(quote.source.title))
  const block: TableBlock = { kind: 'table', table, ...positionOf(quote) }
  const names = [row.section, labelOf(table, row), table.columns[column]?.heading]
  const label =
    names.flatMap((name) => (name ? clip(name, MAX_NAME_CHARACTERS) : [])).join(', ') ||
    quote.source.title
  const sought = { quote, today, block, row, column, at, label }

  const unmoved = unmovedCell(sought)
  if (unmoved) return against(sought, unmoved)
  const all = alignments.get(quote) ?? gridsOf(today.document).map((grid) => align(block, grid))
  alignments.set(quote, all)
  const tables = tablesFor(sought, all)
  if (tables.length === 0) {
    const isElsewhere = all.some(
      (one) => one.columns[column] !== undefined && one.choose(at, column).rows.length > 0,
    )
    return isElsewhere ? unclear(words.ambiguous(label)) : missing(sought)
  }
  return (
    agreedOn(tables.flatMap((one) => verdictsIn(sought, one))) ?? unclear(words.ambiguous(label))
  )
}

function unmovedCell({
  quote,
  today,
  block: quoted,
  at,
  column,
  row: then,
}: Sought): PlacedCell | undefined {
  const passage = today.unmoved(quote)
  const [table, row] = [passage?.table, passage?.table?.rows[at]]
  const isAlike =
    table?.columns[column]?.heading === quoted.table.columns[column]?.heading &&
    row?.cells.join('\n') === then.cells.join('\n')
  if (!passage || !table || !row || !isAlike) return undefined
  // A row that was cut into parts is no row of its block.
  const whole = today.document.blocks[passage.block]
  const isWhole = whole?.kind === 'table' && whole.table.rows.includes(row)
  return { block: isWhole ? whole : { ...quoted, table }, row, column }
}

/** Today's tables that could be the quoted one: by their names first, and then by the cells around the sought one. */
function tablesFor({ quote, block, at, column }: Sought, all: Alignment[]): Alignment[] {
  if (quote.query) return all
  const titles = titlesOf(block.table, block).map(keyOf).join()
  const hasTitles = ({ grid }: Alignment): boolean =>
    titlesOf(grid, grid).map(keyOf).join() === titles
  const isInPlace = ({ grid }: Alignment): boolean =>
    grid.blocks.some((one) => isSamePosition(one, block))
  const sameIn = (one: Alignment): number => one.agreement(at, column).same
  const isLike = (one: Alignment): boolean => {
    const { same, of } = one.agreement(at, column)
    return of === 0 ? one.hasValue(at, column) : 2 * same >= of
  }
  const related = all.filter((one) => one.hasLabels || (titles && hasTitles(one) && isInPlace(one)))
  const named = related.filter((one) => hasTitles(one) && one.grid.sheet === block.sheet)
  const likely = (named.length > 0 ? named : related).filter(isLike)
  if (likely.length === 0) {
    // All its figures may have been revised. Or it has another heading now, and this is its namesake.
    const isElsewhere = !block.sheet && related.some(isLike)
    return named.length === 1 && !isElsewhere ? named : []
  }
  const most = Math.max(...likely.map(sameIn))
  const best = likely.filter((one) => sameIn(one) === most)
  // With nothing else to go by, a namesake that has another value may be the one.
  if (most === 0 && named.length > 1)
    return named.filter((one) => one.columns[column] !== undefined)
  if (best.some(isInPlace)) return best.filter(isInPlace)
  const chosen = unique([...best, ...likely.filter(isInPlace)])
  const isKnown = (one: Alignment): boolean =>
    hasTitles(one) || all.length === 1 || one.hasValue(at, column)
  return chosen.every(isKnown) ? chosen : []
}

function verdictsIn(sought: Sought, { grid, columns, choose }: Alignment): PlaceVerdict[] {
  const words = messages[sought.quote.language].replay
  const column = columns[sought.column]
  const { rows, isUnclear } = choose(sought.at, sought.column)
  if (column === 'unclear' || isUnclear) return [unclear(words.ambiguous(sought.label))]
  if (column !== undefined && rows.length > 0)
    return rows
      .flatMap((at) => grid.rows[at] ?? [])
      .map((row) => against(sought, { ...row, column }))

  const successors = column === undefined ? [] : relabelled(sought, grid, columns)
  const [only, another] = successors
  if (only && column !== undefined) {
    const wordsOf = ({ block, row }: PlacedRow): Words => wordsIn(labelOf(block.table, row))
    const isExtended = !another && isWithin(wordsOf(sought), wordsOf(only))
    return [
      isExtended ? against(sought, { ...only, column }) : unclear(words.renamed(sought.label)),
    ]
  }

  const { table } = sought.block
  const isNew = (at: number): boolean => !columns.includes(at)
  const candidates =
    column === undefined
      ? rows.flatMap((at) => grid.columns.flatMap((_, one) => (isNew(one) ? { at, one } : [])))
      : grid.rows.map((_, at) => ({ at, one: column }))
  const quotedLabels = new Set(table.rows.map((row) => labelOf(table, row)))
  const isRenamed = candidates.some(({ at, one }) => {
    const now = grid.rows[at]
    if (!now || (column !== undefined && quotedLabels.has(labelOf(now.block.table, now.row))))
      return false
    const cells = [sought, { ...now, column: one }] as const
    return isSameCell([...cells]) && cellOf(cells[0])?.period === cellOf(cells[1])?.period
  })
  return [isRenamed && !sought.quote.query ? unclear(words.renamed(sought.label)) : missing(sought)]
}

/** Today's rows that are under no quoted label, and have half or more of the sought row's figures. */
function relabelled(
  { quote, block, row }: Sought,
  grid: Grid,
  columns: Alignment['columns'],
): PlacedRow[] {
  const quoted = new Set(block.table.rows.map((one) => labelOf(block.table, one)))
  const figures = row.cells.flatMap((_, column) =>
    cellOf({ block, row, column })?.value ? column : [],
  )
  if (quote.query || figures.length < 2) return []
  return grid.rows.filter((now) => {
    const same = figures.filter((column) => {
      const at = columns[column]
      return (
        typeof at === 'number' &&
        isSameCell([
          { block, row, column },
          { ...now, column: at },
        ])
      )
    })
    return 2 * same.length >= figures.length && !quoted.has(labelOf(now.block.table, now.row))
  })
}

function missing(sought: Sought): PlaceVerdict {
  const { quote, today } = sought
  return absent(quote, today, changeOf(sought, shown(sought, quote.language)))
}

function against(sought: Sought, placed: PlacedCell): PlaceVerdict {
  const { quote, today } = sought
  const { language } = quote
  const [then, now] = [cellOf(sought), cellOf(placed)]
  const standing = {
    ...surroundingsOf(placed, today.document),
    lostWords: lostWordsOf(sought, placed),
  }
  const changed = (from: string, to: string): PlaceVerdict & { type: 'changed' } => ({
    type: 'changed',
    change: changeOf(sought, from, to),
    ...standing,
  })
  const [from, to] = [shown(sought, language), shown(placed, language)]
  if (!to) return missing(sought)
  if (!then || !now)
    return isSameCell([sought, placed]) ? { type: 'holds', ...standing } : changed(from, to)

  const [before, after] = levelsOf(then, now)
  const isSame =
    before.value.toPrecision(DIGITS_COMPARED) === after.value.toPrecision(DIGITS_COMPARED)
  const [unit, otherUnit] = [then.currency ?? then.unit, now.currency ?? now.unit]
  if (unit && otherUnit && keyOf(unit) !== keyOf(otherUnit))
    return changed(withCurrency(from, then), withCurrency(to, now))
  // A query's caption has the first and the last day of its rows.
  const isRedated = !quote.query && then.period && now.period && then.period !== now.period
  if (isRedated && !(isSame && then.period?.slice(0, 4) === now.period?.slice(0, 4)))
    return changed(`${from} (${then.period})`, `${to} (${now.period})`)
  if (isSame) return { type: 'holds', ...standing }
  const isReadOtherwise = from === to
  const { locale } = messages[language]
  const [one = from, other = to] = isReadOtherwise
    ? [before, after].map(
        ({ value }) =>
          `${from} (= ${value.toLocaleString(locale, { useGrouping: false, maximumFractionDigits: 9 })})`,
      )
    : []
  return { ...changed(one, other), value: { before, after } }
}

/** What each shows, unless only its number format differs or hides digits: then what the workbook holds. */
function levelsOf(then: Cell, now: Cell): [Level, Level] {
  const levelOf = ({ step, scale = 1 }: Cell, value: number): Level => ({
    value: value * scale,
    step: step * scale,
  })
  const [held, nowHeld] = [then.exact ?? then.value, now.exact ?? now.value]
  const isPercent = ({ text }: Cell): boolean => text.includes('%')
  const factor = isPercent(then) === isPercent(now) ? 1 : isPercent(then) ? 100 : 0.01
  const isReformatted = [1, factor].some(
    (one) => held.toPrecision(DIGITS_COMPARED) === (nowHeld * one).toPrecision(DIGITS_COMPARED),
  )
  const before = levelOf(then, then.value)
  if (isReformatted && (then.scale ?? 1) === (now.scale ?? 1)) return [before, before]
  const isCoarser = now.exact !== undefined && now.step > then.step
  return [
    before,
    isCoarser ? levelOf({ ...now, step: then.step }, nowHeld) : levelOf(now, now.value),
  ]
}

function cellOf({ block, row, column }: PlacedCell): Cell | undefined {
  return cellAt(block.table, row, column, block.sheet !== undefined)
}

function shown(placed: PlacedCell, language: Language): string {
  const cell = cellOf(placed)
  return cell ? amountOf(cell, language) : (placed.row.cells[placed.column] ?? '')
}

function withCurrency(text: string, { currency }: Cell): string {
  return currency && /^[-−(\d]/.test(text) ? `${currency} ${text}` : text
}

function changeOf({ label, quote }: Sought, from: string, to?: string): Change {
  return { label, from, ...(to && { to }), source: quote.source }
}

/** A sheet's name is left out, since people rename sheets and mean nothing by it. */
function lostWordsOf(then: PlacedCell, now: PlacedCell): Words {
  const namesOf = ({ block, row, column }: PlacedCell): string =>
    [
      ...titlesOf(block.table, block),
      row.section ?? '',
      labelOf(block.table, row),
      block.table.columns[column]?.heading ?? '',
    ]
      .map(withoutMeasure)
      .join('\n')
  const kept = wordsIn(`${namesOf(now)}\n${now.block.sheet ?? ''}`)
  return new Set([...telling(wordsIn(namesOf(then)))].filter((word) => !kept.has(word)))
}

function surroundingsOf(
  { block, row, column }: PlacedCell,
  { source }: Document,
): Pick<PlaceVerdict & { type: 'holds' }, 'around' | 'now'> {
  const at = block.table.rows.indexOf(row)
  const start = at - (at % ROWS_AROUND)
  const known = surroundings.get(block) ?? new Map<number, Evidence[]>()
  const table: Table = { ...block.table, rows: block.table.rows.slice(start, start + ROWS_AROUND) }
  const around = known.get(start) ?? [
    { source, ...positionOf(block), table, text: tableLines(table).join('\n') },
  ]
  surroundings.set(block, known.set(start, around))
  const now = figuresOf(around)
    .tables.flat()
    .find((one) => one.row === at - start && one.column === column)
  return { around, now }
}
