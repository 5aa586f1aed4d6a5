import { type Block, type TableBlock, tidy } from '../../documents/document.ts'
import { keptLines } from '../../documents/readers/kept-lines.ts'
import { checkTableSize } from '../../documents/readers/size.ts'
import { columnsOf } from '../../documents/tables/columns.ts'
import { gridRow } from '../../documents/tables/grid.ts'
import { settleNotation } from '../../documents/tables/notation.ts'
import { MASK } from '../../lib/private-keys.ts'
import { maskKnownSecrets, maskSecrets } from '../../lib/secrets.ts'
import { inGroups, unique } from '../../lib/text.ts'
import type { Column } from '../../report/tables/table.ts'

// JSON as a document: a list of records is a table, and any other value a line under its key.

export type JsonRecord = Record<string, unknown>

/** Reads a string of several lines, which may be Markdown or CSV. */
type ReadText = (text: string) => Promise<Block[]>

const MAX_DEPTH = 6
const MAX_COLUMNS = 200
const ROWS_A_BLOCK = 2000
const SAMPLE_ROWS = 1000
/** Each takes a turn of the parser. Any more are only lines. */
const MAX_TEXTS_PARSED = 20
const SAMPLE_CHARACTERS = 100
/** Its value looks random, and the next call needs it. A session's id is a credential. */
const HANDLE = /(?:^|_)(?<!session_)(?:id|url|uri|link|cursor|page_token|next_token)$/i
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** An object or a list, or else undefined. A whole number that a double would round keeps its digits. */
export function parseJson(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined
  const exact = (token: string): string => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)
  try {
    return JSON.parse(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, exact) : text)
  } catch {
    return undefined
  }
}

/** A string is masked with its key in view, which a table's cell would not have. */
export function maskedJson(json: unknown): unknown {
  const written = JSON.stringify(json, (key, value: unknown) => {
    if (typeof value !== 'string') return value
    if (HANDLE.test(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))) return maskKnownSecrets(value)
    const named = `${key}: "${value.slice(0, SAMPLE_CHARACTERS)}"`
    return maskKnownSecrets(named).startsWith(`${key}: "${MASK}"`) ? MASK : maskSecrets(value)
  })
  return JSON.parse(written)
}

/** Throws `UnreadableError`. */
export async function jsonBlocks(json: unknown, readText: ReadText): Promise<Block[]> {
  const parts: Block[][] = []
  let textsLeft = MAX_TEXTS_PARSED

  async function add(value: unknown, path: string[]): Promise<void> {
    const name = tidy(path.join('.'))
    const table = Array.isArray(value) && tableBlocks(value, name)
    const isNested = isRecord(value) || (Array.isArray(value) && value.some(isRecord))
    if (table) parts.push(table)
    else if (isNested && path.length < MAX_DEPTH) {
      for (const [key, item] of Object.entries(value)) await add(item, [...path, key])
    } else if (typeof value === 'string' && value.trim().includes('\n')) {
      textsLeft -= 1
      parts.push(textsLeft < 0 ? keptLines(`${name}:\n${value}`) : await readText(value))
    } else if (cellOf(value)) {
      parts.push([{ kind: 'item', text: [name, cellOf(value)].filter(Boolean).join(': ') }])
    }
  }

  await add(json, [])
  return parts.flat()
}

/** Its headings are known and each record is a row, so nothing about its layout is guessed. */
function tableBlocks(list: unknown[], name: string): TableBlock[] | undefined {
  if (list.length === 0 || !list.every((one) => isRecord(one) || Array.isArray(one)))
    return undefined
  const records = list.map((one) => new Map(fieldsOf(one, [])))
  const keys = unique(records.flatMap((record) => [...record.keys()]))
  if (keys.length === 0 || keys.length > MAX_COLUMNS) return undefined
  checkTableSize(records.length, records.length * keys.length)
  const rows = records.map((record) => ({ cells: keys.map((key) => cellOf(record.get(key))) }))
  const step = Math.ceil(rows.length / SAMPLE_ROWS)
  const sample = rows.flatMap(({ cells }, at) => (at % step === 0 ? gridRow(cells, at) : []))
  const columns = columnsOf(keys.map(tidy), sample, keys.length)
  const head = { title: [], caption: name ? [name] : [], measure: {}, columns }
  const blocks = inGroups(rows, ROWS_A_BLOCK).map(
    (part, at): TableBlock => ({
      kind: 'table',
      table: { ...head, rows: part, ...(at > 0 && { isContinued: true }) },
    }),
  )
  settleNotation(blocks)
  keys.forEach((key, at) => {
    const column = columns[at]
    if (column && records.some((record) => typeof record.get(key) === 'number'))
      columns[at] = withPoint(column)
  })
  return blocks
}

/** In JSON, 1.250 is never a thousand. */
function withPoint({ isAmbiguous: _isAmbiguous, ...column }: Column): Column {
  return column.holds === 'figures' ? { ...column, decimalMark: '.' } : column
}

/** A record within a record gives columns such as `owner.name`. */
function fieldsOf(value: unknown, path: string[]): [string, unknown][] {
  const isOpened = path.length === 0 || (isRecord(value) && path.length < MAX_DEPTH)
  if (!isOpened) return value === null ? [] : [[path.join('.'), value]]
  const nameOf = (key: string): string => (Array.isArray(value) ? `column ${Number(key) + 1}` : key)
  return Object.entries(Object(value)).flatMap(([key, item]) =>
    fieldsOf(item, [...path, nameOf(key)]),
  )
}

export function cellOf(value: unknown): string {
  if (value === null || value === undefined) return ''
  if (typeof value === 'string') return tidy(value)
  if (Array.isArray(value) && value.every((one) => typeof one !== 'object'))
    return value.map(cellOf).join(', ')
  const written = JSON.stringify(value)
  return typeof value === 'number' && written.includes('e')
    ? value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 17 })
    : tidy(written)
}
