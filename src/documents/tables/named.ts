import { parse } from 'node:path'
import { runsOf } from '../../lib/text.ts'
import { isMessageLink } from '../../report/links.ts'
import { type Position, positionOf } from '../../report/source.ts'
import type { Table } from '../../report/tables/table.ts'
import type { Block, Document, TableBlock } from '../document.ts'
import { rowCountOf } from './packed.ts'

/** One whole table of a document, however many pages and blocks it takes. */
export interface NamedTable extends Position, Omit<Table, 'rows' | 'isContinued'> {
  /** What people, researchers and SQL call it. No other table of its document has it. */
  name: string
  blocks: TableBlock[]
  rowCount: number
}

const MAX_NAME_CHARACTERS = 40

/** A file's only table is named after the file. Others add their sheet, page or slide, and a number. */
export function tablesOf({ source, blocks }: Document): NamedTable[] {
  const wholes = partsOfTables(blocks)
  const file = isMessageLink(source.location)
    ? 'message'
    : identifier(parse(source.location).name, 'data')
  const taken = new Set<string>()
  return wholes.map((parts) => {
    const [first] = parts
    const { rows: _rows, isContinued: _isContinued, ...head } = first.table
    const name = untaken(wholes.length > 1 ? `${file}${suffixOf(first)}` : file, taken)
    const rowCount = parts.reduce((sum, part) => sum + rowCountOf(part), 0)
    return { ...head, ...positionOf(first), name, blocks: parts, rowCount }
  })
}

/** For each table, its first block and those that continue it. */
export function partsOfTables(blocks: Block[]): [TableBlock, ...TableBlock[]][] {
  const tables = blocks.filter((block) => block.kind === 'table')
  return runsOf(tables, ({ table }) => Boolean(table.isContinued))
}

function suffixOf({ sheet, page, slide }: Position): string {
  const number = page ?? slide
  return sheet ? `_${wordsOf(sheet) || 'sheet'}` : number ? `_p${number}` : ''
}

/** Adds a number to a name that is taken, and takes the result. */
export function untaken(name: string, taken: Set<string>): string {
  let free = name
  for (let n = 2; taken.has(free); n++) free = `${name}_${n}`
  taken.add(free)
  return free
}

/** A name that SQL takes without quotes. */
export function identifier(text: string, fallback: string): string {
  const words = wordsOf(text) || fallback
  return /^\d/.test(words) ? `_${words}` : words
}

function wordsOf(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return words.join('_').slice(0, MAX_NAME_CHARACTERS).replace(/_$/, '')
}
