import { linesOf } from '../evidence/draft.ts'
import type { Line, Outcome, Removed, Usage } from '../evidence/report.ts'
import type { Place, Source } from '../evidence/source.ts'
import { isClaim } from '../evidence/statement.ts'
import type { Language } from '../i18n/language.ts'
import { titleOf, toMarkdown } from './outcome-markdown.ts'

/** What `riset ask --json` prints. Programs rely on it: add fields, and never change one. */
export interface OutcomeJson {
  mode: 'written' | 'quotes-only'
  title: string
  language: Language
  markdown: string
  claims: Omit<Line, 'cells'>[]
  sources: (Source & { n: number })[]
  removed: Removed[]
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
    claims: claims.map(({ kind, text, citations, working }) => ({
      kind,
      text,
      citations,
      working,
    })),
    sources: report?.sources.map((source, index) => ({ n: index + 1, ...source })) ?? [],
    removed: report?.removed ?? [],
    gaps: report?.gaps.map((gap) => gap.text) ?? [],
    caveats: outcome.caveats,
    searched: outcome.searched,
    usage: outcome.usage,
  }
}
