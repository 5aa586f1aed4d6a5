import type { Block, TextBlock } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { gridRow } from '../tables/grid.ts'
import { isUnitLine } from '../tables/unit-notes.ts'
import { isDivision } from './headings.ts'
import { type Paragraph, withHeadings } from './pdf-headings.ts'
import { centreOf, distanceBetween, type Line, topDown, wordCount } from './pdf-lines.ts'
import { linesOutside, type PlacedTable, tablesOn } from './pdf-tables.ts'

const LIST_MARKER = /^(?:[•●▪◦·–-]|\(\w{1,3}\)|(?:\d{1,2}|[a-z])[.)])(?: |$)/
const MIN_ROWS_OF_WORDS = 3
const MIN_WORDS_IN_PROSE = 5
/** Against the document's usual distance between lines. */
const PARAGRAPH_GAP = 1.25
/** In font sizes: double spacing, and a little more. */
const MAX_LINE_DISTANCE = 2.4

interface Layout {
  /** In font sizes. */
  lineDistance: number
  words: ReadonlySet<string>
}

type Part = Line | PlacedTable

/** Rebuilds the paragraphs, headings and tables that a PDF only draws. */
export function pdfBlocks(pages: Line[][]): Block[] {
  let runsOn = false
  const laidOut = pages.map((lines) => {
    const parts = inReadingOrder(linesOutside(lines, tablesOn(lines, runsOn)))
    runsOn = parts.slice(-1).some((part) => !isLine(part))
    return parts
  })
  const prose = laidOut.map((parts) => parts.filter(isLine))
  const text = prose.flatMap((lines) => lines.map((line) => line.text)).join('\n')
  const unbroken = text.replace(/(?<!\p{L})\p{L}+-\n\p{L}+/gu, ' ')
  const layout = {
    lineDistance: usualLineDistance(prose),
    words: new Set(unbroken.toLowerCase().match(/\p{L}+/gu)),
  }
  return withHeadings(laidOut.map((parts) => paragraphsOf(parts, layout))).flatMap(
    (blocks, index) => blocks.map((block) => ({ ...block, page: index + 1 })),
  )
}

function isLine(part: Part | undefined): part is Line {
  return part !== undefined && 'text' in part
}

/** One column is read from the top. For several, the order of drawing is the best guide. */
function inReadingOrder(parts: Part[]): Part[] {
  const turned = parts.filter((part) => isLine(part) && part.isTurned)
  const level = parts.filter((part) => !isLine(part) || !part.isTurned)
  const sorted = topDown(level)
  const hasColumns = sorted.some(
    (part, position) =>
      isLine(part) && part.y - (sorted[position + 1]?.y ?? -Infinity) < part.fontSize * 0.9,
  )
  return [...(hasColumns ? level : sorted), ...turned]
}

function paragraphsOf(parts: Part[], layout: Layout): Paragraph[] {
  const paragraphs: Paragraph[] = []
  let tableEnd = 0
  parts.forEach((part, position) => {
    if (position < tableEnd) return
    const rows = rowsOfWordsAt(parts, position)
    if (!isLine(part) || rows.length > 0) {
      const grid = rows.map(({ cells, font }, at) => ({
        ...gridRow(
          cells.map(({ text }) => text),
          at,
        ),
        isBold: font !== rows.at(-1)?.font && font !== rows[1]?.font,
      }))
      const blocks = isLine(part) ? tableBlocks(grid) : part.blocks
      paragraphs.push(...blocks.map((block) => ({ block, lines: [] })))
      tableEnd = position + rows.length
      return
    }
    const { block, lines = [] } = paragraphs.at(-1) ?? {}
    const above = lines.at(-1)
    if (above && block && block.kind !== 'table' && continues(block, above, part, layout)) {
      block.text = joinLine(block.text, part.text, layout.words)
      lines.push(part)
    } else {
      const kind = LIST_MARKER.test(part.text) ? 'item' : 'paragraph'
      paragraphs.push({ block: { kind, text: part.text }, lines: [part] })
    }
  })
  return paragraphs
}

/** A table with no figures: lines whose cells stand in the same columns, and are not columns of prose. */
function rowsOfWordsAt(parts: Part[], start: number): Line[] {
  const first = parts[start]
  const columns = isLine(first) ? first.cells : []
  if (columns.length < 2 || LIST_MARKER.test(columns[0]?.text ?? '')) return []
  const fits = (part: Part | undefined): part is Line =>
    isLine(part) &&
    part.cells.length === columns.length &&
    part.cells.some((cell) => wordCount(cell) < MIN_WORDS_IN_PROSE) &&
    part.cells.every(
      (cell, column) =>
        cell.left > (columns[column - 1]?.right ?? Number.NEGATIVE_INFINITY) &&
        cell.right < (columns[column + 1]?.left ?? Number.POSITIVE_INFINITY),
    )
  let end = start
  while (fits(parts[end])) end += 1
  return end - start >= MIN_ROWS_OF_WORDS ? parts.slice(start, end).filter(isLine) : []
}

function continues(block: TextBlock, above: Line, line: Line, layout: Layout): boolean {
  if (Math.abs(above.fontSize - line.fontSize) > 1 || isDivision(block.text)) return false
  const isMidSentence = /[\p{Ll},-]$/u.test(above.text)
  if (!isMidSentence && (LIST_MARKER.test(line.text) || isDivision(line.text))) return false
  if (isSetApart(block, above, line)) return false
  const distance = distanceBetween(above, line)
  const startsColumn = distance < 0
  return startsColumn ? isMidSentence : distance <= layout.lineDistance * PARAGRAPH_GAP
}

/** A title, a unit line and the text below them often have no more room between them than lines do. */
function isSetApart(block: TextBlock, above: Line, line: Line): boolean {
  if (/^\p{Ll}/u.test(line.text) || /[,-]$/.test(above.text)) return false
  const isShort = above.right - above.left < (line.right - line.left) * 0.7
  const isCentred = Math.abs(centreOf(above) - centreOf(line)) < 2 && above.left !== line.left
  const isFirst = block.text === above.text
  if (isFirst && isUnitLine(above.text)) return true
  if (/^\(.*\)$/.test(line.text) && (isFirst || isCentred) && isUnitLine(line.text)) return true
  return isFirst && !!above.font && above.font !== line.font && (isShort || !!line.font)
}

function joinLine(text: string, line: string, words: ReadonlySet<string>): string {
  if (!/^\S-$/.test(text.slice(-2))) return `${text} ${line}`
  const before = /(\p{L}+)-$/u.exec(text.slice(-40))?.[1]?.toLowerCase()
  const after = /^\p{Ll}+/u.exec(line)?.[0]
  return (before && after && isOneWord(before, after, words) ? text.slice(0, -1) : text) + line
}

/** "adop-tion" is, and "undang-undang" is not. The rest of the document is the dictionary. */
function isOneWord(before: string, after: string, words: ReadonlySet<string>): boolean {
  if (words.has(before + after)) return true
  return !words.has(before) && !words.has(after) && !before.endsWith(after)
}

/** Taken from the low end, because in a law or a list most gaps lie between paragraphs. */
function usualLineDistance(pages: Line[][]): number {
  const distances = pages
    .flatMap((lines) =>
      lines.map((line, position) => distanceBetween(lines[position - 1] ?? line, line)),
    )
    .filter((distance) => distance > 0 && distance <= MAX_LINE_DISTANCE)
    .sort((one, other) => one - other)
  return distances[Math.floor(distances.length / 4)] ?? 1
}
