import { ROWS_AN_EXCERPT } from '../../documents/sql/excerpts.ts'
import { TOTAL_WORD } from '../../documents/sql/total-labels.ts'
import { messages } from '../../i18n/messages.ts'
import { wordSet } from '../../i18n/word-set.ts'
import { clip } from '../../lib/text.ts'
import type { Change } from '../../report/correction.ts'
import type { InTable } from '../../report/figures/evidence.ts'
import { isInTable } from '../../report/figures/outcome.ts'
import { telling, wordsIn } from '../../report/figures/words.ts'
import { type Cell, cellAt, labelOf } from '../../report/tables/cell.ts'
import type { Row, Table } from '../../report/tables/table.ts'
import { verdictOnCell } from './cells.ts'
import { isUncheckable, type Quote } from './current-source.ts'
import { gridsOf, labelsOf } from './grids.ts'
import { quoteOf } from './places.ts'
import { changed, perhaps, type Verdict } from './verdict.ts'

// "The highest" and "the only one" rest on the other rows too. Code cannot judge such words, so it tells of a
// cited row that stands otherwise among the rest, and leaves the claim unclear.

/** A cited row, in the quoted part of a result and in all of today's. */
interface Ranked {
  quote: Quote
  then: Table
  now: Table
  row: Row
  /** The rows of the whole result, as it was. */
  count: number
}

type Difference = Pick<Change, 'label' | 'from' | 'to'>

const MAX_NAMES_CHARACTERS = 150

const placesByName = new WeakMap<Table, Map<string, number>>()

/** Only ever a reason for doubt. A query's order is one by itself, and a plain table's rows need not be rivals. */
const RANKING =
  wordSet(`most least top bottom first second third last rank ranks ranked lead leads led leading
  ahead behind than best worst paling peringkat urutan pertama memimpin unggul daripada terbesar terkecil
  tertinggi terendah terbanyak tersedikit tersibuk teramai terbaik terburuk tercepat termahal termurah terluas
  terpadat teratas terbawah terlaris`)
const SUPERLATIVE = /(?<!^(?:inter|inv|harv|for|requ|lat|sugg|prot|cont|mod))(?<=\p{L}{3})est$/u

/** `places` are the cells that a claim's figures are from. */
export function verdictsOnRanks(text: string, places: InTable[], quotes: Quote[]): Verdict[] {
  const isOwn = (word: string): boolean =>
    places.some(({ label, section, heading, context }) =>
      [label, section, heading, context].some((words) => words.has(word)),
    )
  const mayRank = (text.toLowerCase().match(/\p{L}+/gu) ?? []).some(
    (word) => (RANKING.has(word) || SUPERLATIVE.test(word)) && !isOwn(word),
  )
  const saysMore = [...telling(wordsIn(text))].some((word) => /\p{L}/u.test(word) && !isOwn(word))
  return places.flatMap((place) => {
    const quote = quoteOf(place, quotes)
    if (quote?.query) return mayRank || saysMore ? verdictsOnRank(quote, place.row) : []
    return quote && mayRank ? verdictsOnRivals(quote, place) : []
  })
}

/** Of a plain table only the quoted rows are known as they were. */
function verdictsOnRivals(quote: Quote, place: InTable): Verdict[] {
  const { today, language, source } = quote
  const verdict = verdictOnCell(quote, place.row, place.column)
  const now = verdict.type === 'uncheckable' ? undefined : verdict.now
  if (isUncheckable(today) || !isInTable(now) || !place.cell.label) return []
  const own = now.table.rows[now.row]
  const grid = gridsOf(today.document).find(({ rows }) => rows.some(({ row }) => row === own))
  const rivals = (grid?.rows ?? [])
    .flatMap(({ block, row }) => (row !== own && cellAt(block.table, row, now.column)) || [])
    .filter((cell) => isRival(cell, now.cell))
  const quoted = new Map(
    place.inColumn
      .filter((one) => one !== place && isRival(one.cell, place.cell))
      .map(({ cell }) => [cell.label, Math.sign(cell.value - place.cell.value)]),
  )
  const sideOf = ({ value }: Cell): number => Math.sign(value - now.cell.value)
  const sides = new Set([...quoted.values(), 0])
  const crossed = rivals.find((one) => (quoted.get(one.label) ?? sideOf(one)) !== sideOf(one))
  // It was at an end of the quoted rows, and another row lies beyond that end.
  const beyond = rivals.find((one) => !quoted.has(one.label) && !sides.has(sideOf(one)))
  const rival = crossed ?? beyond
  if (!rival) return []
  const { rank } = messages[language].replay
  if (!crossed && today.unmoved(quote))
    return [{ type: 'holds', remark: rank.unquoted(rival.label, rival.text), isUnchecked: true }]
  const placeAmong = (all: number[]): number => all.filter((side) => side > 0).length + 1
  const change = {
    label: rank.of(place.cell.label),
    from: rank.place(placeAmong([...quoted.values()]), quoted.size + 1),
    to: rank.place(
      placeAmong(rivals.map(sideOf)),
      rivals.length + 1,
      sideOf(rival) > 0 ? rival.label : undefined,
    ),
    source,
  }
  return [{ ...perhaps(changed([change], language), language), unjudged: [change] }]
}

