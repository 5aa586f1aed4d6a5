import type { Language } from '../../../i18n/language.ts'
import { oneLine, uniqueBy } from '../../../lib/text.ts'
import { namedScale } from '../../../report/calculation/operand.ts'
import { figuresOf, type InProse } from '../../../report/figures/evidence.ts'
import { isPeriod } from '../../../report/figures/mention.ts'
import { signInProse } from '../../../report/figures/stated-sign.ts'
import { type Words, wordsIn } from '../../../report/figures/words.ts'
import type { Citation, CitedCell, Line } from '../../../report/report.ts'
import { readFigure } from '../../../report/tables/figure.ts'
import { isPeriod as isDate } from '../../../report/tables/period.ts'
import { citationsOf } from '../../../report/text/evidence.ts'
import { highlighted } from '../../../report/text/quotes.ts'
import { ofClause } from '../../../research/data/source-figures.ts'
import {
  decimalsIn,
  isBare,
  isClose,
  type Quantity,
  quantitiesIn,
  quantityOf,
  tidy,
} from './quantity.ts'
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
  cell?: Pick<CitedCell, 'row' | 'column' | 'section'> & { caption?: string }
  sentence?: string
  /** Those that say what it is of. */
  words?: Words
  /** Where it starts in the quote. */
  start?: number
  /** Its sentence speaks of a fall or a loss, which may or may not be this figure. */
  isSignOpen?: boolean
  /** Its mark may part thousands or decimals. */
  isAmbiguous?: boolean
}

/** How far a report may have rounded a figure. */
export const MOST_ROUNDING = 0.1

/** Those that a claim takes. A quote takes all of its own. */
export function readingsFor(line: Line, language: Language): Reading[] {
  const { text, was, working } = line
  const parts = [line, ...(was ? [was] : []), ...(working?.inputs ?? [])]
  const said = [text, was?.text ?? '', ...(working?.inputs ?? []).map(({ figure }) => figure)]
  const claimed = said.flatMap((one) => quantitiesIn(one, language)).map(({ amount }) => amount)
  const marked = citationsOf(line).flatMap((citation) => {
    const isQuote = text === citation.quote
    const marks = marksOf(citation, line)
    if (marks.length === 0 && !isQuote) return []
    const isMarked = ({ start = 0, text: written = '', cell }: Reading): boolean =>
      cell
        ? isQuote || marks.some(([from, to]) => from < start + written.length && start < to)
        : marks.some(([from, to]) => from === start && to === start + written.length)
    // Where the check has recorded what it found, its marks are all in prose.
    const readsRows = !citation.cells && !citation.table && !citation.marks?.length
    return inQuote(citation, isQuote ? [] : claimed, readsRows).filter(isMarked)
  })
  const cells = parts.flatMap(({ citations }) => citations).flatMap(citedCells)
  // The "13 weeks" of a column's heading is checked, but is no figure of the report.
  const isName = ({ text: written = '', cell }: Reading): boolean =>
    !cell && cells.some(({ name }) => name.includes(written))
  return uniqueBy([...cells, ...marked.filter((one) => !isName(one))], ({ key }) => key)
}

/** All that a figure of this amount could be, for one whose citation has no marks. */
export function readingsIn(citation: Citation, amount: number): Reading[] {
  return citation.cells ? citedCells(citation) : inQuote(citation, [amount], true)
}

function marksOf(citation: Citation, line: Line): [start: number, end: number][] {
  let end = 0
  return highlighted(citation, line).flatMap(({ text, isMarked }) => {
    end += text.length
    return isMarked ? [[end - text.length, end] as [number, number]] : []
  })
}

function citedCells(citation: Citation): Reading[] {
  return (citation.cells ?? []).map((cell) => ofCell(cell, citation, citation.caption))
}

function inQuote(citation: Citation, claimed: number[], readsRows: boolean): Reading[] {
  const { quote } = citation
  const rows = readsRows ? quotedRowsIn(quote) : undefined
  const inRows = (rows?.cells ?? []).map(({ label, heading, start, isAmbiguous, ...cell }) => ({
    ...ofCell({ ...cell, row: label, column: heading }, citation, rows?.caption.join(' · ')),
    start,
    isAmbiguous,
  }))
  const inProse = figuresOf([{ text: quote }]).prose.filter(
    (found) => isAmount(found) && found.start >= (rows?.end ?? 0),
  )
  return [...inRows, ...uniqueBy(inProse, spanOf).map((one) => ofProse(one, citation, claimed))]
}

function spanOf({ start, text }: InProse): string {
  return `${start} ${text.length}`
}

/** A version or an address is read as a unit of its own. 007 is a code, and so is the 55 of 55/2019. */
function isAmount({ mention, text, start, evidence }: InProse): boolean {
  const isCode = /^(?:0\d|\d+\/\d)/.test(evidence.text.slice(start, start + text.length + 2))
  const isName = isCode || mention.units.some(({ dimension }) => /^\d/.test(dimension))
  return !isPeriod(mention) && !mention.isIncidental && !isName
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
    words: wordsIn(`${section} ${row} ${column}`),
  }
}

/** Of two ways to read its digits, the one that the report has taken. */
function ofProse(given: InProse, citation: Citation, claimed: number[]): Reading {
  const { amounts, scale = 1, sign } = given.mention
  const taken = amounts.filter(({ value }) =>
    claimed.some((one) => isClose(Math.abs(one), value * scale, MOST_ROUNDING)),
  )
  const isSignOpen = signInProse(given) === undefined
  const mention = {
    ...given.mention,
    amounts: taken.length > 0 ? taken : amounts,
    sign: isSignOpen ? undefined : sign,
  }
  const found = { ...given, mention }
  const written = quantityOf(found)
  const { value = written.amount, unit, bound } = ofClause(found, found, '') ?? {}
  const sentence = oneLine(found.sentence.text)
  const noun = sentence.match(/\p{L}+/gu)?.findLast((word) => word.toLowerCase() === unit) ?? ''
  const position = found.sentence.figures.findIndex(({ start }) => start === found.start)
  return {
    key: keyOf(citation, sentence, position),
    citation,
    quantity: { ...written, amount: value, unit: written.unit || noun, bound },
    name: sentence,
    period: found.period,
    text: found.text,
    sentence,
    words: found.clause,
    start: found.start,
    isSignOpen,
    isAmbiguous: mention.amounts.length > 1,
  }
}

export function keyOf(citation: Citation, ...place: (string | number)[]): string {
  const { source, page, slide, sheet, query } = citation
  return JSON.stringify([source, page, slide, sheet, query?.sql, ...place])
}
