import { dominantLanguage } from '../../i18n/known-words.ts'
import { decimalMarkOf, digitsOf, isAmbiguous } from '../../report/tables/figure.ts'
import type { Column, DecimalMark, Table } from '../../report/tables/table.ts'
import type { Block, TableBlock } from '../document.ts'
import { partsOfTables } from './named.ts'

// Whether 1.250 is a thousand and more is decided once for a column: by its own figures, or else by its
// table's, or else by its document's figures and language.

/** How many figures can only have been written with each decimal mark. */
type Votes = Record<DecimalMark, number>

/** The digits of figures that are written alike, and how many there are. */
interface Form {
  digits: string
  count: number
}

const NUMBER = /(?<![\d.,])\d+(?:[.,]\d+)+(?![\d]|[.,]\d)/g
const MAX_PROSE_CHARACTERS = 200_000
/** A document's prose also has section numbers and times of day, so a few strays do not count. */
const MAJORITY = 4

/** Sets the columns of a document's tables, which the parts of a continued table share. */
export function settleNotation(blocks: Block[]): void {
  const tables = partsOfTables(blocks).map((parts) => {
    const [{ table }] = parts
    const forms = table.columns.map(({ holds }, at) =>
      holds === 'figures' ? formsIn(parts, at) : [],
    )
    return { table, forms }
  })
  const all = tables.flatMap(({ forms }) => forms.flat())
  if (!all.some(({ digits }) => isAmbiguous(digits))) return
  const words = wordsOf(blocks)
  const inTables = markOf(all)
  const inProse = (words.match(NUMBER) ?? []).filter(isNoLabel)
  const inDocument = inTables ?? markOf(inProse.map((digits) => ({ digits, count: 1 })))
  const usual = { en: '.', id: ',', none: undefined } as const
  const ofLanguage = usual[dominantLanguage(words) ?? 'none']
  for (const { table, forms } of tables) {
    const inTable = markOf(forms.flat())
    table.columns.forEach((column, index) => {
      const own = forms[index] ?? []
      const numbers = own.map(({ digits }) => digits)
      const grouping = numbers.find(isAmbiguous)?.match(/[.,]/)?.[0]
      if (!grouping) return
      // A language vouches only for thousands: its writers also use the other's decimal mark.
      const asThousands = grouping === '.' ? ',' : '.'
      const likely =
        ofLanguage === asThousands || isMoney(column, table, grouping) ? asThousands : undefined
      const around = inTable ?? inDocument ?? likely
      const mark = markOf(own) ?? markByForm(numbers, asThousands) ?? around
      Object.assign(column, mark ? { decimalMark: mark } : { isAmbiguous: true })
      if (!markOf(own) && mark !== around) column.isMarkAssumed = true
    })
  }
}

/** Of a digit, only whether it is a zero bears on notation. So a million figures have few forms. */
function formsIn(parts: TableBlock[], column: number): Form[] {
  const counts = new Map<string, number>()
  for (const { table } of parts) {
    const cells = table.rows.map((row) => row.cells[column] ?? '')
    for (const form of cells.join('\0').replace(/[2-9]/g, '1').split('\0'))
      counts.set(form, (counts.get(form) ?? 0) + 1)
  }
  return [...counts].flatMap(([form, count]) => {
    const digits = digitsOf(form)
    return digits ? { digits, count } : []
  })
}

function wordsOf(blocks: Block[]): string {
  let words = ''
  for (const block of blocks) {
    if (words.length > MAX_PROSE_CHARACTERS) break
    words += `${block.kind === 'table' ? labelsOf(block.table) : block.text}\n`
  }
  return words.slice(0, MAX_PROSE_CHARACTERS)
}

function labelsOf({ caption, columns, rows }: Table): string {
  const labels = rows
    .slice(0, 50)
    .flatMap(({ cells }) => cells.filter((cell) => /\p{L}{3}/u.test(cell)))
  return [...caption, ...columns.map(({ heading }) => heading), ...labels].join('\n')
}

/** "3.2" may be a section and "09.30" a time, in either notation. */
function isNoLabel(digits: string): boolean {
  return !/^\d\d?\.\d\d?$/.test(digits)
}

function markOf(forms: Form[]): DecimalMark | undefined {
  const votes: Votes = { '.': 0, ',': 0 }
  for (const { digits, count } of forms) {
    const mark = decimalMarkOf(digits)
    if (mark) votes[mark] += count
  }
  if (votes['.'] > votes[','] * MAJORITY) return '.'
  return votes[','] > votes['.'] * MAJORITY ? ',' : undefined
}

/**
 * Whoever writes 12500 groups no thousands. And whoever writes 900 beside 1.250 writes no decimals,
 * since fixed ones would give 900.000, and free ones 1.25.
 */
function markByForm(numbers: string[], asThousands: DecimalMark): DecimalMark | undefined {
  const whole = numbers.filter((digits) => /^\d+$/.test(digits))
  if (whole.some((digits) => digits.length > 4)) return asThousands === '.' ? ',' : '.'
  const endsInZero = numbers.some((digits) => isAmbiguous(digits) && digits.endsWith('0'))
  return endsInZero && whole.some((digits) => Number(digits) > 0) ? asThousands : undefined
}

/** Nobody writes rupiah to three decimals, nor dollars with a decimal comma. */
function isMoney({ sign, heading }: Column, { measure }: Table, grouping: string): boolean {
  const isRupiah =
    sign === 'Rp' || /\b(?:Rp|IDR|rupiah)\b/i.test(heading) || measure.currency === 'IDR'
  return isRupiah ? grouping === '.' : /[$£]/.test(sign ?? '') && grouping === ','
}
