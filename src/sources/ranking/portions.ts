import type { Block } from '../document.ts'
import { MAX_HEADING_CHARACTERS } from '../passages.ts'

const PORTION_CHARACTERS = 100_000
const MAX_CARRIED_HEADINGS = 10

/**
 * A document's blocks in portions that are cut into passages without holding up the event loop.
 * A portion that starts within a section repeats the section's headings.
 */
export function* portionsOf(blocks: Block[]): Generator<Block[]> {
  let portion: Block[] = []
  let headings: Block[] = []
  let characters = 0
  let followsHeading = false
  for (const block of shortened(blocks)) {
    const isHeading = block.kind === 'heading' && block.text.length < MAX_HEADING_CHARACTERS
    if (isHeading && !followsHeading) headings = []
    if (characters >= PORTION_CHARACTERS) {
      yield portion
      portion = headings.slice(-MAX_CARRIED_HEADINGS)
      characters = 0
    }
    if (isHeading) headings.push(block)
    followsHeading = isHeading
    portion.push(block)
    characters += block.text.length
  }
  yield portion
}

/** A text file with no empty line is one block, however long. */
function* shortened(blocks: Block[]): Generator<Block> {
  for (const block of blocks) {
    let rest = block.text
    while (rest.length > 2 * PORTION_CHARACTERS) {
      const end = endWithin(rest.slice(0, 2 * PORTION_CHARACTERS))
      yield { ...block, text: rest.slice(0, end) }
      rest = rest.slice(end).trimStart()
    }
    yield rest === block.text ? block : { ...block, text: rest }
  }
}

/** After a sentence in the second half, else after a word, else between two characters. */
function endWithin(text: string): number {
  for (const pattern of [/(?<=\p{Ll}{4}[.!?]) (?=\p{Lu})/u, / /, /[^\udc00-\udfff]/]) {
    const found = text.slice(PORTION_CHARACTERS).search(pattern)
    if (found >= 0) return PORTION_CHARACTERS + found
  }
  return text.length
}
