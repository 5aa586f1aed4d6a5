import type { Language } from '../i18n/language.ts'
import { clip, oneLine, unique, uniqueBy } from '../lib/text.ts'
import { linesOf } from './draft.ts'
import { type CheckedFigure, checkFigures } from './figures/check.ts'
import { figuresOf, type InProse, type InTable } from './figures/evidence.ts'
import { isPeriod } from './figures/mention.ts'
import { type Found, isInTable } from './figures/outcome.ts'
import { readClaim } from './published-claim.ts'
import { type Citation, type CitedCell, FORMAT_VERSION, type Line, type Report } from './report.ts'
import { isRereadable, type Passage, positionOf, sourcesOf } from './source.ts'
import { isClaim } from './statement.ts'
import { citedTableOf } from './tables/cited.ts'

// Records in a report's citations where the figure check finds each figure: in which cell or clause.

/** A text that cites passages. `label` says what a bare figure is of. */
interface Citing {
  label?: string
  text: string
  citations: Citation[]
  /** Whether it holds a result of its own, which a passage may happen to have too. */
  isWorked?: boolean
  /** Set for a calculation's input, whose cell is known. */
  cell?: Pick<InTable, 'row' | 'column'>
}

type LookUp = (ids: string[]) => Passage[]
type Find = (citing: Citing) => Found[]

const MAX_CAPTION_LINE_CHARACTERS = 200

export function withCitedFigures(given: Report, language: Language, lookUp: LookUp): Report {
  const report = structuredClone(given)
  for (const line of unique(linesOf(report))) {
    if (report.mode === 'written') recordIn(line, finder(language, lookUp))
    if (isClaim(line)) recordForReplay(line, language, lookUp)
  }
  return { ...report, version: FORMAT_VERSION }
}

/** Passages end with their thread, so the line itself keeps what it takes to check it again. */
function recordForReplay(line: Line, language: Language, lookUp: LookUp): void {
  const { kind, citations, working, basis } = line
  const all = [...citations, ...(working?.inputs.flatMap((input) => input.citations) ?? [])]
  for (const citation of kind === 'judgement' ? [] : all) {
    const [passage] = lookUp([citation.passage])
    if (passage?.table && sourcesOf(passage).every(isRereadable))
      citation.quotedTable = passage.table
    if (passage?.comparison) citation.comparison = passage.comparison
  }
  const evidence =
    basis?.map((text) => ({ text })) ?? lookUp(citations.map(({ passage }) => passage))
  const isQuote = citations.some(({ quote }) => quote === line.text)
  const figures = isQuote ? [] : readClaim(line, language, evidence).figures
  line.unsourced = unique(figures.flatMap(({ status, text }) => (status === 'refused' ? text : [])))
}

/** A passage is shown once for a line, so its first citation has the marks of all the line's parts. */
function recordIn(line: Line, find: Find): void {
  const { text, citations, working, was } = line
  const parts = [
    { part: line, found: find({ text, citations, isWorked: working !== undefined }) },
    ...(was ? [{ part: was, found: find(was) }] : []),
    ...(working?.inputs ?? []).map((part) => ({
      part,
      found: find({ ...part, text: part.figure }),
    })),
  ]
  const all = parts.flatMap(({ found }) => found)
  if (all.length === 0) return
  const shown = new Set<string>()
  for (const { part, found } of parts) {
    part.citations = withCells(part.citations, found).map((whole) => {
      // A sentence may say more than its figures, and so rest on the other tables too.
      const citation = line.cell && !working ? narrowed(whole, found) : whole
      if (shown.has(citation.passage)) return citation
      shown.add(citation.passage)
      return { ...citation, ...marksOf(citation, within(citation, all)) }
    })
  }
}

/** Of a join's tables, the one that all the cells found are made from. */
function narrowed(citation: Citation, found: Found[]): Citation {
  const names = within(citation, found).map((one) =>
    isInTable(one) ? one.evidence.table?.columns[one.column]?.from : undefined,
  )
  const table = citation.query?.tables.find(({ name }) => name === names[0])
  if (!table || unique(names).length > 1) return citation
  const { page: _page, slide: _slide, sheet: _sheet, isOcr: _isOcr, ...rest } = citation
  return { ...rest, source: table.source, ...positionOf(table), isOfOneTable: true }
}

function finder(language: Language, lookUp: LookUp): Find {
  return ({ label, text, citations, isWorked, cell }) => {
    const passages = lookUp(citations.map(({ passage }) => passage))
    if (cell) {
      const cells = figuresOf(passages).tables.flat()
      return cells.filter(({ row, column }) => row === cell.row && column === cell.column)
    }
    const lead = label ? `${label}: ` : ''
    const against = (evidence: Passage[]): CheckedFigure[] =>
      checkFigures(lead + text, language, evidence).filter(
        ({ status, bound }) =>
          bound.start >= lead.length && (isWorked ? status === 'matched' : status !== 'refused'),
      )
    const together = passages.length > 0 ? against(passages).flatMap(placesOf) : []
    // The check names one place for a figure, and a second source may give it too.
    const alone = (passages.length > 1 ? passages : []).flatMap((passage) => {
      const isUsed = together.some(({ evidence }) => evidence.id === passage.id)
      return against([passage]).filter(({ status }) => !isUsed || status === 'matched')
    })
    return [...together, ...alone.flatMap(placesOf)]
  }
}

/** A date is checked too, but is no figure to point at. */
function placesOf({ found, calculation }: CheckedFigure): Found[] {
  if (calculation) return calculation.inputs
  return found && (isInTable(found) || !isPeriod(found.mention)) ? [found] : []
}

function within({ passage }: Citation, found: Found[]): Found[] {
  return found.filter(({ evidence }) => evidence.id === passage)
}

function cellsAmong(found: Found[]): InTable[] {
  return uniqueBy(found.filter(isInTable), ({ row, column }) => `${row} ${column}`)
}

/** Gives each citation the cells that were found in its passage. */
export function withCells(citations: Citation[], found: Found[]): Citation[] {
  return citations.map((citation) => {
    const cells = cellsAmong(within(citation, found))
    return cells[0]
      ? { ...citation, ...captionOf(cells[0]), cells: cells.map(citedCellOf) }
      : citation
  })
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
  const clauses = prose.map(({ text, sentence }) => ({ figure: text, sentence: sentence.text }))
  return {
    ...(clauses.length > 0 && { clauses: uniqueBy(clauses, (one) => JSON.stringify(one)) }),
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
