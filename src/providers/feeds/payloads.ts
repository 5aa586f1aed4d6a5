import type { Envelope } from '../../report/event.ts'

// These shapes are stored: add fields, and never change one.

/** A feed's new or edited item, a page's changed passage, or a changed value of JSON or XML. */
export interface NewsEntry {
  /** An item's title, the heading that a passage stands under, or a value's path. */
  title: string
  /** Empty for a passage that was removed. */
  text: string
  /** The passage that it replaced. */
  before?: string
  url?: string
  date?: string
  /** It is an item that the feed had before, in other words. */
  isEdit?: true
}

/** All that one poll found new in a feed, or changed on a page. Its title is its first entry's. */
export interface NewsEvent extends Envelope {
  type: 'news'
  change: 'published' | 'changed'
  entries: NewsEntry[]
  /** How many there were, those that did not fit included. */
  count: number
}
