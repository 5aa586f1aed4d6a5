import { isFigure } from '../../report/tables/figure.ts'
import { statesMeasure } from '../../report/tables/measure.ts'
import { isPeriod, yearsIn } from '../../report/tables/period.ts'
import {
  type GridRow,
  hasOneCell,
  hasValue,
  holdsFigures,
  isGapBetween,
  isLabel,
  isWord,
  lineOf,
  SAMPLE_ROWS,
  sampleOf,
  textsOf,
} from './grid.ts'

// Which rows of a grid are headings.

const MAX_HEADING_ROWS = 6
const RANGE = /^[<>≤≥]|\d ?[-–] ?\d|\d\+$/

/** Rows under one set of headings. */
interface Band {
  headings: GridRow[]
  body: GridRow[]
}

/** Whether a row could be a table's headings, going by its own cells. */
export function hasOnlyLabels(row: GridRow): boolean {
  return !hasOneCell(row) && textsOf(row).every(isLabel)
}

/** Whether a row has words, or a series of periods, over the figures of some other rows. */
export function labelsFigures(row: GridRow, others: GridRow[]): boolean {
  const over = row.filled.filter((column) => holdsFigures(others, column))
  const labels = over.map((column) => row.cells[column] ?? '')
  const periods = over.filter(
    (column) =>
      isPeriod(row.cells[column] ?? '') &&
      !others.every(({ cells }) => isPeriod(cells[column] ?? '')),
  )
  return hasOnlyLabels(row) && (labels.some(isWord) || periods.length > 1)
}

/** Whether a row of labels cannot be one more row of the table above, as "Bekasi, habis" can. */
export function isClearlyHeadings(row: GridRow, table: GridRow[], below: GridRow[]): boolean {
  const body = table.slice(1).slice(-SAMPLE_ROWS)
  if (row.filled.some((column) => row.cells[column] === table[0]?.cells[column])) return true
  const columns = row.filled.filter((column) => holdsFigures(below, column))
  const isNew = (column: number): boolean =>
    body.some(({ cells }) => cells[column]) && body.every(({ cells }) => isWord(cells[column]))
  if (columns.some(isNew)) return true
  const labels = new Set(columns.map((column) => row.cells[column]))
  const values = [...body, ...below].flatMap(({ cells }) =>
    columns.map((each) => cells[each] ?? ''),
  )
  const standsOut = (label = ''): boolean => standsOutFrom(label, values)
  return labels.size > 1 && [...labels].every(standsOut)
}

/** A capitalised word, or a period among figures that are nowhere near a year in size. */
function standsOutFrom(label: string, values: string[]): boolean {
  if (values.includes(label)) return false
  if (!isPeriod(label)) return isWord(label) && /^\P{Ll}/u.test(label)
  return !/^\d+$/.test(label) || !values.some((value) => /^\d{3,5}(?:[.,]\d+)?$/.test(value))
}

/** The rows at the top of a table that head its columns. */
export function headingRowsOf(
  rows: GridRow[],
  { headingRows, expectHeadings = false }: { headingRows?: number; expectHeadings?: boolean },
): GridRow[] {
  const [first] = rows
  if (!first || rows.length === 1 || headingRows === 0) return []
  const below = sampleOf(rows, 1)
  const isOfWords = !first.cells.some((_, column) => holdsFigures(below, column))
  const isLikely =
    opensWithHeadings(first, below, expectHeadings) &&
    (!isOfWords || expectHeadings || first.isBold)
  if (!headingRows && !isLikely) return []
  let count = Math.min(headingRows ?? 1, rows.length - 1)
  while (count < MAX_HEADING_ROWS && continuesHeadings(rows, count)) count += 1
  return rows.slice(0, count)
}

