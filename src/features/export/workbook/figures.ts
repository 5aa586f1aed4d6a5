import type { Language } from '../../../i18n/language.ts'
import { grouped, unique, uniqueBy } from '../../../lib/text.ts'
import type { Part, ReportDocument, Sentence } from '../../../report/document/document.ts'
import { wordsIn } from '../../../report/figures/words.ts'
import type { Citation, Datum, Line, WorkingInput } from '../../../report/report.ts'
import { conversion, isClose, type Quantity, quantitiesIn, quantityFrom } from './quantity.ts'
import { keyOf, MOST_ROUNDING, type Reading, readingsFor, readingsIn } from './readings.ts'
import { type TableValue, valuesOf } from './table-values.ts'

// Claims, tables, calculations and charts often take the same figure. This finds each once.

export interface Figure {
  /** From 1, in the order in which the report takes them. */
  n: number
  name: string
  period?: string
  /** As its first source gives it. */
  quantity: Quantity
  readings: Reading[]
  /** The first claim that takes it. */
  line?: Line
}

export interface Figures {
  all: Figure[]
  /** All that a claim takes. */
  of: (line: Line) => Figure[]
  /** The one that a table's value, a calculation's input or a measurement is. */
  behind(owner: Owner): Figure | undefined
}

type Owner = Line | WorkingInput | Datum

/** What the report says of one figure. */
interface Said {
  name: string
  period?: string
  quantity: Quantity
}

/** Readings that are known to be of one figure. */
interface Use {
  readings: Reading[]
  line?: Line
  owner?: Owner
  said?: Said
  /** Measurements of one thing share it, whatever their sources. */
  key?: string
}

export function figuresIn(document: ReportDocument): Figures {
  const { language } = document
  const uses = [
    ...partsOf(document).flatMap((part) => usesIn(part, language)),
    ...document.data.flatMap(useOfDatum),
  ]
  const figures = new Map<Use, Figure>()
  const all = groupsOf(uses).map((group, at) => {
    const figure = figureOf(group, at + 1)
    for (const use of group) figures.set(use, figure)
    return figure
  })
  const ofLines = new Map<Line, Figure[]>()
  const owned = new Map<Owner, Figure>()
  for (const [{ line, owner }, figure] of figures) {
    if (line) ofLines.set(line, [...(ofLines.get(line) ?? []), figure])
    if (owner) owned.set(owner, figure)
  }
  return { all, of: (line) => unique(ofLines.get(line) ?? []), behind: (one) => owned.get(one) }
}

export function partsOf({ sections }: ReportDocument): Part[] {
  return sections.flatMap(({ parts }) => parts)
}

/** The claims that it shows. */
export function linesIn(part: Part): Line[] {
  return sentencesIn(part).flatMap(({ line }) => line ?? [])
}

function sentencesIn(part: Part): Sentence[] {
  if (part.type === 'table') return part.rows.flat(2)
  if (part.type === 'list') return part.items
  if (part.type === 'quote') return [part.sentence]
  return 'sentences' in part ? part.sentences : []
}

/** As the calculation took it. Older reports kept only its text. */
export function quantityOfInput(input: WorkingInput, language: Language): Quantity | undefined {
  const [written] = quantitiesIn(input.figure, language)
  return written && { ...written, amount: input.value ?? written.amount }
}

function usesIn(part: Part, language: Language): Use[] {
  if (part.type === 'chart') return part.chart.points.flatMap(useOfDatum)
  if (part.type !== 'table') return linesIn(part).flatMap((line) => usesOfLine(line, language))
  return valuesOf(part, language)
    .flat(2)
    .flatMap((value) => (value.line ? usesOfLine(value.line, language, value) : []))
}

function usesOfLine(line: Line, language: Language, value?: TableValue): Use[] {
  const readings = readingsFor(line, language)
  const inputs = (line.working?.inputs ?? []).flatMap((input) => {
    const { label: name, period, citations, sentence } = input
    const quantity = quantityOfInput(input, language)
    if (!quantity) return []
    const candidates = citations
      .flatMap((citation) => readingsIn(citation, quantity.amount))
      .filter((one) => !sentence || one.sentence === sentence.replace(/\s+/g, ' '))
    return useOf(input, { name, period, quantity }, citations, candidates)
  })
  const own = value?.quantity ? useOfValue(line, value, value.quantity, readings) : []
  const claimed = quantitiesIn(line.cell?.text ?? line.text, language)
  const others = value?.quantity ? [] : readings.filter((one) => !value || isTold(one, claimed))
  const alike = grouped(others, ({ quantity: { amount, unit }, period, cell }) =>
    JSON.stringify([amount, unit, period, cell?.row]),
  ).flatMap((some) => (isOneFigure(some, claimed) ? [some] : some.map((one) => [one])))
  const uses = [...own, ...inputs, ...alike.map((some) => ({ readings: some }))]
  return uses.map((use) => ({ ...use, line }))
}

/** A value that was worked out is no figure of a source. */
function useOfValue(line: Line, { name }: TableValue, quantity: Quantity, taken: Reading[]): Use[] {
  if (line.working) return []
  const { citations, cell } = line
  const isTaken = taken.some((one) =>
    isClose(sizeOf(quantity), sizeOf(one.quantity, quantity), MOST_ROUNDING),
  )
  const candidates = isTaken ? taken : citations.flatMap((one) => readingsIn(one, quantity.amount))
  return useOf(line, { name, period: cell?.period, quantity }, citations, candidates, MOST_ROUNDING)
}

