import type { Messages } from '../../i18n/en.ts'
import { ascending, unique } from '../../lib/text.ts'
import { linesOf } from '../draft.ts'
import type { Line, Report } from '../report.ts'
import type { Position, Source } from '../source.ts'

// The small words of a report, which all formats share.

/** The words that mark a line as something other than a fact. */
export function labelOf(line: Line, words: Messages): string | undefined {
  const name = line.isOfficial ? words.report.officialFigure : kindOf(line, words)
  return name && `${name}:`
}

export function kindOf(line: Line, { report }: Messages): string | undefined {
  if (line.kind !== 'estimate') return line.kind === 'judgement' ? report.judgement : undefined
  return isExact(line) ? report.calculation : report.estimate
}

/** Cited figures are added, subtracted or put through a named operation. Any other formula, or an assumption, makes an estimate. */
export function isExact({ kind, working }: Line): boolean {
  if (kind !== 'estimate' || !working?.calculations) return false
  return (
    working.calculations.every((one) => 'operation' in one || !/[*/^]|\b\d/.test(one.formula)) &&
    working.inputs.every(({ citations }) => citations.length > 0)
  )
}

export function placesIn(positions: Position[], { report }: Messages): string[] {
  const parts: [label: string, values: unknown[]][] = [
    [report.page, ascending(positions.flatMap(({ page }) => page ?? []))],
    [report.slide, ascending(positions.flatMap(({ slide }) => slide ?? []))],
    [report.sheet, unique(positions.flatMap(({ sheet }) => (sheet ? `“${sheet}”` : [])))],
  ]
  const places = parts.flatMap(([label, values]) =>
    values.length > 0 ? `${label} ${values.join(', ')}` : [],
  )
  return positions.some(({ isOcr }) => isOcr) ? [...places, 'OCR'] : places
}

export function dateTextOf(
  { date, isFileDate }: Pick<Source, 'date' | 'isFileDate'>,
  words: Messages,
): string {
  if (!date) return words.report.undated
  const text = formatDate(date, words.locale)
  return isFileDate ? words.report.fileSaved(text) : text
}

/** Shows a date as exactly as it is known: a year, a month or a day. */
export function formatDate(date: string, locale: string): string {
  const [, month, day] = date.split('-')
  return new Date(date).toLocaleDateString(locale, {
    timeZone: 'UTC',
    year: 'numeric',
    month: month ? 'short' : undefined,
    day: day ? 'numeric' : undefined,
  })
}

export const CONFIRMED = '✓'

/** Says what the tick means, or that no figure has earned one. */
export function legendOf(report: Report, { evidence }: Messages): string | undefined {
  const supports = linesOf(report).flatMap(({ support }) => support ?? [])
  if (supports.length === 0) return undefined
  return supports.includes('confirmed') ? evidence.legend(CONFIRMED) : evidence.allSingle
}
