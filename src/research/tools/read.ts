import { z } from 'zod'
import type { Document } from '../../documents/document.ts'
import { findSections, findTables, outlineOf } from '../../documents/outline.ts'
import { overviewOf, tableLine } from '../../documents/overview.ts'
import {
  charactersOf,
  inOrder,
  keyOf,
  opening,
  type Placed,
  passagesIn,
  type Wanted,
} from '../../documents/parts.ts'
import { type NamedTable, tablesOf } from '../../documents/tables/named.ts'
import { messages } from '../../i18n/messages.ts'
import { inert, paragraphs, tag } from '../agents/prompt.ts'
import { type CallContext, type Tool, ToolError, type ToolResult } from './tool.ts'

const MAX_CHARACTERS = 14_000
const MAX_OVERVIEW_CHARACTERS = 8000
const MAX_TABLES_NAMED = 8

const input = z.object({
  document: z.string().nullish().describe('Its id, or a link’s'),
  pages: z.array(z.coerce.number()).nullish(),
  section: z.string().nullish().describe('Words of its heading'),
  table: z.string().nullish().describe('Its name, or words of its caption'),
  after: z.string().nullish().describe('A passage id, to read on from there'),
})

export const read: Tool<z.output<typeof input>> = {
  id: 'read',
  description:
    'Reads part of a document. With no part: a short one whole, or a long one’s outline and tables.',
  input,
  async execute(wanted, context) {
    if (wanted.after) return readOn(wanted.after, context)
    if (!wanted.document) throw new ToolError('Give "document" or "after".')
    const document = await context.open(wanted.document)
    const all = await inOrder(document)
    const isWhole = !wanted.pages?.length && !wanted.section && !wanted.table
    if (!isWhole || charactersOf(all) <= MAX_CHARACTERS)
      return show(document, await chosenIn(document, wanted), context)
    const words = messages[context.run.request.language]
    return {
      passages: await context.keep([overviewOf(document, MAX_OVERVIEW_CHARACTERS, words)]),
      remark: 'That is only its outline. Read a part of it, search within it, or query its tables.',
    }
  },
}

/** Says why, if the document has no such part. */
export async function chosenIn(document: Document, wanted: Wanted): Promise<Placed[]> {
  const { pages, section, table } = wanted
  const { pageCount } = document
  if (pages?.some((page) => page < 1 || page > (pageCount ?? 0)))
    throw new ToolError(pageCount ? `It has pages 1 to ${pageCount}.` : 'It has no pages.')
  if (section && findSections(outlineOf(document), section).length === 0)
    throw new ToolError('No section has that heading. Read its outline.')
  if (table && findTables(tablesOf(document), table).length === 0)
    throw new ToolError('No table has that name or caption. Read its page, or the outline.')
  return passagesIn(document, wanted)
}

async function readOn(id: string, context: CallContext): Promise<ToolResult> {
  const { passageStore, documents } = context.run
  const [passage] = passageStore.lookUp([id.trim().toLowerCase()])
  if (!passage) throw new ToolError('You were shown no such passage.')
  const document = await context.open(documents.idOf(passage.source) ?? '')
  const all = await inOrder(document)
  const at = all.findIndex(({ excerpt }) => keyOf(excerpt) === keyOf(passage))
  if (at < 0) throw new ToolError('That is no passage of the document as it is now. Read its page.')
  return show(document, all.slice(at + 1), context)
}

async function show(
  document: Document,
  chosen: Placed[],
  { keep }: CallContext,
): Promise<ToolResult> {
  const shown = opening(chosen, MAX_CHARACTERS)
  const passages = await keep(shown.map(({ excerpt }) => excerpt))
  const blocks = new Set<unknown>(shown.map(({ block }) => document.blocks[block]))
  const tables = tablesOf(document).filter((one) => one.blocks.some((block) => blocks.has(block)))
  const left = chosen.length - shown.length
  const last = passages.at(-1)
  const remark = paragraphs(
    tables.slice(0, MAX_TABLES_NAMED).map(tableTag).join('\n'),
    shown.length === 0 && 'There is no text there.',
    left > 0 && last && `${left} more passages follow. To go on, read after ${inert(last.id)}.`,
    tables.some((one) => one.blocks.some(({ packed }) => packed)) &&
      'Only a query reaches all the rows of so long a table.',
  )
  return { passages, remark: remark || 'That is all of it.' }
}

function tableTag(table: NamedTable): string {
  return tag('table', tableLine(table, false, messages.en), { name: table.name })
}
