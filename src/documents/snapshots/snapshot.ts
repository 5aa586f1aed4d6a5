import { sha256 } from '../../lib/sha256.ts'
import { clip } from '../../lib/text.ts'

export const MAX_VALUE_CHARACTERS = 400

/** An entry of a feed, as plain text. */
export interface FeedItem {
  /** It has been seen before if any one of these has. The first stays the same when it is edited. */
  keys: string[]
  /** What it says, without stamps, counters or punctuation. For comparing, never for showing. */
  words: string
  /** It shares its id, or only its media has words, so earlier readers did not know it by its first key. */
  isRekeyed: boolean
  title: string
  text: string
  url?: string
  date?: string
}

/** A sentence, a row or a heading of a page. */
export interface PagePassage {
  /** The same while it says the same, wherever it stands and whatever stamps it carries. */
  key: string
  text: string
  /** The heading and the label above it, without which a bare price means nothing. */
  under: string
}

/** A page's button, or its link to a file. */
export interface Control {
  /** The same while it belongs to the same thing on the page. */
  place: string
  /** A button's words, or the path of a link's file. */
  text: string
  under: string
  /** A link's whole address. */
  url?: string
}

export interface PageParts {
  passages: PagePassage[]
  controls: Control[]
  /** The cells that are only pictures, as their alt texts. Earlier readers left them empty. */
  pictured: string[]
}

/** A value, a record or a list of JSON or XML. */
export interface DataNode {
  /** Its key or its tag. Empty for an item of a JSON list. */
  name: string
  /** Of all that it holds, in any order. */
  hash: string
  /** Its value, or an outline of what is too deep to keep. Empty if it has children. */
  text: string
  children?: DataNode[]
}

/** What an address holds at one time, in a form that can be compared with another. */
export type Snapshot =
  | { type: 'feed'; title: string; items: FeedItem[] }
  | ({ type: 'page'; title: string } & PageParts)
  | { type: 'data'; root: DataNode }

export function keyOf(...parts: string[]): string {
  return sha256(parts.join('\n'), 'base64url').slice(0, 16)
}

/** What a node holds, on one line. */
export function outlineOf({ text, children }: DataNode): string {
  if (!children) return text
  const parts = children.toSorted((a, b) => Number(!!a.children) - Number(!!b.children))
  const shown = parts.slice(0, MAX_VALUE_CHARACTERS / 4).map((child) => {
    const held = child.children ? `(${outlineOf(child)})` : child.text
    return child.name ? `${child.name}: ${held}` : held
  })
  return clip(shown.join('; '), MAX_VALUE_CHARACTERS)
}
