import type { Omission } from '../../report/source.ts'
import { type Block, type Content, charactersIn, linesIn, type TableBlock } from '../document.ts'
import type { Size } from '../readers/size.ts'
import { partsOfTables } from './named.ts'
import { packed, rowCountOf } from './packed.ts'

/**
 * Where there is more than can be searched, the longest tables keep only their first block of rows
 * open, until the rest fits. Such a table is there to be queried, and an omission says so.
 */
export function withLongTablesPacked(content: Content, most: Size): Content {
  const shareOf = ({ characters, lines }: Size): number =>
    Math.max(characters / most.characters, lines / most.lines)
  const left = sizeOf(content.blocks)
  const tables = partsOfTables(content.blocks)
    .map(([first, ...later]) => ({ first, later, size: sizeOf(later) }))
    .filter(({ later }) => later.length > 0)
    .sort((one, other) => shareOf(other.size) - shareOf(one.size))
  const replacements = new Map<Block, TableBlock>()
  const omissions: Omission[] = []
  for (const { first, later, size } of tables) {
    if (shareOf(left) <= 1) break
    left.characters -= size.characters
    left.lines -= size.lines
    for (const block of later) replacements.set(block, packed(block))
    const searched = rowCountOf(first)
    const rows = { searched, total: searched + size.lines }
    omissions.push({ cause: 'long-table', rows, ...(first.sheet && { sheet: first.sheet }) })
  }
  if (omissions.length === 0) return content
  return {
    ...content,
    blocks: content.blocks.map((block) => replacements.get(block) ?? block),
    omissions: [...omissions, ...(content.omissions ?? [])],
  }
}

/** Packed rows do not count. */
export function sizeOf(blocks: Block[]): Size {
  const lines = blocks.reduce((sum, block) => sum + linesIn(block), 0)
  return { characters: charactersIn(blocks), lines }
}
