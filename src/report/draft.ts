import { z } from 'zod'
import { unique } from '../lib/text.ts'
import { RESULT } from './calculation/result.ts'
import { linesOfTable, type ReportTable } from './cells.ts'
import { type DraftTable, tableOf, writtenTable } from './draft-table.ts'
import { liftCitations, lineField as line, listField } from './fields.ts'
import { OPERATIONS } from './figures/operations.ts'
import { citesOf, frame, type Statement } from './statement.ts'

export const FORMS = ['paragraph', 'bullets', 'steps', 'recommendations'] as const

/** Shown in this order. One with no heading continues the one before it. */
export interface Section<Line> {
  heading: Line | undefined
  body: Line[]
  /** How its body is set. By default it is a paragraph. Steps and recommendations are numbered. */
  form?: (typeof FORMS)[number]
  table: ReportTable<Line> | undefined
  /** Places in the report's `charts`. A chart that no section names follows the answer. */
  charts?: number[]
}

/** The layout that a draft and a report share. */
export interface Outline<Line> {
  title: Line | undefined
  scope: Line | undefined
  /** What a recurring report leads with. Code writes these, and each is a list. */
  changes?: Section<Line>[]
  answer: Line[]
  sections: Section<Line>[]
  disagreements: Line[]
  gaps: Line[]
}

const KINDS = ['fact', 'estimate', 'judgement', 'judgment', 'talk'] as const

const cites = listField(line)

const writtenStatement = z.object({
  id: line.nullish(),
  kind: z.string().toLowerCase().pipe(z.enum(KINDS)).default('fact'),
  text: line.pipe(z.string().min(1)),
  cites,
  basis: listField(line),
  operation: line
    .transform((name) => name.toLowerCase().replace(/[ _]/, '-'))
    .pipe(z.enum(OPERATIONS))
    .optional()
    .catch(undefined),
  formula: line.nullish(),
  decimals: line.transform(Number).pipe(z.int().min(0).max(12)).optional().catch(undefined),
  inputs: listField(z.object({ name: line.default(''), figure: line, label: line, cites })),
})

const writtenSection = z.object({
  heading: line.nullish(),
  body: listField(writtenStatement),
  form: z.enum(FORMS).optional().catch(undefined),
  table: writtenTable.nullish(),
})

/** A draft as the writer returns it. This form is the one that is stored. */
export const writtenDraft = z.object({
  title: line.nullish(),
  scope: line.nullish(),
  answer: listField(writtenStatement).refine((given) => given.length > 0, 'Give a statement'),
  sections: listField(writtenSection),
  disagreements: listField(writtenStatement),
  gaps: listField(line),
  /** A question whose answer the report needs and the findings lack. */
  missing: line.nullish(),
  /** For the table that code adds: the rows and columns that a rewrite drops, and its words in another language. */
  leaveOut: z.array(line).optional().catch(undefined),
  translations: z.record(z.string(), line).optional().catch(undefined),
})

export type WrittenDraft = z.output<typeof writtenDraft>
type DraftSection = Omit<z.output<typeof writtenSection>, 'table'> & { table?: DraftTable | null }
/** A writer's draft, with any table that code has added. */
export type Draft = Omit<WrittenDraft, 'sections'> & { sections: DraftSection[] }
type WrittenStatement = z.output<typeof writtenStatement>
type Resolve = (written: WrittenStatement) => Statement

/** Turns every piece of text in a draft into a statement, so that none escapes the checks. */
export function outlineOf(draft: Draft): Outline<Statement> {
  const resolve = resolverFor(draft)
  const answer = draft.answer.map(resolve)
  const disagreements = draft.disagreements.map(resolve)
  const sections = draft.sections.map((section) => sectionOf(section, resolve))
  const all = [...answer, ...disagreements, ...sections.flatMap(linesOfSection)]
  return {
    title: draft.title ? frame('heading', draft.title, all) : undefined,
    scope: draft.scope ? frame('scope', draft.scope, all) : undefined,
    answer,
    sections,
    disagreements,
    gaps: unique([...draft.gaps, draft.missing]).flatMap((gap) =>
      gap ? frame('gap', gap, all) : [],
    ),
  }
}

/** Every line, in reading order. */
export function linesOf<Line>(outline: Outline<Line>): Line[] {
  const { title, changes = [], answer, sections, disagreements, gaps, scope } = outline
  const lead = [title, ...changes.flatMap(linesOfSection), ...answer]
  const lines = [...lead, ...sections.flatMap(linesOfSection), ...disagreements]
  return [...lines, ...gaps, scope].filter((entry) => entry !== undefined)
}

export function linesOfSection<Line>({ heading, body, table }: Section<Line>): Line[] {
  const lines = [heading, ...body, ...(table ? linesOfTable(table) : [])]
  return lines.filter((entry) => entry !== undefined)
}

/** Judgements may name statements that come after them, so those are all made first. */
function resolverFor(draft: Draft): Resolve {
  const bodies = draft.sections.flatMap((section) => section.body)
  const citing = new Map(
    [...draft.answer, ...bodies, ...draft.disagreements]
      .filter(({ kind }) => kind === 'fact' || kind === 'estimate')
      .map((written) => [written, factOrEstimateOf(written)]),
  )
  const named = (id: string): Statement[] =>
    [...citing].filter(([written]) => written.id === id).map(([, statement]) => statement)

  return (written) => {
    const made = citing.get(written)
    if (made) return made
    const { text } = liftCitations(written.text, [])
    if (written.kind === 'talk') return { kind: 'talk', text, cites: [], restsOn: [] }
    const basis = written.basis.map(named)
    const restsOn = basis.every((found) => found.length > 0) ? basis.flat() : []
    return { kind: 'judgement', text, cites: citesOf(restsOn), restsOn }
  }
}

function factOrEstimateOf(written: WrittenStatement): Statement {
  const inputs = written.inputs.map((input) => {
    const { text: label, cites: inputCites } = liftCitations(input.label, input.cites)
    return { ...input, label, cites: inputCites }
  })
  const cited = liftCitations(written.text, [...written.cites, ...citesOf(inputs)])
  const { kind, operation, formula, decimals } = written
  return kind === 'estimate' || cited.text.includes(RESULT)
    ? {
        kind: 'estimate',
        ...cited,
        restsOn: [],
        operation,
        formula: formula ?? '',
        decimals,
        inputs,
      }
    : { kind: 'fact', ...cited, restsOn: [] }
}

function sectionOf(written: DraftSection, resolve: Resolve): Section<Statement> {
  const body = written.body.map(resolve)
  const table = written.table ? tableOf(written.table) : undefined
  const beneath = [...body, ...(table ? linesOfTable(table) : [])]
  const heading = written.heading ? frame('heading', written.heading, beneath) : undefined
  return { heading, body, table, form: written.form }
}
