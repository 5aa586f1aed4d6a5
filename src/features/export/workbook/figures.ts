import type { Language } from '../../../i18n/language.ts'
import { grouped, unique, uniqueBy } from '../../../lib/text.ts'
import type { Quantity } from '../../../report/cited-amounts.ts'
import type { Part, ReportDocument, Sentence } from '../../../report/document/document.ts'
import { wordsIn } from '../../../report/figures/words.ts'
import type { Citation, Datum, Line, WorkingInput } from '../../../report/report.ts'
import { isClose, quantitiesIn, quantityFrom } from './quantity.ts'
import { amountsIn, keyOf, type Reading, readingsIn, readingsOfQuote } from './readings.ts'
import { type TableValue, valuesOf } from './table-values.ts'

// Claims, tables, calculations and charts often take the same figure. This finds each once.

export interface Figure {
  /** From 1, in the order in which the report takes them. */
  n: number
  name: string
  period?: string
  /** As its first source gives it. */
  quantity: Quantity
  /** Whether its unit is the report's, since no source states one. */
  isUnitOwn: boolean
  readings: Reading[]
  /** The first claim that takes it. */
  line?: Line
}

export interface Figures {
  all: Figure[]
  /** All that a claim takes. */
  of: (line: Line) => Figure[]
  /** The claims whose results a judgement repeats. */
  workedFor: (line: Line) => Line[]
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
  const all = groupsOf(uses, (use) => keysOf(use, document.data)).map((group, at) => {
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
  const lines = partsOf(document).flatMap(linesIn)
  /** For each amount of a judgement, the claim that has it and the figures that it is there. None if it is a result. */
  const repeatedIn = ({ citations }: Line): { basis: Line; own: Figure[] }[] =>
    citations
      .flatMap((citation) => citation.figures ?? [])
      .flatMap(({ claim }) => {
        const basis = claim && lines.find((one) => !one.basis && one.text === claim.text)
        if (!basis) return []
        const own = [...figures].flatMap(([{ line, readings }, figure]) =>
          line === basis && readings.some(({ said }) => said?.text === claim.figure) ? figure : [],
        )
        return { basis, own }
      })
  const workedFor = (line: Line): Line[] =>
    repeatedIn(line).flatMap(({ basis, own }) => (basis.working && own.length === 0 ? basis : []))
  const of = (line: Line): Figure[] =>
    unique([
      ...(ofLines.get(line) ?? []),
      ...repeatedIn(line).flatMap(({ own }) => own),
      ...workedFor(line).flatMap((basis) =>
        (basis.working?.inputs ?? []).flatMap((input) => owned.get(input) ?? []),
      ),
    ])
  return { all, of, workedFor, behind: (one) => owned.get(one) }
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
  const { text, citations, cell, was, working } = line
  const inputs = (working?.inputs ?? []).flatMap((input) => {
    const quantity = quantityOfInput(input, language)
    const said = quantity && { name: input.label, period: input.period, quantity }
    return said ? useOf(input, said, input.citations) : []
  })
  const { name = '', quantity } = value ?? {}
  // A value that was worked out is no figure of a source.
  const ofValue =
    quantity && !working
      ? useOf(line, { name, period: cell?.period, quantity }, citations, cell?.value)
      : []
  const ofText = quantity ? [] : usesOfText(cell?.text ?? text, citations, language)
  const earlier = was ? usesOfText(was.text, was.citations, language) : []
  return [...ofValue, ...inputs, ...ofText, ...earlier].map((use) => ({ ...use, line }))
}

/** A use for each of its amounts, with all the sources that give it alike. */
function usesOfText(text: string, citations: Citation[], language: Language): Use[] {
  const amounts = amountsIn(text, language)
  const all = citations.flatMap((citation) =>
    citation.quote === text ? readingsOfQuote(citation) : readingsIn(citation, amounts),
  )
  // With no record, nothing tells which of a source's equal cells is meant.
  const isCertain = ({ citation, quantity, key }: Reading): boolean =>
    citation.figures !== undefined ||
    citation.quote === text ||
    !all.some(
      (one) =>
        one.key !== key &&
        one.citation.source === citation.source &&
        one.quantity.amount === quantity.amount,
    )
  const alike = grouped(
    all.filter(isCertain),
    ({ key, said, quantity: { amount, unit }, period }) =>
      said ? JSON.stringify([said.text, amount, unit, period]) : key,
  )
  // A sentence may say one number twice, of two things.
  const isOne = (some: Reading[]): boolean =>
    unique(some.map(({ citation }) => citation.source)).length === some.length &&
    amounts.filter((amount) => amount === some[0]?.said?.amount).length <= 1
  return alike
    .flatMap((some) => (isOne(some) ? [some] : some.map((one) => [one])))
    .map((some) => ({ readings: some }))
}

function useOfDatum(datum: Datum): Use[] {
  const { period, citations } = datum
  const said = { name: nameOf(datum), period, quantity: quantityFrom(datum) }
  return useOf(datum, said, citations).map((use) => ({ ...use, key: keyOfDatum(datum) }))
}

function nameOf({ subject, measure }: Datum): string {
  return [subject, measure].filter(Boolean).join(', ')
}

function keyOfDatum(datum: Datum): string {
  return JSON.stringify([nameOf(datum).toLowerCase(), datum.period, datum.value, datum.unit])
}

/** A figure whose cell or clause was not recorded is kept as the report has it, with its passage. */
function useOf(owner: Owner, said: Said, citations: Citation[], exact?: number): Use[] {
  const amount = exact ?? said.quantity.amount
  const given = citations.flatMap((citation) => {
    const own = readingsIn(citation, [amount])
    return citation.figures || own.length === 1 ? own : []
  })
  // A second source may give it with other digits.
  const size = Math.abs(given[0]?.quantity.amount ?? amount)
  const readings = given.filter(({ quantity }) => isClose(Math.abs(quantity.amount), size))
  if (readings.length > 0) return [{ owner, said, readings }]
  const key = (citation: Citation): string => keyOf(citation, said.name, said.period ?? '', size)
  const unplaced = citations.map((citation) => ({ ...said, citation, key: key(citation) }))
  return unplaced.length > 0 ? [{ owner, said, readings: unplaced }] : []
}

function keysOf({ readings, key }: Use, data: Datum[]): string[] {
  return [
    ...readings.flatMap((one) => [one.key, ...keysBehindQuery(one), ...measuredAt(one, data)]),
    ...(key ? [key] : []),
  ]
}

/** Equal for a cell and a query's copy of it, whose heading may have an alias before it and a unit after. */
function keysBehindQuery({ citation, cell, period, quantity, isComputed }: Reading): string[] {
  if (!cell?.row || !period || isComputed) return []
  const heading = cell.column.replace(/ ?\([^()\d]*\)/g, '')
  const headings = citation.query ? [heading, heading.replace(/^[^,]*, /, '')] : [heading]
  return headings.map((one) =>
    keyOf(
      { ...citation, query: undefined },
      cell.section ?? '',
      cell.row,
      one,
      period,
      quantity.amount,
    ),
  )
}

/**
 * A source may print a figure in two tables. A cell is a measurement's if it has its value, its period and
 * all its words, and its row says nothing more: an "adjusted" profit may be equal, and is another figure.
 */
function measuredAt({ citation, cell, period, quantity }: Reading, data: Datum[]): string[] {
  const equal = data.filter(
    (datum) =>
      datum.value === quantity.amount &&
      datum.period === period &&
      datum.citations.some(({ source }) => source === citation.source),
  )
  if (!cell || equal.length === 0) return []
  const [only, another] = equal.filter((datum) => {
    const around = datum.citations.flatMap(({ caption, cells = [] }) => [
      caption,
      ...cells.flatMap(({ row, column }) => [row, column]),
    ])
    return (
      isAmong(nameOf(datum), [cell.caption, cell.section, cell.row, cell.column]) &&
      isAmong(cell.row, [nameOf(datum), ...around])
    )
  })
  return only && !another ? [keyOfDatum(only)] : []
}

function isAmong(name: string, texts: (string | undefined)[]): boolean {
  const words = wordsIn(texts.join('\n'))
  return [...wordsIn(name)].every((word) => words.has(word))
}

/** Uses that share a place or a key, even through others, in the order of their first. */
function groupsOf(uses: Use[], keysIn: (use: Use) => string[]): Use[][] {
  const parents = [...uses.keys()]
  const rootOf = (at: number): number => (parents[at] === at ? at : rootOf(parents[at] ?? at))
  const firsts = new Map<string, number>()
  for (const [at, use] of uses.entries()) {
    for (const one of keysIn(use)) {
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
  const isTurned = first.isSignOpen && ((said?.quantity ?? first.said)?.amount ?? 0) < 0
  const { amount } = first.quantity
  const given = readings.find(({ quantity }) => quantity.unit)?.quantity.unit
  const told = uses
    .flatMap((use) => [use.said?.quantity, ...use.readings.map((one) => one.said)])
    .find((one) => one?.unit && (one.unit !== '%' || first.quantity.scale === 1))
  const unit = given ?? told?.unit ?? ''
  const line = uses.find((use) => use.line)?.line
  const isBare =
    first.quantity.isBare && (said ? said.quantity.isBare : line?.text.includes(first.text ?? ''))
  return {
    n,
    name: said?.name || first.name,
    period: first.period ?? said?.period,
    quantity: { ...first.quantity, amount: isTurned ? -amount : amount, unit, isBare },
    isUnitOwn: !given && unit !== '',
    readings,
    line,
  }
}
