import type { Language } from '../../../i18n/language.ts'
import { oneLine, uniqueBy } from '../../../lib/text.ts'
import { namedScale } from '../../../report/calculation/operand.ts'
import {
  type CitedFigure,
  isAmount,
  isBare,
  type Quantity,
  quantityOf,
  tidy,
} from '../../../report/cited-amounts.ts'
import { clauseOf, ofOneTable } from '../../../report/cited-figures.ts'
import { bind } from '../../../report/figures/clauses.ts'
import { figuresOf, type InProse } from '../../../report/figures/evidence.ts'
import { signInProse } from '../../../report/figures/stated-sign.ts'
import type { Citation, CitedCell } from '../../../report/report.ts'
import { readFigure } from '../../../report/tables/figure.ts'
import { isPeriod as isDate } from '../../../report/tables/period.ts'
import { ofClause } from '../../../research/data/source-figures.ts'
import { decimalsIn, isClose } from './quantity.ts'
import { quotedRowsIn } from './quoted-rows.ts'

// The figures of a citation, as its source gives them.

/** A figure at one place in one source. */
export interface Reading {
  /** Equal for one cell or one clause, whichever claim cites it. */
  key: string
  citation: Citation
  quantity: Quantity
  /** Its row and its column, or its sentence. */
  name: string
  period?: string
  /** As written. */
  text?: string
  /** What the claim made of it. */
  said?: CitedFigure['said']
  cell?: Pick<CitedCell, 'row' | 'column' | 'section'> & { caption?: string }
  sentence?: string
  isComputed?: boolean
  /** Its sentence speaks of a fall or a loss, which may or may not be this figure. */
  isSignOpen?: boolean
  /** Its mark may part thousands or decimals. */
  isAmbiguous?: boolean
  /** Its source leaves its scale or its mark open, and it has the size that the claim gives it. */
  isSizeOpen?: boolean
}

/** Those that the check recorded. Without a record, only a cited cell with exactly one of these amounts is certain. */
export function readingsIn(citation: Citation, amounts: number[]): Reading[] {
  if (citation.figures) return citation.figures.flatMap((one) => recorded(one, citation, amounts))
  return (citation.cells ?? [])
    .map((cell) => ofCell(cell, citation, citation.caption))
    .filter(({ quantity }) =>
      amounts.some((amount) => isClose(Math.abs(amount), Math.abs(quantity.amount))),
    )
}

/** Those that are written in digits. */
export function amountsIn(text: string, language: Language): number[] {
  return bind(text, [language])
    .filter((one) => /\d/.test(one.text) && isAmount(one, text))
    .map((one) => quantityOf(one).amount)
}

/** All that it has, for a report that only quotes it. */
export function readingsOfQuote(citation: Citation): Reading[] {
  const { quote } = citation
  const rows = quotedRowsIn(quote)
  const inRows = (rows?.cells ?? []).map(({ label, heading, isAmbiguous, ...cell }) => ({
    ...ofCell({ ...cell, row: label, column: heading }, citation, rows?.caption.join(' · ')),
    isAmbiguous,
  }))
  const inProse = figuresOf([{ text: quote }]).prose.filter(
    (found) => isAmount(found, quote) && found.start >= (rows?.end ?? 0),
  )
  const once = uniqueBy(inProse, ({ start, text }) => `${start} ${text.length}`)
  return [...inRows, ...once.map((one) => ofProse(one, citation))]
}

function recorded(figure: CitedFigure, whole: Citation, amounts: number[]): Reading[] {
  const { said, clause, isComputed, isSizeOpen } = figure
  const citation = ofOneTable(whole, figure.table)
  const cell = whole.cells?.[figure.cell ?? -1]
  const found = clause && foundAt(clause, citation)
  const reading = cell
    ? ofCell(cell, citation, citation.caption)
    : found && ofProse(found, citation, said?.amount ?? amounts[0])
  if (!reading) return []
  if (!isSizeOpen || !said) return [{ ...reading, said, isComputed }]
  const { amount, unit } = reading.quantity
  const quantity = {
    ...said,
    amount: Math.abs(said.amount) * (amount < 0 ? -1 : 1),
    unit: unit && (said.unit || unit),
  }
  return [{ ...reading, quantity, said, isComputed, isSizeOpen }]
}

/** Within its passage, which may tell its separators and its scale. A table's wordy cell is read by itself. */
function foundAt(
  clause: NonNullable<CitedFigure['clause']>,
  { quote }: Citation,
): InProse | undefined {
  return figuresOf([{ text: quote }, { text: clause.sentence }]).prose.find((found) => {
    const { text, sentence, position } = clauseOf(found)
    return text === clause.text && sentence === clause.sentence && position === clause.position
  })
}

function ofCell(cell: CitedCell, citation: Citation, caption: string | undefined): Reading {
  const { row, column, section = '', text, value, scale = 1, period } = cell
  const written = [readFigure(text, '.'), readFigure(text, ',')].find((one) => one?.value === value)
  const name = [section, row, isDate(column) && period ? '' : column].filter(Boolean).join(', ')
  return {
    key: keyOf(citation, section, row, column, value),
    citation,
    quantity: {
      amount: tidy(value * scale),
      step: (written?.step ?? 10 ** -decimalsIn(value)) * scale,
      scale: namedScale(scale),
      unit: cell.currency ?? cell.unit ?? '',
      isBare: isBare(text),
    },
    name,
    period,
    text,
    cell: { row, column, section, caption },
  }
}

/** Of two ways to read its digits, the one that the report has taken. */
function ofProse(given: InProse, citation: Citation, claimed?: number): Reading {
  const { amounts, scale = 1, sign } = given.mention
  const distanceOf = ({ value }: { value: number }): number =>
    Math.abs(value * scale - Math.abs(claimed ?? 0))
  const isSignOpen = signInProse(given) === undefined
  const mention = {
    ...given.mention,
    amounts:
      claimed === undefined
        ? amounts
        : amounts.toSorted((one, other) => distanceOf(one) - distanceOf(other)).slice(0, 1),
    sign: isSignOpen ? undefined : sign,
  }
  const found = { ...given, mention }
  const written = quantityOf(found)
  const { value = written.amount, unit, bound } = ofClause(found, found, '') ?? {}
  const sentence = oneLine(found.sentence.text)
  const noun = sentence.match(/\p{L}+/gu)?.findLast((word) => word.toLowerCase() === unit) ?? ''
  return {
    key: keyOf(citation, sentence, clauseOf(found).position),
    citation,
    quantity: { ...written, amount: value, unit: written.unit || noun, bound },
    name: sentence,
    period: found.period,
    text: found.text,
    sentence,
    isSignOpen,
    isAmbiguous: mention.amounts.length > 1,
  }
}

export function keyOf(citation: Citation, ...place: (string | number)[]): string {
  const { source, page, slide, sheet, query } = citation
  return JSON.stringify([source, page, slide, sheet, query?.sql, ...place])
}
