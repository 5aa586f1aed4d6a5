import { unescape as decoded } from 'node:querystring'
import { libraryConnector } from '../../connectors/library/connector.ts'
import type { Library } from '../../connectors/library/library.ts'
import { limitedIdOf } from '../../db/tables/threads.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import { messages } from '../../i18n/messages.ts'
import { UsageError } from '../../lib/errors.ts'
import { unique } from '../../lib/text.ts'
import { TimeoutError, within } from '../../lib/waiting.ts'
import { type Search, type SearchResult, searchAll } from '../../research/search.ts'
import type { Caller } from './caller.ts'
import { MAX_WAIT_SECONDS } from './tool.ts'

/** The library as one caller may see it. An id is looked up in its index, and never taken for a path. */
export interface Documents {
  search(search: Omit<Search, 'channelId'>): Promise<SearchResult>
  open(id: string, signal: AbortSignal): Promise<Document>
  openAll(ids: string[], signal: AbortSignal): Promise<Document[]>
}

/** What an id names. With no `at`, the document's start. */
interface Address {
  location: string
  at?: { unit: 'part' | 'page'; number: number }
}

const SUFFIX = /#(part|page)=(\d+)$/
const URL_START = 'riset://library/'

export function idOf(location: string, part = 1): string {
  return part === 1 && !SUFFIX.test(location) ? location : `${location}#part=${part}`
}

/** A document's URL serves as its id too. */
export function addressOf(id: string): Address {
  const [, unit, number] = SUFFIX.exec(id) ?? []
  const name = id.replace(SUFFIX, '')
  const location = name.startsWith(URL_START) ? decoded(name.slice(URL_START.length)) : name
  if (unit !== 'part' && unit !== 'page') return { location }
  return { location, at: { unit, number: Number(number) } }
}

/** A file has no address on the web, but ChatGPT cites only what has a URL. */
export function urlOf(location: string, part = 1): string {
  const path = location.split('/').map(encodeURIComponent).join('/')
  return `${URL_START}${path}${part > 1 ? `#part=${part}` : ''}`
}

export function documentsFor({ channel }: Caller, library: Library): Documents {
  const channelId = limitedIdOf(channel)
  const connector = libraryConnector({ library })

  async function ready(signal: AbortSignal): Promise<void> {
    if (!library.viewFor(channelId))
      throw new UsageError('No folder of the library (RISET_LIBRARY) is open to this caller.')
    await within(MAX_WAIT_SECONDS * 1000, signal, library.ready).catch((error: unknown) => {
      if (!(error instanceof TimeoutError)) throw error
      throw new UsageError('The library is still being read. Try again in a minute.')
    })
  }

  async function read(location: string, signal: AbortSignal): Promise<Document> {
    await ready(signal)
    return library.read(location, channelId, signal).catch((error: unknown) => {
      if (!(error instanceof UnreadableError)) throw error
      // The library gives this one reason for a file that is absent, outside it, or barred.
      throw new UsageError(
        error.reason === 'not-found'
          ? `No document has the id “${location}”. Use an id that search gave.`
          : `“${location}” cannot be read: ${messages.en.unreadable[error.reason]}.`,
      )
    })
  }

  return {
    async search(search) {
      await ready(search.signal)
      return searchAll([connector], { ...search, channelId }, undefined)
    },
    open: (id, signal) => read(addressOf(id).location, signal),
    async openAll(ids, signal) {
      const documents: Document[] = []
      for (const location of unique(ids.map((id) => addressOf(id).location)))
        documents.push(await read(location, signal))
      return documents
    },
  }
}
