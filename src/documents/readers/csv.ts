import Papa from 'papaparse'
import { type Content, type FileHints, tidy, UnreadableError } from '../document.ts'
import { type GridRow, gridRow, isLabel } from '../tables/grid.ts'
import { sheetBlocks } from '../tables/sheet.ts'
import { decode } from './decode.ts'
import { checkTableSize } from './size.ts'

/** A comma is last, because it is also a decimal mark. */
const DELIMITERS = ['\t', ';', '|', ',']
const DECLARATION = /^"?sep=(.)"?[,;\t]*\n/i
/** A table that was copied from a chat or from Markdown comes in its fence. */
const FENCED = /^\s*(```|~~~)[`~]* ?\w*[ \t]*\n([\s\S]*)\n\1[`~]*\s*$/
const SAMPLE_ROWS = 200
const SAMPLE_CHARACTERS = 10_000_000
const REMEMBERED_CELLS = 20_000
const ONE_NUMBER = /^(?:Rp ?|[-$])?[\d.]+,\d+%?$/

export function readCsv(bytes: Uint8Array, hints?: FileHints): Content {
  const whole = decode(bytes, 'text', hints?.charset).replace(FENCED, '$2')
  const text = whole.replace(DECLARATION, '')
  const delimiter = DECLARATION.exec(whole)?.[1] ?? delimiterOf(text.slice(0, SAMPLE_CHARACTERS))
  return { blocks: sheetBlocks(gridOf(text, delimiter), delimiter) }
}

function gridOf(text: string, delimiter: string): GridRow[] {
  const grid: GridRow[] = []
  const textOf = remembering(cellText)
  let [number, cellCount] = [0, 0]
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // That mode would first make a list of all the lines.
    fastMode: false,
    step({ data, errors }) {
      // A stray quote swallows the rows after it.
      if (errors.some(({ type }) => type === 'Quotes')) throw new UnreadableError('damaged')
      if (data.some(Boolean)) {
        cellCount += data.length
        grid.push(gridRow(data.map(textOf), number))
        checkTableSize(grid.length, cellCount)
      }
      number += 1
    },
  })
  return grid
}

/** Most cells of a long table repeat an earlier one, and can share its string. */
function remembering(convert: (cell: string) => string): (cell: string) => string {
  const known = new Map<string, string>()
  return (cell) => {
    let text = known.get(cell)
    if (text !== undefined) return text
    if (known.size >= REMEMBERED_CELLS) known.clear()
    text = convert(cell)
    known.set(cell, text)
    return text
  }
}

/** Exports write ="007" to keep Excel from dropping the zeros. */
function cellText(cell: string): string {
  const text = tidy(cell)
  return text.startsWith('=') ? text.replace(/^="(.*)"$/, '$1') : text
}

/** Papa Parse's own guess is misled by title rows and decimal commas. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => scoreOf(text, delimiter))
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ','
}

/** The longest run of rows of one width, which counts double if it opens with headings. */
function scoreOf(text: string, delimiter: string): number {
  const options = { delimiter, preview: SAMPLE_ROWS, skipEmptyLines: 'greedy' } as const
  let longest: string[][] = []
  let run: string[][] = []
  for (const row of Papa.parse<string[]>(text, options).data) {
    if (row.length !== run[0]?.length) run = []
    run.push(row)
    if (row.length > 1 && run.length > longest.length) longest = run
  }
  const isOneColumn = delimiter === ',' && longest.every((row) => ONE_NUMBER.test(row.join(',')))
  if (isOneColumn) return 0
  return longest.length * (longest[0]?.map(tidy).every(isLabel) ? 2 : 1)
}
