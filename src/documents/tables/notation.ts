import { dominantLanguage } from '../../i18n/known-words.ts'
import { decimalMarkOf, digitsOf, isAmbiguous } from '../../report/tables/figure.ts'
import type { Column, DecimalMark, Table } from '../../report/tables/table.ts'
import { type Block, tablesIn } from '../document.ts'

// Whether 1.250 is a thousand and more is decided once for a column: by its own figures, or else by its
// table's, or else by its document's figures and language.

/** How many figures can only have been written with each decimal mark. */
type Votes = Record<DecimalMark, number>

const NUMBER = /(?<![\d.,])\d+(?:[.,]\d+)+(?![\d]|[.,]\d)/g
const MAX_PROSE_CHARACTERS = 200_000
/** A document's prose also has section numbers and times of day, so a few strays do not count. */
const MAJORITY = 4

/** Sets the columns of a document's tables, which the parts of a continued table share. */
export function settleNotation(blocks: Block[]): void {
  const tables = tablesIn(blocks).map((table) => ({ table, digits: digitsByColumn(table) }))
  if (!tables.some(({ digits }) => digits.some((column) => column.some(isAmbiguous)))) return
  const words = wordsOf(blocks)
  const inTables = markOf(tables.flatMap(({ digits }) => digits.flat()))
  const inDocument = inTables ?? markOf((words.match(NUMBER) ?? []).filter(isNoLabel))
  const usual = { en: '.', id: ',', none: undefined } as const
  const ofLanguage = usual[dominantLanguage(words) ?? 'none']
  for (const { table, digits } of tables) {
    const inTable = markOf(digits.flat())
    table.columns.forEach((column, index) => {
      const own = digits[index] ?? []
      const grouping = own.find(isAmbiguous)?.match(/[.,]/)?.[0]
      if (!grouping) return
      // A language vouches only for thousands: its writers also use the other's decimal mark.
      const asThousands = grouping === '.' ? ',' : '.'
      const likely =
        ofLanguage === asThousands || isMoney(column, table, grouping) ? asThousands : undefined
      const mark = markOf(own) ?? markByForm(own, asThousands) ?? inTable ?? inDocument ?? likely
      Object.assign(column, mark ? { decimalMark: mark } : { isAmbiguous: true })
    })
  }
}

function digitsByColumn({ columns, rows }: Table): string[][] {
  return columns.map(({ holds }, index) =>
    holds === 'figures' ? rows.flatMap(({ cells }) => digitsOf(cells[index] ?? '') ?? []) : [],
  )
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

function markOf(numbers: string[]): DecimalMark | undefined {
  const votes: Votes = { '.': 0, ',': 0 }
  for (const digits of numbers) {
    const mark = decimalMarkOf(digits)
    if (mark) votes[mark] += 1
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
