import { z } from 'zod'
import { runsOf, unique } from '../lib/text.ts'
import { RESULT } from './calculation/result.ts'
import { linesOfTable, type ReportTable } from './cells.ts'
import { type DraftTable, tableOf, writtenTable } from './draft-table.ts'
import { liftCitations, lineField as line, listField } from './fields.ts'
import { OPERATIONS } from './figures/operations.ts'
import { citesOf, frame, isRestatement, type Statement } from './statement.ts'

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
  blames: line.optional().catch(undefined),
  operation: line
    .transform((name) => name.toLowerCase().replace(/[ _]/, '-'))
    .pipe(z.enum(OPERATIONS))
    .optional()
    .catch(undefined),
  formula: line.nullish(),
  decimals: line.transform(Number).pipe(z.int().min(0).max(12)).optional().catch(undefined),
  inputs: listField(z.object({ name: line.default(''), figure: line, label: line, cites })),
})

export const writtenStatements = listField(writtenStatement)

const writtenSection = z.object({
  heading: line.nullish(),
  body: writtenStatements,
  form: z.string().toLowerCase().pipe(z.enum(FORMS)).optional().catch(undefined),
  table: writtenTable.nullish(),
})

type WrittenSection = z.output<typeof writtenSection>

/** Only a judgement is numbered as a recommendation. Whatever a writer put among them goes before the list. */
function withReasonsApart(section: WrittenSection): WrittenSection[] {
  if (section.form !== 'recommendations') return [section]
  const items = section.body.filter(({ kind }) => kind === 'judgement' || kind === 'judgment')
  const reasons = section.body.filter((one) => !items.includes(one))
  if (reasons.length === 0) return [section]
  return [
    { heading: section.heading, body: reasons },
    { ...section, heading: undefined, body: items },
  ]
}

/** A draft as the writer returns it. This form is the one that is stored. */
export const writtenDraft = z.object({
  title: line.nullish(),
  scope: line.nullish(),
  answer: writtenStatements.refine((given) => given.length > 0, 'Give a statement'),
  sections: listField(writtenSection).transform((given) => given.flatMap(withReasonsApart)),
  disagreements: writtenStatements,
  gaps: listField(line),
  /** A question whose answer the report needs and the findings lack. */
  missing: line.nullish(),
  /** For the table that code adds: the rows and columns that a rewrite drops, and its words in another language. */
  leaveOut: z.array(line).optional().catch(undefined),
  translations: z.record(z.string(), line).optional().catch(undefined),
})

export type WrittenDraft = z.output<typeof writtenDraft>
type DraftSection = Omit<WrittenSection, 'table'> & { table?: DraftTable | null }
/** A writer's draft, with any table that code has added. */
export type Draft = Omit<WrittenDraft, 'sections'> & { sections: DraftSection[] }
export type WrittenStatement = z.output<typeof writtenStatement>
type Resolve = (written: WrittenStatement) => Statement

/** Turns every piece of text in a draft into a statement, so that none escapes the checks. */
export function outlineOf(draft: Draft): Outline<Statement> {
  const resolve = resolverFor(draft)
  const answer = draft.answer.map(resolve)
  const disagreements = draft.disagreements.map(resolve)
  const sections = underHeadings(draft.sections).flatMap((group) => sectionsOf(group, resolve))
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

/** Each section that has a heading, with those that continue it. */
export function underHeadings<One extends { heading?: unknown }>(sections: One[]): One[][] {
  return runsOf(sections, ({ heading }) => !heading)
}

/** A statement may name one that comes after it. One that comes to rest on itself has no basis. */
function resolverFor(draft: Draft): Resolve {
  const bodies = [draft.answer, ...draft.sections.map(({ body }) => body), draft.disagreements]
  const citing = bodies.flat().filter(({ kind }) => kind === 'fact' || kind === 'estimate')
  const made = new Map<WrittenStatement, Statement>()
  const begun = new Set<WrittenStatement>()

  function resolve(written: WrittenStatement): Statement {
    begun.add(written)
    const statement = made.get(written) ?? make(written)
    made.set(written, statement)
    return statement
  }

  function make(written: WrittenStatement): Statement {
    const { kind, basis, blames, inputs } = written
    const restates = kind === 'estimate' && basis.length > 0 && inputs.length === 0
    if (citing.includes(written) && !restates) return factOrEstimateOf(written)
    const { text } = liftCitations(written.text, [])
    if (kind === 'talk') return { kind, text, cites: [], restsOn: [] }
    const named = basis.map((id) =>
      citing.filter((one) => one.id === id && (made.has(one) || !begun.has(one))),
    )
    const sound = named.every((found) => found.length > 0) ? named.flat() : []
    const restsOn = sound.map(resolve)
    const common = { text, cites: citesOf(restsOn), restsOn }
    if (!restates) return { kind: 'judgement', ...common, ...(blames && { blames }) }
    const replaces = sound
      .filter((one) => bodies.some((body) => body.includes(one) && body.includes(written)))
      .map(resolve)
      .filter((one) => one.kind === 'estimate' && !isRestatement(one))
    return { kind: 'estimate', ...common, replaces }
  }

  return resolve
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

function sectionsOf(group: DraftSection[], resolve: Resolve): Section<Statement>[] {
  const sections = group.map(
    ({ body, table, form }): Section<Statement> => ({
      heading: undefined,
      body: body.map(resolve),
      table: table ? tableOf(table) : undefined,
      form,
    }),
  )
  const text = group[0]?.heading
  const beneath = sections.flatMap((section) => linesOfSection(section))
  return withHeading(sections, text ? frame('heading', text, beneath) : undefined)
}

export function withHeading<One extends { heading?: unknown }>(
  sections: One[],
  heading: One['heading'],
): One[] {
  return sections.map((section, at) => (at === 0 ? { ...section, heading } : section))
}
