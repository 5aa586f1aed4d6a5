import { firstThatFit } from '../../lib/text.ts'

// Sizes are in bytes of JSON, which follow tokens more closely across scripts than characters do.

/** Claude Code takes 25,000 tokens from a tool, and figures come to about two bytes a token. */
export const MAX_RESULT_BYTES = 48_000
/** The rest is left for titles and notes. */
export const MAX_CONTENT_BYTES = 36_000

/** A control character, as JSON writes it. */
const MAX_CHARACTER_BYTES = 6

export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

/** The first items, as many as fit together. */
export function fitting<Item>(items: Item[]): Item[] {
  return firstThatFit(items, MAX_CONTENT_BYTES, (item) => sizeOf(item) + 1)
}

/** Joined, they are the text. They end with a line, or in a line that is too long, with a word. */
export function partsOf(text: string, maxBytes = MAX_CONTENT_BYTES): string[] {
  const most = Math.floor(maxBytes / MAX_CHARACTER_BYTES)
  const stretch = new RegExp(`[^]{1,${most - 1}}(?:\\s|$)|[^]{1,${most}}`, 'gu')
  const parts = ['']
  let room = maxBytes
  for (const line of text.split(/(?<=\n)/)) {
    for (const piece of sizeOf(line) > maxBytes ? (line.match(stretch) ?? []) : [line]) {
      const size = sizeOf(piece) - '""'.length
      if (size > room) {
        parts.push('')
        room = maxBytes
      }
      parts[parts.length - 1] += piece
      room -= size
    }
  }
  return parts
}
