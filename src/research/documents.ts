import { type Document, UnreadableError } from '../documents/document.ts'
import { overviewOf } from '../documents/overview.ts'
import type { Sql } from '../documents/sql/sql.ts'
import type { Messages } from '../i18n/en.ts'
import { type Excerpt, identityOf, type Passage, type Source, wholeOf } from '../report/source.ts'
import type { LoadedAttachments } from './attachments.ts'
import type { Finder } from './find.ts'
import type { PassageStore } from './passage-store.ts'

/**
 * The documents that a run can name. Models name them by id, so they can make up no path or address.
 * Ids go by the order of the thread's stored passages, and so are the same in every attempt.
 */
export interface Documents
  extends Pick<Finder, 'searchable' | 'list' | 'connectorTools' | 'open' | 'follow'> {
  sql: Sql
  /** Ends a query with the run. */
  signal: AbortSignal
  idOf(source: Source): string | undefined
  sourceOf(id: string): Source | undefined
  /** Undefined if it cannot be had any more. */
  reopen(source: Source | undefined): Promise<Document | undefined>
  /** What each of the thread's links and files holds, as every agent is told. */
  overviews: Passage[]
}

const MAX_OVERVIEWS_CHARACTERS = 3000

export async function openDocuments(
  passageStore: PassageStore,
  finder: Finder & Pick<Documents, 'sql' | 'signal'>,
  attached: LoadedAttachments,
  words: Messages,
): Promise<Documents> {
  const { searchable, list, connectorTools, open, follow, sql, signal } = finder
  const sources = new Map<string, Source>()
  const ids = new Map<string, string>()
  /** The ids of those whose stored copy is of an earlier version. */
  const outdated = new Set<string>()
  let counted = 0

  function catchUp(): void {
    if (counted === passageStore.passages.size) return
    for (const passage of [...passageStore.passages.values()].slice(counted)) {
      const source = wholeOf(passage.source)
      const id = ids.get(identityOf(source)) ?? `d${ids.size + 1}`
      ids.set(identityOf(source), id)
      if (passage.isOutdated && source.key) outdated.add(id)
      else outdated.delete(id)
      // A link that a person gave stays theirs, though a search may find it too.
      if (sources.get(id)?.via !== 'given') sources.set(id, source)
    }
    counted = passageStore.passages.size
  }

  const room = Math.floor(MAX_OVERVIEWS_CHARACTERS / attached.read.length)
  const overviewFor = ({ document }: { document: Document }): Excerpt =>
    overviewOf(document, room, words)
  return {
    searchable,
    // So that a follow-up finds what a tool gave, and need not call it again.
    list(only) {
      catchUp()
      return list(
        only,
        [...sources].flatMap(([id, source]) => (source.key && !outdated.has(id) ? source : [])),
      )
    },
    connectorTools,
    open,
    follow,
    sql,
    signal,
    async reopen(source) {
      try {
        return source && (await open(source))
      } catch (error) {
        if (error instanceof UnreadableError) return undefined
        throw error
      }
    },
    overviews:
      attached.read.length > 0 ? await passageStore.admit(attached.read.map(overviewFor)) : [],
    idOf(source) {
      catchUp()
      return ids.get(identityOf(wholeOf(source)))
    },
    sourceOf(given) {
      catchUp()
      const id = given.trim().toLowerCase()
      return outdated.has(id) ? undefined : sources.get(id)
    },
  }
}
