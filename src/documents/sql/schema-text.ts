import { clip, oneLine } from '../../lib/text.ts'
import { listed, type Sampled } from '../../report/query.ts'
import { positionText } from '../outline.ts'
import { quoted, type SqlColumn, type SqlTable } from './result.ts'

const MAX_CAPTION_CHARACTERS = 240
const MAX_HEADING_CHARACTERS = 120
/** DuckDB's reserved words that may well head a column or name a file. */
const RESERVED =
  /^(?:all|and|any|array|as|asc|at|both|by|case|cast|check|collate|column|columns|constraint|create|cross|default|desc|describe|distinct|do|else|end|except|false|fetch|for|foreign|from|full|group|having|in|inner|into|is|join|lambda|leading|left|like|limit|map|natural|not|null|offset|on|only|or|order|outer|pivot|primary|references|right|select|semi|show|some|table|then|to|trailing|true|union|unique|using|when|where|window|with)$/

/** All that is needed to write a query on a table. */
export function schemaText(table: SqlTable): string {
  const { name, rows, columns, totals, unsplit, title, caption, source } = table
  const place = [source.title, positionText(table)].filter(Boolean).join(', ')
  const lines = [
    `${written(name)}: ${rows} ${rows === 1 ? 'row' : 'rows'} (${place})`,
    clip([...title.slice(-1), ...caption].join(' · '), MAX_CAPTION_CHARACTERS),
    ...columns.map(columnLine),
    totals &&
      `Totals are only in ${name}_all, which has every row and is_total: ${counted(totals, (row) => `row ${row}`)}`,
    unsplit && `Lines with more cells than there are columns are NULL: ${counted(unsplit)}`,
  ]
  return lines.flatMap((line) => (line ? oneLine(line) : [])).join('\n')
}

function columnLine(column: SqlColumn): string {
  const { name, type, unit, heading, samples, units, problem, unread } = column
  const isSame = heading.toLowerCase().replaceAll(' ', '_') === name.replace(/^_/, '')
  const shown = samples.map((one) => (type === 'VARCHAR' ? `'${one}'` : one))
  return [
    `- ${written(name)} ${type.replace(/\(.*/, '')}${unit ? ` in ${unit}` : ''}`,
    heading && !isSame && `headed “${clip(heading, MAX_HEADING_CHARACTERS)}”`,
    shown.length > 0 ? `e.g. ${shown.join(', ')}` : 'empty',
    units && `its unit differs by row, and is in ${units.column}`,
    problem && `left as text, because ${problem.replace('COLUMN', name)}`,
    unread && `cells that could not be read are NULL: ${counted(unread)}`,
  ]
    .filter(Boolean)
    .join('; ')
}

function written(name: string): string {
  return RESERVED.test(name) ? quoted(name) : name
}

function counted(sample: Sampled, rowName?: (row: number) => string): string {
  return `${sample.count} (${listed(sample, rowName)})`
}
