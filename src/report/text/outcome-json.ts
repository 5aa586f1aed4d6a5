import type { Language } from '../../i18n/language.ts'
import type { CellValue } from '../cells.ts'
import { titleOf } from '../document/from-outcome.ts'
import { linesOf } from '../draft.ts'
import type {
  Citation,
  FigureCounts,
  Line,
  NumberedSource,
  Outcome,
  Removed,
  Usage,
  Working,
  WorkingInput,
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
}

/** What `riset ask --json` prints. Programs rely on it: add fields, and never change one. */
export interface OutcomeJson {
  mode: 'written' | 'quotes-only'
  title: string
  language: Language
  markdown: string
  claims: ClaimJson[]
  sources: NumberedSource[]
  removed: Removed[]
  /** Null where no figures were counted, as in a report of quotes. */
  figures: FigureCounts | null
  gaps: string[]
  caveats: string[]
  searched: Place[]
  usage: Usage
}

export function toJson(outcome: Outcome): OutcomeJson {
  const report = outcome.type === 'report' ? outcome.report : undefined
  const claims = report ? linesOf(report).filter(isClaim) : []
  return {
    mode: report?.mode ?? 'quotes-only',
    title: titleOf(outcome),
    language: outcome.language,
    markdown: toMarkdown(outcome),
    claims: claims.map(claimOf),
    sources: report?.sources ?? [],
    removed: report?.removed ?? [],
    figures: report?.figures ?? null,
    gaps: report?.gaps.map((gap) => gap.text) ?? [],
    caveats: outcome.caveats,
    searched: outcome.searched,
    usage: outcome.usage,
  }
}

function claimOf({ kind, text, citations, cell, working }: Line): ClaimJson {
  const quoted = (all: Citation[]): CitationJson[] =>
    all.map(({ passage: _passage, table: _table, marks: _marks, ...citation }) => citation)
  const inputs = working?.inputs.map((input) => ({ ...input, citations: quoted(input.citations) }))
  const shown = working && inputs && { ...working, inputs }
  return { kind, text, citations: quoted(citations), cell, working: shown }
}