/** Cuts a table where new headings stand among its rows, and drops headings that only come again. */
export function bandsUnder(headings: GridRow[], rows: GridRow[]): Band[] {
  const bands: Band[] = [{ headings, body: [] }]
  const sample = sampleOf(rows)
  const stub = Math.min(...sample.map(({ filled }) => filled[0] ?? 0))
  const repeats = new Set(
    headings.filter((row) => !hasOneCell(row) || row.filled[0] !== stub).map(lineOf),
  )
  const mayHead = (row: GridRow): boolean =>
    textsOf(row).every(isLabel) &&
    (repeats.has(lineOf(row)) ||
      isUpperTier(row, sample, stub) ||
      restatesYears(row, headings, sample))
  let run: GridRow[] = []
  for (const row of rows) {
    const band = bands.at(-1)
    if (headings.length > 0 && mayHead(row)) {
      run.push(row)
      continue
    }
    const isRepeat =
      run.length > 0 &&
      run.every((one) => band?.headings.some((known) => lineOf(known) === lineOf(one)))
    if (run.length > 0 && !isRepeat) bands.push({ headings: replacing(headings, run), body: [] })
    bands.at(-1)?.body.push(row)
    run = []
  }
  bands.at(-1)?.body.push(...run)
  return bands.filter(({ body }) => body.length > 0)
}

/** A row with no label of its own that names a year over figures of another kind. */
function isUpperTier(row: GridRow, body: GridRow[], stub: number): boolean {
  const isYear = (column: number): boolean =>
    yearsIn(row.cells[column] ?? '').length > 0 &&
    holdsFigures(body, column) &&
    isOutOfPlace(row, column, body)
  return (row.filled[0] ?? 0) > stub && row.filled.some(isYear)
}

/** A row that has years wherever the headings have, as the second half of a statement may. */
function restatesYears(row: GridRow, headings: GridRow[], body: GridRow[]): boolean {
  const dated = headings.flatMap(({ cells, filled }) =>
    filled.filter((at) => isPeriod(cells[at] ?? '')),
  )
  const hasSameCorner = headings.some(({ cells }) => cells[0] && cells[0] === row.cells[0])
  return (
    dated.length >= (hasSameCorner ? 1 : 2) &&
    dated.every((at) => isPeriod(row.cells[at] ?? '') && isOutOfPlace(row, at, body))
  )
}

function isOutOfPlace(row: GridRow, column: number, body: GridRow[]): boolean {
  const others = body.filter((one) => one !== row && !textsOf(one).every(isLabel))
  const values = others.map(({ cells }) => cells[column] ?? '')
  return (
    others.length > 0 &&
    (isWord(row.cells[column]) || standsOutFrom(row.cells[column] ?? '', values))
  )
}

/** New years alone take the place of the tier that had the old ones. */
function replacing(headings: GridRow[], run: GridRow[]): GridRow[] {
  const [only, second] = run
  const hasYear = (row: GridRow): boolean => yearsIn(lineOf(row)).length > 0
  if (!only || second || headings.filter(hasYear).length !== 1) return run
  return headings.map((row) => (hasYear(row) ? only : row))
}

function opensWithHeadings(first: GridRow, below: GridRow[], expectHeadings: boolean): boolean {
  const texts = textsOf(first)
  if (texts.length === 2 && texts[0]?.endsWith(':')) return false
  // In two columns, "Founded | 2019" above "Staff | 120" is more often a fact than a heading.
  const isFact = first.cells.length === 2 && texts.length === 2 && /^\d{4}$/.test(texts[1] ?? '')
  if (first.isBold && !below.every(({ isBold }) => isBold)) return true
  if (isFact && !expectHeadings) return false
  const hasEmptyCorner = below.every(({ filled }) => (filled[0] ?? 0) < (first.filled[0] ?? 0))
  if (hasEmptyCorner && below.length > 0) return true
  const isOfYears = (row: GridRow): boolean => isRunOfYears(row, expectHeadings ? 2 : 3)
  if (isOfYears(first) && below.length > 0 && !below.some(isOfYears)) return true
  return first.filled.every((column) => isHeading(first.cells[column] ?? '', column, below))
}

