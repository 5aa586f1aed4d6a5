import { messages } from '../../i18n/messages.ts'
import { giveWay } from '../../lib/give-way.ts'
import { sum, uniqueBy } from '../../lib/text.ts'
import type { Difference } from '../../report/difference.ts'
import { type Excerpt, positionOf } from '../../report/source.ts'
import type { Block, Document } from '../document.ts'
import { passagesOf } from '../passages.ts'
import { linesInBoth } from '../rewritten.ts'
import { type NamedTable, tablesOf } from '../tables/named.ts'
import { rowText } from '../tables/text.ts'
import { type Found, MAX_LISTED, type Outcome, type Shown } from './found.ts'
import { type Grid, gridOf, pairTables } from './grid.ts'
import { both, type Sides } from './pairing.ts'
import { compareProse } from './prose.ts'
import { sentencesIn } from './sentences.ts'
import { compareTables, loneTable, renamedSheet } from './tables.ts'
import { compareLinks, compareMargins } from './unsearched.ts'

export interface Comparison {
  /** Null if the two are not versions of one another. */
  count: number | null
  /** The first `MAX_LISTED`, in the order of the newer version. */
  found: Found[]
}

export class TooLargeError extends Error {
  override readonly name = 'TooLargeError'
}

/** For each version. */
const MAX_CELLS = 1_000_000
const MAX_CHARACTERS = 5_000_000
/** Shares of the smaller version that the other has too. Below `some`, only a short list is worth reading. */
const IN_COMMON = { least: 0.05, some: 0.3 }
const SHORT_LIST = 100
/** The most lines among which a table is looked for as text. */
const MAX_LINES_REWRITTEN = 500

/** Every difference between two versions of a document. Throws `TooLargeError`. */
export async function compareDocuments(documents: Sides<Document>): Promise<Comparison> {
  const grids: Sides<Grid[]> = [await gridsIn(documents[0]), await gridsIn(documents[1])]
  const { pairs, left } = await pairTables(grids)
  const passedOver = both(
    left,
    (lone) => new Set<Block>([...lone].flatMap(({ table }) => table.blocks)),
  )
  const prose = await compareProse([
    await sentencesIn(documents[0].blocks, passedOver[0]),
    await sentencesIn(documents[1].blocks, passedOver[1]),
  ])
  const places = new Map<unknown, number>(documents[1].blocks.map((block, at) => [block, at]))
  const placeOf = ({ table }: Grid): number => places.get(table.blocks[0]) ?? places.size
  const outcomes = [await withLoneTables(prose, left, placeOf)]
  for (const pair of pairs) outcomes.push(await compareTables(pair, placeOf(pair[1])))
  const sheets = [...pairs].flatMap((pair) =>
    renamedSheet(pair).map((one) => ({ ...one, at: placeOf(pair[1]) })),
  )
  // A sheet that is compared with another of its workbook has another name of necessity.
  const isOneFile = documents[0].source === documents[1].source
  const renamed = isOneFile ? [] : uniqueBy(sheets, ({ was, now }) => `${was}\n${now}`)
  outcomes.push({ found: renamed, count: renamed.length, shared: 0 })
  outcomes.push(await compareMargins(documents), compareLinks(documents))

  const count = sum(outcomes.map((one) => one.count))
  const smaller = Math.min(
    await sizeOf(documents[0], grids[0]),
    await sizeOf(documents[1], grids[1]),
  )
  const inCommon = sum(outcomes.map(({ shared }) => shared)) / (smaller || 1)
  if (count > 0 && inCommon < (count > SHORT_LIST ? IN_COMMON.some : IN_COMMON.least))
    return { count: null, found: [] }
  const found = outcomes.flatMap((one) => one.found).sort((a, b) => a.at - b.at)
  return { count, found: found.slice(0, MAX_LISTED) }
}

