import { z } from 'zod'
import type { Language } from '../i18n/language.ts'
import { messages } from '../i18n/messages.ts'
import { unique } from '../lib/text.ts'
import type { CellValue, ReportTable, TableCell, TableRow } from './cells.ts'
import { liftCitations, lineField as line, listField } from './fields.ts'
import { frame, type Statement } from './statement.ts'
import { bracketsIn, measureIn } from './tables/measure.ts'
import { isPeriod, yearsIn } from './tables/period.ts'

const cites = listField(line)
const writtenCell = z.union([line, z.object({ text: line.nullable(), cites })]).nullable()

export const writtenTable = z.object({
  columns: z.array(line).min(1).max(20),
  rows: z.array(z.object({ cells: z.array(writtenCell), cites })),
})

export interface CitedValue {
  text: string
  cites: string[]
  period?: string
}

/** A writer's table, or one of code's, in which a cell lists all that was found for it. */
export interface DraftTable {
  columns: string[]
  rows: { cells: (z.output<typeof writtenCell> | CitedValue[])[]; cites: string[] }[]
}

const BLANK = /^[\s\p{Pd}−]*$/u
export const BARE_NUMBER = /^[-−]?[\d.,]+$/

/** Each value becomes a fact about its row and its column, and falls if their names do. */
export function tableOf({ columns, rows }: DraftTable): ReportTable<Statement> {
  const names = columns.map((column) => liftCitations(column, []).text)
  const values = rows.map((row) => names.map((_, at) => valuesOf(row.cells[at], row.cites)))
  const texts = values.map((row) => row.map(([first]) => first?.text ?? ''))
  const width = labelWidth(texts, names.length)
  const header = { ...frame('heading', joined(names), values.flat(2)), cells: names }
  const named = (name: string | undefined, text: string): string =>
    name ? `${name}: ${text}` : text

  const body = values.map((row, n): TableRow<Statement> => {
    const [own = [], given = []] = [texts[n], rows[n]?.cells]
    const labels = own.slice(0, width)
    const label = labels.some(Boolean)
      ? { ...frame('heading', joined(labels), row.flat()), cells: labels }
      : undefined
    // In "Item, Value, Year", a value is checked with the year beside it.
    const dates = own.flatMap((text, at) =>
      at >= width && isPeriod(text) && !Array.isArray(given[at]) ? at : [],
    )
    const factOf = ({ text, cites: ids, period }: CitedValue, at: number): Statement => {
      const measure = names[at] ?? ''
      const isDated = yearsIn(`${measure} ${text}`).length > 0
      const naming = [...labels.keys(), ...(isDated ? [] : dates)].filter((one) => own[one])
      const subject = naming.map((one) => own[one]).join(', ')
      const heading = period && !`${subject} ${measure}`.includes(period) ? ` (${period})` : ''
      const parts = naming.map((one) => named(names[one], own[one] ?? ''))
      return {
        kind: 'fact',
        text: joined([...parts, named(measure + heading, text)]),
        cites: ids,
        restsOn: label ? [header, label] : [header],
        cell: { text, subject, measure, period },
      }
    }
    const cells = row.map((cell, at): TableCell<Statement> => {
      const isUnfound = Array.isArray(given[at]) && cell.length === 0
      return {
        lines: cell.map((one) => factOf(one, at)),
        ...(isUnfound && { absence: 'notFound' }),
      }
    })
    return { label, cells: cells.slice(width) }
  })
  return { header, body }
}

/** A cell's statement as it is checked. A bare number takes the unit in its heading: "Sales (USD million)". */
export function readOut(
  text: string,
  cell: CellValue,
  language: Language,
): [lead: string, value: string] {
  const lead = text.slice(0, -cell.text.length)
  const { scale = 1, currency, unit } = measureIn(bracketsIn(cell.measure))
  const { scales } = messages[language].figures
  const stated = [scales[Math.log10(scale) / 3], currency ?? unit].filter(Boolean).join(' ')
  if (!stated || !BARE_NUMBER.test(cell.text)) return [lead, cell.text]
  const name = cell.measure.replace(/ ?\([^()\d]*\)/g, '')
  return [lead.replace(cell.measure, () => name), `${cell.text} ${stated}`]
}

function valuesOf(
  cell: DraftTable['rows'][number]['cells'][number] | undefined,
  ofRow: string[],
): CitedValue[] {
  if (Array.isArray(cell)) return cell
  const given = cell && typeof cell === 'object' ? cell : { text: cell, cites: [] }
  const own = liftCitations(given.text ?? '', given.cites)
  const ids = own.cites.length > 0 ? own.cites : liftCitations('', ofRow).cites
  return BLANK.test(own.text) ? [] : [{ text: own.text, cites: ids }]
}

/** The fewest first columns that tell the rows apart. One column is always left for values. */
function labelWidth(rows: string[][], columns: number): number {
  for (let width = 1; width < columns; width += 1) {
    if (unique(rows.map((row) => row.slice(0, width).join('\n'))).length === rows.length)
      return width
  }
  return Math.min(1, columns - 1)
}

function joined(texts: string[]): string {
  return texts.filter(Boolean).join('; ')
}
