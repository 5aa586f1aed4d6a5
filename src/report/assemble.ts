import { messages } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import type { Operand } from './calculation/operand.ts'
import { linesOfTable, type ReportTable, type TableRow } from './cells.ts'
import type { Checks, VerifyContext } from './checks.ts'
import { linesOf, type Outline, type Section, underHeadings, withHeading } from './draft.ts'
import type { WrittenResult } from './estimate.ts'
import { isInTable } from './figures/outcome.ts'
import type {
  Citation,
  Line,
  NumberedSource,
  Removed,
  Report,
  Working,
  WorkingInput,
} from './report.ts'
import { identityOf, type Passage, positionOf } from './source.ts'
import { isClaim, replacedBy, type Statement } from './statement.ts'

/** Why each failing statement fails. */
export type Problems = ReadonlyMap<Statement, string>

type Cite = (ids: string[]) => Citation[]
type Publish = (statement: Statement | undefined) => Line[]

/** Builds the report from what passed, and lists the rest as removed. */
export function assembleReport(
  draft: Outline<Statement>,
  checks: Checks,
  problems: Problems,
  verifyContext: VerifyContext,
  earlier: NumberedSource[],
): Omit<Report, 'isUnreviewed'> {
  const { sources, cite } = numberSources(earlier)
  // Read once: a run's `passages` is a getter that filters all of the thread's.
  const { passages } = verifyContext
  const citeIds = (ids: string[]): Citation[] =>
    ids.flatMap((id) => passages.get(id) ?? []).map(cite)
  const replaced = replacedBy(linesOf(draft).filter((one) => !problems.has(one)))
  const publish: Publish = (statement) => {
    if (!statement || problems.has(statement) || replaced.has(statement)) return []
    const restsOn = unique(statement.restsOn.map((one) => replaced.get(one) ?? one))
    return [lineOf(statement, restsOn, checks, citeIds)]
  }

  return {
    mode: 'written',
    title: publish(draft.title)[0],
    answer: draft.answer.flatMap(publish),
    sections: publishSections(draft.sections, publish, verifyContext),
    disagreements: draft.disagreements.flatMap(publish),
    gaps: draft.gaps.flatMap(publish),
    scope: publish(draft.scope)[0],
    sources,
    claimsChecked: linesOf(draft).filter((line) => isClaim(line) || problems.has(line)).length,
    removed: [...problems].map(
      ([statement, reason]): Removed => ({
        text: checks.get(statement)?.text ?? statement.text,
        reason,
      }),
    ),
  }
}

/** A report that is the passages themselves. */
export function quotePassages(passages: Passage[], earlier: NumberedSource[]): Report {
  const { sources, cite } = numberSources(earlier)
  return {
    mode: 'quotes-only',
    title: undefined,
    answer: passages.map((passage) => ({
      kind: 'fact',
      text: passage.text,
      citations: [cite(passage)],
    })),
    sections: [],
    disagreements: [],
    gaps: [],
    scope: undefined,
    sources,
    isUnreviewed: false,
    claimsChecked: 0,
    removed: [],
  }
}

/** A source keeps the number that it had earlier in the thread. `sources` fills as they are cited. */
export function numberSources(earlier: NumberedSource[]): {
  sources: NumberedSource[]
  cite: (passage: Passage) => Citation
  /** The sources cited so far together with `others`, each once, by number. */
  joinedWith(others: NumberedSource[]): NumberedSource[]
} {
  const numbers = new Map(earlier.map((source) => [identityOf(source), source.n]))
  const sources: NumberedSource[] = []
  const numberOf = ({ source, isOcr }: Pick<Passage, 'source' | 'isOcr'>): number => {
    const n = numbers.get(identityOf(source)) ?? Math.max(0, ...numbers.values()) + 1
    numbers.set(identityOf(source), n)
    if (!sources.some((listed) => listed.n === n)) sources.push({ n, ...source })
    for (const listed of sources) if (listed.n === n && isOcr) listed.hasOcr = true
    sources.sort((a, b) => a.n - b.n)
    return n
  }
  const cite = (passage: Passage): Citation => {
    const { id, text, readAt } = passage
    const citation = {
      source: numberOf(passage),
      passage: id,
      quote: text,
      readAt,
      ...positionOf(passage),
    }
    if (!passage.query) return citation
    const { terms: _terms, tables, ...query } = passage.query
    const numbered = tables.map((table) => ({ ...table, source: numberOf(table) }))
    return { ...citation, query: { ...query, tables: numbered } }
  }
  const joinedWith = (others: NumberedSource[]): NumberedSource[] =>
    [...others, ...sources.filter(({ n }) => !others.some((other) => other.n === n))].sort(
      (a, b) => a.n - b.n,
    )
  return { sources, cite, joinedWith }
}

