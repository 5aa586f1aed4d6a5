import { z } from 'zod'
import type { SearchConfig } from '../../config/config.ts'
import { type Document, tidy, UnreadableError } from '../../documents/document.ts'
import { keyed } from '../../documents/key.ts'
import { inOrder } from '../../documents/parts.ts'
import { messageOf } from '../../lib/errors.ts'
import { showLifeDuring } from '../../lib/liveness.ts'
import type { Log } from '../../lib/log.ts'
import { clip } from '../../lib/text.ts'
import { type Work, within } from '../../lib/waiting.ts'
import { allowsAddress, allowsSource, reaches, type Scope } from '../../report/scope.ts'
import type { OpenTool, Query, Results } from '../../research/connector.ts'
import { OutageError } from '../web/back-ends/back-end.ts'
import { locationOf, requestAt } from './location.ts'
import { type Publisher, RequestError, Selection } from './publisher.ts'
import type { Queue } from './queue.ts'
import { choosePublishers } from './registry.ts'
import { seriesDocument } from './series-document.ts'

export const STATISTICS = 'statistics'

/** For a whole table, from its turn. It may take several requests at a slow pace. */
const TIME_LIMIT_MS = 90_000
const MAX_WORDS_CHARACTERS = 100
const MAX_TITLE_CHARACTERS = 160
const PLUGIN = { id: STATISTICS, isPrivate: false, isLocal: false }

const Input = z.object({
  find: z.string().nullish().describe('Keywords, with no place or year'),
  series: z.string().nullish().describe('An id that find gave'),
  ...Selection.shape,
})

/** One tool for all publishers that are on. Undefined if none is. */
export function openStatistics(config: SearchConfig, log: Pick<Log, 'warn'>): OpenTool | undefined {
  const publishers = choosePublishers(config)
  if (publishers.length === 0) return undefined
  const allowedBy = (scope: Scope): Publisher[] => publishers.filter((one) => mayAsk(one, scope))

  /** A wrong request is explained, and any other failure is an outage. Rejects only when aborted. */
  async function ask(
    { name }: Publisher,
    { signal }: Query,
    work: Work<Results>,
    queue?: Queue,
  ): Promise<Results> {
    const inTime = (): Promise<Results> => within(TIME_LIMIT_MS, signal, work)
    try {
      return {
        ...(await showLifeDuring(queue ? queue(signal, inTime) : inTime())),
        places: [{ name }],
      }
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof RequestError)
        return { places: [{ name }], remark: `${name}: ${error.message}` }
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : ''
      log.warn(`${name} failed: ${messageOf(error)}${cause}`)
      const outage = error instanceof OutageError ? error.outage : 'down'
      return { places: [{ name, outage }], remark: `${name} is unavailable (${outage}).` }
    }
  }

  const askForTable = (publisher: Publisher, query: Query, work: Work<Results>): Promise<Results> =>
    ask(publisher, query, work, publisher.queue)

  async function find(words: string, query: Query): Promise<Results> {
    const all = await Promise.all(
      allowedBy(query.scope).map((publisher) =>
        ask(publisher, query, (signal) => listing(publisher, words, signal)),
      ),
    )
    return {
      places: all.flatMap(({ places = [] }) => places),
      remark: all.map(({ remark }) => remark).join('\n') || 'Every publisher’s site is ruled out.',
    }
  }

  async function get(series: string, selection: Selection, query: Query): Promise<Results> {
    const [, id = '', code = ''] = /^(\w+):(.+)$/.exec(series.trim()) ?? []
    const publisher = publishers.find((one) => one.id === id.toLowerCase())
    if (!publisher) {
      const forms = publishers.map((one) => `${one.id}:CODE`).join(', ')
      return { remark: `Give "series" as "find" gave it: ${forms}.` }
    }
    if (!mayAsk(publisher, query.scope)) return { remark: `${publisher.name} is ruled out.` }
    return askForTable(publisher, query, async (signal) => {
      const document = await fetchDocument(publisher, code, selection, signal)
      const excerpts = (await inOrder(document)).map(({ excerpt }) => excerpt)
      const remark = allowsSource(query.scope, document.source)
        ? `A query reaches all its rows, in the table ${publisher.id}.`
        : `It is ruled out by its site or its date: ${document.source.date ?? 'it has none'}.`
      return { documents: [document], excerpts, remark }
    })
  }

  return {
    ...PLUGIN,
    name: STATISTICS,
    isBuiltIn: true,
    description:
      `Official statistics, to prefer to the press: ${publishers.map((one) => one.offers).join(', ')}. ` +
      'Give "find" to list series, then "series" to get one as a table.',
    input: Input,
    covers: (scope) => allowedBy(scope).length > 0,
    async search(query, given) {
      const { find: words, series, ...selection } = Input.parse(given)
      if (series?.trim()) return get(series, selection, query)
      const keywords = clip(tidy(words ?? ''), MAX_WORDS_CHARACTERS)
      return keywords ? find(keywords, query) : { remark: 'Give "find" or "series".' }
    },
    async read(location, query) {
      const request = requestAt(location)
      const publisher = publishers.find(({ id }) => id === request?.publisherId)
      if (!request || !publisher || !location.startsWith(publisher.site)) return undefined
      if (!mayAsk(publisher, query.scope)) throw new UnreadableError('ruled-out')
      const { documents: [document] = [], places = [] } = await askForTable(
        publisher,
        query,
        async (signal) => ({
          documents: [await fetchDocument(publisher, request.code, request.selection, signal)],
        }),
      )
      // A table that has been renamed is still the same source.
      if (document) return { ...document, source: { ...document.source, location } }
      throw new UnreadableError(places.some(({ outage }) => outage) ? 'unreachable' : 'not-found')
    },
  }
}

/** A ban on the API's own host counts too. */
function mayAsk({ site, apiUrl }: Publisher, scope: Scope): boolean {
  const isBanned = !allowsAddress({ ...scope, sites: [] }, apiUrl)
  return reaches(scope, 'web') && allowsAddress(scope, site) && !isBanned
}

async function listing(publisher: Publisher, words: string, signal: AbortSignal): Promise<Results> {
  const { entries, total } = await publisher.find(words, signal)
  const head =
    total > 0
      ? `${publisher.name}, ${entries.length} of ${total}:`
      : `${publisher.name} has none. Try fewer words, or its language.`
  const lines = entries.map(
    ({ code, title }) => `${publisher.id}:${code} ${clip(tidy(title), MAX_TITLE_CHARACTERS)}`,
  )
  return { remark: [head, ...lines].join('\n') }
}

async function fetchDocument(
  publisher: Publisher,
  given: string,
  selection: Selection,
  signal: AbortSignal,
): Promise<Document> {
  const code = given.trim().toUpperCase()
  const series = await publisher.get(code, selection, signal)
  const { from, to } = series.selection
  if (series.observations.every(({ value }) => value === undefined))
    throw new RequestError(`It has no figures for that from ${from} to ${to}. Try other years.`)
  const request = { publisherId: publisher.id, code, selection: series.selection }
  const location = locationOf(series.page, request)
  const source = { location, publisher: publisher.name, plugin: PLUGIN, isOfficial: true } as const
  return keyed(seriesDocument(series, source))
}
