import type { Source } from '../report/source.ts'
import { type Block, type Document, textOf } from './document.ts'

/** So many of a thread's messages are sources: its first, and its newest. */
export const MAX_THREAD_MESSAGES = 200

/** All that a person sees in a chat message, but for its files. */
export interface MessageContent {
  /** Its author, day and permalink. */
  source: Source
  /** What its author typed, if that is a person. */
  words: Block[]
  /** The rest of it: pasted tables, and all that an app wrote. */
  blocks: Block[]
  /** The messages that it passes on, each under its own author and link. */
  forwards: Document[]
}

/** The message and its forwards, less those that hold nothing. */
export function documentsOf({ source, words, blocks, forwards }: MessageContent): Document[] {
  const all = [{ source, blocks: [...words, ...blocks] }, ...forwards]
  return all.filter((document) => document.blocks.length > 0)
}

/** What a person gave beside their own words. */
export function givenWith(content: MessageContent): Document[] {
  return documentsOf({ ...content, words: [] })
}

export function textIn(documents: Document[]): string {
  return documents.flatMap(({ blocks }) => blocks.map(textOf)).join('\n')
}
