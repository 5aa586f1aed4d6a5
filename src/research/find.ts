import { createOriginals } from '../documents/copies.ts'
import { type Document, UnreadableError } from '../documents/document.ts'
import { indexDocuments, type PassageIndex } from '../documents/passage-index.ts'
import { languageInThread } from '../i18n/detect.ts'
import { searchWordsOf } from '../report/given.ts'
import { isWokenByEvent } from '../report/request.ts'
import { connectorIdOf, identityOf, type Place, type Source } from '../report/source.ts'
import type { Connector, OpenTool, Results, RunContext, Sources } from './connector.ts'
import type { DocumentStore } from './document-store.ts'
import type { Screen } from './screen.ts'
import {
  isInScope,
  merge,
  placesWithin,
  regionOf,
  type Search,
  type SearchResult,
  searchAll,
} from './search.ts'
import type { SourcePolicy } from './source-policy.ts'
import type { Fees } from './spend/run-budget.ts'
import type { Submitted } from './submissions.ts'

/** Where a query is put, if not everywhere: to some places, one document, one linked page, or a tool. */
export interface Within {
  only?: string[]
  document?: Document
  url?: string
  call?: { tool: OpenTool; input: unknown }
}

export interface Finder {
  find(query: string, within: Within): Promise<SearchResult>
  /** The names of the places that a search would ask now. */
  searchable(): string[]
  /** The documents that can be named, in those places or in all, and the connectors that did not answer. */
  list(
    only: string[] | undefined,
    stored?: Source[],
  ): Promise<{ sources: Source[]; down: string[] }>
  /** The tools that connectors bring, the connectors that did not answer, and those with none that the run may call. */
  connectorTools(
    only: string[] | undefined,
  ): Promise<{ tools: OpenTool[]; down: string[]; leftOut: string[] }>
  /** The whole of a source that the run may see. Throws `UnreadableError`, as `follow` does. */
  open(source: Source, only?: string[]): Promise<Document>
  follow(url: string): Promise<Document>
}

interface Parts extends Omit<RunContext, 'asked'>, Pick<Sources, 'toolsOf'> {
  documentStore: DocumentStore
  connectors: Connector[]
  tools: OpenTool[]
  sourcePolicy: SourcePolicy
  screen: Screen
  submitted: Submitted
  fees: Fees
  signal: AbortSignal
}

export const PASSAGES_PER_QUERY = 12

