import type { Source, Unreadable } from '../evidence/source.ts'
import { oneLine } from '../text.ts'

export interface Block {
  /** An `item` belongs to a list, a `row` to a table. */
  kind: 'heading' | 'paragraph' | 'item' | 'row'
  text: string
  page?: number
}

export interface Document {
  source: Source
  blocks: Block[]
}

/** What a file says, and what it says about itself. */
export interface Content extends Partial<Omit<Source, 'location'>> {
  blocks: Block[]
}

export type Reader = (bytes: Uint8Array) => Content | Promise<Content>

export class UnreadableError extends Error {
  override readonly name = 'UnreadableError'
  readonly reason: Unreadable

  constructor(reason: Unreadable) {
    super(`The file cannot be read: ${reason}`)
    this.reason = reason
  }
}

const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}]/gu

/** Text as a reader sees it: on one line, with nothing invisible in it. */
export function tidy(text: string): string {
  return oneLine(text.replace(INVISIBLE, '')).normalize()
}
