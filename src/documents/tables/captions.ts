import { sentencesOf } from '../../i18n/sentences.ts'
import { unique } from '../../lib/text.ts'
import { shared, wordsIn, wordsOfLabel } from '../../report/figures/words.ts'
import { isSamePosition } from '../../report/source.ts'
import { bracketsIn, measureIn, statesMeasure } from '../../report/tables/measure.ts'
import { yearsIn } from '../../report/tables/period.ts'
import type { Column, Table, TableMeasure } from '../../report/tables/table.ts'
import { type Block, isHeading, type TableBlock, type TextBlock } from '../document.ts'
import { BRACKETED, isUnitLine, unitBelow, unitsOfNumberedNotes } from './unit-notes.ts'

// What the text around a table says of it: its title, its caption, and whether it goes on from another.

/** For all the lines that are repeated above a table's rows. */
export const MAX_TITLE_CHARACTERS = 300
const MAX_LINE_CHARACTERS = 200
const CAPTION = /^(?:tabel|table|exhibit|lampiran) [\dIVX]+\b/i
const IN_A_SCALE = /\b(?:in|dalam) (?:\S+ )?(?:thousands|[mb]illions|ribuan|jutaan|miliaran)\b/i
const WHOLE = /^(?:total|jumlah)$/
const CONTINUED = /\b(?:continued|cont['’]d|lanjutan|sambungan)\b/i

/** Gives each table its title and measure, and moves the lines of its caption into it. */
export function withCaptions(blocks: Block[]): Block[] {
  const result: Block[] = []
  let headings: TextBlock[] = []
  /** A line of its own that states a unit holds until the next heading or page. */
  let note: TextBlock | undefined
  const ofNotes = unitsOfNumberedNotes(blocks)
  for (const [position, block] of blocks.entries()) {
    if (block.kind === 'table') {
      const lines = takeCaption(result, block)
      const title = headings.filter((one) => isSamePosition(one, block)).map(({ text }) => text)
      const above = note && isSamePosition(note, block) ? [note.text] : []
      const own = [...introductionTo(block, result), ...lines]
      const near = [...above, ...firstHalfOf(block, result)]
      const far = [
        ...unitBelow(blocks, lastPartOf(blocks, position)),
        ofNotes.get(block) ?? '',
      ].filter(Boolean)
      const table = captioned(block.table, title, { own, near, far })
      const earlier = tableBefore(block, result)
      result.push({ ...block, table: earlier ? continuing(earlier, table, block.table) : table })
      continue
    }
    if (isHeading(block) && !isInTitle(result)) [headings, note] = [[], undefined]
    if (isHeading(block)) headings.push(block)
    if (isUnitLine(block.text)) note = block
    result.push(block)
  }
  return result
}

/** Whether these end in a heading. On a page, a statement's unit may stand between the lines of its title. */
function isInTitle(before: Block[]): boolean {
  const last = before.at(-1)
  const isUnit = last?.kind === 'paragraph' && last.page !== undefined && isUnitLine(last.text)
  return isHeading(isUnit ? before.at(-2) : last)
}

/** "Tabel 3. Penjualan" above a table, and lines such as "(juta Rp)" between the two. */
function takeCaption(before: Block[], table: TableBlock): string[] {
  const lines: string[] = []
  for (let last = before.at(-1); last?.kind === 'paragraph'; last = before.at(-1)) {
    const { text } = last
    const isOfTable = CAPTION.test(text) || BRACKETED.test(text) || isUnitLine(text)
    if (!isOfTable || text.length >= MAX_LINE_CHARACTERS || !isSamePosition(last, table)) break
    lines.unshift(text)
    before.pop()
  }
  return lines
}

/** The sentence that leads to a table, or its unit alone if it is too long to repeat. */
function introductionTo(table: TableBlock, before: Block[]): string[] {
  const last = before.at(-1)
  if (last?.kind !== 'paragraph' || (!table.page && !isSamePosition(last, table))) return []
  const sentence = sentencesOf(last.text.slice(-1000)).at(-1) ?? ''
  if (isTitleLine(last, table)) return [last.text]
  const note = [bracketsIn(sentence), IN_A_SCALE.exec(sentence)?.[0] ?? ''].find(statesMeasure)
  if (!sentence.endsWith(':') && !(note && isSamePosition(last, table))) return []
  if (sentence.length < MAX_LINE_CHARACTERS && sentence.endsWith(':')) return [sentence]
  return note ? [note] : []
}

/** People often type a table's title as a plain line. On a page, such a line may be anything. */
function isTitleLine(line: TextBlock, table: TableBlock): boolean {
  const isShort = line.text.length < MAX_LINE_CHARACTERS / 2 && !/[.!?:]/.test(line.text)
  const isInformative = yearsIn(line.text).length > 0 || statesMeasure(bracketsIn(line.text))
  return isShort && isInformative && !table.page && isSamePosition(line, table)
}

/** The unit of the table straight above on a page, if this one has the same columns under new headings. */
function firstHalfOf(block: TableBlock, before: Block[]): string[] {
  const last = before.at(-1)
  if (last?.kind !== 'table' || !block.page || last.page !== block.page) return []
  const { columns, caption } = last.table
  const own = block.table.columns
  const isAlike = columns.length === own.length && columns[0]?.heading === own[0]?.heading
  return isAlike ? caption.filter((line) => measureOf([line]).scale) : []
}

/** A long table is several blocks, and its notes follow the last. */
function lastPartOf(blocks: Block[], position: number): number {
  const next = blocks[position + 1]
  return next?.kind === 'table' && next.table.isContinued
    ? lastPartOf(blocks, position + 1)
    : position
}

/** The lines about a table, by how surely they are its own. */
interface Lines {
  own: string[]
  /** A unit stated above it, which counts unless it has a scale of its own. */
  near: string[]
  /** A unit stated below it or pages before, which counts only if nothing else states a scale. */
  far: string[]
}

function captioned(table: Table, headings: string[], lines: Lines): Table {
  const own = [...lines.own, ...table.caption]
  const stated = [...(measureOf(own).scale ? [] : lines.near), ...own]
  const inColumns = table.columns.map(({ heading }) => heading)
  const hasScale = measureOf([...headings, ...stated, ...inColumns]).scale
  const caption = unique([...(hasScale ? [] : lines.far.slice(0, 1)), ...stated]).filter(
    (line) => !headings.includes(line),
  )
  const title = nearest(headings, MAX_TITLE_CHARACTERS - caption.join('\n').length)
  const all = [...headings, ...caption]
  const above = measureOf(all)
  const measure = statesMeasure(all.join('\n')) ? above : { ...above, ...scaleInCorner(table) }
  // "Number and percentage of the poor" names the column that has percentages, and not the others.
  const isOfOneColumn =
    measure.unit === '%' &&
    measureOf(all.map(bracketsIn)).unit !== '%' &&
    inColumns.some(isNamedPercentage)
  const columns = besideTitle(table.columns, all.filter(statesMeasure))
  return { ...table, title, caption, columns, measure: isOfOneColumn ? {} : measure }
}

/** "Revenue by region (Rp miliar)" is about the column "Revenue", and says nothing of "Stores". */
function besideTitle(columns: Column[], lines: string[]): Column[] {
  const [line, another] = lines
  if (!line || another) return columns
  const said = wordsIn(line.replace(CAPTION, '').replace(/^[\d.: ]+/, ''))
  const names = columns.map(({ heading, holds }) =>
    holds === 'figures' ? [...wordsOfLabel(heading)].filter((word) => !WHOLE.test(word)) : [],
  )
  const opening = `${[...said].filter((word) => !WHOLE.test(word)).join(' ')} `
  if (!names.some((name) => name.length > 0 && opening.startsWith(`${name.join(' ')} `)))
    return columns
  return columns.map((column, at) => {
    const name = new Set(names[at])
    const isBeside = name.size > 0 && shared(name, said) === 0 && !statesMeasure(column.heading)
    return isBeside ? { ...column, isBesideTitle: true } : column
  })
}

/** As in "Passengers (thousands)" over the rows' names. Over classes such as "1–5", the scale is theirs. */
function scaleInCorner({ columns: [first], rows }: Table): TableMeasure {
  const measure = measureIn(bracketsIn(first?.holds === 'labels' ? first.heading : ''))
  return measure.scale && !rows.some(({ cells }) => /\d/.test(cells[0] ?? '')) ? measure : {}
}

function isNamedPercentage(heading: string): boolean {
  return measureIn(heading).unit === '%'
}

/** The lowest line that states one. A sentence counts only by its brackets, or "in millions". */
function measureOf(lines: string[]): TableMeasure {
  const stated = lines.map((line) =>
    measureIn(
      line.endsWith(':') ? `${bracketsIn(line)} ${IN_A_SCALE.exec(line)?.[0] ?? ''}` : line,
    ),
  )
  return stated.findLast(({ scale }) => scale) ?? Object.assign({}, ...stated)
}

function nearest(headings: string[], room: number): string[] {
  const kept: string[] = []
  for (const text of headings.toReversed()) {
    if ([text, ...kept].join('\n').length >= room) break
    if (text) kept.unshift(text)
  }
  return kept
}

/** The table that this one may go on with: it ends the page before, with nothing but its title or "continued" between. */
function tableBefore(block: TableBlock, before: Block[]): Table | undefined {
  const near = before.slice(-5)
  const last = near.findLast((one) => one.kind === 'table')
  if (!last) return undefined
  const isRepeat = (one: Block): boolean =>
    one.kind !== 'table' && (CONTINUED.test(one.text) || last.table.title.includes(one.text))
  if (!near.slice(near.indexOf(last) + 1).every(isRepeat)) return undefined
  const isNextPage = last.page !== undefined && last.page + 1 === block.page
  return block.table.isContinued || isNextPage ? last.table : undefined
}

/** It goes on with the earlier table if it has the same columns, under the same headings or none. */
function continuing(earlier: Table, table: Table, asRead: Table): Table {
  const [own, others] = [table.columns, earlier.columns]
  const agrees = ({ heading, holds }: Column, index: number): boolean =>
    holds === others[index]?.holds &&
    (heading === others[index]?.heading || own.every((one) => !one.heading))
  const isSame = own.length === others.length && own.every(agrees)
  const isNew = table.caption.some(
    (line) => !earlier.caption.includes(line) && !CONTINUED.test(line),
  )
  if (!asRead.isContinued && (!isSame || isNew)) return table
  return { ...earlier, rows: table.rows, isContinued: true }
}
