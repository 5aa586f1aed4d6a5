import { isFigure } from '../../report/tables/figure.ts'
import { tidy } from '../document.ts'

const CELL = /\S+(?: \S+)*/g
const RULE = /^[-=_+\s]+$/

interface Span {
  start: number
  end: number
}

export function hasWideGap(line: string): boolean {
  return /\S {2,}\S/.test(line)
}

/** The cells of lines that are set in columns with spaces, if one of the columns has figures. */
export function alignedRowsOf(lines: string[]): string[][] | undefined {
  const written = lines.filter((line) => !RULE.test(line))
  if (written.length < 2 || written.filter(hasWideGap).length <= written.length / 2)
    return undefined
  const columns = columnsOf(written)
  const rows = written.map((line) => columns.map(({ start, end }) => tidy(line.slice(start, end))))
  const holdsFigures = (_: Span, column: number): boolean =>
    rows.slice(1).filter((row) => isFigure(row[column] ?? '')).length >= (rows.length - 1) / 2
  return columns.slice(1).some((span, index) => holdsFigures(span, index + 1)) ? rows : undefined
}

function columnsOf(lines: string[]): Span[] {
  const spans = lines
    .flatMap((line) => [...line.matchAll(CELL)])
    .map((cell) => ({ start: cell.index, end: cell.index + cell[0].length }))
    .sort((one, other) => one.start - other.start)
  const columns: Span[] = []
  for (const span of spans) {
    const last = columns.at(-1)
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end)
    else columns.push(span)
  }
  return columns
}
