import { type Excerpt, isSamePosition, type Position, positionOf } from '../evidence/source.ts'
import type { Block, Document } from './document.ts'
import { cutToFit } from './sentences.ts'

const MAX_CHARACTERS = 600
export const MAX_HEADING_CHARACTERS = 200
/** Text shorter than this seldom stands alone, so the next paragraph joins it. */
const SHORT_CHARACTERS = 200

export interface Candidate {
  excerpt: Excerpt
  /** The heading that it stands under, when its text does not repeat it. */
  heading: string
}

interface Section {
  headings: Block[]
  body: Block[]
}

export function passagesOf({ source, blocks }: Document): Candidate[] {
  return sectionsOf(blocks).flatMap((section) => {
    const heading = section.headings.at(-1)?.text ?? ''
    return cutSection(section).map((block) => ({
      excerpt: { source, text: block.text, ...positionOf(block) },
      heading: block.text.includes(heading) ? '' : heading,
    }))
  })
}

function sectionsOf(blocks: Block[]): Section[] {
  let section: Section = { headings: [], body: [] }
  const sections = [section]
  for (const block of blocks) {
    const isHeading = block.kind === 'heading' && block.text.length < MAX_HEADING_CHARACTERS
    if (isHeading && section.body.length > 0) {
      section = { headings: [], body: [] }
      sections.push(section)
    }
    section[isHeading ? 'headings' : 'body'].push(block)
  }
  return sections
}

function cutSection({ headings, body }: Section): Block[] {
  const passages: Block[] = []
  for (const block of body) {
    const last = passages.at(-1)
    if (last && belongsWith(last, block)) {
      last.text += `\n${block.text}`
      continue
    }
    // Prose is quoted as it stands. Rows are rewritten anyway, and mean little without a heading.
    const lead = !last || block.kind === 'row' ? leadOf(headings, block) : ''
    cutToFit(block.text, MAX_CHARACTERS - lead.length).forEach((part, position) => {
      passages.push({ ...block, text: position === 0 ? lead + part : part })
    })
  }
  return passages
}

function belongsWith(passage: Block, next: Block): boolean {
  if (!isSamePosition(passage, next)) return false
  if (passage.text.length + next.text.length >= MAX_CHARACTERS) return false
  const isListed = next.kind === 'item' || next.kind === 'row'
  return isListed || passage.text.endsWith(':') || passage.text.length < SHORT_CHARACTERS
}

/** The nearest headings on the same page, as many as leave room for text. */
function leadOf(headings: Block[], position: Position): string {
  let lead = ''
  for (const heading of headings.toReversed()) {
    if (
      !isSamePosition(heading, position) ||
      lead.length + heading.text.length >= MAX_HEADING_CHARACTERS
    )
      break
    lead = `${heading.text}\n${lead}`
  }
  return lead
}
