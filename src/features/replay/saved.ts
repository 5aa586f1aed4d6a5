import { z } from 'zod'
import { LANGUAGES } from '../../i18n/language.ts'
import { UsageError } from '../../lib/errors.ts'
import { clip, oneLine, unique, uniqueBy } from '../../lib/text.ts'
import { isAmount } from '../../report/cited-amounts.ts'
import { bind } from '../../report/figures/clauses.ts'
import { OPERATIONS } from '../../report/figures/operations.ts'
import { FORMAT_VERSION } from '../../report/report.ts'

// What a replay takes from a report's JSON. Anyone may have written that, so every list and text has a limit.

export const MAX_REPORT_BYTES = 50 * 1024 * 1024

const MOST = {
  claims: 5000,
  headings: 100,
  sources: 500,
  queries: 200,
  comparisons: 20,
  citations: 200,
  /** Of one claim, with those of its inputs. */
  allCitations: 1000,
  inputs: 500,
  rows: 300,
  columns: 500,
  cells: 5000,
  characters: 20_000,
  /** Only a query's result is that long. */
  quote: 200_000,
}

const text = z.string().max(MOST.characters)
const texts = z.array(text).max(MOST.columns)
const count = z.int().nonnegative()
const flag = z.literal(true).optional()

const position = {
  page: count.optional(),
  slide: count.optional(),
  sheet: text.optional(),
  isOcr: flag,
}
const measure = z.object({
  unit: text.optional(),
  currency: text.optional(),
  scale: z.number().positive().optional(),
  isAssumed: flag,
})

const column = z.object({
  heading: text,
  holds: z.enum(['labels', 'periods', 'figures']),
  sign: text.optional(),
  decimalMark: z.enum(['.', ',']).optional(),
  isAmbiguous: flag,
  isOfUnits: flag,
  isBesideTitle: flag,
  measure: measure.optional(),
  isOfSeries: flag,
  isFromQuery: flag,
  isComputed: flag,
  from: text.optional(),
})

const table = z.object({
  title: texts,
  caption: texts,
  measure: measure.extend({ exceptions: text.optional(), shareScale: z.number().optional() }),
  columns: z.array(column).max(MOST.columns),
  rows: z
    .array(z.object({ cells: texts, section: text.optional(), exact: texts.optional() }))
    .max(MOST.rows),
})

const query = z.object({
  sql: text,
  dataHash: text,
  rowCount: count,
  rowsShown: count,
  tables: z
    .array(
      z.object({ ...position, name: text, source: count, rows: count, covered: count.optional() }),
    )
    .min(1)
    .max(MOST.citations),
})

const source = z.object({
  n: count,
  location: text,
  title: text,
  publisher: text.optional(),
  date: text.optional(),
  via: z.enum(['given', 'message', 'channel', 'watch']).optional(),
  plugin: z.object({ id: text, isPrivate: z.boolean(), isLocal: z.boolean() }).optional(),
  isSnippet: z.boolean().optional(),
  readOn: text.optional(),
  isEarlier: flag,
  hasOcr: flag,
})

const compared = source.omit({ n: true })
const comparison = z.object({
  names: z.tuple([text, text]),
  sources: z.tuple([compared, compared]),
  isOfTables: flag,
})

const citation = z.object({
  ...position,
  source: count,
  quote: z.string().max(MOST.quote),
  quotedTable: table.optional(),
  query: query.optional(),
  comparison: comparison.optional(),
  cells: z
    .array(z.object({ row: text, column: text, section: text.optional(), text }))
    .max(MOST.cells)
    .optional(),
  figures: z
    .array(z.object({ clause: z.object({ sentence: text, position: count }).optional() }))
    .max(MOST.cells)
    .optional(),
})
const citations = z.array(citation).max(MOST.citations)

const done = { inputs: z.array(count).max(MOST.inputs), value: z.number() }
const working = z.object({
  sum: text,
  inputs: z
    .array(z.object({ figure: text, label: text, name: text.optional(), citations }))
    .max(MOST.inputs),
  calculations: z
    .array(
      z.union([
        z.object({ ...done, operation: z.enum(OPERATIONS) }),
        z.object({ ...done, formula: text }),
      ]),
    )
    .max(MOST.inputs)
    .optional(),
})

const claim = z.object({
  kind: z.enum(['fact', 'estimate', 'judgement']),
  text: z.string().max(MOST.quote),
  citations,
  cell: z.object({ text, subject: text, measure: text, value: z.number().optional() }).optional(),
  working: working.optional(),
  basis: z.array(count).max(MOST.citations).optional(),
  unsourced: texts.optional(),
  wrongSum: z.object({ quote: text, stated: text }).optional(),
  digest: text.optional(),
})

