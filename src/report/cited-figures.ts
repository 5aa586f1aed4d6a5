import type { Language } from '../i18n/language.ts'
import { clip, oneLine, unique, uniqueBy } from '../lib/text.ts'
import { type CitedFigure, isAmount, isGivenThere, quantityOf } from './cited-amounts.ts'
import { linesOf } from './draft.ts'
import type { CheckedFigure } from './figures/check.ts'
import { bind } from './figures/clauses.ts'
import { type Evidence, figuresOf, type InProse, type InTable } from './figures/evidence.ts'
import { isPeriod } from './figures/mention.ts'
import { type Found, isInTable } from './figures/outcome.ts'
import { readClaim } from './published-claim.ts'
import { type Citation, type CitedCell, FORMAT_VERSION, type Line, type Report } from './report.ts'
import { isRereadable, type Passage, positionOf, sourcesOf } from './source.ts'
import { isClaim } from './statement.ts'
import { citedTableOf } from './tables/cited.ts'
import type { Column } from './tables/table.ts'

// Records in a report's citations where the figure check finds each figure: in which cell or clause.

/** A text that cites passages. `label` says what a bare figure is of. */
interface Citing {
  label?: string
  text: string
  citations: Citation[]
  /** Set for a line. */
  line?: Line
  /** Set for a calculation's input, whose cell or sentence is known. */
  cell?: Pick<InTable, 'row' | 'column'>
  sentence?: string
}

/** An amount at its place. */
type Placed = Pick<CitedFigure, 'said' | 'isSizeOpen'> & { found: Found }

interface Places {
  /** All that is marked, also the cells that a figure was worked out from. */
  found: Found[]
  amounts: Placed[]
}

type LookUp = (ids: string[]) => Passage[]
type Find = (citing: Citing) => Places

const MAX_CAPTION_LINE_CHARACTERS = 200

export function withCitedFigures(given: Report, language: Language, lookUp: LookUp): Report {
  const report = structuredClone(given)
  for (const line of unique(linesOf(report))) {
    if (report.mode === 'written') {
      recordIn(line, finder(language, lookUp))
      recordBasis(line, language)
    }
    if (isClaim(line)) recordForReplay(line, language, lookUp)
  }
  for (const { points } of report.charts ?? [])
    for (const { citations } of points) recordQuoted(citations, lookUp)
  return { ...report, version: FORMAT_VERSION }
}

/** Passages end with their thread, so the line itself keeps what it takes to check it again. */
function recordForReplay(line: Line, language: Language, lookUp: LookUp): void {
  const { kind, citations, working, basis } = line
  const all = [...citations, ...(working?.inputs.flatMap((input) => input.citations) ?? [])]
  if (kind !== 'judgement') recordQuoted(all, lookUp)
  const evidence =
    basis?.map((text) => ({ text })) ?? lookUp(citations.map(({ passage }) => passage))
  const isQuote = citations.some(({ quote }) => quote === line.text)
  const figures = isQuote ? [] : readClaim(line, language, evidence).figures
  line.unsourced = unique(figures.flatMap(({ status, text }) => (status === 'refused' ? text : [])))
}

function recordQuoted(citations: Citation[], lookUp: LookUp): void {
  for (const citation of citations) {
    const [passage] = lookUp([citation.passage])
    if (passage?.table && sourcesOf(passage).every(isRereadable))
      citation.quotedTable = passage.table
    if (passage?.comparison) citation.comparison = passage.comparison
  }
}

/** A passage is shown once for a line, so its first citation has the marks of all the line's parts. */
function recordIn(line: Line, find: Find): void {
  const { text, citations, working, was } = line
  const parts = [
    { part: line, ...find({ text, citations, line }) },
    ...(was ? [{ part: was, ...find(was) }] : []),
    ...(working?.inputs ?? []).map((part) => ({ part, ...find({ ...part, text: part.figure }) })),
  ]
  const all = parts.flatMap(({ found }) => found)
  if (all.length === 0) return
  const shown = new Set<string>()
  for (const { part, found, amounts } of parts) {
    part.citations = withCells(part.citations, found, amounts).map((whole) => {
      // A sentence may say more than its figures, and so rest on the other tables too.
      const citation = line.cell && !working ? narrowed(whole, found) : whole
      if (shown.has(citation.passage)) return citation
      shown.add(citation.passage)
      return { ...citation, ...marksOf(citation, within(citation, all)) }
    })
  }
}

