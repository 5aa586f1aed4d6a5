import { isSamePosition, type Position, positionOf } from '../report/source.ts'
import { type Block, type Document, isHeading, type OutlineEntry, textOf } from './document.ts'
import type { NamedTable } from './tables/named.ts'

// A document's parts, and the text of each.

export interface Section extends OutlineEntry {
  /** The positions of its first block, and of the first block after it. */
  start: number
  end: number
}

type Parts = Pick<Document, 'blocks' | 'bookmarks'>

/** With fewer, a PDF's bookmarks name only its cover or its attachments. */
const MIN_BOOKMARKS = 3

/** From its bookmarks, or else its sheets and headings. */
export function outlineOf({ blocks, bookmarks = [] }: Parts): Section[] {
  const starts =
    bookmarks.length >= MIN_BOOKMARKS ? placed(bookmarks, blocks) : blocks.flatMap(entriesAt)
  const sections = starts.map((entry) => ({ ...entry, end: blocks.length }))
  const open: Section[] = []
  for (const section of sections) {
    const closed = open.findIndex(({ level }) => level >= section.level)
    for (const one of closed < 0 ? [] : open.splice(closed)) {
      // A heading straight above another is the first line of one title.
      const isEmpty = blocks.slice(one.start, section.start).every(isHeading)
      if (isEmpty && one.level === section.level) open.push(one)
      else one.end = section.start
    }
    open.push(section)
  }
  return sections
}

/** The sections with that title, or else those whose title has those words. */
export function findSections(outline: Section[], words: string): Section[] {
  const wanted = plain(words)
  const exact = outline.filter(({ title }) => plain(title) === wanted)
  const found = exact.length > 0 ? exact : outline.filter(({ title }) => has(title, wanted))
  return found.filter(
    (one, index) => !found.slice(0, index).some(({ end }) => one.end <= end && one.start < end),
  )
}

/** The table of that name, or else those whose caption, nearest heading or sheet has those words. */
export function findTables<Table extends Pick<NamedTable, 'name' | 'title' | 'caption' | 'sheet'>>(
  tables: Table[],
  words: string,
): Table[] {
  const named = tables.filter(({ name }) => name === words.trim().toLowerCase())
  if (named.length > 0) return named
  return tables.filter(({ title, caption, sheet = '' }) =>
    has([sheet, ...title.slice(-2), ...caption].join(' '), plain(words)),
  )
}

export function blocksOnPage(blocks: Block[], page: number): Block[] {
  return blocks.filter((block) => (block.page ?? block.slide) === page)
}

/** Blocks as they are read, with a line wherever a page, a slide or a sheet begins. */
export function asText(blocks: Block[]): string {
  const parts = blocks.flatMap((block, index) => {
    const before = blocks[index - 1]
    const mark = before && isSamePosition(before, block) ? '' : markOf(block)
    const text = textOf(block)
    const isRepeat = block.kind === 'table' && block.table.isContinued && !mark
    if (isRepeat) return textOf({ ...block, table: { ...block.table, caption: [] } })
    return [mark, text && isHeading(block) ? `# ${text}` : text]
  })
  return parts.filter(Boolean).join('\n\n')
}

export function positionText(position: Position): string {
  const { isOcr, ...place } = positionOf(position)
  const parts = Object.entries(place).map((part) => part.join(' '))
  return [...parts, ...(isOcr ? ['read by OCR'] : [])].join(', ')
}

function markOf(position: Position): string {
  const text = positionText(position)
  return text && `[${text}]`
}

function entriesAt(block: Block, start: number, blocks: Block[]): Omit<Section, 'end'>[] {
  const { sheet } = block
  const at = { ...positionOf(block), start }
  const opensSheet = sheet && blocks[start - 1]?.sheet !== sheet
  const isTitle = isHeading(block) && block.text !== ''
  return [
    ...(opensSheet ? [{ ...at, title: sheet, level: 1 }] : []),
    ...(isTitle ? [{ ...at, title: block.text, level: block.level ?? (sheet ? 2 : 1) }] : []),
  ]
}

/** A bookmark starts at its title, if its page has that, and else at the top of its page. */
function placed(bookmarks: OutlineEntry[], blocks: Block[]): Omit<Section, 'end'>[] {
  let top = 0
  return bookmarks
    .toSorted((one, other) => (one.page ?? 0) - (other.page ?? 0))
    .map((entry) => {
      while ((blocks[top]?.page ?? Infinity) < (entry.page ?? 0)) top += 1
      const title = plain(entry.title)
      for (let at = top; blocks[at]?.page === entry.page; at++) {
        const block = blocks[at]
        if (!block || block.kind === 'table' || !plain(block.text).startsWith(title)) continue
        top = at
        break
      }
      return { ...entry, start: top }
    })
}

function has(title: string, words: string): boolean {
  return words !== '' && ` ${plain(title)} `.includes(` ${words} `)
}

function plain(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')
}
