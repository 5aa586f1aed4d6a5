import WordExtractor from 'word-extractor'
import { type Block, type Content, tidy, UnreadableError } from '../document.ts'
import { element, textNode } from './dom.ts'
import { markHeadings } from './headings.ts'
import { htmlBlocks } from './html-blocks.ts'

/** word-extractor ends each cell with a tab, and each row with a line break, as it does a paragraph. */
const ROW_END = '\t\n'
const SECTOR_BYTES = 64
const WORD_97 = 0xa5ec
const FLAGS_AT = 10
const ENCRYPTED = 0x100
const PARTS = ['getBody', 'getTextboxes', 'getFootnotes', 'getEndnotes'] as const
/** Its filter would turn dashes and quotes into ASCII. */
const AS_TYPED = { filterUnicode: false, includeHeadersAndFooters: false }

export async function readDoc(bytes: Uint8Array): Promise<Content> {
  const file = Buffer.from(bytes)
  const document = await new WordExtractor().extract(file).catch((error: Error) => {
    if (/magic number/.test(error.message)) throw new UnreadableError('unsupported')
    throw new UnreadableError(isEncrypted(file) ? 'locked' : 'damaged')
  })
  // The published types leave out the options.
  const parts: Record<(typeof PARTS)[number], (options: typeof AS_TYPED) => string> = document
  const texts = PARTS.map((part) => parts[part](AS_TYPED))
  return { blocks: markHeadings(texts.flatMap(docBlocks)) }
}

function isEncrypted(file: Buffer): boolean {
  for (let at = 0; at + SECTOR_BYTES <= file.length; at += SECTOR_BYTES) {
    if (file.readUInt16LE(at) === WORD_97) return (file.readUInt16LE(at + FLAGS_AT) & ENCRYPTED) > 0
  }
  return false
}

/** The paragraphs and tables in what word-extractor gives. */
function docBlocks(text: string): Block[] {
  const pieces = text.split(ROW_END)
  const rest = pieces.pop() ?? ''
  const groups: { above: string[]; rows: string[][] }[] = []
  pieces.forEach((piece, index) => {
    const lines = piece.split('\n')
    const widths = [groups.at(-1)?.rows.at(-1)?.length, pieces[index + 1]?.split('\t').length]
    const cells = lines.splice(startOfRow(lines, widths)).join(' ').split('\t').map(tidy)
    if (lines.length > 0 || index === 0) groups.push({ above: lines, rows: [] })
    groups.at(-1)?.rows.push(cells)
  })
  return [
    ...groups.flatMap(({ above, rows }) => [...paragraphs(above), ...tableOf(rows)]),
    ...paragraphs(rest.split('\n')),
  ]
}

/** A cell may have several paragraphs, so a row reaches back until it is as wide as one next to it. */
function startOfRow(lines: string[], widths: (number | undefined)[]): number {
  let width = 1
  const start = lines.findLastIndex((line) => {
    width += line.split('\t').length - 1
    return width > 1 && widths.includes(width)
  })
  return start < 0 ? lines.length - 1 : start
}

/** Nothing tells which cells are merged, so uneven rows are given as lines, under no heading. */
function tableOf(rows: string[][]): Block[] {
  const widths = new Set(rows.map(({ length }) => length).filter((width) => width > 1))
  if (widths.size > 1 || rows.length === 1) {
    const lines = rows.map((cells) => cells.filter(Boolean).join('; ')).filter(Boolean)
    return lines.map((text) => ({ kind: 'item', text }))
  }
  const cellOf = (text: string) => element('td', [textNode(text)])
  const table = element(
    'table',
    rows.map((cells) => element('tr', cells.map(cellOf))),
  )
  return htmlBlocks(element('div', [table]), { expectHeadings: true })
}

function paragraphs(lines: string[]): Block[] {
  return lines
    .map(tidy)
    .filter(Boolean)
    .map((text) => ({ kind: 'paragraph', text }))
}