/** A judgement is checked against the claims that it rests on, so its amounts are theirs. */
function recordBasis(line: Line, language: Language): void {
  const [first, ...others] = line.citations
  if (!line.basis || !first) return
  const basis = line.basis.map((text) => ({ text }))
  const figures = checkedIn({ text: line.text, line }, language, basis).flatMap((figure) => {
    const { found } = figure
    if (!found || isInTable(found) || !isStated(figure)) return []
    return { said: saidOf(figure), claim: { text: found.evidence.text, figure: found.text } }
  })
  if (figures.length > 0) line.citations = [{ ...first, figures }, ...others]
}

/** Of a join's tables, the one that all the cells found are made from. */
function narrowed(citation: Citation, found: Found[]): Citation {
  const [name, ...others] = unique(
    within(citation, found).map((one) => (isInTable(one) ? columnOf(one)?.from : undefined)),
  )
  return others.length > 0 ? citation : ofOneTable(citation, name)
}

/** A citation of a join, with the source and the position of one of its tables. */
export function ofOneTable(citation: Citation, name: string | undefined): Citation {
  const table = citation.query?.tables.find((one) => one.name === name)
  if (!table) return citation
  const { page: _page, slide: _slide, sheet: _sheet, isOcr: _isOcr, ...rest } = citation
  return { ...rest, source: table.source, ...positionOf(table), isOfOneTable: true }
}

function columnOf({ table, column }: InTable): Column | undefined {
  return table.columns[column]
}

type Claimed = CheckedFigure & { isAmount: boolean }

/** Its own figures, without those of its label, or of a table's row and heading. */
function checkedIn(
  { label, text, line }: Omit<Citing, 'citations'>,
  language: Language,
  evidence: Evidence[],
): Claimed[] {
  const lead = label ? `${label}: ` : ''
  const cell = line?.cell
  const own = cell && text.endsWith(cell.text) ? cell.text : cell && text.split(' ').at(-1)
  const start = own ? text.length - own.length : lead.length
  const read = readClaim({ text: lead + text, cell }, language, evidence)
  return read.figures
    .filter(({ bound }) => (read.placeInClaim(bound.start) ?? -1) >= start)
    .map((figure) => {
      // Four digits that were found in a cell of figures are no year.
      const isCount = figure.isYear && isInTable(figure.found)
      return { ...figure, isAmount: isCount || isAmount(figure.bound, read.text) }
    })
}

function isStated(figure: Claimed): boolean {
  return figure.isAmount && isGivenThere(figure)
}

function saidOf({ text, bound }: CheckedFigure): CitedFigure['said'] {
  return { text, ...quantityOf(bound) }
}

function finder(language: Language, lookUp: LookUp): Find {
  return (citing) => {
    const { text, citations, line, cell, sentence } = citing
    const passages = lookUp(citations.map(({ passage }) => passage))
    if (cell) {
      const cells = figuresOf(passages).tables.flat()
      const found = cells.filter(({ row, column }) => row === cell.row && column === cell.column)
      const [bound] = bind(text, [language])
      const said = bound && { text, ...quantityOf(bound) }
      return { found, amounts: found.map((one) => ({ found: one, said })) }
    }
    const against = (evidence: Passage[]): Claimed[] =>
      checkedIn(citing, language, evidence).filter((figure) => isOwn(figure, line))
    const together = passages.length > 0 ? against(passages) : []
    const used = together.flatMap(placesOf).map(({ evidence }) => evidence)
    // The check names one place for a figure, and a second source may give it too.
    const alone = (passages.length > 1 ? passages : []).flatMap((passage) => {
      const isUsed = used.some(({ id }) => id === passage.id)
      return against([passage]).filter(({ status }) => !isUsed || status === 'matched')
    })
    // Elsewhere in the same source, the same digits may well be of something else.
    const isSecond = ({ status, bound, found }: Claimed): boolean =>
      status === 'matched' ||
      !together.some(
        (one) =>
          one.bound.start === bound.start &&
          one.found?.evidence.source?.location === found?.evidence.source?.location,
      )
    const amounts = [...together, ...alone.filter(isSecond)]
      .filter(isStated)
      .flatMap(placedOf)
      .filter(({ found }) => !sentence || (!isInTable(found) && found.sentence.text === sentence))
    return { found: [...together, ...alone].flatMap(placesOf), amounts: line?.basis ? [] : amounts }
  }
}

