import { z } from 'zod'
import { type Block, type Document, tidy, UnreadableError } from '../documents/document.ts'
import { indexDocuments } from '../documents/passage-index.ts'
import { messageOf } from '../lib/errors.ts'
import { showLifeDuring } from '../lib/liveness.ts'
import type { Log } from '../lib/log.ts'
import { clip, plainLines } from '../lib/text.ts'
import { type Work, within } from '../lib/waiting.ts'
import { isWebAddress } from '../report/links.ts'
import { type Excerpt, positionOf, type Source } from '../report/source.ts'
import type { Table } from '../report/tables/table.ts'
import { type Connector, isPrivate, type Query, type Results } from './connector.ts'

const TIME_LIMIT_MS = 30_000
const MAX_EXCERPT_CHARACTERS = 4000

const line = z.string().transform(tidy).pipe(z.string().min(1))
const sourceFields = z.object({
  location: line,
  title: line,
  key: z.string().min(1).optional(),
  publisher: line.optional(),
  asked: line.optional(),
  isSnippet: z.boolean().optional(),
  date: z
    .string()
    .regex(/^\d{4}(?:-\d\d){0,2}$/, 'Give YYYY, YYYY-MM or YYYY-MM-DD')
    .optional(),
})

const text = z.string().transform(tidy)
const scale = z.number().positive().optional()
const tableFields = z
  .object({
    title: z.array(text).default([]),
    caption: z.array(text).default([]),
    measure: z
      .object({
        unit: text.optional(),
        currency: text.optional(),
        exceptions: text.optional(),
        scale,
        shareScale: scale,
      })
      .default({}),
    columns: z.array(
      z.object({
        heading: text,
        holds: z.enum(['labels', 'periods', 'figures']),
        sign: text.optional(),
        decimalMark: z.enum(['.', ',']).optional(),
        isAmbiguous: z.literal(true).optional(),
        isOfUnits: z.literal(true).optional(),
      }),
    ),
    rows: z.array(
      z.object({
        cells: z.array(text),
        section: text.optional(),
        exact: z.array(z.string().regex(/^[-+.\de]*$/)).optional(),
        marks: z
          .object({ isAggregate: z.literal(true), isBold: z.literal(true), level: z.number() })
          .partial()
          .optional(),
      }),
    ),
    isContinued: z.literal(true).optional(),
  })
  .refine(
    ({ columns, rows }) => rows.every(({ cells }) => cells.length <= columns.length),
    'A row has more cells than there are columns',
  )

function tableOf(table: Table): Table {
  const parsed = tableFields.safeParse(table)
  if (!parsed.success) throw new Error(`a table is malformed: ${z.prettifyError(parsed.error)}`)
  return parsed.data
}

function blockOf(block: Block): Block {
  return block.kind === 'table'
    ? { ...block, table: tableOf(block.table) }
    : { ...block, text: tidy(block.text) }
}

/** Cells count only where the text, which is what gets quoted, has them all. */
function quotedTableOf(given: Table, quote: string): Pick<Excerpt, 'table'> {
  const table = tableOf(given)
  const words = tidy(quote)
  return table.rows.every(({ cells }) => cells.every((cell) => words.includes(cell)))
    ? { table }
    : {}
}

/**
 * Does for a plug-in what the built-in connectors do for themselves. It gets a time limit, its failure
 * is an outage, and its sources are labelled as its own, which is what keeps private text private.
 */
export function guarded<Context>(
  connector: Connector<Context>,
  log: Pick<Log, 'warn'>,
): Connector<Context> {
  if (connector.isBuiltIn) return connector
  const { id, area } = connector
  const plugin = { id, isPrivate: isPrivate(connector), isLocal: connector.isLocal === true, area }

  function labelled(source: Source): Source {
    const parsed = sourceFields.safeParse(source)
    if (!parsed.success) throw new Error(`a source is malformed: ${z.prettifyError(parsed.error)}`)
    return { ...parsed.data, plugin }
  }

  const documentOf = ({
    source,
    blocks,
    links,
    pageCount,
    scannedPages,
    omissions,
  }: Document): Document => ({
    pageCount,
    scannedPages,
    omissions,
    source: labelled(source),
    blocks: blocks.map(blockOf),
    links: links?.filter(({ url }) => isWebAddress(url)),
  })

  function excerptOf(excerpt: Excerpt): Excerpt {
    const quote = clip(plainLines(excerpt.text), MAX_EXCERPT_CHARACTERS)
    return {
      ...positionOf(excerpt),
      ...(excerpt.table && quotedTableOf(excerpt.table, quote)),
      source: labelled(excerpt.source),
      text: quote,
    }
  }

  async function resultsOf(results: Results): Promise<Results> {
    const { places = [{ name: id }], skipped = [], matched, refusal, isFinal } = results
    const documents = results.documents?.map(documentOf) ?? []
    return {
      documents,
      indexes: [await indexDocuments(documents)],
      excerpts: results.excerpts?.map(excerptOf),
      matched,
      places,
      skipped,
      restsOn:
        plugin.isPrivate && (skipped.length > 0 || refusal) ? { connectorIds: [id] } : undefined,
      refusal,
      isFinal,
    }
  }

  const inTime = <Value>({ signal }: Query, work: Work<Value>): Promise<Value> =>
    showLifeDuring(within(TIME_LIMIT_MS, signal, work))

  function note(error: unknown, { signal }: Query): void {
    signal.throwIfAborted()
    log.warn(`${id} failed: ${messageOf(error)}`)
  }

  // A plug-in may be an instance of a class, whose methods a spread would lose.
  return {
    ...connector,
    id,
    allows: connector.allows?.bind(connector),
    tools: connector.tools?.bind(connector),
    feeOf: connector.feeOf?.bind(connector),
    warmUp: connector.warmUp?.bind(connector),
    search: (query, context) =>
      inTime(query, (signal) => connector.search({ ...query, signal }, context))
        .then(resultsOf)
        .catch((error) => {
          note(error, query)
          return { places: [{ name: id, outage: 'down' }] }
        }),
    list: (query, context) =>
      inTime(query, async (signal) => (await connector.list?.({ ...query, signal }, context)) ?? [])
        .then((sources) => sources.map(labelled))
        .catch((error) => {
          note(error, query)
          throw new UnreadableError('unreachable')
        }),
    read: (url, query, context) =>
      inTime(query, async (signal) => connector.read?.(url, { ...query, signal }, context))
        .then((document) => document && documentOf(document))
        .catch((error) => {
          if (error instanceof UnreadableError) throw error
          note(error, query)
          throw new UnreadableError('unreachable')
        }),
  }
}
