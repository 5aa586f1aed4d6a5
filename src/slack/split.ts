import { type Block, joinBlock } from '../export/markup.ts'
import { LIMITS } from './limits.ts'

/** Packs blocks into messages. A block is cut only if it cannot fit one, and then between parts. */
export function intoMessages(blocks: Block[], maxBytes: number): Block[][] {
  const pieces = blocks.flatMap((block) => cut(block, maxBytes))
  return pack(
    pieces,
    (message) =>
      message.length <= LIMITS.expandedBlocks && Buffer.byteLength(joinBlocks(message)) <= maxBytes,
  )
}

/** Lines of mrkdwn, as texts that each fit one section. `after` is blocks to follow them. */
export function intoSections(lines: string[], after: Block[] = []): string[] {
  const blocks = [{ parts: lines, joiner: '\n' }, ...after]
  return intoMessages(blocks, LIMITS.sectionCharacters).map(joinBlocks)
}

export function joinBlocks(blocks: Block[]): string {
  return blocks.map(joinBlock).join('\n\n')
}

function cut(block: Block, maxBytes: number): Block[] {
  const fits = (parts: string[]): boolean =>
    Buffer.byteLength(joinBlock({ ...block, parts })) <= maxBytes &&
    parts.length <= LIMITS.tableRows
  return pack(block.parts, fits).flatMap((parts) =>
    fits(parts) ? [{ ...block, parts }] : betweenWords(joinBlock({ ...block, parts }), maxBytes),
  )
}

/** For one part that is too long by itself. Its citation links and code spans hold no spaces. */
function betweenWords(text: string, maxBytes: number): Block[] {
  const longest = new RegExp(`[^ ]{1,${Math.floor(maxBytes / 4)}}`, 'gu')
  const words = text
    .split(' ')
    .flatMap((word) => (Buffer.byteLength(word) > maxBytes ? (word.match(longest) ?? []) : word))
  const fits = (parts: string[]): boolean => Buffer.byteLength(parts.join(' ')) <= maxBytes
  return pack(words, fits).map((parts) => ({ parts: [parts.join(' ')], joiner: ' ' }))
}

/** Groups items in order, starting a new group whenever the next item would not fit. */
export function pack<Item>(items: Item[], fits: (group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = []
  for (const item of items) {
    const last = groups.at(-1)
    if (last && fits([...last, item])) last.push(item)
    else groups.push([item])
  }
  return groups
}