/** A heading stays while anything beneath it does. What loses its heading must not pass for more of the one before. */
function publishSections(
  sections: Section<Statement>[],
  publish: Publish,
  { language }: VerifyContext,
): Section<Line>[] {
  const { recommendations, otherFindings } = messages[language].report
  const published: Section<Line>[] = []
  for (const group of underHeadings(sections)) {
    const kept = group.flatMap((section) => publishSection(section, publish))
    const given = group[0]?.heading
    const text = kept.at(-1)?.form === 'recommendations' ? recommendations : otherFindings
    const isNeeded = given && published.some(({ heading }) => heading)
    const plain: Line | undefined = isNeeded ? { kind: 'heading', text, citations: [] } : undefined
    published.push(...withHeading(kept, publish(given)[0] ?? plain))
  }
  return published
}

function publishSection(section: Section<Statement>, publish: Publish): Section<Line>[] {
  const body = section.body.flatMap(publish)
  const table = section.table && publishTable(section.table, publish)
  if (!body.some(isClaim) && !table) return []
  return [{ ...section, heading: undefined, body, table }]
}

/** A value that failed leaves its place marked. A row goes only with its label. */
function publishTable(
  table: ReportTable<Statement>,
  publish: Publish,
): ReportTable<Line> | undefined {
  const [header] = publish(table.header)
  if (!header) return undefined
  const body = (table.body ?? []).flatMap((row): TableRow<Line>[] => {
    const [label] = publish(row.label)
    if (row.label && !label) return []
    const cells = row.cells.map((cell) => {
      const lines = cell.lines.flatMap(publish)
      return {
        lines,
        absence: lines.length < cell.lines.length ? 'removed' : cell.absence,
      } as const
    })
    return [{ label, cells }]
  })
  return linesOfTable({ header, body }).some(isClaim) ? { header, body } : undefined
}

function lineOf(statement: Statement, restsOn: Statement[], checks: Checks, cite: Cite): Line {
  const { kind, cells, blames } = statement
  const {
    text = statement.text,
    workings = [],
    cell = statement.cell,
  } = checks.get(statement) ?? {}
  const citations = isClaim(statement) ? cite(statement.cites) : []
  const basis = restsOn.map((one) => checks.get(one)?.text ?? one.text)
  const line = {
    kind,
    text,
    citations,
    cells,
    ...(cell && { cell }),
    ...(kind === 'judgement' && { basis }),
    ...(blames && { blames }),
  }
  return workings.length > 0 ? { ...line, working: workingFrom(workings, cite) } : line
}

/** A sentence may hold a change and a growth, whose inputs are then listed once. */
export function workingFrom(workings: WrittenResult[], cite: Cite): Working {
  const isSame = (one: Operand, other: Operand): boolean =>
    one === other || (one.found === other.found && one.label === other.label && !one.name)
  const all = workings.flatMap(({ operands }) => operands)
  const inputs = all.filter((one, at) => all.findIndex((other) => isSame(one, other)) === at)
  return {
    sum: workings.map(({ sum }) => sum).join('; '),
    inputs: inputs.map((operand) => inputOf(operand, cite)),
    calculations: workings.map(({ method, sum, operands, value }) => ({
      ...method,
      sum,
      inputs: operands.map((one) => inputs.findIndex((other) => isSame(one, other))),
      value,
    })),
  }
}

function inputOf(operand: Operand, cite: Cite): WorkingInput {
  const { figure, label, name, amount, period, labelPeriod, found, cites } = operand
  const id = found?.evidence.id
  const input = {
    figure,
    label,
    citations: cite(id ? [id] : cites),
    ...(name && { name }),
    value: amount,
    period: period ?? labelPeriod,
  }
  if (!found || !id) return input
  if (!isInTable(found)) return { ...input, sentence: found.sentence.text }
  const { row, column, cell } = found
  const { text, section, heading } = cell
  return { ...input, cell: { text, label: cell.label, section, heading, row, column } }
}
