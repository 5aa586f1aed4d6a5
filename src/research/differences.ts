import { messages } from '../i18n/messages.ts'
import { uniqueBy } from '../lib/text.ts'
import { numberSources, quotePassages } from '../report/assemble.ts'
import { differenceText, type StoredComparison, tallyText } from '../report/difference.ts'
import { linesOf, type Section } from '../report/draft.ts'
import { withoutAddresses } from '../report/links.ts'
import type { Conclusion, Line, Report } from '../report/report.ts'
import { isClaim } from '../report/statement.ts'
import type { Run } from './run.ts'

// A model may leave a difference out at any step, so code gives the reader the count and the rest.

type Stored = StoredComparison['differences'][number]

const FOUND_NOTHING = ['nothingFound', 'searchUnavailable', 'nowhereToSearch']

export function withDifferences(run: Run, conclusion: Conclusion): Conclusion {
  const { passageStore, sourcePolicy, verifyContext } = run
  const comparisons = uniqueBy(
    run.slices.flatMap(({ steps }) => steps.flatMap(({ comparison }) => comparison ?? [])),
    ({ cites }) => cites.join(),
  ).filter(({ cites }) =>
    passageStore.lookUp(cites).every((one) => sourcePolicy.allows(one.source)),
  )
  const report = comparisons.length > 0 && reportIn(conclusion)
  if (!report) return conclusion

  const words = messages[verifyContext.language]
  const { cite, joinedWith } = numberSources([...run.history.sources, ...report.sources])
  const fact = (text: string, cites: string[]): Line => ({
    kind: 'fact',
    text: withoutAddresses(text),
    citations: passageStore.lookUp(cites).map(cite),
  })
  const claims =
    report.mode === 'written' ? [...linesOf(report).filter(isClaim), ...rowsOf(report)] : []
  const sections = comparisons.flatMap((comparison): Section<Line>[] => {
    const { count, cites, differences } = comparison
    const cut =
      differences.length < (count ?? 0) ? words.comparing.onlyFirst(differences.length) : ''
    const tally = fact(`${tallyText(comparison, words)} ${cut}`.trim(), cites)
    const rest = differences
      .filter((one) => hasTwin(one, differences) || !claims.some((claim) => states(claim, one)))
      .map((one) => fact(differenceText(one, words), one.cites))
    const heading = rest.length < differences.length ? words.comparing.notMentioned : undefined
    return [
      sectionOf(words.comparing.heading, [tally]),
      ...(rest.length > 0 ? [{ ...sectionOf(heading, rest), form: 'steps' as const }] : []),
    ]
  })
  const { searched, caveats, canRetry } = conclusion
  return {
    ...(conclusion.type === 'report' ? conclusion : { searched, caveats, canRetry }),
    type: 'report',
    report: {
      ...report,
      sections: [...report.sections, ...sections],
      sources: joinedWith(report.sources),
    },
  }
}

/** A row of a table states its cells together, such as an old value and a new one. */
function rowsOf({ sections }: Report): Line[] {
  const rows = sections.flatMap(({ table }) => table?.body ?? [])
  return rows.map(({ cells }) => {
    const lines = cells.flatMap((cell) => cell.lines)
    const text = lines.map((line) => line.text).join(' ')
    return { kind: 'fact', text, citations: lines.flatMap(({ citations }) => citations) }
  })
}

/** Something was found, though no researcher recorded it. */
function reportIn(conclusion: Conclusion): Report | undefined {
  if (conclusion.type === 'report') return conclusion.report
  const isEmptyHanded = conclusion.type === 'no-report' && FOUND_NOTHING.includes(conclusion.why)
  return isEmptyHanded ? { ...quotePassages([], []), mode: 'written' } : undefined
}

/**
 * To cite a difference is not to state it: a row may have two, and a sentence may cite them all.
 * So a claim must have what changed, or else be about nothing else. In doubt it is said twice.
 */
function states({ text, citations }: Line, { type, cites, was, now, edits }: Stored): boolean {
  const cited = new Set(citations.map(({ passage }) => passage))
  if (cites.length === 0 || !cites.every((id) => cited.has(id))) return false
  if (type !== 'changed') return cited.size === cites.length
  const said = new Set(tokensOf(text))
  const changed = (edits ?? [{ was, now }]).flatMap((edit) => tokensOf(`${edit.was} ${edit.now}`))
  return changed.length > 0 && changed.every((token) => said.has(token))
}

/** Two cells of a row may change alike, and a claim on one would pass for both. */
function hasTwin(one: Stored, all: Stored[]): boolean {
  const keyOf = ({ cites, was, now }: Stored): string => [...cites, was, now].join('\n')
  return all.some((other) => other !== one && keyOf(other) === keyOf(one))
}

/** A report may write a figure in the other language's notation. */
function tokensOf(text: string): string[] {
  const tokens = text.toLowerCase().match(/\d+(?:[.,]\d+)*|\p{L}+/gu) ?? []
  return tokens.map((token) => token.replace(/[.,](?=\d{3}\b)/g, '').replace(',', '.'))
}

function sectionOf(heading: string | undefined, body: Line[]): Section<Line> {
  const line = heading ? { kind: 'heading' as const, text: heading, citations: [] } : undefined
  return { heading: line, body, table: undefined }
}
