import { z } from 'zod'
import {
  compareDocuments,
  differenceOf,
  excerptsOf,
  onlyTable,
  TooLargeError,
} from '../../documents/compare/compare.ts'
import type { Found } from '../../documents/compare/found.ts'
import { both, type Sides } from '../../documents/compare/pairing.ts'
import { type Document, omissionsOf } from '../../documents/document.ts'
import { findTables } from '../../documents/outline.ts'
import { keyOf } from '../../documents/parts.ts'
import { tablesOf } from '../../documents/tables/named.ts'
import type { Messages } from '../../i18n/en.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, firstThatFit, unique, uniqueBy } from '../../lib/text.ts'
import { differenceText, tallyText } from '../../report/difference.ts'
import { isWebAddress } from '../../report/links.ts'
import { type Compared, type Excerpt, identityOf, type Passage } from '../../report/source.ts'
import { inert, paragraphs, tag } from '../agents/prompt.ts'
import { type CallContext, type Tool, ToolError } from './tool.ts'

/** So many reach the reader, whatever a model makes of them. */
const MAX_TOLD = 50
const PAGE = { differences: 25, characters: 14_000 }
const MAX_EXCERPTS_A_SIDE = 2
const MAX_STORED_CHARACTERS = 1000
const MAX_TABLES_NAMED = 8

const input = z.object({
  old: z.string().nullish().describe('Its id. Omit for the earlier version of "new"'),
  new: z.string(),
  oldTable: z.string().nullish(),
  newTable: z.string().nullish(),
  from: z.coerce.number().nullish().describe('To go on from this difference'),
})

type Input = z.output<typeof input>

interface Evidenced {
  found: Found
  excerpts: Excerpt[]
}

export const compare: Tool<Input> = {
  id: 'compare',
  description: 'Lists every difference between two files, tables or versions.',
  input,
  async execute(wanted, context) {
    const words = messages[context.run.request.language]
    const { documents, names } = await versionsOf(wanted, context, words)
    const { count, found } = await compareDocuments(documents).catch((error: unknown) => {
      throw error instanceof TooLargeError ? new ToolError(inert(error.message)) : error
    })
    const start = Math.max(Math.floor(wanted.from ?? 1) - 1, 0)
    if (start > 0 && start >= found.length)
      throw new ToolError(`Only ${found.length} differences can be listed.`)
    const evidenced = (one: Found): Evidenced => ({
      found: one,
      excerpts: both(documents, (document, side) =>
        excerptsOf(document, one.shown[side], MAX_EXCERPTS_A_SIDE),
      ).flat(),
    })
    const told = found.slice(0, MAX_TOLD).map(evidenced)
    const page = fitting(found.slice(start, start + PAGE.differences).map(evidenced))
    const comparison: Compared = {
      names,
      sources: both(documents, ({ source }) => source),
      ...((wanted.oldTable || wanted.newTable) && { isOfTables: true }),
    }
    const text = tallyText({ names, count }, words)
    const tally = documents.map((one) => ({ ...excerptSaying(text, one), comparison }))
    const all = [...tally, ...[...told, ...page].flatMap(({ excerpts }) => excerpts)]
    const kept = await context.keep(uniqueBy(all, identityOfExcerpt))
    const stored = new Map(kept.map((passage) => [identityOfExcerpt(passage), passage]))
    const passagesFor = (excerpts: Excerpt[]): Passage[] =>
      unique(excerpts.flatMap((one) => stored.get(identityOfExcerpt(one)) ?? []))
    const idsOf = (excerpts: Excerpt[]): string[] => passagesFor(excerpts).map(({ id }) => id)

    const listed = page.map(({ found: one, excerpts }, at) =>
      tag('difference', differenceText(one, messages.en), {
        n: start + at + 1,
        cites: idsOf(excerpts).join(),
      }),
    )
    const differences = told.map(({ found: one, excerpts }) => ({
      ...differenceOf(one),
      was: clip(one.was, MAX_STORED_CHARACTERS),
      now: clip(one.now, MAX_STORED_CHARACTERS),
      cites: idsOf(excerpts),
    }))
    return {
      passages: passagesFor([...tally, ...page.flatMap(({ excerpts }) => excerpts)]),
      remark: paragraphs(listed.join('\n'), closing(count, start, page.length, found.length)),
      comparison: { names, count, cites: idsOf(tally), differences },
    }
  },
}

async function versionsOf(
  wanted: Input,
  context: CallContext,
  words: Messages,
): Promise<{ documents: Sides<Document>; names: Sides<string> }> {
  const newer = await context.open(wanted.new)
  const wholes: Sides<Document> = [await olderThan(newer, wanted, context), newer]
  const tables = [wanted.oldTable || wanted.newTable, wanted.newTable || wanted.oldTable]
  const parts = both(wholes, (document, side) => {
    const { location, title, isEarlier } = document.source
    const name = isWebAddress(location) ? `“${title}”` : location
    const table = tables[side]
    const details = [table && clip(table, 80), isEarlier && words.comparing.earlier].filter(Boolean)
    return {
      document: table ? tableIn(document, table) : document,
      name: details.length > 0 ? `${name} (${details.join(', ')})` : name,
    }
  })
  return { documents: both(parts, (one) => one.document), names: both(parts, (one) => one.name) }
}

async function olderThan(
  newer: Document,
  { old, oldTable, newTable }: Input,
  { run, open }: CallContext,
): Promise<Document> {
  const { earlier } =
    run.attached.read.find(
      ({ document }) => identityOf(document.source) === identityOf(newer.source),
    ) ?? {}
  const named = old ? run.documents.sourceOf(old) : newer.source
  const isItself = named && identityOf(named) === identityOf(newer.source)
  if (isItself && oldTable && newTable && oldTable !== newTable && (old || !earlier)) return newer
  if (earlier && (isItself || (named?.via === 'given' && named.location === earlier.location)))
    return earlier.open()
  if (old && !isItself) return open(old)
  throw new ToolError('It has no earlier version. Give another document as "old", or two tables.')
}

function tableIn(document: Document, words: string): Document {
  const all = tablesOf(document)
  const found = findTables(all, words)
  if (found[0] && found.length === 1) return onlyTable(document, found[0])
  const names = (found.length > 0 ? found : all).slice(0, MAX_TABLES_NAMED).map(({ name }) => name)
  const choice = names.length > 0 ? `Name one, such as: ${names.join(', ')}.` : 'It has none.'
  const { location } = document.source
  throw new ToolError(inert(`${found.length} tables of ${location} match “${words}”. ${choice}`))
}

/** What a comparison came to can be cited too, and names what was not read of each version. */
function excerptSaying(text: string, document: Document): Excerpt {
  const omissions = omissionsOf(document)
  return { source: document.source, text, ...(omissions.length > 0 && { omissions }) }
}

function identityOfExcerpt(excerpt: Excerpt): string {
  return `${identityOf(excerpt.source)} ${keyOf(excerpt)}`
}

function fitting(page: Evidenced[]): Evidenced[] {
  const sizeOf = ({ excerpts }: Evidenced): number =>
    excerpts.reduce((sum, { text }) => sum + text.length, 0)
  return firstThatFit(page, PAGE.characters, sizeOf, 1)
}

function closing(count: number | null, start: number, shown: number, listable: number): string {
  if (!count) return 'Record that as a finding.'
  const end = start + shown
  return [
    `These are ${start + 1} to ${end} of ${count}. A finding on one cites all of its passages.`,
    end < listable && `For more, call again with "from": ${end + 1}.`,
    listable < count && `Only the first ${listable} can be listed.`,
  ]
    .filter(Boolean)
    .join(' ')
}