function isRival(cell: Cell, own: Cell): boolean {
  const kindOf = ({ section, period, unit, currency, scale }: Cell): string =>
    [section, period, unit, currency, scale].join()
  return kindOf(cell) === kindOf(own) && !TOTAL_WORD.test(cell.label)
}

function verdictsOnRank(quote: Quote, at: number | undefined): Verdict[] {
  const { table: then, today, rerun, query, language, source } = quote
  const row = at === undefined ? undefined : then?.rows[at]
  if (!then || !row || !query || !rerun || rerun.hasSameData || isUncheckable(today)) return []
  const [grid] = gridsOf(today.document)
  // A series gains a row with each period, and ranks nothing.
  if (!grid || !labelOf(then, row) || then.columns.every(({ holds }) => holds !== 'labels'))
    return []
  const now = { ...then, columns: grid.columns, rows: grid.rows.map((one) => one.row) }
  const ranked = { quote, then, now, row, count: query.rowCount }
  const { isOrdered, isFiltered } = rerun.result
  const difference =
    (isOrdered && (otherPlace(ranked) ?? joinedInSign(ranked))) || (isFiltered && otherRows(ranked))
  if (!difference) return []
  const unjudged = [{ ...difference, source }]
  return [rerun.doubt ?? { ...perhaps(changed(unjudged, language), language), unjudged }]
}

/** Counted from the nearer end, so that a new last row leaves the first one first. */
function otherPlace({ quote, then, now, row, count }: Ranked): Difference | undefined {
  const sortedBy = now.columns.findIndex((_, column) => isSorted(valuesIn(now, column)))
  const place = placeIn(now, then, row)
  if (sortedBy < 0 || place < 0) return undefined
  const old = offsetOf(then, now, count) + then.rows.indexOf(row)
  const total = quote.rerun?.result.rowCount ?? now.rows.length
  const isFromTop = 2 * old < count
  const expected = isFromTop ? old : total - (count - old)
  const values = valuesIn(now, sortedBy)
  // Rows of one value come in any order.
  if (expected === place || values[expected] === values[place]) return undefined
  const { rank } = messages[quote.language].replay
  const above = now.rows[place - 1]
  return {
    label: rank.of(labelOf(then, row)),
    from: rank.place(old + 1, count),
    to: rank.place(place + 1, total, above && labelOf(now, above)),
  }
}

/** For a row at an end of the order, which alone was above zero, or below it. */
function joinedInSign({ quote, then, now, row }: Ranked): Difference | undefined {
  if (then.rows.length < 2 || (row !== then.rows[0] && row !== then.rows.at(-1))) return undefined
  for (const [column, { heading }] of then.columns.entries()) {
    const signOf = (table: Table, one: Row): number =>
      Math.sign(cellAt(table, one, column)?.value ?? 0)
    const sign = signOf(then, row)
    const alikeIn = (table: Table): Row[] => table.rows.filter((one) => signOf(table, one) === sign)
    if (sign === 0 || alikeIn(then).length > 1 || alikeIn(now).length < 2) continue
    const label = messages[quote.language].replay.rank.bySign(heading, sign > 0)
    return { label, from: labelOf(then, row), to: namesOf(now, alikeIn(now)) }
  }
  return undefined
}

function otherRows({ quote, then, now, count }: Ranked): Difference | undefined {
  const label = messages[quote.language].replay.rank.passing
  const total = quote.rerun?.result.rowCount ?? now.rows.length
  if (then.rows.length < count)
    return total === count ? undefined : { label, from: `${count}`, to: `${total}` }
  const isSame = total === count && then.rows.every((row) => placeIn(now, then, row) >= 0)
  return isSame ? undefined : { label, from: namesOf(then, then.rows), to: namesOf(now, now.rows) }
}

/** A result is cut into passages of one length, and a quote does not say which it is. Most of its rows do. */
function offsetOf(then: Table, now: Table, count: number): number {
  const shifts = then.rows
    .flatMap((row, at) => {
      const place = placeIn(now, then, row)
      return place < 0 ? [] : place - at
    })
    .sort((one, other) => one - other)
  const median = shifts[Math.floor(shifts.length / 2)] ?? 0
  const nearest = Math.round(median / ROWS_AN_EXCERPT) * ROWS_AN_EXCERPT
  return Math.max(0, Math.min(nearest, count - then.rows.length))
}

function placeIn(now: Table, then: Table, row: Row): number {
  const name = labelsOf(then, row).join('\n')
  const places =
    placesByName.get(now) ?? new Map(now.rows.map((one, at) => [labelsOf(now, one).join('\n'), at]))
  placesByName.set(now, places)
  return places.get(name) ?? -1
}

function valuesIn(table: Table, column: number): (number | undefined)[] {
  return table.rows.map((row) => cellAt(table, row, column)?.value)
}

function isSorted(all: (number | undefined)[]): boolean {
  const values = all.filter((value) => value !== undefined)
  const goes = (way: number): boolean =>
    values.every((value, at) => way * (value - (values[at - 1] ?? value)) >= 0)
  return values.length > 1 && (goes(1) || goes(-1))
}

function namesOf(table: Table, rows: Row[]): string {
  return clip(rows.map((row) => labelOf(table, row)).join('; '), MAX_NAMES_CHARACTERS)
}
