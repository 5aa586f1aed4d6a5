import type { QuotedTable } from '../../report/text/quoted-table.ts'
import type { Stretch } from '../../report/text/quotes.ts'

/** No cell holds a control character, so one can stand for a mark until the lines are set. */
const MARKED = '\u0001'

/**
 * A table set in columns of characters, since a modal takes neither a table block nor a Markdown one.
 * A cited cell stands »between signs«, which show even where a client ignores styles within code.
 */
export function textTable({ widths, rows: [headings = [], ...body] }: QuotedTable): Stretch[] {
  const rule = widths.map((width) => ({ text: '-'.repeat(width), isMarked: false }))
  const rows = headings.some(({ text }) => text) ? [headings, rule, ...body] : body
  const lines = rows.flatMap((row) => linesOf(row, widths))
  return lines
    .join('\n')
    .split(MARKED)
    .map((text, index) => ({ text: index % 2 ? `»${text}«` : text, isMarked: index % 2 === 1 }))
    .filter(({ text }) => text)
}

function linesOf(row: Stretch[], widths: number[]): string[] {
  const cells = row.map(({ text }, column) => wrapped(text, widths[column] ?? 1))
  const height = Math.max(...cells.map(({ length }) => length))
  return Array.from({ length: height }, (_, line) =>
    cells
      .map((lines, column) => {
        const width = widths[column] ?? 0
        if (column === 0) return (lines[line] ?? '').padEnd(width)
        // Figures stand beside the last line of their label.
        const text = lines[line - height + lines.length] ?? ''
        const sign = text && row[column]?.isMarked ? MARKED : ' '
        return `${sign}${text}${sign}`.padStart(width + 2)
      })
      .join('')
      .trimEnd(),
  )
}

function wrapped(text: string, width: number): string[] {
  const line = new RegExp(String.raw`\S.{0,${width - 1}}(?= |$)|\S{1,${width}}`, 'gu')
  return text.match(line)?.map((one) => one.trimEnd()) ?? ['']
}
