import type { CallToolResult, Tool } from '@modelcontextprotocol/client'
import { type Document, textOf, UnreadableError } from '../../documents/document.ts'
import { keptLines } from '../../documents/readers/kept-lines.ts'
import { keywordsOf } from '../../i18n/terms.ts'
import { maskSecrets } from '../../lib/secrets.ts'
import { clip, uniqueBy } from '../../lib/text.ts'
import { within } from '../../lib/waiting.ts'
import type { Excerpt, Source } from '../../report/source.ts'
import { readValues, valuesOf } from './content.ts'
import { isOnePart } from './envelope.ts'
import { isRecord } from './json.ts'
import {
  causeOf,
  type Details,
  detailsOf,
  type Read,
  readResult,
  type Server,
  sourceOf,
} from './results.ts'
import { onlyArgumentOf } from './schema.ts'

// A server's `search` and `fetch`, in the shapes that ChatGPT asks for: { results: [{ id, title, url }] }
// and { id, title, text, url, metadata }.

/** The name of each tool, and of its one argument. */
export type SearchTools = Record<'search' | 'fetch', { name: string; argument: string }>

export interface Hit extends Details {
  id: string
  snippet?: string
}

interface Found extends Read {
  excerpts?: Excerpt[]
}

/** A hit's key is this and its id. No link can be one, so no address from a page is sent to a server. */
export const FETCHED = 'fetch:'

const MAX_FETCHED = 5
const MAX_HITS = 10
const MAX_ID_CHARACTERS = 1000
const MAX_SNIPPET_CHARACTERS = 4000
/** With the search itself, within the time that any connector has. */
const FETCH_MS = 9000

/** `search` and `fetch`, or the two behind one prefix, as Notion's are. */
export function searchNamesIn(allowed: string[]): [search: string, fetch: string] | undefined {
  return allowed
    .filter((name) => /^(?:.+[-_.])?search$/.test(name))
    .map((name): [string, string] => [name, name.replace(/search$/, 'fetch')])
    .find(([, fetch]) => allowed.includes(fetch))
}

/** Undefined unless the server has both, and each needs only one string. */
export function searchToolsOf(allowed: string[], tools: Tool[]): SearchTools | undefined {
  const [search, fetch] = (searchNamesIn(allowed) ?? []).map((name, at) => {
    const tool = tools.find((one) => one.name === name)
    const argument = tool && onlyArgumentOf(tool.inputSchema, at === 0 ? 'query' : 'id')
    return argument ? { name, argument } : undefined
  })
  return search && fetch && { search, fetch }
}

/** `fetched` holds what this run has fetched from the server, by id. */
export async function searchServer(
  server: Server,
  tools: SearchTools,
  text: string,
  { fetched, signal }: { fetched: Map<string, Promise<Document>>; signal: AbortSignal },
): Promise<Found> {
  const { name, argument } = tools.search
  const result = await server.connection.call(name, { [argument]: text }, signal)
  const hits = hitsIn(result)
  if (!hits) {
    if (onlyEchoes(result, text)) return { documents: [], skipped: [] }
    return readResult(server, result, { name }, signal)
  }

  async function readHit(hit: Hit, rank: number): Promise<Found> {
    const source = { ...hitSource(server, hit), isSnippet: true }
    const snippets: Document[] = hit.snippet ? [{ source, blocks: keptLines(hit.snippet) }] : []
    if (rank >= MAX_FETCHED) return { documents: snippets, skipped: [] }
    const fetching =
      fetched.get(hit.id) ?? within(FETCH_MS, signal, (own) => fetchHit(server, tools, hit, own))
    fetched.set(hit.id, fetching)
    try {
      const document = await fetching
      const { omissions } = document
      const excerpts =
        hit.snippet && liesBeyond(hit.snippet, document)
          ? [{ source, text: hit.snippet, omissions }]
          : []
      return { documents: [document], excerpts, skipped: [] }
    } catch (error) {
      fetched.delete(hit.id)
      signal.throwIfAborted()
      return {
        documents: snippets,
        skipped: [{ location: source.location, cause: causeOf(error) }],
      }
    }
  }

  const all = await Promise.all(hits.map(readHit))
  return {
    documents: all.flatMap(({ documents }) => documents),
    excerpts: all.flatMap(({ excerpts = [] }) => excerpts),
    skipped: all.flatMap(({ skipped }) => skipped),
  }
}

/** What matched may stand in another part than the one that was fetched. */
function liesBeyond(snippet: string, { blocks, omissions }: Document): boolean {
  if (!omissions?.some(({ cause }) => cause === 'one-part')) return false
  const words = new Set(keywordsOf(blocks.map(textOf).join('\n')))
  return keywordsOf(snippet).some((word) => !words.has(word))
}

export async function fetchHit(
  server: Server,
  { fetch: { name, argument } }: SearchTools,
  hit: Hit,
  signal: AbortSignal,
): Promise<Document> {
  const { connection, parser } = server
  const result = await connection.call(name, { [argument]: hit.id }, signal)
  const value = valuesOf(result).find(isRecord)
  const source = hitSource(server, { ...hit, ...detailsOf(value) })
  if (typeof value?.text === 'string') {
    const content = await readValues([value.text], { parser, mask: connection.mask, signal })
    if (!isOnePart(value)) return { ...content, source }
    return { ...content, source, omissions: [{ cause: 'one-part' }, ...(content.omissions ?? [])] }
  }
  const { documents, skipped } = await readResult(server, result, { name }, signal)
  if (skipped[0]) throw new UnreadableError(skipped[0].cause)
  if (documents.length === 0) throw new UnreadableError('no-text')
  return { ...documents.at(-1), source, blocks: documents.flatMap(({ blocks }) => blocks) }
}

function hitSource(server: Server, hit: Hit): Source {
  return { ...sourceOf(server, hit.id, hit), key: `${FETCHED}${hit.id}` }
}

/** Undefined if the reply is no list of things to fetch. */
function hitsIn(result: CallToolResult): Hit[] | undefined {
  const list = valuesOf(result)
    .map((value) => (isRecord(value) ? (value.results ?? (value.id ? [value] : undefined)) : value))
    .find(Array.isArray)
  if (!list) return undefined
  const hits = list.slice(0, MAX_HITS).flatMap((one: unknown) => hitOf(one) ?? [])
  return hits.length > 0 || list.length === 0 ? uniqueBy(hits, ({ id }) => id) : undefined
}

function hitOf(given: unknown): Hit | undefined {
  if (!isRecord(given) || !['string', 'number'].includes(typeof given.id)) return undefined
  const id = String(given.id)
  if (!id || id.length > MAX_ID_CHARACTERS || /[\p{Cc}\p{Cs}]/u.test(id)) return undefined
  const snippet = [given.text, given.snippet, given.highlight].find(
    (one) => typeof one === 'string',
  )
  return {
    ...detailsOf(given),
    id,
    snippet: snippet && clip(maskSecrets(snippet), MAX_SNIPPET_CHARACTERS),
  }
}

/** One line that only quotes the query, such as `No results for "cocoa"`, would match it, and is no evidence. */
function onlyEchoes(result: CallToolResult, query: string): boolean {
  const [reply, ...others] = valuesOf(result)
  if (typeof reply !== 'string' || others.length > 0 || reply.trim().includes('\n')) return false
  const [, quoted, after = ''] =
    /["'“‘`](.*)["'”’`](.*)/.exec(reply.slice(0, MAX_ID_CHARACTERS)) ?? []
  return quoted === query && !after.includes(':')
}