/** A document of nothing but one of its tables, under that table's title. */
export function onlyTable(document: Document, table: NamedTable): Document {
  const position = positionOf(table)
  const title = table.title.map((text): Block => ({ kind: 'heading', text, ...position }))
  return { ...document, blocks: [...title, ...table.blocks], margins: undefined, targets: [] }
}

export function differenceOf({ shown: _shown, at: _at, ...difference }: Found): Difference {
  return difference
}

/** What shows a difference in one version, word for word. */
export function excerptsOf(document: Document, shown: Shown | undefined, most: number): Excerpt[] {
  const all: Excerpt[] = []
  for (const { excerpt } of passagesOf({ ...document, blocks: shown?.blocks ?? [] }))
    all.push(excerpt)
  const [block] = shown?.blocks ?? []
  const column = shown?.column
  const cell = block?.kind === 'table' && column !== undefined && block.table.rows[0]?.cells[column]
  const heading = block?.kind === 'table' && block.table.columns[column ?? -1]?.heading
  // A long row is cut into several.
  const holding = all.filter(({ table }) =>
    table?.columns.some((one, at) => {
      const part = table.rows[0]?.cells[at]
      return one.heading === heading && cell && part && cell.includes(part)
    }),
  )
  return (holding.length > 0 ? holding : all).slice(0, most)
}

async function gridsIn(document: Document): Promise<Grid[]> {
  const tables = tablesOf(document)
  const cells = sum(tables.map(({ rowCount, columns }) => rowCount * columns.length))
  const characters = sum(document.blocks.map((one) => (one.kind === 'table' ? 0 : one.text.length)))
  if (cells > MAX_CELLS || characters > MAX_CHARACTERS) {
    const { location } = document.source
    throw new TooLargeError(messages.en.comparing.tooLarge(location, MAX_CELLS, MAX_CHARACTERS))
  }
  const grids: Grid[] = []
  for (const table of tables) grids.push(await gridOf(table))
  return grids
}

/** Adds the tables that only one version has, unless the other has just their cells as lines of text. */
async function withLoneTables(
  prose: Outcome,
  lone: Sides<Set<Grid>>,
  placeOf: (grid: Grid) => number,
): Promise<Outcome> {
  let { found, shared } = prose
  for (const side of [0, 1] as const) {
    for (const grid of lone[side]) {
      const texts = found.filter(
        ({ of, type }) => of === 'text' && type === (side ? 'removed' : 'added'),
      )
      const same = asText(grid, texts)
      if (same.length > 0) shared += cellsIn(grid)
      found =
        same.length > 0
          ? found.filter((one) => !same.includes(one))
          : [...found, { ...loneTable(grid, side), at: placeOf(grid) }]
      await giveWay()
    }
  }
  return { found, shared, count: prose.count + found.length - prose.found.length }
}

/** The texts that are a table's lines, if they have all of its rows. */
function asText({ table, rows }: Grid, texts: Found[]): Found[] {
  if (rows.length + texts.length > MAX_LINES_REWRITTEN) return []
  const lines = rows.map(({ row, block }) => rowText(block.table, row))
  const heads = [...table.caption, table.columns.map(({ heading }) => heading).join(' ')]
  const inBoth = linesInBoth(
    [...heads, ...lines],
    texts.map(({ was, now }) => was + now),
  )
  if (!lines.every((line) => inBoth.has(line))) return []
  return texts.filter(({ was, now }) => inBoth.has(was + now))
}

/** In words and cells. */
async function sizeOf({ blocks }: Document, grids: Grid[]): Promise<number> {
  let size = sum(grids.map(cellsIn))
  for (const block of blocks) {
    if (block.kind !== 'table' && block.text) size += block.text.split(' ').length
    await giveWay()
  }
  return size
}

function cellsIn({ rows }: Grid): number {
  let count = 0
  for (const { row } of rows) for (const cell of row.cells) if (cell) count += 1
  return count
}
