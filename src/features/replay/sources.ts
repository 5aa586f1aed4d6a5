import type { Library } from '../../connectors/library/library.ts'
import type { OpenSources } from '../../connectors/sources.ts'
import { type Document, UnreadableError } from '../../documents/document.ts'
import type { Sql } from '../../documents/sql/sql.ts'
import { isWebAddress } from '../../report/links.ts'
import { reaches, type Scope } from '../../report/scope.ts'
import type { Unreadable } from '../../report/source.ts'
import type { SavedSource } from './saved.ts'

/** Why a replay does not ask for a source at all. */
type Refusal = 'outside-library' | 'no-library' | 'publisher-off'

export class RefusedError extends Error {
  override readonly name = 'RefusedError'
  readonly reason: Refusal

  constructor(reason: Refusal) {
    super(`The source is not asked for: ${reason}`)
    this.reason = reason
  }
}

/** A source as it is now. */
export type Reading =
  | { type: 'read'; document: Document }
  | { type: 'gone' }
  | { type: 'unreachable'; cause: Unreadable | Refusal }

/** All that a replay can reach. It asks for each source once, and only for one that `isRereadable`. */
export interface ReplaySources extends Pick<Sql, 'query'> {
  /** Rejects only with the signal's reason. */
  read(source: SavedSource, signal: AbortSignal): Promise<Reading>
}

/** Throws `UnreadableError`, with `not-found` only for a file that is gone. */
export type ReadFile = (location: string, signal: AbortSignal) => Promise<Document>

export function replaySources(
  { web, statistics, sql }: Pick<OpenSources, 'web' | 'statistics' | 'sql'>,
  readFile: ReadFile,
  scope: Scope,
): ReplaySources {
  async function documentOf(source: SavedSource, signal: AbortSignal): Promise<Document> {
    const { location, plugin, hasOcr } = source
    const area = plugin || isWebAddress(location) ? 'web' : 'library'
    if (!reaches(scope, area)) throw new UnreadableError('ruled-out')
    if (area === 'library') return readFile(location, signal)
    if (!plugin) return web.readAgain(location, scope, signal, hasOcr)
    const query = { text: '', language: 'en', scope, signal } as const
    const series = await statistics?.read?.(location, query, undefined)
    if (!series) throw new RefusedError('publisher-off')
    return series
  }

  return {
    query: sql.query,
    async read(source, signal) {
      try {
        return { type: 'read', document: await documentOf(source, signal) }
      } catch (error) {
        signal.throwIfAborted()
        const cause =
          error instanceof UnreadableError || error instanceof RefusedError
            ? error.reason
            : 'damaged'
        return cause === 'not-found' ? { type: 'gone' } : { type: 'unreachable', cause }
      }
    },
  }
}

/** The files that a channel may search. With no channel, that is the whole library. */
export function filesOfLibrary(library: Library, channelId: string | undefined): ReadFile {
  return async (location, signal) => {
    await library.ready(signal)
    const view = library.viewFor(channelId)
    if (!view || !library.allows(location, channelId)) throw new UnreadableError('locked')
    if (library.isAbsent(location)) throw new UnreadableError('empty-folder')
    return library.read(location, channelId, signal).catch((error: unknown) => {
      // The library also calls a file that it could not index not found.
      const skipped = view.skipped.find((one) => one.location === location)
      const isUnfound = error instanceof UnreadableError && error.reason === 'not-found'
      throw isUnfound && skipped && !skipped.rows ? new UnreadableError(skipped.cause) : error
    })
  }
}
