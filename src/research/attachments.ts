import type { OwnerWrite } from '../db/tables/runs.ts'
import type { Document } from '../documents/document.ts'
import type { PassageIndex } from '../documents/passage-index.ts'
import type { Scope } from '../report/scope.ts'
import type { Excerpt, SkippedFile } from '../report/source.ts'

export interface ReadAttachment {
  url: string
  document: Document
  index: PassageIndex
  passages: Excerpt[]
  /** The file of its name that it replaced. Only a comparison reads it. `open` throws `UnreadableError`. */
  earlier?: { location: string; open(): Promise<Document> }
}

/** The links and files of a thread, as they were read. */
export interface LoadedAttachments {
  read: ReadAttachment[]
  /** `isNew` if this run was the one to find it so. */
  skipped: (SkippedFile & { isNew?: true })[]
}

export interface AttachmentsWanted {
  write: OwnerWrite
  threadId: string
  /** The sites that the channel has banned are ruled out for a link too. */
  channelScope: Scope
  /** The turns whose own links and files are meant, if they have any, as by "summarise this file". */
  focus: string[]
  signal: AbortSignal
  /** Reads a link that is not the web's to read, or gives undefined. Throws `UnreadableError`. */
  readOwn(url: string): Promise<Document | undefined>
  /** Told how many of a file's scanned pages have been read. */
  onOcr?(progress: { done: number; total: number }): void
}

/** A run needs a thread's attachments whole as well as searched: to outline them, or to check one. */
export interface Attachments {
  /** Returns a function that reads whatever is new each time, since people can add more during a run. */
  open(wanted: AttachmentsWanted): () => Promise<LoadedAttachments>
  /** The locations of those that have gone with their message, or been taken out of it. */
  deletedIn(threadId: string): Promise<string[]>
  /** Whether people can attach files here. */
  takesFiles: boolean
}