/** Puts one run's queries to the connectors, under that run's limits. */
export function createFinder(parts: Parts): Finder {
  const { toolsOf, documentStore, ...others } = parts
  const { connectors, tools, sourcePolicy, screen, submitted, fees, signal, ...context } = others
  const { request } = context
  const originals = createOriginals()
  /** So that the run reads one version of each, and fetches none twice. */
  const opened = new Map<string, Promise<Document>>()
  const indexes = new WeakMap<Document, Promise<PassageIndex>>()
  const unasked = { ...context, asked: '' }

  function searchOf(text: string, only: Within['only']): Search {
    const language = languageInThread(text, request.language)
    return {
      text,
      only,
      language,
      region: regionOf(language, `${request.topic} ${text}`),
      scope: sourcePolicy.scope(),
      channelId: sourcePolicy.channelId,
      limit: PASSAGES_PER_QUERY,
      mayUse: sourcePolicy.mayUse,
      mayPay: fees.mayPay,
      holdsBack: screen.holdsBack,
      isCopy: submitted.isCopy,
      isCounted: true,
      originals,
      signal,
    }
  }

  function mayAsk(connector: Connector, only?: string[]): boolean {
    return sourcePolicy.mayUse(connector) && (!only || namesWithin(connector, only).length > 0)
  }

  async function readFrom(some: Connector[], location: string): Promise<Document> {
    for (const connector of some.filter(sourcePolicy.mayUse)) {
      const document = await connector.read?.(location, searchOf('', undefined), unasked)
      if (document) return document
    }
    throw new UnreadableError('unsupported')
  }

  function remember(
    { source }: Pick<Document, 'source'>,
    read: () => Promise<Document>,
  ): Promise<Document> {
    const forget = (error: unknown): never => {
      opened.delete(identityOf(source))
      throw error
    }
    const document = opened.get(identityOf(source)) ?? read().catch(forget)
    opened.set(identityOf(source), document)
    return document
  }

  /** The last connector is asked first, since the web takes any address. */
  async function follow(url: string): Promise<Document> {
    if (!sourcePolicy.mayFollowLinks()) throw new UnreadableError('ruled-out')
    const document = await readFrom(connectors.toReversed(), url)
    if (!sourcePolicy.allows(document.source)) throw new UnreadableError('ruled-out')
    return remember(document, async () => document)
  }

  async function open(source: Source, only?: string[]): Promise<Document> {
    const owners = [...connectors, ...tools].filter(({ id }) => id === connectorIdOf(source))
    if (!sourcePolicy.allows(source) || !owners.every((one) => mayAsk(one, only)))
      throw new UnreadableError('ruled-out')
    if (source.isEarlier) throw new UnreadableError('replaced')
    // An earlier version is gone, and reading its location would give another.
    if (source.readOn) throw new UnreadableError('not-found')
    return remember({ source }, async () => {
      const stored = await documentStore.find(source)
      if (stored) return stored
      const document = await readFrom(owners, source.key ?? source.location)
      if (!source.key) return document
      // A reply to a key need not repeat the title and the address that the search gave.
      const whole = { ...document, source: { ...source, isSnippet: undefined } }
      await documentStore.save(whole)
      return whole
    })
  }

  const inScope = (only?: string[]): Connector[] =>
    connectors.filter((one) => mayAsk(one, only) && isInScope(one, sourcePolicy.scope()))

  async function list(
    only: string[] | undefined,
    stored: Source[] = [],
  ): ReturnType<Finder['list']> {
    const down: string[] = []
    const listing = inScope(only).map((connector) =>
      connector.list?.(searchOf('', only), unasked).catch((error: unknown) => {
        if (!(error instanceof UnreadableError)) throw error
        down.push(connector.id)
      }),
    )
    const sources = (await Promise.all(listing)).flatMap((some) => some ?? [])
    const open = stored.filter((one) => inScope(only).some(({ id }) => id === connectorIdOf(one)))
    return { sources: [...open, ...sources].filter(sourcePolicy.allows), down }
  }

  async function connectorTools(only: string[] | undefined): ReturnType<Finder['connectorTools']> {
    const asked = inScope(only).filter((one) => one.tools)
    const lists = await Promise.all(asked.map((one) => toolsOf(one, signal, unasked)))
    const down = asked.filter((_, at) => !lists[at]).map(({ id }) => id)
    // An event's words come from outside, and nobody sees what they make a model do.
    const mayCall = ({ mayWrite }: OpenTool): boolean => !(mayWrite && isWokenByEvent(request))
    const leftOut = asked
      .filter((one, at) => lists[at]?.length && !lists[at].some(mayCall) && !one.places?.length)
      .map(({ id }) => id)
    return { tools: lists.flatMap((some) => some ?? []).filter(mayCall), down, leftOut }
  }

  async function resultsIn(document: Document): Promise<Results> {
    const index = indexes.get(document) ?? indexDocuments([document])
    indexes.set(document, index)
    return { documents: [document], indexes: [await index], places: placesOf(document.source) }
  }

  async function resultsAt(url: string): Promise<Results[]> {
    if (!sourcePolicy.mayFollowLinks()) return []
    try {
      return [await resultsIn(await readFrom(connectors.toReversed(), url))]
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error
      return [{ skipped: [{ location: url, cause: error.reason }] }]
    }
  }

  async function find(asked: string, { only, document, url, call }: Within): Promise<SearchResult> {
    if (call) {
      const search = searchOf(textsIn(call.input).join(' '), only)
      const limit = call.tool.maxPassages ?? search.limit
      return remembering(await searchAll([call.tool], { ...search, limit }, call.input))
    }
    const search = searchOf(searchWordsOf(asked), only)
    if (document) return merge([await resultsIn(document)], search)
    if (url) return merge(await resultsAt(url), search)
    const answered: Place[] = []
    const onAnswer = (place: Place): void => void answered.push(place)
    const found = await searchAll(connectors, { ...search, onAnswer }, { ...context, asked }).catch(
      async (error: unknown) => {
        await fees.charge(answered)
        throw error
      },
    )
    await fees.charge(found.places)
    return remembering(found)
  }

  /** A search back end or a tool may give a document that its location does not. */
  async function remembering(found: SearchResult): Promise<SearchResult> {
    const hits = new Set(found.excerpts.map(({ source }) => source))
    for (const one of found.documents.filter(
      ({ source }) => hits.has(source) && !source.isSnippet,
    )) {
      void remember(one, async () => one)
      await documentStore.save(one)
    }
    return found
  }

  const searchable = (): string[] =>
    inScope().flatMap((one) =>
      one.area === 'thread' || one.area === 'watched' ? [] : namesWithin(one),
    )

  return { find, searchable, list, connectorTools, open, follow }
}

/** One that has tools is a place to look, though it may have no search. */
function namesWithin(connector: Connector, only?: string[]): string[] {
  return placesWithin(connector.tools ? { ...connector, places: [connector.id] } : connector, only)
}

/** Where reading a source counts as having looked. A page of the web is no search of the web. */
export function placesOf(source: Source): Place[] {
  const name = (source.isOfficial && source.publisher) || connectorIdOf(source)
  return name === 'web' || name === 'repository' ? [] : [{ name }]
}

/** What is screened of a tool's input. Its keys come last, so that they do not break up a quotation. */
function textsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn)
  if (typeof value !== 'object') return value === undefined ? [] : [String(value)]
  return value ? [...Object.values(value).flatMap(textsIn), ...Object.keys(value)] : []
}