/** In the unit of `like`. */
function sizeOf({ amount, unit }: Quantity, like?: Quantity): number {
  return Math.abs(amount) * conversion(unit, like?.unit ?? unit)
}

/** A cell's statement also has the figures of its row's label and of its heading. */
function isTold({ quantity }: Reading, claimed: Quantity[]): boolean {
  return claimed.some((one) => isClose(sizeOf(one), sizeOf(quantity, one), MOST_ROUNDING))
}

/** Several sources give what a claim says once. */
function isOneFigure(alike: Reading[], claimed: Quantity[]): boolean {
  const told = claimed.filter((one) => alike.some((reading) => isTold(reading, [one])))
  const sources = unique(alike.map(({ citation }) => citation.source))
  return (
    sources.length === alike.length &&
    unique(told.map(({ amount }) => amount)).length === told.length
  )
}

function useOfDatum(datum: Datum): Use[] {
  const { subject, measure, period, value, unit, citations } = datum
  const name = [subject, measure].filter(Boolean).join(', ')
  const candidates = citations.flatMap((citation) => readingsIn(citation, value))
  const key = JSON.stringify([name.toLowerCase(), period, value, unit])
  const said = { name, period, quantity: quantityFrom(datum) }
  return useOf(datum, said, citations, candidates).map((use) => ({ ...use, key }))
}

/** A figure whose cell or clause cannot be told is kept as the report has it, with its passage. */
function useOf(
  owner: Owner,
  said: Said,
  citations: Citation[],
  candidates: Reading[],
  rounding?: number,
): Use[] {
  const size = sizeOf(said.quantity)
  const sized = ({ quantity }: Reading): number => sizeOf(quantity, said.quantity)
  const [nearest] = candidates
    .map(sized)
    .filter((one) => isClose(size, one, rounding))
    .sort((one, other) => Math.abs(one - size) - Math.abs(other - size))
  const equal = candidates.filter((one) => nearest !== undefined && isClose(sized(one), nearest))
  const readings = grouped(equal, ({ citation }) => citation.passage).flatMap((some) =>
    meantAmong(some, said),
  )
  if (readings.length > 0) return [{ owner, said, readings }]
  const key = (citation: Citation): string => keyOf(citation, said.name, said.period ?? '', size)
  const unplaced = citations.map((citation) => ({ ...said, citation, key: key(citation) }))
  return unplaced.length > 0 ? [{ owner, said, readings: unplaced }] : []
}

/** Of a passage's figures of one size, the one with the period and most of the words. None if two tie. */
function meantAmong(readings: Reading[], { name, period }: Said): Reading[] {
  const named = [...wordsIn(name)]
  const fitOf = (one: Reading): number =>
    (period && one.period === period ? named.length + 1 : 0) +
    named.filter((word) => one.words?.has(word)).length
  const best = Math.max(...readings.map(fitOf))
  const fitting = readings.filter((one) => fitOf(one) === best)
  return fitting.length === 1 ? fitting : []
}

/** Uses that share a place or a key, even through others, in the order of their first. */
function groupsOf(uses: Use[]): Use[][] {
  const parents = [...uses.keys()]
  const rootOf = (at: number): number => (parents[at] === at ? at : rootOf(parents[at] ?? at))
  const firsts = new Map<string, number>()
  for (const [at, { readings, key }] of uses.entries()) {
    for (const one of [...readings.map((reading) => reading.key), ...(key ? [key] : [])]) {
      const roots = [rootOf(firsts.get(one) ?? at), rootOf(at)]
      parents[Math.max(...roots)] = Math.min(...roots)
      firsts.set(one, Math.min(...roots))
    }
  }
  return grouped([...uses.entries()], ([at]) => `${rootOf(at)}`).map((group) =>
    group.map(([, use]) => use),
  )
}

/** The report's own name for it is taken only with the source's sign: 370 of "net loss" is no name for -370. */
function figureOf(uses: Use[], n: number): Figure {
  const readings = uniqueBy(
    uses.flatMap((use) => use.readings),
    ({ key }) => key,
  )
  const [first] = readings as [Reading]
  const said = [...uses.filter(({ key }) => key), ...uses]
    .flatMap((use) => use.said ?? [])
    .find(({ quantity }) => first.isSignOpen || quantity.amount * first.quantity.amount >= 0)
  const isTurned = first.isSignOpen && said && said.quantity.amount < 0
  const { amount } = first.quantity
  // A measurement may say what a bare count is of.
  const unit = first.quantity.unit || (uses.find(({ key }) => key)?.said?.quantity.unit ?? '')
  const line = uses.find((use) => use.line)?.line
  const isBare =
    first.quantity.isBare && (said ? said.quantity.isBare : line?.text.includes(first.text ?? ''))
  return {
    n,
    name: said?.name || first.name,
    period: first.period ?? said?.period,
    quantity: { ...first.quantity, amount: isTurned ? -amount : amount, unit, isBare },
    readings,
    line,
  }
}
