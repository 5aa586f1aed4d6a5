import type { Messages } from '../../../i18n/en.ts'
import { ascending, clip, oneLine, unique } from '../../../lib/text.ts'
import { isWebAddress } from '../../../report/links.ts'
import type { Citation, NumberedSource } from '../../../report/report.ts'
import { linkTo } from '../../../report/text/quotes.ts'
import { placesIn } from '../../../report/text/wording.ts'
import { periodLabel } from '../chart/periods.ts'
import type { Figure } from './figures.ts'
import { times } from './formulas.ts'
import { scaleWordOf } from './quantity.ts'
import type { Reading } from './readings.ts'
import {
  type Cell,
  headerOf,
  type Location,
  type Mention,
  type Row,
  type Sheet,
  type Target,
} from './sheet.ts'

/** What every sheet is written with. */
export interface Context {
  words: Messages
  sources: NumberedSource[]
  /** The name of the query that a citation is the result of. */
  queryOf: (citation: Citation) => Mention | undefined
}

/** Those above the first figure: a title, a note and the header. */
const OPENING_ROWS = 3
const MAX_TITLE_CHARACTERS = 60
const MAX_CAPTION_CHARACTERS = 100
const MAX_WORDING_CHARACTERS = 400

export function figuresSheet(figures: Figure[], context: Context): Sheet {
  const { columns, sheets, aboutFigures } = context.words.workbook
  const { number, name, period, bound, value, scale, unit, inFull, source, place, link } = columns
  const labels = [number, name, period, bound, value, scale, unit, inFull, source, place, link]
  return {
    name: sheets.figures,
    widths: [7, 42, 13, 10, 10, 10, 12, 12, 26, 52, 9],
    rows: [
      { text: sheets.figures, look: 'title' },
      { text: aboutFigures, look: 'note' },
      headerOf(labels, 4, 7),
      ...figures.map((figure) => rowOf(figure, context)),
    ],
  }
}

/** The cell that holds its value. */
export function targetOf({ n, quantity }: Figure, { workbook }: Messages): Target {
  return { sheet: workbook.sheets.figures, address: `E${OPENING_ROWS + n}`, quantity }
}

/** "1–3, 7", which leads to the first of them. */
export function numbersOf(figures: Figure[], words: Messages): { text: string; link?: Location } {
  const numbers = ascending(figures.map(({ n }) => n))
  const text = numbers
    .map((n, at) => {
      const [follows, leads] = [numbers[at - 1] === n - 1, numbers[at + 1] === n + 1]
      const endsRange = follows && numbers[at - 2] === n - 2
      return follows && leads ? '' : `${at === 0 ? '' : endsRange ? '–' : ', '}${n}`
    })
    .join('')
  const first = figures.find(({ n }) => n === numbers[0])
  return { text, link: first && targetOf(first, words) }
}

/** For a cell elsewhere that shows these figures: the number of each one's source, and its place there. */
export function placesOf(figures: Figure[], context: Context): string {
  const places = figures
    .flatMap(({ readings }) => readings)
    .map((reading) => `${marksOf(reading)} ${placeOf(reading, context)}`.trim())
  return unique(places).join('\n')
}

/** An address is often too long for a link, which must fit on one line. */
export function opening(address: string | undefined, { workbook }: Messages): Cell {
  return address && isWebAddress(address) ? { text: workbook.open, link: address } : {}
}

/** A query rests on the sources of all its tables. */
function numbersIn({ source, query, isOfOneTable }: Citation): number[] {
  return query && !isOfOneTable ? unique(query.tables.map((table) => table.source)) : [source]
}

function marksOf({ citation }: Reading): string {
  return numbersIn(citation)
    .map((n) => `[${n}]`)
    .join('')
}

/** A line for each source, with its number. */
export function sourcesOf(citations: Citation[], sources: NumberedSource[]): string {
  return unique(citations.flatMap(numbersIn))
    .map((number) => {
      const { title = '' } = sources.find(({ n }) => n === number) ?? {}
      return `[${number}] ${clip(oneLine(title), MAX_TITLE_CHARACTERS)}`
    })
    .join('\n')
}

function rowOf(figure: Figure, context: Context): Row {
  const { words } = context
  const { n, name, period = '', readings } = figure
  const quantity = { ...figure.quantity, bound: undefined }
  const { bound } = figure.quantity
  const citations = readings.map(({ citation }) => citation)
  const places = readings.map(
    (reading) =>
      `${readings.length > 1 ? `${marksOf(reading)} ` : ''}${wholePlaceOf(reading, name, context)}`,
  )
  const remarks = figure.isUnitOwn ? [words.workbook.ownUnit] : []
  return [
    `${n}`,
    clip(name, MAX_WORDING_CHARACTERS),
    periodLabel(period, words),
    bound ? words.workbook.bounds[bound] : '',
    { quantity },
    scaleWordOf(quantity, words),
    quantity.unit,
    {
      quantity: { ...quantity, scale: 1, isBare: quantity.isBare && quantity.scale === 1 },
      formula: times(targetOf(figure, words).address, quantity.scale),
    },
    { text: sourcesOf(citations, context.sources), look: 'aside' },
    { text: [...unique(places), ...remarks].join('\n'), look: 'aside' },
    opening(linkOf(figure, context), words),
  ]
}

function linkOf({ readings, name, line }: Figure, { sources }: Context): string | undefined {
  return readings
    .map(({ citation, sentence }) => {
      const { location = '' } = sources.find(({ n }) => n === citation.source) ?? {}
      const own = sentence ? { ...citation, quote: sentence, marks: undefined } : citation
      return linkTo(location, own, line ?? { kind: 'fact', text: name, citations: [] })
    })
    .find(Boolean)
}

function placeOf({ citation, cell }: Reading, { words, queryOf }: Context): string {
  const row = [cell?.section, cell?.row].filter(Boolean).join(': ')
  return [
    ...placesIn([citation], words),
    queryOf(citation)?.text,
    row && words.workbook.row(row),
    cell?.column && words.workbook.column(cell.column),
  ]
    .filter(Boolean)
    .join(', ')
}

/** With the source's own words for it, and its table's caption. */
function wholePlaceOf(reading: Reading, name: string, context: Context): string {
  const { text, sentence, cell, isAmbiguous, isSizeOpen } = reading
  const wording = sentence && sentence !== name ? sentence : text
  const place = [placeOf(reading, context), wording && `“${clip(wording, MAX_WORDING_CHARACTERS)}”`]
  return [
    place.filter(Boolean).join(': '),
    cell?.caption && clip(cell.caption, MAX_CAPTION_CHARACTERS),
    isAmbiguous && context.words.workbook.ambiguous,
    isSizeOpen && context.words.workbook.ownSize,
  ]
    .filter(Boolean)
    .join(' · ')
}
