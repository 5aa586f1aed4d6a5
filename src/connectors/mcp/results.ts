import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import { dateOf } from '../../documents/dates.ts'
import { type Content, type Document, tidy, UnreadableError } from '../../documents/document.ts'
import { keyed } from '../../documents/key.ts'
import type { Parser } from '../../documents/parser.ts'
import { maskKnownSecrets, maskSecrets } from '../../lib/secrets.ts'
import { clip } from '../../lib/text.ts'
import { TimeoutError, within } from '../../lib/waiting.ts'
import { isWebAddress } from '../../report/links.ts'
import type { SkippedFile, Source } from '../../report/source.ts'
import { type Connection, Refusal, ServerDown } from './connection.ts'
import { type Resource, readResource, readValues, valuesOf } from './content.ts'
import { isRecord } from './json.ts'

// A tool's result as documents: one for its own text, and one for each resource.

export interface Server {
  connection: Connection
  parser: Pick<Parser, 'parse'>
}

/** What a server says about a document. */
export interface Details {
  title?: string
  url?: string
  date?: string
}

export interface Read {
  documents: Document[]
  skipped: SkippedFile[]
}

const MAX_RESOURCES = 10
const MAX_NAME_CHARACTERS = 150
const MAX_URL_CHARACTERS = 2000
/** With the call itself, within the time that any connector has. */
const RESOURCE_MS = 8000
const DATE_FIELDS = ['date', 'updated_at', 'updatedAt', 'last_edited_time', 'timestamp']

export function detailsOf(value: unknown): Details {
  if (!isRecord(value)) return {}
  const fields = { ...(isRecord(value.metadata) && value.metadata), ...value }
  const textsAt = (keys: string[]): string[] =>
    keys.map((key) => fields[key]).filter((one) => typeof one === 'string')
  const [title] = textsAt(['title']).filter(tidy)
  // GitHub's `url` is its API's.
  const url = textsAt(['html_url', 'url']).find(isLink)
  const date = textsAt(DATE_FIELDS).map(dateOf).find(Boolean)
  return {
    ...(title && { title: maskSecrets(title) }),
    ...(url && { url: maskKnownSecrets(url) }),
    ...(date && { date }),
  }
}

function isLink(text: string): boolean {
  if (text.length > MAX_URL_CHARACTERS || !isWebAddress(text)) return false
  const { username, password } = new URL(text)
  return username + password === ''
}

/** `name` is what the server calls it: a tool's name, an id or a URI. */
export function sourceOf({ connection }: Server, name: string, details: Details): Source {
  const { id } = connection.server
  const short = (text: string): string => clip(maskKnownSecrets(tidy(text)), MAX_NAME_CHARACTERS)
  return {
    location: details.url ?? `${id}/${short(name)}`,
    title: short(details.title ?? name) || id,
    publisher: id,
    ...(details.date && { date: details.date }),
  }
}

function documentOf(
  { title: _title, publisher: _publisher, date, isFileDate, ...body }: Content,
  source: Source,
): Document {
  return keyed({
    ...body,
    source: { ...(date && !source.date && { date, isFileDate }), ...source },
  })
}

/** Whatever cannot be read is named, and nothing is cut short. */
export async function readResult(
  server: Server,
  result: CallToolResult,
  { name, asked }: { name: string; asked?: string },
  signal: AbortSignal,
): Promise<Read> {
  const { connection, parser } = server
  const reading = { parser, mask: connection.mask, signal }

  async function attempt(source: Source, read: () => Promise<Content[]>): Promise<Read> {
    try {
      const contents = (await read()).filter(({ blocks }) => blocks.length > 0)
      return { documents: contents.map((one) => documentOf(one, source)), skipped: [] }
    } catch (error) {
      signal.throwIfAborted()
      return { documents: [], skipped: [{ location: source.location, cause: causeOf(error) }] }
    }
  }

  /** A link is read from the server that gave it, and never fetched by Riset. */
  async function resourcesIn(item: ContentBlock): Promise<Resource[]> {
    if (item.type === 'resource') return [item.resource]
    if (item.type !== 'resource_link') throw new UnreadableError('unsupported')
    const { contents } = await within(RESOURCE_MS, signal, (own) =>
      connection.readResource(item.uri, own),
    )
    if (contents.length > MAX_RESOURCES) throw new UnreadableError('over-limit')
    return contents.map((one) => ({ mimeType: item.mimeType, ...one }))
  }

  function itemSource(item: ContentBlock): Source {
    const link = item.type === 'resource_link' ? item : undefined
    const uri = link?.uri ?? (item.type === 'resource' ? item.resource.uri : `${name} ${item.type}`)
    return sourceOf(server, uri, detailsOf({ url: uri, title: link?.title ?? link?.name }))
  }

  const values = valuesOf(result)
  const own = {
    ...sourceOf(server, name, detailsOf(values.length === 1 && values[0])),
    ...(asked && { asked: clip(asked, MAX_NAME_CHARACTERS) }),
  }
  const items = result.content.filter(({ type }) => type !== 'text')
  const all = await Promise.all([
    attempt(own, async () => [await readValues(values, reading, result.structuredContent)]),
    ...items
      .slice(0, MAX_RESOURCES)
      .map((item) =>
        attempt(itemSource(item), async () =>
          Promise.all((await resourcesIn(item)).map((one) => readResource(one, reading))),
        ),
      ),
  ])
  const unread: SkippedFile[] =
    items.length > MAX_RESOURCES ? [{ location: own.location, cause: 'over-limit' }] : []
  return {
    documents: all.flatMap(({ documents }) => documents),
    skipped: [...all.flatMap(({ skipped }) => skipped), ...unread],
  }
}

/** Why one document could not be had. Any other error is thrown on. */
export function causeOf(error: unknown): SkippedFile['cause'] {
  if (error instanceof UnreadableError) return error.reason
  if ([Refusal, ServerDown, TimeoutError].some((type) => error instanceof type))
    return 'unreachable'
  throw error
}
