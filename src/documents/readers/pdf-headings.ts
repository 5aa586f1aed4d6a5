import { type Block, MAX_HEADING_CHARACTERS } from '../document.ts'
import { isUnitLine } from '../tables/unit-notes.ts'
import { isDivision, markHeadings } from './headings.ts'
import { commonest, type Line, usualSizeOf } from './pdf-lines.ts'

// Headings by their type. PDF.js names no font's weight with the text, so any font but the body's counts.

/** A block, with the lines of its text. */
export interface Paragraph {
  block: Block
  lines: Line[]
}

interface Style {
  size: number
  /** As "Item 7." and "BAB II" are. */
  isNumbered: boolean
  isInCapitals: boolean
}

const NUMBERED = /^\p{L}+ (?:\d+[A-Z]?|[IVX]+)(?:$|[.:] | [–—-] )/u
const LARGER = 1.12
const MAX_LINES = 3
const MAX_IN_A_ROW = 5
const MAX_LEVEL = 6
/** A style on fewer pages, as those of a cover are, makes no level of its own. */
const MIN_SHARE_OF_PAGES = 0.03
/** With fewer headings in a type of their own, a document is taken to mark none that way. */
const MIN_HEADINGS_A_PAGE = 0.3

export function withHeadings(pages: Paragraph[][]): Block[][] {
  const all = pages.flat().flatMap(({ lines }) => lines)
  const body = {
    size: usualSizeOf(all),
    font: commonest(
      all.filter(({ font }) => font),
      ({ font }) => font,
    ),
  }
  const styles = pages.map((page) =>
    withoutLists(page.map((one, at) => styleOf(one, body, isOverTable(page, at)))),
  )
  const levelOf = levelsOf(styles)
  const isStyled = styles.flat().filter(Boolean).length >= pages.length * MIN_HEADINGS_A_PAGE
  return pages.map((page, index) =>
    markHeadings(page.map(({ block }) => block)).map((block, position): Block => {
      const style = styles[index]?.[position]
      if (block.kind === 'table') return block
      if (style) return { ...block, kind: 'heading', level: levelOf(style) }
      if (block.kind !== 'heading' || !isStyled) return block
      const plain = styleFor(block.text, body.size)
      const isTitle = plain.isInCapitals || isDivision(block.text) || leadsToTable(page, position)
      if (!isTitle) return { ...block, kind: 'paragraph' }
      return { ...block, level: levelOf(plain) }
    }),
  )
}

function leadsToTable(page: Paragraph[], position: number): boolean {
  return page.slice(position + 1, position + 4).some(({ block }) => block.kind === 'table')
}

/** With nothing between but lines in brackets. */
function isOverTable(page: Paragraph[], position: number): boolean {
  const ahead = page.slice(position + 1, position + 4).map(({ block }) => block)
  return (
    ahead.find((block) => block.kind === 'table' || !block.text.startsWith('('))?.kind === 'table'
  )
}

function styleOf(
  { block, lines }: Paragraph,
  body: { size: number; font?: string },
  isTitle: boolean,
): Style | undefined {
  const [first] = lines
  if (block.kind === 'table' || !first || first.isTurned || lines.length > MAX_LINES)
    return undefined
  const { text } = block
  const isShort = text.length < MAX_HEADING_CHARACTERS && first.cells.length <= 2
  const isWorded = /^[\p{Lu}\d]/u.test(text) && /\p{L}{3}/u.test(text) && !/: \D{0,4}\d/.test(text)
  if (!isShort || !isWorded || isUnitLine(text)) return undefined
  const isLarger = first.fontSize >= body.size * LARGER
  const style = styleFor(text, first.fontSize)
  const hasOwnFont =
    (isTitle || first.fontSize >= body.size * 0.95) &&
    lines.every(({ cells }) => cells.every(({ font }) => font && font !== body.font))
  // "Item 7. Results of Operations." is a title, and a sentence in italics is not.
  const isSentence = /[,;:]$/.test(text) || (text.endsWith('.') && !style.isNumbered)
  if (isSentence || !(isLarger || hasOwnFont || (isTitle && style.isInCapitals))) return undefined
  return style
}

function styleFor(text: string, size: number): Style {
  return {
    size: Math.round(size),
    isNumbered: NUMBERED.test(text),
    isInCapitals: !/\p{Ll}/u.test(text),
  }
}

/** A long run is a list or a cover, and one at the end leads to nothing. Either would be lost as headings. */
function withoutLists(styles: (Style | undefined)[]): (Style | undefined)[] {
  let start = 0
  const kept = [...styles]
  styles.forEach((style, position) => {
    if (style) return
    if (position - start > MAX_IN_A_ROW) kept.fill(undefined, start + 1, position)
    start = position + 1
  })
  return kept.fill(undefined, start + 1)
}

/** Larger type ranks higher. Within a size, numbered headings do, and then capitals. */
function levelsOf(pages: (Style | undefined)[][]): (style: Style) => number {
  const rankOf = ({ size, isNumbered, isInCapitals }: Style): number =>
    size * 4 + Number(isNumbered) * 2 + Number(isInCapitals)
  const counts = new Map<number, number>()
  for (const styles of pages) {
    for (const rank of new Set(styles.flatMap((style) => (style ? [rankOf(style)] : []))))
      counts.set(rank, (counts.get(rank) ?? 0) + 1)
  }
  const ranks = [...counts].filter(([, count]) => count >= pages.length * MIN_SHARE_OF_PAGES)
  return (style) => Math.min(ranks.filter(([rank]) => rank > rankOf(style)).length + 1, MAX_LEVEL)
}
