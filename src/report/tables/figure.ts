import { CURRENCY_SIGNS } from '../figures/currencies.ts'
import { readDigits } from '../figures/digits.ts'
import { scaleLetter } from '../figures/scales.ts'
import { tokenize } from '../figures/tokens.ts'
import { codeOf, measureIn } from './measure.ts'
import type { DecimalMark, Measure } from './table.ts'

// The syntax of one cell.

export interface Figure extends Measure {
  /** With its sign, and before its scale. */
  value: number
  /** The worth of its last digit: 0.1 for 8.4. */
  step: number
}

const MAX_FIGURE_CHARACTERS = 40
const LOOKS_LIKE_FIGURE =
  /^\P{L}*(?:Rp|[A-Z]{3}|US|RM|[A-Z]{1,2}(?=\$))?[^\p{L}\d]*\d\P{L}*(?:\p{L}{1,7}\.?\)?)?$/u
/** `$'000`, `2019 €m` and `2018 Restated` have digits, and head columns. */
const HEADING = /^\D*['’]000s?\)?$|^(?:19|20)\d\d\W* \(?(?:\p{Lu}|\p{Sc}|%)/u
/** SKU104 names a row, while USD104 is an amount. */
const IDENTIFIER = /^[A-Z]{3}(?=-?\d+$)/
const PARTS =
  /^(?<before>[^\d]*?)(?<digits>\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<!\p{L})\.\d+)(?<after>\D*)$/u
const FOOTNOTE_MARKS =
  /(?<=[\d%)]) ?(?:[*†‡]+\)?|\^\d\)?|\((?:\d|[a-z])\)|[¹²³⁴⁵⁶⁷⁸⁹]+⁾?|(?<= )\d\))+$/
const MINUS = /[-−–]/
const NO_VALUE =
  /^(?:[^\p{L}\d%$€£]+|\p{Sc} ?[-–—]+|[-–—]+ ?%|#.*|n\.?\/?[adm]\.?|nan|null|none|nil|tb[acd]|tidak (?:ada|tersedia))$/iu
/** Its one mark could part thousands or decimals. */
const EITHER = /^[1-9]\d{0,2}[.,]\d{3}$/

/** Whether it is a number of some kind, a range, a date or a code included. */
export function isFigure(cell: string): boolean {
  const [letters] = IDENTIFIER.exec(cell) ?? []
  if (letters && !CURRENCY_SIGNS.from(tokenize(letters), 0)) return false
  return cell.length <= MAX_FIGURE_CHARACTERS && LOOKS_LIKE_FIGURE.test(cell) && !HEADING.test(cell)
}

/** A dash, "n/a" and the like. */
export function isPlaceholder(cell: string): boolean {
  return NO_VALUE.test(cell)
}

/** The digits of a cell that is one number. */
export function digitsOf(cell: string): string | undefined {
  return partsOf(cell)?.digits
}

export function isAmbiguous(digits: string): boolean {
  return EITHER.test(digits)
}

/** The decimal mark that these digits can only have been written with. */
export function decimalMarkOf(digits: string): DecimalMark | undefined {
  if (!/[.,]/.test(digits) || isAmbiguous(digits)) return undefined
  const last = digits.at(Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(',')))
  const [amount] = readDigits(digits, [])
  if (!amount) return undefined
  return (last === '.') === amount.step < 1 ? '.' : ','
}

/** Undefined unless the cell is one number. With no `mark`, 1.250 and 1,250 are both over a thousand. */
export function readFigure(cell: string, mark?: DecimalMark): Figure | undefined {
  const parts = partsOf(cell)
  if (!parts) return undefined
  const { before, digits, after } = parts
  const isEnglish = (mark ?? (digits.includes(',') ? '.' : ',')) === '.'
  const [amount] = readDigits(digits, [isEnglish ? 'en' : 'id'])
  const measure = measureAround(before, after)
  if (!amount || !measure) return undefined
  const isNegative = MINUS.test(before) || (before.includes('(') && after.includes(')'))
  return { ...amount, ...measure, value: isNegative ? 0 - amount.value : amount.value }
}

function partsOf(cell: string): { before: string; digits: string; after: string } | undefined {
  if (cell.length > MAX_FIGURE_CHARACTERS) return undefined
  const { before = '', digits, after = '' } = PARTS.exec(bare(cell))?.groups ?? {}
  return digits ? { before, digits: digits.replace(/[ '’]/g, ''), after } : undefined
}

/** Indonesians close a round amount with ",-", and ledgers put a minus last. */
function bare(cell: string): string {
  return cell
    .replace(FOOTNOTE_MARKS, '')
    .replace(/,-+$/, '')
    .replace(/^(\d[\d.,]{2,})-$/, '-$1')
}

/** Undefined if what stands around the digits is no sign or unit, as in "Q3" or "<5". */
function measureAround(before: string, after: string): Measure | undefined {
  const sign = before.replace(/[-−–+(\s]/g, '')
  const unit = after.replace(/[()]/g, '').trim()
  if (!sign && !unit) return {}
  const tokens = tokenize(sign)
  const money = CURRENCY_SIGNS.from(tokens, 0)
  if (sign && money?.next !== tokens.length) return undefined
  const { exceptions: _none, ...measure } = measureIn(`(${sign} ${unit})`)
  if (unit && !/^[\p{L}%\p{Sc}]/u.test(unit)) return undefined
  if (money) return { ...measure, currency: codeOf(money.value) }
  const letter = tokenize(`1${after}`)[1]
  const scale = letter && unit.length === 1 && scaleLetter(letter, [])
  return scale ? { scale } : measure
}