/** A passage may happen to have a result too, and other cells than its working's may happen to give it. */
function isOwn({ status, calculation }: CheckedFigure, line: Line | undefined): boolean {
  if (calculation && line?.basis) return false
  const mayBeResult = line?.working && (calculation || line.kind === 'estimate')
  return mayBeResult ? status === 'matched' : status !== 'refused'
}

function placedOf(figure: CheckedFigure): Placed[] {
  const { found } = figure
  const isSizeOpen =
    (figure.status === 'open' && (figure.doubt === 'scale' || figure.doubt === 'notation')) ||
    (isInTable(found) && found.cell.mayBeFraction)
  return found ? [{ found, said: saidOf(figure), ...(isSizeOpen && { isSizeOpen }) }] : []
}

/** A date is checked too, but is no figure to point at. */
function placesOf(figure: CheckedFigure): Found[] {
  const { found, calculation } = figure
  if (calculation) return calculation.inputs
  if (isInTable(found)) return isGivenThere(figure) ? [found] : []
  return found && !isPeriod(found.mention) ? [found] : []
}

function within({ passage }: Citation, found: Found[]): Found[] {
  return found.filter(({ evidence }) => evidence.id === passage)
}

function cellsAmong(found: Found[]): InTable[] {
  return uniqueBy(found.filter(isInTable), ({ row, column }) => `${row} ${column}`)
}

/** Gives each citation the cells that were found in its passage, and the place of each amount there. */
export function withCells(
  citations: Citation[],
  found: Found[],
  amounts: Placed[] = found.map((one) => ({ found: one })),
): Citation[] {
  return citations.map(({ figures: _figures, ...citation }) => {
    const cells = cellsAmong(within(citation, found))
    const figures = amounts
      .filter((one) => one.found.evidence.id === citation.passage)
      .map(({ found: place, ...amount }) => ({ ...amount, ...placeAmong(cells, place) }))
    return {
      ...citation,
      ...(cells[0] && { ...captionOf(cells[0]), cells: cells.map(citedCellOf) }),
      // An empty list tells that none of its cells is an amount of the claim.
      ...((cells[0] || figures[0]) && { figures: uniqueBy(figures, (one) => JSON.stringify(one)) }),
    }
  })
}

function placeAmong(cells: InTable[], found: Found): CitedFigure {
  if (!isInTable(found)) return { clause: clauseOf(found) }
  const { from: table, isComputed } = columnOf(found) ?? {}
  const cell = cells.findIndex(({ row, column }) => row === found.row && column === found.column)
  return { cell, ...(table && { table }), ...(isComputed && { isComputed }) }
}

export function clauseOf({ text, start, sentence }: InProse): NonNullable<CitedFigure['clause']> {
  const position = sentence.figures.findIndex((one) => one.start === start)
  return { text, sentence: sentence.text, position }
}

function captionOf({ table: { title, caption } }: InTable): Pick<Citation, 'caption'> {
  const lines = unique([...title, ...caption].slice(-4)).map((line) =>
    clip(oneLine(line), MAX_CAPTION_LINE_CHARACTERS),
  )
  return lines.length > 0 ? { caption: lines.join(' · ') } : {}
}

function citedCellOf({ cell }: InTable): CitedCell {
  const { label, heading, section, text, value, unit, currency, scale, period } = cell
  const known = { section: section || undefined, unit, currency, scale, period }
  return { row: label, column: heading, text, value, ...known }
}

function marksOf({ quote }: Citation, found: Found[]): Partial<Citation> {
  const cells = cellsAmong(found)
  const prose = found.filter((one): one is InProse => !isInTable(one))
  const marks = prose.flatMap((one) => markOf(one, quote))
  return {
    ...(cells[0] && { ...captionOf(cells[0]), table: citedTableOf(cells[0].table, cells, quote) }),
    marks: uniqueBy(marks, String).sort(([a], [b]) => a - b),
  }
}

/** A table's notes and wordy cells are read apart from its passage, so they are looked for in it. */
function markOf(found: InProse, quote: string): [start: number, end: number][] {
  const { evidence, isName, sentence, text } = found
  if (!evidence.table && !isName) return [[found.start, found.start + text.length]]
  const opening = quote.indexOf(sentence.text)
  const start = opening + sentence.text.indexOf(text)
  return opening < 0 ? [] : [[start, start + text.length]]
}