/** Years at even steps head their columns, even over figures that could be years themselves. */
function isRunOfYears(row: GridRow, least: number): boolean {
  const figures = textsOf(row).filter(isFigure)
  if (figures.length < least || !figures.every(isPeriod)) return false
  const steps = figures.slice(1).map((year, at) => Number(year) - Number(figures[at]))
  const [step = 0] = steps
  const usual = steps.length > 1 ? [1, 2, 5, 10] : [1]
  return usual.includes(Math.abs(step)) && steps.every((one) => one === step)
}

/** A year or a range such as 18-24 heads a column of other figures, but not one of its own kind. */
function isHeading(text: string, column: number, below: GridRow[]): boolean {
  const isSpan = (cell = ''): boolean => isPeriod(cell) || RANGE.test(cell)
  if (!isFigure(text)) return true
  if (below.every(({ cells }) => !/[\p{L}\d]/u.test(cells[column] ?? ''))) return isSpan(text)
  return (
    isSpan(text) &&
    below.some(({ cells }) => isFigure(cells[column] ?? '')) &&
    !below.every(({ cells }) => isSpan(cells[column]))
  )
}

function continuesHeadings(rows: GridRow[], position: number): boolean {
  const [above, row] = [rows[position - 1], rows[position]]
  const below = sampleOf(rows, position + 1)
  if (!above || !row || below.length === 0 || isGapBetween(above, row)) return false
  if (numbersColumns(row) || isMiddleTier(rows, position) || hasNoLabel(row, above, below))
    return true
  if (textsOf(row).every((text) => /^\(\D+\)$/.test(text)) || statesUnits(row, below)) return true
  const fillsGap = row.filled.some((column) => !above.cells[column])
  if (above.spills && fillsGap && hasOnlyLabels(row)) return true
  const hasEmptyCorner = (row.filled[0] ?? 0) > (above.filled[0] ?? 0)
  const hasRepeats = new Set(textsOf(above)).size < above.filled.length
  return (fillsGap || hasEmptyCorner || hasRepeats) && labelsFigures(row, below)
}

/** A row such as "Unit | ha | tonnes", with no figures of its own. */
function statesUnits(row: GridRow, below: GridRow[]): boolean {
  const over = row.filled.flatMap((at) => (holdsFigures(below, at) ? (row.cells[at] ?? '') : []))
  const units = over.filter((text) => statesMeasure(`(${text})`))
  return over.every(isWord) && units.length > over.length / 2
}

/** Words or years over the figures, with nothing but a merged corner where the rows below have their names. */
function hasNoLabel(row: GridRow, above: GridRow, below: GridRow[]): boolean {
  const named = below.filter((one) => !textsOf(one).every(isLabel))
  const stub = Math.min(...named.map(({ filled }) => filled[0] ?? 0))
  const heads = (column: number): boolean =>
    isHeading(row.cells[column] ?? '', column, named) && hasValue(row.cells[column] ?? '')
  const isOverFigures = row.filled.some((column) => holdsFigures(named, column))
  const own = row.filled.filter((at) => at !== stub || row.cells[at] !== above.cells[at])
  return (own[0] ?? 0) > stub && isOverFigures && own.every(heads)
}

/** A year between an indicator and its months: a later row heads columns that are still bare. */
function isMiddleTier(rows: GridRow[], position: number): boolean {
  return rows.slice(0, MAX_HEADING_ROWS).some((lowest, end) => {
    if (end <= position || isGapBetween(rows[end - 1], lowest)) return false
    const upper = rows.slice(0, end)
    const below = sampleOf(rows, end + 1)
    const isBare = (column: number): boolean =>
      upper.every(({ cells }) => !cells[column]) && holdsFigures(below, column)
    const areLabels = upper.slice(position).every((row) => textsOf(row).every(isLabel))
    return areLabels && lowest.filled.some(isBare) && labelsFigures(lowest, below)
  })
}

/** Statistical tables put "(1) (2) (3)" below their headings. */
export function numbersColumns(row: GridRow): boolean {
  return !hasOneCell(row) && textsOf(row).every((text, position) => text === `(${position + 1})`)
}
