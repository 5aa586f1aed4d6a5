import { createHash } from 'node:crypto'
import type { Language } from '../../i18n/language.ts'
import type { CellValue } from '../cells.ts'
import { chartPointsOf } from '../chart-points.ts'
import { titleOf } from '../document/from-outcome.ts'
import { linesOf, linesOfSection, underHeadings } from '../draft.ts'
import {
  type Citation,
  type FigureCounts,
  FORMAT_VERSION,
  type Line,
  type NumberedSource,
  type Outcome,
  type Removed,
  type Report,
  type Usage,
  type Working,
  type WorkingInput,
} from '../report.ts'
import type { Place } from '../source.ts'
import { isClaim } from '../statement.ts'
import { toMarkdown } from './outcome-markdown.ts'

type CitationJson = Omit<Citation, 'passage' | 'table' | 'marks'>

interface ClaimJson {
  kind: string
  text: string
  citations: CitationJson[]
  /** For a value in a table. */
  cell?: CellValue
  working?: Omit<Working, 'inputs'> & {
    inputs: (Omit<WorkingInput, 'citations'> & { citations: CitationJson[] })[]
  }
  /** For a judgement: the places in `claims` of those that it rests on. */
  basis?: number[]
  unsourced?: string[]
  wrongSum?: Line['wrongSum']
  digest: string
}

/** The parts of a claim that people read. */
interface Worded {
  text: string
  citations: { quote: string }[]
  cell?: { text: string; value?: number }
  working?: {
    sum: string
    inputs: { figure: string; label: string }[]
    calculations?: { value: number }[]
  }
}

/** What `riset ask --json` prints. Programs rely on it: add fields, and never change one. */
export interface OutcomeJson {
  version: number
  mode: 'written' | 'quotes-only'
  title: string
  language: Language
  markdown: string
  claims: ClaimJson[]
  chartPoints: ClaimJson[]
  /** The title and the headings, each with the places in `claims` of those beneath it. */
  headings: { text: string; claims: number[] }[]
  sources: NumberedSource[]
  removed: Removed[]
  /** Null where no figures were counted, as in a report of quotes. */
  figures: FigureCounts | null
  gaps: string[]
  caveats: string[]
  searched: Place[]
  usage: Usage
  /** Of the title, the Markdown and the number of claims. */
  digest: string
}

export function toJson(outcome: Outcome): OutcomeJson {
  const { corrections } = outcome
  const report = outcome.type === 'report' ? outcome.report : undefined
  const claims = report ? linesOf(report).filter(isClaim) : []
  const [title, markdown] = [titleOf(outcome), toMarkdown(outcome)]
  return {
    version: report ? (report.version ?? 1) : FORMAT_VERSION,
    mode: report?.mode ?? 'quotes-only',
    title,
    language: outcome.language,
    markdown,
    claims: claims.map((line) => claimOf(line, claims)),
    chartPoints: report
      ? chartPointsOf(report, outcome.language).map((line) => claimOf(line, []))
      : [],
    headings: report ? headingsOf(report, claims) : [],
    sources: report?.sources ?? [],
    removed: report?.removed ?? [],
    figures: report?.figures ?? null,
    gaps: report?.gaps.map((gap) => gap.text) ?? [],
    caveats: [
      ...(corrections ? [corrections.lead, ...corrections.claims] : []),
      ...outcome.caveats,
    ],
    searched: outcome.searched,
    usage: outcome.usage,
    digest: digestOf([title, markdown, claims.length]),
  }
}

/** It shows an edit by hand. It is no signature, since anyone can work it out again. */
export function digestOf(parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts).normalize()).digest('hex').slice(0, 16)
}

export function digestOfClaim({ text, citations, cell, working }: Worded): string {
  return digestOf([
    text,
    citations.map(({ quote }) => quote),
    [cell?.text, cell?.value],
    working?.sum,
    working?.inputs.map(({ figure, label }) => [figure, label]),
    working?.calculations?.map(({ value }) => value),
  ])
}

function claimOf(line: Line, claims: Line[]): ClaimJson {
  const { kind, text, citations, cell, working, unsourced, wrongSum } = line
  const quoted = (all: Citation[]): CitationJson[] =>
    all.map(({ passage: _passage, table: _table, marks: _marks, ...citation }) => citation)
  const inputs = working?.inputs.map((input) => ({ ...input, citations: quoted(input.citations) }))
  const shown = working && inputs && { ...working, inputs }
  const claim = { kind, text, citations: quoted(citations), cell, working: shown }
  return {
    ...claim,
    basis: basisOf(line, claims),
    unsourced,
    wrongSum,
    digest: digestOfClaim(line),
  }
}

function headingsOf({ title, sections }: Report, claims: Line[]): OutcomeJson['headings'] {
  const headed = underHeadings(sections).map((group) => ({
    heading: group[0]?.heading,
    lines: group.flatMap(linesOfSection),
  }))
  return [{ heading: title, lines: claims }, ...headed].flatMap(({ heading, lines }) =>
    heading
      ? { text: heading.text, claims: lines.filter(isClaim).map((one) => claims.indexOf(one)) }
      : [],
  )
}

/** Two claims may have the same words and other sources. A judgement cites all that its basis does. */
function basisOf({ basis, citations }: Line, claims: Line[]): number[] | undefined {
  const cited = new Set(citations.map(({ passage }) => passage))
  return basis?.flatMap((text) => {
    const alike = claims.filter((one) => one.kind !== 'judgement' && one.text === text)
    const own = alike.find((one) => one.citations.some(({ passage }) => cited.has(passage)))
    return alike.length > 0 ? claims.findIndex((one) => one === (own ?? alike[0])) : []
  })
}
