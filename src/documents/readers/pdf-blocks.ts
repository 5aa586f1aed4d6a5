import type { Block, TextBlock } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { gridRow } from '../tables/grid.ts'
import { isDivision, markHeadings } from './headings.ts'
import type { Line } from './pdf-lines.ts'

const LIST_MARKER = /^(?:[•●▪◦–-]|\(\w{1,3}\)|(?:\d{1,2}|[a-z])[.)])(?: |$)/
const MIN_TABLE_ROWS = 3
/** Against the document's usual distance between lines. */
const PARAGRAPH_GAP = 1.25
/** In font sizes: double spacing, and a little more. */
const MAX_LINE_DISTANCE = 2.4

interface Layout {
  /** In font sizes. */
  lineDistance: number
  words: ReadonlySet<string>
}

/** Rebuilds the paragraphs, headings and tables that a PDF only draws. */
export function pdfBlocks(pages: Line[][]): Block[] {
  const text = pages.flatMap((lines) => lines.map((line) => line.text)).join('\n')
  const unbroken = text.replace(/(?<!\p{L})\p{L}+-\n\p{L}+/gu, ' ')
  const layout = {
    lineDistance: usualLineDistance(pages),
    words: new Set(unbroken.toLowerCase().match(/\p{L}+/gu)),
  }
  return pages.flatMap((lines, index) =>
    markHeadings(pageBlocks(lines, layout)).map((block) => ({ ...block, page: index + 1 })),
  )
}

function pageBlocks(lines: Line[], layout: Layout): Block[] {
  const blocks: Block[] = []
  let tableEnd = 0
  lines.forEach((line, position) => {
    if (position < tableEnd) return
    const rows = tableAt(lines, position)
    const last = blocks.at(-1)
    const above = lines[position - 1]
    if (rows.length >= MIN_TABLE_ROWS) {
      blocks.push(
        ...tableBlocks(rows.map((row) => row.cells.map((cell) => cell.text)).map(gridRow)),
      )
      tableEnd = position + rows.length
    } else if (last && above && last.kind !== 'table' && continues(last, above, line, layout)) {
      last.text = joinLine(last.text, line.text, layout.words)
    } else {
      blocks.push({ kind: LIST_MARKER.test(line.text) ? 'item' : 'paragraph', text: line.text })
    }
  })
  return blocks
}

/** The lines from here on whose cells stand in the same columns. */
function tableAt(lines: Line[], start: number): Line[] {
  const columns = lines[start]?.cells ?? []
  if (columns.length < 2 || LIST_MARKER.test(columns[0]?.text ?? '')) return []
  const fits = (line: Line | undefined) =>
    line?.cells.length === columns.length &&
    line.cells.every(
      (cell, column) =>
        cell.left > (columns[column - 1]?.right ?? Number.NEGATIVE_INFINITY) &&
        cell.right < (columns[column + 1]?.left ?? Number.POSITIVE_INFINITY),
    )
  let end = start
  while (fits(lines[end])) end += 1
  return lines.slice(start, end)
}

function continues(block: TextBlock, above: Line, line: Line, layout: Layout): boolean {
  if (Math.abs(above.fontSize - line.fontSize) > 1 || isDivision(block.text)) return false
  const isMidSentence = /[\p{Ll},-]$/u.test(above.text)
  if (!isMidSentence && (LIST_MARKER.test(line.text) || isDivision(line.text))) return false
  const distance = distanceBetween(above, line)
  const startsColumn = distance < 0
  return startsColumn ? isMidSentence : distance <= layout.lineDistance * PARAGRAPH_GAP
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

function distanceBetween(above: Line, line: Line): number {
  return (above.y - line.y) / line.fontSize
}
