import { type Block, MAX_HEADING_CHARACTERS, textOf } from '../document.ts'

const MAX_CHARACTERS = 90
const MAX_IN_A_ROW = 5
const DIVISION = /^(?:bab|pasal|bagian|chapter|article|section) (?:\d+[a-z]?|[ivxlc]+[a-z]?)$/i

/** A line such as "Pasal 7" or "BAB IV". */
export function isDivision(line: string): boolean {
  return DIVISION.test(line)
}

/** For formats with no markup: a short unpunctuated paragraph that leads to text is a heading. */
export function markHeadings(blocks: Block[]): Block[] {
  return blocks.map((block, position) => {
    if (block.kind === 'table') return block
    const above = blocks[position - 1]
    const namesDivision =
      above?.kind !== 'table' && isDivision(above?.text ?? '') && !/\p{Ll}/u.test(block.text)
    const isHeading =
      looksLikeHeading(block) &&
      (isDivision(block.text) || namesDivision || leadsToText(blocks, position))
    return isHeading ? { ...block, kind: 'heading' } : block
  })
}

/** A longer run of short lines is a list, and would be lost if it were taken for headings. */
function leadsToText(blocks: Block[], position: number): boolean {
  const ahead = blocks.slice(position, position + MAX_IN_A_ROW + 1)
  const end = ahead.findIndex((block) => !looksLikeHeading(block))
  const run = ahead.slice(0, end).map(textOf)
  return end > 0 && run.join('\n').length < MAX_HEADING_CHARACTERS
}

function looksLikeHeading(block: Block): boolean {
  if (block.kind !== 'paragraph' || block.text.length > MAX_CHARACTERS) return false
  const { text } = block
  const isLabelledFigure = /: \D{0,4}\d/.test(text)
  const isSentence = /[.,;:!]["'”’)*]*(?:\[\d+\])*$/.test(text)
  return /^[\p{Lu}\d]/u.test(text) && /\p{L}/u.test(text) && !isSentence && !isLabelledFigure
}
