import { pack } from '../../lib/text.ts'
import { type Block, joinBlock } from '../../report/text/markup.ts'
import { LIMITS } from './limits.ts'

/** All or part of a block. Of a table, `firstRow` is the place in it of this piece's first part. */
export type Piece = Block & { firstRow?: number }

type IsShort = (text: string) => boolean

/**
 * Packs blocks into messages. A block is cut only if it cannot fit one, and then between parts.
 * `asSent` is for text that is converted afterwards, and may grow.
 * `isApart` tells the blocks of which a message takes only one.
 */
export function intoMessages(
  blocks: Block[],
  maxBytes: number,
  asSent = (text: string): string => text,
  isApart = (_block: Block): boolean => false,
): Piece[][] {
  const isShort: IsShort = (text) => Buffer.byteLength(asSent(text)) <= maxBytes
  const pieces = blocks.flatMap((block) => cut(block, maxBytes, isShort))
  return pack(
    pieces,
    (message) =>
      message.length <= LIMITS.expandedBlocks &&
      message.filter(isApart).length <= 1 &&
      isShort(joinBlocks(message)),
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

function cut(block: Block, maxBytes: number, isShort: IsShort): Piece[] {
  const fits = (parts: string[]): boolean =>
    isShort(joinBlock({ ...block, parts })) && parts.length <= LIMITS.tableRows
  let nextRow = 0
  return pack(block.parts, fits).flatMap((parts) => {
    const piece = { ...block, parts, firstRow: nextRow }
    nextRow += parts.length
    return fits(parts) ? [piece] : betweenWords(joinBlock(piece), maxBytes, isShort)
  })
}

/** For one part that is too long by itself. Its citation links and code spans hold no spaces. */
function betweenWords(text: string, maxBytes: number, isShort: IsShort): Block[] {
  const longest = new RegExp(`[^ ]{1,${Math.floor(maxBytes / 4)}}`, 'gu')
  const words = text
    .split(' ')
    .flatMap((word) => (isShort(word) ? word : (word.match(longest) ?? [])))
  const fits = (parts: string[]): boolean => isShort(parts.join(' '))
  return pack(words, fits).map((parts) => ({ parts: [parts.join(' ')], joiner: ' ' }))
}
