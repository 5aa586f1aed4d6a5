import type { Messages } from '../../i18n/en.ts'
import { LANGUAGES, type Language } from '../../i18n/language.ts'
import { messages } from '../../i18n/messages.ts'
import { clip, inGroups, oneLine, unique } from '../../lib/text.ts'
import { figuresIn } from '../../report/figures/check.ts'
import { type Excerpt, positionOf } from '../../report/source.ts'
import { isAmbiguous } from '../../report/tables/figure.ts'
import { statesMeasure } from '../../report/tables/measure.ts'
import { isPeriod, namesMonth, yearsIn } from '../../report/tables/period.ts'
import type { Column, Table } from '../../report/tables/table.ts'
import { tableLines } from '../tables/text.ts'
import { QueryError, type QueryResult, type ResultColumn, unitText } from './result.ts'

export const ROWS_AN_EXCERPT = 25
const MAX_CELL_CHARACTERS = 300
const NO_VALUE = '–'

/** A result as evidence. Throws a `QueryError` if anything but the data reaches it. */
export function resultExcerpts(result: QueryResult, language: Language): Excerpt[] {
  const { sql, dataHash, tables, rowCount, rowsShown, terms, invented } = result
  const [first] = tables
  if (invented || !first)
    throw new QueryError(
      `This result cannot be evidence, because its output has ${invented}. Every figure must come from the tables. Constants may filter, round and multiply or divide by a power of ten. For any other, query the plain figures, and use an estimate with a stated assumption.`,
    )
  const words = messages[language]
  const cut = rowsShown < rowCount ? [words.query.cut(rowsShown, rowCount)] : []
  const head: Omit<Table, 'rows'> = {
    title: unique(tables.flatMap(({ title }) => title.slice(-1))),
    caption: unique([...tables.flatMap(({ caption }) => caption), result.scope.join('; ')]).filter(
      Boolean,
    ),
    measure: {},
    columns: result.columns.map((column, at) => columnOf(column, at, result, words)),
  }
  const rows = result.rows.map((row) => ({
    cells: row.map((value, at) => cellOf(value, result.columns[at])),
  }))
  const sizes = tables.flatMap(({ rows: all, covered = all }) => [all, covered])
  const query = {
    sql,
    dataHash,
    rowCount,
    rowsShown,
    tables: tables.map(({ title: _title, caption: _caption, ...kept }) => kept),
    terms: { ...terms, counts: unique([...terms.counts, ...sizes, rowCount]) },
  }
  return (rows.length > 0 ? inGroups(rows, ROWS_AN_EXCERPT) : [[]]).map((part) => {
    const table = { ...head, rows: part }
    const empty = rowCount === 0 ? [words.query.empty] : []
    return {
      source: first.source,
      ...positionOf({ ...first, isOcr: tables.find(({ isOcr }) => isOcr)?.isOcr }),
      text: [...cut, ...head.title, ...tableLines(table), ...empty].join('\n'),
      table,
      query,
    }
  })
}

/** The heading is code's: what was done, to which of the source's columns, in what unit. */
function columnOf(column: ResultColumn, at: number, result: QueryResult, words: Messages): Column {
  const { measure, operation, isFromQuery, isComputed } = column
  const unit = measure ? unitText(measure, words) : ''
  const headings = column.headings.map((heading) =>
    measure
      ? heading.replace(/ ?\([^()]*\)/g, (note) => (statesMeasure(note) ? '' : note))
      : heading,
  )
  const done = operation && words.query.operations[operation]
  const name = [done, headings.join(', ')].filter(Boolean).join(' ')
  const alias = column.isAlias ? aliasOf(column.name, result.terms.years) : ''
  const heading = [name.toLowerCase().includes(alias.toLowerCase()) ? '' : alias, name]
    .filter(Boolean)
    .join(', ')
  if (measure) {
    const named = `${heading || words.query.value}${unit && ` (${unit})`}`
    const from = result.tables.length > 1 && column.table
    return {
      heading: named,
      holds: 'figures',
      decimalMark: '.',
      measure,
      ...(from && { from }),
      ...(isComputed && { isComputed }),
      ...(heading !== name &&
        (yearsIn(alias).length > 0 || namesMonth(alias)) && { isFromQuery: true }),
    }
  }
  const isOfPeriods = result.rows.every((row) => isPeriod(row[at] ?? '2000'))
  return { heading, holds: isOfPeriods ? 'periods' : 'labels', ...(isFromQuery && { isFromQuery }) }
}

/** An alias tells two like columns apart. It is dropped if it states a figure or a unit. */
function aliasOf(name: string, years: number[]): string {
  const text = (name.match(/\p{L}+|\p{N}+/gu) ?? []).join(' ')
  const rest = text.replace(/\d+/g, (digits) => (years.includes(Number(digits)) ? '' : digits))
  const hasFigure = /\p{N}/u.test(rest) || LANGUAGES.some((one) => figuresIn(rest, one).length > 0)
  return hasFigure || statesMeasure(rest) ? '' : text
}

/** With a fourth decimal, nobody takes 1.250 for a thousand and more. */
function cellOf(value: string | null, column: ResultColumn | undefined): string {
  if (value === null) return NO_VALUE
  if (column?.measure) return isAmbiguous(value.replace('-', '')) ? `${value}0` : value
  return clip(oneLine(value.replace(/^(\d{4}-\d\d-\d\d) 00:00:00$/, '$1')), MAX_CELL_CHARACTERS)
}