const report = z.object({
  version: z.int().min(1).max(FORMAT_VERSION, 'a later release saved it').default(1),
  mode: z.enum(['written', 'quotes-only']).optional(),
  language: z.enum(LANGUAGES),
  title: z.string().optional(),
  markdown: z.string().optional(),
  digest: text.optional(),
  claims: z.array(claim).max(MOST.claims),
  chartPoints: z.array(claim).max(MOST.claims).default([]),
  headings: z
    .array(z.object({ text, claims: z.array(count).max(MOST.claims) }))
    .max(MOST.headings)
    .default([]),
  sources: z.array(source).max(MOST.sources),
})

type Parsed = z.output<typeof report>

/** Its `claims` go on with its charts' points, and then with the headings that have an amount. */
export type SavedReport = Omit<Parsed, 'claims' | 'chartPoints' | 'headings'> & {
  claims: SavedClaim[]
}
export type SavedClaim = z.output<typeof claim> & { shownIn?: 'chart' | 'heading' }
export type SavedCitation = z.output<typeof citation>
export type SavedQuery = z.output<typeof query>
export type SavedComparison = z.output<typeof comparison>
export type SavedSource = z.output<typeof source>

/** Takes what `toJson` gives, or gave in an earlier release. Throws a `UsageError` that names the fault. */
export function savedReportOf(json: unknown): SavedReport {
  const parsed = report.safeParse(json)
  if (!parsed.success) {
    const [{ path = [], message = '' } = {}] = parsed.error.issues
    throw refusal(path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message)
  }
  const { claims: own, chartPoints, headings: _headings, ...rest } = parsed.data
  const { sources } = rest
  const claims = [...own, ...chartPoints.map((one) => ({ ...one, shownIn: 'chart' as const }))]
  const numbers = new Set(sources.map(({ n }) => n))
  if (numbers.size < sources.length) throw refusal('two of its sources have one number')
  for (const [at, one] of claims.entries()) {
    const unknown = sourceNumbersOf(one).find((n) => !numbers.has(n))
    if (unknown !== undefined)
      throw refusal(`claims[${at}] cites source ${unknown}, which it lacks`)
    if (one.text.length > MOST.characters && one.text !== one.citations[0]?.quote)
      throw refusal(`claims[${at}] has over ${MOST.characters} characters`)
    if (citationsOf(one).length > MOST.allCitations)
      throw refusal(`claims[${at}] has over ${MOST.allCitations} citations`)
    if (citationsOf(one).some((cited) => !cited.query && cited.quote.length > MOST.characters))
      throw refusal(`claims[${at}] has a quote of over ${MOST.characters} characters`)
    if (one.basis?.some((index) => (claims[index]?.kind ?? 'judgement') === 'judgement'))
      throw refusal(`the basis of claims[${at}] names what is no fact and no estimate`)
  }
  const all = claims.flatMap(citationsOf)
  const countOf = (kind: 'query' | 'comparison'): number =>
    new Set(all.flatMap((one) => (one[kind] ? JSON.stringify(one[kind]) : []))).size
  if (countOf('query') > MOST.queries) throw refusal(`it has more than ${MOST.queries} queries`)
  if (countOf('comparison') > MOST.comparisons)
    throw refusal(`it has more than ${MOST.comparisons} comparisons`)
  return { ...rest, claims: [...claims, ...headingsOf(parsed.data)] }
}

/** Each cites all that is cited beneath it, as it did for the gate. */
function headingsOf({ headings, claims, language }: Parsed): SavedClaim[] {
  return headings
    .filter((one) => bind(one.text, [language]).some((figure) => isAmount(figure, one.text)))
    .map((heading) => {
      const beneath = unique(heading.claims.flatMap((at) => claims[at]?.basis ?? at))
      const all = beneath.flatMap((at) => claims[at] ?? []).flatMap(citationsOf)
      const cited = uniqueBy(all, (one) => `${one.source} ${one.quote}`).slice(0, MOST.allCitations)
      return { kind: 'fact', text: heading.text, citations: cited, shownIn: 'heading' }
    })
}

/** Its own, and those of its calculation's inputs. */
export function citationsOf({ citations: own, working: sums }: SavedClaim): SavedCitation[] {
  return [...own, ...(sums?.inputs.flatMap((input) => input.citations) ?? [])]
}

export function sourceNumbersOf(one: SavedClaim): number[] {
  return citationsOf(one).flatMap((cited) => [
    cited.source,
    ...(cited.query?.tables.map((queried) => queried.source) ?? []),
  ])
}

function refusal(fault: string): UsageError {
  return new UsageError(`It is not a report as Riset saves one: ${clip(oneLine(fault), 300)}.`)
}
