import { maskSecrets } from '../../lib/secrets.ts'
import { type Block, type Content, type FileHints, tidy, UnreadableError } from '../document.ts'
import { tableBlocks } from '../tables/from-grid.ts'
import { gridRow } from '../tables/grid.ts'
import { alignedRowsOf, hasWideGap } from './aligned-table.ts'
import { holdsCredentials } from './credentials.ts'
import { decode } from './decode.ts'
import { splitFrontMatter } from './front-matter.ts'
import { isDivision, markHeadings } from './headings.ts'
import { keptLines } from './kept-lines.ts'
import { checkSize } from './size.ts'

const RULE = /^[ \t]*[-=_*]{3,}[ \t]*$/gm
const RULE_IN_TABLE = /\n[-=_]{3,}[ \t]*(?=\n.*\S {2,}\S)/g

export async function readPlainText(bytes: Uint8Array, hints?: FileHints): Promise<Content> {
  const text = decode(bytes, 'text', hints?.charset)
  if (!hints?.url && holdsCredentials(text) && maskSecrets(text) !== text) {
    throw new UnreadableError('secret')
  }
  const { body, ...details } = await splitFrontMatter(text)
  return { ...details, blocks: plainTextBlocks(body, hints) }
}

export function plainTextBlocks(body: string, hints?: FileHints): Block[] {
  checkSize(body.length)
  const paragraphs = body
    .replace(RULE_IN_TABLE, '')
    .replace(RULE, '')
    .split(/\n\s*\n/)
  return markHeadings(paragraphs.flatMap((one) => blocksOf(one, hints)))
}

function blocksOf(paragraph: string, hints?: FileHints): Block[] {
  const lines = paragraph.split('\n').filter(tidy)
  const rows = lines.map((line) => line.split('\t').map(tidy))
  const isTable = rows.length > 1 && rows.every(isRow)
  if (isTable) return tableBlocks(rows.map(gridRow))
  const [start, end] = [lines.findIndex(hasWideGap), lines.findLastIndex(hasWideGap) + 1]
  const aligned = alignedRowsOf(lines.slice(start, end))
  const prose = (from: number, to?: number): Block[] =>
    hints?.keepsLines
      ? keptLines(lines.slice(from, to).join('\n'))
      : joinLines(lines.slice(from, to).map(tidy))
  return aligned
    ? [...prose(0, start), ...tableBlocks(aligned.map(gridRow)), ...prose(end)]
    : prose(0)
}

/** A tab that only indents, or follows a list's marker, does not make a row. */
function isRow(cells: string[]): boolean {
  const [first = '', ...rest] = cells.filter(Boolean)
  return rest.length > 0 && !/^(?:[-*•]|\(?\w{1,2}[.)])$/.test(first)
}

/** Undoes hard wrapping. Laws put "Pasal 7" on its own line, often with no empty one around it. */
function joinLines(lines: string[]): Block[] {
  const groups: string[][] = [[]]
  lines.forEach((line, position) => {
    const continuesSentence = /[\p{Ll},]$/u.test(lines[position - 1] ?? '')
    if (isDivision(line) && !continuesSentence) groups.push([line], [])
    else groups.at(-1)?.push(line)
  })
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group) => keptLines(group.join(areRows(group) ? '\n' : ' ')))
}

/** Joined, rows could be cut into passages within a name, which then stands beside another's figure. */
function areRows(lines: string[]): boolean {
  return lines.length > 2 && 2 * lines.filter((line) => /\d[%)]?$/.test(line)).length > lines.length
}
