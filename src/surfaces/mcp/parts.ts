import { type Block, isHeading, type TableBlock } from '../../documents/document.ts'
import { positionText } from '../../documents/outline.ts'
import { passagesOf } from '../../documents/passages.ts'
import { rowText } from '../../documents/tables/text.ts'
import { type Excerpt, isSamePosition } from '../../report/source.ts'
import { MAX_CONTENT_BYTES, partsOf, sizeOf } from './size.ts'

// A document as Markdown, in parts that each fit in a result and can be read alone.

/** What is never split between parts. */
interface Piece {
  /** It opens with the line breaks that part it from the piece before. */
  text: string
  /** In its place at the start of a part: a row under its table's title and headings. */
  opening?: string
  /** As a passage has it. */
  plain: string
}

export interface Part {
  text: string
  pieces: (Piece & { block: number })[]
}

const MAX_PIECE_BYTES = MAX_CONTENT_BYTES / 2
const MARKUP = /[\\|*`~<[]|&(?=#?\w+;)|(?<![\p{L}\d])_/gu

export function documentParts(blocks: Block[]): Part[] {
  const parts: Part[] = []
  let room = 0
  blocks.forEach((block, at) => {
    for (const piece of piecesOf(block, blocks[at - 1])) {
      const last = parts.at(-1)
      const own = { ...piece, block: at }
      room -= sizeOf(piece.text)
      if (last && room >= 0) {
        last.text += piece.text
        last.pieces.push(own)
      } else {
        const text = piece.opening ?? piece.text.replace(/^\n+/, '')
        parts.push({ text, pieces: [own] })
        room = MAX_CONTENT_BYTES - sizeOf(text)
      }
    }
  })
  return parts
}

/** For each passage, the number of the part that has the most of it. */
export function partNumbersOf(passages: Excerpt[], blocks: Block[]): number[] {
  const parts = documentParts(blocks)
  const [first] = passages
  if (!first || parts.length < 2) return passages.map(() => 1)
  const starts = new Map<string, number>()
  for (const { excerpt, block } of passagesOf({ source: first.source, blocks }))
    if (!starts.has(excerpt.text)) starts.set(excerpt.text, block)
  return passages.map(({ text }) => {
    const start = starts.get(text) ?? 0
    const lines = text.split('\n')
    const shares = parts.map(({ pieces }) => {
      const own = pieces.filter(({ block }) => block === start)
      const held = lines.filter((line) => own.some(({ plain }) => plain.includes(line)))
      return own.length > 0 ? held.join('').length : -1
    })
    return shares.indexOf(Math.max(...shares)) + 1
  })
}

function piecesOf(block: Block, before: Block | undefined): Piece[] {
  const mark = before && isSamePosition(before, block) ? '' : positionText(block)
  const marks = mark ? prose(`[${mark}]`) : []
  if (block.kind === 'table') return [...marks, ...rowsOf(block, mark ? undefined : before)]
  return [...marks, ...prose(isHeading(block) && block.text ? `# ${block.text}` : block.text)]
}

function prose(text: string): Piece[] {
  const stretches = sizeOf(text) > MAX_PIECE_BYTES ? partsOf(text, MAX_PIECE_BYTES) : [text]
  return stretches
    .filter(Boolean)
    .map((plain, at) => ({ text: at ? plain : `\n\n${plain}`, plain }))
}

/** A title and a caption are headings, which is how a reader of Markdown ties them to a table. */
function rowsOf({ table }: TableBlock, before: Block | undefined): Piece[] {
  const { title, caption, columns, rows } = table
  const line = (cells: string[]): string =>
    `| ${columns.map((_, at) => (cells[at] ?? '').replace(MARKUP, '\\$&')).join(' | ')} |`
  const head = `${line(columns.map(({ heading }) => heading))}\n${line(columns.map(() => '---'))}`
  const under = (lines: string[]): string => [...lines.map((one) => `# ${one}`), head].join('\n\n')
  const fullHead = under([...title, ...caption])
  const headBytes = sizeOf(fullHead)
  let above = table.isContinued && before?.kind === 'table' ? before.table.rows.at(-1) : undefined
  let isNamed = isHeading(before)
  return rows.flatMap((row) => {
    const plain = rowText(table, row)
    const own = `\n${line(row.cells)}`
    const section = row.section ? `\n${line([row.section])}` : ''
    if (headBytes + sizeOf(section + own) > MAX_PIECE_BYTES) {
      above = undefined
      return prose([...caption, row.section, plain].filter(Boolean).join('\n'))
    }
    // A row below a section's last would seem to be in it.
    const goesOn = above && (row.section || !above.section)
    const lead = goesOn ? '' : `\n\n${isNamed ? under(caption) : fullHead}`
    const text = lead + (goesOn && above?.section === row.section ? '' : section) + own
    above = row
    isNamed = false
    return { text, opening: fullHead + section + own, plain }
  })
}
