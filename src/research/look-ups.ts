import type { Document } from '../documents/document.ts'
import type { Excerpt } from '../report/source.ts'

export const ITEM_KINDS = ['run', 'job', 'commit', 'pull', 'issue', 'file'] as const
export const SEARCH_KINDS = ['issues', 'pulls', 'commits', 'code', 'runs', 'shipped'] as const

/** One thing in a repository. */
export interface Item {
  kind: (typeof ITEM_KINDS)[number]
  /** A number, a commit or a path. A run has both a number and an id, and this may be either. */
  id: string
  /** For a file: a commit, a branch or a tag. */
  ref?: string
  /** For a run's number, since each workflow counts its own. */
  workflow?: string
}

export interface RepositorySearch {
  kind: (typeof SEARCH_KINDS)[number]
  /** Plain words. None of them is an operator. */
  words?: string
  /** The first and the last day, in UTC. */
  since?: string
  until?: string
}

/** A repository that a thread may read. Each method throws `UnreadableError`. */
export interface Repository {
  name: string
  /** The service that holds it, as people know that. */
  service: string
  /** Whether the thread's card is of it. */
  isOfThread: boolean
  fetch(item: Item): Promise<Document>
  /** The first excerpt of each list says how much was found. */
  search(search: RepositorySearch): Promise<Excerpt[]>
  /** Undefined if the link is to no item of this repository. */
  readLink(url: string): Promise<Document> | undefined
}
